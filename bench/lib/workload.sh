# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# The inputs, made once from a seed.  A workload is a folder:
#
#	active		every group
#	busy		the groups that get articles, busiest first
#	feeds		a line for each: its name, then the hierarchies it takes
#	NAME.batch	a batch; NAME.plan and NAME.facts say what is in it

: "${SEED:=1}"
now=$(date +%s)
day=86400

# Short runs vary most, so a turn has several.
repeats='1 2 3 4 5 6 7 8 9'

# make_site DIR GROUPS BUSY FEEDS
make_site() {
	mkdir "$1"
	awk -v dir="$1" -v groups="$2" -v busy="$3" -v feeds="$4" \
		-f "$bench/lib/site.awk" | sort >"$1/active"
}

# make_batch DIR NAME FIRST COUNT [PERCENT]: see mkbatch.c.
make_batch() {
	"$B/bench/mkbatch" -s "$SEED" -t "$now" -f "$3" -n "$4" -p "${5:-0}" \
		"$1/busy" "$1/$2.plan" >"$1/$2.batch"
	awk -f "$bench/lib/facts.awk" "$1/feeds" "$1/$2.plan" >"$1/$2.facts"
}

# make_past LINES [OPTION...]: print a history for the usual workload, and
# leave its active in $work/past.active and its old links in $work/past.plan.
make_past() {
	"$B/bench/mkpast" -s "$SEED" -t "$now" -n "$@" \
		"$usual/busy" "$work/past.marks" "$work/past.plan"
	awk 'NR == FNR { high[$1] = $2; next }
	{ printf "%s %010d %s %s\n", $1, high[$1], $3, $4 }' \
		"$work/past.marks" "$usual/active" >"$work/past.active"
}

make_corpus() {
	mkdir "$corpus"
	cp "$NEWS_CORPUS/active" "$corpus/"
	echo full all >"$corpus/feeds"
	gzip -dc "$NEWS_CORPUS"/*.batch.gz >"$corpus/all.batch"
	# The corpus's own count of its distinct articles and their links.
	echo 10470 15947 10470 >"$corpus/all.facts"
}

make_workloads() {
	progress "making the workload"
	usual=$work/usual large=$work/large corpus=$work/corpus
	make_site "$usual" 40000 2000 20
	make_batch "$usual" big 1 $((50000 / SHRINK))
	for i in $repeats; do
		make_batch "$usual" "small$i" $((1000000 + 171 * i)) 171
		if wanted one history large; then
			make_batch "$usual" "one$i" $((2000000 + i)) 1 100
		fi
	done
	! wanted tenfold || make_batch "$usual" huge 1 $((500000 / SHRINK))
	! wanted large fanout || make_site "$large" 200000 20000 500
	! wanted fanout || make_batch "$large" wide 1 $((50000 / SHRINK))
	if wanted large && chosen tidings packs; then
		make_batch "$large" big 1 $((500000 / SHRINK)) 13
		for i in $repeats; do
			make_batch "$large" "one$i" $((2000000 + i)) 1 100
		done
	fi
	! wanted corpus || make_corpus
	! wanted import search || make_archives
	# shellcheck disable=SC2086 # a list of words
	! wanted $server_cases barrier || make_scripts
	! wanted send pull clients-large replica || make_client_workloads
	# Or the inputs would be written out while the clock runs.
	"$work/timer" "$work" true >/dev/null
}

# new_site WORKLOAD [GIGABYTES]: an empty site on a fresh file system.  The
# want_ variables follow what it should hold.
new_site() {
	disk_fresh "${2:-8}"
	load=$1 figure=
	want_files=0 want_links=0 want_queued=0 want_past=0
	site_open
}

# count_in NAME: the site has been given that batch of its workload.
count_in() {
	read -r more_files more_links more_queued <"$load/$1.facts"
	want_files=$((want_files + more_files))
	want_links=$((want_links + more_links))
	want_queued=$((want_queued + more_queued))
}

# file_batch FIGURE NAME
file_batch() {
	warm "$load/$2.batch"
	site_file "$1" "$load/$2"
	count_in "$2"
}

# file_each FIGURE PREFIX: a series of batches, with a sample from each.
file_each() {
	for i in $repeats; do
		file_batch "$1" "$2$i"
	done
}
