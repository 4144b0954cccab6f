# rnews -i -r: undoing a wrong explist from a backup.
. tests/lib/expire.sh

# Each link and its article's ID, by history, on one line.
held() {
	awk -F '\t' '/^</ {
		for (n = split($3, link, " "); n > 0; n--)
			if (link[n] !~ /^[#!]/) print link[n] "=" substr($1, 2, length($1) - 7)
	}' "$NEWSCTL/history" | sort | paste -sd ' ' -
}

# A site that has had news, and a backup of it.
backed_up() {
	new_site fir a.one b.two control
	printf '%s\n' 'cancels all' 'compact 100' | set_conf
	{ article x a.one | framed; article y b.two,a.one | framed; article z b.two | framed; } | rnews
	newsexport >backup
}

# lose GROUPS [OPTION]
lose() {
	rules "$1 x 0-0-0 -" 'all x never -'
	[ "$1" != all ] || rules 'all x 0-0-0 -'
	shift
	expire "$@"
	rm "$NEWSCTL/explist"
}

# Run a command on a fresh site that is backed up, and check the site.
afresh() {
	rm -rf fir
	backed_up
	"$@"
	exits 0 newscheck
	same "$(cat err)" ''
}

as_it_was() {
	lose "$@"
	exits 0 rnews -v -i -r -k backup
	same "$(cat err)" ''
	same "$(held)" 'a.one/1=x a.one/2=y b.two/1=y b.two/2=z'
	same "$(marks a.one), $(marks b.two)" '2 1, 2 1'
	newsexport | sort >now
	sort backup | cmp - now
	exits 0 rnews -v -i -r -k backup
	has ' 0 filed.* 3 duplicate' out
	exits 0 rnews -v backup
	has ' 0 filed.* 3 duplicate' out
	exits 0 newscheck
	mkhistory
	same "$(held)" 'a.one/1=x a.one/2=y b.two/1=y b.two/2=z'
}

test_all_comes_back_as_it_was() {
	afresh as_it_was all
}

test_after_history_was_compacted() {
	afresh as_it_was all -C
}

test_a_cross_post_comes_back_in_the_group_that_lost_it() {
	afresh as_it_was a.one
	afresh as_it_was b.two -C
}

new_numbers() {
	lose a.one
	exits 0 rnews -v -i backup
	has ' 0 filed' out
	rnews -i -r backup
	same "$(held)" 'a.one/3=x a.one/4=y b.two/1=y b.two/2=z'
	exits 0 newscheck
	exits 0 expire -C
	same "$(cat err)$(lines "$NEWSCTL/history")" 3
	expire -x y@test
	same "$(held)" 'a.one/3=x b.two/2=z'
	same "$(grep -rl 'text of y' "$NEWSARTS")" ''
}

test_without_k_the_numbers_are_new() {
	afresh new_numbers
}

stays_gone() {
	expire -x x@test
	article c control 'Control: cancel <y@test>' | rnews
	lose all "$@"
	article d control 'Control: cancel <z@test>' | rnews
	rnews -i -r -k backup
	same "$(held)" control/2=d
}

taken_down_late() {
	lose all "$@"
	expire -x y@test
	rnews -i -r -k backup
	same "$(held)" 'a.one/1=x b.two/2=z'
}

test_a_take_down_after_expiry_holds() {
	afresh taken_down_late
	afresh taken_down_late -C
}

test_what_was_cancelled_or_taken_down_stays_gone() {
	afresh stays_gone
	afresh stays_gone -C
}

another_copy() {
	lose all
	article y a.one,b.two 'Xref: up a.one:1 b.two:2' >copy
	exits 0 rnews -i -r -k copy
	same "$(cat err)$(held)" 'a.one/2=y b.two/1=y'
	lose all -C
	exits 0 rnews -i -r -k copy
	has '2 article numbers could not be kept' err
	same "$(held)" 'a.one/3=y b.two/3=y'
}

test_the_numbers_of_another_site_are_not_taken() {
	afresh another_copy
}

made_anew() {
	rm -r "$NEWSARTS" "$NEWSCTL"/history* "$NEWSCTL/disks" "$NEWSCTL/journal"
	new_site fir a.one b.two
	article first a.one | rnews
	rnews -i backup
	lose all -C
	rnews -i -r -k backup
	same "$(held)" 'a.one/4=x a.one/5=y b.two/3=y b.two/4=z'
}

test_nor_are_those_of_an_earlier_site_of_this_name() {
	afresh made_anew
}

forgotten() {
	rules '/expired/ x 1 -' 'all x 0 -'
	came -9
	expire -C
	same "$(lines "$NEWSCTL/history")" 0
	# The articles are dated today, and not when they are said to have come.
	echo "tidings-reach 1 $(day 1)" >"$NEWSCTL/reach"
	rnews -i -r -k backup
	same "$(held)" 'a.one/1=x a.one/2=y b.two/1=y b.two/2=z'
}

test_after_the_ids_were_forgotten() {
	afresh forgotten
}

test_many_are_restored_and_none_is_fed() {
	new_site fir a
	articles 6000 a | rnews
	newsexport >backup
	lose all -C
	echo oak:all/all:f: >"$NEWSCTL/sys"
	cat backup backup | exits 0 rnews -v -i -r -k
	has ' 6000 filed.* 6000 duplicate' out
	newsexport | cmp - backup
	absent "$NEWSARTS/out.going/oak/togo"
	exits 0 newscheck
}

test_it_is_a_kind_of_import() {
	new_site fir a
	exits 64 rnews -r
}

run_cases files packs
