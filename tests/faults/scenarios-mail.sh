# The scenarios of newsmail and viamail.  See scenarios.sh.
# shellcheck disable=SC2034

# a.b and c.d have a list each.  The mailer takes a mail whole or not at all.
with_lists() {
	old_site
	printf '%s\n' 'ab:a.b/all:f:' 'cd:c.d/all:f:' >>"$NEWSCTL/sys"
	printf '%s 1 - batcher nocomp viamail %s@example.org\n' ab ab cd cd >>"$NEWSCTL/batchparms"
	echo "sendmail sh $T/mailer" >>"$NEWSCTL/news.conf"
	# shellcheck disable=SC2016 # for the mailer
	echo 'mail=$(cat) && echo "$mail" >>"$FAR/$1"' >"$T/mailer"
}

scenario_newsmail() {
	with_lists
	printf '%s\n' 'To: ab@example.org, cd@example.org' 'From: jo@example.org' \
	    'Message-ID: <letter@test>' '' 'My own text.' >"$T/sent/letter"
	want posted letter a.b,c.d "$FEEDS"
	by_uucp
	job='newsmail a.b' input=$T/sent/letter verify=not_sent_back shows='link .*/c/d/'
	on_packs 'write .*batch'
}

not_sent_back() {
	batcher ab cd && ! grep -s '<letter@test>' "$FAR"/*@example.org
}

scenario_batcher_to_list() {
	with_lists
	for n in 1 2 3; do send new$n a.b; done | rnews
	job='batcher ab' verify=all_mailed shows='togo.work'
}

all_mailed() {
	[ "$(grep '^The text of new' "$FAR/ab@example.org" | sort -u | wc -l)" -eq 3 ]
}
