# shellcheck shell=sh disable=SC2154,SC2034,SC2086 # shared variables; $tracer is words
# Tidings with store files.  lib/peers.sh says what each site_ function does.

export NEWSCTL="$disk/ctl" NEWSARTS="$disk/spool"
unset UU_MACHINE NNCP_SENDER
queue=$NEWSARTS/out.going/full/togo
tab=$(printf '\t')

# Hooks for the cases that trace a program or empty the cache.
tracer=
before_batcher=:

site_run() {
	"$@"
}

make_directories() {
	mkdir "$NEWSCTL" "$NEWSARTS"
	echo bench.example.org >"$NEWSCTL/whoami"
}

# expect_stored ARTICLES LINKS
expect_stored() {
	expect_spool "$NEWSARTS" "$1" "$2"
	expect "overview lines" "$(lines_in "$NEWSARTS" .overview)" "$2"
}

# Read the first 50,000 articles of the full feed's queue into memory.
warm_queue() {
	sed 's/ .*//; 50000q' "$queue" | (cd "$NEWSARTS" && xargs cat >/dev/null)
}

site_open() {
	make_directories
	cp "$load/active" "$NEWSCTL/"
	{
		echo ME:all
		sed 's/ /:/; s/ /,/g; s|$|/all:f:|' "$load/feeds"
	} >"$NEWSCTL/sys"
	# The corpus is older than any cutoff that /expired/ would set.
	{
		[ "$load" = "$corpus" ] || echo "/expired/ x $remember_days -"
		echo "all x $keep_days -"
	} >"$NEWSCTL/explist"
}

site_close() {
	stop_server
}

site_serve() {
	echo '127.0.0.1 all all far' >"$NEWSCTL/nntp.access"
	printf '%s\n' 'nntp-address-connections 1024' 'nntp-posts 100000' >>"$NEWSCTL/news.conf"
	rm -f "$work/listening"
	mkfifo "$work/listening"
	# shellcheck disable=SC2016 # for the inner shell; $! may be the tracer
	$tracer sh -c 'echo $$ >"$1"; exec "$0" -l 127.0.0.1:0' "$B/bin/nntpd" \
		"$work/server.pid" >"$work/listening" &
	server=$!
	IFS=: read -r _ _ feed_port <"$work/listening"
	read_port=$feed_port
}

site_settle() {
	:
}

site_file() {
	timed "$1" $tracer "$B/bin/rnews" <"$2.batch"
}

expect_history() {
	expect "history lines" "$(matching '^<' "$NEWSCTL/history")" "$1"
}

# Count the history lines that have a link not marked as expired.
live_lines() {
	cut -s -d "$tab" -f 3 "$NEWSCTL/history" | matching -E '(^| )[A-Za-z0-9]'
}

site_check() {
	expect_stored "$want_files" "$want_links"
	expect_history $((want_past + want_files))
	expect "queue lines" "$(lines_in "$NEWSARTS/out.going" togo)" "$want_queued"
}

site_batch() {
	echo "full $batch_size - batcher $2 $sender" >"$NEWSCTL/batchparms"
	cp "$queue" "$work/queue"
	$before_batcher
	timed "$1" $tracer "$B/bin/batcher" full
	expect "lines left in the queue" "$(lines_in "${queue%/*}" togo)" 0
	expect "lines left unsent" "$(lines_in "${queue%/*}" togo.work)" 0
	cp "$work/queue" "$queue"
}

site_expire() {
	# As if all had been sent: expire spares what a feed still waits for.
	rm "$NEWSARTS"/out.going/*/togo
	timed "$1" $tracer "$B/bin/expire" -n $((now + warp_days * day))
	expect_stored 0 0
	expect_history "$want_files"
	expect "lines with a live link" "$(live_lines)" 0
}

# record_cold_size FIGURE: kilobytes of disk, when nothing has come for a while.
record_cold_size() {
	echo 'all x never-never-never -' >"$NEWSCTL/explist"
	"$B/bin/expire" -n $((now + 2 * warp_days * day))
	record "$1" "$(du -skc "$NEWSCTL" "$NEWSARTS" | sed -n '$s/[^0-9].*//p')"
}

# install_past FIGURE LINES [OPTION...]: make a history, and time its index.
install_past() {
	rebuild=$1
	shift
	make_past "$@" >"$NEWSCTL/history"
	cp "$work/past.active" "$NEWSCTL/active"
	warm "$NEWSCTL"
	timed "$rebuild" "$B/bin/mkhistory" -i
	for end in head tail; do
		"$B/bin/newshist" "$($end -n 1 "$NEWSCTL/history" | cut -f 1)" \
			>/dev/null || fail "the new index lacks the $end of history"
	done
}

# expire_nothing FIGURE: no file may change but a lock, or the note of the time.
expire_nothing() {
	touch "$work/stamp"
	sleep 1 # the grain of file times, at worst
	warm "$NEWSCTL/history"
	timed "$1" "$B/bin/expire" -n "$now"
	written=$(find "$NEWSCTL" "$NEWSARTS" -type f ! -name 'LOCK*' ! -name clock \
		-newer "$work/stamp")
	[ -z "$written" ] || fail "with nothing due, expire wrote $written"
}

site_quiet() {
	site_open
	install_past set-up "$2"
	expire_nothing "$1"
	expect "lines with a live link" "$(live_lines)" "$2"
}
