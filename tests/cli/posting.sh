#!/bin/sh
# What becomes of a post, by POST and inews alike: mending, privacy, feeds.
. tests/lib/test.sh
. tests/lib/nntpd.sh

posting_site() {
	new_site elm misc.test misc.mod:m club.staff 'odd.c#'
	(umask 077 && printf '%040d\n' 7 >"$NEWSCTL/secret")
	export HOME="$T"
}

# The number of the last article in misc.test.
last() {
	awk '$1 == "misc.test" { print $2 + 0 }' "$NEWSCTL/active"
}

# mended GIVEN WANTED...: a reply with the first field, as printf writes it, is
# taken by either way in.  It then has the other lines, or after ! lacks them.
mended() {
	# shellcheck disable=SC2059
	given=$(printf "$1")
	shift
	printf '%s\n' 'From: jo@example.org' 'Newsgroups: misc.test' \
	    'Subject: Re: s' 'References: <p@test>' |
		grep -v "^${given%%:*}:" >in
	printf '%s\n' "$given" '' 'The text.' >>in
	{ echo POST && dotted <in; } | say
	codes '340 240'
	exits 0 inews -h in
	for number in "$(last)" $(($(last) - 1)); do
		for wanted; do
			case $wanted in
			!*) lacks "${wanted#!}" "$NEWSARTS/misc/test/$number" ;;
			*) grep -qFx "$wanted" "$NEWSARTS/misc/test/$number" ||
				fail "no $wanted: $(cat "$NEWSARTS/misc/test/$number")" ;;
			esac
		done
	done
}

test_a_reply_may_copy_odd_ids() {
	posting_site
	odd=$(printf '<a@b@c> <1:2@d> <a..b> <\351@e> <<f@g>> <h>i@j>')
	mended "References: $odd" "References: $odd"
	mended 'References: <a@b><c@d>,<e@f>, word <cut@ <g@h>' \
	    'References: <a@b> <c@d> <e@f> <g@h>'
	mended 'In-Reply-To: Zo\353 <1:2@d>' 'In-Reply-To: <1:2@d>'
	mended 'In-Reply-To: Zo\353' '!In-Reply-To'
	mended 'Supersedes: <1:2@d@e>' 'Supersedes: <1:2@d@e>'
	mended "References:$(seq -f '<%g@example.org>' 200 | tr -d '\n')" '!.{999}'
}

test_a_reply_may_copy_an_odd_subject() {
	posting_site
	mended 'Subject: Re: \303\274' 'Subject: =?UTF-8?Q?Re=3A_=C3=BC?='
	mended 'Subject: Re: \374' 'Subject: =?UNKNOWN-8BIT?Q?Re=3A_=FC?='
	mended 'Subject: \374\nContent-Type: text/plain; charset=ISO-8859-1' \
	    'Subject: =?UTF-8?Q?=C3=BC?='
	mended 'Subject: a\033b' 'Subject: =?UTF-8?Q?a=1Bb?='
	mended 'Subject: %01200d' '!.{999}'
	mended 'X-Comment-To: Zo\303\253' 'X-Comment-To: =?UTF-8?Q?Zo=C3=AB?='
}

test_a_reply_may_copy_odd_groups_and_distributions() {
	posting_site
	mended 'Newsgroups: a/b, misc.test,,junk a.all,far.away,a..b,odd.c#,' \
	    'Newsgroups: misc.test,far.away,odd.c#'
	mended 'Followup-To: misc.test, (why?)' 'Followup-To: misc.test'
	mended 'Followup-To: /dev/null' '!Followup-To'
	mended 'Followup-To: poster' 'Followup-To: poster'
	mended 'Distribution: na.forsale usa, <>' 'Distribution: na,usa'
	mended 'Distribution: all' '!Distribution'
	# A new thread has no such excuse.
	{ post misc.test,a!b && post misc.test 'Distribution: a.b'; } | say
	codes '340 441 340 441'
}

