# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# The cases of an archive, on packs: loading, searching and taking down.

# make_mbox NAME COUNT: the usual workload's articles, which are in no order.
make_mbox() {
	"$B/bench/mkbatch" -s "$SEED" -t "$now" -n "$2" "$usual/busy" /dev/null |
		awk '/^#! rnews [0-9]+$/ {
			print (NR > 1 ? "\n" : "") "From news Thu Jan  1 00:00:00 2004"
			next
		}
		{ print (/^>*From / ? ">" : "") $0 }' >"$usual/$1.mbox"
}

make_archives() {
	make_mbox 100k $((100000 / SHRINK))
	! wanted import || make_mbox 1m $((1000000 / SHRINK))
}

# import_mbox FIGURE NAME COUNT: into a new site that has no groups yet.
import_mbox() {
	disk_fresh 16
	make_directories
	warm "$usual/$2.mbox"
	# shellcheck disable=SC2016 # for the inner shell
	timed "$1" env TMPDIR="$disk" sh -c \
		'"$0/newsimport" -q "$1" | "$0/rnews" -i -c' "$B/bin" "$usual/$2.mbox"
	expect_history "$3"
	expect "articles in packs" \
		"$(cat "$NEWSARTS"/packs.d/*.batch | matching -a '^#! rnews ')" "$3"
}

run_import() {
	import_mbox import-100k 100k $((100000 / SHRINK))
	import_mbox import-1m 1m $((1000000 / SHRINK))
}

# search_bodies NAME EXPRESSION: both ways, which must find the same articles.
search_bodies() {
	warm "$disk"
	# shellcheck disable=SC2016 # for the inner shell
	timed "zgrep-$1" sh -c 'gzip -dc "$0"/*.batch.gz | grep -Eiac "$1"' \
		"$NEWSARTS/packs.d" "$2"
	timed "search-$1" "$B/bin/newsexport" -f ids -b "$2"
	expect "articles found" "$(wc -l <"$work/output")" \
		"$(grep -Eia -e '^#! rnews ' -e "$2" "$work/bodies" |
			awk '/^#! rnews / { seen = 0; next } !seen++ { n++ } END { print n + 0 }')"
}

run_search() {
	import_mbox set-up 100k $((100000 / SHRINK))
	timed compress "$B/bin/expire" -z
	gzip -dc "$NEWSARTS"/packs.d/*.batch.gz |
		sed '/^#! rnews /,/^$/{/^#! rnews /!d;}' >"$work/bodies"
	expect "articles in cold packs" "$(matching -a '^#! rnews ' "$work/bodies")" \
		$((100000 / SHRINK))
	search_bodies phrase 'people just'
	search_bodies choice '(people|just) [a-z]+s '
	search_bodies classes '[a-f]{2}[aeiou]{2}[s-z]{2}'
	rm "$work/bodies"

	# Every hundredth, so that every pack has some.
	"$B/bin/newsexport" -f ids | awk 'NR % 100 == 0' >"$work/ids"
	warm "$disk"
	timed take-down "$B/bin/expire" -x - <"$work/ids"
	expect "articles left" "$("$B/bin/newsexport" | matching -a '^#! rnews ')" \
		$((100000 / SHRINK - 100000 / SHRINK / 100))
}
