# nntpd on a disk that is really full, and after another's crash.
. tests/faults/site.sh
. tests/lib/nntpd.sh

offer_all() {
	{
		echo 'IHAVE <new1@test>'
		dotted <sent/new1
		post a.b 'Message-ID: <mine@test>'
		printf '%s\n' 'BODY <old1@test>' 'TAKETHIS <new2@test>'
		dotted <sent/new2
	} | say
}

test_a_full_disk_means_later() {
	can_mount || skip 'needs root and a mount namespace'
	lay_out
	mount -t tmpfs -o size=2m tidings "$C"
	at_exit umount "$C"
	old_site
	access 'any all all up'
	# Each needs blocks of its own, on any store.
	ARTICLE_BODY=$(seq 9000)
	{ send new1 a.b && send new2 c.d; } >/dev/null
	post() {
		printf 'POST\nFrom: jo@example.org\nSubject: s\nNewsgroups: %s\n%s\n\n%s\n.\n' \
		    "$1" "$2" "$ARTICLE_BODY" | tee sent/mine
	}
	! cat /dev/zero >"$C/filler" 2>/dev/null || fail 'the disk has no end'
	offer_all
	codes '335 436 340 441 222 400'
	has '^441 .*try again later' said
	rm "$C/filler"
	offer_all
	codes '335 235 340 240 222 239'
	sed -i '1d; $d' sent/mine
	want posted mine a.b
	judge
}

# What was acknowledged cannot be undone, so expire must make room to redo it.
test_a_full_disk_at_replay() {
	can_mount || skip 'needs root and a mount namespace'
	lay_out
	mount -t tmpfs -o size=8m tidings "$C"
	at_exit umount "$C"
	old_site brief
	access 'any all all up'
	sed -i 's|:all/all|:all,!brief/all|' "$NEWSCTL/sys"
	printf '%s\n' 'brief x 1 -' 'all x never -' >"$NEWSCTL/explist"
	# No pack is wholly due, and the one that is still open has some.
	for n in 1 2 3 4 5 6; do
		(ARTICLE_BODY=$(seq 60000) && offer brief$n brief)
		want gone brief$n
		send kept$n a.b
	done | rnews
	mkdir before && cp -a "$NEWSCTL" "$NEWSARTS" before
	ARTICLE_BODY=$(seq 20000)
	{ send new1 a.b && send new2 a.b; } >/dev/null
	call
	taken new1 a.b
	taken new2 a.b
	lose_cache
	! cat /dev/zero >"$C/filler" 2>/dev/null || fail 'the disk has no end'
	exits 75 rnews -U
	has 'No space' err
	printf 'STAT <new1@test>\r\n' | nntpd >said 2>err
	codes 400
	exits 0 expire -n $((NOW + 2 * DAY))
	say 'STAT <new1@test>' 'STAT <new2@test>' 'STAT <brief6@test>'
	codes '223 223 430'
	rm "$C/filler"
	judge
}

# A sender that is told "have it" forgets the article, as after 239.
test_a_commit_is_made_safe_before_it_is_a_reason_to_refuse() {
	lay_out
	old_site
	access 'any - - up'
	printf 'CHECK <old1@test>\r\nIHAVE <old2@test>\r\n' >script
	faulty disk trace nntpd <script >said
	lacks fsync trace
	# As a writer leaves it who is killed just before its last sync.
	printf R | dd of="$NEWSCTL/journal" bs=1 seek=18 conv=notrunc status=none
	has '^tidings-journal [0-9] R ' "$NEWSCTL/journal"
	faulty disk trace nntpd <script >said
	codes '201 438 435'
	same "$(grep -c 'fsync .*/journal' trace)" 1
}

run_cases files packs
