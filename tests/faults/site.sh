# The site that the fault tests work on, and how it is judged.
#
# All lies in $T.  What a fault can reach is below disk/: c/ holds NEWSCTL, an
# archive and oak's stick, and the spool too unless that is on a/.  far/ stands
# for other machines.  sent/ and want are for judge.awk.
# shellcheck disable=SC2034
. tests/lib/test.sh

NOW=$(date +%s)
DAY=86400
FEEDS=oak,elm,ash
TAB=$(printf '\t')

# lay_out [SPOOL_DISK]
lay_out() {
	C=$T/disk/c
	export NEWSCTL="$C/ctl" NEWSARTS="$T/disk/${1:-c}/arts" FAR="$T/far"
	mkdir -p "$C" "${NEWSARTS%/*}" "$FAR" "$T/sent"
	: >"$T/want"
	: >"$T/seen"
}

# make_site GROUP...: it feeds oak by a stick and elm by a command, and runs a
# command for each article in c.d, for ash.
make_site() {
	mkdir -p "$NEWSCTL" "$NEWSARTS" "$C/stick" "$C/archive"
	echo here >"$NEWSCTL/whoami"
	printf '%s 0000000000 00001 y\n' "$@" >"$NEWSCTL/active"
	printf '%s\n' 'cancels all' 'min-free 0' "barrier ${BARRIER:-auto}" "store $STORE" \
	    >"$NEWSCTL/news.conf"
	cat >"$NEWSCTL/sys" <<-'EOF'
		oak:all/all:f:
		elm:all/all:F:
		ash:c.d/all::cat >>"$FAR/ash"
	EOF
	cat >"$NEWSCTL/batchparms" <<-EOF
		oak 500 - batcher nocomp viadir $C/stick
		elm 500 - batcher gzip tail -c +13 | gunzip >>"\$FAR/elm"
	EOF
}

# want KIND ID [GROUPS [FEEDS]]: say what must become of an article.
want() {
	echo "$*" >>"$T/want"
}

# Take back what was wanted for these.
unwant() {
	for id; do
		sed -i "/^[a-z]* $id\( \|\$\)/d" "$T/want"
	done
}

# offer ID GROUPS [HEADER...]: print it for a batch, and keep a copy.
offer() {
	article "$@" >"$T/sent/$1"
	echo "#! rnews $(($(wc -c <"$T/sent/$1")))"
	cat "$T/sent/$1"
}

# send ID GROUPS [HEADER...]: the same, for one that must be filed and fed.
send() {
	offer "$@"
	case ,$2, in
	*,c.d,*) want filed "$1" "$2" "$FEEDS" ;;
	*) want filed "$1" "$2" "${FEEDS%,ash}" ;;
	esac
}

# A site that has been at work: old1 to old4 are in a.b, c.d or both.
old_site() {
	make_site a.b c.d junk control "$@"
	{
		send old1 a.b
		send old2 a.b,c.d
		send old3 c.d
		send old4 a.b
	} >"$T/old"
	if [ "$STORE" = packs ]; then
		# So that overview is partly in the groups' files, partly in the log.
		awk '/^#! rnews/ { n++ } n < 3' "$T/old" | rnews
		mkhistory
	fi
	rnews <"$T/old"
}

# Note which number means which article, as a reader would.
look() {
	# A line at a time, or several who look at once would splice theirs.
	grep -Ers --line-buffered --include='[0-9]*' --include='*.over' --include=log \
	    --exclude='*.batch*' --exclude-dir=in.coming \
	    "^Message-ID: |[0-9]${TAB}[0-9a-f]{16}:" "$NEWSARTS" >>"$T/seen" || :
}

# judge [MOST_COPIES]: hold the site to the promise, and to newscheck.
judge() {
	find "$T/sent" "$T/disk" "$FAR" -type f |
		awk -f "$TOP/tests/faults/judge.awk" -f "$TOP/tests/lib/packs.awk" \
		    -v store="$STORE" -v ctl="$NEWSCTL" \
		    -v arts="$NEWSARTS" -v sent="$T/sent" -v far="$FAR" \
		    -v want="$T/want" -v seen="$T/seen" -v most_copies="${1:-1}" &&
		newscheck
}

# Leave $random at the next of a sequence that $SEED decides, below $1.
roll() {
	random_state=$(((${random_state:-${SEED:-1}} * 1103515245 + 12345) % 2147483648))
	random=$((random_state / 256 % $1))
}

can_mount() {
	[ "${FAULTS_MOUNT-}" = yes ]
}

# So that ext4 saves as little as it can unasked.
EXT4_OPTIONS=commit=600,noauto_da_alloc,noinit_itable

# make_image IMAGE DIRECTORY [MKFS_OPTION...]
make_image() {
	made_image=$1 made_on=$2
	shift 2
	truncate -s 4M "$made_image"
	mkfs.ext4 -q -m 0 -b 1024 -N 1024 -E lazy_journal_init=0 "$@" "$made_image"
	mount -t ext4 -o "loop,noatime,$EXT4_OPTIONS" "$made_image" "$made_on"
}
