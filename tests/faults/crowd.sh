# Several rnews and nntpd, two batchers and an expire at once, each killed at random.
. tests/faults/site.sh

: "${ROUNDS:=60}"

# gamble NAME COMMAND...: kill it at some call, if it makes so many.
gamble() {
	trace=$T/trace.$1
	shift
	roll 60
	faulty -f kill -n $((random + 1)) "$T/disk" "$trace" "$@" || :
	status=$(sed -n '$s/^- exit //p' "$trace")
	[ "$status" = 137 ] || same "$status" 0 "$*"
	return "$status"
}

# Like uuxqt, it offers a batch until it is taken.  Each goes to two of three.
neighbour() {
	for round in $(seq "$ROUNDS"); do
		[ $((round % 3)) -ne "$1" ] || continue
		until gamble "rnews$1" rnews -h "up$1" <"$T/batch$round"; do look; done
	done
}

# A peer offers each article until it is answered for good.  All offer the first.
peer() {
	for round in $(seq "$ROUNDS"); do
		for id in "fed$round" "fed$round-$1"; do
			echo "TAKETHIS <$id@test>" && cat "$T/sent/$id" && printf '.\nDATE\n'
		done | sed 's/$/\r/' >"$T/script$1"
		until gamble "nntpd$1" nntpd <"$T/script$1" >"$T/said$1"; do look; done
		same "$(grep -c '^[24]39 ' "$T/said$1")" 2 answers
	done
}

# cron NAME COMMAND...
cron() {
	until [ -e "$T/enough" ]; do
		gamble "$@" || :
		sleep 0.02
	done
}

# start COMMAND...: in the background, with dice of its own.
start() {
	roll 1000000
	(random_state=$random && "$@") &
}

test_crowd() {
	lay_out
	old_site brief
	echo 'any - - up' >"$NEWSCTL/nntp.access"
	printf '%s\n' 'brief x 1-1-9999 -' 'all x never -' >"$NEWSCTL/explist"
	for round in $(seq "$ROUNDS"); do
		{
			send "one$round" a.b
			send "two$round" c.d,a.b
			offer "half$round" brief,a.b
			offer "brief$round" brief
			offer "doomed$round" a.b
			offer "cancel$round" a.b "Control: cancel <doomed$((round % ROUNDS + 1))@test>"
		} >"$T/batch$round"
		for id in "fed$round" "fed$round-0" "fed$round-1" "fed$round-2"; do
			send "$id" a.b >/dev/null
		done
		want filed "half$round" a.b oak,elm
		want gone "brief$round"
		want gone "doomed$round"
		want filed "cancel$round" control oak,elm
	done
	nightly="expire -C -n $((NOW + 2 * DAY))"

	senders='' others=''
	at_exit ": >$T/enough; wait"
	for n in 0 1 2; do
		for sender in neighbour peer; do
			start $sender $n
			senders="$senders $!"
		done
	done
	for job in 'batcher1 batcher' 'batcher2 batcher' "expire $nightly"; do
		# shellcheck disable=SC2086
		start cron $job
		others="$others $!"
	done
	for pid in $senders; do wait "$pid"; done
	: >"$T/enough"
	for pid in $others; do wait "$pid"; done

	for program in rnews nntpd batcher expire; do
		has 'exit 137' "$T/trace.$program"*
	done
	kills=$(cat "$T"/trace.* | grep -c 'exit 137')
	rnews -U
	batcher
	$nightly
	judge $((kills + 1))
	echo "# tried crowd random-kill $kills" >&3
}

run_cases 3>&1
