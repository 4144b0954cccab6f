#!/bin/sh
# A reader that is open during other work gets the articles, or an error.
. tests/lib/expire.sh
. tests/lib/nntpd.sh

# after WORK COMMAND: give nntpd the command once it is open and WORK is done.
after() {
	: >wire
	# shellcheck disable=SC2094 # it waits for the reply
	{
		echo "GROUP a$CR"
		await grep -q '^211 5 ' wire
		$1 >&2
		echo "$2$CR"
	} | nntpd >>wire || :
	sed '1,2d' wire >said
}

convert() {
	newsconvert "$([ "$STORE" = files ] && echo packs || echo files)"
}

restore() {
	mv fir old
	cp -Rp old fir
	rm -r old
}

test_a_conversion_or_a_restore_ends_the_session() {
	for work in convert restore; do
		for command in 'GROUP a' 'BODY 2' 'BODY <a2@test>'; do
			rm -rf fir
			new_site fir a
			articles 5 a | rnews
			after $work "$command"
			codes 400
		done
	done
}

test_a_list_does_not_pass_for_whole() {
	new_site fir a
	articles 5 a | rnews
	after convert 'OVER 1-5'
	codes 400
}

take_down() {
	expire -x '<a1@test>'
}

test_an_open_pack_hides_no_removal() {
	new_site fir a
	articles 5 a | rnews
	{
		printf 'GROUP a\r\nSTAT 1\r\n'
		await grep -qs '^223' said
		take_down
		printf 'STAT 1\r\nSTAT 2\r\n'
	} | nntpd >said
	codes '200 211 223 423 223'
}

test_an_unfinished_removal_is_no_damage() { # on files
	new_site fir a
	articles 5 a | rnews
	take_down
	same "$(($(wc -c <"$NEWSCTL/LOCKexpire")))" 0
	rm "$NEWSARTS/a/2"
	echo >"$NEWSCTL/LOCKexpire"
	exits 0 newsexport
	# That was an expiry, which a removal of the other kind does not finish.
	expire -x '<a3@test>'
	exits 0 newsexport
	absent "$NEWSCTL/errlog"
	rules 'all x 0 -'
	expire
	same "$(($(wc -c <"$NEWSCTL/LOCKexpire")))" 0
}

test_an_export_beside_expire() {
	new_site fir a
	articles 3000 a | rnews
	rules 'all x 0 -'
	{ expire || :; : >ended; } &
	at_exit wait
	until [ -e ended ]; do exits 0 newsexport; done
	same "$(newsexport -f ids)" ''
	absent "$NEWSCTL/errlog"
}

run_cases files packs
