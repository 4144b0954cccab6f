# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# What filing costs when one thing grows: the batch, history or the fan-out.
# Each is set against the usual batch at a new site, filed just before.

run_growth() {
	new_site "$usual"
	file_batch file-usual big
	site_check
	if wanted tenfold; then
		new_site "$usual" 16
		file_batch file-huge huge
		site_check
	fi
	[ "$who" != bytes ] || return 0
	if wanted fanout; then
		new_site "$large"
		file_batch file-wide wide
		site_check
	fi
	# The stores share history, and its cost shows most on the faster one.
	if wanted past && [ "$who" = packs ]; then
		file_after_past $((20000000 / SHRINK))
	fi
}

# file_after_past LINES: the site remembers so many IDs, whose articles have gone.
# Making them takes up the memory that was last in use, and a virtual machine is
# slow to touch any other.  So the new site to compare with is filed afterwards.
file_after_past() {
	new_site "$usual" 16
	make_past "$1" | cut -f 1,2 >"$NEWSCTL/history"
	"$B/bin/mkhistory" -i >"$work/output" 2>&1 ||
		fail "mkhistory: $(tail -20 "$work/output")"
	mkdir "$disk/old" "$disk/new"
	mv "$NEWSCTL" "$NEWSARTS" "$disk/old"
	site_open
	file_batch file-new big
	mv "$NEWSCTL" "$NEWSARTS" "$disk/new"
	mv "$disk"/old/* "$disk"
	warm "$NEWSCTL"/history.db*
	want_files=0 want_queued=0
	file_batch file-past big
	expect_history $(($1 + want_files))
	expect "queue lines" "$(lines_in "$NEWSARTS/out.going" togo)" "$want_queued"
}
