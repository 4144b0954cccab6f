# newscontrol: NoCeM notices.
. tests/lib/control.sh

# A site with the articles a1 to a3, which obeys one issuer.
trusting_site() {
	new_site here a.b a.c a.notices ours.talk
	make_key spam@example.org
	echo "spam@example.org spam,site $(fingerprint spam)" >"$NEWSCTL/nocem"
	articles 3 a.b,a.c | rnews
}

# listing ID...: a signed text that the site obeys.
listing() {
	printf '%s\n' "$@" | notice_text spam@example.org spam | clearsign spam
}

# states_are 'ID...' 'STATE...'
states_are() {
	# shellcheck disable=SC2086
	same "$(printf '%s@test\n' $1 | newshist -t | cut -f 2 | paste -s -d ' ' -)" "$2" "$1"
}

test_notice_removes_and_remembers() {
	trusting_site
	listing a1 late a3 a1 | notice n | deliver
	same "$(cat out err)" '' 'the report'
	logged 'NoCeM notice 41 \(spam\) from spam@example.org obeyed: 2 removed, 1 awaited, 0 gone'
	states_are 'a1 a2 a3 late n' 'cancelled filed cancelled cancelled filed'
	for id in a1 late; do
		exits 0 newshist $id@test
		has '^  by the NoCeM notice <n@test>$' out
	done
	article late a.b | exits 0 rnews -v
	has '0 filed' out
	listing a1 | notice again | deliver
	logged '0 removed, 0 awaited, 1 gone'
	exits 0 newshist a1@test a2@test
	same "$(grep NoCeM out)" '  by the NoCeM notice <n@test>'
	exits 0 newscheck
}

test_known_by_its_subject_in_any_group() {
	trusting_site
	listing a1 | notice junked not.here | deliver
	listing a2 | notice followup a.b 'References: <junked@test>' | deliver
	listing a3 | notice imported | rnews -i
	exits 0 newscontrol
	states_are 'a1 a2 a3' 'cancelled filed filed'
}

test_forged_notices_do_nothing() {
	trusting_site
	echo a1 | notice_text spam@example.org spam | notice unsigned | deliver
	logged 'not obeyed: .*not signed'
	listing a2 | sed 's/<a2@/<a1@/' | notice altered | deliver
	logged 'not obeyed: the signature is bad'
	has '^# <altered@test>: .*the signature is bad' out
	cp "$NEWSCTL/keyring.gpg" first
	make_key 'spam@example.org <forger@example.org>'
	echo a1 | notice_text spam@example.org spam | clearsign forger >forged
	notice same-name <forged | deliver
	logged 'not obeyed: it is signed by another key'
	cp first "$NEWSCTL/keyring.gpg"
	notice unknown-key <forged | deliver
	logged 'not obeyed: .*not in the keyring'
	states_are 'a1 a2' 'filed filed'
}

test_only_the_signed_text_counts() {
	trusting_site
	echo a1 | notice_text spam@example.org spam >loose
	echo 'Good morning.' | clearsign spam | cat loose - loose | notice around | deliver
	logged 'not obeyed: its signed text has no line'
	listing a2 | cat loose - loose | notice beside | deliver
	logged 'obeyed: 1 removed, 0 awaited'
	listing a3 | sed '/^Hash:/r loose' | notice in-armour | deliver
	logged 'obeyed: 1 removed, 0 awaited'
	states_are 'a1 a2 a3' 'filed cancelled cancelled'
}

test_a_key_serves_only_its_own_issuer_and_types() {
	trusting_site
	make_key other@example.org
	echo "other@example.org * $(fingerprint other)" >>"$NEWSCTL/nocem"
	echo a1 | notice_text spam@example.org spam | clearsign other | notice 1 | deliver
	logged 'not obeyed: it is signed by another key'
	echo a1 | notice_text xspam@example.org spam | clearsign spam | notice 2 | deliver
	logged 'no line of nocem applies'
	echo a1 | notice_text spam@example.org mmf | clearsign spam | notice 3 | deliver
	logged 'no line of nocem applies'
	echo a2 | notice_text 'O <Other@example.org>' mmf | clearsign other | notice 4 | deliver
	states_are 'a1 a2' 'filed cancelled'
}

test_spared_groups() {
	trusting_site
	echo '/spare/ ours' >>"$NEWSCTL/nocem"
	article mine a.b,ours.talk | rnews
	listing mine a1 | notice n | deliver
	logged '1 removed, .*1 spared'
	states_are 'mine a1' 'filed cancelled'
}

test_spared_groups_as_a_wildmat() {
	trusting_site
	echo '/spare/ ~*.tal[k]' >>"$NEWSCTL/nocem"
	article mine a.b,ours.talk | rnews
	listing mine a1 | notice n | deliver
	states_are 'mine a1' 'filed cancelled'
}

test_local_trouble_keeps_the_notice() {
	trusting_site
	listing a1 | notice n | rnews
	echo 'kill -9 $$' | use_gpgv
	exits 75 newscontrol
	states_are a1 filed
	set_conf </dev/null
	exits 0 newscontrol
	states_are a1 cancelled
}

test_it_waits_for_expire() {
	need flock
	trusting_site
	listing a1 | notice n | rnews
	echo "touch $T/checked; exec $(command -v gpgv) \"\$@\"" | use_gpgv
	exec 9>>"$NEWSCTL/LOCKexpire"
	flock 9
	newscontrol 9>&- &
	await test -e checked
	states_are a1 filed
	exec 9>&-
	wait $!
	states_are a1 cancelled
}

test_newscheck_names_a_bad_line() {
	trusting_site
	print=$(fingerprint spam)
	for line in 'spam@example.org:spam' 'spam@example.org spam 89ABCDEF' \
	    "spam@example.org $print" "*@example.org spam $print" '/spare/ ours.*'; do
		printf '\n%s\n' "$line" >"$NEWSCTL/nocem"
		! newscheck >out || fail "newscheck passed: $line"
		has 'nocem:2: ' out
	done
}

run_cases files packs
