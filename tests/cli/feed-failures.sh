# One entry that fails holds up no other: in batcher's queues, and in commands'.
# shellcheck disable=SC2016
. tests/lib/test.sh
. tests/lib/batcher.sh

# A site whose sender refuses the articles named in $T/refused, and all while
# $T/down exists.  It counts its runs in $T/tries.
choosy_site() {
	feeding_site
	: >refused
	mock choosy <<-'EOF'
		echo >>"$T/tries"
		text=$(cat)
		[ ! -e "$T/down" ] || exit 1
		for id in $(cat "$T/refused"); do
			case $text in *"<$id@"*) echo "441 $id" >&2; exit 1 ;; esac
		done
		echo "$text" | keep
	EOF
	parms "oak 1 - ${1:-batcher} nocomp choosy"
}

post() {
	for id; do
		printf 'From: jo@example.org\nNewsgroups: misc.test\nSubject: s\nMessage-ID: <%s@test>\n\nText.\n' \
		    "$id" | HOME=$T inews -h
	done
}

test_posts_go_past_those_that_are_refused() {
	choosy_site post
	echo p1 p2 p4 >refused
	post p1 p2 p3 p4 p5
	exits 75 batcher
	same "$(sent)" ''
	exits 75 batcher -v
	has '441 p1' err
	has ' 3 left' out
	same "$(sent)" 'p3 p5'
	post p6
	echo p1 >refused
	exits 75 batcher
	same "$(sent)" 'p3 p5 p2 p4 p6'
	exits 0 batcher -d oak
	same "$(cat out)" 'oak: dropped 1 article'
	exits 0 batcher -v
	has 'nothing is queued' out
}

