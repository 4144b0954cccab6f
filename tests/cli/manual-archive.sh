# The commands of "Keeping an archive", run as they are written.
. tests/lib/expire.sh
. tests/lib/nntpd.sh

# message ID FROM DATE BODY: as the Internet Archive keeps one.
message() {
	printf 'From -%s\nFrom: %s\nNewsgroups: comp.lang.c\nSubject: %s\n' \
	    1234567890123 "$2" "$1"
	printf 'Message-ID: <%s@test>\nDate: %s\n\n%s\n\n' "$1" "$3" "$4"
}

download() {
	{
		message late jo@example.org 1995/01/02 'A null pointer again.'
		message early al@jpl.nasa.gov 1993/03/04 'What is a NULL pointer?'
		message regret '=?utf-8?q?Pat_M=C3=BCller?= <pm@example.org>' 1994/05/06 'Better left unsaid.'
		printf 'From -1234567890123\nSubject: no group\n\nLost.\n'
	} >comp.lang.c.mbox
	zip -qm comp.lang.c.mbox.zip comp.lang.c.mbox
}

page() {
	step doc/archive.md "$1" >"$T/out" 2>"$T/err" </dev/null
}

# The page's server runs until it is stopped, so here it goes in the background.
nntpd() {
	unset -f nntpd
	serve "$@"
}

holds_early_and_late() {
	talk 'GROUP comp.lang.c' 'STAT 1' 'STAT 2' 'STAT 3' QUIT
	has '^223 1 <early@test>' said
	has '^423 ' said
	has '^223 3 <late@test>' said
}

test_from_a_download_to_a_newsreader_and_back() {
	need zip unzip tar gzip
	need_search
	export HOME="$T" PORT=0
	download
	page site
	page load
	has '3 articles: 3 filed' out
	has '^Lost' skipped.mbox
	page compress
	same "$(find "$NEWSARTS" -name '*.batch')" '' 'packs left warm'
	same "$(gzip -dc "$NEWSARTS"/packs.d/*.batch.gz | grep -c '^#! rnews')" 3

	page serve
	talk 'GROUP comp.lang.c' 'BODY 2' POST QUIT
	codes '201 211 222 440 205'
	block_is 'Better left unsaid.'

	page find
	has '^1993-03-04  al +comp.lang.c +early$' out
	same "$(lines out)" 1
	has '^Message-ID: <early@test>' threads.mbox
	page search
	same "$(cat out)" '<early@test>'
	same "$(grep ^Message-ID found.mbox)" 'Message-ID: <early@test>'

	page takedown
	same "$(cat out)" 'remove comp/lang/c/2 <regret@test>'
	find "$NEWSCTL" "$NEWSARTS" -type f -exec gzip -dcf {} + >everything
	has 'NULL pointer' everything
	lacks 'unsaid' everything
	rm skipped.mbox
	page load
	has '3 articles: 0 filed' out

	page backup
	rules 'all x 0 -'
	expire -C
	rm "$NEWSCTL/explist"
	same "$(newsexport -f ids)" ''
	page restore
	holds_early_and_late

	stop_server
	rm -r archive
	page rebuild
	serve
	holds_early_and_late
	newsexport >again
	gzip -dc backup.batch.gz | cmp - again
	rm skipped.mbox
	page load
	has '3 articles: 0 filed' out
}

run_cases
