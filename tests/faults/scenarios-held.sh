# shellcheck shell=sh
# Holding articles, and releasing them.  scenarios.sh says what these set.
# shellcheck disable=SC2034,SC2154

holding_site() {
	old_site
	printf '%s\n' 'hold all header Subject held' 'refuse all copies 9' >"$NEWSCTL/rules"
}

# The judge then wants them filed and fed, whole and once.
release_all() {
	step newsmod release held1@test held2@test
}

none_is_held() {
	[ -z "$(newsmod held)" ] && [ -z "$(ls "$NEWSARTS/on.hold")" ]
}

scenario_holding() {
	holding_site
	{
		send held1 a.b
		ARTICLE_BODY='A body that is long enough for its copies to be counted.' send new1 a.b
		send held2 a.b,c.d
	} >"$T/batch"
	by_uucp
	after=release_all verify=none_is_held shows='write .*/on.hold/'
}

scenario_holding_by_nntp() {
	holding_site
	requests=''
	for id in held1 held2; do
		send $id a.b >/dev/null
		request $id "TAKETHIS <$id@test>"
	done
	by_nntp
	after=release_all verify=none_is_held shows='write .*/on.hold/'
}

scenario_releasing() {
	holding_site
	{ send held1 a.b && send held2 a.b,c.d; } | rnews -h up
	by_uucp
	job='newsmod release held1@test held2@test' input=/dev/null
	again=1 verify=none_is_held shows='remove .*/on.hold/'
}
