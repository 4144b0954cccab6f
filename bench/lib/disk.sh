# shellcheck shell=sh disable=SC2154 # variables are shared with bench/run
# The file system at $disk that a contender works on.  One that has had many
# files deleted creates them at another speed, so each turn gets a new one.

mounted=

# Set $loop if we can make and mount file systems of our own.
disk_probe() {
	mkdir "$disk"
	loop=
	if [ "$(id -u)" = 0 ] && disk_format 1 2>/dev/null &&
		disk_mount 2>/dev/null; then
		loop=yes
		disk_unmount
	else
		progress "$(disk_description)"
	fi
}

disk_description() {
	if [ -n "$loop" ]; then
		echo "a fresh journalled ext4 on a loop device for each run"
	else
		echo "a plain folder, which is less steady (loop devices need root)"
	fi
}

# disk_format GIGABYTES: the image is sparse.  Its tables are written now, or
# the kernel would write them while the clock runs.
disk_format() {
	rm -f "$work/image" &&
		truncate -s "$1G" "$work/image" &&
		mkfs.ext4 -q -O has_journal \
			-E lazy_itable_init=0,lazy_journal_init=0 "$work/image"
}

disk_mount() {
	mount -o loop "$work/image" "$disk" && mounted=yes
}

disk_unmount() {
	[ -n "$mounted" ] || return 0
	# A server that has just gone may still be closing its files.
	umount "$disk" 2>/dev/null || { sleep 2 && umount "$disk"; } || return
	mounted=
}

# disk_fresh [GIGABYTES]
disk_fresh() {
	if [ -n "$loop" ]; then
		disk_unmount
		disk_format "${1:-8}"
		disk_mount
	else
		rm -rf "$disk"
		mkdir "$disk"
	fi
}

# Empty the caches of this file system and of its image, and no others.
disk_chill() {
	disk_unmount
	sync "$work/image"
	dd if="$work/image" iflag=nocache count=0 status=none
	disk_mount
}
