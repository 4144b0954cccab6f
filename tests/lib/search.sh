# What the tests of newsindex and newsfind share.
. tests/lib/expire.sh

# search_site GROUP...
search_site() {
	need_search
	new_site fir "$@"
}

# found QUERY...: print the names of the articles that fit, sorted, on one line.
found() {
	newsfind -f ids "$@" >"$T/found" || same $? 1 "newsfind $*"
	sed 's/^<//; s/@.*//' "$T/found" | sort | paste -s -d ' ' -
}

# saying ID TEXT [HEADER...]: file an article in the group a.
saying() {
	saying_id=$1 saying_text=$2
	shift 2
	(ARTICLE_BODY=$saying_text && article "$saying_id" a "$@") | rnews -i
}
