# Cancels and Supersedes, and the control messages that do nothing.
. tests/lib/test.sh

# From the examples of RFC 8315, section 5.
KEY=sha256:qv1VXHYiCGjkX/N1nhfYKcAeUn8bCVhrWhoKuBSnpMA=
LOCK=sha256:s/pmK/3grrz++29ce2/mQydzJuc7iqHn1nqcJiQTPMc=
OTHER_KEY=sha256:yM0ep490Fzt83CLYYAytm3S2HasHhYG4LAeAlmuSEys=
OTHER_LOCK=sha256:NSBTz7BfcQFTCen+U4lQ0VS8VIlZao2b8mxD/xJaaeE=
THIRD_KEY=sha256:sSkDke97Dh78/d+Diu1i3dQ2Fp/EMK3xE2GfEqZlvK8=
THIRD_LOCK=sha256:RrKLp7YCQc9T8HmgSbxwIDlnCDWsgy1awqtiDuhedRo=
SHA1_KEY=ShA1:aaaBBBcccDDDeeeFFF
SHA1_LOCK=sha1:bNXHc6ohSmeHaRHHW56BIWZJt+4=

keyed_site() {
	rnews --version | grep -q 'with Cancel-Lock' || skip 'no libcanlock'
	new_site here a.b c.d
}

# open_site POLICY
open_site() {
	new_site here a.b c.d
	echo "cancels $1" | set_conf
}

# target ID [LOCKS]
target() {
	article "$1" a.b ${2+"Cancel-Lock: $2"}
}

# cancel ID TARGET [KEYS]
cancel() {
	article "$1" a.b "Control: cancel <$2@test>" ${3+"Cancel-Key: $3"}
}

# How many links the article has in a.b and c.d, and how many overview lines.
traces() {
	for group in a/b c/d; do
		cat "$(as_spool)/$group"/[0-9]* "$(as_spool)/$group/.overview" 2>/dev/null || :
	done | awk -F '\t' -v id="<$1@test>" '
		$0 == "Message-ID: " id { files++ }
		$5 == id { listed++ }
		END { print files + 0, listed + 0 }'
}

stands() {
	same "$(traces "$1")" '1 1' "files and overview lines of $1"
}

gone() {
	same "$(traces "$1")" '0 0' "files and overview lines of $1"
	has "^<$1@test>.*(	![^ ]*( ![^ ]*)*|~cancelled)\$" "$NEWSCTL/history"
}

# pair OUTCOME LOCKS KEYS: with the cancel last, and with the cancel first.
pair() {
	pairs=$((${pairs:-0} + 1))
	target "t$pairs" "$2" | exits 0 rnews
	cancel "c$pairs" "t$pairs" "$3" | exits 0 rnews
	"$1" "t$pairs"
	cancel "d$pairs" "u$pairs" "$3" | exits 0 rnews
	target "u$pairs" "$2" | exits 0 rnews
	"$1" "u$pairs"
}

test_matching_key_removes_every_trace() {
	keyed_site
	printf 'ME:all\noak:all/all:n:\n' >"$NEWSCTL/sys"
	target before | rnews
	article t a.b,c.d "Cancel-Lock: $LOCK" >cross
	rnews <cross
	target after | rnews
	same "$(traces t)" '2 2'
	cancel c t "$KEY" | exits 0 rnews
	gone t
	stands before
	stands after
	has ' c <c@test> cancel <t@test> obeyed$' "$NEWSCTL/log"
	has '^control/1 <c@test>$' "$NEWSARTS/out.going/oak/togo"
	exits 0 rnews <cross
	gone t
	has ' - <t@test> duplicate' "$NEWSCTL/log"
}

test_cancelled_number_is_not_used_again() {
	open_site all
	target t | rnews
	cancel c t | rnews
	target next | rnews
	has '<next@test>' "$NEWSARTS/a/b/2"
	has '^a.b 0*2 0*2 y$' "$NEWSCTL/active"
}

test_rfc_8315_vectors() {
	keyed_site
	pair gone "$LOCK" "$KEY"
	pair gone "$OTHER_LOCK" "$OTHER_KEY"
	pair gone "$THIRD_LOCK" "$THIRD_KEY"
	pair gone "$SHA1_LOCK" "$SHA1_KEY"
	pair gone "$THIRD_LOCK $SHA1_LOCK" "$SHA1_KEY"
}

