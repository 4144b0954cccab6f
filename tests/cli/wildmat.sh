# INN's patterns in each file that has patterns, and the limits on a feed.
. tests/lib/test.sh

# queued SITE: the articles in its queue.
queued() {
	cut -d ' ' -f 1 "$NEWSARTS/out.going/$1/togo" | xargs
}

test_a_feed_in_a_peers_own_words() {
	new_site fir a.text a.binaries.x c.text
	cat >"$NEWSCTL/sys" <<-'EOF'
		elm:~*,!c.*,@*.binaries.*/all:f:
		ash:~*/all:f,<1K,G1:
		yew:all/all:f,>1K:
	EOF
	{
		article 1 a.text | framed
		article 2 c.text | framed
		article 3 a.text,c.text | framed
		article 4 a.text,a.binaries.x | framed
		ARTICLE_BODY=$(yes long | head -n 300) article 5 a.text | framed
	} | rnews
	for round in filed refilled; do
		same "$(queued elm)" 'a/text/1 a/text/2 a/text/4' "elm, $round"
		same "$(queued ash)" 'a/text/1 c/text/1' "ash, $round"
		same "$(queued yew)" a/text/4 "yew, $round"
		batcher -d elm ash yew
		batcher -r 1h elm ash yew
	done
}

test_poison_keeps_an_article_out_unless_it_is_ours() {
	new_site fir a.text a.binaries.x
	echo 'ME:~*,@*.binaries.*' >"$NEWSCTL/sys"
	article theirs a.text,a.binaries.x | rnews
	has '<theirs@test> a poison group in' "$NEWSCTL/log"
	ARTICLE_PATH=poster article ours a.text,a.binaries.x | rnews
	has '<ours@test>' "$NEWSARTS/a/text/1"
}

test_explist_and_newsgroup() {
	new_site fir a.text a.test b.test
	printf '%s\n' '~*.test,!b.* x 0 -' '~* x never -' >"$NEWSCTL/explist"
	for group in a.text a.test b.test; do article $group $group | rnews; done
	expire
	absent "$NEWSARTS/a/test/1"
	present "$NEWSARTS/a/text/1" "$NEWSARTS/b/test/1"
	same "$(newsgroup list '~*.te[s]t' | cut -d ' ' -f 1 | xargs)" 'a.test b.test'
}

test_newscheck_names_only_a_list_that_cannot_match() {
	new_site fir a.text
	printf '%s\n' 'elm:~[ab].*/~*:f:' 'ash:~a.*,!*/all:f:' >"$NEWSCTL/sys"
	exits 0 newscheck
	lacks 'elm can never' out
	has 'ash can never' out
}

run_cases files packs
