# newsmail, and the sender viamail.
. tests/lib/test.sh

TEA=tea@lists.example.org
COFFEE=coffee@lists.example.org

# Two groups with a list each, and a neighbour.  The mailer keeps each mail in
# $T/mailed, below its arguments, and fails on one that has a line of $T/poison.
gateway() {
	new_site fir example.coffee example.quiet:n example.news:m example.gone:x
	step doc/mail.md join
	printf '%s\n' 'coffee-list:example.coffee/all:f:' 'oak:all/all:f:' >>"$NEWSCTL/sys"
	printf '%s\n' "coffee-list 1 0 batcher gzip viamail -f news@example.org $COFFEE" \
	    "oak 1M - batcher nocomp cat >>$T/oak" >>"$NEWSCTL/batchparms"
	cat >mailer <<-EOF
		{ echo "arguments: \$*"; cat; } >"$T/mail.\$\$"
		! grep -qFf "$T/poison" "$T/mail.\$\$" || exit 69
		cat "$T/mail.\$\$" >>"$T/mailed.\$NEWSSITE"
	EOF
	echo 'no mail has this' >poison
	printf '%s\n' "sendmail sh $T/mailer" 'cancels all' | set_conf
}

# letter ID [FIELD...]: print a mail as a list sends it.
letter() {
	printf '%s\n' 'From tea+bounces@lists.example.org Thu Jan  1 00:00:00 2026' \
	    'Return-Path: <tea+bounces-secret@lists.example.org>' \
	    "Received: by example.org for <secret@example.org>; $TODAY" \
	    'Delivered-To: secret@example.org' 'Precedence: list' \
	    'From: Jo <jo@example.org>' "Date: ${LETTER_DATE:-$TODAY}" "Message-ID: <$1@test>"
	letter_id=$1
	shift
	printf '%s\n' "$@" '' "The text of $letter_id."
}

# takes GROUP ID [FIELD...]: silently, since some servers bounce on any output.
takes() {
	takes_group=$1
	shift
	letter "$@" >input
	exits 0 newsmail "$takes_group" <input
	same "$(cat out err)" '' 'what newsmail said'
}

# field GROUP NUMBER NAME: print its value, unfolded.
field() {
	awk -v name="$3:" '/^$/ { exit } /^[^ \t]/ { on = $1 == name; $1 = "" } on' \
	    "$(as_file "$NEWSARTS/example/$1/$2")" | tr -s ' \n' '  ' | sed 's/^ //; s/ $//'
}

# mailed LIST: the IDs that it was sent.
mailed() {
	[ ! -f "mailed.$1-list" ] ||
		sed -n 's/^Message-ID: <\(.*\)@test>/\1/p' "mailed.$1-list" | paste -s -d ' ' -
}

test_a_mail_does_not_bear_a_wrong_clock_out() {
	gateway
	echo "tidings-clock 1 $(($(date +%s) - 365 * 86400)) 0" >"$NEWSCTL/clock"
	cp "$NEWSCTL/clock" believed
	takes example.tea one
	same "$(field tea 1 Injection-Info)" fir
	cmp believed "$NEWSCTL/clock"
}

test_a_mail_is_filed_and_fed_but_not_to_its_list() {
	gateway
	takes example.tea one 'Subject: [tea] Green' 'List-Unsubscribe: <https://x/secret>' \
	    'ARC-Authentication-Results: i=1; smtp.mailfrom=tea+bounces-secret@x' \
	    'Resent-To: secret@example.org' 'X-Forwarded-To: secret@example.org' \
	    'Bcc: secret@example.org' 'X-Mood: calm'
	same "$(field tea 1 Path)" 'fir!tea-list!not-for-mail'
	same "$(field tea 1 Message-ID) $(field tea 1 Subject) $(field tea 1 X-Mood)" \
	    '<one@test> [tea] Green calm'
	lacks 'secret|^From ' "$NEWSARTS/example/tea/1"
	takes example.tea one 'Subject: Again'
	same "$(links)" 1
	batcher
	batcher -r 1d tea-list
	batcher
	same "$(mailed tea)$(mailed coffee)" ''
	has '^The text of one' oak
	exits 0 newscheck
}

