#!/bin/sh
# The pack store: its files, expiry, erasure, and damage.
. tests/lib/packs.sh
. tests/lib/nntpd.sh

# Each ID with each of its links, in no matter what order.
history_words() {
	awk '{ for (i = 3; i <= NF; i++) print $1, $i }' "$NEWSCTL/history" | sort
}

test_newsinit_chooses_the_store() {
	use_site fir
	exits 0 newsinit -s packs fir
	same "$(cat "$NEWSCTL/news.conf")" 'store packs'
	newsgroup add a.b
	article one a.b | rnews
	absent "$NEWSARTS/a"
	has '^The text of one' "$NEWSARTS"/packs.d/*.batch
	use_site elm
	exits 64 newsinit -s cnfs elm
}

test_a_pack_is_a_batch() {
	packs_site fir a b
	{ articles 3 a; article x a,b | framed; } | rnews
	has '^#! rnews [0-9]+ 1 [0-9a-f]{16} 0 [0-9]+ - [0-9a-f]{8} -L$' "$P"/*.batch
	has '^Xref: fir a:4 b:1$' "$P"/*.batch
	new_site elm a b
	exits 0 rnews -v "$P"/*.batch
	has '4 filed' out
}

test_the_other_store_is_refused() {
	packs_site fir a
	article one a | rnews
	rm "$NEWSCTL/news.conf"
	article two a >two
	exits 75 rnews two
	has 'holds packs.*newsconvert files' err
	new_site elm a
	article one a | rnews
	echo 'store packs' >"$NEWSCTL/news.conf"
	exits 75 rnews two
	has 'holds files.*newsconvert packs' err
	rules 'all x 0 -'
	exits 78 expire
	has '	a/1$' "$NEWSCTL/history"
}

test_packs_sort_in_the_order_of_arrival() {
	packs_site fir a
	bulky 150 a x | rnews
	bulky 150 a y | rnews
	set -- "$P"/*.batch
	[ $# -ge 3 ] || fail "only $# packs"
	same "$(sed -n 's/^Xref: fir a://p' "$@" | xargs)" "$(seq 300 | xargs)"
}

test_expiry_gives_room_back_and_leaves_other_packs_alone() {
	packs_site fir a b
	bulky 300 b keep | rnews
	bulky 600 'a a a b' mixed | rnews
	untouched=$(first_pack)
	before=$(ls -i "$untouched"; cksum <"$untouched")
	rules 'a x 0 -' 'all x 9 -'
	exits 0 expire
	same "$(held_count)" 450
	same "$(ls -i "$untouched"; cksum <"$untouched")" "$before"
	[ "$(cat "$P"/*.batch | grep -c '^Xref: fir a:')" -lt 30 ] || fail 'the dead were kept'
	is_sound
	rules 'all x 0 -'
	exits 0 expire
	absent "$(first_pack)"
	article new a | rnews
	same "$(held)" new
	is_sound
}

test_a_cross_post_stays_until_its_last_link_goes() {
	packs_site fir a b
	article x a,b | rnews
	rules 'a x 0 -' 'all x 9 -'
	expire
	rm -r "$P/overview.1" "$NEWSCTL"/history*
	mkhistory
	has '	b/1$' "$NEWSCTL/history"
	rules 'all x 0 -'
	expire
	absent "$(first_pack)"
}

test_a_cross_post_to_more_groups_than_a_record_has_marks() {
	# shellcheck disable=SC2046
	packs_site fir $(seq -f g%g 200)
	article x "$(seq -f g%g -s , 200)" | rnews
	rules 'g190 x 9 -' 'all x 0 -'
	expire
	same "$(held)" x
	is_sound
	rules 'all x 0 -'
	expire
	absent "$(first_pack)"
	is_sound
}

test_cold_packs_are_gzip_and_can_be_read() {
	need gzip
	packs_site fir a b
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
	bulky 250 'a b' x | rnews
	ARTICLE_BODY=$(seq 50000) article large a | rnews
	newsexport >warm
	cat "$P"/*.batch >packs
	expire -n "$(day 29)"
	absent "$P"/*.gz
	expire -n "$(day 31)"
	absent "$P"/*.batch
	gzip -t "$P"/*.gz
	gzip -dc "$P"/*.gz | cmp - packs
	newsexport | cmp - warm
	echo "oak 100M - batcher nocomp cat >$T/sent" >"$NEWSCTL/batchparms"
	batcher
	cmp sent warm
	cksum "$P"/*.gz >before
	article new a | rnews
	expire
	cksum "$P"/*.gz | cmp - before
	is_sound
}

test_compression_can_be_turned_off() {
	packs_site fir a
	echo 'compress-days 0' >>"$NEWSCTL/news.conf"
	article x a | rnews
	expire -n "$(day 31)"
	absent "$P"/*.gz
}

test_a_takedown_is_erased_at_once() {
	need gzip
	packs_site fir a b
	bulky 150 a,b cold | rnews
	expire -n "$(day 31)"
	articles 3000 a,b warm | rnews
	articles 2 a open | rnews
	for id in cold7 warm7 open2; do
		all_bytes | has "About $id\$"
		expire -x "<$id@test>"
		all_bytes | lacks "(About|text of) $id([^0-9]|\$)"
	done
	same "$(held_count)" 3149
	is_sound
}

test_a_takedown_erases_what_had_only_expired() {
	packs_site fir a b
	{ bulky 20 a x; article gone b | framed; } | rnews
	rules 'b x 0 -' 'all x 9 -'
	expire
	all_bytes | has 'text of gone'
	expire -x '<gone@test>'
	all_bytes | lacks 'text of gone'
}

test_a_cancel_is_erased_by_expire_and_stays_dead() {
	packs_site fir a
	echo 'cancels all' >>"$NEWSCTL/news.conf"
	bulky 20 a x | rnews
	article c a 'Control: cancel <x3@test>' | rnews
	rm -r "$P/overview.1" "$P/last" "$NEWSCTL"/history*
	mkhistory
	same "$(held_count)" 20
	lacks '<x3@test>' "$NEWSCTL/history"
	expire
	all_bytes | lacks 'text of x3\.'
	is_sound
}

test_all_is_rebuilt_from_the_packs_alone() {
	packs_site fir a b
	bulky 150 'a b a,b' cold | rnews
	expire -n "$(day 31)"
	articles 3000 a,b warm | rnews
	article logged b | rnews
	newsexport >before
	history_words >links
	find "$P" -type f ! -name '*.batch' ! -name '*.batch.gz' -exec rm {} +
	rm "$NEWSCTL"/history*
	article early a >early
	exits 75 rnews early
	has 'run mkhistory' err
	exits 0 mkhistory
	history_words | cmp - links
	newsexport | cmp - before
	rnews early
	is_sound
}

test_lost_or_garbled_overview_costs_no_article() {
	packs_site fir a b
	articles 3000 a,b | rnews
	article logged b | rnews
	cp "$NEWSCTL/history" history
	rm "$P/overview.1/a.over"
	flip "$P/overview.1/b.over" 19
	: >"$P/overview.1/log"
	exits 1 newscheck -v
	has 'a.over: article 1 is not listed' out
	has 'b.over:1: the line is torn' out
	lacks 'is missing' out
	exits 0 newscheck -r
	cmp history "$NEWSCTL/history"
	same "$(held_count)" 3001
}

test_a_flipped_byte_costs_one_record() {
	for where in 'text of a2' 'Xref: fir a:2' 'count line'; do
		rm -rf fir
		packs_site fir a
		articles 3 a | tee input | rnews
		at=$(offset_of "$where" "$(first_pack)")
		[ -n "$at" ] || at=$(($(offset_of 'text of a1' "$(first_pack)") + 22))
		flip "$(first_pack)" "$at"
		same "$(held)" 'a1 a3'
		exits 1 newscheck
		has '\.batch: a record is damaged.*<a2@test>' out
		has '<a2@test> is filed as a/2, which is missing' out
		exits 0 newscheck -r
		has 'About a2' "$NEWSARTS"/in.coming/bad/*
		rnews <input
		same "$(held)" 'a1 a2 a3'
		is_sound
	done
}

test_a_cut_off_pack_costs_its_end() {
	packs_site fir a
	articles 5 a | rnews
	pack=$(first_pack)
	head -c "$(offset_of 'text of a4' "$pack")" "$pack" >stump
	cat stump >"$pack"
	article later a | rnews
	same "$(held)" 'a1 a2 a3 later'
	exits 1 newscheck
	has '<a4@test>' out
	has '<a5@test>' out
	exits 0 newscheck -r
	is_sound
}

test_damage_to_a_cold_pack_costs_one_block_at_most() {
	packs_site fir a
	bulky 90 a x | rnews
	expire -n "$(day 31)"
	flip "$(first_pack)" 60000
	count=$(held_count)
	[ "$count" -ge 83 ] && [ "$count" -lt 90 ] || fail "$count are left"
	exits 1 newscheck
	has '\.batch\.gz: ' out
	exits 0 newscheck -r
	gzip -t "$(first_pack)"
	same "$(held_count)" "$count"
}

test_a_body_cannot_pass_for_a_record() {
	packs_site elm a
	article smuggled a | rnews
	record=$(cat "$P"/*.batch)
	packs_site fir a
	{ ARTICLE_BODY=$record article carrier a | framed; article x a | framed; } | rnews
	flip "$(first_pack)" 3
	mkhistory
	same "$(held)" x
}

test_a_full_disk_is_freed_though_every_pack_holds_something_live() {
	small_disk "$T/fir" 8m
	packs_site fir a b
	bulky 400 'a a a b' x | rnews
	rules 'a x 0 -' 'all x 9 -'
	fill fir
	exits 0 expire
	bulky 100 b y | rnews
	same "$(held_count)" 200
	is_sound
}

test_the_reserve_does_not_shrink() {
	need gzip
	packs_site fir a
	article x a | rnews
	[ "$(gzip <"$P/reserve" | wc -c)" -ge 1048576 ]
	dd if=/dev/zero of="$P/reserve" bs=1024 count=1024
	expire
	[ "$(gzip <"$P/reserve" | wc -c)" -ge 1048576 ]
}

# The bytes that nntpd reads to serve the commands in $T/asked.
bytes_read() {
	sh -c 'nntpd <asked >said; sed -n "s/^rchar: //p" /proc/$$/io'
}

test_a_rewritten_or_cold_pack_costs_no_more_to_read() {
	[ -r /proc/self/io ] || skip 'no /proc/self/io'
	packs_site fir a b
	bulky 400 'a b a b b' x | rnews
	{ echo 'GROUP a'; seq -f 'ARTICLE %g' 160; } | sed "s/\$/$CR/" >asked
	fresh=$(bytes_read)
	grep '^Line' said >wanted
	rules 'b x 0 -' 'all x 99 -'
	for days in 0 31; do
		expire -n "$(day $days)"
		now=$(bytes_read)
		[ "$now" -le $((fresh * 3 / 2)) ] || fail "read $now bytes, not $fresh"
		grep '^Line' said | cmp - wanted
	done
}

test_any_record_of_a_rewritten_pack_is_found() {
	packs_site fir a b
	for size in 1 9000 40 30000 2; do
		ARTICLE_BODY=$(seq $size) article "large$size" a,b | framed
		articles 150 b "gone$size"
		articles 20 a "small$size"
	done | rnews
	{ echo 'GROUP a'; seq 105 | awk '{ print "BODY", $1 * 47 % 106 }'; } >asked
	say <asked
	mv said wanted
	rules 'b x 0 -' 'all x 99 -'
	for days in 0 31; do
		expire -n "$(day $days)"
		say <asked
		cmp said wanted
	done
	absent "$NEWSCTL/errlog"
}

test_dead_lines_do_not_pile_up_in_overview() {
	packs_site fir a
	articles 200 a | rnews
	mkhistory
	for n in $(seq 10); do
		seq -f '<a%g@test>' "$n" 20 200 | expire -x -
	done
	same "$(held_count)" 100
	[ "$(lines "$P/overview.1/a.over")" -le 125 ]
	is_sound
}

test_a_command_feed_gets_a_file() {
	packs_site fir a
	echo "oak:all/all::cat %s >$T/got" >"$NEWSCTL/sys"
	article x a | rnews
	has '^The text of x' got
	same "$(all_bytes | grep -ac 'text of x')" 1
}

test_the_corpus() {
	need_corpus
	for store in files packs; do
		new_site $store
		echo "store $store" >"$NEWSCTL/news.conf"
		echo here >"$NEWSCTL/whoami"
		cp "$NEWS_CORPUS/active" "$NEWSCTL/active"
		rnews "$NEWS_CORPUS"/[12]*.batch.gz
		expire -n "$(day 31)"
		newsexport | cksum >$store.sum
	done
	cmp files.sum packs.sum
	exits 0 newscheck -v
	has 'checked 10470 history lines and 15947 files' out
}

test_an_import_leaves_an_overview_with_a_dead_line_alone() {
	packs_site fir a b
	articles 3000 a,b | rnews
	present "$P/overview.1/a.over"
	expire -x '<a7@test>'
	article old b 'Xref: elm b:5000' | rnews -i -k
	same "$(held_count)" 3000
	is_sound
}

test_a_flood_has_a_longer_log_and_tail_until_it_ends() {
	packs_site fir a b
	articles 1 a first | rnews
	for part in p q r s t u v; do
		articles 1000 a,b $part | streamed
		echo DATE
	done | sed "s/\$/$CR/" >flood
	access '127.0.0.1 all all far'
	cksum "$NEWSCTL"/history.db* >index
	nntpd <flood >said
	same "$(grep -c ^239 said)" 7000
	[ "$(wc -c <"$P/overview.1/log")" -gt 400000 ]
	[ "$(wc -c <"$NEWSCTL/history")" -gt 262144 ]
	cksum "$NEWSCTL"/history.db* | cmp index -
	exits 0 newshist '<p1@test>' '<q2@test>' '<r3@test>' '<s4@test>' '<t5@test>' '<u6@test>'
	is_sound
	articles 1000 a u | rnews
	article last b | rnews
	same "$(wc -c <"$P/overview.1/log")" 0
	cksum "$NEWSCTL"/history.db* | exits 1 cmp -s index -
	same "$(held_count)" 7002
	is_sound
}

test_a_number_below_the_log_does_not_hide_the_highest() {
	packs_site fir a
	article high a 'Xref: elm a:9' | rnews -i -k
	article low a 'Xref: elm a:3' | rnews -i -k
	echo 'a 0000000003 00001 y' >"$NEWSCTL/active"
	articles 7 a | rnews
	has '^<a1@test>.*a/10$' "$NEWSCTL/history"
	same "$(held_count)" 9
}

test_free_space_is_that_of_the_packs_own_disk() {
	packs_site fir a
	mkdir -p "$P"
	small_disk "$P" 4m
	article one a | rnews
	exits 0 newsstat
	lacks 'nearly full' out
	fill "$P"
	newsstat >out || :
	has 'nearly full' out
}

test_expiry_leaves_no_log_of_dead_lines() {
	packs_site fir a b
	{ articles 3 a && articles 1 b z; } | rnews
	printf 'a x 0 -\nb x 2 -\n' >"$NEWSCTL/explist"
	expire -n $(($(date +%s) + 86400))
	has '^b 1.*About z1' "$P/overview.1/log"
	expire -n $(($(date +%s) + 3 * 86400))
	same "$(lines "$P/overview.1/log")" 0
	article next b | rnews
	exits 0 newshist next@test
	has 'b/2' out
	exits 0 newscheck
}

run_cases
