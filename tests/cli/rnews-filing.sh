# rnews: what is refused, where the rest is filed, and all that is written.
. tests/lib/test.sh
. tests/lib/rnews.sh

# unfit REASON: the article on stdin is logged and kept, and not remembered.
unfit() {
	framed >unfit
	rm -rf "$NEWSARTS/in.coming/bad"
	unfit_before=$(lines "$NEWSCTL/history")
	exits 0 rnews unfit
	same "$(lines "$NEWSCTL/history")" "$unfit_before" "history after $1"
	kept_is unfit
	kept_because "$1"
	tail -n 1 "$NEWSCTL/log" | has " - .*$1"
}

# with_id ID: an article with just this Message-ID.
with_id() {
	article x a.b | sed "s|<x@test>|$1|"
}

# A history too long for its tail alone to serve.
long_history() {
	new_site here a.b
	awk 'BEGIN { for (i = 1; i <= 12000; i++)
		printf "<old%d@test>\t790000000~-~100\n", i }' >"$NEWSCTL/history"
	articles 1 a.b | exits 0 rnews
}

# still_knows PREFIX: old IDs are refused, and one that is new is taken.
still_knows() {
	{ articles 300 a.b old; articles 1 a.b; articles 1 a.b "$1"; } |
	    exits 0 rnews -v
	has '302 articles: 1 filed, 0 junked, 301 duplicate' out
}

test_all_that_is_written() { # on files
	new_site here a.b c.d e.f
	article one c.d,a.b 'References: <r@s>' 'Expires: 1 Jan 2037 00:00 GMT' >one
	exits 0 rnews one
	same "$(cat out err)" '' output
	file=$(as_spool)/a/b/1
	same "$(head -n 2 "$file")" 'Xref: here a.b:1 c.d:1
Path: here!up!far!poster'
	as_received "$file" | cmp - one
	same "$(find "$NEWSARTS" -type f -links 2 | wc -l | xargs)" 2 'hard links'
	has "^<one@test>	[0-9]{10}~2114380800~$(size "$file")	a.b/1 c.d/1\$" \
	    "$NEWSCTL/history"
	same "$(cat "$(as_spool)/c/d/.overview")" "1	About one	poster@example.org	$TODAY	<one@test>	<r@s>	$(size "$file")	1	Xref: here a.b:1 c.d:1"
	same "$(cat "$NEWSCTL/active")" 'a.b 0000000001 00001 y
c.d 0000000001 00001 y
e.f 0000000000 00001 y'
	has '^[A-Z][a-z]{2} [ 0-9]{2} [0-9:]{8}\.[0-9]{3} up \+ <one@test>$' \
	    "$NEWSCTL/log"
	sound
}

# Known fault: the relay deleted a header that it did not own.
test_only_path_and_xref_change() {
	new_site here a.b
	article one a.b 'Bytes: 1' 'Lines: dog' 'Lines: 2' 'Relay-Version: B' \
	    'no colon here' '  ' "X-High: $(printf '\351')" >one
	sed '2a\
xref: far a.b:7\
 c.d:8\
Xref: other a.b:9' one | exits 0 rnews
	as_received "$(as_spool)/a/b/1" | cmp - one
}

test_a_folded_path() {
	new_site here a.b
	ARTICLE_PATH=$(printf '\n up!\n far!poster') article one a.b | exits 0 rnews
	has '^ here!up!$' "$NEWSARTS/a/b/1"
}

# Known fault: a missing Path crashed the server.
test_each_required_header_once() {
	new_site here a.b
	for header in Path From Newsgroups Subject Message-ID Date; do
		article one a.b | sed "/^$header:/d" | unfit "no $header header"
		article one a.b | sed "/^$header:/p" | unfit "repeated $header"
		article one a.b | sed "s/^$header:.*/$header: /" | unfit "empty $header"
	done
}

# Known fault: NUL bytes were mishandled.
test_a_nul_is_refused_in_the_header_only() {
	new_site here a.b
	article head a.b 'X-Nul: ~' | tr '~' '\0' | unfit 'NUL in the header'
	ARTICLE_BODY='a~b' article body a.b | tr '~' '\0' >body
	{ cat unfit; framed <body; articles 1 a.b; } | exits 0 rnews
	same "$(filed)" 'body a1'
	same "$(tail -c 4 "$(as_spool)/a/b/1" | tr '\0' '~')" 'a~b'
}

