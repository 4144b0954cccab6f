# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# INN with CNFS, its cyclic buffer, which overwrites and so has no expiry.
. "$bench/sides/inn.sh"

omits='duplicates gzip expire'

# The buffer is written out beforehand, as INN's manual says.
set_storage() {
	megabytes=$((32 + 352 / SHRINK))
	dd if=/dev/zero of="$inn/spool/buffer" bs=1M count=$megabytes status=none
	inn_own "$inn/spool/buffer"
	printf 'cycbuff:ONE:%s:%d\nmetacycbuff:ALL:ONE\n' "$inn/spool/buffer" \
		$((megabytes * 1024)) >"$inn/etc/cycbuff.conf"
	printf 'method cnfs {\n newsgroups: *\n class: 0\n options: ALL\n}\n' \
		>"$inn/etc/storage.conf"
}

expect_articles() {
	expect "articles in the buffer" \
		"$(matching -a '^Message-ID: ' "$inn/spool/buffer")" "$want_files"
}