test_odd_mail_is_mended_and_threaded() {
	gateway
	takes example.tea one 'References: <a@x>,<b@x>' 'In-Reply-To: <c@x> (Jo wrote)' \
	    'To: Zoë <zoë@exämple.org>' 'a line with no name' 'Näme: none'
	lacks 'no name|none' "$NEWSARTS/example/tea/1"
	same "$(field tea 1 Subject)" '(no subject)'
	same "$(field tea 1 References)" '<a@x> <b@x> <c@x>'
	same "$(field tea 1 To)" 'Zoë <zoë@exämple.org>'
	takes example.tea two 'In-Reply-To: <one@test>'
	same "$(field tea 2 References)" '<one@test>'
	takes example.tea three 'References: <one@test> <two@test>' 'In-Reply-To: <two@TEST>'
	same "$(field tea 3 References)" '<one@test> <two@test>'

	letter four 'Subject: CRLF' | awk '{ printf "%s\r\n", $0 }' | newsmail example.tea
	lacks "$(printf '\r')" "$NEWSARTS/example/tea/4"
	echo '/expired/ x 10 -
all x 5 -' >"$NEWSCTL/explist"
	for year in 2001 2096; do
		LETTER_DATE="1 Jan $year 00:00 GMT" letter "y$year" 'Subject: Late' | newsmail example.tea
	done
	same "$(field tea 5 Date), $(field tea 6 Date)" "1 Jan 2001 00:00 GMT, $TODAY"

	# The server's second try has another From line.
	for time in 10 11; do
		printf 'From jo Thu Jan  1 %s:00:00 2026\nFrom: jo\nSubject: Bare\n\nNo ID' $time |
			newsmail example.tea
	done
	same "$(links)" 7
}

test_a_mail_gives_no_orders() {
	gateway
	article target example.tea | rnews
	takes example.tea one 'Subject: cmsg cancel <target@test>' 'control: cancel <target@test>' \
	    'Supersedes: <target@test>' 'Approved: boss' 'Approved : boss' 'Cancel-Key: sha1:x' \
	    'Cancel-Lock: sha1:x' 'Newsgroups: example.news' 'Path: oak!x' 'Xref: fir example.tea:9' \
	    'Injection-Info: forged' 'Injection-Date: 1 Jan 2001 00:00 GMT' 'Distribution: local' \
	    'Expires: 1 Jan 2090 00:00 GMT' "$(printf 'X-A: b\rControl: cancel <target@test>')"
	lacks '[Cc]ontrol|Supersedes|Approved|Cancel-|example.news|oak|:9|forged|2001 |local|2090 |: cmsg' \
	    "$NEWSARTS/example/tea/2"
	same "$(links)" 2
	same "$(lines "$NEWSARTS/out.going/oak/togo")" 2
}

test_only_the_admin_approves() {
	gateway
	letter one 'Approved: boss@example.org' >input
	exits 77 newsmail example.news <input
	has 'example.news is moderated' err
	exits 0 newsmail -a "$TEA" example.news <input
	same "$(field news 1 Approved)" "$TEA"
	same "$(field news 1 Path)" 'fir!mail.invalid!not-for-mail'

	newsgroup set example.coffee m
	letter two "Cc: $COFFEE" | newsmail -a "$TEA" example.tea
	same "$(field tea 1 Newsgroups)" example.tea
}

test_a_mail_to_two_lists_is_once_in_each_group() {
	gateway
	for list in tea coffee; do
		takes example.$list both "To: \"Tea, the list\" <$TEA>," ' x@y' \
		    'Cc: lists: Coffee@Lists.Example.Org (a comment);' "Subject: [$list] Both"
	done
	same "$(field tea 1 Xref)" 'fir example.coffee:1 example.tea:1'
	takes example.tea near "Cc: \"$COFFEE\" <x@y>, de$COFFEE, $COFFEE.uk ($COFFEE)"
	same "$(field tea 2 Newsgroups)" example.tea
	batcher
	same "$(links) $(mailed tea)$(mailed coffee)" '3 '
}

