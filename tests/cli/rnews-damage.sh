# rnews: damage costs only the damaged part, which is kept with the reason.
. tests/lib/test.sh
. tests/lib/rnews.sh

# miscounted DIFFERENCE: frame stdin with a count that is wrong.
miscounted() {
	cat >miscounted
	echo "#! rnews $(($(size miscounted) + $1))"
	cat miscounted
}

# costs FILED DAMAGED: what comes of the file `input', from file and pipe.
costs() {
	for way in 'rnews input' 'piped input rnews'; do
		fresh_site a.b
		# shellcheck disable=SC2086
		exits 65 $way
		same "$(filed)" "$1" "filed by $way"
		same "$(lines "$NEWSCTL/history")" "$(links)" 'lines of history'
		kept_is "$2"
		has 'in.coming/bad' err
		has ' b ' "$NEWSCTL/log"
		same "$(lines "$NEWSCTL/errlog")" 1 'lines of errlog'
	done
}

# spoil FILE BYTES: change the byte that lies so far from the end.
spoil() {
	spoil_at=$(($(size "$1") - $2))
	tail -c "$2" "$1" | head -c 1 | tr '\0-\376\377' '\1-\377\0' |
	    dd of="$1" bs=1 seek=$spoil_at conv=notrunc 2>/dev/null
}

# Enough to span several blocks, when compressed.
varied() {
	for n in $(seq 12); do
		ARTICLE_BODY=$(seq "${n}00000" "${n}03000") article "v$n" a.b | framed
	done
}

# Known fault: a batch cut inside an article exited 0, and the rest was gone.
test_a_stump_is_kept_but_not_filed_or_remembered() {
	articles 1 a.b cut | head -c 170 >stump
	{ articles 2 a.b; cat stump; } >input
	costs 'a1 a2' stump
	kept_because 'cut short within an article, at byte'
	articles 1 a.b cut | exits 0 rnews
	same "$(filed)" 'a1 a2 cut1'
}

test_a_cut_within_a_count_line() {
	printf '#! rne' >stump
	{ articles 2 a.b; cat stump; } >input
	costs 'a1 a2' stump
}

test_a_wrong_count_costs_one_article() {
	for difference in -30 -3 20 100; do
		article wrong a.b | miscounted $difference >damaged
		{ articles 1 a.b; cat damaged; articles 2 a.b z; } >input
		costs 'a1 z1 z2' damaged
		kept_because 'wrong count'
	done
}

# Without its CRs, the count of the outer article ends where the quoted one does;
# with them, where the quoted one starts.
test_a_count_that_fits_both_ways_smuggles_nothing() {
	new_site here a.b
	article quoted a.b | framed >inner
	{
		article outer a.b
		yes x | head -n $(($(size inner) - 8))
		cat inner
	} | framed | crlf >doubtful
	{ cat doubtful; articles 2 a.b | crlf; } | exits 65 rnews
	same "$(filed)" 'a1 a2'
	kept_is doubtful
	kept_because 'fits both'
}

test_a_wrong_count_among_crlf() {
	article wrong a.b | miscounted -30 | crlf >damaged
	{ articles 1 a.b | crlf; cat damaged; articles 2 a.b z | crlf; } >input
	costs 'a1 z1 z2' damaged
}

test_rubbish_before_the_first_count() {
	for line in 'From someone Mon Jan  1' '#! rnews -5' '#! rnews 1x' '#! sh'; do
		echo "$line" >damaged
		{ cat damaged; articles 2 a.b; } >input
		costs 'a1 a2' damaged
	done
}

test_a_wrong_count_within_an_envelope() {
	need gzip
	article wrong a.b | miscounted -30 >damaged
	{ articles 1 a.b; cat damaged; articles 1 a.b z; } | gzip >input
	costs 'a1 z1' damaged
}

test_a_quoted_batch_is_only_text() {
	new_site here a.b
	{ article outer a.b; articles 2 a.b inner; } >outer
	framed <outer | exits 0 rnews
	sed s/outer/bare/ outer | exits 0 rnews
	same "$(filed)" 'outer bare'
}

test_a_stump_is_never_searched() {
	{ article outer a.b; articles 2 a.b inner; } | miscounted 10 >input
	costs '' input
}

test_resuming_needs_a_chain_to_the_end() {
	{ article outer a.b; articles 2 a.b inner; echo 'signed, me'; } |
	    miscounted -5 >damaged
	{ cat damaged; articles 1 a.b; } >input
	costs a1 damaged
}

