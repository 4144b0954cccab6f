# A site whose active is large enough to have an index.
. tests/lib/test.sh
. tests/lib/rnews.sh

large_site() {
	new_site here a.b
	seq -f 'pad.n%g 0000000000 00001 y' 3000 >>"$NEWSCTL/active"
	# A build without libcanlock would warn of the default.
	echo "cancels none" >>"$NEWSCTL/news.conf"
	INDEX=$NEWSCTL/active.index
	articles 1 a.b | exits 0 rnews
	present "$INDEX"
}

test_an_edit_by_hand_counts_at_once() {
	large_site
	sed 's/^pad.n7 /new.n7 /' "$NEWSCTL/active" >edited
	cat edited >"$NEWSCTL/active"
	article two new.n7,pad.n7 | exits 0 rnews
	same "$(links_of two)" new.n7/1
	sed 's/^pad.n9 0/pad.n9 x/' "$NEWSCTL/active" >edited
	cat edited >"$NEWSCTL/active"
	article three a.b | exits 75 rnews
	has 'active:10: ' err
}

test_newscheck_knows_the_index() {
	large_site
	exits 0 newscheck
	same "$(cat out)" '' findings
	dd if=/dev/zero of="$INDEX" bs=512 seek=9 count=1 conv=notrunc 2>/dev/null
	: >"$INDEX.new"
	exits 0 newscheck
	has 'active.index: it is missing, stale or damaged' out
	has 'active.index.new: .*newscheck -r removes it' out
	exits 0 newscheck -r
	exits 0 newscheck
	same "$(cat out)" '' 'findings after the repair'
}

test_every_writer_keeps_the_index_good() {
	large_site
	echo 'all x 0 -' >"$NEWSCTL/explist"
	for command in 'newsgroup add c.d' 'newsgroup remove pad.n1' expire mkhistory; do
		# shellcheck disable=SC2086
		exits 0 $command
		exits 0 newscheck
		lacks active.index out
	done
}

run_cases
