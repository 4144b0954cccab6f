# newsexport: every article once, in each form, and the ways to choose among them.
. tests/lib/test.sh
. tests/lib/import.sh

# found OPTION...: the IDs that these options choose, on one line.
found() {
	newsexport -f ids "$@" | sed 's/^<//; s/@test>$//' | paste -s -d ' ' -
}

small_site() {
	new_site fir a.one a.two b.one
	{
		on '15 Apr 1993 23:00 -0500' a a.one,b.one 'Keywords: red' \
		    'Keywords: green,' ' blue' | framed
		saying 'The Shuttle flew.\nFrom here\n>From there' b a.two |
			sed 's/example.org/NASA.gov/' | framed
		on '1 Jan 2000' c b.one | framed
	} | rnews -i
}

test_every_article_once_as_stored() {
	small_site
	for id in a b c; do newshist -a "<$id@test>" >$id; done
	exits 0 newsexport -v
	batch_is a b c
	same "$(cat err)" 'newsexport: 3 articles written'
	expire -x '<b@test>'
	exits 0 newsexport
	batch_is a c
	same "$(cat err)" ''
}

test_order_holds_across_workers() {
	new_site fir g
	ARTICLE_BODY=$(awk 'BEGIN { while (n++ < 4000) printf "%079d\n", n }')
	for n in $(seq 40); do article "$n" g | framed; done | rnews
	exits 0 newsexport
	same "$(ids)" "$(seq 40 | paste -s -d ' ' -)"
	{ newsexport 2>err || echo $? >status; } | sed 1q
	same "$(cat err status)" 74
}

test_mbox_and_maildir_come_back_unchanged() {
	small_site
	{
		printf '%s' "$(article unended a.one)" | framed
		saying 'x\n\nFrom a@b Thu Apr 15 12:00:00 1993\nPath: x\nFrom: y\n\n\0' mail a.one |
			framed
		{ article mixed a.one && printf 'dos\r\n\n\n'; } | framed
		article headonly a.one | sed '$d' | sed '$d' | framed
	} | rnews
	newsexport | newsimport -q - >wanted
	same "$(grep -ac '#! rnews' wanted)" 7
	exits 0 newsexport -f mbox
	same "$(grep -ac '^From ' out)" 7
	has '^From tidings.1 [A-Z][a-z]{2} [A-Z][a-z]{2} [ 1-3][0-9] [0-9:]{8} [0-9]{4}$' out
	newsimport -q out | cmp - wanted
	chmod 777 .
	for _ in 1 2; do exits 0 newsexport -f maildir box; done
	same "$(find box -type f | wc -l | tr -d ' ')" 7
	same "$(newsimport -q box | wc -c)" "$(wc -c <wanted)"
	newshist -a '<unended@test>' | cmp - "$(grep -l '<unended@test>' box/new/*)"
}

test_choosing() {
	small_site
	same "$(found -g a)" 'a b'
	same "$(found -g 'all,!a')" 'a c'
	same "$(found -g '~*,@a.one')" 'b c'
	same "$(found -s 1993-04-16 -u '1 Jan 2000')" a
	same "$(found -s 2000-01-01)" c
	same "$(found -a -s 2001-01-01)" 'a b c'
	same "$(found -a -u 2001-01-01)" ''
	same "$(found -m 'from:nasa\.gov$')" b
	same "$(found -m 'Subject: ^about [ac]$')" 'a c'
	same "$(found -m 'Keywords:^green, blue$')" a
	same "$(found -m 'Keywords:.*')" a
	same "$(found -b '^the shuttle')" b
	same "$(found -b 'flew.*from')" ''
	same "$(found -b 'Subject|^$')" ''
	same "$(found -g b -b 'text' -b 'of [bc]' -m From:poster)" c
}

test_overview_answers_only_what_it_holds_whole() {
	new_site fir g
	article long g "References: $(seq -f '<%g@long.example>' 1000 | paste -s -d ' ' -)" |
		sed "s/^Subject: /&$(printf '%03000d' 0) needle /" | rnews
	article short g | rnews
	same "$(found -m Subject:needle)" long
	same "$(found -m 'References:<1@')" long
	[ -f "$NEWSARTS/g/2" ] || return 0
	rm "$NEWSARTS/g/2"
	same "$(found -m Subject:short)" short
	exits 65 newsexport
	has '1 article of history could not be found' err
	rm "$NEWSARTS/g/.overview"
	same "$(found -m Subject:needle)" long
}

# The words that are sought first must never hide a match.
test_searches_agree_with_grep() {
	new_site fir g
	printf '%s\n' ac abc abbc a.c 'a|b' 'x]y' '(z)' COLOUR color foobar barbaz \
	    'a{2}' aab 555-1234 'back\slash' >bodies
	n=0
	while read -r ARTICLE_BODY; do
		n=$((n + 1))
		article $n g | framed
	done <bodies | rnews
	for regex in 'ab*c' 'ab?c' 'ab+c' 'ab{0,1}c' 'a{2}b' 'a\.c' 'a.c' 'a\|b' 'a|z' \
	    'x[]a]y' '[[:alpha:]|]{6}' '[^]x]y|\(z\)' 'colou?r' '(foo|bar)+baz' \
	    '(foo)?bar' '(foo|)bar' '(a(b|x))*c$' '^[0-9]{3}-[0-9]{4}$' 'k\\s' \
	    'abc|[0-9]' 'a\{2' 'ab{0}c' 'ab{1,}c' 'a[b]{2}c' 'a[^a]{1,2}c' \
	    '[0-9]+-[0-9]{2}{2}' 'co.{3}r' '[a-c]{3}$' 'o{40}|5{2,40}-'; do
		same "$(found -b "$regex")" \
		    "$(grep -nEi "$regex" bodies | cut -d : -f 1 | paste -s -d ' ' -)" "$regex"
	done
	saying 'nul\0after' nul g | rnews
	same "$(found -b after) $(found -b '[a][f][t]')" 'nul nul'
}

test_takes_no_lock() {
	need flock
	small_site
	same "$(flock "$NEWSCTL/LOCKexpire" flock "$NEWSCTL/LOCK" newsexport -f ids | wc -l |
		tr -d ' ')" 3
}

test_garbled_history_is_reported() {
	small_site
	echo rubbish >>"$NEWSCTL/history"
	exits 65 newsexport
	same "$(ids)" 'a b c'
	has '1 garbled line' err
}

test_usage() {
	new_site fir g
	exits 0 newsexport
	same "$(cat out err)" ''
	for options in '-f tar' '-f maildir' 'dir' '-m From' '-m :x' '-b (' '-s soon' \
	    '-u 5/6/93' '-g !comp' '-g a -g b'; do
		# shellcheck disable=SC2086 # a list of words
		exits 64 newsexport $options
	done
}

test_corpus() {
	need_corpus
	new_site fir
	cp "$NEWS_CORPUS/active" "$NEWSCTL"
	rnews -i "$NEWS_CORPUS"/*.batch.gz
	newsexport | newsimport -q - >wanted
	newsexport -f mbox >mbox
	same "$(grep -ac '^From ' mbox)" 10470
	! command -v python3 >/dev/null ||
		same "$(python3 -c 'import mailbox; print(len(mailbox.mbox("mbox")))')" 10470 "Python's count"
	exits 0 newsimport mbox
	same "$(cat err)" 'newsimport: 10470 read, 10470 written'
	cmp out wanted
}

run_cases files packs
