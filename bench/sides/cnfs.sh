# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# INN with CNFS, its cyclic buffer, which overwrites and so has no expiry.
. "$bench/sides/inn.sh"

omits='duplicates gzip expire'

set_storage() {
	inn_cnfs "$inn" $((32 + 352 / SHRINK))
}

expect_articles() {
	expect "articles in the buffer" \
		"$(matching -a '^Message-ID: ' "$inn/spool/buffer")" "$want_files"
}
