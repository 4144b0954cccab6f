#!/bin/sh
# Replicas behind a real HAProxy, and a replica of a real INN.
#
# The storm lasts $STORM_SECONDS; make soak gives it longer.
. tests/lib/test.sh
. tests/lib/nntpd.sh
. tests/lib/replica.sh
. tests/lib/inn.sh

# keep NAME SITE COMMAND...: run it again whenever it ends, until the case does.
# Each run has a process group of its own, whose number is in NAME.pid.
keep() {
	kept=$1
	shift
	(
		use_site "$1"
		shift
		while [ ! -f "$T/over" ]; do
			setsid "$@" >>"$T/$kept.log" 2>&1 &
			echo $! >"$T/$kept.pid"
			wait $! || :
			rm "$T/$kept.pid"
			sleep 0.05
		done
	) 2>/dev/null &
	at_exit "end_kept $kept $!"
}

kill_kept() {
	! killed=$(cat "$T/$1.pid" 2>/dev/null) || kill -s KILL -- "-$killed" 2>/dev/null || :
}

end_kept() {
	: >"$T/over"
	sleep 0.1
	kill_kept "$1"
	wait "$2"
}

random() {
	echo $(($(od -An -N2 -tu2 /dev/urandom) % $1))
}

# offer_until_taken FILE: TAKETHIS commands, for the primary.
offer_until_taken() {
	until nntptalk "127.0.0.1:$OAK" <"$1" >"$1.said" 2>&1 &&
	    [ "$(grep -c '^[24]39 ' "$1.said")" -eq "$(grep -c ^TAKETHIS "$1")" ]; do
		sleep 0.05
	done
}

feed() {
	round=0
	until [ -f calm ]; do
		round=$((round + 1))
		{
			crossing 40 "r$round-" | streamed
			[ $round -lt 3 ] || takethis "c$round" a.one "Control: cancel <r$((round - 2))-7@test>"
		} >offers
		offer_until_taken offers
		[ $((round % 20)) -ne 4 ] || at oak expire -x "<r$((round - 3))-9@test>"
		sleep 0.1
	done
	echo $round >rounds
}

# A newsreader, which is at another replica in each call.  It is shown all from
# its mark to the group's high mark, and moves its mark there.
read_group() {
	mark=$(cat "mark.$1" 2>/dev/null || echo 0)
	printf 'GROUP %s\nOVER %s-\nQUIT\n' "$1" $((mark > 20 ? mark - 20 : 1)) |
		nntptalk -f 127.0.0.9 "127.0.0.1:$FRONT" >session 2>&1 || return 0
	high=$(awk '$1 == 211 && $5 ~ /^a/ { print $4 }' session)
	grep -q '^205 [A-Z]' session && grep -Eq '^(224|423) [A-Z]' session && [ -n "$high" ] || return 0
	awk -F '\t' -v group="$1" 'NF > 7 { print group "/" $1, $5 }' session >>shown
	[ "$high" -le "$mark" ] || echo "$high" >"mark.$1"
}

read_on() {
	until [ -f calm ]; do
		for group in a.one a.two a.three; do read_group $group; done
		sleep 0.05
	done
}

# The configuration of the guide, with our addresses.
configure_haproxy() {
	step doc/replicas.md haproxy
	sed -e "s/bind :119/bind 127.0.0.1:$FRONT/; s/leastconn/roundrobin/" \
	    -e "s/192.0.2.11:119/127.0.0.1:$ELM inter 200/" \
	    -e "s/192.0.2.12:119/127.0.0.1:$ASH inter 200 no-send-proxy-v2 send-proxy/" \
	    haproxy.cfg >ours.cfg
	lacks '192\.0\.2|:119' ours.cfg
}

test_a_reader_is_moved_while_all_are_killed() {
	need haproxy setsid
	OAK=${FIRST_PORT:-$(inn_free_port)}
	ELM=$((OAK + 1)) ASH=$((OAK + 2)) FRONT=$((OAK + 3)) PRIMARY=nntp://127.0.0.1:$OAK
	new_site oak a.one a.two a.three
	access '127.0.0.1 all all far replica'
	setting 'cancels all'
	keep oak oak nntpd -l "127.0.0.1:$OAK"
	for replica in elm:$ELM ash:$ASH; do
		name=${replica%:*}
		new_replica "$name"
		PROXY_ADDRESS=127.0.0.1 step doc/replicas.md proxy
		access '127.0.0.9 all all -'
		keep "$name" "$name" nntpd -l "127.0.0.1:${replica#*:}"
		keep "$name-pull" "$name" nntppull -w 1
	done
	configure_haproxy
	keep haproxy oak haproxy -db -f ours.cfg

	at_exit ': >calm'
	feed &
	feeder=$!
	read_on &
	reader=$!
	end=$(($(date +%s) + ${STORM_SECONDS:-12})) kills=0
	while [ "$(date +%s)" -lt $end ]; do
		sleep "0.$((10 + $(random 60)))"
		set -- oak elm ash elm-pull ash-pull haproxy
		shift "$(random 6)"
		kill_kept "$1"
		kills=$((kills + 1))
	done
	: >calm
	wait $feeder
	wait $reader

	at oak rnews -U
	for name in elm ash; do
		await at $name nntppull
		alike oak $name
		at $name newscheck
		has '127\.0\.0\.9' "$T/$name/ctl/nntplog"
		has '^<r1-9@test>' "$T/$name/ctl/takedowns"
	done
	lacks '^[^!]*<r1-7@test>' contents.1
	for group in a.one a.two a.three a.one a.two a.three; do read_group $group; done
	same "$(sort -u shown | cut -d ' ' -f 1 | uniq -d)" '' 'numbers that meant two articles'
	grep '^a\.' contents.1 >links
	same "$(sort -u shown | comm -13 - links | head)" '' 'articles that the reader missed'
	echo "# $kills kills, $(cat rounds) rounds, $(lines links) links" >&3
}

