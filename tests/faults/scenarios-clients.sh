# Scenarios, as in scenarios.sh, for nntppull and vianntp.
# shellcheck disable=SC2034,SC2154

# A server at $URL until the sweep ends.  What it takes counts as sent to elm.
far_server() {
	mkdir -p "$T/mock/groups/a.b" "$T/mock/groups/c.d"
	ln -s "$FAR/elm" "$T/mock/received"
	(cd "$T/mock" && exec nntpmock) >/dev/null 2>&1 &
	MOCK=$!
	await test -s "$T/mock/port"
	URL=nntp://127.0.0.1:$(cat "$T/mock/port")
}

# on_server ID GROUP/NUMBER...
on_server() {
	served=$1
	shift
	for place; do cp "$T/sent/$served" "$T/mock/groups/$place"; done
}

scenario_pull() {
	old_site
	far_server
	on_server old1 a.b/1
	nntppull "$URL"
	{ send new1 a.b && send new2 a.b,c.d && send new3 c.d; } >/dev/null
	on_server new1 a.b/2
	on_server new2 a.b/3 c.d/1
	on_server new3 c.d/2
	by_uucp
	job="nntppull $URL" input=/dev/null after=drain shows='rename .*nntp.marks/'
}

deferring_server() {
	batching elm
	far_server
	echo "elm 1M - batcher nocomp vianntp $URL" >>"$NEWSCTL/batchparms"
	echo '* CHECK <old2@* => 431 %' >"$T/deferring"
	cp "$T/deferring" "$T/mock/script"
	varies=yes
}

send_the_rest() {
	: >"$T/mock/script"
	step batcher elm
	set -- $?
	cp "$T/deferring" "$T/mock/script"
	return "$1"
}

scenario_vianntp() {
	deferring_server
	succeeds=75 again=75 after=send_the_rest shows='write .*/togo '
}

scenario_vianntp_retry() {
	deferring_server
	exits 75 batcher elm
	: >"$T/mock/script"
	shows='remove .*/togo.work'
}
