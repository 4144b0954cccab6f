#!/bin/sh
# What cannot be read is not gone, and whoever meets damage says so.
. tests/lib/packs.sh
. tests/lib/nntpd.sh

# A site of the store in hand, with the feed oak.
feeding_site() {
	new_site fir a b
	P=$NEWSARTS/packs.d
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
	echo "oak 1M - batcher nocomp cat >>$T/sent" >"$NEWSCTL/batchparms"
}

# The file of a's overview, with all its lines.
a_overview() {
	mkhistory
	if [ "$STORE" = packs ]; then
		echo "$P/overview.1/a.over"
	else
		echo "$NEWSARTS/a/.overview"
	fi
}

# cut_to FILE BYTES
cut_to() {
	dd if=/dev/null of="$1" bs=1 seek="$2" 2>/dev/null
}

is_reported() {
	has 'damage: ' "$NEWSCTL/errlog"
	exits 1 newsstat -m
	rm "$NEWSCTL/errlog"
}

# One cold pack of several blocks, with 20 articles in a and one in b.
cold_site() {
	need gzip
	packs_site fir a b
	{ bulky 20 a x; article other b | framed; } | rnews
	expire -n "$(day 31)"
	rules 'b x 0 -' 'all x never -'
}

test_what_gzip_reads_is_read() { # on packs
	for change in 'flip 4' 'flip 12' 'flip 16' recompress; do
		rm -rf fir
		cold_site
		if [ "$change" = recompress ]; then
			gzip -d "$(first_pack)"
			gzip "$(first_pack)"
		else
			flip "$(first_pack)" "${change#* }"
		fi
		say 'GROUP a' 'STAT 1' 'STAT 20' 'STAT 2'
		codes '211 223 223 223'
		is_sound
		expire
		same "$(held_count)" 20
		absent "$NEWSARTS/in.coming/bad"
	done
}

