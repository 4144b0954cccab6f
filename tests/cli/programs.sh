# What every program has in common.
. tests/lib/test.sh

PROGRAMS='batcher expire inews mkhistory newscheck newscontrol newsconvert newsexport
newsgroup newshist newsimport newsinit newsmail newsmigrate newsmod newspasswd newsstat nntpd nntppull nntpsend rnews'
! grep -q 'NEWS_SEARCH 1' "$B/config.h" || PROGRAMS="$PROGRAMS newsfind newsindex newsweb"

# for_each FUNCTION: call it for each program, where there is no site.
for_each() {
	use_site nowhere
	for program in $PROGRAMS; do "$1" </dev/null; done
	absent nowhere
}

test_the_list_is_whole() {
	# shellcheck disable=SC2086
	same "$(ls "$B/bin")" "$(printf '%s\n' $PROGRAMS | sort)"
}

check_help() {
	exits 0 "$program" --help
	has "^usage: $program( |\$)" out
	same "$(cat err)" '' "$program's stderr"
	lacks '.{81}' out
}

test_help() {
	for_each check_help
}

check_version() {
	exits 0 "$program" --version
	has "^$program \(Tidings\) [0-9]+\.[0-9]+\.[0-9]+\$" out
	has 'NEWSCTL=/.* NEWSARTS=/' out
}

test_version() {
	for_each check_version
}

check_usage_error() {
	for option in -% --no-such-option; do
		exits 64 "$program" "$option"
		has "^usage: $program" err
		same "$(cat out)" '' "$program's stdout"
	done
}

test_usage_error() {
	for_each check_usage_error
}

# The manual exists, and has each option that --help explains.
check_manual() {
	set -- "$TOP/doc/man/$program".[18]
	present "$1"
	has "^\.Nm $program\$" "$1"
	for letter in $("$program" --help | sed -n 's/^  -\([A-Za-z]\) .*/\1/p'); do
		has "Fl $letter( |\$)" "$1"
	done
}

test_manual() {
	for_each check_manual
}

run_cases
