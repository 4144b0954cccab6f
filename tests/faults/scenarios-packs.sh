# Scenarios, as in scenarios.sh, of what only the pack store does.
# shellcheck disable=SC2034

# One commit appends to the open pack, fills another, and begins a third.
scenario_full_packs() {
	FEEDS=oak
	old_site
	ARTICLE_BODY=$(seq -f '%0999g' 530)
	{ send new1 a.b && send new2 a.b && send new3 a.b; } >"$T/batch"
	unset ARTICLE_BODY
	by_uucp
	varies=yes shows='create .*/00000003.*batch'
}

# Lines so long that the log is full, and moves to old files and new ones.
scenario_full_log() {
	old_site e.f g.h
	for n in $(seq 13); do
		send "new$n" a.b,e.f,g.h "References: $(seq -f '<%0200g@test>' -s ' ' 70)"
	done >"$T/batch"
	by_uucp
	varies=yes shows='truncate .*/log'
}

# A month on, when the pack is cold.  None of its articles is due.
going_cold() {
	old_site
	batcher
	echo 'all x never -' >"$NEWSCTL/explist"
	by_uucp
	job="expire -n $((NOW + 40 * DAY))" input=/dev/null
}

cold_site() {
	# Threads share out the packs.
	varies=yes
	going_cold
	$job
	is_cold
}

is_cold() {
	present "$NEWSARTS"/packs.d/00000001*.batch.gz
	absent "$NEWSARTS"/packs.d/00000001*.batch
}

scenario_compression() {
	going_cold
	verify=is_cold shows='rename .*batch.gz '
}

# The cold pack loses a part, a warm one all that it has, and the open one a link.
scenario_cold_expiry() {
	cold_site
	offer brief c.d | rnews
	$job
	offer half a.b,c.d | rnews
	batcher
	printf '%s\n' "c.d x 1 $C/archive" 'all x never -' >"$NEWSCTL/explist"
	unwant old2 old3 late1
	want filed old2 a.b
	want filed half a.b
	for id in old3 brief; do want erased $id; done
	for id in old2 old3 brief half; do want archived $id c.d; done
	send late1 a.b >"$T/late"
	job="expire -n $((NOW + 2 * DAY))" shows='remove .*batch.gz'
}

scenario_cold_take_down() {
	cold_site
	unwant old2
	want erased old2
	job='expire -x old2@test' verify=is_cold shows='rename .*batch.gz '
}

scenario_cold_cancel() {
	cold_site
	offer cancel1 a.b 'Control: cancel <old2@test>' >"$T/batch"
	want filed cancel1 control oak,elm
	unwant old2
	want gone old2
	by_uucp
	after=drain shows='rename .*batch.gz '
}

# With no explist, expire has only this to do.
scenario_erasing() {
	old_site
	offer cancel1 a.b 'Control: cancel <old2@test>' | rnews
	unwant old2
	want erased old2
	by_uucp
	job=expire input=/dev/null shows='rename .*batch '
}

# From the packs alone, one of them cold; and the dead stay dead.
scenario_packs_alone() {
	cold_site
	{ send new1 a.b,c.d && offer doomed a.b; } | rnews
	offer cancel1 a.b 'Control: cancel <doomed@test>' | rnews
	want filed cancel1 control oak,elm
	want forgotten doomed
	find "$NEWSARTS/packs.d" -mindepth 1 ! -name '*.batch*' -delete
	rm "$NEWSCTL"/history*
	job=mkhistory ready=: before=: after=late_batch shows='rename .*/history '
}
