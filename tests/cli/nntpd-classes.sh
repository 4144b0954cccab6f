# nntpd: classes of connection, the options of a line, and restarts.
. tests/lib/test.sh
. tests/lib/nntpd.sh

public_site() {
	new_site here comp.a comp.bin misc.b
	logins ann
	setting 'nntp-clear-logins 127.0.0.0/8' "$@"
}

# idle NAME [LINE...]: say these, and stay until the server closes.
idle() {
	idle_name=$1
	shift
	printf '%s\n' "$@" DATE '@wait 111' "@run :>idle$idle_name" @closed |
		nntptalk ${FROM:+-f "$FROM"} "$AT" >"said$idle_name" &
	await test -f "idle$idle_name"
}

test_idle_readers_keep_out_neither_peers_nor_members() {
	public_site 'nntp-connections 2'
	access 'user:all all all -' '127.0.0.2 - - oak' 'any comp - -'
	serve
	idle 1
	idle 2
	talk 'GROUP comp.a'
	has '^480 Too many connections' said
	takethis a comp.a | FROM=127.0.0.2 talk
	codes '200 239'
	{ login ann; echo 'GROUP comp.a'; post comp.a; } | talk
	codes '200 381 281 211 340 240'
	idle 3 "$(login ann)"
	idle 4 "$(login ann)"
	login ann | talk
	codes '200 381 400'
	absent "$NEWSCTL/errlog"
}

test_the_oldest_that_waits_makes_way() {
	public_site 'nntp-address-connections 1'
	access 'any all - -'
	serve
	for i in $(seq 0 32); do idle "$i"; done
	{ login ann; echo 'GROUP comp.a'; } | talk
	codes '201 381 281 211'
	await grep -q '^400 ' said1
	lacks '^400 ' said0 said2
}

test_the_limits_of_a_line() {
	public_site 'nntp-address-connections 1' 'nntp-posts 1'
	access '127.0.0.2,127.0.0.3 - - oak connections=3 Address-Connections=2' \
	    '127.0.0.4 all all - posts=2 max-post=1K timeout=1'
	serve
	FROM=127.0.0.2
	idle 1
	idle 2
	talk @closed
	has '^400 Too many connections from your address' said
	FROM=127.0.0.3
	idle 3
	talk @closed
	has '^400 Too many connections;' said
	FROM=127.0.0.4
	{
		post comp.a "X-A: $(seq -s ' ' 200)" "X-B: $(seq -s ' ' 200)"
		post comp.a; post comp.a; post comp.a
		echo @closed
	} | talk
	codes '200 340 441 340 240 340 240 340 441'
	has ' : .*timed out' "$NEWSCTL/nntplog"
}

test_the_lines_of_a_peer_count_together() {
	public_site
	access '127.0.0.2 - - oak connections=1' '127.0.0.3 - - oak connections=1' 'any - - elm connections=1'
	serve
	FROM=127.0.0.2 idle 1
	FROM=127.0.0.3 talk @closed
	codes 400
	FROM=127.0.0.4 talk 'CHECK <a@test>'
	codes '201 238'
}

test_a_client_that_quits_and_does_not_read_still_counts() {
	[ "$(uname) $(getconf PAGESIZE)" = 'Linux 4096' ] || skip 'needs pipes of a known size'
	new_site here comp.a
	{ head -c 65536 /dev/zero && echo QUIT | nntpd; } | { await test -f counted && cat >late; } &
	await test -s "$NEWSCTL/nntplog"
	await sh -c 'sleep 0.2; newsstat | grep -q CONNECTED'
	: >counted
	wait $!
	has '^205 ' late
}

test_a_killed_connection_leaves_its_room() {
	new_site here comp.a
	setting 'nntp-connections 1'
	call
	await grep -q '^200' heard
	nntpd </dev/null >said
	codes 400
	cut_off
	nntpd </dev/null >said
	codes 200
}