test_post_mends_what_inews_mends() {
	posting_site
	mended 'Keywords:' '!Keywords'
	mended 'Organization:Elm' 'Organization: Elm'
	mended 'From: z@example.org (Zo\303\253)' \
	    'From: =?UTF-8?Q?Zo=C3=AB?=' ' <z@example.org>'
	mended "Date: ${TODAY% *} UTC" "Date: $TODAY"
	post misc.test | sed "2s/^/$(printf '\357\273\277')/" | say
	codes '340 240'
}

test_distrib_pats_gives_the_default_distribution() {
	posting_site
	printf 'ME:all\noak:all/all:f:\n' >"$NEWSCTL/sys"
	printf '%s\r\n' '# remark' '5:*:eu' '10:club.*:local' '10:club.*:na' \
	    '7:odd.*:' >"$NEWSCTL/distrib.pats"
	mended 'Newsgroups: misc.test,club.staff' 'Distribution: local'
	absent "$NEWSARTS/out.going/oak/togo"
	mended 'Distribution:' 'Distribution: eu'
	mended 'Distribution: fr' 'Distribution: fr' '!^Distribution: eu'
	mended 'Newsgroups: misc.test,odd.c#' '!Distribution'
	echo 'club.*:local' >"$NEWSCTL/distrib.pats"
	exits 78 inews -h in
	has 'distrib.pats:1: ' "$T/err"
}

test_a_slip_publishes_no_private_post() {
	posting_site
	printf 'ME:all\noak:all,!club/all:f:\n' >"$NEWSCTL/sys"
	post club.staff,clbu.talk | say
	codes '340 240'
	batcher -r 1d oak
	same "$(lines "$NEWSARTS/out.going/oak/togo")" 0 'lines queued'
	inews -n far.new -t s -c 'newgroup far.new' </dev/null
	same "$(lines "$NEWSARTS/out.going/oak/togo")" 1 'lines for a newgroup'
}

pseudonym() {
	sed -n 's/.*posting-account="\([^"]*\)".*/\1/p' "$NEWSARTS/misc/test/$1"
}

test_only_the_private_log_names_the_poster() {
	posting_site
	access 'user:all all all -' 'any all all -'
	setting 'nntp-clear-logins any' 'complaints abuse@example.org'
	echo 'all %s@example.org' >"$NEWSCTL/mailpaths"
	setting "sendmail sh -c 'cat >$T/mail'"
	logins zelda
	serve
	{
		post misc.test 'Message-ID: <1@test>'
		login zelda
		post misc.test 'Message-ID: <2@test>'
		post misc.test 'Message-ID: <3@test>'
		post misc.test 'Message-ID: <4@test>' | sed 's/jo@/al@/'
		post misc.mod 'Message-ID: <5@test>'
	} | talk
	lacks 'zelda|127\.0' "$NEWSARTS"/misc/test/[1-4] mail "$NEWSCTL/log"
	has 'mail-complaints-to="abuse@example.org"' "$NEWSARTS/misc/test/1"
	same "$(pseudonym 2)" "$(pseudonym 3)" 'one poster under one name'
	same "$(for n in 1 2 4; do pseudonym $n; done | sort -u | grep -c .)" 3 pseudonyms
	same "$(sed -n '1p; $p' "$NEWSCTL/postlog" | cut -d ' ' -f 1,3- | xargs)" \
	    '1 filed <1@test> - 127.0.0.1 misc.test 1 passed <5@test> user:zelda 127.0.0.1 misc.mod'

	sed '1,2s/^1 [0-9]*/1 1000000000/' "$NEWSCTL/postlog" >aged
	cat aged >"$NEWSCTL/postlog"
	expire -t
	same "$(lines "$NEWSCTL/postlog")" 5 'lines after a trial'
	expire
	same "$(cat "$NEWSCTL/postlog")" "$(sed 1,2d aged)"
	same "$(find "$NEWSCTL/postlog" -perm 600)" "$NEWSCTL/postlog"
}

