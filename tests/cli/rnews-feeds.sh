# rnews: the fields and flags of sys, the queues, and command feeds.
. tests/lib/test.sh
. tests/lib/rnews.sh

# feeding ENTRY...
feeding() {
	new_site here a.b a.c a.mod:m a.old:=z.z a.out:x z.z
	printf '%s\n' "$@" >"$NEWSCTL/sys"
	OUT=$NEWSARTS/out.going
}

# goes_to SITES GROUPS [HEADER...]: by the log, and by the queues.
goes_to() {
	goes_count=$((${goes_count:-0} + 1)) goes_wanted=$1
	shift
	article "n$goes_count" "$@" | exits 0 rnews
	same "$(sed -n "s/.* + <n$goes_count@test> *//p" "$NEWSCTL/log")" \
	    "$goes_wanted" "feeds for $* by ${ARTICLE_PATH-}"
	same "$(grep -rl "<n$goes_count@test>" "$OUT" 2>/dev/null |
	    sed 's|.*/\(.*\)/togo|\1|' | sort | xargs)" "$goes_wanted" queues
}

# by PATH SITES
by() {
	ARTICLE_PATH=$1
	goes_to "$2" a.b
	unset ARTICLE_PATH
}

test_queue_forms() {
	feeding 'F:all:F:' 'f:all:f' 'n:all:n:' 'I:all:I:' 'best:all:FfnI:' \
	    'next:all:nfF:' 'quiet:all:BUF:'
	# Two names may be one directory where case does not count.
	sed 's/^F:/name:/; s/^f:/size:/' "$NEWSCTL/sys" >sys && mv sys "$NEWSCTL"
	article one z.z,a.b | exits 0 rnews
	same "$(cd "$OUT" && for site in name size n I best next quiet; do
		cat $site/togo
	done)" "a/b/1
a/b/1 $(size "$(as_spool)/a/b/1")
a/b/1 <one@test>
<one@test>
<one@test>
a/b/1 <one@test>
a/b/1"
}

test_queue_files() {
	feeding 'oak:all:F:oak/ids' "elm:all:F:$T/list" 'ash:a:F:' 'ash:z:F:' \
	    'fir:all:F::' 'yew:all:F:yew/list:'
	article one a.b,z.z | exits 0 rnews
	for queue in "$OUT/oak/ids" list "$OUT/ash/togo" "$OUT/fir/togo" \
	    "$OUT/yew/list"; do
		same "$(cat "$queue")" a/b/1 "$queue"
	done
}

test_groups() {
	feeding 'ash:a,!a.c:I:' 'elm:all,!a:I:' 'oak:all.c:I:' 'tie:a,!a:I:'
	goes_to ash a.b
	goes_to oak a.c
	goes_to 'ash elm oak' a.b,a.c,z.z
	goes_to ash a.old
	goes_to ash a.unknown
	goes_to '' a.out
	goes_to ash a.b 'Control: version'
}

test_we_are_not_fed() {
	feeding 'here:a:I:' 'ME:all:I:' 'oak:all:I:'
	goes_to oak a.b
	goes_to '' z.z
}

test_duplicates_and_refusals_are_not_fed() {
	feeding 'oak:all:I:'
	{ articles 1 a.b; articles 1 a.b; articles 1 a.mod z; } | exits 0 rnews
	same "$(cat "$OUT/oak/togo")" '<a1@test>'
}

test_distributions() {
	feeding 'any:all/all:I:' 'bare:a:I:' 'home:all/local,Campus:I:' \
	    'most:all/all,!campus:I:' 'wide:all:I:'
	goes_to 'any bare most wide' a.b
	goes_to 'any bare most wide' a.b 'Distribution: World'
	goes_to 'any bare most wide' a.b 'Distribution: a'
	goes_to 'any home wide' a.b 'Distribution: campus'
	goes_to 'any home most wide' a.b 'Distribution: campus, na'
	goes_to home a.b 'Distribution: local'
}