test_bad_options_name_their_line() {
	new_site here
	for option in conections=5 connections=0 'posts=1 posts=2' timeout=1m password= \
	    groups=comp 'connections 5' 'max-post=9G'; do
		access '# A remark' "any all all - $option"
		exits 1 newscheck
		has '^damage: .*nntp.access:2: ' out
	done
	access 'user:all - - oak password=oak'
	exits 1 newscheck
	access '192.0.2.7 - - oak password=oak' '192.0.2.7 all - -'
	exits 0 newscheck
	has 'oak has no password' out
	lacks 'never reached' out
}

test_a_peer_is_held_to_its_groups() {
	public_site
	access 'any - - oak groups=~comp.*, @comp.bin'
	printf '%s\n' ash:comp/all:f: yew:misc/all:f: >"$NEWSCTL/sys"
	{ takethis a misc.b; takethis b comp.a,misc.b; takethis c comp.a,comp.bin; } | say
	codes '439 239 439'
	has 'the peer may not feed' said
	has '^<b@test>.*	comp.a/1$' "$NEWSCTL/history"
	present "$NEWSARTS/out.going/ash/togo"
	for feed in ash yew; do batcher -r 1d $feed; done
	same "$(lines "$NEWSARTS/out.going/ash/togo")" 2
	absent "$NEWSARTS/out.going/yew/togo"
	access 'any - - elm'
	{ takethis a misc.b; takethis c comp.a,comp.bin; } | say
	codes '239 239'
}

test_a_peer_needs_its_host_and_its_password() {
	public_site
	echo hush | newspasswd oak
	access 'user:all all all -' '127.0.0.2 - - oak password=oak'
	serve
	feed() {
		talk 'CHECK <a@test>' "AUTHINFO USER $1" "AUTHINFO PASS $2" 'CHECK <a@test>' 'GROUP comp.a'
	}
	feed oak hush
	codes '200 502 381 481 502 480'
	FROM=127.0.0.2
	feed oak secret
	codes '200 480 381 481 480 480'
	for name in oak whoever ann; do
		feed $name hush
		codes '200 480 381 281 238 502'
	done
	feed ann secret
	codes '200 480 381 281 502 211'
}

test_a_clear_password_opens_no_other_login() {
	new_site here comp.a
	logins ann
	echo hush | newspasswd oak
	access 'user:all all all -' '127.0.0.2 - - oak clear-password=oak' '127.0.0.3 - - elm password=oak'
	serve
	{ login ann; printf '%s\n' 'AUTHINFO USER x' 'AUTHINFO PASS hush' 'CHECK <a@test>'; } | FROM=127.0.0.2 talk
	codes '200 381 481 381 281 238'
	FROM=127.0.0.3 talk 'AUTHINFO USER oak'
	codes '200 483'
}

test_a_quota_leaves_cancels_alone() {
	grep -q 'NEWS_CANLOCK 1' "$B/config.h" || skip 'built without libcanlock'
	public_site 'nntp-posts 1'
	(umask 077 && seq 100 >"$NEWSCTL/secret")
	{
		login ann
		post comp.a 'Message-ID: <a@test>'
		post comp.a
		post comp.a 'Control: cancel <a@test>' 'Message-ID: <c@test>'
		echo 'STAT <a@test>'
		post comp.a 'Control: cancel <a@test>'
		post comp.a 'Control: cancel <c@test>'
	} | say
	codes '381 281 340 240 340 441 340 240 430 340 441 340 441'
}

test_a_restart_drops_no_reader_and_forgets_none() {
	new_site here comp.a
	setting 'nntp-connections 1'
	serve
	printf '%s\n' '@wait 200' '@run :>early; until [ -f restarted ]; do sleep 0.05; done' \
	    'GROUP comp.a' '@wait 211' '@run :>late' @closed | nntptalk "$AT" >reader &
	reader=$!
	await test -f early
	kill -s USR1 "$SERVER"
	wait "$SERVER"
	serve -l "$AT"
	talk @closed
	codes 400
	: >restarted
	await test -f late
	stop_server
	wait $reader
	mv reader said
	codes '200 211 400'
}

test_a_listener_trusts_no_record_from_before_its_start() {
	new_site here comp.a
	access 'any all - up'
	article old comp.a | rnews
	cp -a here before
	call
	taken a comp.a
	lose_cache
	serve
	talk 'STAT <a@test>'
	codes '201 223'
}

run_cases
