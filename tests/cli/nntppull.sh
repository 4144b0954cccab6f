# nntppull, against servers of every age and temper.
. tests/lib/test.sh
. tests/lib/mock.sh

puller() {
	new_site elm misc.test misc.other
	start_mock
	mkdir mock/groups/misc.test
}

# put GROUP NUMBER ID [GROUPS]: give the server an article.
put() {
	mkdir -p "mock/groups/$1"
	article "$3" "${4:-$1}" >"mock/groups/$1/$2"
}

# fill GROUP PREFIX NUMBER...: the article numbered N has the ID PREFIXN.
fill() {
	mkdir -p "mock/groups/$1"
	fill_group=$1 fill_prefix=$2
	shift 2
	article '=' "$fill_group" | awk -v dir="mock/groups/$fill_group" \
	    -v prefix="$fill_prefix" -v numbers="$*" '
		{ text = text $0 "\n" }
		END {
			for (i = split(numbers, n); i > 0; i--) {
				copy = text
				gsub(/=/, prefix n[i], copy)
				printf "%s", copy >(dir "/" n[i])
				close(dir "/" n[i])
			}
		}'
}

upto() {
	awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) print i }'
}

# The IDs in history, in order.
filed() {
	[ ! -f "$NEWSCTL/history" ] ||
		sed -n 's/^<\(.*\)@test>.*/\1/p' "$NEWSCTL/history" | xargs
}

pulls() {
	exits 0 nntppull -v "$@" "$URL"
}

test_takes_what_is_new_and_only_once() {
	puller
	fill misc.test a 1 2 3
	ARTICLE_BODY=$(printf '.\n..two\nend') put misc.test 4 dots
	put misc.test 5 both misc.test,misc.other
	put misc.other 1 both misc.test,misc.other
	fill rec.pets p 1
	article a2 misc.test | rnews
	pulls
	has 'pulled 2 groups: 5 offered, 4 taken, 1 refused, 0 deferred$' out
	same "$(filed) $(heard ^ARTICLE) $(heard rec.pets)" 'a2 a1 a3 dots both 4 0'
	same "$(sed '1,/^$/d' "$(as_spool)/misc/test/4")" "$(printf '.\n..two\nend')"
	has '^misc.other 1 <both@test> ' "$NEWSCTL/nntp.marks/127.0.0.1:$PORT"

	script
	pulls
	same "$(heard 'ARTICLE|OVER')" 0
	fill misc.test a 6
	pulls
	same "$(grep -E 'ARTICLE|OVER' mock/commands | xargs)" 'OVER 6-6 ARTICLE 6'
	exits 0 newscheck
}

test_two_servers_have_their_own_marks_and_share_history() {
	puller
	fill misc.test a 101 102
	pulls
	first=$URL
	mv mock first
	start_mock
	put misc.test 1 a102
	put misc.test 2 b
	pulls
	same "$(filed) $(heard ^ARTICLE)" 'a101 a102 b 1'
	article c misc.test >first/groups/misc.test/103
	exits 0 nntppull -v "$first"
	has ' 1 offered, 1 taken' out
	pulls
	has ' 0 offered' out
}

test_a_cross_post_that_is_gone_from_one_group_comes_from_the_other() {
	puller
	put misc.test 7 both misc.test,misc.other
	put misc.other 1 both misc.test,misc.other
	script '* ARTICLE 7 => 423 expired'
	pulls
	same "$(filed)" both
}

test_each_way_of_listing_crosses_gaps() {
	puller
	fill misc.test a 3 4 5000000 5000001 2000000000
	for lacking in none OVER '*OVER' '*OVER HDR' '*OVER *HDR'; do
		rm -r elm
		new_site elm misc.test
		set -f
		# shellcheck disable=SC2086 # a list of words
		script "$(printf '* %s * => 500 what?\n' $lacking)"
		set +f
		pulls -n 4
		same "$(filed)" 'a4 a5000000 a5000001 a2000000000' "without $lacking"
		[ "$(heard .)" -lt 250 ]
		rm -r "$NEWSCTL/nntp.marks"
		script "$(cat mock/script)"
		pulls
		same "$(heard ^ARTICLE) $(links)" '1 5' "without $lacking"
	done
	has '^NEXT' mock/commands
}

