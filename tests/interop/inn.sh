#!/bin/sh
# INN 2.7: batches both ways, and moving a site over.
. tests/lib/test.sh
. tests/lib/inn.sh

# An INN called oak, in $OAK, that feeds elm.  It is not yet started.
new_inn() {
	need_root
	inn_fetch || skip 'INN cannot be fetched'
	OAK=$T/oak
	cat >active <<-EOF
		misc.test 0 1 y
		misc.other 4000 4001 y
		misc.quiet 77 78 y
		misc.mod 0 1 m
	EOF
	inn_configure "$OAK" oak active
	inn_feed "$OAK" elm '*'
	at_exit "inn_stop $OAK"
}

# awkward PREFIX: a batch of 12, with bodies that a careless link would change.
awkward() {
	articles 10 misc.test "$1"
	ARTICLE_BODY=$(printf '.\n..\n#! rnews 5\nFrom me\n\303\251 \377\t \n\n.end') \
	    article "$1-dots" misc.test,misc.other 'X-Folded: a' '	b' | framed
	ARTICLE_BODY=$(awk 'BEGIN { for (i = 0; i < 9000; i++) print i * i, i }') \
	    article "$1-long" misc.other | framed
}

# An article without what a relay may change.
essence() {
	sed '1,/^$/{/^Path: /d;/^Xref: /d;}'
}

inn_article() {
	inn_run "$OAK" sh -c 'sm "$(grephistory "$1")"' sh "<$1@test>"
}

# agree PREFIX: INN and our site hold the same text of those articles.
agree() {
	for id in "${1}1" "${1}10" "$1-dots" "$1-long"; do
		inn_article "$id" | essence >theirs
		has "^Message-ID: <$id@test>" theirs
		essence <"$(grep -l "^Message-ID: <$id@" "$NEWSARTS"/misc/*/[0-9]* |
		    head -n 1)" | cmp - theirs
	done
}

test_inn_loads_a_pack_and_bgzip_finds_a_cold_one_sound() {
	need bgzip
	new_inn
	inn_start "$OAK"
	STORE=packs
	new_site elm misc.test misc.other
	awkward packed | rnews
	cat "$NEWSARTS"/packs.d/*.batch >warm
	inn_run "$OAK" rnews -N -h elm <warm
	inn_flush "$OAK"
	same "$(lines "$OAK/db/history")" 12
	NEWSARTS=$(as_spool) agree packed
	echo 'all x never -' >"$NEWSCTL/explist"
	expire -n $(($(date +%s) + 40 * 86400))
	bgzip -t "$NEWSARTS"/packs.d/*.batch.gz
	bgzip -dc "$NEWSARTS"/packs.d/*.batch.gz | cmp - warm
}

test_inn_takes_our_batches_in_each_envelope() {
	need compress bzip2
	new_inn
	inn_start "$OAK"
	new_site elm misc.test misc.other
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
	total=0
	for compressor in nocomp gzip compcun comp bzip2; do
		mkdir $compressor
		echo "oak 20000 - batcher $compressor viadir $T/$compressor" \
		    >"$NEWSCTL/batchparms"
		awkward $compressor | rnews
		batcher
		for batch in "$compressor"/*; do
			inn_run "$OAK" rnews -N -h elm <"$batch"
		done
		inn_flush "$OAK"
		same "$(lines "$OAK/db/history")" $((total += 12)) "after $compressor"
		agree $compressor
	done
	inn_article gzip1 >first
	has '^Path: oak!.*elm!up!far!poster$' first
	same "$(lines "$OAK/spool/outgoing/elm")" 0 'queued to come back'
}

# inn_packing ENVELOPE: the command by which INN's batcher packs one batch.
inn_packing() {
	case $1 in
	plain) echo cat ;;
	cunbatch) echo "echo '#! cunbatch'; compress -f" ;;
	gunbatch) echo "echo '#! gunbatch'; gzip" ;;
	mislabelled) echo "echo '#! cunbatch'; gzip" ;;
	bunbatch) echo "echo '#! bunbatch'; bzip2" ;;
	c7unbatch) echo "echo '#! c7unbatch'; compress -f | $inn_lib/bin/rnews.libexec/encode" ;;
	gzip) echo gzip ;;
	compress) echo 'compress -f' ;;
	esac
}

test_we_take_inns_batches_in_each_envelope() {
	need compress bzip2
	new_inn
	inn_start "$OAK"
	awkward a | inn_run "$OAK" rnews -N
	inn_flush "$OAK"
	for envelope in plain cunbatch gunbatch mislabelled bunbatch c7unbatch \
	    gzip compress; do
		inn_run "$OAK" cp spool/outgoing/elm tmp/list
		inn_run "$OAK" batcher -b 1500 \
		    -p "($(inn_packing $envelope)) >\$(mktemp tmp/$envelope.XXXXXX)" \
		    elm "$OAK/tmp/list"
		new_site "elm-$envelope" misc.test misc.other
		echo 'oak:all/all:f:' >"$NEWSCTL/sys"
		set -- "$OAK/tmp/$envelope".*
		[ $# -gt 1 ] || fail "INN made one batch, or none, as $envelope"
		exits 0 rnews -v "$@"
		has '^12 articles: 12 filed' out
		agree a
		same "$(lines "$NEWSARTS/out.going/oak/togo")" 0 'queued to go back'
	done
}

# "group/number ID" for each article below a spool's misc.
numbering() {
	(cd "$1/misc" && grep -a '^Message-ID:' ./*/[0-9]*) | tr -d '\r' | sort
}

