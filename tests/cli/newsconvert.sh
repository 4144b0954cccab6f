#!/bin/sh
# newsconvert: there and back, interrupted, and refused.
. tests/lib/packs.sh

# Every name, byte and time of arrival that a site on files holds.
picture() {
	(
		cd "$NEWSARTS" || exit
		find . -type f ! -size 0 -exec cksum {} + | sort -k 3
		find . -type f -name '[0-9]*' -exec ls -lgo {} + | sort -k 7
		cat "$NEWSCTL/history" "$NEWSCTL/active" "$NEWSCTL/news.conf"
	)
}

# With cross-posts, one of them half expired, a cancel, and a removed group.
used_site() {
	new_site fir a a.b c gone
	printf '# Ours.\r\ncancels all\r\n' >"$NEWSCTL/news.conf"
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
	{ articles 3 a; articles 2 a.b,a,c x; articles 2 gone g; } | rnews
	article cancel a 'Control: cancel <a2@test>' | rnews
	rules 'c x 0 -' 'all x 9 -'
	echo 'spare-days 0' >>"$NEWSCTL/news.conf"
	expire 2>/dev/null
	newsgroup remove gone
	touch -t 200102030405 "$NEWSARTS/a/1"
}

test_usage() {
	exits 64 newsconvert
	exits 64 newsconvert cnfs
	new_site fir a
	exits 0 newsconvert files
	absent "$NEWSCTL/news.conf"
	exits 0 newsconvert packs
	same "$(cat "$NEWSCTL/news.conf")" 'store packs'
}

test_there_and_back_changes_nothing() {
	used_site
	picture >before
	newsexport >exported
	exits 0 newsconvert -v packs
	has '^7 articles moved' out
	absent "$NEWSARTS/a" "$NEWSARTS/gone" "$NEWSCTL/converting"
	newsexport | cmp - exported
	is_sound
	exits 0 newsconvert packs
	exits 0 newsconvert files
	absent "$NEWSARTS/packs.d"
	picture | diff before -
	is_sound
}

test_from_cold_packs_with_numbers_out_of_order() {
	packs_site fir a
	for number in 9 3 5; do
		article "n$number" a "Xref: fir a:$number" | rnews -i -k
	done
	expire -n "$(day 31)"
	exits 0 newsconvert files
	same "$(spool), $(overview a)" 'a/3 a/5 a/9, 3 5 9'
	exits 0 newsconvert packs
	same "$(held)" 'n3 n5 n9'
	is_sound
}

test_an_article_of_c_news_has_no_xref() {
	new_site fir a b
	mkdir "$NEWSARTS/a" "$NEWSARTS/b"
	article old a,b >"$NEWSARTS/a/7"
	ln "$NEWSARTS/a/7" "$NEWSARTS/b/2"
	mkhistory
	newsconvert packs
	rm -r "$NEWSARTS/packs.d/overview.1" "$NEWSCTL"/history*
	mkhistory
	has '	a/7 b/2$' "$NEWSCTL/history"
	newsconvert files
	article old a,b | cmp - "$NEWSARTS/b/2"
}

test_the_setting_may_be_changed_first() {
	used_site
	echo 'Store = packs' >>"$NEWSCTL/news.conf"
	exits 0 newsconvert packs
	same "$(held_count)" 7
}

test_a_damaged_site_is_left_alone() {
	used_site
	article stray a >"$NEWSARTS/a/99"
	picture >before
	exits 75 newsconvert packs
	has 'newscheck -r' err
	picture | diff before -
}

test_a_name_that_the_spool_cannot_have_is_turned_back() {
	packs_site fir alt alt.1
	article one alt | rnews
	article two alt.1 | rnews
	exits 65 newsconvert files
	has 'no article named alt/1/1' err
	article three alt >three
	exits 75 rnews three
	has 'run it again' err
	exits 0 newsconvert packs
	same "$(held)" 'one two'
}

test_killed_and_run_again() {
	need strace
	strace -o /dev/null true 2>/dev/null || skip 'strace cannot trace'
	used_site
	picture >before
	for call in fdatasync:1 unlinkat:3 fsync:4 unlinkat:8; do
		for store in packs files; do
			strace -f -o /dev/null -e "trace=${call%:*}" \
			    -e "inject=${call%:*}:signal=KILL:when=${call#*:}" \
			    newsconvert $store || echo killed >>kills
			exits 0 newsconvert $store
			is_sound
		done
		picture | diff before -
	done
	[ "$(lines kills)" -ge 4 ] || fail 'too few runs were killed'
}

test_it_needs_little_spare_room() {
	small_disk "$T/fir" 48m
	new_site fir a
	bulky 2900 a x | rnews
	exits 0 newsconvert packs
	exits 0 newsconvert files
	same "$(links)" 2900
}

run_cases
