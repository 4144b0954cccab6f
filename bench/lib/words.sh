# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# The word index: beside notmuch, and at a million articles.

check_word_needs() {
	for name in notmuch million-words; do
		! wanted $name || [ -x "$B/bin/newsindex" ] || skip $name "newsindex was not built"
	done
	if wanted notmuch && { [ -z "${NEWS_CORPUS:-}" ] || ! command -v notmuch >/dev/null; }; then
		skip notmuch "it needs NEWS_CORPUS and notmuch"
	fi
}

# index_by FIGURE DIRECTORY COMMAND...: record its time, memory and the index's size.
index_by() {
	name=$1 made=$2
	shift 2
	warm "$disk"
	timed "$name" "$@"
	record "$name-memory" $((peak / 1024))
	record "$name-size" "$(du -sk "$made" | awk '{ print $1 / 1024 }')"
}

# find_by FIGURE QUERY COMMAND...: record the milliseconds of one run, out of twenty.
find_by() {
	name=$1 query=$2
	shift 2
	"$@" "$query" >"$work/output" || fail "$1 found nothing for $query"
	# shellcheck disable=SC2016 # for the inner shell
	take_sample "$name" sh -c 'for i in $(seq 20); do "$@" >/dev/null || exit; done' find_by "$@" "$query"
	record "$name" "$(echo "$sample" | awk '{ print $1 * 50 }')"
}

# Both get every article of the corpus, and give the IDs of the newest 25 hits.
run_notmuch() {
	disk_fresh 2
	make_directories
	cp "$NEWS_CORPUS/active" "$NEWSCTL/"
	gzip -dc "$NEWS_CORPUS"/*.batch.gz |
		awk -v most=$((10495 / SHRINK)) '/^#! rnews [0-9]+$/ { n++ } n <= most' >"$disk/batch"
	"$B/bin/rnews" -i "$disk/batch"
	"$B/bin/newsexport" -f maildir "$disk/mail"
	export NOTMUCH_CONFIG="$disk/notmuch"
	printf '[database]\npath=%s\n' "$disk/mail" >"$NOTMUCH_CONFIG"
	index_by words "$NEWSARTS/words.d" "$B/bin/newsindex"
	index_by notmuch "$disk/mail/.notmuch" notmuch new --quiet
	expect "articles indexed" "$("$B/bin/newsfind" -f ids date:1900.. | wc -l)" "$(notmuch count '*')"
	for kind in word:the phrase:'"in the"' 'prefix:recip*' 'both:water AND salt'; do
		find_by "find-${kind%%:*}" "${kind#*:}" "$B/bin/newsfind" -f ids -n 25
		find_by "notmuch-${kind%%:*}" "${kind#*:}" notmuch search --output=messages --limit=25
	done
}

# index_up_to SIZE FIRST LAST: add those articles, and index the site from nothing.
index_up_to() {
	awk -v first="$2" -v last="$3" -f "$bench/lib/words.awk" | "$B/bin/rnews" -i -c
	expect_history "$3"
	rm -rf "$NEWSARTS/words.d"
	index_by "words-$1" "$NEWSARTS/words.d" "$B/bin/newsindex"
	for kind in common:ts rare:only7 phrase:'"ts as"' group:'group:g.g20 as'; do
		find_by "find-${kind%%:*}-$1" "${kind#*:}" "$B/bin/newsfind" -n 25
	done
	! command -v million_pages >/dev/null || million_pages "$1"
}

run_million_words() {
	disk_fresh 4
	make_directories
	index_up_to 100k 1 $((100000 / SHRINK))
	index_up_to 1m $((100000 / SHRINK + 1)) $((1000000 / SHRINK))
}
