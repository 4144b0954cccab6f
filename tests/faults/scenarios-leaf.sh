# Scenarios, as in scenarios.sh, for a leaf.
# shellcheck disable=SC2034,SC2154

far_provider() {
	FEEDS=
	far_server
	echo '* LIST => 215 Groups|a.b 0 1 y|c.d 0 1 y|.' >"$T/mock/script"
	send new1 a.b >/dev/null
	on_server new1 a.b/1
	printf 'GROUP a.b\r\nOVER 1-\r\n' >"$T/reading"
	ready=:
}

read_and_pull() {
	nntpd <"$T/reading" >/dev/null && step nntppull
}

has_one_provider() {
	for file in sys batchparms providers; do
		[ "$(grep -c '^127' "$NEWSCTL/$file")" -eq 1 ] || return
	done
}

scenario_newleaf() {
	far_provider
	job="newsinit -s $STORE -p $URL here" fails='73 75' after=read_and_pull
	verify=has_one_provider shows='rename .*/providers '
}

has_one_notice() {
	[ "$(grep -c '^<refused\.' "$NEWSCTL/history")" -eq 1 ] &&
		grep -q '^a\.b [1-9]' "$NEWSCTL/nntp.demand" && grep -q '^e\.f ' "$NEWSCTL/active"
}

# The list is renewed, a group fetched, a refusal told and the demand saved.
scenario_leaf() {
	far_provider
	newsinit -s "$STORE" -p "$URL" here >/dev/null
	printf '%s\n' '* LIST => 215 Groups|a.b 0 1 y|c.d 0 1 y|e.f 0 1 y|.' '* <*> => 441 Invalid syntax' \
	    >"$T/mock/script"
	sed -i '1s/[0-9]*$/1/' "$NEWSCTL"/nntp.marks/*.groups
	printf 'tidings-demand 1 0 %s\na.b %s 0\n' "$NOW" "$NOW" >"$NEWSCTL/nntp.demand"
	article refused c.d | nntpsend -p "$URL" 2>/dev/null
	# A run on a copy shows what the notice is to say.
	cp -a "$NEWSCTL" "$T/ctl" && cp -a "$NEWSARTS" "$T/arts"
	notice=refused.$(printf '<refused@test>' | md5sum | cut -c 1-32)
	NEWSCTL=$T/ctl NEWSARTS=$T/arts sh -c 'nntppull &&
	    grep -o "^<refused[^>]*>" "$NEWSCTL/history" | newshist -a' >"$T/sent/$notice"
	want posted "$notice" c.d
	job=nntppull verify=has_one_notice shows='rename .*/nntp.demand '
}
