# newshist: what became of an article.
. tests/lib/test.sh

TAB=$(printf '\t')

# terse ID: print its fields but the arrival, with bars between.
terse() {
	newshist -t "$1" | cut -f 1,2,4,5 | tr '\t' '|'
}

test_filed_and_queued() {
	new_site fir a.one b.two
	printf 'ME:all\noak:all:f:\nelm:b:I:\nash:all:n:\nyew:c:F:\n' >"$NEWSCTL/sys"
	article x a.one,b.two 'Expires: 1 Jan 2040 00:00:00 GMT' | rnews
	exits 0 newshist '<x@test>'
	has '^<x@test>: filed$' out
	has '^  arrived [A-Z][a-z]{2}, [0-9]+ [A-Z][a-z]{2} 2[0-9]{3} ' out
	has '^  asks to expire Sun, 0?1 Jan 2040 00:00:00' out
	has "^  $(($(wc -c <"$(as_spool)/a/one/1"))) bytes" out
	has '^  filed as a.one/1 b.two/1$' out
	has '^  still queued for oak elm ash$' out
	echo 'oak 100000 - batcher nocomp cat >/dev/null' >"$NEWSCTL/batchparms"
	batcher oak
	same "$(terse x@test)" '<x@test>|filed|a.one/1 b.two/1|elm ash'
}

test_ids_as_people_give_them() {
	new_site fir a.one
	articles 2 a.one | rnews
	printf 'a2@TEST\r\n\n <a1@test>  A1@test\na2@test' >ids
	exits 1 newshist -t <ids
	same "$(cut -f 1,2 out | tr '\t\n' '| ')" \
	    '<a2@test>|filed <a1@test>|filed <A1@test>|unknown <a2@test>|filed '
	exits 0 newshist </dev/null
	exits 64 newshist -a -t a1@test
}

test_unknown() {
	new_site fir a.one
	exits 1 newshist "$(printf 'no\033such')"
	same "$(cat out)" '<no\x1bsuch>: not in history'
	absent "$NEWSCTL/history"
}

test_expired_cancelled_and_refused() {
	new_site fir a.one b.two
	echo 'ME:a,b' >"$NEWSCTL/sys"
	article half a.one,b.two | rnews
	article old a.one | rnews
	article down b.two | rnews
	article alien c.three | rnews
	printf 'a x 0 -\nall x never -\n' >"$NEWSCTL/explist"
	echo 'compact 100' | set_conf
	expire
	expire -x down@test
	exits 0 newshist half@test old@test down@test
	has '^  expired from a.one/1$' out
	has '^  filed as b.two/1$' out
	has '^  cancelled from b.two/2$' out
	for _ in marked compacted; do
		same "$(newshist -t half@test old@test down@test alien@test |
		    cut -f 2 | tr '\n' ' ')" 'filed expired cancelled refused '
		expire -C
	done
	exits 1 newshist -a old@test
	has 'no text here: expired' err
}

test_a_cancel_waits() {
	new_site fir a.one
	echo 'cancels all' | set_conf
	article c a.one 'Control: cancel <late@test>' | rnews
	exits 1 newshist late@test
	has 'not in history; a cancel waits for it' out
	same "$(terse late@test)" '<late@test>|cancel-waits|-|-'
	article late a.one | rnews
	same "$(terse late@test)" '<late@test>|cancelled|-|-'
}

test_lines_of_older_systems() {
	new_site fir zoo
	printf '<b@x>\t01/17/95 12:26\tzoo/15 \n<c@x>\t01/17/95 12:26\tcancelled\n' \
	    >"$NEWSCTL/history"
	printf '<s@x>\t790000000~-~\n<e@x>\t790000000~-~18\n<g@x>\tsoon\n' \
	    >>"$NEWSCTL/history"
	exits 1 newshist -t b@x c@x s@x e@x g@x
	same "$(cut -f 2 out | tr '\n' ' ')" 'filed cancelled seen expired unknown '
	has "^<b@x>${TAB}filed${TAB}790345560${TAB}zoo/15${TAB}-\$" out
	exits 1 newshist -a b@x
	has 'its file is missing' err
}

test_article_is_exact_in_a_pipe_and_safe_on_a_terminal() {
	new_site fir a.one
	ARTICLE_BODY=$(printf 'a\tb\033[2J\233c') article x a.one | rnews
	newshist -a x@test | cmp - "$(as_spool)/a/one/1"
	script -qec true /dev/null >/dev/null 2>&1 || skip 'no script -c'
	script -qec 'newshist -a x@test' /dev/null >shown
	has "^a${TAB}b\\\\x1b\\[2J\\\\x9bc" shown
}

test_holds_no_lock_while_it_waits() {
	new_site fir a.one
	articles 6000 a.one | rnews
	cut -f 1 "$NEWSCTL/history" >ids
	# rnews runs while stdin is open, and again while stdout is full.
	{ cat ids; article in a.one | rnews; } | newshist -t |
	    { read -r _; article out a.one | rnews; cat; } >answers
	same "$(grep -c filed answers)" 5999
	same "$(links)" 6002
}

test_another_user_needs_no_lock_or_index() {
	need_root
	need setpriv flock
	new_site fir a.one
	articles 3 a.one | rnews
	cp "$B/bin/newshist" .
	exits 1 flock "$NEWSCTL/LOCK" setpriv --reuid 65534 --regid 65534 \
	    --clear-groups ./newshist -t a3@test none a1@test
	same "$(cut -f 2,4 out | tr '\t\n' '| ')" 'filed|a.one/3 unknown|- filed|a.one/1 '
}

test_where_no_index_can_be_made() {
	new_site fir a.one
	articles 3 a.one | rnews
	rm -f "$NEWSCTL"/history.*
	# With no file allowed to grow, the answer must come through a pipe.
	same "$(ulimit -f 0; terse a2@test)" '<a2@test>|filed|a.one/2|-'
}

test_bad_sys_withholds_no_answer() {
	new_site fir a.one
	article x a.one | rnews
	echo 'oak:all:Z:' >"$NEWSCTL/sys"
	exits 78 newshist x@test
	has 'sys:1' err
	has 'filed as a.one/1' out
}

test_a_list_of_ids_as_an_editor_saves_it() {
	new_site here comp.a
	articles 2 comp.a | rnews
	printf '\357\273\277<a1@test>\r<a2@test>\r\n' | exits 0 newshist -t
	same "$(cut -f 1,2 out | xargs)" '<a1@test> filed <a2@test> filed'
}

run_cases files packs
