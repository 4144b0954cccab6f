# What the tests of expire share.
. tests/lib/test.sh

# rules LINE...: write the site's explist.
rules() {
	printf '%s\n' "$@" >"$NEWSCTL/explist"
}

# The time this many days from now, for expire -n.
day() {
	awk -v now="$(date +%s)" -v days="$1" \
	    'BEGIN { printf "%.0f\n", now + days * 86400 }'
}

# date_on DAYS: the Date of an article written this many days from now.
date_on() {
	date -u -d "@$(day "$1")" '+%d %b %Y %H:%M:%S GMT' 2>/dev/null ||
		date -u -r "$(day "$1")" '+%d %b %Y %H:%M:%S GMT'
}

# came DAYS: let history say that all its articles came this many days from now.
came() {
	awk -v then="$(day "$1")" 'BEGIN { FS = OFS = "\t" }
	    { sub(/^[0-9]*/, then, $2); print }' "$NEWSCTL/history" >"$T/aged"
	mv "$T/aged" "$NEWSCTL/history"
}

# The spool's articles, on one line.
spool() {
	(cd "$(as_spool)" && find . \( -name in.coming -o -name out.going \) -prune \
	    -o -type f -name '[0-9]*' -print) | sed 's,^\./,,' | sort | paste -sd ' ' -
}

# marks GROUP: print its high and low marks.
marks() {
	awk -v group="$1" '$1 == group { print $2 + 0, $3 + 0 }' "$NEWSCTL/active"
}

# overview DIRECTORY: the numbers in a group's overview, on one line.
overview() {
	cut -f 1 "$(as_spool)/$1/.overview" | paste -sd ' ' -
}

# The names and contents of the site's files.
snapshot() {
	find "$NEWSCTL" "$NEWSARTS" -type f ! -name 'LOCK*' -exec cksum {} + | sort
}

# small_disk DIRECTORY SIZE: mount a new tmpfs there until the case ends.
small_disk() {
	need_root
	mkdir -p "$1"
	mount -t tmpfs -o "size=$2,mode=755" tmpfs "$1" 2>/dev/null ||
		skip 'cannot mount a tmpfs'
	at_exit "umount '$1'"
}

# fill DIRECTORY: use up the last block of a small_disk.
fill() {
	if dd if=/dev/zero of="$1/filler" bs=4096 count=8192 2>/dev/null; then
		fail "$1 did not fill"
	fi
}

# Give the site to an ordinary user, whom permissions stop.
unprivileged() {
	[ "$(id -u)" -ne 0 ] || chown -R 65534:65534 "$NEWSCTL" "$NEWSARTS" "$@"
}
