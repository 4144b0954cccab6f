# newsstat: the screen, the JSON and monitoring.
. tests/lib/newsstat.sh

# The bars' counts, on one line.
bars() {
	newsstat "$@" | sed '1,/^DAY/d' | cut -c 1-14 | awk 'NF { print $3 }' |
	    paste -sd ' ' -
}

fits_a_screen() {
	awk 'length > 80 || NR > 23 || /[^ -~]/ { print; bad = 1 } END { exit bad }' "$1"
}

test_screen() { # on files
	busy_site
	age 3.1 "$NEWSARTS/a/2"
	snapshot >before
	exits 0 newsstat
	snapshot | cmp - before
	has '^fir since .*: 7 filed \(1 as junk\), 5 refused$' out
	has '^up +5 +0 +2 +duplicate +3$' out
	has '^down +2 +3 +0 +no subscribed groups in +2$' out
	has '^oak +6 +[0-9]+ +3d! +a +5$' out
	has '^ash +1 +0 +[0-9]+s ' out
	has '^elm +0 ' out
	has "^$(stamp 0 '%b %e') +7 #{23} " out
	fits_a_screen out
}

test_a_new_site() {
	new_site fir a
	echo 'min-free 0' | set_conf
	exits 0 newsstat
	has 'nothing is logged' out
	exits 0 newsstat -m
	same "$(cat out err)" ''
	same "$(ls "$NEWSCTL" | paste -sd ' ' -)$(ls "$NEWSARTS")" 'active news.conf whoami'
}

test_json() {
	need jq
	busy_site
	newsstat -j >json
	same "$(jq -c '[.version, .site, .log.filed, .log.junked, .days[0].date]' json)" \
	    "[1,\"fir\",7,1,\"$(stamp 0 %Y-%m-%d)\"]"
	same "$(jq -c '[.neighbours[] | [.name, .filed, .duplicate, .refused]]' json)" \
	    '[["up",5,0,2],["down",2,3,0]]'
	same "$(jq -c '.feeds | map({(.name): .count}) | add | [.oak, .elm, .ash]' json)" '[6,0,1]'
	same "$(jq -c '[.groups[0], .attention]' json)" '[{"name":"a","articles":5},[]]'
}

test_largest_groups_are_counted_not_guessed() {
	new_site fir a b c
	articles 9 a | rnews
	articles 4 b b | rnews
	articles 3 c c | rnews
	for i in 2 3 4 5 6 7 8; do expire -x "a$i@test"; done
	exits 0 newsstat -n 2
	same "$(grep -A 3 LARGEST out | cut -c 42- | sed 1d | tr -s ' \n' ' ')" 'b 4 c 3 '
}

test_days_of_a_log_with_no_years() {
	new_site fir a
	# The same dates come twice; a slow writer adds to a day that is over.
	{
		for d in -368 -367 -366 -365 -364 -250 -100; do logged $d 9; done
		logged -3 4
		logged -1 1
		logged 0 2
		logged -1 1
	} >"$NEWSCTL/log"
	same "$(bars -d 5)" '0 4 0 2 2'
	same "$(bars -d 101 | cut -d ' ' -f 1,2)" '9 0'
	# A log that stopped a year ago has nothing for this week.
	{ logged -367 1; logged -366 1; } >"$NEWSCTL/log"
	age 366 "$NEWSCTL/log"
	same "$(bars -d 3)" '0 0 0'
}

test_rotated_logs() {
	new_site fir a
	logged -2 5 >log.2
	logged -1 3 >log.1
	logged 0 1 >"$NEWSCTL/log"
	same "$(bars)" 1
	cp log.1 "$NEWSCTL"
	same "$(bars)" '3 1'
	same "$(bars - log.1 "$NEWSCTL/log" <log.2)" '5 3 1'
	gzip log.2
	same "$(bars log.2.gz)" '5 0 0'
	cp log.2.gz "$NEWSCTL"
	logged -3 7 >"$NEWSCTL/log.10"
	logged -3 1 >"$NEWSCTL/log.11.saved"
	logged -4 2 >"$NEWSCTL/log-$(stamp -4 %Y%m%d)"
	same "$(bars)" '2 7 5 3 1'
	age 11 "$NEWSCTL"/log-*
	same "$(bars)" '7 5 3 1'
	# A copy that is cut short withholds no other.
	head -c 20 log.2.gz >"$NEWSCTL/log.2.gz"
	exits 65 newsstat
	has 'log.2.gz' err
	same "$(bars)" '7 0 3 1'
}

