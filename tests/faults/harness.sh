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

test_judge_sees_each_loss() {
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
	exits 1 powercut disk other
	powercut disk image
	umount disk
	mount_image image disk
	has text disk/synced
	absent disk/unsynced
}

run_cases
