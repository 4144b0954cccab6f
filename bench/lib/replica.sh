# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# A replica's first copy, beside a plain nntppull; and its delay as it follows.

follower=

stop_follower() {
	[ -n "$follower" ] || return 0
	kill "$follower"
	wait "$follower" || :
	follower=
}

# in_site NAME COMMAND...: run it at another site than the primary.
in_site() (
	NEWSCTL=$disk/$1/ctl NEWSARTS=$disk/$1/spool
	shift
	"$@"
)

# copy_to NAME ARGUMENT...: time nntppull there, as the figure NAME.
copy_to() {
	warm "$NEWSARTS"
	copy=$1
	shift
	in_site "$copy" timed "$copy" "$B/bin/nntppull" "$@"
	expect "articles copied" "$(matching '^<' "$disk/$copy/ctl/history")" "$want_files"
}

# Record the longest time from the primary's commit to the replica's.
time_following() {
	NEWSCTL=$disk/replica/ctl NEWSARTS=$disk/replica/spool "$B/bin/nntppull" -w 1 &
	follower=$! longest=0
	for i in 1 2 3 4 5; do
		printf 'Newsgroups: %s\nSubject: New\nMessage-ID: <%s@bench>\n\nText.\n' \
			"$(head -n 1 "$load/busy")" $i | "$B/bin/inews" -h
		posted=$(date +%s%3N)
		until printf 'STAT <%s@bench>\r\n' $i | in_site replica "$B/bin/nntpd" | grep -q ^223; do
			[ $(($(date +%s%3N) - posted)) -lt 20000 ] || fail "the replica does not follow"
			sleep 0.02
		done
		delay=$(($(date +%s%3N) - posted))
		[ $delay -lt $longest ] || longest=$delay
	done
	stop_follower
	record replica-delay $longest
}

run_replica() {
	new_site "$leaf"
	rm "$NEWSCTL/sys"
	file_batch set-up large
	site_serve
	echo '127.0.0.1 all all - replica' >"$NEWSCTL/nntp.access"
	in_site plain-pull "$B/bin/newsinit" -s packs -a "$load/active" plain >/dev/null
	copy_to plain-pull -Z "nntp://127.0.0.1:$read_port"
	rm -r "$disk/plain-pull"
	in_site replica "$B/bin/newsinit" -s packs -r "nntp://127.0.0.1:$read_port" replica >/dev/null
	copy_to replica -Z
	time_following
	site_close
}
