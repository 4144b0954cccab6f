# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# INN with tradspool.  lib/peers.sh says what each site_ function does.
# Starting the server and flushing its buffers are off the clock.

inn=$disk/inn

site_run() {
	inn_run "$inn" "$@"
}

set_storage() {
	:
}

expect_articles() {
	expect_spool "$inn/spool/articles" "$want_files" "$want_links"
}

site_open() {
	inn_configure "$inn" bench.example.org "$load/active"
	set_storage
	while read -r feed takes; do
		inn_feed "$inn" "$feed" \
			"$(echo "$takes" | sed 's/ /.*,/g; s/$/.*/; s/^all\.//')"
	done <"$load/feeds"
	inn_start "$inn"
}

site_close() {
	inn_stop "$inn"
}

site_serve() {
	feed_port=$(sed -n 's/^port: //p' "$inn/etc/inn.conf")
	read_port=$(inn_free_port)
	inn_start_readers "$inn" "$read_port"
}

site_settle() {
	inn_flush "$inn"
}

site_file() {
	timed "$1" rnews -N <"$2.batch"
	inn_flush "$inn"
}

# expect_history LINES WITH-ARTICLES
expect_history() {
	expect "history lines" "$(wc -l <"$inn/db/history")" "$1"
	expect "lines with a token" "$(matching '@$' "$inn/db/history")" "$2"
}

site_check() {
	expect_articles
	expect_history "$want_files" "$want_files"
	expect "overview lines" "$(lines_in "$inn/spool/overview" '*.DAT')" \
		"$want_links"
	expect "queue lines" "$(lines_in "$inn/spool/outgoing" '*')" "$want_queued"
}

# The command line is that of send-uucp, with our sender in place of uux.
site_batch() {
	pipeline=$sender
	[ "$2" = nocomp ] || pipeline="{ echo '#! gunbatch' ; exec gzip; } | $sender"
	site_run cp spool/outgoing/full spool/outgoing/full.work
	timed "$1" batcher -b "$batch_size" -p "$pipeline" full full.work
	expect "lines left unsent" "$(lines_in "$inn/spool/outgoing" full.work)" 0
}

# set_rules WHAT: keep the articles of these groups, or this storage class.
set_rules() {
	printf '/remember/:%s\n%s:1:%s:%s\n' "$remember_days" "$1" \
		"$keep_days" "$keep_days" >"$inn/etc/expire.ctl"
}

# The steps of news.daily with delayrm, less its renumbering of active.
site_expire() {
	set_rules '*:A'
	timed "$1" sh -ec "
		expireover -w $warp_days -z $inn/tmp/due
		sort -u -o tmp/due tmp/due
		fastrm -e $inn/spool/articles <tmp/due
		expire -w $warp_days"
	expect_spool "$inn/spool/articles" 0 0
	expect_history "$want_files" 0
	expect "overview lines" "$(lines_in "$inn/spool/overview" '*.DAT')" 0
}

# Expiry by storage class is INN's fastest here: like us, it then decides from
# history alone, where by default it would look for each article's file.
site_quiet() {
	inn_configure "$inn" bench.example.org "$load/active"
	inn_set "$inn" groupbaseexpiry false
	set_rules 0
	make_past "$2" -i >"$inn/db/history"
	site_run makedbz -i -o -s "$2"
	warm "$disk"
	timed "$1" expire -n -v 1
	expect "lines processed" \
		"$(awk '/lines processed/ { print $NF }' "$work/output")" "$2"
	expect_history "$2" "$2"
}