test_a_renumbered_group_is_gone_through_again() {
	puller
	fill misc.test a 11 12 13
	pulls
	# Lower, then with the same end, then higher.
	rm mock/groups/misc.test/*
	put misc.test 1 a13
	fill misc.test b 2
	pulls
	has 'misc.test: its numbers have changed' out
	fill misc.test c 1 2
	pulls
	fill misc.test d 1 2 3
	pulls
	same "$(filed) $(heard ^ARTICLE)" 'a11 a12 a13 b2 c1 c2 d1 d2 d3 9'
}

test_a_cancelled_mark_and_a_dropped_group_do_no_harm() {
	puller
	fill misc.test a 1 2
	fill misc.other b 1
	pulls
	rm -r mock/groups/misc.test/2 mock/groups/misc.other
	fill misc.test a 3
	pulls
	has 'misc.other: the server has it no more' out
	has 'the server lacks 1 of ours' out
	fill misc.other b 1 2
	pulls
	same "$(filed) $(heard ^ARTICLE)" 'a1 a2 b1 a3 b2 5'
}

test_a_first_run_can_be_limited() {
	puller
	ARTICLE_DATE='1 Jan 2020 00:00 GMT' fill misc.test old 1 3
	fill misc.test a 2 4
	fill misc.other b 1 2 3
	pulls -n 0 -g misc.other
	same "$(filed)" ''
	pulls -d 2
	same "$(filed) $(heard ^ARTICLE)" 'a2 a4 2'
	# The limit is for what was there then, and outlasts a renumbering.
	ARTICLE_DATE='1 Jan 2020 00:00 GMT' fill misc.test late 5
	fill misc.other b 4 5
	pulls -n 1
	fill misc.test c 5
	script '* *OVER * => 500'
	pulls
	same "$(filed)" 'a2 a4 late5 b4 b5 c5'
}

# Each way for the numbers to move, and then one new article.
test_a_limit_outlasts_any_change_of_numbers() {
	puller
	for limit in '-n 2' '-d 2'; do
		rm -r elm mock/groups/misc.test
		new_site elm misc.test
		old=$(date -u '+%d %b %Y 00:00 GMT')
		[ "$limit" = '-n 2' ] || old='1 Jan 2020 00:00 GMT'
		ARTICLE_DATE=$old fill misc.test old 11 12 13 14
		fill misc.test a 15 16
		# shellcheck disable=SC2086 # two words
		pulls $limit
		for bounds in '0 0 0' '0 17 16' '5 11 15'; do
			script "* GROUP * => 211 $bounds misc.test"
			pulls
			script
			pulls
			same "$(filed)" 'a15 a16' "$limit, after $bounds"
		done
		for shift in 100 -108 1; do
			mv mock/groups/misc.test before
			mkdir mock/groups/misc.test
			for file in before/*; do
				mv "$file" "mock/groups/misc.test/$((${file#*/} + shift))"
			done
			rmdir before
			pulls
			same "$(filed)" 'a15 a16' "$limit, moved by $shift"
		done
		rm mock/groups/misc.test/9
		fill misc.test b 10 11 12
		pulls
		same "$(filed)" 'a15 a16 b10 b11 b12' "$limit"
	done
}

test_a_limit_holds_for_a_group_that_first_seems_empty() {
	puller
	pulls -d 2
	ARTICLE_DATE='1 Jan 2020 00:00 GMT' fill misc.test old 1
	fill misc.test a 2
	pulls
	same "$(filed)" a2
}

test_a_limit_set_under_a_wrong_clock_keeps_no_news_out() {
	need_faketime
	puller
	rnews -U
	exits 0 faketime -f +400d nntppull -d 2 -g misc.test "$URL"
	exits 0 faketime -f +400d nntppull -n 5 -g misc.other "$URL"
	fill misc.test a 1
	fill misc.other b 1
	pulls
	same "$(filed)" 'a1 b1'
}

