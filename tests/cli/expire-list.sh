# expire -x -: taking down a list of articles.
. tests/lib/expire.sh

test_a_search_is_piped_in() {
	new_site fir a b
	articles 12 a,b | rnews
	newsexport -f ids -m 'Subject:a1' >ids
	snapshot >before
	exits 0 expire -t -x - <ids
	same "$(lines out), $(head -n 2 out | paste -sd , -)" \
	    '8, remove a/1 <a1@test>,remove b/1 <a1@test>'
	snapshot | cmp - before
	newsexport -f ids -m 'Subject:a1' | expire -x -
	same "$(overview a), $(overview b)" '2 3 4 5 6 7 8 9, 2 3 4 5 6 7 8 9'
	same "$(grep -c 'taken down' "$NEWSCTL/log")" 4
	exits 0 newscheck
}

test_a_list_as_people_save_it() {
	new_site fir a
	articles 5 a | rnews
	printf '\357\273\277<a1@TEST>\r\n\r\n# by order\r\n a2@test # twice\r<a2@test>\n<a4@test>' >ids
	exits 0 expire -v -x - <ids
	same "$(paste -sd , out)" \
	    '<a1@TEST>: 1 removed,<a2@test>: 1 removed,<a4@test>: 1 removed'
	same "$(spool)" 'a/3 a/5'
}

test_an_unknown_id_stops_no_other() {
	new_site fir a
	articles 3 a | rnews
	printf '%s\n' a1@test nobody@test a3@test >ids
	exits 1 expire -x - <ids
	same "$(cat err)" 'expire: <nobody@test> is not in history'
	same "$(spool)" a/2
}

test_what_is_no_list_takes_nothing_down() {
	new_site fir a
	articles 2 a | rnews
	{ echo a1@test; newsexport; } >ids
	exits 65 expire -x - <ids
	has 'standard input:3: .*-f ids' err
	exits 0 expire -x - </dev/null
	same "$(spool)" 'a/1 a/2'
}

test_a_list_longer_than_a_turn() {
	new_site fir a
	articles 2 a | rnews
	awk 'BEGIN { for (i = 100001; i > 1; i--) print "<a" i "@test>" }' >ids
	exits 1 expire -x - <ids
	same "$(lines err), $(spool)" '99999, a/1'
}

test_a_poison_pattern_does_not_take_the_groups_below_it() {
	new_site fir alt.a
	rules '~*,@alt.* x 7 -' 'alt x 30 -'
	exits 0 expire -c
	lacks 'never used' err
}

run_cases files packs
