#!/bin/sh
# newscheck: cause each kind of damage, see it noticed, and see it repaired.
# shellcheck source=tests/lib/test.sh
. tests/lib/test.sh

# a1 to a3 are news/misc/1 to 3; x is news/misc/4 and news/test/1.
filled_site() {
	new_site here news.misc news.test
	{
		articles 3 news.misc
		article x news.misc,news.test | framed
	} >input
	rnews <input
	H=$NEWSCTL/history M=$NEWSARTS/news/misc O=$NEWSARTS/news/misc/.overview
	BAD=$NEWSARTS/in.coming/bad
	cp "$H" history.sound
	cp "$O" overview.sound
}

# edit FILE SED-ARGUMENT...: change a file, keeping its inode.
edit() {
	edit_file=$1
	shift
	sed "$@" "$edit_file" >edited
	cat edited >"$edit_file"
}

# Take the last five bytes off a file, and off its hard links.
cut_off() {
	head -c $(($(wc -c <"$1") - 5)) "$1" >edited
	cat edited >"$1"
}

snapshot() {
	find "$NEWSCTL" "$NEWSARTS" -type d -print -o ! -name errlog -exec cksum {} + | sort
}

# checks STATUS PATTERN...: newscheck says these things, and changes nothing.
checks() {
	snapshot >before
	exits "$1" newscheck
	shift
	for pattern; do has "$pattern" out; done
	snapshot | cmp - before
}

repairs() {
	checks 1 "$@"
	exits 0 newscheck -r
	exits 0 newscheck
	lacks 'damage|history.db' out
}

# The last check said nothing; unless this build must say that it lacks libcanlock.
silent() {
	if newscheck --version | grep -q 'without Cancel-Lock'; then
		same "$(cat out err | grep -v '^warning: .*lacks libcanlock')" ''
	else
		same "$(cat out err)" ''
	fi
}

warns() {
	checks 0 "^warning: .*$1"
}

marks() {
	awk -v group="$1" '$1 == group { print $2 + 0, $3 + 0 }' "$NEWSCTL/active"
}

test_a_sound_site_is_silent() {
	filled_site
	checks 0
	silent
	exits 0 newscheck -r -v
	has 'checked 4 history lines and 5 files' out
	cmp "$H" history.sound
}

test_the_least_site_is_left_as_it_is() {
	new_site here news.misc
	checks 0
	silent
}

test_usage() {
	exits 64 newscheck extra
	exits 0 newscheck --help
	has '^usage: newscheck' out
}

test_a_missing_file_is_marked_expired() {
	filled_site
	rm "$M/1" "$M/4"
	repairs 'history:1: <a1@test> is filed as news/misc/1, which is missing'
	has '^<a1@test>.*#ews.misc/1$' "$H"
	has '^<x@test>.*#ews.misc/4 news.test/1$' "$H"
	same "$(cut -f1 "$O" | xargs)" '2 3'
	same "$(marks news.misc)" '4 2'
	rnews <input
	same "$(links)" 3
}

test_a_missing_directory() {
	filled_site
	rm -r "$NEWSARTS/news/test"
	repairs 'news/test/1, which is missing'
	same "$(marks news.test)" '1 2'
}

test_orphans_are_adopted() {
	filled_site
	edit "$H" -e '/^<a2@/d' -e '/^<x@/d'
	repairs 'misc/2: <a2@test> has no line' 'test/1: <x@test> has no line'
	same "$(lines "$H")" 4
	has '^<x@test>.*news.misc/4' "$H"
	has '^<x@test>.*news.test/1' "$H"
	rnews <input
	same "$(links)" 5
}

test_a_link_that_its_line_omits_or_marks_dead() {
	filled_site
	edit "$H" -e 's| news.test/1||' -e 's|news.misc/2|#ews.misc/2|'
	repairs 'misc/2: .* marked as expired' 'test/1: .* not listed under'
	cmp "$H" history.sound
}