test_marks_of_the_first_version_are_read() {
	puller
	fill misc.test a 1 2
	mkdir "$NEWSCTL/nntp.marks"
	printf 'tidings-marks 1\nmisc.test 1 <a1@test> 0 0\n' >"$NEWSCTL/nntp.marks/127.0.0.1:$PORT"
	pulls
	same "$(filed)" a2
}

test_an_article_that_never_comes_is_got_past() {
	puller
	fill misc.test a 1 2 3 4
	script '* ARTICLE 1 => 451 removed' '* ARTICLE [24] => 502 not that one' '* STAT 4 => 423 none'
	for status in 75 75 75 0; do
		exits $status nntppull "$URL"
	done
	same "$(filed) $(heard OVER) $(heard 'ARTICLE 1')" 'a3 1 1'
	script
	pulls
	script
	pulls
	same "$(filed) $(heard ^ARTICLE)" 'a3 a2 a4 0'
}

test_a_list_without_end_is_given_up() {
	puller
	fill misc.test a 1
	fill misc.other b 7
	echo 'timeout 1' | set_conf
	for end in ... '~~~'; do
		script "* OVER 1-1 => 224 list|x$end"
		exits 75 nntppull "$URL"
		has 'misc.test: .*(too long|timed out)' err
		same "$(filed)" b7
	done
}

test_a_signal_ends_a_reply_that_never_pauses() {
	puller
	script '* LIST => 215 list|x...'
	nntppull -l "$URL" 2>err &
	await grep -q LIST mock/commands
	kill $!
	wait $! || :
	has 'stopped by a signal' err
}

test_an_article_that_runs_into_the_next_is_not_filed() {
	puller
	fill misc.test a 1 2
	script "5 ARTICLE 1 => 220 1 <a1@test>|$(tr '\n' '|' <mock/groups/misc.test/1)cut"
	pulls -g misc.test
	same "$(heard 'ARTICLE 1') $(filed)" '2 a1 a2'
	lacks cut "$(as_spool)/misc/test/1"
}

test_an_import_supplies_a_path() {
	puller
	article a1 misc.test | grep -v ^Path >mock/groups/misc.test/1
	pulls -i -h oak
	has '^Path: elm!oak!not-for-mail$' "$(as_spool)/misc/test/1"
}

test_an_import_takes_old_news_and_feeds_nobody() {
	puller
	echo '/expired/ x 10 -' >"$NEWSCTL/explist"
	echo 'ash:all/all:f:' >"$NEWSCTL/sys"
	ARTICLE_DATE='1 Jan 1990 00:00 GMT' fill misc.test a 1
	pulls -i
	same "$(filed) $(lines "$NEWSARTS/out.going/ash/togo")" 'a1 0'
}

test_nothing_is_queued_for_where_it_came_from() {
	puller
	printf '%s:all/all:f:\n' oak ash yew/127.0.0.1 >"$NEWSCTL/sys"
	fill misc.test a 1
	pulls
	fill misc.test a 2
	pulls -h ash
	echo "oak 1M - post nocomp vianntp $URL" >"$NEWSCTL/batchparms"
	fill misc.test a 3
	pulls
	same "$(cut -d ' ' -f 1 "$NEWSARTS"/out.going/*/togo | sed 's,.*/,,' | xargs)" \
	    '1 3 1 2 2 3'
}

test_a_limit_on_each_call_is_outlasted() {
	puller
	# shellcheck disable=SC2046 # a list of words
	fill misc.test a $(upto 20)
	script '9 * => 400 time is up' '* CAPABILITIES => 480 who?'
	pulls
	same "$(links) $(filed | wc -w | tr -d ' ')" '20 20'
	lacks duplicate "$NEWSCTL/log"
}

test_one_bad_article_or_group_stops_nothing_else() {
	puller
	fill misc.test a 1 2 3
	fill misc.other b 7
	for rule in '* ARTICLE 2 => close' '* ARTICLE 2 => 403 disk error'; do
		rm -r elm
		new_site elm misc.test misc.other
		script "$rule"
		exits 75 nntppull "$URL"
		has '1 left for the next run; the first is misc.test:2' err
		same "$(filed)" 'a1 a3 b7'
		script
		pulls
		same "$(filed) $(heard ^ARTICLE)" 'a1 a3 b7 a2 1'
	done
	fill misc.other b 8
	script '* GROUP misc.test => 480 who?'
	exits 75 nntppull "$URL"
	has 'misc.test: .*480 who.*put a login' err
	has '<b8@test>' "$NEWSCTL/history"
}