test_no_key() {
	keyed_site
	target t "$LOCK" | rnews
	cancel c t | exits 0 rnews
	stands t
	has 'cancel <t@test> not obeyed: it has no Cancel-Key' "$NEWSCTL/log"
	present "$NEWSARTS/control/1"
}

test_no_lock() {
	keyed_site
	ARTICLE_BODY="Cancel-Lock: $LOCK" article t a.b | rnews
	cancel c t "$KEY" | exits 0 rnews
	stands t
}

test_wrong_key() {
	keyed_site
	pair stands "$LOCK" "$OTHER_KEY"
	has 'cancel <t1@test> not obeyed: no Cancel-Key matches' "$NEWSCTL/log"
	pair stands "$LOCK" "$LOCK"
	pair stands "$LOCK" sha256:
	pair stands "$LOCK" "sha1:${KEY#*:}"
}

test_unknown_schemes_are_skipped() {
	keyed_site
	pair stands new:x new:x
	pair stands "new:${LOCK#*:}" "new:${KEY#*:}"
	pair gone "new:x $LOCK" "new:y $OTHER_KEY $KEY"
}

test_comments_and_folding() {
	keyed_site
	pair gone "(mine)$LOCK (a (nested) one)" "$(printf '(x\\))\n\t%s(y)' "$KEY")"
	pair stands "($LOCK)" "$KEY"
	pair stands "$LOCK" "$OTHER_KEY ( $KEY )"
}

test_build_without_libcanlock_says_so() {
	rnews --version | grep -q 'without Cancel-Lock' || skip 'built with libcanlock'
	new_site here a.b
	pair stands "$LOCK" "$KEY"
	has 'not obeyed: this build lacks libcanlock' "$NEWSCTL/log"
}

test_cancels_all() {
	open_site all
	pair gone "$LOCK" "$OTHER_KEY"
	{ target t | framed; target u | framed; } | rnews
	article c a.b 'Control: CANCEL <t@TEST> <u@test>' | exits 0 rnews
	gone t
	gone u
}

test_cancels_none() {
	open_site none
	pair stands "$LOCK" "$KEY"
	has 'not obeyed: this site obeys none' "$NEWSCTL/log"
}

test_cancel_that_names_no_other_article() {
	open_site all
	{
		cancel self self | framed
		article bare a.b 'Control: cancel' | framed
		article path a.b 'Control: cancel ../../ctl/active' | framed
	} | exits 0 rnews
	same "$(links) $(grep -c 'names no other article' "$NEWSCTL/log")" '3 3'
}

test_second_cancel_finds_it_gone() {
	open_site all
	target t | rnews
	cancel c t | rnews
	cancel d t | exits 0 rnews
	has '<d@test> cancel <t@test> finds the article gone' "$NEWSCTL/log"
}

test_early_cancel_keeps_the_target_from_the_feeds() {
	keyed_site
	printf 'ME:all\noak:all/all:n:\n' >"$NEWSCTL/sys"
	cancel c t "$KEY" | exits 0 rnews
	has 'cancel <t@test> waits for the article' "$NEWSCTL/log"
	lacks '^<t@test>' "$NEWSCTL/history"
	target t "$LOCK" | exits 0 rnews
	gone t
	has ' - <t@test> cancelled before it came' "$NEWSCTL/log"
	lacks '<t@test>' "$NEWSARTS/out.going/oak/togo"
}

test_strangers_do_not_displace_an_early_cancel() {
	keyed_site
	cancel c1 t "$OTHER_KEY" | rnews
	cancel c2 t "$KEY" | rnews
	cancel c3 t "$THIRD_KEY" | rnews
	target t "$LOCK" | exits 0 rnews
	gone t
}

test_same_batch_in_either_order() {
	keyed_site
	{
		cancel c1 late "$KEY" | framed
		target late "$LOCK" | framed
		target early "$LOCK" | framed
		cancel c2 early "$KEY" | framed
		cancel c3 safe "$OTHER_KEY" | framed
		target safe "$LOCK" | framed
	} >input
	exits 0 rnews <input
	gone late
	gone early
	stands safe
}

