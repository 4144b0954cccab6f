# shellcheck shell=sh disable=SC2154 # variables are shared with bench/run
# The floor as a contender.  lib/peers.sh says what each site_ function does.

spool=$disk/spool

site_run() {
	"$@"
}

site_open() {
	mkdir "$spool"
	: >"$work/filed.plan"
}

site_close() {
	:
}

site_file() {
	timed "$1" "$B/bench/floor" -j "$cores" "$spool" "$2.batch" "$2.plan"
	cat "$2.plan" >>"$work/filed.plan"
}

site_check() {
	expect_spool "$spool" "$want_files" "$want_links"
}

site_expire() {
	timed "$1" "$B/bench/floor" -r -j "$cores" "$spool" "$load/big.batch" \
		"$work/filed.plan"
	expect_spool "$spool" 0 0
}

# One read of our history.
site_quiet() {
	make_past "$2" >"$disk/history"
	timed "$1" wc -l "$disk/history"
	expect "lines read" "$(awk '{ print $1 }' "$work/output")" "$2"
}
