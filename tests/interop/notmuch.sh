#!/bin/sh
# Threads agree with notmuch's, on the corpus.
. tests/lib/search.sh

# From lines of a thread's name and an ID, print a sorted line for each thread.
threads() {
	sort -k 2 | awk '{ ids[$1] = ids[$1] " " $2 } END { for (t in ids) print ids[t] }' | sort
}

# To notmuch, case counts after an ID's @, so IDs are put in lower case.  It also
# follows an ID whose end is cut off, which these groups do not have.
test_threads_agree() {
	need notmuch jq
	need_corpus
	search_site
	cp "$NEWS_CORPUS/active" "$NEWSCTL/"
	gzip -dc "$NEWS_CORPUS"/*.batch.gz | rnews -i
	newsexport -g comp.graphics,comp.lang |
		awk '/^(Message-ID|References):/ { $0 = tolower($0) } 1' >some
	new_site elm
	rnews -i -c some
	newsexport -f maildir mail
	printf '[database]\npath=%s\n' "$T/mail" >config
	notmuch --config=config new --quiet
	notmuch --config=config search --format=json '*' |
		jq -r '.[] | .thread + " " + (.query[0] | split(" ")[] | ltrimstr("id:") | ltrimstr("\"") | rtrimstr("\""))' |
		threads >theirs
	newsfind -t -f json date:1900.. | jq -r '.[] | "\(.starts_thread) \(.id[1:-1])"' |
		awk '$1 == "true" { n++ } { print n, $2 }' | threads >ours
	[ "$(lines ours)" -gt 500 ] || fail 'too few threads'
	diff theirs ours
}

run_cases
