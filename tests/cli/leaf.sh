# A leaf: newsinit -p, groups on demand, nntppull with no URL, and the outbox.
. tests/lib/test.sh
. tests/lib/mock.sh
. tests/lib/nntpd.sh
. tests/lib/leaf.sh

DAY=86400

# Its provider, oak, has three articles in each of a.one and a.two.
a_leaf() {
	provider oak a.one a.two a.empty a.mod:m
	{ articles 3 a.one o && articles 3 a.two t; } | rnews
	new_leaf
}

LIST='* LIST => 215 Groups|a.one 0 1 y|a.two 0 1 y|a.mod 0 1 m|.'

# Its provider is the mock, with one article in a.one.
mock_leaf() {
	start_mock
	mkdir mock/groups/a.one mock/groups/a.two
	article o1 a.one >mock/groups/a.one/1
	script "$LIST"
	new_leaf
	script
}

reads() {
	say "GROUP $1" 'OVER 1-'
}

# posts GROUP ID [HEADER...]
posts() {
	posts_group=$1 posts_id=$2
	shift 2
	post "$posts_group" "Message-ID: <$posts_id@test>" "$@" | say
	codes '340 240'
}

# earlier FILE DAYS: move back each time in a file of NEWSCTL.
earlier() {
	awk -v by=$(($2 * DAY)) '{
		for (i = 2; i <= NF; i++)
			if ($i ~ /^[0-9]+$/ && $i > 1000000000)
				$i = sprintf("%.0f", $i - by)
		print
	}' "$NEWSCTL"/$1 >earlier
	cp earlier "$NEWSCTL"/$1
}

test_the_readme_makes_a_leaf() {
	provider oak a.one
	articles 2 a.one | rnews
	mkdir build
	ln -s "$B/bin" build/bin
	export HOME="$T" PROVIDER="$URL"
	step README.md leaf-places
	# The page's own port may be another's here, and tests/readers has tin.
	(
		nntpd() { same "$1" -l; }
		tin() { :; }
		step README.md leaf
	) >made
	has 'with 1 group' made
	reads a.one
	has '^211 2 2 3 ' said
	has '^store packs' "$NEWSCTL/news.conf"
	exits 0 nntppull
	exits 0 newscheck
	lacks '^(warning|damage): (.*sys|.*batchparms|.*explist|.*nntp\.|.*providers)' out
	absent "$NEWSCTL/errlog"
}

test_a_group_is_there_on_the_first_visit() {
	a_leaf
	say 'GROUP a.one' 'ARTICLE 4'
	codes '211 220'
	same "$(demanded) $(filed)" 'a.one 3'
	say 'LISTGROUP a.two'
	block_is 2 3 4
	{ articles 1 a.one n && articles 1 a.empty e; } | at oak rnews
	exits 0 nntppull
	same "$(cat out err)$(filed)" 7
}

test_listing_and_counting_subscribe_to_nothing() {
	a_leaf
	say LIST 'LIST COUNTS' 'LIST ACTIVE a.one' 'GROUP a.one' 'GROUP a.two' 'GROUP a.empty' QUIT
	same "$(demanded) $(filed)" ' 0'
	# One that waits for each answer cannot at first be told from a visitor.
	call
	for group in a.empty a.one a.two; do
		printf 'GROUP %s\r\n' $group >&8
		until grep -q " $group" heard; do kill -0 "$CALL"; done
	done
	hang_up
	exits 0 nntppull
	same "$(demanded) $(filed)" ' 0'
}

