# Groups that differ only in case, on a file system that ignores it, as macOS's
# usually does.  Here that is NTFS, in a file, through FUSE.
. tests/lib/test.sh

TWINS='alt.foo alt.Foo alt.FOO alt.Foo.bar alt.foo.Bar'

mount_blind() {
	need_root
	need mkntfs lowntfs-3g
	mkdir blind
	dd if=/dev/null of=image bs=1048576 seek=64 2>/dev/null
	mkntfs -q -Q -F image >/dev/null 2>&1
	lowntfs-3g -o ignore_case,permissions image blind || skip 'FUSE cannot mount'
	at_exit "cd / && umount '$T/blind'"
	: >blind/case
	present blind/CASE
	rm blind/case
}

# Each group gets an article whose ID is its name.
file_twins() {
	for group in $TWINS; do
		article "$group" "$group" | framed
	done | rnews
}

nntp() {
	printf '%s\r\n' "$@" | nntpd | tr -d '\r'
}

# holds GROUP ID...: these, numbered from 1, and no others.
holds() {
	nntp "GROUP $1" 'OVER 1-' | awk -F '\t' 'NF > 5 { print $1, $5 }' >listed
	group=$1 number=0
	shift
	for id; do
		number=$((number + 1))
		echo "$number <$id@test>"
		nntp "GROUP $group" "BODY $number" | grep -qx "The text of $id." ||
			fail "$group has lost $id"
	done >wanted
	diff wanted listed
}

each_holds_its_own() {
	for twin in $TWINS; do
		holds "$twin" "$twin" "$@"
	done
	exits 0 newscheck
}

twin_site() {
	mount_blind
	use_site blind/oak
	echo "$TWINS" | tr ' ' '\n' >groups
	newsinit -s "$STORE" -a groups oak >/dev/null
}

test_each_has_its_own_articles() {
	twin_site
	file_twins
	each_holds_its_own
	echo 'any all all oak' >"$NEWSCTL/nntp.access"
	{ echo 'IHAVE <both@test>' && article both "$(echo "$TWINS" | tr ' ' ,)" && echo .; } |
		sed 's/$/\r/' | nntpd >out
	has '^235 ' out
	each_holds_its_own both
	rm "$NEWSCTL"/history*
	mkhistory
	each_holds_its_own both
	if [ "$STORE" = files ]; then newsconvert packs; else newsconvert files; fi
	each_holds_its_own both
}

test_feeds_get_each() {
	twin_site
	mkdir stick
	printf '%s\n' 'elm:all/all:f:' "ash:all/all::cat %s >>$T/piped" >"$NEWSCTL/sys"
	echo "elm 500000 - batcher nocomp viadir $T/stick" >"$NEWSCTL/batchparms"
	file_twins
	batcher
	cat stick/* >batched
	for file in batched piped; do
		same "$(sed -n 's/^Newsgroups: //p' $file | xargs)" "$TWINS" $file
	done
}

test_expiry_and_removal_take_only_one() {
	twin_site
	file_twins
	mkdir blind/archive
	printf '%s\n' "alt.Foo,alt.FOO,!alt.Foo.bar x 0-1-1 $T/blind/archive" 'all x 30 -' \
	    >"$NEWSCTL/explist"
	expire -n $(($(date +%s) + 2 * 86400))
	has '<alt.Foo@test>' blind/archive/alt/,46oo/1
	has '<alt.FOO@test>' blind/archive/alt/,46,4f,4f/1
	holds alt.Foo
	newsgroup remove alt.FOO
	TWINS='alt.foo alt.Foo.bar alt.foo.Bar'
	each_holds_its_own
}

test_a_name_that_escapes_make_too_long() {
	twin_site
	long=alt.$(printf '%0100d' 0 | tr 0 X)
	newsgroup add "$long"
	{ article long "$long" | framed && article alt.foo alt.foo | framed; } | rnews || :
	has '<long@test>' "$NEWSARTS"/in.coming/bad/* /dev/null
	holds alt.foo alt.foo
	newsgroup remove "$long"
	exits 0 newscheck
}

test_a_site_made_by_hand_and_moved_to_another_file_system() {
	mount_blind
	# shellcheck disable=SC2086 # a list of words
	new_site blind/oak $TWINS
	echo oak >"$NEWSCTL/whoami"
	file_twins
	each_holds_its_own
	mkdir oak
	cp -R "$NEWSARTS" oak/arts
	NEWSARTS=$T/oak/arts
	each_holds_its_own
}

test_a_spool_that_is_moved_there_is_refused() {
	mount_blind
	new_site oak alt.foo
	article alt.foo alt.foo | rnews
	[ ! -e "$NEWSARTS/escapes.1" ] || fail "an ordinary spool has escapes"
	cp -R "$NEWSARTS" blind/arts
	NEWSARTS=$T/blind/arts
	exits 78 newsgroup add alt.Foo
	has 'ignores case.*make the empty file escapes.1' err
	: >"$NEWSARTS/escapes.1"
	newsgroup add alt.Foo
	holds alt.foo alt.foo
	holds alt.Foo
}

run_cases files packs
