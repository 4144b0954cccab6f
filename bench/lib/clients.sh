# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# Our NNTP clients and their rivals, all talking to the same kind of INN.  The
# rivals take the turn of the contender `inn'.

far_inn=
send_articles=$((20000 / SHRINK))
pull_articles=$((1000 / SHRINK))

check_client_needs() {
	for name in send pull clients-large; do
		! wanted $name || inn_fetch || skip $name "INN cannot be fetched or run here"
	done
	if wanted pull && chosen inn && ! { command -v suck && perl -MNet::NNTP -e 1; } >/dev/null; then
		skip pull "it needs suck, and Perl for pullnews"
	fi
}

make_client_workloads() {
	leaf=$work/leaf far_inn=$disk/far
	make_site "$leaf" 200 50 1
	make_batch "$leaf" send 1 $send_articles
	make_batch "$leaf" pull 1 $pull_articles
	! wanted clients-large replica || make_batch "$leaf" large 1 $((10 * send_articles))
}

# server_open MEGABYTES: a new, empty INN at $port.  It has CNFS, so as to keep a
# sender waiting least.
server_open() {
	rm -rf "$far_inn"
	inn_configure "$far_inn" server.example.org "$leaf/active"
	inn_readers "$far_inn"
	inn_cnfs "$far_inn" $((32 + $1 / SHRINK))
	port=$(inn_run "$far_inn" innconfval port)
	inn_start "$far_inn"
}

expect_served() {
	inn_flush "$far_inn"
	expect "articles at the server" "$(wc -l <"$far_inn/db/history")" "$1"
}

# less_idle SECONDS: the last command slept so long, which is not its sending.
less_idle() {
	record "$figure-busy" "$(echo "$sample" | awk -v idle="$1" \
		'{ print ($1 > idle ? $1 - idle : $1) }')"
}

send_by_rivals() {
	site_run cp spool/outgoing/ids spool/outgoing/copy
	server_open 100
	warm "$disk"
	timed send-innxmit innxmit -P "$port" 127.0.0.1 "$inn/spool/outgoing/copy"
	less_idle 1
	expect_served "$want_files"
	inn_stop "$far_inn"

	server_open 100
	inn_backlog "$inn" "$port" <"$inn/spool/outgoing/ids"
	warm "$disk"
	timed send-innfeed innfeed -x
	less_idle 2
}

# send_by_batcher FIGURE MEGABYTES
send_by_batcher() {
	server_open "$2"
	echo "full 1M - batcher nocomp vianntp nntp://127.0.0.1:$port" >"$NEWSCTL/batchparms"
	warm "$NEWSARTS"
	timed "$1" "$B/bin/batcher" full
}

run_send() {
	new_site "$leaf"
	if [ "$who" = inn ]; then
		echo 'ids:*:Tf,Wnm:' >>"$inn/etc/newsfeeds"
		site_run ctlinnd -s -t 30 reload newsfeeds bench
	fi
	file_batch set-up send
	site_close
	if [ "$who" = inn ]; then send_by_rivals; else send_by_batcher send 100; fi
	expect_served "$want_files"
	inn_stop "$far_inn"
}

# The rivals only write a batch; they file nothing.
pull_by_rivals() {
	mkdir -p "$far_inn/pulled/articles"
	sed '/^use.*INN::Config/d' "$inn_lib/bin/pullnews" >"$far_inn/pulled/pullnews"
	{ echo "127.0.0.1:$port" && sed 's/.*/\t& 0 0/' "$leaf/busy"; } >"$far_inn/pulled/marks"
	sed 's/$/ 0/' "$leaf/busy" >"$far_inn/pulled/sucknewsrc"
	inn_own "$far_inn/pulled"
	inn=$far_inn
	timed pull-pullnews perl pulled/pullnews -q -c pulled/marks -r pulled/by-pullnews
	expect_pulled by-pullnews
	timed pull-suck suck "127.0.0.1:$port" -M -H -q -dd pulled -dt pulled \
		-dm pulled/articles -br pulled/by-suck
	expect_pulled by-suck
}

expect_pulled() {
	expect "articles pulled" \
		"$(grep -a '^Message-ID: ' "$far_inn/pulled/$1" | sort -u | wc -l)" "$want_files"
}

# pull_by_nntppull FIGURE [OPTION]: into a new site.
pull_by_nntppull() {
	rm -rf "$NEWSCTL" "$NEWSARTS"
	site_open
	timed "$1" "$B/bin/nntppull" ${2:+"$2"} "nntp://127.0.0.1:$port"
	site_check
}

run_pull() {
	disk_fresh
	load=$leaf want_files=0 want_links=0 want_queued=0 want_past=0
	server_open 100
	inn_run "$far_inn" rnews -N <"$leaf/pull.batch"
	count_in pull
	expect_served "$want_files"
	warm "$far_inn"
	if [ "$who" = inn ]; then pull_by_rivals; else pull_by_nntppull pull; fi
	inn_stop "$far_inn"
}

# For the memory that they take: send ten times as many, and pull them all back.
run_clients_large() {
	new_site "$leaf"
	file_batch set-up large
	send_by_batcher send-large 1000
	expect_served "$want_files"
	# Or nnrpd would spend minutes compressing.
	pull_by_nntppull pull-large -Z
	inn_stop "$far_inn"
}
