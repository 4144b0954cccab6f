# rnews: input that is past a limit, or that tries to be more than text.
. tests/lib/test.sh
. tests/lib/rnews.sh

# spool_within KILOBYTES
spool_within() {
	set -- "$1" "$(du -sk here | cut -f 1)"
	[ "$2" -le "$1" ] || fail "the site takes $2 KB, over $1"
}

# bomb MEGABYTES CHARACTER
bomb() {
	repeated 1048576 "$2" | gzip >megabyte
	seq "$1" | sed 's/.*/megabyte/' | xargs cat
}

test_a_bomb_past_max_batch() {
	need gzip
	new_site here a.b
	echo 'max-batch 10M' | set_conf
	{ articles 1 a.b | gzip; bomb 2000 x; } >input
	exits 0 rnews -h up input
	has max-batch err
	kept_is input
	spool_within 4000
}

test_a_bomb_within_the_limit_is_kept_as_it_came() {
	need gzip
	for start in rubbish '#! rnews 30000000' '#! rnews 41943040' 'Path: x'; do
		fresh_site a.b
		{ echo "$start" | gzip; bomb 40 x; } >input
		exits 0 rnews -h up input
		kept_is input
		spool_within 1000
	done
}

test_a_bomb_takes_little_memory() {
	need gzip
	new_site here a.b
	{ echo '#! rnews 16777216' | gzip; bomb 100 '#'; } >input
	within_64m 65 rnews input
}

test_a_bomb_of_envelopes() {
	need gzip
	new_site here a.b
	{ echo '#! cunbatch' | gzip; bomb 500 x; } | gzip >input
	exits 65 rnews input
	has 'further envelopes' err
	kept_is input
}

test_a_bomb_of_refusals() {
	need gzip
	new_site here a.b
	yes '#! rnews 0' | head -n 2000000 | gzip >input
	exits 65 rnews input
	has 'too much that is refused' err
	spool_within 8000
}