test_a_block_that_cannot_be_read_is_kept() { # on packs
	for command in expire 'newscheck -r' mkhistory; do
		rm -rf fir
		cold_site
		flip "$(first_pack)" 19
		head -c 2000 "$(first_pack)" | cksum >block
		$command >/dev/null
		gzip -t "$(first_pack)"
		for kept in "$NEWSARTS"/in.coming/bad/*; do
			head -c 2000 "$kept" | cksum
		done | has "^$(cat block)\$"
		exits 1 newsstat -m
		exits 0 newscheck -r
		bulky 20 a x | rnews
		same "$(newsexport -g a -f ids | sort -u | grep -c .)" 20
	done
}

test_the_cold_copy_of_a_damaged_pack_is_kept() { # on packs
	cold_site
	cold=$(first_pack)
	cksum <"$cold" >whole
	gzip -dc "$cold" | head -c 50000 >"${cold%.gz}"
	exits 0 newscheck -r
	for kept in "$NEWSARTS"/in.coming/bad/*; do
		cksum <"$kept"
	done | has "^$(cat whole)\$"
}

test_a_conversion_keeps_what_it_cannot_move() { # on packs
	packs_site fir a
	article one a | rnews
	echo 'notes of the admin' >"$P/README"
	echo 'tidings-converting 1 files' >"$NEWSCTL/converting"
	echo 'stray bytes' >>"$(first_pack)"
	exits 0 newsconvert files
	has 'stray bytes' "$NEWSARTS"/in.coming/bad/*
	present "$P/README"
	same "$(held)" one
}

test_a_short_overview_drops_nothing() {
	for fault in half lost garbled; do
		rm -rf fir sent archive
		feeding_site
		bulky 150 a x | rnews
		over=$(a_overview)
		case $fault in
		half) cut_to "$over" $(($(wc -c <"$over") / 2)) ;;
		lost) rm "$over" ;;
		garbled) flip "$over" 3 ;;
		esac
		exits 0 batcher
		same "$(grep -c '^The text' sent)" 150 "sent, with overview $fault"
		[ "$STORE" = files ] || is_reported
		exits 0 newsexport
		same "$(grep -c '^The text' out)" 150
		mkdir archive
		rules "all x 0 $T/archive"
		exits 0 expire
		same "$(find archive -type f -name '[0-9]*' | grep -c .)" 150
		all_bytes | lacks 'The text'
	done
}

test_a_lost_log_drops_nothing() { # on packs
	feeding_site
	articles 5 a | rnews
	: >"$P/overview.1/log"
	exits 0 batcher
	same "$(grep -c '^The text' sent)" 5
	is_reported
}

test_a_lost_overview_ends_no_link_that_shares_its_mark() { # on packs
	# shellcheck disable=SC2046
	packs_site fir $(seq -f g%g 140)
	article x "$(seq -f g%g -s , 140)" | rnews
	: >"$P/overview.1/log"
	rules 'g135 x 9 -' 'all x 0 -'
	exits 0 expire
	same "$(held)" x
	exits 0 newscheck -r
	say 'GROUP g135' 'STAT 1' 'GROUP g136' 'STAT 1'
	codes '211 223 211 423'
}

test_an_outdated_note_of_the_last_pack_hides_none() { # on packs
	packs_site fir a
	article first a | rnews
	cp "$P/last" last
	bulky 150 a x | rnews
	cp last "$P/last"
	expire -n "$(day 31)"
	absent "$P"/*.batch
}

test_an_article_that_has_gone_is_no_damage() {
	feeding_site
	articles 5 a | rnews
	expire -x '<a2@test>'
	exits 0 batcher
	same "$(grep -c '^The text' sent)" 4
	say 'GROUP a' 'STAT 2'
	codes '211 423'
	exits 0 newsstat -m
}

test_a_damaged_article_stays_queued_and_stops_no_other() {
	feeding_site
	articles 3 a | rnews
	if [ "$STORE" = packs ]; then
		file=$(first_pack)
		cp "$file" whole
		flip "$file" "$(offset_of 'text of a2' "$file")"
		say 'GROUP a' 'BODY 2'
		codes '211 423'
		is_reported
	else
		file=$NEWSARTS/a/2
		cp "$file" whole
		cut_to "$file" $(($(wc -c <whole) - 5))
	fi
	exits 65 newsexport
	is_reported
	exits 75 batcher
	is_reported
	same "$(sed -n 's/^The text of //p' sent | xargs)" 'a1. a3.'
	cat whole >"$file"
	exits 0 batcher
	same "$(sed -n 's/^The text of //p' sent | xargs)" 'a1. a3. a2.'
}

test_a_missing_article_is_reported() {
	feeding_site
	article one a | rnews
	if [ "$STORE" = packs ]; then rm "$(first_pack)"; else rm "$NEWSARTS/a/1"; fi
	say 'GROUP a' 'BODY 1'
	is_reported
	exits 0 batcher
	is_reported
}

test_a_reader_meets_a_lost_overview() { # on files
	feeding_site
	articles 3 a | rnews
	rm "$NEWSARTS/a/.overview"
	say 'GROUP a'
	is_reported
}

test_an_empty_file_is_reported() { # on files
	feeding_site
	article one a | rnews
	: >"$NEWSARTS/a/1"
	say 'GROUP a' 'BODY 1'
	codes '211 423'
	is_reported
	exits 0 batcher
	is_reported
}

test_expire_reports_a_garbled_line_of_history() {
	feeding_site
	article one a | rnews
	echo rubbish >>"$NEWSCTL/history"
	echo 'all x 9 -' >"$NEWSCTL/explist"
	exits 0 expire -t
	absent "$NEWSCTL/errlog"
	exits 0 expire
	is_reported
}

test_a_short_history_fails_an_export() {
	feeding_site
	articles 9 a | rnews
	cp "$NEWSCTL/history" whole
	for edit in d 1d 5d '$d'; do
		sed "$edit" whole >"$NEWSCTL/history"
		exits 65 newsexport
		has 'history lacks' err
		is_reported
	done
	exits 0 newsexport -g b
}

test_a_changed_field_of_overview_is_found() {
	feeding_site
	ARTICLE_BODY=$(seq 3000) article one a,b 'References: <older@test>' | rnews
	over=$(a_overview)
	cp "$over" whole
	for field in About poster@ +0000 older '3000.Xref' Xref 'b:1'; do
		flip "$over" $(($(offset_of "$field" "$over") + 2))
		exits 1 newscheck
		has 'article 1 is not as its line describes it' out
		exits 0 newscheck -r
		cmp "$over" whole
	done
}

run_cases files packs
