# A clock that has leapt does no lasting harm.
. tests/lib/expire.sh

# last_ran DAYS: the site last believed the time so many days from now.  So the
# clock seems to have leapt.
last_ran() {
	echo "tidings-clock 1 $(day "$1") 0" >"$NEWSCTL/clock"
}

busy_site() {
	new_site fir a
	rules '/expired/ x 30 -' 'all x 0 -'
	article old a | rnews
	article new a >new
	echo hello >body
}

all_refuse() {
	snapshot | grep -v errlog >before
	for command in 'rnews new' 'rnews -i new' 'rnews -h up new' expire mkhistory \
	    'inews -n a -t test' 'newsgroup add b'; do
		# shellcheck disable=SC2086
		exits 75 $command <body
		has 'the clock says .* last ran on .* remove .*/clock' err
	done
	snapshot | grep -v errlog | cmp - before
}

test_a_leap_ahead_stops_only_expiry() {
	busy_site
	last_ran -365
	cp "$NEWSCTL/clock" believed
	ARTICLE_DATE=$(date_on -370) article true a >true
	article imported a >imported
	for command in 'rnews true' 'rnews -i imported' 'rnews -U' mkhistory \
	    'inews -n a -t test' 'newsgroup add b' newscontrol newscheck; do
		# shellcheck disable=SC2086
		exits 0 $command <body
	done
	exits 1 newsstat -m
	has 'the clock says' out
	exits 75 expire
	has 'the clock says .* last ran on .* expiry waits .* remove .*/clock' err
	same "$(spool)" 'a/1 a/2 a/3 a/4'
	cmp believed "$NEWSCTL/clock"
}

test_a_refill_counts_its_age_from_before_a_leap() {
	need_faketime
	busy_site
	echo 'oak:all:f:' >>"$NEWSCTL/sys"
	exits 0 leapt 400 batcher -r 1d oak
	has 'refilled with 1 article$' out
	exits 0 leapt 400 batcher -r "$(day 399)" oak
	has 'refilled with 0 articles' out
	exits 0 leapt 400 batcher -r 7d -u 1d oak
	has 'refilled with 0 articles' out
}

test_a_refill_refuses_a_clock_set_back() {
	busy_site
	echo 'oak:all:f:' >>"$NEWSCTL/sys"
	last_ran 365
	exits 75 batcher -r 1d oak
	has 'the clock says .* last ran on' err
}

test_too_old_is_judged_by_the_time_before_a_gap() {
	for gap in 20 365; do
		rm -rf fir
		busy_site
		rules '/expired/ x 5 -'
		last_ran -$gap
		ARTICLE_DATE=$(date_on -$((gap + 4))) article late a | rnews
		ARTICLE_DATE=$(date_on -$((gap + 6))) article stale a | rnews
		same "$(spool)" 'a/1 a/2'
		rnews new
		ARTICLE_DATE=$(date_on -6) article older a | rnews
		same "$(spool)" 'a/1 a/2 a/3'
	done
}

test_fresh_news_bears_the_clock_out() {
	busy_site
	last_ran -365
	ARTICLE_DATE=$(date_on 30) article early a | rnews
	ARTICLE_DATE=$(date_on -30) article slow a | rnews
	exits 75 expire
	ARTICLE_DATE=$(date_on -4) article fresh a | rnews
	exits 0 expire
	same "$(spool)" ''
}

test_a_leap_back_changes_nothing() {
	busy_site
	last_ran 3
	all_refuse
	exits 1 newscheck
	has 'the clock says' out
}

test_the_admin_can_bear_the_clock_out() {
	busy_site
	last_ran -365
	rm "$NEWSCTL/clock"
	exits 0 expire
	present "$NEWSCTL/clock"
	last_ran -365
	echo 'idle-days 0' | set_conf
	exits 0 expire
}

test_a_holiday_is_no_leap_and_every_job_notes_the_time() {
	busy_site
	for command in 'rnews -U' expire 'rnews new'; do
		last_ran -30
		# shellcheck disable=SC2086
		exits 0 $command
		[ "$(awk '{ print $3 + 0 }' "$NEWSCTL/clock")" -ge "$(day -0.01)" ]
	done
}

test_what_needs_no_time_goes_on() {
	busy_site
	last_ran -365
	exits 0 expire -x old@test
	exits 0 batcher
	same "$(spool)" ''
}

# leapt DAYS COMMAND...
leapt() {
	leap=$1
	shift
	faketime -f "+${leap}d" "$@"
}

# On a clock that runs so fast, a helper is late unless it is done at once.
times_out() {
	! faketime -f '+0 x10000000' newsimport -q "$1" >out 2>err && grep -q "$2' timed out" err
}

test_the_helpers_of_an_import_have_a_time_limit() { # on files
	need_faketime
	need tar zip unzip bzip2
	articles 2000 a >./batch
	tar -cf batch.tar batch && zip -q batch.zip batch && bzip2 batch
	await times_out batch.tar tar
	await times_out batch.zip unzip
	await times_out batch.bz2 bzip2
}

# It passes for three weeks switched off.
test_a_short_leap_can_be_put_right() {
	need_faketime
	busy_site
	rules '/expired/ x 5 -' 'all x 0 -'
	for days in 21 22 23; do exits 0 leapt $days expire -C; done
	absent "$NEWSCTL/reach"
	exits 0 rnews new
	same "$(spool)" a/2
}

test_a_gap_that_stands_is_believed_in_the_end() {
	need_faketime
	busy_site
	for days in 34 35.5 37 38.5 40; do exits 0 leapt $days expire -C; done
	same "$(lines "$NEWSCTL/history")" 1
	for days in 41.5 43; do exits 0 leapt $days expire -C; done
	same "$(lines "$NEWSCTL/history")" 0
}

test_input_is_not_stamped_with_a_wrong_time() {
	busy_site
	last_ran 365
	touch "$NEWSARTS/in.coming/stop"
	exits 75 rnews new
	same "$(ls "$NEWSARTS/in.coming")" stop
}

test_input_that_has_a_wrong_time_is_judged_by_the_present() {
	busy_site
	{ echo '#! queued 1 86400 up' && framed <new; } >"$NEWSARTS/in.coming/1"
	{ echo "#! queued 1 $(day 365) up" && articles 1 a; } >"$NEWSARTS/in.coming/2"
	exits 0 rnews -U
	same "$(spool)" 'a/1 a/2 a/3'
}

test_pretending_does_not_move_the_reach_past_today() {
	busy_site
	printf '<last-week@test>\t%s~-\n' "$(day -7)" >>"$NEWSCTL/history"
	exits 0 expire -v -C -n "$(day 365)"
	has ' 1 ID forgotten' out
	has old@test "$NEWSCTL/history"
	[ "$(cut -d ' ' -f 3 "$NEWSCTL/reach")" -le "$(day -6)" ]
	{ article old a | framed && framed <new; } | rnews
	same "$(spool)" a/2
	# Nor was the pretended time believed.
	exits 0 expire
}

run_cases files packs