test_waiting_cancels_are_bounded() {
	open_site all
	pad=$(printf '%0200d' 0)
	# 6,400 targets of over 200 bytes each.
	awk -v pad="$pad" -v date="$TODAY" 'BEGIN {
		for (i = 0; i < 200; i++) {
			a = "Path: up!far\nFrom: a@b\nNewsgroups: a.b\nSubject: s\n" \
			    "Message-ID: <c" i "@test>\nDate: " date "\nControl: cancel"
			for (j = 1; j <= 32; j++)
				a = a "\n <" pad "." i * 32 + j "@test>"
			printf "#! rnews %d\n%s\n\n", length(a) + 2, a
		}
	}' >input
	exits 0 rnews <input
	[ "$(($(wc -c <"$NEWSCTL/cancels")))" -le 1048576 ] || fail 'over 1 MB'
	target "$pad.1" | rnews
	target "$pad.6400" | rnews
	gone "$pad.1"
	gone "$pad.6400"
}

# flood NAME [TARGET]: 1.5 MB of cancels with wrong keys, each of its own.
flood() {
	awk -v name="$1" -v target="${2-}" -v date="$TODAY" 'BEGIN {
		for (i = 0; i < 800; i++) {
			a = "Path: up!far\nFrom: a@b\nNewsgroups: a.b\nSubject: s\n" \
			    "Message-ID: <" name i "@test>\nDate: " date \
			    "\nControl: cancel <" (target ? target : "no" i) "@test>\nCancel-Key:"
			for (j = 0; j < 16; j++)
				a = a sprintf("\n sha256:%s%0110d", name, i * 16 + j)
			printf "#! rnews %d\n%s\n\n", length(a) + 2, a
		}
	}' | rnews
}

test_no_flood_displaces_an_authors_cancel() {
	keyed_site
	cancel c1 first "$KEY" | rnews
	flood f
	flood g aimed
	cancel c2 aimed "$KEY" | rnews
	flood h aimed
	[ "$(($(wc -c <"$NEWSCTL/cancels")))" -le 1048576 ] || fail 'over 1 MB'
	lacks c2@test "$NEWSCTL/cancels"
	expire -C
	mkhistory
	exits 0 newscheck
	same "$(newshist -t first@test | cut -f 2)" cancel-waits
	for id in first aimed no1; do target $id "$LOCK" | rnews; done
	gone first
	gone aimed
	stands no1
	# They are not kept for ever, though the site forgets no ID.
	sed '/^<cancel /s/	[0-9]*/	1000000000/' "$NEWSCTL/history" >aged
	mv aged "$NEWSCTL/history"
	expire
	lacks '^<cancel ' "$NEWSCTL/history"
	absent "$NEWSCTL/reach"
}

test_supersedes_is_filed_either_way() {
	keyed_site
	target t "$LOCK" | rnews
	article forged a.b 'Supersedes: <t@test>' "Cancel-Key: $OTHER_KEY" | exits 0 rnews
	stands t
	stands forged
	article new a.b 'Supersedes: <t@test>' "Cancel-Key: $KEY" | exits 0 rnews
	gone t
	stands new
}

test_supersedes_before_its_target() {
	keyed_site
	article new a.b 'Supersedes: <t@test>' "Cancel-Key: $KEY" | rnews
	target t "$LOCK" | exits 0 rnews
	gone t
	stands new
}

test_control_outranks_supersedes() {
	open_site all
	target t | rnews
	article c a.b 'Control: version' 'Supersedes: <t@test>' | exits 0 rnews
	stands t
}

test_held_expire_lock_defers_it() {
	need flock
	open_site all
	target t | rnews
	cancel c t >one
	exits 0 flock "$NEWSCTL/LOCKexpire" rnews <one
	stands t
	exits 0 rnews -U
	gone t
}

test_expire_settles_what_was_deferred() {
	need flock
	open_site all
	echo 'all x 100 -' >"$NEWSCTL/explist"
	target t | rnews
	cancel c t | flock "$NEWSCTL/LOCKexpire" rnews
	stands t
	exits 0 expire
	gone t
}

