# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# The cases over NNTP.  For them, a file in bench/sides also defines:
#
#	site_serve	listen on 127.0.0.1, and set $feed_port and $read_port
#	site_settle	write out what the server holds back
#
# The scripts for bench/client are in $scripts.

window=1000
server=

# takethis BATCH...: print the commands that stream them.
takethis() {
	awk 'function send() {
		if (id != "")
			printf "TAKETHIS %s\r\n%s.\r\n", id, text
		id = text = ""
	}
	/^#! rnews / { send(); next }
	id == "" && $1 == "Message-ID:" { id = $2 }
	{ text = text (/^\./ ? "." : "") $0 "\r\n" }
	END { send() }' "$@"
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
	takethis "$usual/big.batch" >"$scripts/stream"
	takethis "$usual/small1.batch" >"$scripts/stream-one"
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
	[ "$3" = stream ] || [ "$3" = stream-one ] ||
		expect replies "$answered" $(($(wc -l <"$scripts/$3") * ${5:-1}))
}

# A server takes a day's news, and a reader fetches it all.
run_nntp() {
	new_site "$usual"
	site_serve
	ask stream "$feed_port" stream $window
	count_in big
	site_settle
	site_check
	for width in $window 1; do
		warm "$disk"
		ask "article-$width" "$read_port" article "$width"
		[ "$listed" -gt $((want_links * 20)) ] || fail "$who sent too few lines"
		ask "over-$width" "$read_port" over "$width"
		expect "overview lines" "$listed" "$want_links"
	done
	ask by-id "$read_port" by-id $window
	ask stream-1 "$feed_port" stream-one 1
	count_in small1
	site_settle
	site_check
	site_close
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
	kill "$server"
	wait "$server" || :
	server=
}
