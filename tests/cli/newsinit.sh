# newsinit: making a site.
. tests/lib/test.sh
. tests/lib/rnews.sh

test_a_new_site_takes_news() {
	use_site deep/down
	(umask 077 && exits 0 newsinit here)
	has 'newsgroup add' out
	same "$(cat "$NEWSCTL/whoami")" here
	same "$(mode "$NEWSCTL/active") $(mode "$NEWSCTL/secret")" '-rw-r--r-- -rw-------'
	same "$(mode "$NEWSARTS/in.coming") $(mode "$NEWSARTS/in.coming/posts")" \
	    'drwxr-xr-t drwxrwxrwt'
	sound
	exits 0 newsgroup add a.b
	articles 1 a.b | exits 0 rnews
	same "$(links_of a1)" a.b/1
}

test_the_default_name_is_the_hosts() {
	uname -n | grep -Eq '^[A-Za-z0-9][A-Za-z0-9._-]*$' || skip 'an odd host name'
	use_site here
	exits 0 newsinit
	same "$(cat "$NEWSCTL/whoami")" "$(uname -n)"
}

test_each_site_has_its_own_secret() {
	for site in oak elm; do
		use_site $site
		exits 0 newsinit $site
		has '^[0-9a-f]{64}$' "$NEWSCTL/secret"
	done
	! cmp -s oak/ctl/secret elm/ctl/secret || fail 'they are the same'
}

test_a_site_is_never_overwritten() {
	new_site here a.b
	exits 73 newsinit other
	has 'a site already' err
	same "$(cat "$NEWSCTL/whoami") $(echo here/*/*)" \
	    'here here/ctl/active here/ctl/whoami'
}

test_a_run_that_was_cut_short_can_be_repeated() {
	new_site here a.b
	rm "$NEWSCTL/whoami"
	printf 'c.d\ne.f\n' >groups
	exits 0 newsinit -a groups here
	has 'kept the .*/active' out
	lacks 'with 2 groups' out
	same "$(cat "$NEWSCTL/active")" 'a.b 0000000000 00001 y'
}

test_groups_from_an_active_file() {
	need gzip
	use_site here
	printf '\357\273\277a.b 0000000042 7 m\r\n\r\n# old\nalt.2600\t0 1 y\nc.d 0 1 =a.b' |
	    gzip >groups
	printf 'a.b\tCaf\351\n' >descriptions
	exits 0 newsinit -a groups -d descriptions here
	has 'with 3 groups' out
	same "$(cat "$NEWSCTL/active")" 'a.b 0000000042 00043 m
alt.2600 0000000000 00001 y
c.d 0000000000 00001 =a.b'
	same "$(cat "$NEWSCTL/newsgroups")" "$(printf 'a.b\tCaf\303\251')"
	has 'taken as ISO 8859-1' err
	present "$NEWSARTS/alt/2600"
	sound
}

test_groups_from_a_newsgroups_file() {
	use_site here
	printf 'a.b\t\tTalk.\nc.d  News. (Moderated)\ne.f\na.b Again.\ng.h 1990 2000 and after.\n' >groups
	exits 0 newsinit -a groups here
	same "$(cut -d ' ' -f 1,4 "$NEWSCTL/active" | xargs)" 'a.b y c.d m e.f y g.h y'
	same "$(cat "$NEWSCTL/newsgroups")" 'a.b	Talk.
c.d	News. (Moderated)
g.h	1990 2000 and after.'
}

test_a_servers_list_loads_and_its_faults_are_named() {
	use_site here
	printf '%s\r\n' 'Connected to oak.' '215 list follows' 'a.b 5 1 Y' 'alt.one. 0 1 y' \
	    'c.d 30000000000 1 m' 'e.f 0 1 h' 'g.h 7 1 n' . >groups
	exits 0 newsinit -a groups here
	same "$(cut -d ' ' -f 1,2,4 "$NEWSCTL/active" | xargs)" \
	    'a.b 0000000005 y c.d 0000000000 m g.h 0000000007 n'
	same "$(cut -d : -f 3 err | xargs)" '1 4 5 6' 'the lines named'
	use_site other
	printf '\377\376a\0.\0b\0' >groups
	exits 65 newsinit -a groups other
	has UTF-16 err
}

test_a_large_active_is_indexed_at_once() {
	use_site here
	seq -f 'a.group.with.a.long.name.n%g 0 1 =a' 1500 >groups
	exits 0 newsinit -a groups here
	present "$NEWSCTL/active.index"
}

test_bad_arguments_make_nothing() {
	need gzip
	use_site here
	exits 65 newsinit 'a b'
	exits 65 newsinit -o no-such-user here
	exits 65 newsinit -g no-such-group here
	exits 64 newsinit one two
	printf 'a.b\n../c\n' >groups
	exits 65 newsinit -a groups here
	has 'groups:2: ' err
	seq -f 'g.n%g' 1000 | gzip | head -c 500 >groups
	exits 65 newsinit -a groups here
	absent here
}

test_without_root() {
	need_users nobody
	mkdir home
	chown nobody home
	use_site closed
	exits 73 as nobody newsinit here
	has 'set NEWSCTL and NEWSARTS' err
	use_site home
	exits 0 as nobody newsinit here
	articles 1 a.b | exits 0 as nobody rnews
	same "$(filed)" a1
}

test_root_gives_the_site_away() {
	need_users daemon bin
	use_site here
	exits 0 newsinit -o daemon -g "$(id -gn bin)" here
	same "$(find here/* ! -user daemon)" ''
	same "$(find here -group "$(id -gn bin)" -perm -020)" here/arts/in.coming
}

test_punctuation_makes_no_group() {
	use_site here
	printf '%s\n' 'name	description' '```text' a.a a.b a.c++ "a.jo's" 'a.m	"Yes, it is. (Moderated)"	7' \
	    'a.(odd) 1 1 y' a.n a.o '"b.a"	"Quoted."' 'b.b;Semicolon.' '`b.c`' '- b.d' '|b.e|' \
	    "'b.f'" '"b.g" 1 1 y' '```' 'Total: 15' 'End of list' >list
	exits 0 newsinit -a list here
	same "$(cut -d ' ' -f 1,4 "$NEWSCTL/active" | tr '\n' '|')" \
	    "a.a y|a.b y|a.c++ y|a.jo's y|a.m m|a.(odd) y|a.n y|a.o y|"
	same "$(sed -n 's/.*list:\([0-9]*\): skipped.*/\1/p' err | xargs)" '1 11 12 13 14 15 16 17 19 20'
}

run_cases