test_import_does_not_act() {
	open_site all
	{
		target t | framed
		cancel c t | framed
		article new a.b 'Supersedes: <t@test>' | framed
		cancel early later | framed
		article n a.b 'Control: newgroup a.c' 'Approved: x' | framed
	} >input
	exits 0 rnews -i <input
	target later | rnews
	stands t
	stands later
	absent "$NEWSARTS/out.going/.control"
}

test_other_verbs_only_log() {
	open_site all
	printf 'ME:all\n' >"$NEWSCTL/sys"
	target t | rnews
	n=0
	for verb in 'ihave <t@test> up' 'sendme <t@test> up' sendsys version \
	    senduuname whogets 'touch made' '../filter' '$(>made)'; do
		n=$((n + 1))
		ARTICLE_BODY='<t@test>' article "v$n" a.b "Control: $verb" | exits 0 rnews
		has " c <v$n@test> control message .* not obeyed" "$NEWSCTL/log"
		present "$NEWSARTS/control/$n"
	done
	stands t
	same "$(find "$T" -name made -o -path '*/out.going/*' -type f)" ''
}

test_old_ways_to_say_control_do_nothing() {
	open_site all
	echo 'a.b.ctl 0000000000 00001 y' >>"$NEWSCTL/active"
	target t | rnews
	article cmsg a.b | sed 's/^Subject: .*/Subject: cmsg cancel <t@test>/' | exits 0 rnews
	article ctl a.b.ctl | sed 's/^Subject: .*/Subject: cancel <t@test>/' | exits 0 rnews
	article also a.b 'Also-Control: cancel <t@test>' | exits 0 rnews
	stands t
	stands cmsg
	has ' c <cmsg@test> .*only a Control header counts' "$NEWSCTL/log"
}

# A crash can come between the unlinking and the marking.
test_a_cancel_whose_files_have_gone_is_finished() { # on files
	keyed_site
	target t "$LOCK" | rnews
	mv "$NEWSARTS/a/b/.overview" overview
	mkdir "$NEWSARTS/a/b/.overview"
	cancel c t "$KEY" | exits 0 rnews
	absent "$NEWSARTS/a/b/1"
	rmdir "$NEWSARTS/a/b/.overview"
	mv overview "$NEWSARTS/a/b/.overview"
	exits 0 rnews -U
	gone t
	has '^<t@test>.*!\.b/1$' "$NEWSCTL/history"
}

test_no_key_fits_an_article_that_is_missing() { # on files
	keyed_site
	target t "$LOCK" | rnews
	mv "$NEWSARTS/a/b/1" away
	cancel c t "$OTHER_KEY" | exits 0 rnews
	mv away "$NEWSARTS/a/b/1"
	cancel d t proven | exits 0 rnews
	stands t
	has ' c <c@test> .*no key can be checked' "$NEWSCTL/log"
}

test_a_cancel_that_fails_holds_up_no_other() { # on files
	keyed_site
	target t "$LOCK" | rnews
	target u "$LOCK" | rnews
	mv "$NEWSARTS/a/b/1" away
	ln -s 1 "$NEWSARTS/a/b/1"
	cancel c t "$KEY" | exits 0 rnews
	cancel d u "$KEY" | exits 0 rnews
	has 'a/b/1: ' err
	absent "$NEWSARTS/a/b/2"
	rm "$NEWSARTS/a/b/1"
	mv away "$NEWSARTS/a/b/1"
	exits 0 rnews -U
	gone t
	gone u
}

test_a_flood_of_cancels_rewrites_an_overview_once() {
	[ -r /proc/self/io ] || skip 'no /proc/self/io'
	open_site all
	articles 6000 a.b | rnews
	seq -f '1 <a%g@test> <c@test>' 1 2 6000 >lines
	mkdir -p "$NEWSARTS/out.going/.cancels"
	cp lines "$NEWSARTS/out.going/.cancels/todo"
	before=$(wc -c <"$(as_spool)/a/b/.overview")
	written=$(sh -c 'rnews -U; sed -n "s/^wchar: //p" /proc/$$/io')
	same "$(links)" 3000 links
	[ "$written" -lt $((before * 3 / 2)) ] ||
		fail "$written bytes were written for an overview of $before"
}

run_cases files packs
