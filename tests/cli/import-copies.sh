# Copies that are cut short, and different articles under one Message-ID.
. tests/lib/test.sh
. tests/lib/import.sh

POSTMARK='jo Thu Apr 15 12:00:00 1993'

long() {
	saying 'one\ntwo\nthree and four' "$1" misc.test 'Lines: 3'
}

# form_NAME ID: a file of one article.
form_plain() { long "$1"; }
form_mbox() { long "$1" | message "$POSTMARK"; }
form_google() { long "$1" | message; }
form_mmdf() { printf '\001\001\001\001\n%s\n\001\001\001\001\n' "$(long "$1")"; }
form_babyl() { printf 'BABYL OPTIONS:\n\037\f\n0,,\n*** EOOH ***\n%s\n\037' "$(long "$1")"; }
form_batch() { long "$1" | framed; }

# cut_at TEXT: stdin, up to the first place that has the text.
cut_at() {
	awk -v text="$1" '(at = index($0, text)) { printf "%s", substr($0, 1, at - 1); exit } 1'
}

test_a_copy_that_is_cut_short_goes_to_the_rejects() {
	for form in plain mbox google mmdf babyl batch; do
		"form_$form" a | cut_at wo >short
		rm -f rejects
		exits 65 newsimport -r rejects short
		same "$(ids)" '' $form
		has 'short: line [0-9]+: skipped: it is cut short' err
		has '^Message-ID: <a@test>' rejects
	done
	form_mbox a | cut_at three >short
	exits 65 newsimport short
	same "$(ids)" ''
}

test_a_file_that_was_joined_to_a_cut_one_is_read() {
	for form in plain mbox google mmdf; do
		for text in wo three; do
			[ $form$text != plainthree ] || continue
			{ "form_$form" a | cut_at $text && "form_$form" b; } >joined
			exits 65 newsimport joined
			long b >b
			batch_is b
		done
	done
}

test_a_last_count_that_is_too_small() {
	long a >a
	{ echo "#! rnews $(($(wc -c <a) - 15))" && cat a; } >short
	{ echo $(($(wc -c <a) - 15)) && cat a; } >1.emlx
	for file in short 1.emlx; do
		exits 65 newsimport $file
		same "$(ids)" ''
	done
}

test_the_whole_copy_is_preferred_to_its_start() {
	saying 'one' a misc.test >start
	long a >whole
	for files in 'start whole' 'whole start'; do
		# shellcheck disable=SC2086 # two names
		exits 0 newsimport $files
		batch_is whole
	done
}

test_rnews_files_no_lone_article_that_is_cut_short() {
	new_site elm misc.test
	long a | cut_at wo | exits 65 rnews -i
	printf %s "$(long a)" | exits 0 rnews -i
	same "$(newshist -a '<a@test>' | tail -n 1)" 'three and four'
}

test_a_different_article_goes_to_the_rejects() {
	saying kites a misc.test >first
	saying barges a misc.test >same-day
	ARTICLE_DATE=$DAY2 saying ferries a misc.test >next-day
	exits 0 newsimport -r rejects next-day first same-day same-day
	batch_is first
	has '2 skipped: a different article has its Message-ID' err
	same "$(grep -E '^(barges|ferries)' rejects | xargs)" 'barges ferries'
	exits 0 newsimport next-day first same-day
	batch_is first same-day next-day
}

test_rnews_keeps_a_different_article_of_an_import() {
	new_site elm misc.test
	for body in kites kites barges; do saying $body a misc.test | framed; done | rnews -i
	for body in kites ferries; do saying $body a misc.test | rnews -i; done
	saying rafts a misc.test | rnews
	same "$(newshist -a '<a@test>' | tail -n 1)" kites
	same "$(cat "$NEWSARTS"/in.coming/bad/* | grep -E '^[a-z]+$' | sort | xargs)" 'barges ferries'
	has 'a different article has this Message-ID' "$NEWSARTS"/in.coming/bad/*.why
}

test_an_import_compares_with_what_it_committed_earlier() {
	new_site elm misc.test
	saying kites a misc.test | rnews -i
	{
		saying kites a misc.test | framed
		saying oars b misc.new | framed
		saying sails c misc.new | framed
		await newshist '<b@test>' >&2
		for body in oars rafts; do saying $body b misc.new | framed; done
	} | rnews -i -c
	same "$(cat "$NEWSARTS"/in.coming/bad/* | grep -E '^[a-z]+$' | xargs)" rafts
}

test_a_file_that_unpacks_to_too_much_is_refused() {
	need tar truncate
	long a >sparse
	truncate -s 2G sparse
	tar -S -cf huge.tar sparse || skip 'tar makes no sparse members'
	exits 65 newsimport huge.tar
	has 'unpacks to over 1 GB' err
}

run_cases files packs
