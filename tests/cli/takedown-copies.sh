# A takedown leaves no byte of the article, or fails and says where one may be.
. tests/lib/expire.sh

# holders TEXT: the site's files that have it, compressed or not.
holders() {
	find "$NEWSCTL" "$NEWSARTS" -type f | while read -r file; do
		if gzip -cdf <"$file" 2>/dev/null | grep -aq -- "$1"; then echo "$file"; fi
	done
}

# Of these articles, only the one named secret has that word in Subject and body.
secret() {
	article x "${1:-a}" | sed 's/^Subject:.*/Subject: SECRET/; $s/.*/SECRET text/'
}

filled_site() {
	new_site fir a b
	{ articles 20 a && secret "${1:-a}" | framed && article z a | framed; } | rnews
}

erased() {
	same "$(holders SECRET)" ''
}

compress() {
	expire -n "$(day 40)"
}

# spoil TEXT [BYTES]: change the byte that is so far into TEXT in the one pack.
spoil() {
	pack=$(echo "$NEWSARTS"/packs.d/*.batch)
	at=$(grep -abo -- "$1" "$pack" | sed 's/:.*//; q')
	printf '~' | dd of="$pack" bs=1 seek=$((at + ${2:-0})) conv=notrunc 2>/dev/null
}

test_an_older_dead_copy() {
	filled_site b
	newsexport >backup
	rules 'b x 0 -' 'all x never -'
	expire -n "$(day 1)"
	rnews -i -r -k backup
	exits 0 expire -x x@test
	erased
	exits 0 newscheck
}

test_when_history_is_lost() {
	filled_site a,b
	rm "$NEWSCTL"/history*
	exits 1 expire -x x@test
	erased
	mkhistory
	same "$(newsexport -f ids | grep -c .)" 21
}

lose_overview() {
	if [ "$STORE" = files ]; then
		rm "$NEWSARTS"/[ab]/.overview
	else
		find "$NEWSARTS"/packs.d/overview* -type f -exec cp /dev/null {} \;
	fi
}

test_when_overview_is_lost() {
	filled_site a,b
	compress
	lose_overview
	exits 0 expire -x x@test
	erased
	mkhistory
	same "$(newsexport -f ids | grep -c .)" 21
}

test_when_both_are_lost() {
	filled_site a,b
	lose_overview
	rm "$NEWSCTL"/history*
	exits 1 expire -x x@test
	erased
}

test_when_the_log_of_overview_is_missing() { # on packs
	filled_site
	rm -r "$NEWSARTS"/packs.d/overview*
	exits 75 expire -x x@test
	has mkhistory err
	erased
	mkhistory
	exits 0 newscheck
}

test_a_line_of_overview_under_a_wrong_number() { # on files
	filled_site
	sed 's/^21	/22	/' "$NEWSARTS/a/.overview" >wrong
	cp wrong "$NEWSARTS/a/.overview"
	exits 75 expire -x x@test
	has 'may remain.*newscheck -r' err
	newscheck -r >/dev/null 2>&1 || :
	erased
	has 'text of z' "$NEWSARTS/a/22"
}

test_a_damaged_record() { # on packs
	filled_site
	spoil 'SECRET text' 8
	exits 0 expire -x x@test
	erased
	exits 0 newscheck
}

test_a_damaged_record_that_was_set_aside() { # on packs
	filled_site
	spoil 'SECRET text' 8
	newscheck -r >/dev/null 2>&1 || :
	has SECRET "$NEWSARTS"/in.coming/bad/*[0-9a-f]
	exits 1 expire -x x@test
	erased
}

test_damage_that_hides_the_id_is_a_failure() { # on packs
	filled_site
	spoil '<x@test>' 1
	exits 75 expire -x x@test
	has 'may remain.*packs.d/.*batch' err
	newscheck -r >/dev/null 2>&1 || :
	exits 75 expire -x x@test
	has "may remain: $(holders SECRET) " err
}

test_so_it_is_after_a_repair_has_forgotten_the_id() {
	filled_site
	if [ "$STORE" = packs ]; then
		spoil '<x@test>' 1
	else
		dd if=/dev/zero of="$NEWSARTS/a/21" bs=1 count=130 conv=notrunc 2>/dev/null
	fi
	newscheck -r >/dev/null 2>&1 || :
	exits 75 expire -x x@test
	has "may remain: $(holders SECRET) " err
}

test_damage_that_runs_into_the_next_record_is_a_failure() { # on packs
	filled_site
	spoil 'SECRET text' 12
	spoil 'ID: <z@test>'
	spoil 'SECRET text' 8
	exits 75 expire -x x@test
	has 'text of z' "$pack"
}

test_another_articles_damage_is_kept() { # on packs
	filled_site
	spoil 'text of a7' 2
	exits 0 expire -x x@test
	erased
	[ -n "$(holders 'te~t of a7')" ]
}

test_damaged_compression_is_a_failure() { # on packs
	filled_site
	compress
	pack=$(echo "$NEWSARTS"/packs.d/*.gz)
	# The check of the one block, before its size and the closing block.
	printf XXXX | dd of="$pack" bs=1 seek=$(($(wc -c <"$pack") - 36)) conv=notrunc 2>/dev/null
	exits 75 expire -x x@test
	has 'may remain.*in.coming/bad/.* compressed' err
}

test_copies_that_were_set_aside() {
	new_site fir a
	export ARTICLE_DATE='xx Jan 2020 00:00 GMT'
	secret | rnews
	{ article y a | framed && secret | framed && article z a | framed; } | rnews
	{ article w a | framed && printf '#! rnews 9999\n' && secret; } | exits 65 rnews
	echo x@test | exits 1 expire -t -x -
	same "$(grep -c '^remove .*in.coming/bad' out)" 3
	exits 1 expire -x x@test
	erased
	secret | rnews
	erased
	cat "$NEWSARTS"/in.coming/bad/*[0-9a-f] | sed 's/^Date: xx/Date: 01/' | rnews -i
	same "$(newsexport -f ids | sort | xargs)" '<w@test> <y@test> <z@test>'
}

test_copies_that_come_later_are_not_set_aside() {
	new_site fir a
	exits 1 expire -x x@test
	echo 'max-article 1K' | set_conf
	{ secret && seq 400; } | rnews
	{ article y a | framed && printf '#! rnews 999\n' && secret; } | exits 65 rnews
	same "$(ls "$NEWSARTS/in.coming/bad")" ''
	{ { secret && seq 400; } | framed && { article w a && seq 400; } | framed; } | rnews
	erased
	set_conf </dev/null
	rnews "$NEWSARTS"/in.coming/bad/*
	same "$(newsexport -f ids | sort | xargs)" '<w@test> <y@test>'
}

test_its_line_leaves_the_queues() {
	new_site fir a b
	echo 'oak:all/all:F:' >"$NEWSCTL/sys"
	{ secret | framed && article z b | framed; } | rnews
	exits 0 expire -x x@test
	same "$(cat "$NEWSARTS/out.going/oak/togo")" b/1
}

# The command kills the rnews that runs it.
test_the_copy_that_a_command_feed_was_given() { # on packs
	new_site fir a
	printf '%s\n' 'oak:all/all::true' 'oak:all/all::kill -9 $PPID' >"$NEWSCTL/sys"
	secret | exits 137 rnews
	holders SECRET | grep -q out.going || fail 'no copy was left'
	exits 0 expire -x x@test
	erased
}

test_copies_that_wait() {
	filled_site
	touch "$NEWSARTS/in.coming/stop"
	secret | rnews
	{ article y a | framed && secret | framed && article w a | framed; } | rnews
	mkdir -p "$NEWSARTS/in.coming/posts"
	printf '#! post 1 <x@test>\n\nSubject: SECRET\n' >"$NEWSARTS/in.coming/posts/1"
	exits 0 expire -x x@test
	erased
	rm "$NEWSARTS/in.coming/stop"
	exits 0 rnews -U
	same "$(newsexport -f ids | grep -c .)" 23
	absent "$NEWSARTS/in.coming/bad"
}

test_a_copy_that_cannot_be_erased_is_named() {
	filled_site
	mkdir -p "$NEWSARTS/in.coming/bad"
	cd "$NEWSARTS/in.coming"
	{ echo '#! gunbatch' && secret | framed | gzip; } >./1
	articles 2 a | gzip >./2
	{ secret && article y a; } >bad/3
	{ secret | framed && articles 2 a; } >"$T/elsewhere"
	ln "$T/elsewhere" 4
	cd "$T"
	exits 75 expire -x x@test
	same "$(sed -n 's,.*may remain: .*in.coming/\([^ ]*\) .*,\1,p' err | xargs)" '1 4 bad/3'
	has 'text of y' "$NEWSARTS/in.coming/bad/3"
	has SECRET elsewhere
}

test_the_id_is_refused_before_anything_is_removed() {
	filled_site
	# The report of unknown IDs overfills the pipe, and so holds expire up.
	awk 'BEGIN { print "late@test"; for (i = 0; i < 4000; i++) print "unknown" i "@test" }' >ids
	{ expire -x - <ids 2>&1 || :; } | {
		read -r _
		article late a | rnews
		cat >/dev/null
	}
	has '<late@test> taken down' "$NEWSCTL/log"
}

test_on_a_full_disk() {
	small_disk "$T/disk" 4m
	export NEWSCTL="$T/disk/ctl" NEWSARTS="$T/disk/spool"
	newsinit -s "$STORE" fir >/dev/null
	newsgroup add a
	{ secret && awk 'BEGIN { for (i = 0; i < 9000; i++) print "more text" }'; } | rnews
	expire
	fill "$T/disk"
	exits 0 expire -x x@test
	erased
	has x@test "$NEWSCTL/takedowns"
}

run_cases files packs
