# A setting that can never work either works, or is named with its line.
. tests/lib/test.sh
. tests/lib/rnews.sh

test_an_exclusion_on_me_refuses_what_came_that_way() {
	new_site here a.b
	echo 'ME/other,Spam.example:ALL' >"$NEWSCTL/sys"
	ARTICLE_PATH='up!spam.example!x' article one a.b | exits 0 rnews
	has 'ME excludes a site in the Path' "$NEWSCTL/log"
	same "$(links)" 0 links
	ARTICLE_PATH='up!spam.example' article one a.b | exits 0 rnews
	ARTICLE_PATH='up!spam.example!x' article two a.b | exits 0 rnews -i
	same "$(links_of one) $(links_of two)" 'a.b/1 a.b/2'
}

# named FILE 'NUMBER...' LINE...: newscheck warns of just these lines of the file.
named() {
	named_file=$1 named_wanted=$2
	shift 2
	printf '%s\n' "$@" >"$NEWSCTL/$named_file"
	exits 0 newscheck
	same "$(sed -n "s|^warning: .*/$named_file:\([0-9]*\): .*|\1|p" out | sort -u | xargs)" \
	    "$named_wanted" "lines named in $named_file: $(cat out)"
	rm "$NEWSCTL/$named_file"
}

test_a_mistyped_pattern_is_named_in_every_file() {
	new_site here a.b a.Big
	named explist '1 3' 'A.b x 9 -' 'a.Big x 9 -' "c,'a.b' x 9 -" 'ALL x 1 -'
	named sys '1 3' 'ME:a,Comp' 'oak:~a.B*,!no.such:f:' 'elm:~a.*,@A.*:f:'
	named mailpaths 1 'A.b a@b' 'all %s@c'
	named controlperm 1 'Comp any nrc n' 'all any nrc n'
}

test_an_author_who_can_be_nobody_is_named() {
	new_site here a.b
	named controlperm '1 2 3' 'all <a@b> n y' 'all all n y' 'all [a@b n y' 'all *@b n y'
	exits 0 newscontrol
}

test_typography_in_a_pattern_stops_expire() {
	new_site here a.b
	articles 1 a.b | rnews
	printf '\342\200\234a.b\342\200\235 x never -\nall x 0 -\n' >"$NEWSCTL/explist"
	exits 78 expire
	has 'explist:1: .*curly quote' err
	same "$(links)" 1 links
}

test_a_line_that_is_never_reached_is_named() {
	new_site here a.b sci.test
	named explist '2 5' 'comp x 9 -' 'comp.lang x 99 -' 'all m 9 -' 'all u 9 -' 'a x 1 -'
	named explist '' 'comp,!comp.os x 9 -' 'comp x 1 -' 'all.test x 1 -' '~*.d m 1 -' 'all x 1 -'
	named explist 1 '!a x 9 -' 'all x 1 -'
	named mailpaths 2 'all %s@c' 'a.b jo@d'
}

test_a_missing_keyring_is_named_and_the_check_goes_on() {
	new_site here a.b
	echo "spam@example.org spam $(printf '%040d' 1)" >"$NEWSCTL/nocem"
	exits 0 newscheck -v
	has '^warning: the keyring that nocem needs' out
	has '^checked 0 history lines' out
	echo rubbish >"$NEWSCTL/keyring.gpg"
	exits 0 newscheck
	has '^warning: the keyring that nocem needs' out
}

test_what_me_cannot_use_is_named() {
	new_site here a.b
	named sys '' 'ME/alias:all/all::'
	named sys 1 'ME:!a'
	named sys 1 'ME:all/!local'
	named sys 1 'here:all:f:'
	named sys 2 'ME:a' 'ME:b'
}

test_a_line_that_another_overrides_is_named() {
	new_site here a.b
	named news.conf '1 3' 'timeout 5' 'umask 022' 'TIMEOUT=6' 'timeout: 7'
	echo 'elm:all:f:' >"$NEWSCTL/sys"
	rest='1M - batcher gzip viauux'
	named batchparms '1 3' "oak $rest" "oak $rest" "Elm $rest" "/default/ $rest"
}

test_what_nntpd_can_never_use_is_named() {
	new_site here a.b
	named nntp.access '2 4 5' '10.0.0.0/8,!10.0.0.9 a - -' '10.0.0.7 - - oak' '10.0.0.9,elm a - -' \
	    'elm - - elm' 'any a - - a'
	named subscriptions 3 '# for new readers' a.b a.typo
	named distrib.pats 2 '1:a.*:local' 'a.*:local'
	named motd 1 "$(printf 'Gr\374n')"
}

# said FILE TEXT PATTERN: with that text in the file, newscheck says so.
said() {
	echo "$2" >"$NEWSCTL/$1"
	newscheck >out || :
	has "/$1:? .*$3|/$1:1: .*$3" out
	rm "$NEWSCTL/$1"
}

test_a_value_that_can_never_work_is_named() {
	new_site here a.b
	said mailname jo@example.org 'domain name'
	said news.conf 'max-article 10' 'no article fits'
	said news.conf 'nntp-clear-logins user:ann' 'fits nobody'
	said nntp.access 'any !a - -' 'excludes every group'
	said explist '/expired/ x 0 -' 'all news is too old'
}

test_a_program_that_is_missing_is_named() {
	new_site here a.b
	said news.conf 'filter no-such-filter -x' 'no program no-such-filter'
	said news.conf "sendmail $NEWSCTL/active" 'no program /'
	said sys 'oak:all/all::no-such-feed' 'no program no-such-feed'
	said batchparms 'oak 1M - batcher gzip viaux' 'no program viaux'
	printf '%s\n' 'oak:all/all::cd / && touch /no/such' "elm:all/all::touch $T/ran" \
	    'ash:all/all::A=b cat' >"$NEWSCTL/sys"
	exits 0 newscheck
	lacks program out
	absent ran
}

test_a_group_in_quotes_is_named() {
	new_site here '"a.b"'
	exits 0 newscheck
	has 'active: the name "a.b" has punctuation' out
}

run_cases