test_any_log_in_bounded_memory() {
	need jq
	new_site fir a
	{
		printf 'Jan  1 00:00:00.000 a"\\\033[2J\377\303\251 - <x> b"\\\001\000c\n'
		printf 'Feb 99 x\n\n\000\n'
		awk 'BEGIN { for (i = 0; i < 300000; i++) printf \
		    "Jan  1 00:00:00.000 %050d - <x> %050d\n", i, i }'
	} >"$NEWSCTL/log"
	newsstat >screen
	fits_a_screen screen
	has '^\(all others\) +0 +0 299997 ' screen
	newsstat -j >json
	same "$(jq -c '[.log.refused, .log.unreadable_lines, (.neighbours | length),
	    .other_neighbours.refused, .other_refusals]' json)" \
	    '[300001,3,10000,290001,290001]'
	same "$(jq -r '.neighbours[-1].name' json)" \
	    "$(printf 'a"\\\\x1b[2J\\xff\303\251')"
}

test_monitoring_trouble() {
	busy_site
	exits 0 newsstat -m
	ARTICLE_DATE=garbled article bad a | rnews
	echo 'Jan  1 00:00:00.000 trouble' >"$NEWSCTL/errlog"
	exits 1 newsstat -m
	has '/errlog was added to [0-9]+s ago' out
	has '/in.coming/bad was added to' out
	exits 1 newsstat -m -j
	has '"bad":\{"readable":true,"count":1,' out
	exits 0 newsstat -m -e off -b off
	age 1.5 "$NEWSCTL/errlog" "$NEWSARTS"/in.coming/bad/*
	exits 0 newsstat -m
	exits 1 newsstat -m -e 37h
	same "$(lines out)" 1
	exits 1 newsstat -m -b 1.6d
	has 'bad was added to 36h ago' out
	exits 64 newsstat -m -e 5
}

test_monitoring_work_that_waits() { # on files
	busy_site
	mkdir -p "$NEWSARTS/in.coming"
	touch "$NEWSARTS/in.coming/stop"
	article late a | rnews
	exits 0 newsstat -m
	age 0.1 "$NEWSARTS"/in.coming/[0-9]*
	age 3.1 "$NEWSARTS/a/1" "$NEWSARTS/out.going/ash/togo"
	exits 1 newsstat -m
	has '^1 waiting in in.coming, the oldest for 2h; in.coming/stop has paused' out
	has '^6 queued for oak, the oldest for 3d$' out
	has '^1 queued for ash, the oldest for 3d$' out
	exits 0 newsstat -m -i 150m -q 4d
	echo 'min-free 100' | set_conf
	exits 1 newsstat -m -i off -q off
	has 'less than 100% free' out
}

test_monitoring_a_silent_peer() {
	busy_site
	access '192.0.2.1 - - yew' '192.0.2.2 - - yew'
	exits 0 newsstat -m
	age 3 "$NEWSCTL/nntp.access"
	exits 1 newsstat -m
	same "$(cat out)" 'nothing has come from yew for at least 2d'
	logged -3.5 1 '192.0.2.1 - yew refused=9 : quit' >"$NEWSCTL/nntplog.1"
	exits 1 newsstat -m
	same "$(cat out)" 'nothing has come from yew for 3d'
	exits 0 newsstat -m -s 4d
	exits 0 newsstat -m -s off
	article new a | rnews -h yew
	exits 0 newsstat -m

	# Of the sites that we feed, elm sent daily, and oak not at weekends.
	for d in -10 -9 -8 -7 -6 -5 -4; do
		logged $d 1
		[ $d -lt -8 ] || logged $d 1 'oak + <x>'
	done >"$NEWSCTL/log.1"
	exits 1 newsstat -m
	has '^nothing has come from elm for [34]d$' out
	same "$(lines out)" 1
}

test_monitoring_damage_until_it_is_mended() {
	busy_site
	logged -9 1 'damage: a/1 is empty; run newscheck -r' | gzip >"$NEWSCTL/errlog.2.gz"
	logged -3 1 'batcher: other trouble' >"$NEWSCTL/errlog.1"
	exits 1 newsstat -m -e off
	has '^damage was met [89]d ago; run newscheck -r$' out
	newscheck -r
	exits 0 newsstat -m
	logged 0.001 1 'damage: more' >"$NEWSCTL/errlog"
	exits 1 newsstat -m -e off
}

test_monitoring_damage_that_only_newscheck_meets() {
	busy_site
	echo 'no such rule' >"$NEWSCTL/rules"
	exits 1 newscheck
	rm "$NEWSCTL/rules"
	exits 0 newsstat -m
	echo garbled >>"$NEWSCTL/history"
	exits 1 newscheck
	exits 1 newsstat -m -e off
	has '^damage was met ' out
	newscheck -r
	exits 0 newsstat -m -e off
}

test_monitoring_the_certificate() {
	busy_site
	need faketime
	use_tls
	exits 0 newsstat -m
	faketime -f -43h sh -c '. "$TOP/tests/lib/nntpd.sh"; T=$1; certify' sh "$T"
	exits 1 newsstat -m
	has 'cert\.pem: the certificate runs out within [56] hours' out
	need_root
	chown -R 65534 "$NEWSCTL" "$NEWSARTS"
	chown 0 "$NEWSCTL/cert.pem"
	chmod 600 "$NEWSCTL/cert.pem"
	exits 1 newsstat -m
	has 'cert\.pem' out
	need setpriv
	cp "$B/bin/newsstat" .
	serve
	exits 1 setpriv --reuid 65534 --regid 65534 --clear-groups ./newsstat -m
	has '^the certificate that nntpd serves is near its end' out
	stop_server
	certify
	serve
	exits 0 setpriv --reuid 65534 --regid 65534 --clear-groups ./newsstat -m
}

test_monitoring_held_articles() {
	busy_site
	echo 'hold all body wait' >"$NEWSCTL/rules"
	article wait a | rnews
	exits 0 newsstat -m
	age 2.1 "$NEWSARTS"/on.hold/*
	exits 1 newsstat -m
	same "$(cat out)" '1 held for a moderator, the oldest for 2d; see newsmod held'
	exits 0 newsstat -m -w 3d
	newsstat | has 'held articles +1 .* 2d!$'
}

test_monitoring_the_server() {
	busy_site
	# As from inetd.
	say DATE
	exits 0 newsstat -m
	serve
	exits 0 newsstat -m
	newsstat | has '^nntpd is listening, and nobody is connected$'
	stop_server
	exits 1 newsstat -m
	has '^nntpd is not listening; ' out
	exits 0 newsstat -p
	has '^tidings_listener_up 0$' out
	has '^tidings_attention\{kind="server"\} 1$' out
	rm "$NEWSCTL/nntp.connections"
	exits 0 newsstat -m
}

test_who_is_connected() {
	need jq
	busy_site
	access 'any - - yew'
	age 3 "$NEWSCTL/nntp.access"
	call
	await grep -q '^20' heard
	exits 0 newsstat
	has '^yew +peer +(127\.0\.0\.1|::1) +[0-9]+s$' out
	same "$(newsstat -j | jq -c '[.listener, (.connected[] | .class, .user, .peer, .pid)]')" \
	    "[\"none\",\"peer\",null,\"yew\",$CALL]"
	newsstat -p | has '^tidings_connections\{class="peer"\} 1$'
	exits 0 newsstat -m
	if [ "$(id -u)" -eq 0 ] && command -v setpriv >/dev/null; then
		cp "$B/bin/newsstat" .
		exits 0 setpriv --reuid 65534 --regid 65534 --clear-groups ./newsstat -j
		has '"listener":null,"connected":\[\]' out
	fi
	cut_off
	newsstat | lacks CONNECTED
}

test_a_connected_login_stays_text() {
	need jq
	busy_site
	logins annie
	call
	login annie >&8
	await grep -q '^281' heard
	# No such login can be made, so it is written over the record.
	at=$(grep -abo annie "$NEWSCTL/nntp.connections" | cut -d : -f 1)
	printf %s "$EVIL" | dd of="$NEWSCTL/nntp.connections" bs=1 seek="$at" conv=notrunc 2>/dev/null
	newsstat >screen
	has '^<script>.* login ' screen
	fits_a_screen screen
	same "$(newsstat -j | jq -r '.connected[0].user')" '<script>"\},x="'\''&\x1b[2J\xff'
	{ newsstat -p && newsstat -H; } >public
	lacks 'script>' public
	hang_up
}

test_bad_settings_withhold_nothing_else() {
	busy_site
	echo 'oak:all:Z:' >"$NEWSCTL/sys"
	exits 78 newsstat
	has 'sys:1' err
	has '^up +5 ' out
	exits 78 newsstat -m
}

test_any_user_and_no_lock() {
	need_root
	need setpriv flock
	use_site fir
	newsinit fir >/dev/null
	echo 'min-free 0' | set_conf
	newsgroup add a
	articles 2 a | rnews
	ARTICLE_DATE=garbled article bad a | rnews
	cp "$B/bin/newsstat" .
	exits 0 flock "$NEWSCTL/LOCK" setpriv --reuid 65534 --regid 65534 \
	    --clear-groups ./newsstat
	has '^up +2 +0 +1 ' out
	has 'in.coming/bad +1 ' out
	same "$(cat err)" ''
}

run_cases files packs
