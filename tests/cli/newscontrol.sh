# newscontrol: group messages and controlperm.
. tests/lib/control.sh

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

# multipart TYPE: a body whose second part lists a.kept and a.new.
multipart() {
	printf '%s\n' 'This is MIME.' --cut '' 'a.prose is no group.' --cut \
	    "Content-Type: $1" 'Content-Transfer-Encoding: quoted-printable' '' \
	    'a.kept=09Kept.' 'a.new=09New, and= ' ' long. (Moderated)' --cut--
}

test_multipart_checkgroups() {
	new_site here a.kept a.old
	permit 'a any c y'
	message cut checkgroups "$(multipart application/news-checkgroups | sed '$d')" | deliver
	logged 'not obeyed: its multipart body is cut short'
	message unsure checkgroups "$(multipart text/plain)" | deliver
	logged 'not obeyed: none of its parts'
	groups_are a.kept:y a.old:y
	message whole checkgroups "$(multipart 'application/news-checkgroups; charset=utf-8')" \
	    'Content-Type: multipart/mixed; boundary=cut' | deliver
	groups_are a.kept:y a.new:m
	has "^a.new${TAB}New, and long. " "$NEWSCTL/newsgroups"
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

test_article_that_has_gone() { # on files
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

test_age_is_judged_as_of_arrival() { # on files
	new_site here
	permit 'a any n y'
	on 10 message old 'newgroup a.old' | deliver
	logged 'older than control-days'
	on 10 message waited 'newgroup a.waited' | rnews
	touch -t 202003120000 "$NEWSARTS/control/2"
	exits 0 newscontrol
	echo 'control-days 0' | set_conf
	on 10 message any 'newgroup a.any' | deliver
	groups_are a.any:y a.waited:y
}

test_patterns_for_the_author() {
	new_site here
	permit 'a *@EXAMPLE.org n y' 'b *@example.com n y' 'c sender:robot@* n y'
	message 1 'newgroup a.new' | deliver
	message 2 'newgroup b.new' | deliver
	message 3 'newgroup c.plain' | deliver
	message 4 'newgroup c.sent' . 'Sender: R <robot@example.org>' | deliver
	groups_are a.new:y c.sent:y
}

test_limit_on_changes() {
	new_site here a.1x a.2x a.3x
	permit '/changes/ 2' 'a any c y'
	message many checkgroups "a.new${TAB}New." | deliver
	logged 'not obeyed: it makes more changes'
	groups_are a.1x:y a.2x:y a.3x:y
	message few checkgroups "a.1x${TAB}One." | deliver
	groups_are a.1x:y
}

run_cases files packs