# Known fault: odd but real IDs were refused, and a long one retried for ever.
test_message_ids() {
	new_site here a.b
	for id in '<a..b@x>' '<a@b@c>' '<abc.123>' '<a/b@c>' "<$(repeated 248 x)>"; do
		with_id "$id" | framed
	done >odd
	exits 0 rnews -v odd odd
	has '10 articles: 5 filed, 0 junked, 5 duplicate' out
	for id in "<$(repeated 249 x)>" '<a b@c>' 'a@b' '<>' '<a@b> x'; do
		with_id "$id" | unfit 'bad Message-ID'
	done
}

test_case_counts_only_before_the_at() {
	new_site here a.b
	for id in '<Ab@Cd>' '<Ab@cD>' '<aB@Cd>'; do with_id "$id" | framed; done >ids
	exits 0 rnews ids
	with_id '<aB@CD>' | exits 0 rnews
	same "$(cut -f 1 "$NEWSCTL/history" | xargs)" '<Ab@Cd> <aB@Cd>'
	has ' - <aB@CD> duplicate$' "$NEWSCTL/log"
	nothing_kept
}

# Known fault: a damaged copy was remembered, and blocked the good one.
test_a_damaged_copy_does_not_block_a_good_one() {
	new_site here a.b
	echo '/expired/ x 10 -' >"$NEWSCTL/explist"
	ARTICLE_DATE='the other day' article one a.b | unfit 'unreadable Date'
	ARTICLE_DATE=$(ago -90000) article one a.b | unfit future
	ARTICLE_DATE=$(ago 900000) article one a.b | unfit 'too old'
	article one a.b "Injection-Date: $(ago 900000)" | unfit 'too old'
	ARTICLE_DATE=$(ago 800000) article one a.b | exits 0 rnews
	ARTICLE_DATE=$(ago -82800) article two a.b | exits 0 rnews
	same "$(filed)" 'one two'
}

test_no_date_is_too_old_until_ids_are_dropped() {
	new_site here a.b
	export ARTICLE_DATE='1 Jan 1985 00:00 GMT'
	article one a.b | exits 0 rnews
	same "$(filed)" one
	echo 'tidings-reach 1 500000000' >"$NEWSCTL/reach"
	article two a.b | unfit reach
}

# Known fault: folded Newsgroups was misread.
test_blanks_folding_and_repeats_in_newsgroups() {
	new_site here a.b c.d
	article one "$(printf 'a.b,\n c.d')" >one
	{ framed <one; article two 'c.d , ,a.b,c.d,' | framed; } | exits 0 rnews
	same "$(links_of one); $(links_of two)" 'a.b/1 c.d/1; a.b/2 c.d/2'
	as_received "$(as_spool)/c/d/1" | cmp - one
}

test_flags_and_aliases() {
	new_site here a.y a.n:n a.m:m a.x:x a.j:j a.old:=a.older a.older:=a.y \
	    a.lost:=a.none a.loop:=a.loop a.tox:=a.x a.tom:=a.m
	while read -r id groups wanted; do
		article "$id" "$groups" 'Approved: me' | exits 0 rnews
		same "$(links_of "$id")" "$wanted" "links for $groups"
	done <<-EOF
	1 a.n a.n/1
	2 a.m a.m/1
	3 a.x
	4 a.x,a.y a.y/1
	5 a.j junk/1
	6 a.j,a.y a.y/2
	7 a.old,a.y a.y/3
	8 a.lost junk/2
	9 a.loop junk/3
	10 a.tox
	11 a.none junk/4
	12 a.none,a.x junk/5
	13 a.none,a.y a.y/4
	EOF
	has "j <11@test> junked due to groups .a.none'" "$NEWSCTL/log"
	has ' - <3@test> all groups excluded' "$NEWSCTL/log"
	same "$(lines "$NEWSCTL/history")" 13
	same "$(marks junk)" '5 1'
	article 14 a.y,a.m | unfit unapproved
	article 14 a.tom | unfit unapproved
}

test_junk_can_be_excluded() {
	new_site here a.b junk:x
	article one c.d | exits 0 rnews -v
	has '1 unwanted' out
	same "$(links)" 0
}

