# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# The cases over NNTP.  For them, a file in bench/sides also defines:
#
#	site_serve	listen on 127.0.0.1, and set $feed_port and $read_port
#	site_settle	write out what the server holds back
#
# The scripts for bench/client are in $scripts.

window=1000
server=
holder=
peers='1 2 3 4 5 6 7 8'

# commands TAKETHIS|IHAVE|POST BATCH: print the commands that send it.
commands() {
	awk -v verb="$1" 'function send() {
		if (id != "")
			printf "%s\r\n%s.\r\n", verb == "POST" ? verb : verb " " id, text
		id = text = ""
	}
	/^#! rnews / { send(); next }
	id == "" && $1 == "Message-ID:" { id = $2 }
	verb == "POST" && id == "" && ($1 == "Path:" || $1 == "Date:") { next }
	{ text = text (/^\./ ? "." : "") $0 "\r\n" }
	END { send() }' "$2"
}

# make_offers NAME FIRST COUNT COMMAND: a batch, and the script that sends it.
make_offers() {
	make_batch "$usual" "$1" "$2" $(($3 / SHRINK))
	commands "$4" "$usual/$1.batch" >"$scripts/$1"
}

# For innfeed: each article of a batch as a file, and the list of them.
make_backlog() {
	mkdir "$scripts/articles"
	awk -v dir="$scripts/articles" '
	/^#! rnews / { close(file); file = dir "/" ++n; id = ""; next }
	id == "" && $1 == "Message-ID:" { print file, id = $2 }
	{ print >file }' "$1" >"$scripts/backlog"
}

make_scripts() {
	scripts=$work/scripts
	mkdir "$scripts"
	commands TAKETHIS "$usual/big.batch" >"$scripts/stream"
	commands TAKETHIS "$usual/small1.batch" >"$scripts/stream-one"
	if wanted live ihave-calls barrier; then
		make_offers ihave 4000000 1000 IHAVE
		make_offers post 4100000 1000 POST
		for i in $peers; do
			make_offers "peer$i" $((4200000 + 1000 * i)) 250 IHAVE
		done
	fi
	! wanted order || make_batch "$usual" run 5000000 $((10000 / SHRINK)) 100
	awk -v dir="$scripts" '{ for (i = 4; i <= NF; i++) count[$i]++ }
	END {
		for (group in count) {
			printf "GROUP %s\r\nOVER 1-\r\n", group >(dir "/over")
			printf "GROUP %s\r\n", group >(dir "/article")
			for (i = 1; i <= count[group]; i++)
				printf "ARTICLE %d\r\n", i >(dir "/article")
		}
	}' "$usual/big.plan"
	sed -n 's/^TAKETHIS /ARTICLE /p' "$scripts/stream" | sort -R >"$scripts/by-id"
	if wanted innfeed; then
		make_batch "$usual" fed 3000000 $((10000 / SHRINK))
		make_backlog "$usual/fed.batch"
	fi
}

# ask FIGURE PORT SCRIPT WINDOW [CONNECTIONS]: set $listed to the lines of the
# blocks that came back.
ask() {
	warm "$scripts/$3"
	timed_client "$1" "$work/client" -n "${5:-1}" -w "$4" "$2" "$scripts/$3"
	read -r answered listed <"$work/output"
	among "$3" 'stream stream-one ihave post' ||
		expect replies "$answered" $(($(wc -l <"$scripts/$3") * ${5:-1}))
}

# fetch_all FIGURE SCRIPT WINDOW ARTICLES
fetch_all() {
	ask "$1" "$read_port" "$2" "$3"
	[ "$listed" -gt $(($4 * 20)) ] || fail "$who sent too few lines"
}

# innd can serve only descriptors below 1,024, and its overview cache takes them
# all.  Idle connections keep some for the peers that come later.
hold_connections() {
	printf 'MODE STREAM\r\n' >"$scripts/hold"
	rm -f "$work/held"
	mkfifo "$work/held"
	"$work/client" -n 10 "$feed_port" "$scripts/hold" sh -c 'echo; exec sleep 3600' \
		>"$work/held" &
	holder=$!
	read -r _ <"$work/held"
}

release_connections() {
	[ -n "$holder" ] || return 0
	kill "$holder"
	wait "$holder" 2>/dev/null || :
	holder=
}

# Each sender waits for the answer to one article before it offers the next.
send_live() {
	release_connections
	warm "$scripts"/peer?
	# shellcheck disable=SC2016 # for the inner shell
	timed_client peers sh -ec 'port=$1 pids=; shift
		for script; do "$0" "$port" "$script" & pids="$pids $!"; done
		for pid in $pids; do wait "$pid"; done' \
		"$work/client" "$feed_port" "$scripts"/peer?
	ask ihave "$feed_port" ihave 1
	ask post "$read_port" post 1
	count_in ihave
	count_in post
	for i in $peers; do
		count_in "peer$i"
	done
}

# A server takes a day's news, and a reader fetches it all; then more comes.
run_nntp() {
	new_site "$usual"
	site_serve
	! wanted live || hold_connections
	ask stream "$feed_port" stream $window
	count_in big
	site_settle
	warm "$disk"
	if wanted nntp; then
		fetch_all "article-$window" article $window "$want_links"
		fetch_all by-id by-id $window "$want_files"
	fi
	if wanted overview; then
		fetch_all article-1 article 1 "$want_links"
		for width in $window 1; do
			ask "over-$width" "$read_port" over "$width"
			expect "overview lines" "$listed" "$want_links"
		done
		ask stream-1 "$feed_port" stream-one 1
		count_in small1
	fi
	! wanted live || send_live
	site_settle
	site_check
	site_close
}

