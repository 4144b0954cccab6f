# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# The cases for Tidings alone.  They use sides/tidings.sh freely.

# The same filing against histories of three sizes.
run_history() {
	for millions in 0 2 20; do
		new_site "$usual" 16
		[ $millions = 0 ] || grow_past "${millions}m" $((millions * 1000000 / SHRINK))
		warm "$NEWSCTL"
		file_each "small-${millions}m" small
		file_each "one-${millions}m" one
		warm "$NEWSCTL"
		file_batch "file-${millions}m" big
		site_check
		[ $millions = 0 ] || expire_old "due-${millions}m"
	done
}

# grow_past SUFFIX LINES: give the site a history, a hundredth of it old.
grow_past() {
	install_past "rebuild-$1" "$2" -o $(($2 / 100))
	record "rebuild-memory-$1" $((peak * 1024 / $2))
	expire_nothing "quiet-$1"
	want_past=$2
}

# expire_old FIGURE: two days on, the old lines are due, and only they.
expire_old() {
	old=$(wc -l <"$work/past.plan")
	"$B/bench/floor" -j "$cores" "$NEWSARTS" "$load/big.batch" "$work/past.plan"
	expect_spool "$NEWSARTS" $((want_files + old)) $((want_links + old))
	warm "$NEWSCTL/history"
	timed "$1" "$B/bin/expire" -n $((now + 2 * day))
	site_check
	expect "lines with a live link" "$(live_lines)" \
		$((want_past - want_past / 100 + want_files))
}

# Ten times the usual size.  The single articles go to the busiest group.
run_large() {
	new_site "$large"
	file_each one-empty one
	site_check

	new_site "$large" 16
	file_batch file-large big
	file_each one-large one
	site_check
	[ "$(matching "[ $tab]$(sed 1q "$load/busy")/" "$NEWSCTL/history")" \
		-ge $((100000 / SHRINK)) ] ||
		fail "the busiest group has under 100,000 articles"

	send_backlog backlog-50k $((50000 / SHRINK))
	send_backlog backlog-1m $((1000000 / SHRINK))
}

# send_backlog FIGURE LINES: 50,000 lines of the full feed's queue, repeated to
# that length, so that only the length differs and not what the cache holds.
# This sender only counts, or it would keep 3 GB.
send_backlog() {
	cp "$queue" "$work/whole-queue"
	awk -v n="$2" -v m=$((50000 / SHRINK)) 'NR <= m { line[NR - 1] = $0 }
	END { for (i = 0; i < n; i++) print line[i % m] }' \
		"$work/whole-queue" >"$queue"
	warm_queue
	: >"$work/counts"
	sender="exec grep -c ^Message-ID: >>$work/counts"
	site_batch "$1" nocomp
	expect "articles sent" \
		"$(awk '{ n += $1 } END { print n + 0 }' "$work/counts")" "$2"
	cp "$work/whole-queue" "$queue"
}

# The barrier that every system has, beside the default.
run_barrier() {
	for barrier in default fsync; do
		new_site "$usual"
		[ $barrier = default ] || echo "barrier fsync" >>"$NEWSCTL/news.conf"
		file_batch "file-$barrier" big
		file_each "small-$barrier" small
		site_serve
		ask "ihave-$barrier" "$feed_port" ihave 1
		count_in ihave
		site_close
		site_check
	done
}

# A day's work with nothing of the site in memory; the input still is.
run_cold() {
	new_site "$usual"
	file_batch set-up big
	disk_chill
	warm "$load/big.batch"
	site_file cold-duplicates "$load/big"
	before_batcher=disk_chill
	send_all cold-plain nocomp
	before_batcher=:
	for i in $repeats; do
		disk_chill
		file_batch cold-small "small$i"
	done
	site_check
	disk_chill
	site_expire cold-expire
}

# Remove the same articles by a NoCeM notice, and by expiry.
run_notice() {
	count=$((10000 / SHRINK))
	awk -v n=$count '/^#! rnews / && ++seen > n { exit } 1' "$usual/big.batch" >"$work/spam"
	for way in notice expire; do
		new_site "$usual"
		"$B/bin/rnews" <"$work/spam"
		rm "$NEWSARTS"/out.going/*/togo
		expect "lines with a live link" "$(live_lines)" $count
		if [ $way = notice ]; then
			file_notice
			timed notice "$B/bin/newscontrol"
			expect "lines with a live link" "$(live_lines)" 1
		else
			timed notice-expire "$B/bin/expire" -n $((now + warp_days * day))
			expect "lines with a live link" "$(live_lines)" 0
		fi
	done
}

# File a signed notice of all that is in history, and trust its issuer.
file_notice() (
	export GNUPGHOME="$work/gnupg"
	trap 'gpgconf --kill all; rm -rf "$GNUPGHOME"' EXIT
	mkdir -m 700 "$GNUPGHOME"
	gpg -q --batch --passphrase '' --quick-generate-key spam@example.org 2>"$work/output"
	gpg --export | "$B/bin/newscontrol" -k |
		awk '$1 == "usable" { print $3, "spam", $2 }' >"$NEWSCTL/nocem"
	{
		printf '%s\n' 'Path: far!spam' 'From: spam@example.org' 'Subject: @@NCM' \
			'Newsgroups: not.here' 'Message-ID: <notice@example.org>' \
			"Date: $(date -u '+%d %b %Y %H:%M GMT')" ''
		{
			printf '%s\n' '@@BEGIN NCM HEADERS' 'Version: 0.93' 'Type: spam' \
				'Issuer: spam@example.org' 'Action: hide' 'Notice-ID: 1' '@@BEGIN NCM BODY'
			awk '/^</ { print $1, "a.b" }' "$NEWSCTL/history"
			echo '@@END NCM BODY'
		} | gpg -q --batch --clearsign
	} >"$work/notice"
	"$B/bin/rnews" <"$work/notice"
)

# count_calls FIGURE: record the system calls per article of the last traced
# command, and keep strace's table of them.
count_calls() {
	record "$1" "$(awk -v articles="$want_files" \
		'$NF == "total" { print $4 / articles }' "$work/calls")"
	cp "$work/calls" "$B/bench/$1-$who.txt"
}

run_calls() {
	new_site "$usual"
	# Threads are followed; a sender is let go when it starts.
	tracer="strace -f -b execve -c -o $work/calls"
	file_batch traced big
	count_calls calls-rnews
	site_file traced "$load/big"
	count_calls calls-duplicates
	site_check
	send_all traced nocomp
	count_calls calls-batcher
	site_expire traced
	count_calls calls-expire
	tracer=
}

# All threads count, and so do starting and ending.
run_instructions() {
	new_site "$usual"
	tracer="valgrind -q --tool=callgrind --callgrind-out-file=$B/bench/callgrind.out"
	file_batch traced big
	tracer=
	site_check
	record instructions "$(awk -v articles="$want_files" \
		'$1 == "summary:" { print $2 / articles }' "$B/bench/callgrind.out")"
}