test_a_stump_is_not_filed() {
	puller
	fill misc.test a 1 2
	echo 'timeout 1' | set_conf
	script "* ARTICLE 2 => 220 2 <a2@test>|$(tr '\n' '|' <mock/groups/misc.test/2)more"
	exits 75 nntppull "$URL"
	has 'timed out' err
	same "$(filed)" a1
	script
	pulls
	same "$(filed) $(heard ^ARTICLE)" 'a1 a2 1'
}

test_unfit_and_oversize_articles_are_passed() {
	puller
	echo 'max-article 1000' | set_conf
	ARTICLE_BODY=$(upto 1000) put misc.test 1 large
	article bad misc.test | grep -v ^From >mock/groups/misc.test/2
	fill misc.test a 3
	pulls
	has '3 offered, 1 taken, 2 refused' out
	has '<large@test> .*too large' "$NEWSCTL/log"
	has 'About bad' "$NEWSARTS"/in.coming/bad/*
}

test_stale_articles_are_passed_and_not_kept() {
	puller
	echo '/expired/ x 10 -' >"$NEWSCTL/explist"
	ARTICLE_DATE='1 Jan 2020 00:00 GMT' fill misc.test old 1 2
	fill misc.test a 3
	pulls
	same "$(filed) $(find "$NEWSARTS" -path '*/bad/*' | wc -l | tr -d ' ')" 'a3 0'
	has '<old1@test> .*too old' "$NEWSCTL/log"
}

test_marks_stay_while_filing_fails() {
	puller
	fill misc.test a 1 2
	mkdir "$NEWSARTS/in.coming"
	: >"$NEWSARTS/in.coming/stop"
	exits 75 nntppull "$URL"
	has paused err
	rm "$NEWSARTS/in.coming/stop"
	echo 'filter exit 1' | set_conf
	exits 75 nntppull "$URL"
	set_conf </dev/null
	pulls
	same "$(filed)" 'a1 a2'
}

test_the_servers_groups_make_a_site_or_join_one() {
	start_mock
	use_site elm
	script '* LIST => 215|misc.a 9 1 y|misc.b 9 1 m|misc.c 9 1 m|misc.d 1 1 x|junk 1 1 n|../x 1 1 y|rec.e 1 1 y|.' \
	    '* LIST NEWSGROUPS => 215|misc.a  One.|misc.b Two. (Moderated)|misc.z None.|.'
	exits 0 nntppull -l -g misc "$URL"
	same "$(tr '\t\n' :/ <out)" 'misc.a:One./misc.b:Two. (Moderated)/misc.c:(Moderated)/'
	grep -v misc.b out >groups
	newsinit -s "$STORE" -a groups elm >/dev/null
	has '^misc.c .* m$' "$NEWSCTL/active"
	exits 78 nntppull -g rec "$URL"
	fill rec.e a 1
	pulls -c
	has '^misc.b .* m$' "$NEWSCTL/active"
	has '^misc.b	Two' "$NEWSCTL/newsgroups"
	present "$NEWSARTS/rec/e/1"
}

test_another_sites_faulty_line_stops_no_pull() {
	puller
	fill misc.test a 1
	echo 'oak 1M - batcher gzpi viauux' >"$NEWSCTL/batchparms"
	pulls
	same "$(filed)" a1
}

test_descriptions_in_latin_1_become_utf_8() {
	puller
	script '* LIST => 215|misc.a 9 1 y|.' \
	    "$(printf '* LIST NEWSGROUPS => 215|misc.a Caf\351|.')"
	printf 'misc.a\tCaf\303\251\n' >wanted
	exits 0 nntppull -l "$URL"
	cmp wanted out
	pulls -c
	cmp wanted "$NEWSCTL/newsgroups"
}

run_cases files packs
