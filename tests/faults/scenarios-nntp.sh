# Scenarios, as in scenarios.sh, for nntpd.  Its promise is in its replies, and
# not in its exit status: what it has answered for good is never sent again.
# shellcheck disable=SC2034,SC2154

# request ID COMMAND: the command, and then that article as it was offered.
request() {
	{ echo "$2" && cat "$T/sent/$1" && echo .; } | sed 's/$/\r/' >"$T/request.$1"
	requests="$requests $1"
}

# After each DATE comes work that a fault can hit when the replies have gone.
write_script() {
	for id in $requests; do
		cat "$T/request.$id"
		[ "$id" = new1 ] || printf 'DATE\r\n'
	done >"$input"
}

by_nntp() {
	by_uucp
	echo 'any all all up' >"$NEWSCTL/nntp.access"
	job=nntpd heard=drop_answered shows='write .*/nntplog'
	# A slow run commits sooner.
	varies=yes
	write_script
}

is_answered() {
	case $(head -c 4 "$T/request.$1") in
	TAKE) grep -q "^[24]39 <$1@" "$T/said" ;;
	IHAV) grep -Eq '^(235|435|437) ' "$T/said" ;;
	POST) grep -E '^(240|440|441) ' "$T/said" | grep -qv 'try again later' ;;
	esac
}

drop_answered() {
	offered=$requests requests='' input=$T/rest
	for id in $offered; do
		is_answered "$id" || requests="$requests $id"
	done
	write_script
	state=$state$(echo "$requests" | tr -d ' ')-
	[ -z "$requests" ] || [ "$status" -ne 0 ] || status=75
}

scenario_takethis() {
	old_site
	requests=''
	{
		send new1 a.b
		send new2 c.d,a.b
		ARTICLE_DATE=never offer unfit a.b
	} >/dev/null
	want bad unfit
	for id in new1 unfit new2; do request $id "TAKETHIS <$id@test>"; done
	by_nntp
}

# No command feed forces a checkpoint, so faults come between it and the replies.
scenario_records() {
	old_site e.f
	requests=''
	{ send new2 a.b && send new3 e.f,a.b && send new4 a.b; } >/dev/null
	for id in new2 new3 new4; do request $id "TAKETHIS <$id@test>"; done
	by_nntp
	shows='pwrite .*/journal .*history_.*<new4@'
}

# The power failed before the checkpoint, and only the journal had been synced.
scenario_redoing() {
	scenario_records
	cp -a "$NEWSCTL" "$NEWSARTS" "$T/sent/"
	nntpd <"$input" >/dev/null
	look
	# Retiring has changed only the version and the state.
	printf '2 C' | dd of="$NEWSCTL/journal" bs=1 seek=16 conv=notrunc status=none
	cp "$NEWSCTL/journal" "$T/sent/ctl"
	rm -r "$NEWSCTL" "$NEWSARTS"
	mv "$T/sent/ctl" "$NEWSCTL"
	mv "$T/sent/arts" "$NEWSARTS"
	job='rnews -U' input=/dev/null ready=: heard=: shows='pwrite .*/history'
}

scenario_ihave() {
	old_site
	requests=''
	send new2 c.d,a.b >/dev/null
	request new2 'IHAVE <new2@test>'
	by_nntp
}

scenario_nntp_post() {
	posting
	requests=''
	request mine POST
	by_nntp
}
