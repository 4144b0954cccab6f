# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# What the example rules cost.  They refuse nothing of this workload.

# file_by_rules FIGURE none|example
file_by_rules() {
	new_site "$usual"
	[ "$2" = none ] || cp "$bench/../conf/rules" "$NEWSCTL"
	file_batch "$1" big
	expect_history "$want_files"
}

run_rules() {
	for rules in none example; do
		file_by_rules "rules-$rules" $rules
	done
	[ "$run" -eq 1 ] && command -v valgrind >/dev/null || return 0
	tracer="valgrind -q --tool=callgrind --callgrind-out-file=$B/bench/callgrind.rules"
	file_by_rules traced example
	tracer=
	record instructions-rules "$(awk -v articles="$want_files" \
		'$1 == "summary:" { print $2 / articles }' "$B/bench/callgrind.rules")"
}
