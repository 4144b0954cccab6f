# Real shortages and damage, rather than injected errors.
. tests/faults/site.sh

# small_disk tmpfs|ext4: put the whole site on one.
small_disk() {
	can_mount || skip 'needs root and loop devices'
	lay_out
	if [ "$1" = ext4 ]; then
		make_image "$T/c.img" "$C" -N 128
	else
		mount -t tmpfs -o "size=$([ "$STORE" = packs ] && echo 2m || echo 512k),nr_inodes=128" tidings "$C"
	fi
	at_exit umount "$C"
}

# use_up blocks|inodes LEFT
use_up() {
	mkdir "$C/filler"
	if [ "$1" = inodes ]; then
		n=0
		while true 2>/dev/null >"$C/filler/$n"; do n=$((n + 1)); done
		seq -f "$C/filler/%g" 1 "$2" | xargs rm -f
		return
	fi
	head -c $(($2 * $(stat -f -c %S "$C"))) /dev/zero >"$C/filler/left"
	# ext4 gives back some of what it had set aside, once the data is written.
	for size in 64k 1k 1k; do
		! dd if=/dev/zero bs=$size 2>/dev/null >>"$C/filler/all" || fail 'no end'
		sync -f "$C"
	done
	rm "$C/filler/left"
	sync -f "$C"
}

# shortage FILE_SYSTEM WHAT: run out at each point of a commit in turn.
shortage() {
	small_disk "$1"
	old_site e.f g.h
	# Short articles would fit in the last block of a pack.
	[ "$STORE" = files ] || ARTICLE_BODY=$(seq 1500)
	left=0
	while :; do
		{ send new1 a.b,e.f && send new2 g.h,c.d && send new3 a.b; } >"$T/batch"
		use_up "$2" $left
		status=0
		rnews <"$T/batch" 2>"$T/err" || status=$?
		look
		rm -r "$C/filler"
		[ $status -ne 0 ] || break
		same $status 75 "status with $left $2 left"
		has 'No space left' "$T/err"
		unwant new1 new2 new3
		rnews -U
		# Either the commit stands or it does not; the retry settles it.
		grep -q '^<new1@' "$NEWSCTL/history" && break
		judge
		left=$((left + 1))
	done
	[ $left -gt 2 ] || fail 'the disk was never short'
	{ send new1 a.b,e.f && send new2 g.h,c.d && send new3 a.b; } | rnews
	judge 2
}

test_no_space_on_tmpfs() {
	shortage tmpfs blocks
}

test_no_space_on_ext4() {
	shortage ext4 blocks
}

test_no_inodes_on_tmpfs() { # on files
	shortage tmpfs inodes
}

test_no_inodes_on_ext4() { # on files
	shortage ext4 inodes
}

# rescue FILE_SYSTEM WHAT: rnews fills the disk, and dies before it can undo its
# commit.  The index has gone too.  Only expire can make room.
rescue() {
	small_disk "$1"
	FEEDS=
	old_site
	rm "$NEWSCTL/sys"
	batcher
	keep="Expires: 1 Jan $(($(date +%Y) + 2)) 00:00:00 GMT"
	ARTICLE_BODY=$(seq 1000)
	for n in $(seq 20); do
		offer stale$n a.b
		want gone stale$n
	done | rnews
	for n in $(seq 10); do send new$n a.b "$keep"; done >"$T/batch"
	printf '%s\n' 'a.b x 1-1-9999 -' 'all x never -' >"$NEWSCTL/explist"
	unwant old1 old2 old4
	want gone old1
	want filed old2 c.d
	want gone old4
	rm "$NEWSCTL/history.db"

	use_up "$2" 0
	exits 75 rnews <"$T/batch"
	rm -r "$C/filler"
	mkhistory -i
	exits 137 faulty -f kill -n 4 "$T/disk" "$T/trace" rnews <"$T/batch"
	has '^tidings-journal 1 L' "$NEWSCTL/journal"
	rm "$NEWSCTL/history.db"
	use_up "$2" 0

	expire -n $((NOW + 20 * DAY))
	rnews <"$T/batch"
	judge
}

test_expire_frees_a_full_tmpfs() {
	rescue tmpfs blocks
}

test_expire_frees_a_full_ext4() {
	rescue ext4 blocks
}

test_expire_frees_inodes() { # on files
	rescue ext4 inodes
}

test_500_feeds_with_64_descriptors() {
	lay_out
	make_site a.b c.d
	seq -f 'f%g:all/all:f:' 500 >"$NEWSCTL/sys"
	echo '/default/ 500 - batcher nocomp cat >>"$FAR/$NEWSSITE"' >"$NEWSCTL/batchparms"
	feeds=$(seq -f 'f%g' -s , 500)
	echo 'all x 30 -' >"$NEWSCTL/explist"
	for barrier in auto fsync; do
		echo "barrier $barrier" | set_conf
		offer $barrier a.b,c.d >"$T/batch"
		want filed $barrier a.b,c.d "$feeds"
		want unqueued $barrier - "$feeds"
		prlimit --nofile=64 rnews <"$T/batch"
	done
	prlimit --nofile=64 expire -n $((NOW + DAY))
	prlimit --nofile=64 batcher
	judge
}

