# What the programs are doing when things go wrong.  Each scenario makes a site,
# says what must become of each article, and sets some of these:
#
#	job	the command under test; if it fails, it is run again
#	input	its standard input
#	succeeds  its status when nothing goes wrong, if that is not 0
#	fails	the statuses with which it may report trouble
#	again	those with which a second run may say that the first had finished
#	ready	run before it, on each fresh copy of the site
#	heard	run when it ends, to act on what it said
#	before	run after the fault and before the retry, as other traffic is
#	after	run last, as cron would
#	verify	a further check
#	shows	what the trace of a clean run must match, lest it test too little
#	varies	yes if threads make the number of calls vary
#
# Those that run commands do so through `step'.
# shellcheck disable=SC2034

defaults() {
	job='' input=/dev/null succeeds=0 fails=75 again='' shows=. varies=no
	ready=reindex heard=: before=: after=: verify=:
}

# on_packs PATTERN: what the trace shows instead, on that store.
on_packs() {
	[ "$STORE" = files ] || shows=$1
}

# A copy of history has a new inode, which its index would not trust.
reindex() {
	mkhistory -i
}

# Another neighbour's batch, to claim any number that is wrongly free, and to
# offer the old articles again to an index that may have lost them.
late_batch() {
	step rnews <"$T/late"
}

drain() {
	step rnews -U
}

by_uucp() {
	{
		[ ! -f "$T/old" ] || cat "$T/old"
		send late1 a.b,c.d
	} >"$T/late"
	job='rnews -h up' input=$T/batch before=late_batch
}

scenario_first_batch() {
	make_site a.b c.d e.f.g
	{
		send new1 a.b
		send new2 c.d,e.f.g,a.b
		offer new3 not.here
		send new4 c.d
	} >"$T/batch"
	want filed new3 junk oak,elm
	by_uucp
	ready=: shows='mkdir .*/e/f/g'
	on_packs 'mkdir .*/packs.d'
}

# Enough files for threads, and enough groups for syncfs.
scenario_wide_batch() {
	old_site w.a w.b w.c w.d w.e w.f
	for n in 1 2 3 4; do
		for g in a b c d e f; do send "new$g$n" "w.$g"; done
	done >"$T/batch"
	send new1 a.b,w.a >>"$T/batch"
	by_uucp
	varies=yes shows=syncfs
	[ "${BARRIER:-auto}" = auto ] || shows=.
	on_packs 'write .*batch'
}

# Duplicates fill the lists of arrivals, so that one commit writes in three parts.
scenario_in_parts() {
	old_site
	awk '/^#! rnews/ { n++ } n == 1 { a = a $0 "\n" }
	    END { for (i = 0; i < 4096; i++) printf "%s", a }' "$T/old" >"$T/duplicates"
	for n in 1 2 3; do
		send new$n a.b
		[ $n -eq 3 ] || cat "$T/duplicates"
	done >"$T/batch"
	by_uucp
	varies=yes shows='journal [0-9]+_[0-9]+_links'
	on_packs 'write .*batch'
}

scenario_damaged_batch() {
	old_site
	{
		send new1 a.b
		ARTICLE_DATE=never offer unfit a.b
		send new2 a.b
		echo '#! rnews 9999'
		article stump a.b | tee "$T/sent/stump"
	} >"$T/plain"
	{ echo '#! gunbatch' && gzip <"$T/plain"; } >"$T/batch"
	want bad unfit
	want bad stump
	by_uucp
	shows='bad/.*why'
}

scenario_queueing() {
	old_site
	send new1 a.b >"$T/batch"
	by_uucp
	: >"$NEWSARTS/in.coming/stop"
	after=go_on shows='rename .*in.coming'
}

go_on() {
	rm "$NEWSARTS/in.coming/stop"
	drain
}

scenario_draining() {
	old_site
	: >"$NEWSARTS/in.coming/stop"
	send new1 a.b | rnews -h up
	{ send new2 a.b && ARTICLE_DATE=never offer unfit a.b; } | rnews -h up
	want bad unfit
	rm "$NEWSARTS/in.coming/stop"
	job='rnews -U' after=drain shows='remove .*in.coming'
}

scenario_cancels() {
	old_site
	{
		offer cancel1 a.b 'Control: cancel <old2@test>'
		send new1 a.b 'Supersedes: <old1@test>'
		offer cancel2 a.b 'Control: cancel <early@test>'
	} >"$T/batch"
	offer early a.b >"$T/target"
	unwant old1 old2
	for id in old1 old2 early; do want gone $id; done
	for id in cancel1 cancel2; do want filed $id control oak,elm; done
	by_uucp
	after=target_comes shows='write .*/cancels'
}

target_comes() {
	drain && step rnews <"$T/target"
}

