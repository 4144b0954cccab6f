# nntpd: a closed group does not show in other groups, nor a caller in a log.
. tests/lib/test.sh
. tests/lib/rnews.sh
. tests/lib/nntpd.sh

# In control, 2 and 4 may be read; in junk, 2.
closed_site() {
	new_site here comp.open comp.off:x staff.pay staff.old:j comp.alias:=staff.pay
	{
		article shut1 staff.pay 'Control: cancel <a@b>' | framed
		article open2 comp.open 'Control: cancel <a@b>' | framed
		article shut3 comp.alias,no.such,comp.off 'Control: cancel <a@b>' | framed
		article open4 staff.pay,comp.open 'Control: cancel <a@b>' | framed
		article shut5 staff.new 'Control: newgroup staff.new' | framed
		article shutj1 staff.old,no.such | framed
		article openj2 no.such | framed
		article shutj3 staff.typo | framed
	} | rnews
	access 'any all,!staff - -'
}

test_control_and_junk_by_number() {
	closed_site
	say 'GROUP control' STAT LAST NEXT NEXT LAST 'ARTICLE 1' 'HEAD 3' 'BODY 5' 'STAT 1' \
	    'OVER 3' 'HDR Subject 5' 'GROUP junk' 'ARTICLE 1' 'ARTICLE 3' ARTICLE
	codes '211 223 422 223 421 223 423 423 423 423 423 423 211 423 423 220'
	same "$(sed -n 's/^223 //p' said | xargs)" '2 <open2@test> 4 <open4@test> 2 <open2@test>'
	lacks shut said
	say 'LISTGROUP control'
	block_is 2 4
	say 'GROUP control' 'HDR Message-ID 1-'
	block_is '2 <open2@test>' '4 <open4@test>'
	say 'GROUP control' 'XPAT Newsgroups 1- *pay*'
	block_is '4 staff.pay,comp.open'
	say 'GROUP junk' 'OVER 1-'
	same "$(cut -s -f 1,5 said)" "$(printf '2\t<openj2@test>')"
}

test_control_and_junk_by_id() {
	closed_site
	for id in shut1 shut3 shut5 shutj1 shutj3; do
		say "ARTICLE <$id@test>" "STAT <$id@test>" "OVER <$id@test>" \
		    "HDR Subject <$id@test>" "XPAT Subject <$id@test> *"
		codes '430 430 430 430 430'
	done
	say 'NEWNEWS * 20200101 000000'
	block_is '<open2@test>' '<open4@test>' '<openj2@test>'
	access 'any all - -'
	say 'LISTGROUP control'
	block_is 1 2 3 4 5
}

test_control_under_another_name() {
	new_site here admin.ctl control:=admin.ctl staff.pay
	article shut staff.pay 'Control: cancel <a@b>' | rnews
	article open admin.ctl | rnews
	access 'any admin - -'
	say 'LISTGROUP admin.ctl'
	block_is 2
}

test_xref_names_only_what_may_be_read() {
	new_site here comp.a staff.pay z.z comp.alias:=staff.pay
	article both comp.a,comp.alias,z.z "References: $(repeated 1000 x)" | rnews
	article short comp.a,comp.alias | rnews
	access 'any all,!staff - -'
	say 'GROUP comp.a' ARTICLE 'HEAD <both@test>' 'OVER 1-' 'HDR Xref 1-' 'XPAT Xref 1- *staff*'
	codes '211 220 221 224 225 221'
	lacks staff said
	same "$(grep -c 'here comp.a:1 z.z:1$' said) $(grep -c 'here comp.a:2$' said)" '4 2'
	has '^The text of both' said
}

test_distrib_pats_names_no_closed_group() {
	new_site here comp.a staff.pay
	printf '%s\n' '10:staff.*:staff' '5:comp.*:world' '1:de.*:de' >"$NEWSCTL/distrib.pats"
	access 'any comp - -'
	say 'LIST DISTRIB.PATS'
	block_is '5:comp.*:world' '1:de.*:de'
}

test_the_log_of_callers_is_private() {
	new_site here
	say DATE
	same "$(mode "$NEWSCTL/nntplog")" -rw-------
	cp "$NEWSCTL/nntplog" "$NEWSCTL/nntplog.2.gz"
	chmod 644 "$NEWSCTL"/nntplog*
	exits 0 newscheck
	has 'nntplog: anyone can read it' out
	say DATE
	same "$(mode "$NEWSCTL/nntplog") $(mode "$NEWSCTL/nntplog.2.gz")" '-rw------- -rw-------'
}

test_newsstat_shows_others_no_callers() {
	need_users nobody
	cp "$B/bin/newsstat" programs
	new_site here comp.a
	say DATE
	exits 0 as nobody newsstat
	lacks 127.0.0.1 out
}

run_cases files packs
