# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# The cases that contenders share.  Each file in bench/sides defines:
#
#	site_run COMMAND...		run it as this contender's programs run
#	site_open, site_close		make a site for $load; stop it
#	site_file FIGURE STEM		file STEM.batch
#	site_check			does the site hold what it should?
#	site_batch FIGURE COMPRESSOR	send feed "full" to $sender, but keep
#					its queue
#	site_expire FIGURE		expire everything, and check
#	site_quiet FIGURE LINES		expire such a history, none of it due
#
# and sets $omits to the cases of a day that it has no way to do.

# Articles are kept for a week and IDs for three months, so that a month from
# now every article goes and every ID stays.
keep_days=7
remember_days=90
warp_days=30

batch_size=500000

# send_all FIGURE COMPRESSOR: run the batcher, then count what it sent.  The
# sender keeps each batch, off the measured file system, under its own pid.
send_all() {
	mkdir -m 777 "$work/sent"
	sender="exec cat >>$work/sent/\$\$"
	warm "$disk"
	site_batch "$1" "$2"
	for batch in "$work/sent"/*; do
		if [ "$2" = gzip ]; then
			tail -n +2 "$batch" | gzip -d
		else
			cat "$batch"
		fi
	done | matching '^#! rnews ' >"$work/count"
	expect "articles sent" "$(cat "$work/count")" "$want_files"
	record "$1-bytes" "$(cat "$work/sent"/* | wc -c)"
	rm -r "$work/sent"
}

# The plain batches again, to a sender of plain words, as uux and ssh are.
send_by_program() {
	mkdir -m 777 "$work/sent"
	sender="exec dd of=$work/sent/all oflag=append conv=notrunc bs=128k status=none"
	# INN always uses a shell, but is spared its fork.
	among "$who" 'inn cnfs' || sender=${sender#exec }
	warm "$disk"
	site_batch "$1" nocomp
	expect "articles sent" "$(matching '^#! rnews ' "$work/sent/all")" "$want_files"
	rm -r "$work/sent"
}

# A day at a site.  One filing serves all these cases.
run_day() {
	new_site "$usual"
	file_batch file big
	site_check
	if does duplicates; then
		warm "$disk" "$load/big.batch"
		site_file duplicates "$load/big"
		site_check
	fi
	if does plain; then
		send_all plain nocomp
		send_by_program program
	fi
	if does gzip; then
		send_all gzip gzip
	fi
	for series in small one; do
		does $series || continue
		warm "$disk"
		file_each $series $series
	done
	! wanted small one || site_check
	if does expire; then
		warm "$disk"
		site_expire expire
	fi
	site_close
}

run_quiet() {
	disk_fresh
	load=$usual
	site_quiet quiet $((2000000 / SHRINK))
}

run_corpus() {
	new_site "$corpus"
	file_batch corpus all
	if [ "$who" = inn ]; then
		# INN is stricter, and refuses a few.
		count_spool "$inn/spool/articles"
		[ "$files" -ge $((want_files * 99 / 100)) ] ||
			fail "INN filed only $files articles of the corpus"
		record corpus-files "$files"
	else
		site_check
		record corpus-files "$files"
		record_cold_size corpus-disk
	fi
	site_close
}
