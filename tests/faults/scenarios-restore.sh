# Scenarios, as in scenarios.sh, for restoring what has expired.
# shellcheck disable=SC2034

# old1 and old4 have gone altogether, and old2 from one of its two groups.
scenario_restore() {
	old_site
	newsexport >"$T/batch"
	printf '%s\n' 'a.b x 0-0-0 -' 'all x never -' >"$NEWSCTL/explist"
	batcher
	expire
	rm "$NEWSCTL/explist"
	job='rnews -i -r -k' input=$T/batch shows='pwrite .*/history '
}
