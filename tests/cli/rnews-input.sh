# rnews: the forms that sound input comes in, and the helpers that unpack it.
. tests/lib/test.sh
. tests/lib/rnews.sh

# labelled LABEL COMMAND...: put stdin through a command, under a label.
labelled() {
	echo "#! $1"
	shift
	"$@"
}

# arrives COMMAND...: a batch packed so is filed intact, from file and pipe.
arrives() {
	articles 3 a.b | "$@" >input
	for way in 'rnews input' 'piped input rnews'; do
		fresh_site a.b
		# shellcheck disable=SC2086
		exits 0 $way
		same "$(filed)" 'a1 a2 a3' "$* by $way"
		same "$(as_received "$(as_spool)/a/b/3")" "$(article a3 a.b)"
		nothing_kept
	done
}

test_plain() {
	arrives cat
}

# Known fault: bare gzip on a pipe was lost to an unchecked rewind.
test_gzip() {
	need gzip
	arrives gzip
	arrives labelled gunbatch gzip
	arrives labelled zunbatch gzip
}

test_compress() {
	need compress gzip
	arrives compress -f
	arrives labelled cunbatch compress -f
}

test_bzip2() {
	need bzip2
	arrives bzip2
	arrives labelled bunbatch bzip2
}

test_xz() {
	need xz
	arrives xz -1
}

test_zstd() {
	need zstd
	arrives zstd -q
}

test_content_outranks_the_label() {
	need gzip xz
	arrives labelled cunbatch gzip
	arrives labelled gunbatch xz -1
	arrives labelled bunbatch cat
}

test_seven_bit() {
	need gzip
	arrives sh -c 'echo "#! c7unbatch"; gzip | c7encode'
}

