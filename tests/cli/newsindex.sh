# The word index follows the site, forgets what must go, and mends itself.
. tests/lib/search.sh

indexes() {
	same "$(newsindex -v -s 4)" "$1"
}

# No other word starts as these do, so the index would have them whole.
in_index() {
	cat "$NEWSARTS"/words.d/* | grep -aq "$1"
}

erased() {
	! in_index "$1" || fail "$1 is still in the index"
}

test_it_costs_only_what_is_new() {
	search_site a b
	indexes '0 articles indexed, 0 dropped'
	articles 3 b b | rnews
	articles 9 a | rnews
	indexes '12 articles indexed, 0 dropped'
	indexes '0 articles indexed, 0 dropped'
	mv "$NEWSARTS/words.d" aside
	rules 'b x 0 -' 'all x never -'
	expire -C
	absent "$NEWSARTS/words.d"
	mv aside "$NEWSARTS/words.d"
	saying new text
	same "$(found group:b)" ''
	same "$(found 'b*' OR new OR a9)" 'a9 new'
	indexes '1 article indexed, 3 dropped'
	mkhistory
	indexes '0 articles indexed, 0 dropped'
	exits 0 newscheck
	lacks words out
}

test_a_takedown_leaves_no_word() {
	search_site a
	articles 5 a | rnews
	saying bad yqxjkw
	articles 5 a c | rnews
	newsindex -s 4
	in_index qxjkw
	exits 0 expire -x bad@test
	same "$(cat err)" ''
	erased qxjkw
	same "$(found text | wc -w | tr -d ' ')" 10
	indexes '0 articles indexed, 0 dropped'
}

test_nor_does_the_takedown_of_what_has_expired() {
	search_site a b
	saying bad yqxjkw
	articles 3 b | rnews
	newsindex
	rules 'a x 0 -' 'all x never -'
	expire
	in_index qxjkw
	same "$(found yqxjkw)" ''
	expire -x bad@test
	erased qxjkw
}

test_a_cancel_is_obeyed_at_once_and_erased_by_expire() {
	search_site a control
	echo 'cancels all' | set_conf
	saying bad 'yqxjkw apple'
	saying good apple
	newsindex
	article c a 'Control: cancel <bad@test>' | rnews
	same "$(found apple)" good
	newsindex
	expire
	erased qxjkw
	same "$(found apple)" good
}

test_without_newsindex_expire_removes_the_index() {
	search_site a
	saying bad yqxjkw
	saying good apple
	newsindex
	cp "$B/bin/expire" .
	echo "path $T" | set_conf
	exits 0 ./expire -x bad@test
	has 'the word index is removed' err
	erased qxjkw
	same "$(found apple)" good
}

test_a_restored_article_is_there_once() {
	search_site a b
	article both a,b | rnews
	newsexport >backup
	rules 'a x 0 -' 'all x never -'
	newsindex
	expire
	same "$(found group:a)" ''
	rnews -i -r -k backup
	same "$(found both)" both
	newsindex
	same "$(found group:a)" both
	same "$(found both)" both
}

test_damage_gives_no_wrong_answer_and_is_mended() { # on packs
	search_site a
	saying one yqxjkw
	newsindex
	index=$NEWSARTS/words.d/index
	cp "$index" sound
	word=$(grep -abo qxjkw sound | sed 's/:.*//; q')
	for place in 0 17 60 110 "$word" $(seq 4196 4096 "$(wc -c <sound)") cut; do
		cp sound "$index"
		if [ "$place" = cut ]; then
			head -c 20000 sound >"$index"
		else
			printf '\252' | dd of="$index" bs=1 seek="$place" conv=notrunc 2>/dev/null
		fi
		if newsfind -f ids yqxjkw >out 2>err; then
			same "$(cat out)" '<one@test>'
		else
			has 'damaged.*newsindex' err
		fi
		exits 0 newsindex
		has 'made again' err
		same "$(found yqxjkw)" one
	done
	rm "$index"
	same "$(found yqxjkw)" one
	indexes '1 article indexed, 0 dropped'
}

test_damage_that_leaves_the_time_alone_is_mended_once_met() { # on packs
	search_site a
	saying one yqxjkw
	newsindex
	index=$NEWSARTS/words.d/index
	cp -p "$index" sound
	printf X | dd of="$index" bs=1 seek="$(grep -abo qxjkw sound | sed 's/:.*//; q')" conv=notrunc 2>/dev/null
	touch -r sound "$index"
	exits 75 newsfind yqxjkw
	exits 0 newsindex
	same "$(found yqxjkw)" one
}

test_a_lost_article_is_reported_and_tried_again() { # on files
	search_site a
	articles 2 a | rnews
	mv "$NEWSARTS/a/1" lost
	exits 65 newsindex
	mv lost "$NEWSARTS/a/1"
	same "$(found text)" 'a1 a2'
	indexes '1 article indexed, 0 dropped'
}

test_the_core_links_none_of_its_libraries() { # on files
	[ -z "${EMULATED-}" ] || skip 'ldd cannot read the programs'
	need_search
	need ldd
	ldd "$B/bin/newsindex" >linked
	has sqlite linked
	for program in rnews batcher expire nntpd; do ldd "$B/bin/$program"; done >linked
	lacks 'sqlite|gmime|glib|microhttpd' linked
	# rnews starts for each batch, and OpenSSL takes a millisecond to load.
	if ldd "$B/bin/newsimport" | grep -q libssl; then
		skip 'this linker keeps libraries that are not needed'
	fi
	ldd "$B/bin/rnews" >linked
	lacks libssl linked
}

run_cases files packs