test_an_address_is_not_a_person() {
	rnews --version | grep -q 'with Cancel-Lock' || skip 'no libcanlock'
	need openssl
	posting_site
	lock=$(printf a2V5 | openssl dgst -sha256 -binary | openssl base64)
	serve
	{
		post misc.test 'Message-ID: <1@test>'
		post misc.test 'Message-ID: <2@test>' "Cancel-Lock: sha256:$lock"
		post misc.test 'Control: cancel <1@test>'
		post misc.test 'Supersedes: <1@test>'
		post misc.test 'Control: cancel <2@test>' 'Cancel-Key: sha256:a2V5'
		printf '%s\n' 'STAT <1@test>' 'STAT <2@test>'
	} | talk
	codes '200 340 240 340 240 340 441 340 441 340 240 223 430'
	same "$(grep -c sha256: "$NEWSARTS/misc/test/1")" 1 "locks, the site's among them"
}

# leaf SENDER: a site that hands its posts to a provider.
leaf() {
	new_site ash misc.test misc.mod:m club.mod:m
	echo 'provider:misc/all:Lf:' >"$NEWSCTL/sys"
	echo "provider 1M - post nocomp $1" >"$NEWSCTL/batchparms"
	WAITING=$NEWSARTS/out.going/provider/submissions
}

test_a_leaf_hands_a_moderated_post_to_its_provider() {
	posting_site
	echo 'all %s@example.org' >"$NEWSCTL/mailpaths"
	setting "sendmail sh -c 'test ! -e $T/down && cat >>$T/mail'"
	serve
	leaf "vianntp nntp://$AT"
	{
		post misc.test,misc.mod 'Message-ID: <a@test>'
		echo 'STAT <a@test>'
		post club.mod,misc.test
	} | say
	codes '340 240 430 340 441'
	: >down
	exits 75 batcher
	present "$WAITING"/[0-9]*
	rm down
	batcher
	batcher
	same "$(grep -c '^Message-ID: <a@test>' mail)" 1 mails
	absent "$WAITING"/[0-9]*
	article a misc.test,misc.mod 'Approved: m@example.org' | rnews
	present "$NEWSARTS/misc/mod/1"
}

test_a_post_for_a_moderator_counts_as_queued() {
	export HOME="$T"
	leaf false
	post misc.mod 'Message-ID: <a@test>' | say
	exits 0 inews -l
	has "^waiting .*/submissions/[0-9].*: <a@test> " "$T/out"
	exits 1 newshist -t '<a@test>'
	same "$(cut -f 2,5 "$T/out" | xargs)" 'submitted provider'
	touch -t 200101010000 "$WAITING"/[0-9]*
	exits 1 newsstat -m
	has '1 queued for provider' "$T/out"
	exits 0 batcher -d provider
	has 'dropped 1 article' "$T/out"
	absent "$WAITING"/[0-9]*
}

test_a_post_that_a_provider_refuses_is_shown_and_kept() {
	posting_site
	newsgroup set misc.test n
	newsgroup set misc.mod n
	serve
	leaf "vianntp nntp://$AT"
	setting 'bad-days 1'
	{ post misc.test 'Message-ID: <a@test>' && post misc.mod 'Message-ID: <b@test>'; } | say
	exits 0 batcher
	touch -t 200101010000 "$NEWSARTS"/in.coming/bad/*
	expire
	exits 0 inews -l
	same "$(grep -c '^refused .*\.post: <[ab]@test> .*allows no posting' "$T/out")" 2 refusals
	same "$(cat "$NEWSARTS"/in.coming/bad/*.post | grep -c '^The text')" 2 texts
}

test_a_leafs_own_command_gets_a_moderated_post() {
	export HOME="$T"
	leaf "cat >>$T/sent"
	echo text | inews -n misc.mod -t s -f jo@example.org
	batcher provider
	same "$(head -n 1 sent)" 'From: jo@example.org'
	lacks '^(Path|Injection-Info):' sent
	same "$(links)" 0 links
}

run_cases