xref() {
	sed -n 's/^Xref: oak //p' "$NEWSARTS/$1" | tr ' ' '\n' | sort | paste -s -d ' ' -
}

test_a_site_moves_over_and_its_readers_numbers_hold() {
	new_inn
	inn_start "$OAK"
	{
		awkward a
		# By date, these come in another order than by number.
		ARTICLE_DATE='1 Jan 2001 00:00 GMT' article old misc.other,misc.test | framed
		article approved misc.mod,misc.test 'Approved: mod@example.org' | framed
		article last misc.test | framed
	} | inn_run "$OAK" rnews -N
	# A gap, and a high mark that no article has.
	inn_run "$OAK" ctlinnd -s cancel '<a4@test>'
	inn_run "$OAK" ctlinnd -s cancel '<last@test>'
	inn_stop "$OAK"
	numbering "$OAK/spool/articles" >before
	same "$(lines before)" 16 "INN's files"

	use_site moved
	newsinit -a "$OAK/db/active" oak
	echo 'elm:all/all:f:' >"$NEWSCTL/sys"
	for outcome in '13 filed' '0 filed, 0 junked, 13 duplicate'; do
		newsimport "$OAK/spool/articles" | exits 0 rnews -v -i -k
		has "^13 articles: $outcome" out
		same "$(cat err)" '' warnings
		numbering "$NEWSARTS" | diff before -
		awk '{ print $1, $2 + 0, $4 }' "$OAK/db/active" | sort >marks
		awk '{ print $1, $2 + 0, $4 }' "$NEWSCTL/active" | sort | diff marks -
		newscheck
	done
	agree a
	same "$(xref misc/test/11)" 'misc.other:4001 misc.test:11'
	same "$(cut -f 1 "$NEWSARTS/misc/test/.overview" | paste -s -d ' ' -)" \
	    '1 2 3 5 6 7 8 9 10 11 12 13' overview
	same "$(awk '$1 == "misc.other" { print $3 + 0 }' "$NEWSCTL/active")" 4001 \
	    'the low mark'
	same "$(lines "$NEWSARTS/out.going/elm/togo")" 0 'queued for the feed'

	article new misc.test,misc.quiet | rnews
	same "$(xref misc/quiet/78)" 'misc.quiet:78 misc.test:15'
}

test_a_site_moves_over_from_a_cyclic_buffer() {
	new_inn
	inn_cnfs "$OAK" 8
	inn_start "$OAK"
	awkward a | inn_run "$OAK" rnews -N
	inn_run "$OAK" ctlinnd -s cancel '<a4@test>'
	inn_stop "$OAK"
	sm() { inn_run "$OAK" sm "$@"; }
	INN_DB=$OAK/db
	# sm fails for the one that was cancelled.
	step doc/moving-in.md inn-sm || :
	use_site moved
	newsinit -a "$INN_DB/active" oak
	exits 0 rnews -v -i -k inn.batch
	has '^11 articles: 11 filed' out
	agree a
	same "$(xref misc/test/11)" 'misc.other:4001 misc.test:11'
	newscheck
}

run_cases