test_me_says_what_is_taken() {
	new_site here a.b a.no c.d
	echo 'ME:a,!a.no' >"$NEWSCTL/sys"
	{
		article no a.no,c.d,e.f | framed
		article both a.b,c.d | framed
		article unknown a.new | framed
		ARTICLE_PATH=poster article local c.d | framed
	} | exits 0 rnews
	same "$(filed)" 'both unknown local'
	same "$(links_of both)" 'a.b/1 c.d/1'
	has ' - <no@test> no subscribed groups' "$NEWSCTL/log"
	has '^<no@test>' "$NEWSCTL/history"
	nothing_kept
}

test_a_control_message_is_filed_under_control_alone() {
	new_site here a.b
	article one a.b 'Control: version' | exits 0 rnews
	article two a.b | sed 's/^Subject: /&cmsg /' | exits 0 rnews
	same "$(links_of one) $(links_of two)" 'control/1 a.b/1'
	same "$(marks control)" '1 1'
	sound
}

test_a_name_that_exists_is_never_overwritten() { # on files
	new_site here a.b c.d
	mkdir -p "$NEWSARTS/a/b/2" "$NEWSARTS/c/d"
	echo mine >"$NEWSARTS/a/b/1"
	ln -s "$T/elsewhere" "$NEWSARTS/c/d/1"
	article one a.b,c.d | exits 0 rnews
	has '^Xref: here a.b:3 c.d:2$' "$NEWSARTS/c/d/2"
	same "$(cat "$(as_spool)/a/b/1")" mine
	absent elsewhere
}

test_a_group_that_can_have_no_directory_does_not_stop_the_site() { # on files
	new_site here a.b a.b.1
	articles 1 a.b | exits 0 rnews
	article one a.b.1 | unfit 'no directory'
}

test_an_article_and_a_group_want_one_name_in_one_batch() { # on files
	new_site here a.b a.b.1
	{ articles 1 a.b; articles 1 a.b.1 z; } | exits 0 rnews -v
	has '2 articles: 1 filed.* 1 set aside' out
	fresh_site a.b a.b.1.x
	article both a.b,a.b.1.x | exits 0 rnews
	same "$(links_of both)" 'a.b/2 a.b.1.x/1'
	fresh_site a.b a.b.1
	{ articles 1 a.b.1 z; articles 1 a.b; } | exits 0 rnews
	same "$(links_of z1) $(links_of a1)" 'a.b.1/1 a.b/2'
}

test_a_narrow_high_mark_is_widened() {
	new_site here
	printf 'a.b 99999 00007 y\nc.d 5 1 m\n' >"$NEWSCTL/active"
	articles 2 a.b | exits 0 rnews
	same "$(marks a.b), $(marks c.d)" '100001 7, 5 1'
	present "$NEWSARTS/a/b/100001"
}

# Known fault: article numbers ran past 2^31-1.
test_the_last_number() {
	new_site here a.b
	echo 'c.d 2147483646 00001 y' >>"$NEWSCTL/active"
	article one c.d | exits 0 rnews
	article two a.b,c.d | unfit 'no article number is left'
	same "$(marks a.b), $(marks c.d), $(links)" '0 1, 2147483647 1, 1'
}

test_overview_has_nine_fields_under_16k() {
	new_site here a.b
	article one a.b "References: $(seq -f '<r%g@test>' 3000 | sed 's/^/	/')" |
	    sed 's/^Subject: .*/Subject: a	b\
 c/' | exits 0 rnews
	overview=$(as_spool)/a/b/.overview
	same "$(awk -F '\t' '{ print NF, $2 }' "$overview")" '9 a b c'
	has '<r3000@test>	[0-9]+	1	Xref: here a.b:1$' "$overview"
	[ "$(size "$overview")" -lt 16384 ] || fail 'the line is too long'
}