test_a_cancelled_article_is_not_revived() {
	filled_site
	edit "$H" 's|news.misc/2|!ews.misc/2|'
	repairs 'misc/2: .* was cancelled'
	absent "$M/2"
	has 'The text of a2' "$BAD"/*
	has '!ews.misc/2' "$H"
}

test_an_empty_file_can_come_again() {
	filled_site
	: >"$M/2"
	repairs 'history:2: .* is empty'
	absent "$M/2"
	lacks '<a2@' "$H" "$O"
	rnews <input
	has '<a2@test>' "$M/5"
	checks 0
}

test_a_cut_off_file_is_kept_and_can_come_again() {
	filled_site
	cut_off "$M/4"
	repairs 'misc/4, which is cut off' 'test/1, which is cut off'
	absent "$M/4" "$NEWSARTS/news/test/1"
	has '<x@test>' "$BAD"/*
	has 'news.misc/4 is cut off' "$BAD"/*.why
	rnews <input
	has '^The text of x.$' "$M/5"
}

test_a_stump_that_its_line_omits_is_not_adopted() {
	filled_site
	cut_off "$M/4"
	edit "$H" 's| news.test/1||'
	repairs 'test/1: the file is cut off'
	lacks '<x@' "$H"
}

test_a_cut_off_link_is_restored_from_another() {
	filled_site
	rm "$M/4"
	head -c 40 "$NEWSARTS/news/test/1" >"$M/4"
	repairs 'misc/4, which is cut off'
	cmp "$M/4" "$NEWSARTS/news/test/1"
	cmp "$H" history.sound
	cmp "$O" overview.sound
}

test_files_that_are_no_articles() {
	filled_site
	tr -c '\0' '\0' <"$M/2" >zeros
	cp zeros "$M/2"
	echo 'a note' >"$M/8"
	: >"$M/9"
	repairs 'misc/2, which has no Message-ID' 'misc/8: the file has no' \
	    'misc/9: the file is empty'
	absent "$M/2" "$M/8" "$M/9"
	has '^a note$' "$BAD"/*
	same "$(marks news.misc)" '9 1'
}

test_a_file_that_has_grown() {
	filled_site
	echo more >>"$M/1"
	repairs 'history:1: .* has grown'
	has "^<a1@test>.*~$(($(wc -c <"$M/1")))	" "$H"
	same "$(head -n 1 "$O" | cut -f7)" $(($(wc -c <"$M/1")))
}

test_files_that_changed_places() {
	filled_site
	mv "$M/1" swapped && mv "$M/2" "$M/1" && mv swapped "$M/2"
	repairs 'history:1: <a1@test> .* holds <a2@test>'
	has '^<a1@test>.*#ews.misc/1 news.misc/2$' "$H"
	has '^1	About a2' "$O"
	same "$(links)" 5
}

test_an_id_twice() {
	filled_site
	sed -n 's/^<a2@test>/<a2@TEST>/p' history.sound >>"$H"
	repairs 'history:5: <a2@TEST> has a line already'
	cmp "$H" history.sound
}

test_an_article_filed_twice_keeps_both_files() {
	filled_site
	cp "$H" history.first
	: >"$H"
	articles 7 news.misc b | rnews
	article a1 news.misc | rnews
	cat history.first "$H" >both
	cp both "$H"
	repairs '<a1@test> has a line already'
	has '^<a1@test>.*~	news.misc/1 news.misc/12$' "$H"
}

test_two_ids_for_one_link() {
	filled_site
	sed -n 's/^<a2@/<late@/p' history.sound >>"$H"
	sed -n 's/^<a3@/<early@/p' history.sound | cat - "$H" >both
	cp both "$H"
	repairs '<late@test> .* an earlier line claims' '<early@test> .* holds <a3@'
	has '^<late@test>.*#ews.misc/2$' "$H"
	has '^<early@test>.*#ews.misc/3$' "$H"
	has '^<a3@test>.*news.misc/3$' "$H"
}

test_a_link_twice_in_a_line() {
	filled_site
	edit "$H" 's|news.misc/1|& &|'
	repairs 'history:1: .* is listed twice'
	cmp "$H" history.sound
}

test_garbled_and_torn_lines_are_kept() {
	filled_site
	edit "$H" '2s|news.misc/2|../../etc/2|'
	printf '<torn@test>\t17' >>"$H"
	repairs 'history:2: the line is garbled' 'history:5: the line is torn'
	has '\.\./etc/2$' "$NEWSCTL/history.rejects"
	has '^<torn@test>' "$NEWSCTL/history.rejects"
	has '^<a2@test>.*news.misc/2$' "$H"
}

test_each_fault_of_overview() {
	filled_site
	while IFS='|' read -r script complaint; do
		edit "$O" "$script"
		repairs "misc/.overview$complaint"
		cmp "$O" overview.sound
	done <<-'END'
		2d|: article 2 is not listed
		2p|:3: article 2 is listed twice
		4{p;s/^4/7/;}|:5: article 7 is listed, but has no file
		1{h;d;};2G|:2: article 1 is out of order
		3s/<a3@/<other@/|:3: article 3 .* another article's
		2s/<a2@.*//|:2: the line is torn
	END
	cut_off "$O"
	repairs 'overview:4: the line is torn'
	rm "$O"
	repairs 'article 4 is not listed'
	cmp "$O" overview.sound
}