test_a_group_that_the_first_copy_missed_gets_the_second() {
	gateway
	newsgroup set example.coffee m
	for _ in 1 2; do
		takes example.tea both "To: $TEA, $COFFEE" 'In-Reply-To: <a@x>'
		letter both "To: $TEA, $COFFEE" 'In-Reply-To: <a@x>' | newsmail -a "$COFFEE" example.coffee
		takes example.quiet both "To: $TEA, $COFFEE"
	done
	same "$(field coffee 1 Xref), $(field coffee 1 References)" 'fir example.coffee:1, <a@x> <both@test>'
	same "$(field quiet 1 Xref), $(field quiet 1 Path)" 'fir example.quiet:1, fir!mail.invalid!not-for-mail'
	batcher
	same "$(links)" 3
	absent mailed.tea-list mailed.coffee-list

	takes example.tea libel 'Subject: Libel'
	expire -x '<libel@test>'
	takes example.quiet libel 'Subject: Libel'
	same "$(links)" 3
}

test_a_post_in_a_lists_other_group_comes_back_a_duplicate() {
	gateway
	newsgroup add example.tea.green
	article green example.tea.green | rnews
	batcher
	sed 1d mailed.tea-list | newsmail example.tea
	same "$(links) $(mailed tea)" '1 green'
}

test_a_group_that_only_shows_its_list() {
	gateway
	echo 'quiet-list:example.quiet/!all:f:' >>"$NEWSCTL/sys"
	echo 'quiet-list 1M - batcher nocomp viamail quiet@example.org' >>"$NEWSCTL/batchparms"
	takes example.quiet one 'Subject: One'
	takes example.tea two 'Cc: quiet@example.org'
	article three example.quiet | rnews
	batcher
	same "$(field quiet 2 Message-ID)$(mailed quiet)" '<two@test>'
	exits 0 newscheck
	lacks 'quiet-list' out
}

test_automatic_mail_is_not_filed() {
	gateway
	for mark in 'Auto-Submitted: auto-replied; x=y' 'Auto-Submitted: auto-generated' \
	    'Content-Type: Multipart/Report; report-type=delivery-status' 'X-Autoreply: yes' \
	    'X-List-Administrivia: yes'; do
		takes example.tea auto "$mark"
	done
	for change in 's/^Return-Path: .*/Return-Path: <>/' 's/^From [^ ]*/From MAILER-DAEMON/' \
	    's/<jo@/<mailer-daemon@/' 's/: list/: junk/'; do
		letter auto 'Subject: Away' | sed "$change" | newsmail example.tea
	done
	same "$(links) $(grep -Ec ' - <auto@test> (a bounce|an automatic|a list)' "$NEWSCTL/log")" '0 9'
	takes example.tea one 'Auto-Submitted: no (a person)'
	takes example.tea two 'Auto-Submitted: auto-generated' 'List-Id: <tea.example.org>'
	letter three 'Subject: Bulk' | sed 's/: list/: bulk/' | newsmail example.tea
	same "$(links)" 3
}

test_list_mail_passes_the_rules() {
	gateway
	printf '%s\n' 'refuse all header X-Spam-Flag yes' 'hold all body text of doubtful' \
	    >"$NEWSCTL/rules"
	takes example.tea spam 'X-Spam-Flag: YES'
	has ' - <spam@test> .*rules' "$NEWSCTL/log"
	for list in tea coffee; do takes example.$list doubtful "To: $TEA, $COFFEE"; done
	absent "$NEWSARTS/example/tea/1" "$NEWSARTS/example/coffee/1"
	newsmod release '<doubtful@test>'
	batcher
	same "$(links) $(mailed tea)$(mailed coffee)" '2 '
	has '^The text of doubtful' oak
}

test_what_can_never_be_filed_bounces() {
	gateway
	letter one 'Subject: One' >input
	echo 'ME:all,!example.quiet' >>"$NEWSCTL/sys"
	for group in example.none example.gone example.quiet example.tea,example.coffee; do
		exits 67 newsmail $group <input
		has "does not carry .$group'" err
	done
	exits 65 newsmail example.tea </dev/null
	has 'is empty' err
	echo 'Just some words' | exits 65 newsmail example.tea
	has 'header is missing' err
	letter one 'Subject: @' | tr @ '\0' | exits 65 newsmail example.tea
	printf '%s\n' 'max-article 10K' 'max-header 1K' | set_conf
	letter one "Subject: $(printf %02000d 0)" | exits 65 newsmail example.tea
	has 'header too large' err
	# All of it is read, or the writer would fail.
	{ cat input && printf '%0999999d\n' 0 && : >written; } | exits 65 newsmail example.tea
	has 'larger than the 10240 bytes' err
	present written
	same "$(links)" 0
}