test_each_descriptor_limit() {
	lay_out
	old_site
	refused=0
	for limit in $(seq 5 24); do
		send "new$limit" a.b,c.d >"$T/batch"
		for job in rnews batcher 'expire -C' mkhistory; do
			status=0
			# shellcheck disable=SC2086
			prlimit --nofile="$limit" $job <"$T/batch" || status=$?
			look
			[ $status -ne 0 ] || continue
			same $status 75 "$job with $limit descriptors"
			refused=$((refused + 1))
			$job <"$T/batch"
		done
		rnews -U
		judge 2
	done
	[ $refused -gt 4 ] || fail 'descriptors were never short'
}

# read_only DIRECTORY
read_only() {
	can_mount || skip 'needs root'
	lay_out
	old_site
	batcher oak
	send new1 a.b,c.d >"$T/batch"
	echo 'all x 1 -' >"$NEWSCTL/explist"
	mount --bind "$C/$1" "$C/$1"
	at_exit umount "$C/$1"
	mount -o remount,bind,ro "$C/$1"
	exits 75 rnews <"$T/batch"
	has 'Read-only file system' "$T/err"
	exits 75 batcher elm
	exits 75 expire -n $((NOW + 99 * DAY))
	mount -o remount,bind,rw "$C/$1"
	rnews <"$T/batch"
	judge
}

test_read_only_spool() {
	read_only arts
}

test_read_only_control_directory() {
	read_only ctl
}

# An index of many pages, and the batch that it must refuse: in reverse, or rnews
# would follow history and not ask.
indexed_site() {
	lay_out
	old_site
	articles 600 a.b more | rnews
	articles 600 a.b more | tac -b -s '#! rnews' >"$T/more"
	mkhistory -i
	cp "$NEWSCTL/history" "$T/history"
	INDEX=$NEWSCTL/history.db
}

# spoil_index COMMAND...: with its time kept, as a bad disk would.
spoil_index() {
	touch -r "$INDEX" "$T/time"
	"$@" 2>/dev/null
	touch -r "$T/time" "$INDEX"
	timeout -s KILL 20 newscheck >"$T/out" || same $? 1 "newscheck after $*"
	timeout -s KILL 20 rnews "$T/old" "$T/more"
	cmp "$T/history" "$NEWSCTL/history" || fail "after $*"
	newscheck
	mkhistory -i
}

test_index_cut_short() {
	indexed_site
	size=$(wc -c <"$INDEX")
	for length in 0 1 512 2048 4096 $((size / 2)) $((size - 2048)) $((size - 1)); do
		spoil_index truncate -s $length "$INDEX"
	done
}

test_index_full_of_rubbish() {
	indexed_site
	pages=$(($(wc -c <"$INDEX") / 2048))
	gzip <"$T/more" | cat - "$T/more" >"$T/rubbish"
	for rubbish in "$T/rubbish" /dev/zero; do
		spoil_index dd if="$rubbish" of="$INDEX" bs=2048 count=$pages conv=notrunc
		for page in $(seq 0 $((pages - 1))); do
			spoil_index dd if="$rubbish" of="$INDEX" bs=2048 count=1 \
			    seek="$page" conv=notrunc
			spoil_index dd if="$rubbish" of="$INDEX" bs=512 count=1 \
			    seek=$((page * 4)) conv=notrunc
		done
	done
}

# Our own commits leave none, but C News or an editor may.
test_torn_history_line() {
	lay_out
	old_site
	for torn in '<' '<x1@test>' "<x2@test>	$NOW~" "<x3@test>	$NOW~-~9	a.b/1"; do
		printf %s "$torn" >>"$NEWSCTL/history"
		send "new${#torn}" a.b | cat - "$T/old" | rnews
		expire -C
	done
	# A torn line does not stand in its article's way.
	send x3 a.b | rnews
	exits 1 newscheck
	newscheck -r
	judge
}

# All that the site has recorded lies a year ahead.
test_clock_set_back() {
	lay_out
	old_site
	ahead=$((NOW + 365 * DAY))
	sed -i "s/	[0-9]*~/	$ahead~/" "$NEWSCTL/history"
	{ echo "#! queued 1 $ahead up" && send waiting a.b; } >"$NEWSARTS/in.coming/$ahead.1"
	printf '%s\n' '/expired/ x 400 -' 'all x 5 -' >"$NEWSCTL/explist"
	find "$T/disk" -exec touch -d "@$ahead" {} +

	send new1 a.b,c.d | cat - "$T/old" | rnews
	batcher
	expire -C
	expire -C -n $((NOW - 365 * DAY))
	rnews <"$T/old"
	judge
}

run_cases