# More history than the index leaves uncovered.
pad_history() {
	awk -v now="$NOW" 'BEGIN { for (i = 0; i < 700; i++)
	    printf "<%0200d@pad>\t%d~-~0~refused\n", i, now }' >"$T/pad"
	send new1 a.b >"$T/batch"
	by_uucp
	shows='write .*/history.db'
}

scenario_index_update() {
	old_site
	pad_history
	ready=outgrow_index
}

outgrow_index() {
	reindex && cat "$T/pad" >>"$NEWSCTL/history" && sync "$NEWSCTL/history"
}

scenario_index_rebuild() {
	old_site
	pad_history
	cat "$T/pad" >>"$NEWSCTL/history"
	rm "$NEWSCTL/history.db"
	ready=:
}

scenario_import() {
	old_site
	{ offer new1 a.b,x.y && offer new2 x.y; } >"$T/batch"
	want filed new1 a.b,x.y
	want filed new2 x.y
	by_uucp
	job='rnews -i -c' shows='rename .*/active '
}

# The recovery itself: rnews was killed just short of its commit point.
scenario_undoing() {
	old_site e.f
	{ send new1 a.b && send new2 e.f,a.b; } >"$T/batch"
	by_uucp
	cp -a "$NEWSCTL" "$NEWSARTS" "$T/sent/"
	faulty "$T/disk" "$T/dry" rnews <"$T/batch"
	point=$(awk '$3 ~ /journal$/ && $4 == "R" { print $1; exit }' "$T/dry")
	rm -r "$NEWSCTL" "$NEWSARTS"
	mv "$T/sent/ctl" "$NEWSCTL"
	mv "$T/sent/arts" "$NEWSARTS"
	reindex
	faulty -f kill -n "$point" "$T/disk" "$T/dry" rnews <"$T/batch" || :
	look
	job='rnews -U' input=/dev/null ready=: after=resend shows='truncate .*/history'
}

resend() {
	step rnews <"$T/batch"
}

# batching SITE
batching() {
	old_site
	for id in old1 old2 old3 old4; do want unqueued $id - "$1"; done
	send late1 a.b >"$T/late"
	job="batcher $1" before=late_batch
}

scenario_batcher_to_stick() {
	batching oak
	shows='rename .*/stick/'
}

scenario_batcher_to_command() {
	batching elm
	shows='togo.work'
}

scenario_batcher_drop() {
	FEEDS=elm,ash
	batching oak
	job='batcher -d oak' shows='togo.work'
}

scenario_batcher_refill() {
	old_site
	batcher -d oak
	job='batcher -r 1d oak' shows='write .*/togo '
}

# Half of a.b is too young to go, and all of c.d goes to the archive.
scenario_expire() {
	FEEDS=
	old_site
	offer young a.b "Expires: 1 Jan $(($(date +%Y) + 2)) 00:00:00 GMT" | rnews
	batcher
	printf '%s\n' '/expired/ x 10 -' "c.d x 1 $C/archive" 'all x 1-1-9999 -' \
	    >"$NEWSCTL/explist"
	for id in old1 old2 old3 old4; do
		unwant $id
		want forgotten $id
	done
	want archived old2 c.d
	want archived old3 c.d
	want filed young a.b
	offer late1 a.b,c.d "Expires: 1 Jan $(($(date +%Y) + 2)) 00:00:00 GMT" >"$T/late"
	job="expire -C -n $((NOW + 20 * DAY))" shows='rename .*/history '
}

# With news coming in between the two runs, and no ID forgotten.
scenario_expire_widely() {
	FEEDS=
	old_site w.a w.b w.c w.d w.e w.f w.g w.h
	offer wide w.a,w.b,w.c,w.d,w.e,w.f,w.g,w.h | rnews
	offer young w.a,w.b,w.c,w.d,w.e,w.f,w.g,w.h \
	    "Expires: 1 Jan $(($(date +%Y) + 2)) 00:00:00 GMT" | rnews
	batcher
	printf '%s\n' 'w x 1-1-9999 -' 'all x never -' >"$NEWSCTL/explist"
	want gone wide
	want filed young w.a,w.b,w.c,w.d,w.e,w.f,w.g,w.h
	send late1 a.b,w.a "Expires: 1 Jan $(($(date +%Y) + 2)) 00:00:00 GMT" >"$T/late"
	job="expire -n $((NOW + 20 * DAY))" before=late_batch shows=syncfs
	[ "${BARRIER:-auto}" = auto ] || shows=.
	on_packs 'pwrite .*batch'
}

scenario_take_down() {
	old_site
	unwant old2
	want erased old2
	by_uucp
	job='expire -x old2@test' input=/dev/null shows='pwrite .*/history '
}

scenario_mkhistory() {
	old_site
	rm "$NEWSCTL"/history*
	case $STORE in
	files) rm "$NEWSARTS/c/d/.overview" ;;
	packs) rm "$NEWSARTS/packs.d/overview.1/c.d.over" ;;
	esac
	job=mkhistory ready=: shows='rename .*/history '
}

