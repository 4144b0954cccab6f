# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# The web's cases: pages a second, by wrk.

web_group=comp.graphics
web_seconds=$((SHRINK > 1 ? 1 : 3))

check_web_needs() {
	wanted web || return 0
	if [ -z "${NEWS_CORPUS:-}" ] || [ ! -x "$B/bin/newsweb" ]; then
		skip web "it needs NEWS_CORPUS and newsweb"
	elif ! command -v wrk >/dev/null || ! command -v public-inbox-httpd >/dev/null; then
		skip web "it needs wrk and public-inbox"
	fi
}

# start_web PATTERN COMMAND...: set $web from the line of its output that fits.
start_web() {
	pattern=$1
	shift
	: >"$work/web.out"
	"$@" >"$work/web.out" 2>&1 &
	server=$!
	echo "$server" >"$work/server.pid"
	until grep -q "$pattern" "$work/web.out"; do
		kill -0 "$server" || fail "$1 did not start: $(cat "$work/web.out")"
		sleep 0.1
	done
	web=$(grep -o 'http://127\.0\.0\.1:[0-9]*' "$work/web.out" | head -n 1)
}

start_newsweb() {
	start_web listening "$B/bin/newsweb" -g all -l 127.0.0.1:0
}

# pages_a_second FIGURE: ask for the paths on stdin in turn, on eight connections.
pages_a_second() {
	figure=$1
	{
		echo 'paths = {'
		sed 's/.*/"&",/'
		echo '} n = 0'
		echo 'function request() n = n % #paths + 1 return wrk.format("GET", paths[n]) end'
	} >"$work/paths.lua"
	wrk -t 1 -c 8 -d "${web_seconds}s" --timeout 10s -s "$work/paths.lua" "$web" >"$work/output"
	! grep -Eq 'Non-2xx|Socket errors' "$work/output" ||
		fail "$figure: $(cat "$work/output")"
	record "$figure" "$(awk '$1 == "Requests/sec:" { print $2 }' "$work/output")"
}

# Percent-encode the Message-IDs on stdin.
encode_ids() {
	sed 's/^<//; s/>$//; s/%/%25/g; s|/|%2F|g; s/?/%3F/g; s/#/%23/g; s/"/%22/g; s/\\/%5C/g'
}

# search_paths PREFIX
search_paths() {
	for word in image polygon 'gif+jpeg' '%22ray+tracing%22' 'render*'; do
		echo "$1?q=$word"
	done
}

# It is given a process for each core, and the index that phrases need.
serve_public_inbox() {
	inbox="env HOME=$disk PI_CONFIG=$disk/config"
	$inbox public-inbox-init -V2 -L full -j 1 g "$disk/inbox" http://localhost/g g@example.org
	# shellcheck disable=SC2016 # for perl
	$inbox perl -MPublicInbox::Config -MPublicInbox::InboxWritable -e '
		my $inbox = PublicInbox::Config->new->lookup_name("g");
		$inbox->{-no_fsync} = 1;
		PublicInbox::InboxWritable->new($inbox)->import_mbox(\*STDIN, "mboxrd")' \
		<"$work/web.mbox" >"$work/output" 2>&1 || fail "public-inbox: $(tail "$work/output")"
	# shellcheck disable=SC2086 # a list of words
	start_web bound $inbox public-inbox-httpd -W "$cores" -l 127.0.0.1:0
}

# A public-inbox holds one group, so both servers get the articles of one.
run_web() {
	disk_fresh 1
	make_directories
	gzip -dc "$NEWS_CORPUS"/*.batch.gz | "$B/bin/rnews" -i -c
	"$B/bin/newsexport" -f mbox -g "$web_group" >"$work/web.mbox"
	"$B/bin/newsexport" -f ids -g "$web_group" | encode_ids >"$work/ids"
	disk_fresh 1
	make_directories
	"$B/bin/newsimport" -q "$work/web.mbox" | "$B/bin/rnews" -i -c
	expect_history "$(wc -l <"$work/ids")"
	"$B/bin/newsindex"

	start_newsweb
	echo "/g/$web_group/" | pages_a_second web-group
	sed 's|^|/id/|' "$work/ids" | pages_a_second web-article
	sed 's|.*|/id/&/thread|' "$work/ids" | pages_a_second web-thread
	search_paths /search | pages_a_second web-search
	stop_server

	serve_public_inbox
	echo /g/ | pages_a_second inbox-group
	sed 's|.*|/g/&/|' "$work/ids" | pages_a_second inbox-article
	sed 's|.*|/g/&/T/|' "$work/ids" | pages_a_second inbox-thread
	search_paths /g/ | pages_a_second inbox-search
	stop_server
}

# million_pages SIZE: on a site that has its index, the page of the fullest
# group, and those of a thousand articles from all over the site.
million_pages() {
	command -v wrk >/dev/null || { remark "Skipped the pages: wrk is missing." && return; }
	start_newsweb
	sort -k 2,2nr "$NEWSCTL/active" | awk 'NR == 1 { print "/g/" $1 "/" }' |
		pages_a_second "pages-group-$1"
	awk -v all="$(wc -l <"$NEWSCTL/history")" 'NR % int(all / 1000 + 1) == 0 { print $1 }' \
		"$NEWSCTL/history" | encode_ids | sed 's|^|/id/|' >"$work/articles"
	pages_a_second "pages-article-$1" <"$work/articles"
	sed 's|$|/thread|' "$work/articles" | pages_a_second "pages-thread-$1"
	stop_server
}