# Known fault: the 7-bit code mishandled a short final group.  Its lengths
# repeat after 39 bytes.
test_seven_bit_of_every_length() {
	new_site here a.b
	body=
	for n in $(seq 10 49); do
		body=${body}x
		ARTICLE_BODY=$body article "n$n" a.b >"$n"
		labelled c7unbatch c7encode <"$n" >"$n.c7"
	done
	exits 0 rnews ./*.c7
	for n in $(seq 10 49); do
		as_received "$(as_spool)/a/b/$((n - 9))" | cmp - "$n"
	done
}

test_gzip_members_and_padding() {
	need gzip
	arrives sh -c 'cat >all; head -c 100 all | gzip; gzip </dev/null
	    tail -c +101 all | gzip; head -c 512 /dev/zero'
}

test_envelopes_four_deep() {
	need gzip bzip2
	arrives sh -c 'gzip | bzip2 | gzip | gzip'
}

test_more_than_is_kept_from_the_first_decoding() {
	need gzip zstd
	ARTICLE_BODY=$(repeated 100000 x) article big a.b | framed >one
	for n in $(seq 90); do cat one; done >many
	articles 1 a.b last >>many
	for packer in gzip zstd; do
		fresh_site a.b
		$packer -1 <many | exits 0 rnews -v
		has '^91 articles: 2 filed, 0 junked, 89 duplicate' out
		same "$(filed)" 'big last1'
	done
}

test_one_article() {
	need gzip
	new_site here a.b
	article one a.b | exits 0 rnews
	article two a.b | gzip | exits 0 rnews
	{ echo; article three a.b; } | exits 0 rnews -
	same "$(filed)" 'one two three'
}

test_nothing_is_success() {
	need gzip
	new_site here a.b
	exits 0 rnews </dev/null
	printf '\n\n' | exits 0 rnews
	gzip </dev/null | exits 0 rnews
	same "$(links)" 0
	nothing_kept
}

test_blank_lines_and_loose_count_lines() {
	arrives awk '/^#! rnews/ { print "\n \n#!  rnews  " $3 " more"; next }
	    { print } END { print "\n" }'
}

# Known fault: pullnews wrote CRLF, and counted it both ways.
test_crlf_counted_without_the_crs() {
	arrives crlf
	arrives awk '{ printf "%s%s\n", $0, /^#! rnews/ ? "" : "\r" }'
}

test_crlf_counted_with_the_crs() {
	# shellcheck disable=SC2016
	arrives awk '/^#! rnews/ { $3 += 8 } { printf "%s\r\n", $0 }'
}

test_crlf_article_that_ends_in_blank_lines() {
	new_site here a.b
	{ article one a.b; repeated 20 '\n'; } >one
	{ article two a.b; repeated 21 '\n'; } >two
	{ framed <one; framed <two; } | crlf | exits 0 rnews
	as_received "$(as_spool)/a/b/1" | cmp - one
	as_received "$(as_spool)/a/b/2" | cmp - two
}

test_mixed_line_ends_are_stored_as_they_came() {
	new_site here a.b
	ARTICLE_BODY=$(printf 'one\r\ntwo\rthree') article mixed a.b >mixed
	{ framed <mixed; articles 1 a.b; } | exits 0 rnews
	same "$(filed)" 'mixed a1'
	as_received "$(as_spool)/a/b/1" | cmp - mixed
}

test_no_final_newline_and_no_body() {
	new_site here a.b
	printf %s "$(article one a.b)" >one
	article two a.b | sed '/^$/,$d' >two
	{ framed <one; framed <two; articles 1 a.b; } | exits 0 rnews
	same "$(filed)" 'one two a1'
	same "$(tail -c 4 "$(as_spool)/a/b/1")" one.
	same "$(cut -f 8 "$(as_spool)/a/b/.overview" | xargs)" '1 0 1' lines
}

# suck and pullnews unstuff dots, and leave the server's Xref in.
test_batches_of_suck_and_pullnews() {
	new_site here a.b
	ARTICLE_BODY=$(printf '.\n..two\nend') \
	    article one a.b 'Xref: upstream a.b:9000' | framed >sucked
	articles 1 a.b >sucked1
	exits 0 rnews sucked sucked1
	same "$(grep Xref "$(as_spool)/a/b/1")" 'Xref: here a.b:1'
	same "$(tail -n 3 "$(as_spool)/a/b/1" | xargs)" '. ..two end'
	same "$(filed)" 'one a1'
}

test_stdin_is_read_from_where_it_stands() {
	need gzip
	new_site here a.b
	{ echo 'for the caller'; articles 2 a.b | gzip; } >input
	{ read -r _; exits 0 rnews; } <input
	same "$(filed)" 'a1 a2'
}

test_a_slow_pipe_does_not_hold_the_lock() {
	new_site here a.b
	mkfifo pipe
	rnews <pipe &
	slow=$!
	exec 3>pipe
	# More than one list of arrivals holds, so that filing begins.
	awk -v n=4400 'BEGIN { while (n--) print "#! rnews 0" }' >nothings
	{ articles 2 a.b; cat nothings nothings nothings; } >&3
	await test -s "$NEWSCTL/history"
	articles 1 a.b quick | exits 0 rnews 3>&-
	exec 3>&-
	wait $slow
	same "$(filed)" 'a1 a2 quick1'
}

test_a_missing_helper_is_local_trouble() {
	need bzip2 gzip
	new_site here a.b
	articles 2 a.b | bzip2 >input
	echo "path $T/nowhere" | set_conf
	exits 75 rnews input
	has bzip2 err
	exits 75 rnews -h up input
	nothing_kept
	articles 1 a.b z | gzip | exits 0 rnews
	set_conf </dev/null
	exits 0 rnews input
	same "$(filed)" 'z1 a1 a2'
}

test_a_helper_that_is_killed_or_hangs_is_local_trouble() {
	need bzip2
	new_site here a.b
	articles 2 a.b | tee plain | bzip2 >input
	helper bzip2 "cat $T/plain; kill -9 \$\$"
	exits 75 rnews input
	helper bzip2 'exec sleep 60'
	echo 'timeout 1' >>"$NEWSCTL/news.conf"
	exits 75 rnews input
	same "$(filed)" ''
	nothing_kept
}

# These are bzip2's and zstd's own statuses and words.
test_a_helper_without_memory_is_local_trouble() {
	need bzip2
	new_site here a.b
	articles 2 a.b | bzip2 >input
	for said in "1 couldn't allocate enough memory" '104 Failed creating I/O thread pool'; do
		helper bzip2 "echo \"${said#* }\" >&2; exit ${said%% *}"
		exits 75 rnews input
		has "${said#* }" err
	done
	nothing_kept
}

# Known fault: the decompressor's exit status was ignored.
test_a_helper_that_fails_is_not_trusted() {
	need bzip2
	new_site here a.b
	articles 2 a.b | tee plain | bzip2 >input
	helper bzip2 "cat $T/plain; echo bad sum >&2; exit 2"
	exits 65 rnews input
	same "$(filed)" ''
	kept_is input
	kept_because 'bad sum'
}

test_the_callers_path_and_options_do_not_reach_helpers() {
	need bzip2
	new_site here a.b
	articles 1 a.b | bzip2 >input
	helper bzip2 'exit 2'
	set_conf </dev/null
	exits 0 env PATH="$T/helpers:$PATH" BZIP2=--nonsense rnews input
	same "$(filed)" a1
}

run_cases files packs
