# Real news, from the folder that NEWS_CORPUS names.
. tests/lib/test.sh
. tests/lib/rnews.sh

# Print each article's first copy, in order, without the Xref in its header and
# with "here!" before its Path.  A last line is given a newline if it has none.
expected() {
	gzip -dc "$@" | awk '
	function flush(    id, at, i) {
		id = message_id
		sub(/^[^<]*/, "", id)
		sub(/>[^>]*$/, ">", id)
		if ((at = index(id, "@")) > 0)
			id = substr(id, 1, at) tolower(substr(id, at + 1))
		if (!(id in seen))
			for (i = 0; i < count; i++)
				print line[i]
		seen[id] = 1
		count = 0
	}
	function start(text) {
		split(text, word, " ")
		left = word[3]
		in_head = 1
	}
	function take(text,    name) {
		if (text ~ /^\r?$/)
			in_head = 0
		if (in_head && text !~ /^[ \t]/) {
			name = tolower(substr(text, 1, index(text, ":")))
			in_xref = name == "xref:"
			if (name == "message-id:")
				message_id = text
			if (name == "path:")
				sub(/:[ \t]*/, "&here!", text)
		}
		if (!in_head || !in_xref)
			line[count++] = text
	}
	BEGIN { count = 0 }
	left == 0 { start($0); next }
	length($0) >= left {
		take(substr($0, 1, left))
		flush()
		start(substr($0, left + 1))
		next
	}
	{
		take($0)
		if ((left -= length($0) + 1) == 0)
			flush()
	}'
}

# The same of the spool, less the Xref that starts each file.
found() {
	awk -F '\t' '{ sub(/ .*/, "", $3); gsub(/\./, "/", $3); print $3 }' \
	    "$NEWSCTL/history" | (cd "$(as_spool)" && xargs awk 'FNR > 1')
}

test_every_article_is_filed_once_and_unchanged() {
	need_corpus
	need gzip
	new_site here
	cat "$NEWS_CORPUS/active" >"$NEWSCTL/active"
	printf 'ME:all\noak:all/all,local:f:\n' >"$NEWSCTL/sys"
	set -- "$NEWS_CORPUS"/1987.batch.gz "$NEWS_CORPUS"/1993.batch.gz \
	    "$NEWS_CORPUS"/2013.batch.gz
	exits 0 rnews -v "$@"
	has '^10495 articles: 10470 filed, 0 junked, 25 duplicate' out
	same "$(lines "$NEWSCTL/history") $(links)" '10470 15947'
	same "$(find "$(as_spool)" -name .overview -exec cat {} + | wc -l | xargs)" 15947
	nothing_kept
	expected "$@" >expected
	found | cmp - expected

	cksum "$NEWSCTL/history" "$NEWSCTL/active" "$NEWSARTS/out.going/oak/togo" >before
	exits 0 rnews -v "$@"
	has '0 filed, 0 junked, 10495 duplicate' out
	cksum "$NEWSCTL/history" "$NEWSCTL/active" "$NEWSARTS/out.going/oak/togo" |
	    cmp - before
	same "$(links)" 15947
	sound
}

run_cases files packs