test_plain_input_past_max_batch() {
	new_site here a.b
	echo 'max-batch 1K' | set_conf
	articles 9 a.b >input # the seventh starts within the limit
	piped input exits 0 rnews -h up
	same "$(filed)" 'a1 a2 a3 a4 a5 a6 a7'
	exits 0 rnews "$NEWSARTS"/in.coming/bad/*
	same "$(links)" 9
}

test_a_pipe_that_never_ends() {
	new_site here a.b
	printf 'max-batch 1M\nmax-bad 1M\n' | set_conf
	for start in rubbish '#! rnews 99999999999' '#! gunbatch' 'Path: x'; do
		# The file size limit is the guard, should rnews read on.
		{ echo "$start"; yes; } | (ulimit -f 50000 && exits 75 rnews -h up)
		has max-bad err
		nothing_kept
	done
}

test_envelopes_five_deep() {
	need gzip
	new_site here a.b
	articles 1 a.b | gzip | gzip | gzip | gzip | gzip >input
	exits 65 rnews input
	has 'nested more than 4 deep' err
	kept_is input
	yes '#! cunbatch' | head -n 10000 | exits 65 rnews
	same "$(links)" 0
}

test_huge_counts() {
	for count in 4294967297 9223372036854775807 18446744073709551617 \
	    "$(repeated 100 9)"; do
		fresh_site a.b
		{ echo "#! rnews $count"; article one a.b; articles 1 a.b; } >input
		piped input exits 65 rnews
		same "$(links)" 0
		kept_is input
	done
}

test_many_false_counts() {
	new_site here a.b
	{ echo rubbish; yes '#! rnews 5' | head -n 700000; articles 1 a.b; } >input
	exits 65 rnews input
	same "$(filed)" a1
}

test_huge_headers() {
	new_site here a.b
	{
		article over a.b "X-Long: $(repeated 1100000 x)" | framed
		article under a.b "$(yes 'Xref: x' | head -n 100000)" | framed
	} | exits 0 rnews
	same "$(filed)" under
	kept_because '<over@test> header too large'
}

test_the_largest_articles_within_64m() {
	new_site here a.b c.d
	article big0 a.b,c.d >start
	for n in 1 2 3; do
		articles 50 a.b "small$n-"
		echo '#! rnews 16777216'
		sed s/big0/big$n/ start
		repeated $((16777216 - $(size start))) x
	done >input
	within_64m 0 rnews -v input
	has '153 filed' out
	gzip -1 <input | within_64m 0 rnews -v
	has '153 duplicate' out
}

test_200000_groups_and_the_largest_article_within_64m() {
	new_site here a.b
	seq -f 'a.group.of.many.n%.0f 0000000000 00001 y' 200000 >>"$NEWSCTL/active"
	article big a.b >start
	{
		echo '#! rnews 16777216'
		cat start
		repeated $((16777216 - $(size start))) x
	} >input
	within_64m 0 rnews -v input
	has '1 filed' out
}

test_10000_groups_that_we_do_not_carry() {
	new_site here a.b
	echo 'oak:g.n9999:I:' >"$NEWSCTL/sys"
	article wide "$(seq -f 'g.n%g,' 10000)a.b" | sed '/^g\./s/^/ /' | exits 0 rnews
	same "$(links_of wide) $(cat "$NEWSARTS/out.going/oak/togo")" 'a.b/1 <wide@test>'
}

test_10000_groups_that_we_carry() {
	# So many directories are slow to make, sync and remove on a disk.
	if quick=$(mktemp -d /dev/shm/tidings.XXXXXX 2>/dev/null); then
		at_exit "rm -rf $quick"
		ln -s "$quick" here
	fi
	new_site here
	seq -f 'g.n%g 0000000000 00001 y' 10000 >"$NEWSCTL/active"
	article wide "$(seq -f 'g.n%g' 10000 | paste -s -d , -)" \
	    "References: $(seq -f '<r%g@test>' 2000 | xargs)" >input
	within_64m 0 rnews -v input input
	has '1 filed, 0 junked, 1 duplicate' out
	same "$(links)" 10000
	has '<r2000@test>	[0-9]+	1	Xref: here g.n1:1 ' "$NEWSARTS/g/n9999/.overview"
}

test_names_cannot_leave_the_spool() {
	new_site here a.b
	n=0
	for group in ../../out "$T/out" a..b .a a/b ... a.b/../../../out \
	    'a.b:1' '#a' "$(repeated 5000 x)" "$(repeated 300 x).a"; do
		n=$((n + 1))
		article "../n$n" "$group" | framed
	done >input
	exits 0 rnews -i -c input
	same "$(marks junk) $(lines "$NEWSCTL/active")" "$n 1 2"
	same "$(cd "$NEWSARTS" && echo *) $(echo * here/*)" \
	    "in.coming $([ "$STORE" = packs ] && echo packs.d || echo junk) err here input out here/arts here/ctl"
	sound
}

test_text_cannot_reach_a_shell() {
	# shellcheck disable=SC2016
	group='a.$(>pwned);`>pwned`'
	new_site here "$group"
	echo "oak:all::cat \"%s\" >>$T/ran" >"$NEWSCTL/sys"
	article "$group" "$group" "Control: $group" | exits 0 rnews
	article "2$group" "$group" | exits 0 rnews
	same "$(grep -c '^Message-ID' ran)" 2
	same "$(find . -name pwned)" ''
}

test_text_cannot_add_lines_fields_or_escapes() {
	new_site here a.b
	echo 'oak:all/all:n:' >"$NEWSCTL/sys"
	evil=$(printf 'x\033[2J\233\302\233\ta\rb\n <forged@test>\t1~-\ta.b/9')
	{
		ARTICLE_PATH="$evil!poster" article one a.b "Expires: $evil" \
		    "References: $evil" "Distribution: $evil" "Supersedes: $evil" | framed
		article two "$evil" | framed
		article three a.b "Control: $evil" | framed
		article "$(printf 'four\233~')" a.b | framed
		ARTICLE_DATE=$evil article five a.b | framed
		article "$evil" a.b | framed
		printf '%s\n' "#! rnews 999" "$evil"
	} >input
	exits 0 rnews -v -h "$evil" input
	exits 65 rnews -v input
	same "$(awk -F '\t' '{ print NF }' "$NEWSCTL/history" | xargs)" '3 3 3 3'
	same "$(cd "$(as_spool)" && awk -F '\t' '{ print NF }' a/b/.overview \
	    junk/.overview control/.overview | xargs)" '9 9 9 9'
	same "$(awk '{ print NF }' "$NEWSARTS/out.going/oak/togo" | xargs)" '2 2 2 2'
	lacks '[^ -~]' out err "$NEWSCTL/log" "$NEWSCTL/errlog" \
	    "$NEWSARTS"/in.coming/bad/*.why
	same "$(grep -Ecv '^... .. ..:..:..\.... [^ ]+ [-+jbc] ' "$NEWSCTL/log")" 0
	sound
}

test_a_sender_cannot_add_to_queued_input() {
	new_site here a.b
	mkdir "$NEWSARTS/in.coming"
	touch "$NEWSARTS/in.coming/stop"
	articles 1 a.b | exits 0 env UU_MACHINE="up
$(articles 1 a.b forged)" rnews
	rm "$NEWSARTS/in.coming/stop"
	exits 0 rnews -U
	same "$(filed)" a1
	nothing_kept
}

run_cases files packs
