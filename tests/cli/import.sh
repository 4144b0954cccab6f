# rnews -i, -c and -k: filling a site from an archive.
. tests/lib/test.sh
. tests/lib/rnews.sh

# numbered ID GROUPS XREF
numbered() {
	article "$1" "$2" "Xref: old $3" | framed
}

listed() {
	cut -f 1 "$(as_spool)/$1/.overview" | xargs
}

test_no_cutoff_moderation_feeds_or_control() {
	new_site here a.b a.mod:m
	echo '/expired/ x 10 -' >"$NEWSCTL/explist"
	echo 'tidings-reach 1 900000000' >"$NEWSCTL/reach"
	echo 'cancels all' | set_conf
	printf 'oak:all:f:\nelm:all::touch %s\n' "$T/ran" >"$NEWSCTL/sys"
	export ARTICLE_DATE='1 Jan 1985 00:00 GMT'
	{
		article old a.b | framed
		article unapproved a.mod | framed
		article cancel a.b 'Control: cancel <old@test>' | framed
		article newer a.b 'Supersedes: <old@test>' | framed
		article group a.b 'Control: newgroup a.c' 'Approved: me' | framed
	} >input
	exits 0 rnews -i input
	exits 0 rnews -U
	same "$(filed) $(links)" 'old unapproved cancel newer group 5'
	absent ran "$NEWSARTS/out.going"
	exits 0 rnews -i -v input
	has '5 duplicate' out
}

test_groups_are_made_only_on_request() {
	new_site here a.out:x
	echo 'ME:all,!no' >"$NEWSCTL/sys"
	articles 1 a.b | exits 0 rnews -i
	{
		article one a.b,c.d,a.out,no.thanks,alt.all | framed
		article two c.d | framed
		article control e.f 'Control: newgroup e.f' | framed
	} | exits 0 rnews -i -c
	same "$(links_of a1); $(links_of one); $(links_of two)" \
	    'junk/1; a.b/1 c.d/1; c.d/2'
	same "$(cut -d ' ' -f 1,4 "$NEWSCTL/active" | xargs)" \
	    'a.out x junk y a.b y c.d y control y'
	sound
}

test_old_numbers_are_kept_in_any_order() {
	new_site here
	{
		numbered one a.b,c.d 'a.b:70 c.d:3'
		numbered two a.b 'a.b:5 gone.group:8'
	} | exits 0 rnews -i -c -k
	numbered three a.b,c.d 'c.d:900 a.b:6' | exits 0 rnews -i -k
	same "$(cat err)" ''
	same "$(links_of one); $(links_of two); $(links_of three)" \
	    'a.b/70 c.d/3; a.b/5; a.b/6 c.d/900'
	has '^Xref: here a.b:6 c.d:900$' "$NEWSARTS/a/b/6"
	same "$(marks a.b); $(marks c.d); $(listed a/b)" '70 5; 900 3; 5 6 70'
	articles 1 a.b | exits 0 rnews
	same "$(links_of a1)" a.b/71
	sound
}

test_a_number_that_is_taken_is_not_kept() {
	new_site here a.b
	{
		numbered one a.b a.b:5
		numbered two a.b a.b:5
		numbered zero a.b a.b:0
		numbered huge a.b a.b:99999999999
		article none a.b | framed
	} | exits 0 rnews -i -k
	has '^rnews: 1 article numbers? could not be kept' err
	same "$(listed a/b)" '5 6 7 8 9'
	sound
}

test_a_group_that_xref_leaves_out_is_counted() {
	new_site here a.b c.d
	numbered one a.b,c.d a.b:5 | exits 0 rnews -i -k
	has '^rnews: 1 article number.* not in Xref' err
	same "$(links_of one)" 'a.b/5 c.d/1'
}

test_a_site_in_use_keeps_only_numbers_above_its_marks() {
	new_site here
	echo 'a.b 0000000050 00051 y' >"$NEWSCTL/active"
	articles 1 a.b | exits 0 rnews
	{ numbered low a.b a.b:7; numbered high a.b a.b:100; } | exits 0 rnews -i -k
	same "$(links_of low) $(links_of high)" 'a.b/52 a.b/100'
	has 'could not be kept' err
	# It is no newer for having had an import since.
	numbered later a.b a.b:8 | exits 0 rnews -i -k
	same "$(links_of later)" a.b/101
}

test_what_is_turned_away_can_be_imported_later() {
	new_site here a.b c.d:x
	{ numbered one a.b a.b:9; numbered two c.d c.d:4; } >input
	exits 0 rnews -i -k input
	exits 0 newsgroup set c.d y
	numbered three a.b a.b:2 | exits 0 rnews -i -k input -
	same "$(links_of two) $(links_of three)" 'c.d/4 a.b/2'
}

test_two_articles_with_one_old_number() {
	new_site here a.b
	{
		numbered first a.b a.b:5
		numbered second a.b a.b:5
	} | exits 0 rnews -i -k
	has '1 article number.* could not be kept' err
	same "$(links_of first) $(links_of second)" 'a.b/5 a.b/6'
}

run_cases files packs