test_marks() {
	filled_site
	edit "$NEWSCTL/active" '1s/ .*/ 2 2 y/'
	repairs 'high mark of news.misc is 2, but 4' 'low mark of news.misc is 2'
	same "$(marks news.misc)" '4 1'
	printf '<gone@test>\t1~-~9\tnews.test/30\n' >>"$H"
	repairs 'high mark of news.test is 1, but 30'
	same "$(marks news.test)" '30 1'
}

test_a_group_with_a_numbered_name_is_no_article() {
	new_site here alt alt.2600
	article a alt.2600 | rnews
	checks 0
}

test_an_index_in_doubt_only_warns() {
	filled_site
	echo rubbish >"$NEWSCTL/history.db"
	warns 'history.db: the index is missing, stale or damaged'
	rm "$NEWSCTL/history.db"
	warns 'history.db: the index is missing'
	exits 0 newscheck -r
	checks 0
	silent
}

test_an_index_that_lies() {
	new_site here news.misc
	printf '<%s@test>\t1~-~\n' zero one two >"$NEWSCTL/history"
	mkhistory -i
	edit "$NEWSCTL/history" 's/<one@/<eno@/'
	repairs 'history:2: the index does not find this line .1 in all'
}

test_an_index_that_has_been_added_to_is_sound() {
	filled_site
	awk 'BEGIN { for (i = 0; i < 30000; i++) print "<" i "@old>\t1~-~" }' >>"$H"
	article new news.misc | rnews
	checks 0
	silent
	edit "$H" 's/<77@old/<77@new/'
	checks 1 'history:82: the index does not find'
}

test_a_pending_commit_is_left_to_the_next_writer() {
	filled_site
	articles 2 news.misc b | rnews
	# As if it had been killed just before it retired its journal.
	printf L | dd of="$NEWSCTL/journal" bs=1 seek=18 conv=notrunc
	warns 'journal: a commit did not finish'
	exits 0 newscheck -r
	cmp "$H" history.sound
	checks 0
	silent
}

test_many_findings_are_cut_short() {
	new_site here news.misc
	articles 30 news.misc | rnews
	rm "$NEWSCTL/history"
	checks 1 'and 10 more'
	exits 1 newscheck -v
	same "$(grep -c 'has no line' out)" 30
}

test_article_text_cannot_reach_the_terminal() {
	filled_site
	printf '<\033[2J@test>\t1~-~9\tnews.test/1\n' >>"$H"
	checks 1 '\\x1[bB]\[2J'
}

test_bad_settings_name_file_and_line() {
	filled_site
	for file in sys explist news.conf active whoami controlperm batchparms \
	    mailpaths mailname; do
		[ ! -f "$NEWSCTL/$file" ] || mv "$NEWSCTL/$file" kept
		printf '# a remark\nnot* a* setting\n' >"$NEWSCTL/$file"
		checks 1 "^damage: .*/$file:2: "
		exits 1 newscheck -r
		rm "$NEWSCTL/$file"
		[ ! -f kept ] || mv kept "$NEWSCTL/$file"
	done
	rm "$NEWSCTL/active"
	checks 1 'active: it is missing'
}

