# Scenarios, as in scenarios.sh, for a replica and its primary.
# shellcheck disable=SC2034,SC2154

at_primary() {
	NEWSCTL=$T/primary/ctl NEWSARTS=$T/primary/arts "$@"
}

# copied ID GROUPS [HEADER...]
copied() {
	offer "$@" | at_primary rnews
	want filed "$1" "$2"
}

# The primary has our name, so that the judge knows the Path.  It serves until
# the sweep ends.
following() {
	mkdir -p "$T/primary/ctl" "$T/primary/arts"
	echo here >"$T/primary/ctl/whoami"
	echo 'cancels all' >"$T/primary/ctl/news.conf"
	echo '127.0.0.1 all - - replica' >"$T/primary/ctl/nntp.access"
	printf '%s 0000000000 00001 y\n' a.b c.d control >"$T/primary/ctl/active"
	NEWSCTL=$T/primary/ctl NEWSARTS=$T/primary/arts nntpd -l 127.0.0.1:0 >"$T/listening" 2>&1 &
	MOCK=$!
	await grep -q listening "$T/listening"
	make_site a.b c.d control
	rm "$NEWSCTL/sys" "$NEWSCTL/batchparms"
	sed 's/.* nntp:/primary nntp:/' "$T/listening" >>"$NEWSCTL/news.conf"
	: >"$T/old" # as old_site leaves it, for the outages
	copied old1 a.b
	copied old2 a.b,c.d
	nntppull
	input=/dev/null before=:
}

scenario_replica() {
	following
	at_primary newsgroup add e.f y Fresh
	copied new1 a.b,e.f
	copied new2 c.d
	offer cancel a.b 'Control: cancel <old2@test>' | at_primary rnews
	want filed cancel control
	unwant old2
	want gone old2
	job=nntppull shows='rename .*replica'
}

is_promoted() {
	! grep -q '^primary' "$NEWSCTL/news.conf" && ! awk '$2 < 100000' "$NEWSCTL/active" | grep .
}

scenario_promote() {
	following
	job='nntppull -P' again='0 78' verify=is_promoted shows='rename .*news.conf'
}

# If the list is there, it is whole.
lists_withdrawal() {
	[ ! -f "$NEWSCTL/withdrawals" ] || grep -q '^<old2@test> ' "$NEWSCTL/withdrawals"
}

scenario_withdrawal() {
	old_site
	echo 'any all - - replica' >"$NEWSCTL/nntp.access"
	printf 'XGONE 0 0\r\n' | nntpd | grep -q '^291 '
	unwant old2
	want erased old2
	job='expire -x <old2@test>' input=/dev/null verify=lists_withdrawal shows='write .*withdrawals'
}
