# What is taken down stays down, and no copy of ours is left unmentioned.
. tests/lib/expire.sh

# Make history's lines a year old, and let expire forget them.
forget() {
	came -365
	rules '/expired/ x 30 -' 'all x 0 -'
	expire -C
	same "$(grep -vc '~cancelled$' "$NEWSCTL/history")" 0
}

test_it_outlasts_its_line_in_history() {
	new_site fir a
	articles 2 a | rnews
	expire -x a1@TEST
	forget
	articles 2 a | rnews -i
	has '<a1@test> taken down' "$NEWSCTL/log"
	articles 1 a | rnews
	same "$(spool)" a/3
	has 'text of a2' "$NEWSARTS/a/3"
}

test_an_id_can_be_taken_down_before_it_comes() {
	new_site fir a
	exits 1 expire -x a1@test
	exits 1 expire -x a1@test
	same "$(grep -c a1@test "$NEWSCTL/takedowns")" 1
	articles 1 a | rnews -i
	same "$(spool)" ''
}

test_an_article_that_has_expired_can_be_taken_down() {
	new_site fir a
	articles 1 a | rnews
	rules 'all x 0 -'
	expire -C
	exits 0 expire -x a1@test
	forget
	articles 1 a | rnews -i
	same "$(spool)" ''
}

test_a_cancelled_article_is_not_imported_again() {
	new_site fir a control
	echo 'cancels all' | set_conf
	article c2 a 'Control: cancel <a2@test>' | rnews
	articles 3 a | rnews
	article c1 a 'Control: cancel <a1@test>' | rnews
	forget
	rm "$NEWSCTL/cancels"
	articles 3 a | rnews -i
	same "$(spool)" a/3
	has 'text of a3' "$NEWSARTS/a/3"
}

test_it_outlasts_history_and_a_restored_file() { # on files
	new_site fir a
	articles 2 a | rnews
	cp "$NEWSARTS/a/1" backup
	expire -x a1@test
	rm "$NEWSCTL"/history*
	cp backup "$NEWSARTS/a/1"
	exits 0 mkhistory
	articles 2 a | rnews
	same "$(spool)" a/2
	has 'was cancelled' "$NEWSARTS"/in.coming/bad/*.why
}

test_the_list_as_an_admin_edits_it() {
	new_site fir a
	printf '\357\273\277<a1@TEST>\r\n\r\n # <a2@test>\r\n <a3@test> by order' \
	    >"$NEWSCTL/takedowns"
	articles 3 a | rnews
	same "$(spool)" a/1
	has 'text of a2' "$NEWSARTS/a/1"
}

test_a_long_list_is_searched_through_its_index() {
	new_site fir a
	awk 'BEGIN { for (i = 3000; i > 0; i -= 2) printf "<a%d@TEST>\r\n", i }' \
	    >"$NEWSCTL/takedowns"
	articles 3000 a | rnews
	same "$(grep -c 'a[0-9]*[02468]@test> taken down' "$NEWSCTL/log")" 1500
	same "$(lines "$NEWSCTL/history")" 1500
	# With the index in order, the list is not opened.
	unprivileged
	chmod 0 "$NEWSCTL/takedowns"
	for n in 2 1000 3000; do article a$n a | rnews; done
	same "$(lines "$NEWSCTL/history")" 1500
	chmod 644 "$NEWSCTL/takedowns"
	echo cut >"$NEWSCTL/takedowns.index"
	article a998 a | rnews
	echo late@test >>"$NEWSCTL/takedowns"
	article late a | rnews
	same "$(lines "$NEWSCTL/history")" 1500
}

test_a_peer_is_told_before_it_sends() {
	new_site fir a
	exits 1 expire -x x@test
	mkdir inn
	echo 'pathhost: fir' >inn/inn.conf
	# The MD5 hash of <y@test>.
	printf '[D19617DAA3C5031849CF61AB4EDE455C]\t1~-\n' >inn.history
	newsmigrate -H inn.history inn >/dev/null 2>&1
	echo '127.0.0.1 - - oak' >"$NEWSCTL/nntp.access"
	printf '%s\r\n' 'CHECK <x@test>' 'IHAVE <x@test>' 'CHECK <y@test>' \
	    'IHAVE <y@test>' 'CHECK <z@test>' | nntpd >said
	same "$(sed 1d said | cut -c 1-3 | paste -sd ' ' -)" '438 435 438 435 238'
}

test_archive_copies_are_removed() {
	new_site fir a.one b c
	mkdir tree flat default
	rules "a x 0 $T/tree" "b x 0 =$T/flat" 'c x 0 @'
	article y b 'References: <x@test>' | rnews
	article x a.one,b,c | rnews
	echo mine >flat/2
	expire -C -a default
	exits 75 expire -x x@test
	has 'explist:3: .*-a' err
	echo x@test | exits 0 expire -t -a default -x -
	has 'remove .*default/c/1' out
	exits 0 expire -v -a default -x x@test
	has 'removed .*default/c/1' out
	same "$(find tree flat default -type f | sort | paste -sd ' ' -)" 'flat/1 flat/2'
}

test_archives_that_cannot_be_known_are_a_failure() {
	new_site fir a
	article x a | rnews
	rules 'all x nonsense /old'
	exits 75 expire -x x@test
	has 'may remain.*explist' err
	same "$(spool)" ''
}

test_a_takedown_can_be_undone() {
	new_site fir a
	articles 3 a | rnews
	newsexport >backup
	printf 'a%d@test\n' 1 2 9 | exits 1 expire -x -
	echo '<other@test> by order' >>"$NEWSCTL/takedowns"
	printf 'a%d@test\n' 1 2 3 9 | exits 1 expire -u -
	has 'a3@test> was not taken down' err
	has '^<other@test> by order$' "$NEWSCTL/takedowns"
	for id in a2 a9 other; do article $id a | rnews; done
	expire -C
	rnews -i -r -k backup
	same "$(spool)" 'a/1 a/3 a/4 a/5'
	has 'text of a1' "$NEWSARTS/a/1"
	exits 0 newscheck
	exits 0 expire -x a1@test
	rnews -i -r -k backup
	same "$(spool)" 'a/3 a/4 a/5'
}

test_an_archive_that_is_away_is_reported() {
	new_site fir a
	rules "all x 9 $T/old"
	article x a | rnews
	exits 75 expire -x x@test
	has "$T/old" err
	same "$(spool)" ''
}

test_batches_that_wait_are_named() {
	new_site fir a
	mkdir sent idle
	printf '%s\n' oak:all/all:f: elm:b/all:f: >"$NEWSCTL/sys"
	printf '%s\n' "oak 1M - batcher gzip viadir $T/sent" \
	    "elm 1M - batcher gzip viadir $T/idle" >"$NEWSCTL/batchparms"
	article x a | rnews
	batcher
	exits 0 expire -x x@test
	has "$T/sent" err
	lacks "$T/idle" err
}

test_an_id_with_a_no_break_space_stops_nothing() {
	new_site fir a
	odd=$(printf 'a\302\240b')
	article "$odd" a | rnews
	expire -x "<$odd@test>"
	forget
	{ article "$odd" a | framed; articles 1 a; } | rnews -i
	has 'taken down' "$NEWSCTL/log"
	same "$(spool)" a/2
}

run_cases files packs
