# Taking over a C News site as it stands.
. tests/lib/test.sh
. tests/lib/rnews.sh

# stored NAME ID GROUPS: an article as C News left it, with no Xref.
stored() {
	mkdir -p "$NEWSARTS/${1%/*}"
	ARTICLE_PATH='here!up!poster' article "$2" "$3" >"$NEWSARTS/$1"
}

c_news_site() {
	new_site here
	cat >"$NEWSCTL/active" <<-EOF
	control 0000000000 00001 y
	junk 0000000000 00001 y
	art.ink 0000000007 00007 y
	art.pen 00000 00001 =art.ink
	zoo 00015 00012 y
	EOF
	cat >"$NEWSCTL/sys" <<-'EOF'
	# what we take
	ME:art,zoo,to

	elm/elm.example.org:art,!art.oil,\
	    to.elm/all,!campus:f:
	oak:all/all:Ln:oak/ids
	EOF
	printf '/expired/\tx\t14\t-\n/bounds/\tx\t0-1-90\t-\nall\tx\t7\t-\n' \
	    >"$NEWSCTL/explist"
	echo '/default/ u 200000 20 batcher | compcun | viauux' >"$NEWSCTL/batchparms"
	cat >"$NEWSCTL/history" <<-EOF
	<c1@TEST>	790000000~-~1834	art.ink/7 zoo/12
	<c2@test>	790000000~791000000~950	zoo/13
	<c3@test>	790000000~Fri, 1 Jan 1999 00:00:00 GMT	zoo/14
	<c4@test>	790000000~-~1834
	<c5@test>	790000000~-~
	<c6@test>	 01/17/95 12:26	zoo/15 
	<c7@test>	01/17/95 12:26	cancelled
	<c8@test>	790000000~-
	EOF
	for file in history.dir history.pag LOCK LOCKinput; do
		echo 12345 >"$NEWSCTL/$file"
	done
	stored art/ink/7 c1 art.ink,zoo
	stored zoo/13 c2 zoo
	stored zoo/14 c3 zoo
	stored zoo/15 c6 zoo
	ln -s "$NEWSARTS/art/ink/7" "$NEWSARTS/zoo/12"
	IN=$NEWSARTS/in.coming
	mkdir -p "$IN/bad" "$NEWSARTS/out.going/elm"
	echo 'art/ink/7 1834' >"$NEWSARTS/out.going/elm/togo"
}

test_its_history_refuses_what_it_has_seen() {
	c_news_site
	cp "$NEWSCTL/history" before
	articles 9 zoo c | exits 0 rnews -v
	has '9 articles: 1 filed, 0 junked, 8 duplicate' out
	head -n 8 "$NEWSCTL/history" | cmp - before
	same "$(links_of c9)" zoo/16
}

test_its_numbers_feeds_and_queues_go_on() {
	c_news_site
	{
		article one art.pen,zoo | framed
		ARTICLE_PATH=jo article local art.ink 'Distribution: campus' | framed
		ARTICLE_DATE=$(ago 1300000) article stale zoo | framed
		article other bay.fog | framed
	} | exits 0 rnews
	same "$(filed)" 'c1@TEST> c2 c3 c6 c7 one local'
	same "$(cat "$NEWSARTS/out.going/elm/togo")" "art/ink/7 1834
art/ink/8 $(size "$NEWSARTS/art/ink/8")"
	same "$(cat "$NEWSARTS/out.going/oak/ids")" 'art/ink/9 <local@test>'
	same "$(tail -n 3 "$NEWSCTL/active")" 'art.ink 0000000009 00007 y
art.pen 00000 00001 =art.ink
zoo 00016 00012 y'
	same "$(mode "$NEWSCTL/LOCK")" -rw-------
}

test_its_waiting_input_is_filed() {
	need compress gzip
	c_news_site
	articles 1 zoo graded >"$IN/0.7900000050.t"
	articles 1 zoo plain >"$IN/7900000010.t"
	articles 1 zoo packed | compress -f >"$IN/7900000020.Z"
	articles 1 zoo bare | compress -f >"$IN/790000003"
	article single zoo >"$IN/7900000040.t"
	articles 1 zoo unfinished >"$IN/nspool.a12345"
	echo old >"$IN/bad/7800000000.Z"
	exits 0 rnews -U
	same "$(filed | cut -d ' ' -f 6-)" 'graded1 plain1 packed1 bare1 single'
	same "$(waiting)" 0
	present "$IN/nspool.a12345" "$IN/bad/7800000000.Z"
}

test_its_waiting_input_is_as_old_as_its_file() {
	c_news_site
	ARTICLE_DATE='17 Jan 95 12:00 GMT' article late zoo >"$IN/7900000010.t"
	touch -t 199501200000 "$IN/7900000010.t"
	exits 0 rnews -U
	same "$(links_of late)" zoo/16
}

run_cases
