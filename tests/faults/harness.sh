# The fault tests must be able to fail.
. tests/faults/site.sh

# objects COMPLAINT COMMAND: the judge finds that fault after the command.
objects() {
	rm -rf "$T/disk"
	cp -a "$T/sound" "$T/disk"
	(cd "$NEWSARTS" && eval "$2")
	exits 1 judge
	has "$1" "$T/out"
}

test_judge_sees_each_loss() { # on files
	lay_out
	old_site
	ARTICLE_DATE=never offer unfit a.b | rnews
	want bad unfit
	look
	judge
	cp -a "$T/disk" "$T/sound"
	objects 'old1 has 0 files' 'rm a/b/1'
	objects 'a/b/1 is not old1 as it was sent' 'truncate -s -1 a/b/1'
	objects 'old1 is 0 times in history' "sed -i 1d $NEWSCTL/history"
	objects 'old1 is 2 times in history' "sed -i 1p $NEWSCTL/history"
	objects '0 times in overview' 'sed -i 1d a/b/.overview'
	objects '2 times in overview' 'sed -i 1p a/b/.overview'
	objects 'neither sent nor queued for oak' 'sed -i 1d out.going/oak/togo'
	objects 'has meant both' 'mv a/b/3 a/b/1'
	objects 'could be used again' "rm a/b/3; sed -i s/03/02/ $NEWSCTL/active"
	objects 'unfit is not in bad' 'rm in.coming/bad/*'
}

test_judge_sees_each_loss_in_packs() { # on packs
	lay_out
	old_site
	look
	judge
	cp -a "$T/disk" "$T/sound"
	objects 'old1 has 0 files' "sed -i '1s/-L\$/-e/' packs.d/*.batch"
	objects 'is not old1 as it was sent' "sed -i 's/About old1/Abort old1/' packs.d/*.batch"
	objects 'is no sound batch' 'truncate -s -9 packs.d/*.batch'
	objects 'is live in two records' 'cat packs.d/*.batch >x && mv x packs.d/0.batch'
	objects '0 times in overview' "sed -i '/<old1@/d' packs.d/overview.1/*"
	objects 'is a file, in a store of packs' 'mkdir -p a/b && echo text >a/b/9'
}

test_faults_are_as_named() {
	mkdir disk
	set -- disk trace sh -c 'printf 1234 >disk/f; printf 5678 >>disk/f'
	for case in kill:137: torn:137:12 short:0:12345678 enospc:0:5678 eio+:1: short+:1:12; do
		rm -f disk/f
		status=${case#*:}
		exits "${status%:*}" faulty -f "${case%%:*}" -n 2 "$@"
		same "$(cat disk/f)" "${case##*:}" "$case"
	done
	exits 124 faulty -f kill -n 4 "$@"
}

test_reads_fail_and_a_failed_close_loses_appends() {
	mkdir disk
	echo old >disk/f
	set -- disk trace dd if=disk/f of=disk/g oflag=append conv=notrunc status=none
	for call in 'read (stdin)' 'close g'; do
		echo kept >disk/g
		: >trace
		faulty -a "$@"
		point=$(awk -v call="$call" '$2 " " $3 == call { n = $1 } END { print n }' trace)
		echo kept >disk/g
		exits 1 faulty -a -f eio -n "$point" "$@"
		has 'Input/output error' err
	done
	same "$(cat disk/g)" kept
}

digest_of() {
	rm -f disk/*
	faulty -d digest disk trace sh -c "cd disk && $1"
	cut -d ' ' -f 1 digest
}

test_digest_tells_states_apart() {
	mkdir disk
	same "$(digest_of 'echo 1790000001 >f; : >g')" "$(digest_of ': >g; echo 1790000002 >f')"
	for change in : ': >f' ': >g' 'echo R >f' 'echo I >f' 'echo 0000000001 >f' \
	    'echo 0000000002 >f' 'sh -c ": >f"; env touch ../far'; do
		digest_of "$change"
	done | sort | uniq -d >twice
	same "$(cat twice)" '' 'digests that came twice'
}

test_order_wants_file_and_directory_synced() {
	printf '%s\n' '1 create c/f' '2 write c/f x' '3 fsync c/f' '4 fsync c' '- exit 0' >trace
	awk -f "$TOP/tests/faults/order.awk" trace
	for line in 3 4; do
		sed ${line}d trace | exits 1 awk -f "$TOP/tests/faults/order.awk"
	done
}

test_power_cut_loses_what_is_not_synced() {
	can_mount || skip 'needs root and loop devices'
	mkdir disk
	make_image image disk
	at_exit umount "$T/disk"
	echo text >disk/synced
	sync disk/synced disk
	echo text >disk/unsynced
	: >other
	exits 1 powercut disk other "$EXT4_OPTIONS"
	powercut disk image "$EXT4_OPTIONS"
	has text disk/synced
	absent disk/unsynced
}

run_cases