to_inn() {
	inn_run "$INN" rnews -N
	inn_flush "$INN"
}

# Each "GROUP/NUMBER ID" that a server's overview has, and each article.
served() {
	for group in a.one a.two a.three control.cancel; do
		printf 'MODE READER\n@wait 20\n@wait 20\nGROUP %s\nOVER 1-\nQUIT\n@closed\n' $group |
			nntptalk "$1" | awk -F '\t' -v group=$group 'NF > 7 { print group "/" $1, $5 }'
	done | sort >"$2"
	{
		printf 'MODE READER\n@wait 20\n@wait 20\n'
		awk '{ print "ARTICLE", $2 }' "$2" | sort -u
		printf 'QUIT\n@closed\n'
	} | nntptalk "$1" | grep -Ev '^2(0[015]|20) ' >"$2.text"
}

# inn_primary MARKS: start INN at $inn_at, with three groups that have these marks.
inn_primary() {
	need_root
	inn_fetch || skip 'INN cannot be fetched'
	INN=$T/inn
	printf "%s $1 y\n" a.one a.two a.three >active
	inn_configure "$INN" oak active
	inn_readers "$INN"
	inn_set "$INN" docancels all
	at_exit "inn_stop $INN"
	inn_at=127.0.0.1:$(inn_run "$INN" innconfval port)
	inn_start "$INN"
}

test_follows_inn_and_takes_its_place() {
	inn_primary '700 701'
	crossing 600 a | to_inn

	use_site fir
	INN_URL=nntp://$inn_at step doc/moving-in.md inn-follow
	{
		crossing 60 b
		article c1 a.one 'Control: cancel <a5@test>' | framed
		article c2 a.one 'Supersedes: <a6@test>' | framed
	} | to_inn
	inn_run "$INN" ctlinnd -s newgroup b.new m
	post a.two 'Message-ID: <mine@test>' | say
	codes '340 240'
	await sh -c 'nntppull && newshist "<mine@test>"'
	gone a5
	gone a6
	has '^b\.new .* m$' "$NEWSCTL/active"
	serve
	served "$inn_at" theirs
	served "$AT" ours
	[ "$(lines ours)" -gt 660 ]
	diff theirs ours
	cmp theirs.text ours.text
	post a.two 'Control: cancel <b1@test>' | say
	has '^441 437 you may cancel' "$T/said"

	# Even what INN takes after the last round keeps its numbers to itself.
	step doc/moving-in.md inn-promote
	crossing 60 late | to_inn
	crossing 60 own | rnews
	served "$inn_at" theirs
	served "$AT" ours
	has '<own1@test>' ours
	same "$(sort -u theirs ours | cut -d ' ' -f 1 | uniq -d)" '' 'numbers that meant two articles'
	exits 0 newscheck

	inn_stop "$INN"
	INN_DB=$INN/db step doc/moving-in.md inn-back
	cp active.inn "$INN/db/active"
	inn_start "$INN"
	to_inn <back.batch
	served "$inn_at" theirs
	has '<own1@test>' theirs
	same "$(sort -u theirs ours | cut -d ' ' -f 1 | uniq -d)" '' 'numbers that meant two articles'
}

test_stops_when_inn_has_lost_its_spool() { # on packs
	inn_primary '0 1'
	PRIMARY=nntp://$inn_at
	crossing 300 a | to_inn
	new_replica fir
	nntppull
	inn_run "$INN" ctlinnd -s cancel "$(awk '$1 == "last" { print $3 }' "$NEWSCTL/replica")"
	exits 0 nntppull
	find "$(inn_run "$INN" innconfval patharticles)/a" -name '[0-9]*' -exec rm {} +
	exits 78 nntppull
	has 'has lost its spool.*none of our' err
	holds a1
}

exec 3>&1
run_cases files packs
