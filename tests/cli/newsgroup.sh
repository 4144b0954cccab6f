# newsgroup: adding, changing, removing and listing groups.
. tests/lib/test.sh
. tests/lib/rnews.sh

test_add_and_list() { # on files
	new_site here
	exits 0 newsgroup add a.b
	exits 0 newsgroup add a.c++ m 'Two
lines.'
	exits 0 newsgroup add z.old =a.b
	exits 0 newsgroup list
	same "$(cat out)" 'a.b 0000000000 00001 y
a.c++ 0000000000 00001 m
z.old 0000000000 00001 =a.b'
	cmp out "$NEWSCTL/active"
	same "$(cat "$NEWSCTL/newsgroups")" 'a.c++	Two lines.'
	has '^a.b [0-9]{10} here$' "$NEWSCTL/active.times"
	present "$NEWSARTS/a/b"
	exits 0 newsgroup list 'all,!a'
	same "$(cut -d ' ' -f 1 out)" z.old
	sound
}

test_adding_again_is_harmless_but_changes_no_flag() {
	new_site here a.b
	articles 2 a.b | exits 0 rnews
	exits 0 newsgroup add a.b
	exits 65 newsgroup add a.b m
	same "$(cat "$NEWSCTL/active")" 'a.b 0000000002 00001 y'
}

test_set() {
	new_site here a.b c.d
	articles 2 a.b | exits 0 rnews
	exits 0 newsgroup set a.b m Old.
	exits 0 newsgroup set a.b n New.
	exits 0 newsgroup set c.d =a.b
	same "$(cat "$NEWSCTL/active" "$NEWSCTL/newsgroups")" 'a.b 0000000002 00001 n
c.d 0000000000 00001 =a.b
a.b	New.'
}

test_what_is_refused_changes_nothing() {
	new_site here a.b c.d:=a.b
	cp "$NEWSCTL/active" before
	for name in ../a a..b a. '' 'a b' a/b a.all "$(repeated 256 x)"; do
		exits 65 newsgroup add "$name"
	done
	for flag in q yy '' = =none =c.d =a.b; do
		exits 65 newsgroup set a.b "$flag"
	done
	exits 65 newsgroup set none y
	exits 65 newsgroup remove none
	exits 64 newsgroup
	exits 64 newsgroup set a.b
	exits 64 newsgroup rename a.b
	cmp before "$NEWSCTL/active"
}

test_a_removed_group_keeps_its_articles_and_never_reuses_a_number() { # on files
	new_site here
	exits 0 newsgroup add a.b y Talk.
	articles 2 a.b | exits 0 rnews
	exits 0 newsgroup remove a.b
	lacks a.b "$NEWSCTL/active" "$NEWSCTL/newsgroups" "$NEWSCTL/active.times"
	present "$NEWSARTS/a/b/2"
	articles 1 a.b between | exits 0 rnews
	rm "$NEWSARTS"/a/b/[12]
	exits 0 newsgroup add a.b
	articles 1 a.b after | exits 0 rnews
	same "$(links_of between1) $(links_of after1)" 'junk/1 a.b/3'
}

test_a_group_that_comes_back_shows_the_articles_that_stayed() {
	new_site here a.b
	articles 2 a.b | exits 0 rnews
	exits 0 newsgroup remove a.b
	exits 0 newsgroup add a.b
	same "$(marks a.b)" '2 1'
	sound
}

test_an_empty_group_leaves_no_directory() {
	new_site here
	exits 0 newsgroup add a.b
	exits 0 newsgroup remove a.b
	absent "$NEWSARTS/a/b"
}

test_beside_rnews() {
	new_site here a.b
	pids=
	for n in 1 2 3 4; do
		newsgroup add "g.n$n" &
		pids="$pids $!"
		articles 5 a.b "in$n-" | rnews &
		pids="$pids $!"
	done
	for pid in $pids; do wait "$pid"; done
	same "$(lines "$NEWSCTL/active") $(marks a.b)" '5 20 1'
}

test_others_may_only_list() {
	need_users nobody
	new_site here a.b
	exits 0 as nobody newsgroup list
	has '^a.b ' out
	exits 77 as nobody newsgroup add c.d
}

test_a_name_may_have_a_component_of_digits() { # on files
	new_site here alt
	exits 0 newsgroup add alt.2
	articles 2 alt | rnews
	article two alt.2 | rnews
	article three alt.2600 | rnews -i -c
	echo 'all any n y' >"$NEWSCTL/controlperm"
	article new alt 'Control: newgroup alt.4' 'Approved: jo' | rnews
	newscontrol >/dev/null
	has '^alt\.4 ' "$NEWSCTL/active"
	present "$NEWSARTS/alt/3" "$NEWSARTS/alt/2/1" "$NEWSARTS/alt/2600/1"
	exits 0 newscheck
}

test_descriptions_saved_with_a_bom_and_crs_survive_an_edit() {
	new_site fir a.a a.b a.c
	printf '\357\273\277a.a\tOne.\ra.b\tTwo.\ra.c\tThree.\r' >"$NEWSCTL/newsgroups"
	exits 0 newsgroup remove a.a
	same "$(tr '\t\n' :/ <"$NEWSCTL/newsgroups")" 'a.b:Two./a.c:Three./'
}

test_skip_leaves_numbers_unused() {
	new_site here a.full a.empty a.gone
	article one a.full,a.gone | rnews
	newsgroup remove a.gone
	exits 65 newsgroup skip 2147483647
	exits 65 newsgroup skip many
	newsgroup skip 40
	newsgroup skip 10
	has '^a.empty 0*50 0*51 ' "$NEWSCTL/active"
	newsgroup add a.gone
	newsgroup add a.new
	article two a.full,a.empty,a.gone,a.new | rnews
	has '	a.empty/51 a.full/52 a.gone/52 a.new/51$' "$NEWSCTL/history"
	exits 0 newscheck
}

run_cases files packs
