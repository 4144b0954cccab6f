# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# The floor for a file to each article.  lib/peers.sh says what each site_ function does.

spool=$disk/spool
omits='duplicates gzip'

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

# The sender alone, given ready-made batches one after another.
site_batch() {
	mkdir "$work/pieces"
	awk -v to="$work/pieces/" -v limit="$batch_size" '
	/^#! rnews / && (size += $3) > limit { close(to n++); size = $3 }
	{ print >(to n) }' n=0 "$load/big.batch"
	# shellcheck disable=SC2016 # for the inner shell
	case $sender in
	exec*) start='sh -c "$0"' ;;
	*) start='$0' ;;
	esac
	timed "$1" sh -ec "for piece; do $start <\"\$piece\"; done" \
		"$sender" "$work/pieces"/*
	rm -r "$work/pieces"
}

site_expire() {
	timed "$1" "$B/bench/floor" -r -j "$cores" "$spool" "$load/big.batch" \
		"$work/filed.plan"
	expect_spool "$spool" 0 0
}

# One read of our history.
site_quiet() {
	make_past "$2" >"$disk/history"
	warm "$disk"
	timed "$1" wc -l "$disk/history"
	expect "lines read" "$(awk '{ print $1 }' "$work/output")" "$2"
}