# Known fault: the Path's tail entry was taken for a site.
test_path() {
	feeding 'elm/elm.example.org,old_elm:all:I:' 'oak:all:I:'
	by 'up!elm' 'elm oak'
	by 'up!elm!poster' oak
	by 'ELM.Example.Org!oak!poster' ''
	by 'old_elm!poster' oak
	by 'elmer!elm.net!poster' 'elm oak'
	by "$(printf 'up!!\n oak !poster')" elm
	by 'up!.POSTED.elm!oak!not-for-mail' 'elm oak'
	by 'up!.MISMATCH.elm!oak!poster' elm
}

test_hops() {
	feeding 'l0:all:LI:' 'l1:all:IL1:' 'l2:all:L2I:'
	by poster 'l0 l1 l2'
	by jo_b 'l0 l1 l2'
	by 'up!poster' 'l1 l2'
	by 'up!!far!.POSTED!poster' l2
	by 'a!b!c!poster' ''
}

test_moderation_flags() {
	feeding 'both:all:muI:' 'm:all:mI:' 'u:all:uI:'
	goes_to 'both u' a.b
	goes_to 'both m' a.b,a.mod 'Approved: me'
}

test_500_feeds_with_64_descriptors() {
	# shellcheck disable=SC2046
	feeding $(seq -f 's%g:a:F:' 500) last:z:F:
	# shellcheck disable=SC3045
	articles 2 a.b | (ulimit -n 64 && exits 0 rnews)
	same "$(cat "$OUT"/*/togo | sort | uniq -c | xargs)" '500 a/b/1 500 a/b/2'
	absent "$OUT/last"
}

test_a_command_gets_each_article_after_the_commit() { # on files
	need flock
	feeding "oak:a::flock -n \$NEWSCTL/LOCK cat >>$T/text; echo \$NEWSSITE:%s:100%% >>$T/ran"
	articles 2 a.b | exits 0 rnews
	exits 0 rnews -U
	same "$(xargs <ran)" 'oak:a/b/1:100% oak:a/b/2:100%'
	cat "$(as_spool)"/a/b/[12] | cmp - text
}

test_the_default_command_is_uux() {
	feeding 'oak:all' 'elm:all:::'
	helper uux "echo \"\$*\" >>$T/ran"
	articles 1 a.b | exits 0 rnews
	same "$(cat ran)" '- -r -z oak!rnews
- -r -z elm!rnews'
}

test_a_line_stays_until_its_command_succeeds() { # on files
	feeding "oak:all::test %s != a/b/2 -o -e $T/mended && echo %s >>$T/oak" \
	    "oak:all::echo %s >>$T/second"
	articles 3 a.b | exits 0 rnews
	has 'feed oak \(sys:1\)' err "$NEWSCTL/errlog"
	same "$(xargs <oak); $(xargs <second)" 'a/b/1; a/b/1 a/b/2 a/b/3'
	touch mended
	exits 0 rnews -U
	same "$(xargs <oak); $(xargs <second)" 'a/b/1 a/b/2 a/b/3; a/b/1 a/b/2 a/b/3'
}

test_a_command_may_feed_this_site() {
	feeding "gate:a::sed 's/^Newsgroups:.*/Newsgroups: z.z/; s/<a/<gated/' | '$B/bin/rnews'"
	articles 2 a.b | exits 0 rnews
	same "$(filed)" 'a1 a2 gated1 gated2'
}

test_a_bad_entry_stops_everything_and_names_its_line() {
	for entry in 'oak:all:Z:' 'oak' 'oak:a.*:f:' '../oak:all:f:' \
	    'oak:all:f:uux - oak!rnews' 'oak:a b:f:' 'oak:all:f:a:b'; do
		feeding '# feeds' "$entry"
		articles 1 a.b >input
		exits 75 rnews input
		has 'ctl/sys:2: ' err
		same "$(links)" 0
	done
}

test_a_peers_article_with_no_site_in_its_path_is_not_ours() {
	fresh_site a.b z.z
	echo 'ME:a' >"$NEWSCTL/sys"
	ARTICLE_PATH=not-for-mail article theirs z.z | rnews -h elm
	has '<theirs@test> no subscribed groups' "$NEWSCTL/log"
	same "$(filed)" ''
}

run_cases files packs
