#!/bin/sh
# Three sites in a ring over TLS converge, though every program is killed.
. tests/lib/test.sh
. tests/lib/mock.sh

SITES='ash elm oak'
ROUNDS=6
EACH=150

# listen SITE [PORT]: start its server, in a process group of its own.
listen() {
	use_site "$1"
	: >"$1/listening"
	setsid nntpd -t "127.0.0.1:${2:-0}" >"$1/listening" 2>>"$1/said" </dev/null &
	echo $! >"$1/pid"
	await grep -q listening "$1/listening"
}

port() {
	sed 's/.*://' "$1/listening"
}

# kill_server SITE: the listener, and the process of each connection.
kill_server() {
	[ -s "$1/pid" ] || return 0
	read -r pid <"$1/pid"
	rm "$1/pid"
	kill -KILL "-$pid"
	wait "$pid" || :
}

new_member() {
	new_site "$1" misc.test misc.other
	certificate "$NEWSCTL" IP:127.0.0.1
	printf 'tls-certificate cert\ntls-key key\nfilter sh ./filter\n' | set_conf
	# It stops at the article that a file stop-ID names, until `stopped' is removed.
	cat >"$NEWSCTL/filter" <<-'EOF'
		while read -r line; do
			case $line in 'The text of '*) ;; *) continue ;; esac
			if [ -e "stop-${line##* }" ]; then
				mv "stop-${line##* }" stopped
				while [ -e stopped ]; do sleep 0.01; done
			fi
			echo accept
		done
	EOF
	at_exit "kill_server $1"
	listen "$1"
}

# join FROM TO
join() {
	use_site "$1"
	trust "$2/ctl/cert"
	echo "$2:all/all:f:" >"$NEWSCTL/sys"
	echo "$2 1M - batcher nocomp vianntp nntps://127.0.0.1:$(port "$2")" >"$NEWSCTL/batchparms"
	echo "127.0.0.1 - - $1" >"$2/ctl/nntp.access"
}

# upset SENDER RECEIVER VICTIM: part way through a stream, kill one of the two.
upset() {
	use_site "$1"
	articles $EACH misc.test,misc.other "$1$round-" | rnews
	: >"$2/ctl/stop-$1$round-$((round * EACH / ROUNDS))."
	batcher 2>>"$1/said" &
	sender=$!
	await test -e "$2/ctl/stopped"
	if [ "$3" = sender ]; then
		kill -KILL $sender
	else
		kill_server "$2"
		listen "$2" "$(port "$2")"
	fi
	rm "$2/ctl/stopped"
	! wait $sender || fail "$1 was not cut short"
}

test_the_ring_converges_across_kills() {
	need setsid
	for site in $SITES; do new_member "$site"; done
	join ash elm
	join elm oak
	join oak ash
	round=0
	while [ $((round += 1)) -le $ROUNDS ]; do
		victim=sender
		[ $((round % 2)) -eq 0 ] || victim=server
		upset ash elm $victim
		upset elm oak $victim
		upset oak ash $victim
	done

	for site in $SITES $SITES; do
		use_site "$site"
		batcher
	done
	for site in $SITES; do
		use_site "$site"
		exits 0 batcher -v
		has 'nothing is queued' out
		total=$((3 * ROUNDS * EACH))
		same "$(grep -c '^<' "$NEWSCTL/history") $(links)" "$total $((2 * total))" "at $site"
		same "$(cut -f 1 "$NEWSCTL/history" | sort | uniq -d)" '' "twice at $site"
		exits 0 newscheck
	done
}

run_cases files packs