test_local_trouble_leaves_it_with_the_server() {
	gateway
	letter one 'Subject: One' >input
	for file in news.conf sys batchparms active; do
		cp "$NEWSCTL/$file" saved
		echo '?? what' >>"$NEWSCTL/$file"
		exits 75 newsmail example.tea <input
		has "$file" err
		cp saved "$NEWSCTL/$file"
	done
	exits 75 env NEWSARTS="$T/away" newsmail example.tea <input
	takes example.tea one 'Subject: One'
	: >"$NEWSARTS/in.coming/stop"
	takes example.tea two 'Subject: Two'
	same "$(links)" 1
	rm "$NEWSARTS/in.coming/stop"
	rnews -U
	same "$(field tea 2 Path)" 'fir!tea-list!not-for-mail'
}

test_another_user_can_only_queue() {
	need_root
	need setpriv
	gateway
	cp "$B/bin/newsmail" .
	letter one "Cc: $COFFEE" >input
	mkdir -p "$NEWSARTS/in.coming"
	set -- setpriv --reuid=65534 --regid=65534 --clear-groups ./newsmail example.tea
	exits 75 "$@" <input
	chgrp 65534 "$NEWSARTS/in.coming"
	chmod 770 "$NEWSARTS/in.coming"
	exits 0 "$@" <input
	same "$(links)" 0
	rnews -U
	batcher
	same "$(links) $(mailed tea)$(mailed coffee)" '2 '
}

test_a_cross_post_goes_once_to_each_list_and_comes_back_a_duplicate() {
	gateway
	article both example.tea,example.coffee 'References: <a@x>' ' <b@x>' | rnews
	batcher
	same "$(mailed tea), $(mailed coffee)" 'both, both'
	has "^arguments: $TEA\$" mailed.tea-list
	has "^arguments: -f news@example.org $COFFEE\$" mailed.coffee-list
	has "^To: $TEA\$" mailed.tea-list
	has '^In-Reply-To: <b@x>$' mailed.tea-list
	has '^The text of both' mailed.coffee-list

	{ sed '1d; s/^Subject: /&[tea] /' mailed.tea-list && echo 'A footer'; } | newsmail example.tea
	sed '1d; s/^From: .*/From: list@x/; s/^Message-ID: .*/Message-ID: <new@x>/' \
	    mailed.coffee-list | newsmail example.coffee
	same "$(links) $(grep -c '<both@test> duplicate' "$NEWSCTL/log")" '2 2'
}

test_an_article_chooses_no_recipient() {
	gateway
	article one example.tea 'To: victim@x' 'CC: victim@x' 'Bcc: victim@x' 'Resent-To: victim@x' \
	    'Sender: victim@x' 'Return-Path: <victim@x>' 'Errors-To: victim@x' 'Approved: victim' \
	    'Disposition-Notification-To: victim@x' 'Bcc : victim@x' \
	    "$(printf 'Organization: o\rBcc: hidden@x')" |
		sed "s|^From: .*|From: -oQ/x \$(touch $T/ran)@x|" | rnews
	batcher
	same "$(grep -a ^arguments mailed.tea-list)" "arguments: $TEA"
	lacks 'victim|^(Path|Xref|Newsgroups)' mailed.tea-list
	has '^Organization: o Bcc: hidden@x$' mailed.tea-list
	absent ran
}

test_control_messages_and_what_the_list_has_had_are_not_mailed() {
	gateway
	{
		article old example.tea | framed
		article cancel example.tea 'Control: cancel <old@test>' | framed
		article new example.tea 'Supersedes: <older@test>' | framed
		article gated example.tea "List-Post: <mailto:$TEA?subject=x>" | framed
		article copied example.tea "Cc: $TEA" | framed
	} | rnews
	exits 0 batcher -v tea-list
	has '3 skipped, not for the list' out
	same "$(mailed tea)" new
	lacks Supersedes mailed.tea-list
}

test_a_mailer_that_fails_loses_and_repeats_nothing() {
	gateway
	articles 4 example.tea | rnews
	echo 'The text of a2.' >poison
	exits 75 batcher tea-list
	has 'status 69' err
	same "$(mailed tea)" a1
	exits 75 batcher tea-list
	same "$(mailed tea)" 'a1 a3 a4'
	echo 'no mail has this' >poison
	batcher tea-list
	same "$(mailed tea)" 'a1 a3 a4 a2'
}

run_cases files packs
