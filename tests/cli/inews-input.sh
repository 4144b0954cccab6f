#!/bin/sh
# inews as scripts for other news systems call it, and posts as people save them.
. tests/lib/test.sh

HEAD='From: jo@example.org\nNewsgroups: misc.test\nSubject: Hello\n'
FIXED="Message-ID: <1@test>\nDate: $TODAY\n"

posting_site() {
	new_site elm misc.test misc.mod:m
	echo 'all %s@mods.example' >"$NEWSCTL/mailpaths"
	export HOME="$T"
	unset ORGANIZATION
}

# draft HEADERS: write a post to in.
draft() {
	printf '%b%b\nOne.\n\nTwo.\n' "$HEAD" "${1-}" >in
}

test_the_options_of_inn_and_c_news() {
	posting_site
	echo Club >"$NEWSCTL/organization"
	draft
	exits 0 inews -h -D -A -M -V -W -w poster in
	has '^Organization: Club$' out
	has '^Followup-To: poster$' out
	same "$(links)" 0 'links after -D'
	exits 0 inews -h -O -S -R in
	lacks Organization "$NEWSARTS/misc/test/1"
	exits 0 inews -N -O -o Mine in
	has '^Organization: Mine$' out
	exits 65 inews -R -c 'cancel <a@b>' in
	has 'no control message' err
	exits 64 inews -l in
}

test_a_post_reads_the_same_however_it_was_saved() {
	posting_site
	draft "$FIXED"
	inews -N in >clean
	printf '\357\273\277' | cat - in >bom
	sed 's/$/\r/' in >crlf
	sed 's/$/\r\r/' in >twice
	sed '1,2s/$/\r/; /^$/s/$/\r/' in >mixed
	tr '\n' '\r' <in >cr
	printf '\n \n' | cat - in >lowered
	echo 'From jo Fri Dec 25 09:00:00 2026' | cat - in >mailbox
	for form in bom crlf twice mixed cr lowered mailbox; do
		exits 0 inews -N $form
		cmp clean out
	done
	printf '\377\376F\0r\0' >wide
	exits 65 inews wide
	has UTF-16 err
}

test_the_signature_and_organization_are_tidied_too() {
	posting_site
	printf '\357\273\277\r\nClub\r\n' >"$NEWSCTL/organization"
	printf '\357\273\277-- \rJo\r' >.signature
	draft
	exits 0 inews -N in
	has '^Organization: Club$' out
	same "$(tail -n 3 out | tr '\n' /)" 'Two./-- /Jo/'
}

test_quoted_headers_below_an_empty_line_stay_in_the_body() {
	posting_site
	printf '\nSubject: quoted\n' | exits 0 inews -N -n misc.test -t Mine
	same "$(sed '1,/^$/d' out | tr '\n' /)" '/Subject: quoted/'
}

test_a_zones_name_becomes_a_number() {
	posting_site
	draft 'Expires: Mon, 1 Jan 2035 07:00:00 EST\n'
	exits 0 inews -N in
	has '^Expires: Mon, 0?1 Jan 2035 12:00:00 \+0000$' out
	exits 65 inews -N -e 1/2/2035 in
}

test_bcc_and_fcc_are_never_published() {
	posting_site
	draft 'BCC: a@secret.example,\n b@secret.example\nFcc: =secret\n'
	exits 0 inews in
	has 'no copy is mailed' err
	lacks secret "$NEWSARTS/misc/test/1"
	exits 0 inews -N -n misc.mod in
	lacks secret out
}

test_a_filed_post_has_succeeded() {
	posting_site
	mkdir "$NEWSCTL/log"
	draft "$FIXED"
	exits 0 inews in
	has /log err
	present "$NEWSARTS/misc/test/1"
	absent dead.article
	exits 65 inews in
}

test_endless_input_is_refused() {
	posting_site
	echo 'max-article 1M' | set_conf
	yes 'some text' | exits 65 inews -n misc.test -t Long
	has 'max-article is 1048576 bytes' err
	absent dead.article
	yes '' | head -n 300000 | sed 's/$/a\r/' | exits 0 inews -n misc.test -t CRs
}

test_an_option_that_gives_the_default_replaces_the_header() {
	posting_site
	draft 'Distribution: local\nKeywords: kept\n'
	exits 0 inews -h -d world in
	newsexport >posted
	has '^Keywords: kept' posted
	lacks '^Distribution' posted
	exits 0 inews -h -N -d '' in
	has '^Distribution: local' out
}

run_cases files packs