test_off_line_is_normal_for_a_while() {
	a_leaf
	stop_provider oak
	say 'GROUP a.one'
	has '^211 0 1 1 ' said
	posts a.one mine
	exits 0 nntppull
	same "$(cat out err)" ''
	absent "$NEWSCTL/errlog"
	exits 0 newsstat -m -q 0s
	earlier 'nntp.marks/*.outage' 4
	exits 1 newsstat -m
	has '127.0.0.1 has been out of reach for 4d' out
	exits 75 nntppull
	has 'out of reach for 96 hours: .*refused' err
	exits 0 nntppull
	use_site oak
	start_provider "${URL#nntp://}"
	use_site leaf
	exits 0 nntppull
	same "$(filed) $(at oak filed)" '4 7'
	absent "$NEWSCTL"/nntp.marks/*.outage
}

test_a_reader_does_not_wait_long() { # on packs
	mock_leaf
	script '* GROUP* => hang'
	began=$(date +%s)
	say 'GROUP a.one' 'OVER 1-' 'GROUP a.one'
	[ $(($(date +%s) - began)) -le 6 ] || fail 'it waited too long'
	codes '211 423 211'
	script
	exits 0 nntppull
	same "$(filed)" 1
}

test_an_idle_pull_asks_only_for_what_is_read_or_pinned() {
	mock_leaf
	reads a.one
	script
	exits 0 nntppull
	same "$(grep -Ev '^(call|MODE|CAPA|QUIT)' mock/commands | xargs)" 'GROUP a.one STAT 1'
	printf '\357\273\277127.0.0.1 %s a.two, a.none\r\n' "$URL" >"$NEWSCTL/providers"
	exits 0 nntppull
	same "$(heard 'GROUP a.two') $(heard 'GROUP a.mod')" '1 0'
	echo "$URL" >"$NEWSCTL/providers"
	exits 78 nntppull
	has 'providers:1: write ' err
	! newscheck >out 2>&1 || fail 'newscheck found nothing'
	has 'providers:1: write ' out
}

test_a_group_lapses_but_not_while_the_leaf_is_off() {
	a_leaf
	reads a.one
	nntppull
	earlier nntp.demand 60
	for id in first second; do
		article $id a.one | at oak rnews
		nntppull
		exits 0 newshist $id@test
	done
	sed "2s/ [0-9]* [0-9]*\$/ $(($(date +%s) - 15 * DAY)) 0/" "$NEWSCTL/nntp.demand" >old
	cp old "$NEWSCTL/nntp.demand"
	article third a.one | at oak rnews
	nntppull
	exits 1 newshist third@test
	reads a.one
	has '^211 6 ' said
}

test_a_group_lapses_in_daily_use() { # on packs
	a_leaf
	reads a.one
	# The leaf is off for two months before its first pull.
	earlier nntp.demand 60
	for day in $(seq 16); do
		article "d$day" a.one | at oak rnews
		nntppull
		earlier nntp.demand 1
	done
	exits 0 newshist d1@test d13@test
	exits 1 newshist d15@test
}

test_a_reader_cannot_demand_without_bound() {
	a_leaf
	setting 'demand-groups 1' 'pull-first 2' 'pull-most 4'
	reads a.one
	reads a.two
	same "$(demanded) $(filed)" 'a.one 2'
	has 'a.two is not fetched.*demand-groups' "$NEWSCTL/errlog"
	articles 9 a.one n | at oak rnews
	nntppull
	nntppull
	same "$(cut -f 1 "$NEWSCTL/history" | tr -d '<>' | xargs)" \
	    'o2@test o3@test n6@test n7@test n8@test n9@test'
}

test_limits_come_before_the_download() {
	mock_leaf
	setting 'max-article 10K'
	ARTICLE_BODY=$(yes 0123456789 | head -n 2000) article large a.one >mock/groups/a.one/2
	ARTICLE_DATE='1 Jan 2020 00:00 GMT' article old a.one >mock/groups/a.one/3
	echo 'refuse all header Message-ID spam@' >"$NEWSCTL/rules"
	article spam a.one >mock/groups/a.one/4
	script "* OVER* => 224 Overview|$(printf '%s\tS\tF\t%s\t<%s@test>\t\t%s\t%s|' \
	    1 "$TODAY" o1 200 1 2 "$TODAY" large 24000 2000 3 '1 Jan 2020 00:00 GMT' old 200 1 \
	    4 "$TODAY" spam 200 1)."
	reads a.one
	same "$(grep ARTICLE mock/commands | xargs)" 'ARTICLE 1'
	has '<large@test> article too large; not fetched' "$NEWSCTL/log"
	has '<old@test> too old' "$NEWSCTL/log"
	has '<spam@test> .*rules.*not fetched' "$NEWSCTL/log"
}

test_the_outbox() {
	mock_leaf
	newsgroup add ours.private
	posts a.one good
	posts a.one bad
	posts ours.private private
	exits 0 inews -l
	same "$(cat out)" "$(printf 'waiting 127.0.0.1: <%s@test>\n' good bad)"
	script '* <bad@test> => 441 Invalid syntax in the From header'
	exits 0 nntppull
	same "$(received) $(heard private)" 'good 0'
	exits 0 inews -l
	has '^sent 127.0.0.1: <good@test>$' out
	has '^refused .*<bad@test> .*Invalid syntax' out
	lacks '^waiting|^sent.*<(bad|private)' out
	exits 0 newshist good@test bad@test
	has '^  sent to 127.0.0.1$' out
	has '^  not sent: .*Invalid syntax' out

	echo 'elm:all/all,local:f:' >>"$NEWSCTL/sys"
	posts a.mod submitted
	script '* <submitted@test> => 441 Invalid syntax in Subject'
	exits 0 nntppull
	exits 0 nntppull
	say 'GROUP a.mod' ARTICLE
	has '^211 1 ' said
	has '^References: <submitted@test>$' said
	has '^Subject: Refused: A post$' said
	has '441 Invalid syntax in Subject' said
	same "$(grep -c '^<refused\.' "$NEWSCTL/history") $(received)" '2 good'
	absent "$NEWSARTS/out.going/elm/togo"
}

test_a_post_that_is_stuck_is_told_of_once() {
	need_faketime
	mock_leaf
	rm -f "$NEWSCTL/clock"
	echo Text. | faketime -f -2h inews -n a.one -t Stuck -f jo@example.org
	posts a.two fresh
	script '* <*> => 441 Postings to it are not allowed here'
	for _ in 1 2; do exits 75 nntppull; done
	newsexport >all
	same "$(grep '^Subject: Not' all)" 'Subject: Not yet sent: Stuck'
	has '441 Postings to it are not allowed here' all
	script
	exits 0 nntppull
	same "$(grep -c '^Subject:' mock/received)" 2
}

test_a_post_that_waited_is_dated_anew() {
	need_faketime
	mock_leaf
	rm -f "$NEWSCTL/clock"
	echo Text. | faketime -f -60d inews -n a.one -t Late -f jo@example.org
	exits 0 nntppull
	same "$(grep -Ec "^(Injection-)?Date: .* $(date -u +'%b %Y')" mock/received)" 2
}

test_a_second_provider_gets_the_posts_to_its_groups() {
	a_leaf
	provider elm b.one b.mod:m
	articles 1 b.one b | rnews
	use_site leaf
	for _ in 1 2; do exits 0 newsinit -p "$URL"; done
	same "$(lines "$NEWSCTL/sys") $(lines "$NEWSCTL/batchparms")" '2 2'
	reads b.one
	has '^211 1 ' said
	posts a.one for-oak
	posts b.one for-elm
	posts b.mod moderated
	present "$NEWSARTS/out.going/127.0.0.1-${URL##*:}/submissions"
	batcher -d 127.0.0.1-"${URL##*:}" >/dev/null
	posts b.one again
	exits 0 nntppull
	same "$(at oak filed) $(at elm filed)" '7 2'
	exits 0 at elm newshist again@test
}

test_a_site_that_becomes_a_leaf_keeps_its_feeds() {
	provider oak a.one
	articles 1 a.one | rnews
	new_site elm a.one
	printf 'ash:all:f:' >"$NEWSCTL/sys"
	exits 0 newsinit -p "$URL"
	same "$(cat "$NEWSCTL/sys")" "$(printf '%s\n' ash:all:f: 127.0.0.1:all/all:Lf:)"
	has '^/default/ .* viauux$' "$NEWSCTL/batchparms"
	absent "$NEWSCTL/explist"
	say 'LIST ACTIVE a.one'
	block_is 'a.one 1 1 y'
	reads a.one
	exits 0 nntppull
	same "$(cat out err)$(filed)" 1
}

test_the_list_is_renewed_each_week() {
	a_leaf
	newsgroup remove a.two
	at oak newsgroup add a.new y 'Just made.'
	nntppull
	lacks a.new "$NEWSCTL/active"
	earlier 'nntp.marks/*.groups' 8
	nntppull
	has '^a\.new	Just made' "$NEWSCTL/newsgroups"
	has '^a\.new 0*1 0*2 y' "$NEWSCTL/active"
	lacks a.two "$NEWSCTL/active"
	rm "$NEWSCTL"/nntp.marks/*.groups
	posts a.new kept
	exits 75 batcher
	exits 0 nntppull
	exits 0 at oak newshist kept@test
}

# renews GROUP:FLAG...: the mock's list is now this.
renews() {
	script "* LIST => 215 Groups|$(printf '%s|' "$@" | sed 's/:/ 0 1 /g')."
	earlier "nntp.marks/*:$PORT.groups" 8
	exits 0 nntppull
}

flags() {
	awk '/^a/ { print $1 ":" $4 }' "$NEWSCTL/active" | sort | xargs
}

test_the_providers_flags_are_followed() {
	mock_leaf
	newsgroup set a.two m
	renews a.one:m a.two:y a.mod:y
	same "$(flags)" 'a.mod:y a.one:m a.two:m'
	newsgroup set a.one n
	renews a.one:y a.two:y a.mod:y
	same "$(flags)" 'a.mod:y a.one:n a.two:m'
	mkdir mock/groups/a.mod
	article unapproved a.mod >mock/groups/a.mod/1
	reads a.mod
	has '^211 1 ' said
}

test_a_dropped_group_goes_once_it_is_empty() {
	mock_leaf
	reads a.one
	renews a.new:y
	same "$(flags)" 'a.mod:m a.new:y a.one:y a.two:y'
	renews a.new:y a.mod:m
	same "$(flags)" 'a.mod:m a.new:y a.one:y'
	expire -n $(($(date +%s) + 31 * DAY))
	renews a.new:y a.mod:m a.two:y
	same "$(flags)" 'a.mod:m a.new:y a.two:y'

	provider elm a.new
	use_site leaf
	newsinit -p "$URL" >made
	renews a.mod:m a.two:y
	posts a.new mine
	exits 0 nntppull
	same "$(received) $(at elm filed)" ' 1'
}

test_root_makes_a_leaf_for_another() {
	need_root
	start_mock
	mkdir mock/groups/a.one
	article o1 a.one >mock/groups/a.one/1
	script "$LIST" '* AUTHINFO USER* => 381 More' '* AUTHINFO PASS* => 281 Welcome'
	use_site leaf
	mkdir -p "$NEWSCTL" bin
	cp "$B/bin/nntpd" "$B/bin/nntppull" "$B/bin/expire" bin
	(umask 077 && echo '127.0.0.1 ann secret clear' >"$NEWSCTL/nntp.logins")
	for _ in 1 2; do exits 0 newsinit -s "$STORE" -o nobody -p "$URL" leaf; done
	PATH=$T/bin:$PATH
	reads a.one
	exits 0 nntppull
	same "$(filed) $(heard 'AUTHINFO PASS secret')" '1 4'
	same "$(find "$NEWSCTL" "$NEWSARTS" ! -user nobody)" ''
}

# refuses STATUS MESSAGE
refuses() {
	exits "$1" newsinit -p "$URL" leaf </dev/null
	has "$2" err
	same "$(lines err)" 1 'lines of complaint'
	absent "$NEWSARTS" "$NEWSCTL/active"
}

test_a_failed_call_leaves_no_site() { # on files
	start_mock
	use_site leaf
	script '* LIST => 480 Log in'
	refuses 78 "wants a login; write .*$NEWSCTL/nntp.logins"
	script '* LIST => 215 Groups|a.one 0 1 y|.' '* GROUP* => 480 Log in'
	refuses 78 'wants a login'
	script '0 call => close'
	refuses 75 'hung up'
	if grep -q 'NEWS_TLS 1' "$B/config.h"; then
		script
		(URL=nntps://127.0.0.1:$PORT && refuses 75 'does not speak TLS on this port')
	fi
	exits 65 newsinit -p nntp://127.0.0.1:563
	has 'write nntps://127.0.0.1:563' err
	absent "$NEWSCTL"
	mkdir -p "$NEWSCTL"
	(umask 077 && echo '127.0.0.1 ann wrong clear' >"$NEWSCTL/nntp.logins")
	script '* AUTHINFO USER* => 381 More' '* AUTHINFO PASS* => 481 No'
	refuses 75 'the login got .481'
	same "$(ls "$NEWSCTL")" nntp.logins
}

test_an_untrusted_certificate_leaves_no_site() { # on files
	certificate mock IP:127.0.0.1
	start_mock tls
	use_site leaf
	refuses 75 certificate
}

test_max_spool_removes_the_oldest() {
	mock_leaf
	newsgroup add kept
	printf '%s\n' 'kept x never -' 'all x 30 -' >"$NEWSCTL/explist"
	article forever kept | rnews
	posts a.one unsent
	ARTICLE_BODY=$(yes 0123456789 | head -n 100)
	for i in $(seq 300); do article "a$i" a.two | framed; done | rnews
	before=$(du -sk "$NEWSARTS" | cut -f 1)
	setting 'max-spool 200K'
	expire
	exits 0 newshist forever@test unsent@test
	cut -f 1 "$NEWSCTL/history" | newshist -t | awk '$2 == "filed" { print $1 }' | tr -d '<>' >kept
	count=$(($(lines kept) - 2))
	same "$(xargs <kept)" "forever@test unsent@test $(seq -f 'a%g@test' $((301 - count)) 300 | xargs)"
	# What an empty spool takes is not counted, nor is the reserve for packs.
	used=$(find "$NEWSARTS" -type f -size +0 ! -name 'reserve*' -exec du -k {} + | awk '{ n += $1 } END { print n }')
	[ "$used" -le 215 ] && [ "$used" -ge 140 ] || fail "$used KB are in use, of $before"
}

run_cases files packs
