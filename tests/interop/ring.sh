#!/bin/sh
# Three sites in a ring: each article reaches each once, and then all is quiet.
. tests/lib/test.sh

SITES='ash elm oak'

# join FROM TO COMPRESSOR
join() {
	mkdir -p "$T/wire/$2"
	echo "$2:all/all:f:" >>"$T/$1/ctl/sys"
	echo "$2 2000 - batcher $3 viadir $T/wire/$2" >>"$T/$1/ctl/batchparms"
}

# Each site has ten articles from outside, and a post of its own.
seed() {
	for site in $SITES; do
		use_site "$site"
		articles 10 misc.test,misc.other "$site" | rnews
		echo Hello. | HOME=$T inews -n misc.test -t "From $site" -f jo@example.org
	done
}

# All send, then all receive.  Sets $MOVED to the number of batches.
round() {
	MOVED=0
	for site in $SITES; do
		use_site "$site"
		batcher
	done
	for site in $SITES; do
		use_site "$site"
		set -- "$T/wire/$site"/*
		[ -f "$1" ] || continue
		rnews "$@"
		rm "$@"
		MOVED=$((MOVED + $#))
	done
}

# settles DUPLICATES: in two rounds, with so many copies refused at each site.
settles() {
	seed
	for hop in 1 2; do
		round
		[ $MOVED -gt 0 ] || fail "nothing moved in round $hop"
	done
	round
	same $MOVED 0 'batches in the third round'
	for site in $SITES; do
		use_site "$site"
		same "$(links)" 63 "files at $site"
		same "$(grep -c '^<' "$NEWSCTL/history")" 33 "history at $site"
		same "$(grep -c ' + <' "$NEWSCTL/log")" 33 "taken at $site"
		same "$(grep -c ' - <' "$NEWSCTL/log")" "$1" "refused at $site"
		newscheck
	done
}

ring() {
	for site in $SITES; do
		new_site "$site" misc.test misc.other
	done
	join ash elm gzip
	join elm oak nocomp
	join oak ash gzip
}

test_one_way_the_path_stops_each_article() {
	ring
	settles 0
	has '^Path: oak!elm!ash!up!far!poster$' oak/arts/misc/other/30
}

test_both_ways_history_stops_the_second_copy() {
	ring
	join elm ash gzip
	join oak elm gzip
	join ash oak nocomp
	settles 22
}

run_cases
