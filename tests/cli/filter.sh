# The filter: its answers, its failures, and the example in conf/.
. tests/lib/test.sh

# use_filter: the shell script on stdin becomes the site's filter.
use_filter() {
	cat >"$NEWSCTL/filter"
	echo 'filter sh ./filter' | set_conf
}

# after_two COMMAND: a filter that accepts two articles, reads a third, and then
# runs the command.
after_two() {
	use_filter <<-END
		for turn in 1 2 3; do
			read -r _ _ size
			head -c "\$size" >/dev/null
			[ \$turn -eq 3 ] || echo accept
		done
		$1
	END
}

# loses_nothing MESSAGE: rnews asks for a retry, which then files each once.
loses_nothing() {
	articles 5 a.b >input
	exits 75 rnews <input
	has "the filter in news.conf: .*$1" err
	has "the filter in news.conf: .*$1" "$NEWSCTL/errlog"
	absent "$NEWSARTS/a/b/3"
	use_filter <"$TOP/conf/filter"
	exits 0 rnews <input
	same "$(links) $(lines "$NEWSCTL/history") $(lines "$NEWSARTS/a/b/.overview")" '5 5 5'
}

test_one_process_sees_every_article_as_it_came() {
	new_site here a.b
	use_filter <<-'END'
		echo started >>starts
		while read -r line; do
			{ echo "$line"; head -c "${line##* }"; } >>seen
			echo accept
		done
	END
	articles 20 a.b >input
	exits 0 rnews <input
	cmp input "$NEWSCTL/seen"
	same "$(lines "$NEWSCTL/starts") $(links)" '1 20'
}

test_refusal_is_logged_and_not_fed_or_remembered() {
	new_site here a.b
	printf 'ME:all\noak:all/all:f:\n' >"$NEWSCTL/sys"
	use_filter <<-'END'
		while read -r _ _ size; do
			case $(head -c "$size") in
			*'<a2@test>'*) printf 'refuse too \033dull\n' ;;
			*) echo accept ;;
			esac
		done
	END
	articles 3 a.b >input
	exits 0 rnews <input
	same "$(links) $(lines "$NEWSARTS/out.going/oak/togo")" '2 2'
	has ' - <a2@test> refused by the filter `too \\x1bdull' "$NEWSCTL/log"
	lacks '<a2@test>' "$NEWSCTL/history"
	set_conf </dev/null
	exits 0 rnews <input
	same "$(links)" 3
}

test_a_refused_cancel_does_nothing() {
	new_site here a.b
	article target a.b | rnews
	echo 'while read -r _ _ n; do head -c "$n" >/dev/null; echo refuse; done' |
		use_filter
	echo 'cancels all' >>"$NEWSCTL/news.conf"
	article c a.b 'Control: cancel <target@test>' | exits 0 rnews
	has ' - <c@test> refused by the filter' "$NEWSCTL/log"
	present "$NEWSARTS/a/b/1"
}

test_example_keeps_step_through_any_body() {
	new_site here a.b
	use_filter <"$TOP/conf/filter"
	{
		{ article binary a.b; printf '\0\377\r\n#! rnews 5\n\0'; } | framed
		article wide a.b,2,3,4,5,6,7,8,9,10,11 | framed
		{ article unended a.b; printf 'no newline'; } | framed
		article folded "$(printf 'a.b,2,3,4,5,6,\n\t7,8,9,10,11,12')" | framed
		{ article large a.b; dd if=/dev/zero bs=1024 count=3000 2>/dev/null; } | framed
		ARTICLE_BODY='Newsgroups: ,,,,,,,,,,,' article ten a.b,2,3,4,5,6,7,8,9,10 | framed
	} >input
	exits 0 rnews <input
	same "$(cut -f 1 "$NEWSCTL/history" | tr '\n' ' ')" \
	    '<binary@test> <unended@test> <large@test> <ten@test> '
	has '<wide@test> refused by the filter `posted to 11 groups' "$NEWSCTL/log"
	has '<folded@test> refused by the filter `posted to 12 groups' "$NEWSCTL/log"
}

test_death_loses_nothing() {
	new_site here a.b
	after_two 'echo out of luck >&2; exit 3'
	loses_nothing 'status 3: out of luck'
}

test_death_by_signal_loses_nothing() {
	new_site here a.b
	after_two 'kill -9 $$'
	loses_nothing '(signal 9|status 137)'
}

test_silent_exit_loses_nothing() {
	new_site here a.b
	after_two 'exit 0'
	loses_nothing 'ended without an answer'
}

test_missing_program_loses_nothing() {
	new_site here a.b
	echo 'filter ./nothing' | set_conf
	loses_nothing 'status 127'
}

test_hang_loses_nothing() {
	new_site here a.b
	after_two 'exec sleep 600'
	echo 'filter-timeout 2' >>"$NEWSCTL/news.conf"
	loses_nothing 'timed out'
}

test_nonsense_loses_nothing() {
	new_site here a.b
	after_two 'echo perhaps; cat'
	loses_nothing 'answered `perhaps'
}

test_two_answers_lose_nothing() {
	new_site here a.b
	after_two 'printf "accept\naccept\n" | cat; cat'
	loses_nothing 'not one line'
}

test_endless_answer_loses_nothing() {
	new_site here a.b
	after_two 'yes accept | tr -d "\n"'
	loses_nothing 'not one line'
}

test_filter_that_never_reads_times_out() {
	new_site here a.b
	echo 'exec sleep 600' | use_filter
	echo 'filter-timeout 1' >>"$NEWSCTL/news.conf"
	{ article large a.b; dd if=/dev/zero bs=1024 count=3000 2>/dev/null; } >one
	exits 75 rnews <one
	has 'timed out' err
	same "$(links)" 0
}

test_queued_input_stays_queued() {
	new_site here a.b
	mkdir "$NEWSARTS/in.coming"
	articles 5 a.b >"$NEWSARTS/in.coming/1"
	after_two 'exit 1'
	exits 75 rnews -U
	present "$NEWSARTS/in.coming/1"
	use_filter <"$TOP/conf/filter"
	exits 0 rnews -U
	absent "$NEWSARTS/in.coming/1"
	same "$(links)" 5
}

test_site_is_not_locked_while_the_filter_thinks() {
	need flock
	new_site here a.b
	use_filter <<-'END'
		while read -r _ _ size; do
			head -c "$size" >/dev/null
			flock -w 10 LOCK echo accept || exit
		done
	END
	articles 200 a.b >input
	exits 0 rnews <input
	same "$(links)" 200
}

run_cases files packs
