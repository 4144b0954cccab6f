# newscontrol: group messages, controlperm and signatures.
. tests/lib/test.sh

TAB=$(printf '\t')
SIGNED=Subject,Control,Message-ID,Date,From,Sender
# Dated messages are of March 2020, and are judged as of the 20th.
THEN=1584662400

# permit LINE...: write controlperm.
permit() {
	printf '%s\n' "$@" >"$NEWSCTL/controlperm"
}

# message ID CONTROL [BODY [HEADER...]]
message() (
	id=$1 control=$2 ARTICLE_BODY=${3-Because.}
	shift $(($# < 3 ? 2 : 3))
	article "$id" a.admin "Control: $control" 'Approved: boss@example.org' "$@"
)

# on DAY COMMAND...: print a message dated that day of March 2020.
on() (
	ARTICLE_DATE="$1 Mar 2020 00:00:00 +0000"
	shift
	"$@"
)

# deliver [OPTION...]: file the message on stdin and act on it.
deliver() {
	rnews
	exits 0 newscontrol "$@"
}

# Each group but control, with its flag.
groups_are() {
	same "$(awk '$1 != "control" { print $1 ":" $4 }' "$NEWSCTL/active" |
	    sort | paste -s -d ' ' -)" "$*" groups
}

# The last line of the log matches.
logged() {
	tail -n 1 "$NEWSCTL/log" >"$T/last"
	has " c <[^ ]*> .*$1" "$T/last"
}

# make_key USER: add a key to the keyring.
make_key() {
	need gpg gpgv gpgconf
	if [ ! -d "$T/g" ]; then
		export GNUPGHOME="$T/g"
		mkdir -m 700 "$GNUPGHOME"
		at_exit gpgconf --kill all
	fi
	gpg -q --batch --passphrase '' --quick-generate-key "$1" ed25519 sign never 2>>"$T/gpg.err"
	gpg --export >"$NEWSCTL/keyring.gpg"
}

fingerprint() {
	gpg --with-colons --list-keys "$1" 2>/dev/null |
		awk -F : '$1 == "fpr" { print $10; exit }'
}

# sign USER [HEADERS]: add X-PGP-Sig to the article on stdin.
sign() {
	cat >"$T/plain"
	sed '/^$/,$d' "$T/plain" >"$T/head"
	{
		echo "X-Signed-Headers: ${2:-$SIGNED}"
		for header in $(echo "${2:-$SIGNED}" | tr , ' '); do
			grep "^$header: " "$T/head" || echo "$header:"
		done
		sed -n '/^$/,$p' "$T/plain"
	} | sed 's/[ 	]*$//' >"$T/text"
	cat "$T/head"
	echo "X-PGP-Sig: GnuPG ${2:-$SIGNED}"
	gpg -q --batch --armor --textmode --detach-sign -u "$1" <"$T/text" |
		sed -e '1,/^$/d' -e '$d' -e "s/^/$TAB/"
	sed -n '/^$/,$p' "$T/plain"
}

signing_site() {
	new_site here "$@"
	make_key 'The Boss <boss@example.org>'
	permit 'a any nrc y boss@example.org'
}

# use_gpgv: the script on stdin stands in for gpgv.
use_gpgv() {
	mkdir -p "$T/bin"
	{ echo '#!/bin/sh'; cat; } >"$T/bin/gpgv"
	chmod +x "$T/bin/gpgv"
	echo "path $T/bin:$PATH" >"$NEWSCTL/news.conf"
}

test_nothing_to_do() {
	new_site here a.b
	exits 0 newscontrol
	same "$(cat out err)" ''
	exits 64 newscontrol -n soon
	exits 64 newscontrol extra
}

test_nothing_is_obeyed_by_default() {
	new_site here a.old
	message n 'newgroup a.new moderated' | rnews
	message r 'rmgroup a.old' | rnews
	message c checkgroups "a.listed${TAB}Listed." | deliver
	groups_are a.old:y
	has '^# not obeyed: no line of controlperm applies$' out
	same "$(grep -v '^#' out)" "newsgroup add a.new m
newsgroup remove a.old
newsgroup add a.listed y 'Listed.'
newsgroup remove a.old"
	has 'newgroup a.new moderated not obeyed: .*newsgroup add a.new m$' "$NEWSCTL/log"
}

test_example_controlperm_obeys_nothing() {
	new_site here
	cp "$TOP/conf/controlperm" "$NEWSCTL"
	message n 'newgroup alt.new' | rnews
	message m 'newgroup comp.new' | deliver
	groups_are
	same "$(grep -v '^#' out)" 'newsgroup add comp.new y'
}

test_newgroup_then_rmgroup() {
	new_site here
	permit 'a any nr y'
	message n 'newgroup a.new' "a.new is wanted.
For your newsgroups file:
a.new${TAB}${TAB}New things." | rnews
	groups_are
	exits 0 newscontrol
	groups_are a.new:y
	logged 'newgroup a.new obeyed$'
	same "$(cat "$NEWSCTL/newsgroups")" "a.new${TAB}New things."
	has '^a.new [0-9]+ poster@example.org$' "$NEWSCTL/active.times"
	message m 'newgroup a.new moderated' | deliver
	groups_are a.new:m
	has 'New things' "$NEWSCTL/newsgroups"
	message r 'rmgroup a.new' | deliver
	groups_are
	has '^# done: newsgroup remove a.new$' out
	message again 'rmgroup a.new' | deliver
	logged 'changes nothing'
}

test_c_news_lines() {
	new_site here art.old
	permit 'art,zoo  poster@EXAMPLE.org  n   yv' 'all      any               nr  nq'
	message n 'newgroup art.new' 'Quote me.' | deliver
	has '^# \| Quote me\.$' out
	message other 'newgroup art.other' | sed 's/^From: /From: "poster@example.org" <a>, /' | rnews
	message far 'newgroup sci.new' | rnews
	message bad 'newgroup sci.a/b' | rnews
	message r 'rmgroup art.old' | deliver
	same "$(cat out)" ''
	logged 'controlperm forbids it'
	message c checkgroups "art.only${TAB}Only." | deliver
	groups_are art.new:y art.old:y
}

test_local_flags_stand() {
	new_site here a.n:n a.x:x a.j:j a.y a.alias:=a.y
	permit 'a any nc y'
	for group in n x j alias; do
		message $group "newgroup a.$group moderated" | rnews
	done
	message c checkgroups "a.y${TAB}Y." | deliver
	groups_are a.alias:=a.y a.j:j a.n:n a.x:x a.y:y
}

test_unfit_messages() {
	new_site here junk
	permit 'all any nrc y'
	echo 'ME:all,!far' >"$NEWSCTL/sys"
	n=0
	while IFS='|' read -r control reason; do
		n=$((n + 1))
		message "m$n" "$control" | deliver
		logged "not obeyed: $reason"
	done <<-'END'
		newgroup|bad group name
		newgroup ../../x|bad group name
		newgroup a..b|bad group name
		newgroup a.$(x)|bad group name
		newgroup a.b closed|unknown flag
		newgroup a.7|an all-digit
		newgroup a.all|the components
		newgroup a.Big|a new name must be in lower case
		newgroup to.oak|the name is reserved
		newgroup far.away|ME in sys
		rmgroup junk|the name is reserved
		rmgroup control|the name is reserved
		checkgroups junk|not a group's line
	END
	article u a.admin 'Control: newgroup a.b' | deliver
	logged 'no Approved header'
	message two 'newgroup a.b' . 'Control: newgroup a.c' | deliver
	logged 'repeated Control header'
	groups_are junk:y
	has '^control ' "$NEWSCTL/active"
}

test_report_is_safe_to_run() {
	new_site here 'a.odd;>made'
	permit 'all any nrc nv'
	text="it's \$(>made) \`>made\` \"; >made; '\\"
	message n 'newgroup a.new' "a.new$TAB$text
>made
$(printf '\033[2J\r>made')" | sed "s/^From: .*/From: x\\
 >made/" | rnews
	message c checkgroups "a.new$TAB$text" | deliver
	lacks '[[:cntrl:]]' out "$NEWSCTL/log"
	sh -e out
	absent made
	groups_are a.new:y
	same "$(cat "$NEWSCTL/newsgroups")" "a.new$TAB$text"
}

test_checkgroups_scope_and_serial() {
	new_site here de.keep de.mod de.old de.alt.x den.y
	permit 'all any c y'
	message ten 'checkgroups de !de.alt #10' "de.keep${TAB}Kept.
de.mod${TAB}Checked. (Moderated)
de.new${TAB}New.
de.alt.y${TAB}Excluded.
fr.new${TAB}Outside." | deliver
	groups_are de.alt.x:y de.keep:y de.mod:m de.new:y den.y:y
	has "^de.keep${TAB}Kept.\$" "$NEWSCTL/newsgroups"
	message nine 'checkgroups !de.alt de #9' "de.keep${TAB}Kept." | deliver
	logged 'not obeyed: a higher serial'
	message none 'checkgroups de !de.alt' "de.keep${TAB}Kept." | deliver
	logged 'not obeyed: a higher serial'
	groups_are de.alt.x:y de.keep:y de.mod:m de.new:y den.y:y
	message long 'checkgroups de !de.alt #100000000000000000000000' "de.keep${TAB}Kept." | deliver
	groups_are de.alt.x:y de.keep:y den.y:y
}

test_checkgroups_is_permitted_group_by_group() {
	new_site here a.old a.ours.old b.old
	permit 'a.ours any c n' 'a any c y'
	echo 'ME:all,!a.binaries' >"$NEWSCTL/sys"
	message c checkgroups "a.new${TAB}A.
a.binaries.new${TAB}Unwanted.
b.new${TAB}B." | deliver
	groups_are a.new:y a.ours.old:y b.old:y
	logged 'partly obeyed'
	same "$(grep -v '^#' out)" "newsgroup add b.new y 'B.'
newsgroup remove a.ours.old
newsgroup remove b.old"
}

test_each_message_once() {
	new_site here
	permit 'a any n y'
	message n 'newgroup a.new' | deliver
	newsgroup remove a.new
	exits 0 newscontrol
	same "$(cat out)" ''
	groups_are
}

test_runs_at_once_share_the_work() {
	new_site here
	permit 'a any n y'
	for n in 1 2 3 4 5 6 7 8 9; do message "m$n" "newgroup a.g$n" | framed; done | rnews
	newscontrol >one &
	newscontrol >two
	wait $!
	same "$(cat one two | grep -c '^# done') $(grep -c ' c <' "$NEWSCTL/log")" '9 9'
}

test_killed_at_any_write() {
	need strace
	strace -o /dev/null true 2>/dev/null || skip 'cannot trace here'
	signing_site a.old
	on 10 message 1 'newgroup a.new' "a.new${TAB}New." | sign boss | rnews
	on 11 message 2 'rmgroup a.old' | sign boss | rnews
	mv here start
	# The leak checker of a sanitized build cannot work under strace.
	export ASAN_OPTIONS=detect_leaks=0
	kills=0
	for call in write pwrite64 renameat fdatasync fsync; do
		n=0
		while :; do
			n=$((n + 1))
			rm -rf here
			cp -R start here
			! strace -o /dev/null -e "inject=$call:signal=KILL:when=$n" \
			    newscontrol -n $THEN >/dev/null 2>&1 || break
			[ $n -lt 100 ] || fail "no run got past $call"
			kills=$((kills + 1))
			exits 0 newscontrol -n $THEN
			groups_are a.new:y
			same "$(cd "$NEWSCTL" && lines active.times newsgroups control.obeyed)" 5
			exits 0 newscontrol -n $THEN
			same "$(cat out)" ''
		done
	done
	[ $kills -ge 20 ] || fail "only $kills kills"
}

test_article_that_has_gone() {
	new_site here
	permit 'a any n y'
	message gone 'newgroup a.gone' | rnews
	rm "$NEWSARTS/control/1"
	message next 'newgroup a.next' | deliver
	has '<gone@test> group message not obeyed: the article is gone' "$NEWSCTL/log"
	groups_are a.next:y
}

test_bad_files_keep_the_message() {
	new_site here
	message n 'newgroup a.new' | rnews
	permit '# mine' 'a any n yes'
	exits 78 newscontrol
	has 'controlperm:2: bad action' err
	permit 'a any n y'
	echo '#tidings-obeyed 2' >"$NEWSCTL/control.obeyed"
	exits 78 newscontrol
	has 'control.obeyed:1: ' err
	printf '#tidings-obeyed 1\ngroup a 4 AB \0 <1@b>\n' >"$NEWSCTL/control.obeyed"
	exits 78 newscontrol
	has 'control.obeyed:2: garbled' err
	rm "$NEWSCTL/control.obeyed"
	exits 0 newscontrol
	groups_are a.new:y
}

test_age_is_judged_as_of_arrival() {
	new_site here
	permit 'a any n y'
	on 10 message old 'newgroup a.old' | deliver
	logged 'older than control-days'
	on 10 message waited 'newgroup a.waited' | rnews
	touch -t 202003120000 "$NEWSARTS/control/2"
	exits 0 newscontrol
	echo 'control-days 0' >"$NEWSCTL/news.conf"
	on 10 message any 'newgroup a.any' | deliver
	groups_are a.any:y a.waited:y
}

test_ways_to_name_a_key() {
	signing_site
	print=$(fingerprint boss)
	n=0
	for key in boss@example.org 'The Boss <boss@example.org>' "$print" \
	    "0x$(echo "$print" | tr A-F a-f | sed 's/..../& /g')"; do
		n=$((n + 1))
		permit "a any n y $key # a remark"
		message "m$n" "newgroup a.g$n" 'Blanks at the end.  ' | sign boss | deliver
	done
	groups_are a.g1:y a.g2:y a.g3:y a.g4:y
}

test_subkey_signs_for_its_key() {
	signing_site
	print=$(fingerprint boss)
	gpg -q --batch --passphrase '' --quick-add-key "$print" ed25519 sign never
	gpg --export >"$NEWSCTL/keyring.gpg"
	permit "a any n y $print"
	message n 'newgroup a.new' | sign boss | deliver
	groups_are a.new:y
}

test_other_signers() {
	signing_site
	cp "$NEWSCTL/keyring.gpg" first
	make_key 'boss@example.org <rival@example.org>'
	permit 'a any n y boss@example.org' 'all any n y'
	message plain 'newgroup a.new' | deliver
	logged 'not obeyed: it is not signed'
	message rival 'newgroup a.new' | sign '<rival@example.org>' | deliver
	logged 'signed by another key'
	has '^newsgroup add a.new y$' out
	cp first "$NEWSCTL/keyring.gpg"
	message stranger 'newgroup a.new' | sign '<rival@example.org>' | deliver
	logged 'not in the keyring'
	groups_are
}

test_revoked_key() {
	signing_site
	message n 'newgroup a.new' | sign boss >signed
	sed 's/^:-----/-----/' "$GNUPGHOME"/openpgp-revocs.d/*.rev | gpg -q --import 2>>gpg.err
	gpg --export >"$NEWSCTL/keyring.gpg"
	deliver <signed
	logged 'revoked'
	groups_are
}

test_tampering() {
	signing_site
	n=0
	while IFS='|' read -r edit reason; do
		n=$((n + 1))
		message "m$n" 'newgroup a.new' | sign boss | sed "$edit" | deliver
		logged "not obeyed: $reason"
	done <<-'END'
		s/^Because/Becausf/|the signature is bad
		/^Control/s/a.new/a.now/|the signature is bad
		/^Message-ID/s/@/x@/|the signature is bad
		s/^Path.*/Sender: x/;1p;1s/Sender/Path/|the signature is bad
		/^Control/{p;s/new$/now/;}|repeated Control
		/^Control/{p;s/.*/sender: x/p;}|repeated Sender
		/^X-PGP-Sig/p|repeated X-PGP-Sig
		/^X-PGP-Sig/s/$/ AAAA/|X-PGP-Sig does not hold one signature
	END
	groups_are
}

test_signature_must_cover_what_matters() {
	signing_site
	message 1 'newgroup a.new' | sign boss Subject,Message-ID,Date | deliver
	logged 'does not cover Control'
	message 2 'newgroup a.new' | sign boss Control,Date | deliver
	logged 'does not cover Message-ID'
	message 3 'newgroup a.new' | sign boss Control,Message-ID,Injection-Date | deliver
	logged 'covers no date'
	groups_are
}

test_only_a_signed_date_counts() {
	signing_site a.old
	on 10 message replay 'rmgroup a.old' . "Injection-Date: $TODAY" | sign boss | deliver
	logged 'older than control-days'
	on 30 message early 'rmgroup a.old' | sign boss | deliver -n $THEN
	logged 'dated in the future'
	groups_are a.old:y
	on 10 message late 'rmgroup a.old' . "Injection-Date: $TODAY" |
		sign boss $SIGNED,Injection-Date | deliver
	groups_are
}

test_earlier_message_cannot_undo_a_later() {
	signing_site a.kept
	on 12 message 1 'newgroup a.new' | sign boss | deliver -n $THEN
	on 11 message 2 'rmgroup a.new' | sign boss | deliver -n $THEN
	logged 'a later message has been obeyed'
	on 11 message 3 'checkgroups a' "a.kept${TAB}Kept." | sign boss | deliver -n $THEN
	logged 'partly obeyed: a later message'
	on 10 message 4 'newgroup a.stale' | sign boss | deliver -n $THEN
	logged 'a later message has been obeyed'
	on 10 message 5 'checkgroups a' "a.stale${TAB}Stale." | sign boss | deliver -n $THEN
	logged 'not obeyed: a later message'
	groups_are a.kept:y a.new:y
	on 13 message 6 'rmgroup a.new' | sign boss | deliver -n $THEN
	groups_are a.kept:y
}

test_replay_after_history_has_forgotten() {
	signing_site
	on 12 message 1 'newgroup a.new' | sign boss >first
	deliver -n $THEN <first
	on 12 message 2 'rmgroup a.new' | sign boss | deliver -n $THEN
	rm "$NEWSCTL"/history*
	deliver -n $THEN <first
	logged 'obeyed before'
	groups_are
}

test_one_signer_cannot_lock_out_another() {
	signing_site
	make_key rival@example.org
	permit 'a any c y boss@example.org' 'b any c y rival@example.org'
	on 15 message 1 'checkgroups a b #99' "b.new${TAB}B." | sign rival | deliver -n $THEN
	on 14 message 2 'checkgroups a b #1' "a.new${TAB}A." | sign boss | deliver -n $THEN
	groups_are a.new:y b.new:y
}

test_local_trouble_keeps_the_message() {
	signing_site
	message n 'newgroup a.new' | sign boss | rnews
	mv "$NEWSCTL/keyring.gpg" "$NEWSCTL/other"
	exits 75 newscontrol
	has '<n@test> stays queued: .*keyring.gpg' err
	gpg --armor --export >"$NEWSCTL/keyring.gpg"
	exits 75 newscontrol
	has 'gpg --dearmor' err
	mv "$NEWSCTL/other" "$NEWSCTL/keyring.gpg"
	echo "path $T/none" >"$NEWSCTL/news.conf"
	exits 75 newscontrol
	has 'no program gpgv' err
	echo 'kill -9 $$' | use_gpgv
	exits 75 newscontrol
	echo 'exec sleep 600' | use_gpgv
	echo 'timeout 1' >>"$NEWSCTL/news.conf"
	exits 75 newscontrol
	has 'timed out' err
	groups_are
	rm "$NEWSCTL/news.conf"
	exits 0 newscontrol
	groups_are a.new:y
}

test_exit_status_alone_proves_nothing() {
	signing_site
	echo 'exit 0' | use_gpgv
	message n 'newgroup a.new' | sign boss | deliver
	logged 'gpgv cannot check'
	groups_are
}

test_site_is_not_locked_while_gpgv_runs() {
	need flock
	signing_site
	echo "flock -n $NEWSCTL/LOCK touch $T/free; exec $(command -v gpgv) \"\$@\"" | use_gpgv
	message n 'newgroup a.new' | sign boss | deliver
	present free
	groups_are a.new:y
}

corpus_site() {
	need_corpus
	need gpg gpgv
	new_site "$1"
	real=$NEWS_CORPUS/control
	mkdir -m 700 "$T/$1/g"
	gpg --homedir "$T/$1/g" --dearmor <"$real/comp.key" >"$NEWSCTL/keyring.gpg"
	sed 's/^#comp/comp/' "$TOP/conf/controlperm" >"$NEWSCTL/controlperm"
}

test_real_signed_newgroup() {
	corpus_site past
	deliver -n 1637900000 <"$real/signed-newgroup-2021"
	groups_are comp.infosystems.gemini:y
	has "gemini${TAB}Internet Hypertext" "$NEWSCTL/newsgroups"
	corpus_site now
	deliver <"$real/signed-newgroup-2021"
	logged 'older than control-days'
	corpus_site changed
	echo 'control-days 0' >"$NEWSCTL/news.conf"
	sed 's|by 3/3|by 2/3|' "$real/signed-newgroup-2021" | deliver
	logged 'the signature is bad'
	deliver <"$real/signed-newgroup-1997"
	logged 'not obeyed: (the signing key is not|gpgv cannot)'
	groups_are
}

test_real_messages_of_1994() {
	corpus_site here
	newsgroup add comp.sys.ibm.pc.soundcard
	echo 'control-days 0' >"$NEWSCTL/news.conf"
	permit 'comp tale@uunet.uu.net nr y'
	rnews "$real/newgroup-1994" "$real/rmgroup-1994"
	exits 0 newscontrol
	groups_are comp.lang.beta:y
}

run_cases