# An orphan, a lost article, a garbled line and a high mark that is too low.
scenario_repair() {
	old_site
	sed -i '/^<old4@/d; 1i rubbish' "$NEWSCTL/history"
	sed -i '/^a.b/s/0000000003/0000000001/' "$NEWSCTL/active"
	unwant old3
	if [ "$STORE" = files ]; then
		rm "$NEWSARTS/c/d/2"
		want gone old3
	else
		sed -i 's/text of old3/test of old3/' "$NEWSARTS"/packs.d/*.batch
		want forgotten old3
	fi
	job='newscheck -r' fails='1 75' ready=: shows='rename .*/history '
}

# To the other store, with a dead article, and a cross-post that is half dead.
scenario_conversion() {
	old_site
	expire -x old1@test
	echo 'c.d x 1 -' >"$NEWSCTL/explist"
	batcher
	expire -n $((NOW + 2 * DAY)) 2>/dev/null
	unwant old1 old2 old3
	want erased old1
	want filed old2 a.b oak,elm,ash
	want gone old3
	send new1 a.b,c.d >"$T/batch"
	rnews <"$T/batch"
	by_uucp
	[ "$STORE" = files ] && STORE=packs || STORE=files
	job="newsconvert $STORE" input=/dev/null shows='remove .*/converting'
	before=late_or_refused after=late_batch
}

# Until a conversion is finished, the site may tell its neighbours to wait.
late_or_refused() {
	late_batch || [ $? -eq 75 ]
}

# A site, and a post of its own.
posting() {
	old_site
	printf '%s\n' 'Newsgroups: a.b,c.d' 'Subject: Mine' 'From: jo@example.org' \
	    'Message-ID: <mine@test>' '' 'My own text.' >"$T/sent/mine"
	want posted mine a.b,c.d $FEEDS
	by_uucp
	export HOME="$T"
}

scenario_inews() {
	posting
	job='inews -h -S' input=$T/sent/mine again=65 shows='link .*/c/d/'
	on_packs 'write .*batch'
}

# An ordinary user's inews only leaves the post, for rnews -U.
scenario_leaving_a_post() {
	need_root
	posting
	chmod 755 "$T"
	mkdir -m 1777 "$NEWSARTS/in.coming/posts"
	# The build folder may be closed to the user.
	cp "$B/bin/inews" "$T"
	job="setpriv --reuid=65534 --regid=65534 --clear-groups $T/inews -h -S"
	input=$T/sent/mine before=: after=late_batch shows='rename .*/posts/'
}

scenario_taking_a_post() {
	scenario_leaving_a_post
	$job <"$input"
	job='rnews -U' input=/dev/null before=late_batch after=: shows='remove .*/posts/'
}

scenario_newscontrol() {
	old_site a.old
	echo 'a any nr y' >"$NEWSCTL/controlperm"
	{
		offer make a.b 'Control: newgroup a.new' 'Approved: boss@example.org'
		offer drop a.b 'Control: rmgroup a.old' 'Approved: boss@example.org'
	} | rnews
	want filed make control
	want filed drop control
	job=newscontrol verify=groups_changed shows='rename .*/active '
}

groups_changed() {
	grep -q '^a.new ' "$NEWSCTL/active" && ! grep '^a.old ' "$NEWSCTL/active" &&
		[ "$(grep -c '^a.new ' "$NEWSCTL/active.times")" -eq 1 ]
}

scenario_newsgroup_add() {
	old_site
	send new1 x.y >"$T/batch"
	job='newsgroup add x.y y Talk' after=resend verify=described shows='mkdir .*/x/y'
	on_packs 'rename .*/active '
}

described() {
	[ "$(grep -c '^x.y	Talk$' "$NEWSCTL/newsgroups")" -eq 1 ]
}

# The group's articles have gone, so only a record can keep their numbers spent.
scenario_newsgroup_remove() {
	old_site x.y
	offer first x.y | rnews
	look
	expire -x first@test
	want gone first
	send new1 x.y >"$T/batch"
	job='newsgroup remove x.y' again=65 after=add_again shows='remove .*/x/y'
	on_packs 'rename .*/active '
}

add_again() {
	! grep '^x.y ' "$NEWSCTL/active" && step newsgroup add x.y && resend
}

scenario_newsinit() {
	FEEDS=
	printf '%s\n' 'a.b	One' 'c.d	Two' >"$T/groups"
	send new1 a.b,c.d >"$T/batch"
	job="newsinit -s $STORE -a $T/groups here" fails=73 again=73 ready=: after=resend
	verify=has_secret shows='rename .*/whoami '
}

has_secret() {
	[ "$(wc -c <"$NEWSCTL/secret")" -eq 65 ]
}
