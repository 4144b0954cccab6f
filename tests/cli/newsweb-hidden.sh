# What newsweb must not show.  Whatever is hidden has "covert" in it.
. tests/lib/test.sh
. tests/lib/web.sh

GROUPS_SHOWN='all,!covert,!misc.covert'

make_site() {
	new_site oak misc.test misc.other misc.covert covert.club covert.gone:j \
	    covert.alias:=misc.test misc.alias:=covert.club control junk
	printf '%s\t%s\n' covert.club 'A covert club' misc.test Testing >"$NEWSCTL/newsgroups"
	echo 'cancels all' | set_conf
}

# Two threads that only a hidden article could join, head or name.
public_articles() {
	at '2 Mar 1993' article one misc.test
	at '3 Mar 1993' reply two misc.test unknown one
	at '4 Mar 1993' reply three misc.other x
	at '5 Mar 1993' reply four misc.other y
}

# hidden ID GROUPS [HEADER...]
hidden() {
	ARTICLE_BODY='The text is covert.' article "$@" |
		sed 's/^Subject:.*/Subject: covert subject/; s/^From:.*/From: Covert <c@d.example>/'
}

# hidden_articles GROUPS [HEADER...]
hidden_articles() {
	groups=$1
	shift
	at '1 Jan 1990' hidden x "$groups" "$@"
	at '1 Jan 1999' hidden y "$groups" "$@" 'References: <one@test> <x@test>'
	at '1 Jan 2001' hidden z "$groups" "$@"
}

# Print every page that a visitor can reach, and some that must be guessed.
crawl() {
	printf '%s\n' / '/search?q=text' '/search?q=text+NOT+one' '/search?q=date:1980..2100' \
	    '/search?q=id:y@test' '/search?q=cov*' '/search?q=group:all' \
	    /g/control/ /g/junk/ /g/misc.alias/ >todo
	: >visited
	while [ -s todo ]; do
		cat todo >>visited
		sed "s|.*|url = \"$WEB&\"|" todo | fetch -K - -w '%{http_code}\n' >pages
		cat pages
		grep -o 'href="/[^"]*' pages | sed 's/^href="//; s/&amp;/\&/' | sort -u |
			{ grep -vxFf visited || :; } >todo
	done | sed 's/^\(Xref: oak [a-z.]*\):[0-9]*/\1/'
}

# The pages of a site that never had the hidden articles, in $T/wanted.
crawl_a_clean_site() {
	need_web
	make_site
	public_articles | rnews -i
	serve_web "$GROUPS_SHOWN"
	crawl >wanted
	has 'The text of four' wanted
	has '^From tidings' wanted
	has '<feed' wanted
	lacks '[Cc]overt' wanted
	stop_web
	rm -r oak
	make_site
}

looks_clean() {
	crawl >got
	diff wanted got || fail "the pages differ $1"
}

# answers STATUS ID...: each way to ask for the article.
answers() {
	status=$1
	shift
	gets 404 /id/never@test
	cp page unknown
	for id; do
		for form in '' /raw /thread /thread.mbox /attachment-1; do
			gets "$status" "/id/$id@test$form"
			lacks '[Cc]overt' page
			[ "$status" != 404 ] || cmp page unknown
		done
	done
}

# stays_hidden ID...: before the index has seen it, and after.
stays_hidden() {
	serve_web "$GROUPS_SHOWN"
	looks_clean 'before newsindex'
	answers 404 "$@"
	newsindex
	looks_clean 'after newsindex'
	answers 404 "$@"
}

test_closed_groups() { # on packs
	crawl_a_clean_site
	{ hidden_articles covert.club,misc.covert; public_articles; } | rnews -i
	stays_hidden x y
	for path in /g/covert.club/ /g/covert.club/1 /g/covert.club/feed.atom /g/misc.covert/ \
	    /g/COVERT.club/ '/?in=covert'; do
		gets 404 "$path"
		cmp page unknown
	done
	expire -x '<z@test>'
	answers 404 z
}

test_control_junk_and_aliases() { # on files
	crawl_a_clean_site
	{
		hidden_articles covert.gone
		hidden cancel covert.club 'Control: cancel <nothing@test>' | framed
		hidden newgroup misc.test 'Control: newgroup covert.new' 'Approved: a@b' | framed
		hidden stray covert.unknown | framed
		hidden aliased misc.alias | framed
		public_articles
	} | rnews -i
	has 'junk/' "$NEWSCTL/history"
	has 'control/' "$NEWSCTL/history"
	stays_hidden x cancel newgroup stray aliased
	gets 404 /g/junk/1
	gets 404 /g/control/1
}

test_x_no_archive() { # on packs
	crawl_a_clean_site
	{
		hidden_articles misc.test 'X-No-Archive: yes'
		hidden loud misc.other 'x-no-archive:  YES ' | framed
		ARTICLE_BODY=$(printf 'X-No-Archive: Yes\n\ncovert text') article inline misc.test | framed
		public_articles
	} | rnews -i
	stays_hidden x y loud inline
	gets 404 /g/misc.test/1
}

# removed_by COMMAND: it is given each ID, while the server runs.
removed_by() {
	crawl_a_clean_site
	{ hidden_articles misc.test,misc.other; public_articles; } | rnews -i
	newsindex
	hidden late misc.test 'References: <one@test>' | rnews
	serve_web "$GROUPS_SHOWN"
	crawl >before
	has 'covert subject' before
	for id in x y z late; do "$1" $id; done
	looks_clean 'after the removal'
	answers 410 x y late
	gets 200 '/search?q=covert'
	has 'No article fits' page
	newsindex
	looks_clean 'after newsindex'
	answers 410 z
}

take_down() {
	expire -x "<$1@test>"
}

cancel() {
	article "cancel.$1" misc.test "Control: cancel <$1@test>" | rnews
}

test_takedowns() {
	removed_by take_down
}

test_cancels() {
	removed_by cancel
}

test_a_cross_post_names_only_open_groups() {
	need_web
	make_site
	article both 'covert.club, misc.test,
 misc.covert,misc.other,covert.alias' 'Followup-To: covert.club' \
	    'X-Original-Newsgroups: covert.club,misc.test' 'followup-to: poster' | rnews
	serve_web "$GROUPS_SHOWN"
	for round in before after; do
		crawl >$round
		has 'The text of both' $round
		lacks covert $round
		for query in group:covert group:covert.club group:all.club 'text+NOT+group:misc' \
		    'group:~*club' covert; do
			gets 200 "/search?q=$query"
			has 'No article fits' page
		done
		gets 200 '/search?q=text+NOT+group:covert'
		same "$(linked)" both
		newsindex
	done
	gets 200 /id/both@test/raw
	has '^Newsgroups: misc.test,misc.other$' page
	has '^Xref: oak misc.other:1 misc.test:1$' page
	has '^followup-to: poster$' page
	lacks '^Followup-To' page
}

run_cases files packs
