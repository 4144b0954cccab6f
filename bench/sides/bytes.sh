# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# The floor for any store: append the batch to one file, which the timer syncs.
. "$bench/sides/floor.sh"

omits='duplicates plain gzip'

site_file() {
	timed "$1" dd if="$2.batch" of="$spool/all" bs=1M oflag=append \
		conv=notrunc status=none
}

site_check() {
	expect articles "$(matching '^#! rnews ' "$spool/all")" "$want_files"
}

site_expire() {
	timed "$1" rm "$spool/all"
}
