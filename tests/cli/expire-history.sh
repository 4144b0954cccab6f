# expire: old and damaged history lines, compaction, and history's reach.
. tests/lib/expire.sh

# old_files NAME...: make articles that rnews never saw.
old_files() {
	for file; do
		mkdir -p "$(dirname "$NEWSARTS/$file")"
		article old zoo >"$NEWSARTS/$file"
	done
}

test_lines_of_b_news_and_older_c_news() { # on files
	new_site fir zoo art.ink
	rules 'all x 7 -'
	old_files zoo/1 zoo/2 zoo/3 zoo/4 zoo/5 zoo/6 art/ink/1 art/ink/2
	tr '|' '\t' >"$NEWSCTL/history" <<-'END'
		<b1@elm>|01/17/95 12:26|zoo/1 art.ink/1 
		<b2@elm>| 01/17/95 12:26|zoo/2 
		<b3@elm>|01/17/95 12:26|cancelled
		<c1@elm>|790000000~-|zoo/3,art.ink/2
		<c2@elm>|790000000~1 Jan 2040 00:00:00 GMT|zoo/4
		<c3@elm>|Tue, 17 Jan 1995 12:26:00 GMT~~9~extra|zoo/5
		<c4@elm>|790000000~some day|zoo/6
	END
	exits 0 expire -C
	same "$(spool)$(cat err)" zoo/4
	same "$(tr '\t' '|' <"$NEWSCTL/history")" '<b1@elm>|790345560~-~
<b2@elm>|790345560~-~
<b3@elm>|790345560~-~~cancelled
<c1@elm>|790000000~-~
<c2@elm>|790000000~2208988800~|zoo/4
<c3@elm>|790345560~-~9~extra
<c4@elm>|790000000~-~'
}

test_garbled_lines_are_kept_and_remove_nothing() { # on files
	new_site fir zoo
	rules '/expired/ x 1 -' 'all x 0 -'
	old_files zoo/1 zoo/2 zoo/12 ../outside/1 ../1 in.coming/1
	tr '|' '\t' >garbled <<-END
		<1@x>|5~-|../outside/1
		<2@x>|5~-|../1
		<3@x>|5~-|$T/fir/outside/1
		<4@x>|5~-|zoo/../../1
		<5@x>|5~-|zoo/1 zoo/.overview
		<6@x>|soon~-|zoo/1
		<7@x>|5~-|zoo/4294967297
		no id|5~-|zoo/1
		<9@x>|5~-|./1
		<10@x>|5~-|/1
		<11@x>|-5~-|zoo/1
	END
	printf '<12@x>\t5~-\tzoo\000/1\n<torn@x>\t5~-\tzoo/12' >>garbled
	printf '<ok@x>\t5~-\tzoo/2 in.coming/1\n' | cat - garbled >"$NEWSCTL/history"
	exits 0 expire -C
	has 'history:2: garbled line, kept' err
	has '13 garbled lines in all' err
	same "$(spool)" 'zoo/1 zoo/12'
	present fir/outside/1 fir/1 "$NEWSARTS/in.coming/1"
	cmp garbled "$NEWSCTL/history"
}

test_links_that_can_name_no_file() { # on files
	new_site fir zoo
	rules 'all x 0 -'
	article x zoo | rnews
	old_files alt/2600/1 plain/7
	printf '<odd@x>\t5~-\t%s.a/1 alt/2600 plain.7/1 never.was/3\n' \
	    "$(printf '%0300d' 0 | tr 0 n)" >>"$NEWSCTL/history"
	exits 0 expire
	same "$(spool)$(overview zoo)" 'alt/2600/1 plain/7'
	exits 0 expire -t
	same "$(cat out err)" ''
}

test_marks_in_place_until_enough_is_dead() {
	new_site fir a b
	rules 'a x 0 -' 'all x 9 -'
	articles 10 a,b | rnews
	before=$(ls -i "$NEWSCTL/history"; wc -c <"$NEWSCTL/history")
	expire
	same "$(ls -i "$NEWSCTL/history"; wc -c <"$NEWSCTL/history")" "$before"
	same "$(grep -c '#/' "$NEWSCTL/history")" 10
	echo 'compact 5' | set_conf
	exits 0 expire -v
	has 'history compacted .* 0 IDs forgotten' out
	lacks '#' "$NEWSCTL/history"
	exits 0 expire -v
	lacks compacted out
	articles 11 a,b | rnews
	same "$(grep -c duplicate "$NEWSCTL/log")" 10
	exits 0 newscheck
}

test_ids_are_kept_for_ever_by_default() {
	new_site fir a
	rules 'all x 1 -'
	article x a | rnews
	expire -C -n "$(day 9999)"
	absent "$NEWSCTL/reach"
	article x a | rnews
	same "$(spool)" ''
}

test_ids_outlast_the_cutoff_by_a_day() {
	new_site fir a
	ARTICLE_DATE=$(date_on -10.15) article ahead a >ahead
	rnews ahead
	rules '/expired/ x 10 -' 'all x 1 -'
	came -10.5
	expire -C
	rnews ahead
	has '<ahead@test> duplicate' "$NEWSCTL/log"
	came -11.1
	exits 0 expire -v
	has ' 1 ID forgotten' out
	same "$(lines "$NEWSCTL/history")" 0
	# Even with the cutoff gone, it cannot be taken for new.
	rules 'all x 1 -'
	rnews ahead
	has "<ahead@test> too old for history's reach" "$NEWSCTL/log"
	same "$(spool)" ''
}

test_a_cancelled_id_is_kept_and_asks_for_no_compacting() {
	new_site fir a
	rules '/expired/ x 1 -' 'all x 0 -'
	printf '<x@test>\t1000000000~-~~cancelled\n' >"$NEWSCTL/history"
	exits 0 expire -v
	lacks compacted out
	expire -C
	same "$(lines "$NEWSCTL/history")" 1
}

test_an_id_with_a_file_is_never_forgotten() {
	new_site fir a b
	rules '/expired/ x 1 -' 'a x 1 -' 'all x never -'
	article x a,b | rnews
	expire -C -n "$(day 99)"
	same "$(cut -f 1,3 "$NEWSCTL/history" | tr '\t' ' ')" '<x@test> b/1'
	absent "$NEWSCTL/reach"
}

test_numbers_stay_spent_when_history_is_emptied() {
	new_site fir a
	rules '/expired/ x 1 -' 'all x 0 -'
	article x a | rnews
	came -3
	expire -C
	article y a 'Xref: elm a:1' | rnews -i -k
	same "$(spool)" a/2
}

# More links are due than one round holds; the last is a real article.
test_a_second_round() {
	new_site here a.b c.d
	awk 'BEGIN {
		for (i = 0; i < 6001; i++) {
			printf "<old%d@test>\t1000~-~10\t", i
			for (k = 1; k <= 100; k++)
				printf "c.d/%d%s", i * 100 + k, k < 100 ? " " : "\n"
		}
	}' >"$NEWSCTL/history"
	article last a.b | rnews
	rules 'all x 1 -'
	exits 0 expire -v -n "$(day 2)"
	has '^removed: 600101 articles' out
	same "$(spool)" ''
	lacks '[ac]\.[bd]/' "$NEWSCTL/history"
}

run_cases files packs
