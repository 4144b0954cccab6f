# What the tests of newsimport share.
# shellcheck disable=SC2034

DAY1='Thu, 15 Apr 1993 12:00:00 +0000'
DAY2='16 Apr 93 12:00 GMT'
TODAY=$DAY1

# on DATE ID GROUPS [HEADER...]: an article of that date.
on() {
	(
		ARTICLE_DATE=$1
		shift
		article "$@"
	)
}

# saying BODY ID GROUPS [HEADER...]: an article with that body.
saying() {
	(
		ARTICLE_BODY=$(printf '%b' "$1")
		shift
		article "$@"
	)
}

# Put the article on stdin into an mbox, as Google did.
message() {
	echo "From ${1:--8765432109876543210}"
	cat
	echo
}

crlf() {
	awk '{ printf "%s\r\n", $0 }'
}

wire() {
	sed 's/^\./../' | crlf
	printf '.\r\n'
}

# The IDs in the last batch, in order, on one line.
ids() {
	sed -n 's/^Message-ID: <\(.*\)>$/\1/p' out | sed 's/@test$//' |
		paste -s -d ' ' -
}

# The last batch is the articles in these files, byte for byte.
batch_is() {
	for batch_file; do framed <"$batch_file"; done >wanted
	diff wanted out
}