test_cross_posts_across_file_systems() { # on files
	new_site here a.b c.d c.e
	case $T in /dev/shm/*) other=/tmp ;; *) other=/dev/shm ;; esac
	other=$(mktemp -d "$other/tidings.XXXXXX") || skip 'no /dev/shm'
	at_exit "rm -rf $other"
	! ln "$NEWSCTL/whoami" "$other" 2>/dev/null || skip 'only one file system'
	ln -s "$other" "$NEWSARTS/c"
	article one a.b,c.d,c.e | exits 0 rnews
	cmp "$(as_spool)/a/b/1" "$other/d/1"
	same "$(find "$other" -type f -links 2 | wc -l | xargs)" 2 'links there'
	sound
}

test_an_index_that_is_missing_or_damaged_is_rebuilt() {
	long_history
	index=$NEWSCTL/history.db
	rm "$index"
	still_knows missing
	echo 'tidings-index 1 dirty' | tee "$index" >"$NEWSCTL/history.stamp"
	still_knows older
	absent "$NEWSCTL/history.stamp"
	head -c 8192 "$index" >short && cat short >"$index"
	still_knows short
	# Its size and time stay, so only reading it shows the damage.
	touch -r "$index" when
	repeated 100000 x | dd of="$index" bs=4096 seek=1 conv=notrunc 2>/dev/null
	touch -r when "$index"
	still_knows rubbish
	absent "$NEWSCTL/errlog"
}

test_an_index_that_is_stale_is_rebuilt() {
	long_history
	history=$NEWSCTL/history
	printf '<added1@test>\t790000000~-~\n' >>"$history"
	articles 1 a.b added | exits 0 rnews -v
	has '1 duplicate' out
	sed '/^<old5000@/d' "$history" >edited && cat edited >"$history"
	still_knows edited
	article old5000 a.b | exits 0 rnews -v
	has '1 filed' out
	rm "$history"
	articles 1 a.b old | exits 0 rnews
	same "$(filed)" old1
}

test_a_torn_line_of_history_is_not_believed() {
	new_site here a.b
	printf '<torn@test>\t790000000~-~100\ta.b/12' >"$NEWSCTL/history"
	{ articles 1 a.b; article torn a.b | framed; } >input
	exits 0 rnews -v input input
	has '4 articles: 2 filed, 0 junked, 2 duplicate' out
	lacks 'a.b/12$' "$NEWSCTL/history"
}

# Known fault: an empty file counted as having the article.
test_an_empty_file_can_be_restored() { # on files
	new_site here a.b
	articles 1 a.b | tee input | exits 0 rnews
	: >"$NEWSARTS/a/b/1"
	! newscheck >out 2>&1 || fail 'newscheck saw nothing'
	newscheck -r >out 2>&1 || :
	exits 0 rnews input
	has 'The text of a1' "$NEWSARTS/a/b/2"
	sound
}

# Known fault: a passing condition was treated as a bad article.
test_a_locked_site_is_waited_for() {
	need flock
	new_site here a.b
	articles 2 a.b >input
	exec 3>"$NEWSCTL/LOCK"
	flock 3
	rnews input 3>&- &
	sleep 0.2
	same "$(links)" 0
	exec 3>&-
	wait $!
	same "$(filed)" 'a1 a2'
	nothing_kept
}

# Known fault: the same, when a write fails.
test_a_failed_commit_is_undone_and_can_be_retried() {
	new_site here a.b
	echo 'oak:all:f:' >"$NEWSCTL/sys"
	mkdir -p "$NEWSARTS/out.going/oak/togo"
	articles 3 a.b >input
	exits 75 rnews -h up input
	has out.going/oak/togo err
	same "$(links) $(filed)" '0 '
	nothing_kept
	rmdir "$NEWSARTS/out.going/oak/togo"
	exits 0 rnews -h up input
	same "$(links) $(filed)" '3 a1 a2 a3'
	same "$(grep -c ' + ' "$NEWSCTL/log")" 3
	sound
}

test_several_at_once() {
	new_site here a.b c.d
	echo 'oak:all:f:' >"$NEWSCTL/sys"
	articles 100 a.b,c.d shared >shared
	pids=
	for n in 1 2 3 4; do
		articles 50 a.b,e.f "own$n-" >"own$n"
		articles 5 e.f "junk$n-" >"junk$n"
		rnews "own$n" shared "junk$n" &
		pids="$pids $!"
	done
	for pid in $pids; do wait "$pid"; done
	same "$(links) $(marks a.b) $(marks c.d) $(marks junk)" '420 300 1 100 1 20 1'
	same "$(lines "$NEWSCTL/history") $(lines "$NEWSARTS/out.going/oak/togo")" \
	    '320 320'
	same "$(cut -f 1 "$(as_spool)/a/b/.overview")" "$(seq 300)"
	sound
}

run_cases files packs