test_feeds_that_get_nothing() {
	filled_site
	printf '%s\n' 'oak:news:f:' 'elm:comp:f:' 'ash:news:fm:' 'fir:!news:f:' \
	    'yew:all/!all:f:' >"$NEWSCTL/sys"
	checks 0 'sys:2: elm can never' 'sys:3: ash can never' \
	    'sys:4: fir can never' 'sys:5: yew can never .* distribution'
	lacks 'oak can never' out
}

test_a_queue_that_no_batchparms_line_serves() {
	filled_site
	printf '%s\n' 'oak:all:f:' 'elm:all:f:' 'ash:all::true' >"$NEWSCTL/sys"
	echo 'oak 1000 - batcher gzip viauux' >"$NEWSCTL/batchparms"
	warns 'sys:2: no line of batchparms serves out.going/elm/togo'
	lacks 'oak|ash' out
}

test_queue_lines_for_articles_that_have_gone() {
	filled_site
	mkdir -p "$NEWSARTS/out.going/oak"
	printf 'news/misc/1 9\nnews/misc/77 9\n' >"$NEWSARTS/out.going/oak/togo"
	warns 'oak/togo: news/misc/77 is queued but has gone \(1 in all'
}

test_advice_on_expiry_and_aliases() {
	filled_site
	printf '/expired/ x 30 -\nnews.misc x 7 -\n' >"$NEWSCTL/explist"
	warns 'no rule covers news.test'
	echo "tidings-reach 1 $(($(date +%s) - 40 * 86400))" >"$NEWSCTL/reach"
	checks 0
	lacks cutoff out
	echo "tidings-reach 1 $(($(date +%s) - 10 * 86400))" >"$NEWSCTL/reach"
	warns 'does not cover the cutoff.* 10 days'
	echo 'old.name 0 1 =new.name' >>"$NEWSCTL/active"
	warns 'old.name is an alias for new.name'
}

test_debris() {
	filled_site
	mkdir -p "$NEWSARTS/out.master" "$BAD"
	for file in "$NEWSCTL/history.new" "$NEWSCTL/sys.new" "$O.new" \
	    "$NEWSCTL/L.42" "$NEWSCTL/LOCKinput" "$NEWSARTS/out.master/0" \
	    "$NEWSARTS/in.coming/.part.1" "$BAD/1" "$NEWSCTL/secret"; do
		echo 42 >"$file"
	done
	checks 0 'history.new: a draft' 'overview.new: a draft' 'L.42: a lock' \
	    'LOCKinput: a lock' 'out.master/0: C News' 'half written' \
	    'bad: input was set aside' 'secret: others can read'
	exits 0 newscheck -r
	absent "$NEWSCTL/history.new" "$O.new"
	present "$NEWSCTL/sys.new" "$BAD/1"
}

test_files_of_another_owner() {
	need_root
	filled_site
	chown 12345 "$M/2"
	warns 'misc/2: it does not belong'
}

test_cancels_by_key_need_libcanlock() {
	new_site here news.misc
	checks 0
	if newscheck --version | grep -q 'without Cancel-Lock'; then
		has 'lacks libcanlock' out
	else
		lacks libcanlock out
	fi
}

test_a_wide_cross_post_is_read_whole_only_once() {
	[ -r /proc/self/io ] || skip 'no /proc/self/io'
	long=$(printf '%0200d' 0)
	# shellcheck disable=SC2046
	new_site here $(seq -f "g$long.n%g" 200)
	article wide "$(cut -d ' ' -f 1 "$NEWSCTL/active" | paste -s -d , -)" | rnews
	read=$(sh -c 'newscheck >out && sed -n "s/^rchar: //p" /proc/$$/io')
	[ "$read" -lt 6000000 ] || fail "$read bytes were read"
	head -c 9000 "$NEWSARTS/g$long/n7/1" >stump
	mv stump "$NEWSARTS/g$long/n7/1"
	exits 1 newscheck
	has 'n7/1, which is cut off' out
}

test_a_faulty_login_is_damage() {
	new_site fir a
	echo 'news.example jo' >"$NEWSCTL/nntp.logins"
	chmod 600 "$NEWSCTL/nntp.logins"
	exits 1 newscheck
	has 'nntp.logins:1: ' out
}

run_cases