test_an_oversize_article_is_skipped_by_its_count() {
	{ article outer a.b; repeated 2000 '\n'; articles 2 a.b inner; } |
	    framed >big
	{ articles 1 a.b; cat big; articles 1 a.b z; } >input
	for way in 'rnews input' 'piped input rnews'; do
		fresh_site a.b
		echo 'max-article 1K' | set_conf
		# shellcheck disable=SC2086
		exits 0 $way
		same "$(filed)" 'a1 z1'
		kept_is big
		has ' - <outer@test> article too large' "$NEWSCTL/log"
	done
	set_conf </dev/null
	exits 0 rnews "$NEWSARTS"/in.coming/bad/*
	same "$(filed)" 'a1 z1 outer'
}

test_an_oversize_article_among_crlf() {
	{ article big a.b; seq 40000; } >text
	crlf <text | framed >with
	framed <text | crlf >without
	for big in with without; do
		fresh_site a.b
		echo 'max-article 1K' | set_conf
		{ cat $big; articles 1 a.b | crlf; } | exits 0 rnews
		same "$(filed)" a1
		kept_is $big
	done
}

test_an_oversize_article_alone() {
	new_site here a.b
	echo 'max-article 1K' | set_conf
	{ article big a.b; repeated 300000 x; } >big
	piped big exits 0 rnews
	same "$(filed)" ''
	kept_is big
}

# Known fault: a batch vanished when its label lied.
test_a_label_over_rubbish() {
	printf '#! cunbatch\nthis is not compressed\n' >input
	tail -n 1 input >damaged
	costs '' damaged
	printf '#! cunbatch\n' >input
	costs '' input
	printf '#! cunbatch\n\037\235\220\377\377\377\377' >input
	costs '' input
}

# Known fault: a gzip stream cut in half.
test_gzip_cut_in_half() {
	need gzip
	new_site here a.b
	varied | gzip >whole
	head -c $(($(size whole) / 2)) whole >half
	exits 65 rnews half
	case $(links) in [4-7]) ;; *) fail "$(links) of 12 articles filed" ;; esac
	for file in "$(as_spool)"/a/b/*; do has '03000$' "$file"; done
	kept_because 'cut short'
	exits 0 rnews whole
	same "$(links)" 12
	sound
}

test_other_compression_cut_short() {
	need bzip2 xz zstd compress
	varied >plain
	for packer in 'bzip2 -1' 'xz -1' 'zstd -q' 'compress -f'; do
		fresh_site a.b
		$packer <plain >whole
		head -c $(($(size whole) * 3 / 4)) whole >part
		exits 65 rnews part
		[ "$(links)" -gt 0 ] || fail "$packer: the sound start was not filed"
		for file in "$(as_spool)"/a/b/*; do has '03000$' "$file"; done
		exits 0 rnews whole
		same "$(links)" 12 "$packer"
	done
}

test_a_lone_article_in_a_cut_envelope_is_not_filed() {
	need gzip
	ARTICLE_BODY=$(seq 5000) article one a.b | gzip | head -c 4000 >input
	costs '' input
}

test_nothing_is_filed_from_a_member_with_a_bad_crc() {
	need gzip
	articles 2 a.b z | gzip >second
	spoil second 8
	cp second input
	costs '' input
	kept_because corrupt
	{ articles 2 a.b | gzip; cat second; } >input
	costs 'a1 a2' input
}

test_nothing_is_filed_from_other_corrupt_data() {
	need bzip2 xz zstd
	for packer in bzip2 'xz -1' 'zstd -q'; do
		articles 2 a.b | $packer >input
		spoil input 3
		costs '' input
	done
}

test_rubbish_after_the_compressed_data() {
	need gzip bzip2
	for packer in gzip bzip2; do
		{ articles 2 a.b | $packer; articles 1 a.b z; } >input
		costs 'a1 a2' input
	done
}

test_broken_seven_bit_code() {
	{ echo '#! c7unbatch'; articles 2 a.b | c7encode | head -c 300; } >input
	new_site here a.b
	exits 65 rnews input
	same "$(filed)" a1
	kept_because '7-bit code is cut short'
}

# Known fault: refused articles were discarded.
test_a_refused_article_is_kept_for_replay() {
	new_site here a.b
	article lame a.b | sed /^Subject/d | framed >lame
	{ articles 1 a.b; cat lame; articles 1 a.b z; } | exits 0 rnews -v
	has '3 articles: 2 filed.* 1 set aside' out
	same "$(filed)" 'a1 z1'
	kept_is lame
	kept_because '^<lame@test> no Subject header$'
	absent "$NEWSCTL/errlog"
}

test_when_bad_is_full_the_sender_keeps_the_input() {
	new_site here a.b
	echo 'max-bad 1K' | set_conf
	{ articles 1 a.b; echo '#! rnews 5000'; repeated 2000 x; } >input
	exits 75 rnews -h up input
	has max-bad err
	nothing_kept
	set_conf </dev/null
	exits 0 rnews -h up input
	same "$(filed)" a1
	kept_because 'cut short'
}

test_input_that_bad_cannot_hold_leaves_room_for_the_next() {
	new_site here a.b
	echo 'max-bad 200K' | set_conf
	repeated 300000 x >large
	repeated 100000 y >small
	exits 75 rnews large small
	kept_is small
}

run_cases files packs
