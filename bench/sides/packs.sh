# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# Tidings with store packs.
. "$bench/sides/tidings.sh"

make_directories() {
	"$B/bin/newsinit" -s packs bench.example.org >/dev/null
}

# A pack is a batch, so grep can count it; but an article may lack its last
# newline.  newscheck answers for overview.
expect_stored() {
	files=$(find "$NEWSARTS/packs.d" -name '*.batch' -exec cat {} + |
		matching -aE '#! rnews [0-9]+ 1 [0-9a-f]{16} ')
	expect "articles in packs" "$files" "$1"
	expect "live links" "$(cut -s -f 3 "$NEWSCTL/history" | tr ' ' '\n' |
		matching '^[A-Za-z0-9]')" "$2"
	"$B/bin/newscheck" >"$work/output" 2>&1 ||
		fail "newscheck, after $figure: $(tail -20 "$work/output")"
}

warm_queue() {
	warm "$NEWSARTS/packs.d"
}
