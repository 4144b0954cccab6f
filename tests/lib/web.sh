# What the tests of newsweb share.  Sourced after test.sh.

need_web() {
	need curl
	need_search
}

# serve_web PATTERNS: listen until the case ends.  Sets WEB to the address, with
# no final slash, and WEB_SERVER to the process.
serve_web() {
	start_web -g "$1" -l 127.0.0.1:0
}

start_web() {
	: >"$T/web.out"
	"$B/bin/newsweb" "$@" >"$T/web.out" 2>"$T/web.err" </dev/null &
	WEB_SERVER=$!
	at_exit stop_web
	await grep -q listening "$T/web.out"
	WEB=$(sed -n 's|^listening on \(.*\)/$|\1|p' "$T/web.out")
}

stop_web() {
	[ -n "${WEB_SERVER-}" ] || return 0
	stopped=$WEB_SERVER WEB_SERVER=
	kill "$stopped"
	wait "$stopped"
}

fetch() {
	curl -q -gsS --noproxy '*' --path-as-is -m 20 "$@"
}

# gets STATUS PATH [CURL OPTION...]: with the body in $T/page, the header in $T/head.
gets() {
	gets_wanted=$1 gets_path=$2
	shift 2
	: >"$T/page"
	same "$(fetch -o "$T/page" -D "$T/head" -w '%{http_code}' "$@" "$WEB$gets_path")" \
	    "$gets_wanted" "the status of $gets_path ($(cat "$T/web.err"))"
}

# The IDs, without @test, of the articles that $T/page links to, each once.
linked() {
	grep -o '"/id/[^"%]*%40test"' "$T/page" | sed 's|"/id/||; s/%40.*//' |
		awk '!seen[$0]++' | xargs
}

# reply ID GROUPS PARENT... : an article with these References.
reply() {
	reply_id=$1 reply_groups=$2
	shift 2
	article "$reply_id" "$reply_groups" "References:$(printf ' <%s@test>' "$@")"
}

# at DAY COMMAND...: print the article of that command in a batch, dated so.
at() (
	export ARTICLE_DATE="$1 12:00 GMT"
	shift
	"$@" | framed
)