test_an_outage_costs_few_tries_and_keeps_the_order() {
	choosy_site
	touch down
	for lot in a b c d; do
		take 3 $lot
		: >tries
		exits 75 batcher
		[ "$(lines tries)" -le 4 ] || fail "$(lines tries) tries in one run"
	done
	rm down
	exits 0 batcher
	same "$(sent)" 'a1 a2 a3 b1 b2 b3 c1 c2 c3 d1 d2 d3'
	same "$(cd "${TOGO%/*}" && echo *)" 'togo togo.lock togo.sent'
}

test_old_failures_each_get_their_turn() {
	choosy_site
	touch down
	take 4
	for _ in 1 2 3; do exits 75 batcher; done
	rm down
	echo a1 a2 a3 >refused
	take 1 new
	for _ in 1 2 3; do exits 75 batcher; done
	same "$(sent)" 'new1 a4'
}

test_expire_spares_what_is_to_be_tried_again() {
	choosy_site
	echo a1 >refused
	take 2
	for _ in 1 2; do exits 75 batcher; done
	echo 'all x 1 -' >"$NEWSCTL/explist"
	exits 0 expire -n $(($(date +%s) + 2 * 86400))
	: >refused
	exits 0 batcher
	same "$(sent)" 'a2 a1'
}

test_an_article_that_cannot_be_read_holds_up_no_other() { # on files
	need_root
	need setpriv
	feeding_site
	take 3
	chown -R daemon elm sent
	chmod 0 "$NEWSARTS/misc/test/2"
	for _ in 1 2; do exits 75 batcher; done
	has 'misc/test/2.*Permission denied' err
	same "$(sent)" 'a1 a3'
	chmod 644 "$NEWSARTS/misc/test/2"
	exits 0 batcher
	same "$(sent)" 'a1 a3 a2'
}

test_an_import_is_never_taken_for_a_local_post() {
	feeding_site oak ash
	parms 'oak 1M - post nocomp keep' 'ash 1M - batcher nocomp keep'
	printf 'oak:all/all:f:\nash:all/all:Lf:\n' >"$NEWSCTL/sys"
	ARTICLE_PATH=not-for-mail article old misc.test | rnews -i
	ARTICLE_PATH='.POSTED!not-for-mail' article other misc.test \
	    'Injection-Info: far; posting-account=jo' | rnews -i
	printf '%s\n' 'misc/test/1' 'misc/test/2' >togo
	mkdir -p "${TOGO%/*}"
	mv togo "$TOGO"
	post p1
	exits 0 batcher
	same "$(sent oak),$(sent ash)" p1,p1
}

test_refill_finds_a_cross_post_under_its_second_link() { # on files
	feeding_site
	article one misc.test,misc.other | rnews
	batcher -d oak
	rm "$NEWSARTS/misc/other/1"
	batcher -r 1h oak
	batcher
	same "$(sent)" one
}

test_a_command_feed_goes_past_an_article_that_fails() { # on files
	new_site here a.b
	echo "gw:all::test %s != a/b/1 && echo %s >>$T/ran" >"$NEWSCTL/sys"
	articles 2 a.b | exits 0 rnews
	articles 1 a.b z | exits 0 rnews
	same "$(xargs <ran)" 'a/b/2 a/b/3'
}

test_a_command_that_hung_is_left_to_cron() { # on files
	new_site here a.b
	echo 'timeout 1' | set_conf
	echo "gw:all::echo %s >>$T/ran; [ -e $T/mended ] || sleep 20" >"$NEWSCTL/sys"
	for lot in a b c; do articles 1 a.b $lot | exits 0 rnews; done
	same "$(xargs <ran)" a/b/1
	touch mended
	exits 0 rnews -U
	articles 1 a.b d | exits 0 rnews
	same "$(xargs <ran)" 'a/b/1 a/b/1 a/b/2 a/b/3 a/b/4'
}

test_a_name_reaches_a_command_as_one_word() { # on files
	new_site here a.b 'a.*' -x.y 'a.$(x);'
	cat >"$NEWSCTL/sys" <<-EOF
		gw:all::printf '[%%s]' %s "%s" '%s' >>$T/ran; sh -c 'echo %s' >>$T/ran
	EOF
	n=0
	for group in a.b 'a.*' -x.y 'a.$(x);'; do
		n=$((n + 1))
		article $n "$group" | exits 0 rnews
	done
	for name in a/b/1 'a/*/1' ./-x/y/1 'a/$(x);/1'; do
		echo "[$name][$name][$name]$name"
	done | cmp - ran
}

# The reader starts only when rnews is done, so a lock would be held for ever.
test_a_reader_who_does_not_read_holds_no_lock() { # on files
	new_site here a.b c.d
	articles 1500 a.b | rnews
	rm "$NEWSARTS"/a/b/[0-9]*
	{ newscheck -v || :; } | {
		read -r _
		articles 1 c.d new | rnews &
		await grep -q c.d/1 "$NEWSCTL/history"
		cat >rest
		wait
	}
	[ "$(wc -c <rest)" -gt 70000 ] || fail 'too little output to fill a pipe'
	tail -n 1 rest | grep -q '^in all: '
}

test_a_slow_feed_holds_up_no_other() {
	feeding_site oak yew
	stalling_sender 1
	echo 'yew 1M - batcher nocomp keep' >>"$NEWSCTL/batchparms"
	take 1
	batcher -w 60 >said 2>&1 &
	batcher=$!
	at_exit ": >$T/go; kill $batcher 2>/dev/null; wait"
	await test -s sent/yew/1001
	take 1 b
	await test -s sent/yew/1002
	kill $batcher
	exits 75 wait $batcher
	same "$(sent oak),$(sent yew)" 'a1,a1 b1'
	await gone "$(cat stalled)"
}

test_what_an_earlier_release_left_to_retry_is_sent() {
	feeding_site
	take 5
	sed -n 1,2p "$TOGO" >"$TOGO.retry.work"
	sed -n 3,4p "$TOGO" >"$TOGO.work"
	sed 1,4d "$TOGO" >live
	mv live "$TOGO"
	for part in "$TOGO" "$TOGO.retry"; do
		printf 'tidings-sent 1 %020d\n' $(($(head -n 1 "$part.work" | wc -c))) >"$part.sent"
	done
	: >"$TOGO.failed"
	echo 'all x 0 -' >"$NEWSCTL/explist"
	echo 'min-free 0' >>"$NEWSCTL/news.conf"
	expire
	same "$(links)" 3
	exits 0 batcher
	same "$(sent)" 'a4 a5 a2'
	same "$(cd "${TOGO%/*}" && echo *)" 'togo togo.lock togo.sent'
}

test_lines_that_always_fail_cost_few_tries_and_delay_nothing() {
	choosy_site
	echo a1 a2 a3 >refused
	take 3
	for _ in 1 2 3; do exits 75 batcher; done
	for lot in b c d e; do
		take 2 $lot
		: >tries
		exits 75 batcher -v
		has ' 3 left' out
		same "$(lines tries)" 4 tries
	done
	same "$(sent)" 'b1 b2 c1 c2 d1 d2 e1 e2'
}

test_expire_takes_dead_lines_out_of_a_queue() {
	choosy_site
	parms 'oak 1 - batcher nocomp choosy'
	echo 'gw:all::exit 1' >>"$NEWSCTL/sys"
	echo 'spare-days 0' >>"$NEWSCTL/news.conf"
	printf '%s\n' 'misc.test x 0 -' 'all x never -' >"$NEWSCTL/explist"
	article first misc.other | rnews
	take 30
	article kept misc.other | rnews
	echo a1 >refused
	exits 75 batcher
	take 30 b
	article later misc.other | rnews
	exits 0 expire
	same "$(lines "$TOGO" "$TOGO.work")" 3
	same "$(lines "$NEWSARTS/out.going/gw/torun" "$NEWSARTS/out.going/gw/torun.work")" 3
	exits 0 batcher -v
	lacks skipped out
	same "$(sent)" 'first kept later'
}

run_cases files packs