# All that the server does for one peer, from its start to its last checkpoint.
run_ihave_calls() {
	new_site "$usual"
	file_batch set-up big
	tracer="strace -f -c -o $work/calls"
	site_serve
	tracer=
	ask traced "$feed_port" ihave 1
	site_close
	count_in ihave
	site_check
	want_files=$answered
	count_calls calls-ihave
	record syncs-ihave "$(awk -v articles="$answered" \
		'$NF ~ /sync/ { n += $4 } END { print n / articles }' "$work/calls")"
}

# read_in_order FIGURE FIRST LAST: those articles of the busiest group.
read_in_order() {
	{
		printf 'GROUP %s\r\n' "$busiest"
		seq "$2" "$3" | awk '{ printf "ARTICLE %d\r\n", $1 }'
	} >"$scripts/order"
	warm "$disk"
	for i in 1 2 3; do
		fetch_all "$1" order $window $(($3 - $2))
	done
}

# The busiest group has an eighth of each pack.  Then comes a run of that group
# alone, as in an archive.
run_order() {
	busiest=$(sed 1q "$usual/busy")
	mixed=$(matching -E " $busiest( |\$)" "$usual/big.plan")
	for state in rewritten cold; do
		new_site "$usual"
		file_batch set-up big
		file_batch set-up run
		rm "$NEWSARTS"/out.going/*/togo
		site_serve
		read_in_order order-fresh 1 "$mixed"
		if [ $state = rewritten ]; then
			printf '%s\n' 'comp,alt x never -' "all x $keep_days -" >"$NEWSCTL/explist"
			"$B/bin/expire" -n $((now + 2 * keep_days * day))
			[ "$(cat "$NEWSARTS"/packs.d/*.batch | wc -c)" -lt \
				"$(wc -c <"$usual/big.batch")" ] || fail "expire rewrote too little"
		else
			read_in_order run-fresh $((mixed + 1)) $((mixed + 10000 / SHRINK))
			record_cold_size set-up
			expect "warm packs" "$(find "$NEWSARTS/packs.d" -name '*.batch' | wc -l)" 0
			read_in_order run-cold $((mixed + 1)) $((mixed + 10000 / SHRINK))
		fi
		read_in_order "order-$state" 1 "$mixed"
		site_close
	done
}

# innfeed has an INN of its own, with no server, off the measured file system.
run_innfeed() {
	new_site "$usual"
	site_serve
	rm -rf "$work/feeder"
	inn_configure "$work/feeder" feeder.example.org /dev/null
	inn_backlog "$work/feeder" "$feed_port" <"$scripts/backlog"
	warm "$scripts/articles"
	figure=innfeed
	sample=$(inn_run "$work/feeder" "$work/timer" "$disk" innfeed -x)
	record innfeed "${sample%% *}"
	count_in fed
	site_settle
	site_check
	site_close
}

# connecting FIGURE GROUP
connecting() {
	printf 'MODE READER\r\nGROUP %s\r\nQUIT\r\n' "$2" >"$scripts/connect"
	ask "$1" "$read_port" connect 1 500
}

# Readers who have listed the groups and read a little, and now say nothing.
run_idle() {
	busiest=$(sed 1q "$usual/busy")
	new_site "$usual"
	site_serve
	# A flood leaves the most for each reader to hold.
	ask set-up "$feed_port" stream $window
	connecting connect-many "$busiest"
	printf '%s\r\n' "GROUP $busiest" 'OVER 1-' 'ARTICLE 1' "$(sed 's/.$//; q' "$scripts/by-id")" \
		'LIST ACTIVE none.*' >"$scripts/idle"
	readers=$((1000 / SHRINK))
	# shellcheck disable=SC2016 # for the inner shell
	"$work/client" -n $readers "$read_port" "$scripts/idle" sh -c '
		sleep 3
		for pid in $(cat "/proc/$1/task/$1/children"); do
			cat "/proc/$pid/smaps_rollup"
		done' sh "$server" >"$work/memory"
	expect readers "$(matching '^Private_Dirty:' "$work/memory")" $readers
	record idle-memory "$(awk -v n=$readers '/^Private_(Clean|Dirty):/ { sum += $2 }
		END { print sum / n }' "$work/memory")"

	grep -F "$busiest " "$NEWSCTL/active" >"$work/one-group"
	cp "$work/one-group" "$NEWSCTL/active"
	connecting connect-few "$busiest"
	site_close
}

# last_hundred FIGURE GROUP ARTICLES: fill the group, and read its end.
last_hundred() {
	awk -v group="$2" -v n="$3" -v date="$(date -R)" 'BEGIN {
		for (i = 1; i <= n; i++) {
			a = sprintf("Path: far\nFrom: jo@example.org\nNewsgroups: %s\n" \
				"Subject: Number %07d\nMessage-ID: <%07d@%s>\nDate: %s\n\nText.\n",
				group, i, i, group, date)
			printf "#! rnews %d\n%s", length(a), a
		}
	}' | "$B/bin/rnews"
	for i in $(seq 2000); do
		printf 'GROUP %s\r\nOVER %d-\r\n' "$2" $(($3 - 99))
	done >"$scripts/end"
	for i in 1 2 3; do
		ask "$1" "$read_port" end 1
		expect "overview lines" "$listed" 200000
	done
}

run_million() {
	new_site "$usual" 24
	rm "$NEWSCTL/sys"
	printf 'bench.%s 0000000000 00001 y\n' small large >>"$NEWSCTL/active"
	site_serve
	last_hundred end-thousand bench.small 1000
	last_hundred end-million bench.large $((1000000 / SHRINK))
	site_close
}

stop_server() {
	[ -n "$server" ] || return 0
	kill "$(cat "$work/server.pid")"
	wait "$server" || :
	server=
}
