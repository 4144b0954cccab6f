# Sites that commit 2272249 stored.  The index of history is tied to an inode,
# so here it is always made again.
. tests/lib/test.sh
. tests/lib/rnews.sh

# unpack FIXTURE [DAYS]: use it, so many days after it was stored.  The clock of
# all that runs from now on is set, or the results would change with the date.
unpack() {
	tar -xmzf "$TOP/tests/compat/2272249/$1.tar.gz" --no-same-owner
	export NEWSCTL="$T/ctl" NEWSARTS="$T/arts" HOME="$T"
	export FAKETIME_DONT_FAKE_MONOTONIC=1
	FAKETIME=$(printf %+d $(($(cat stored) + ${2:-1} * 86400 - $(date +%s))))
	LD_PRELOAD=$(faketime -m -f +0 printenv LD_PRELOAD)
	export FAKETIME LD_PRELOAD
	TODAY=$(ago 0)
}

tells_the_same() {
	cut -f 1 told | newshist -t | diff told -
}

sent() {
	sed -n 's/^Message-ID: <\(.*\)@test>$/\1/p' sent | paste -s -d ' ' -
}

# Each article that the site holds, through newshist.
texts() {
	for id in $(filed); do newshist -a "$id@test" 2>/dev/null || echo "no $id"; done
}

test_clean_site_is_read_as_it_was() {
	unpack clean
	sound
	tells_the_same
	newshist -a both@test | cmp - arts/c/d/1
	exits 0 newsstat -j
	exits 0 newsgroup list
	has 'c\.d' out
}

test_clean_site_is_read_ten_years_on() {
	unpack clean 3650
	tells_the_same
	newshist -a both@test | cmp - arts/c/d/1
}

test_clean_site_remembers_and_goes_on() {
	unpack clean
	cp ctl/history before
	rnews <offered
	cmp before ctl/history
	: >sent
	newsgroup add gone.soon
	article new a.b,c.d,brief,gone.soon | rnews
	same "$(links_of new)" 'a.b/7 brief/3 c.d/4 gone.soon/2'
	batcher
	same "$(sent)" new
	sound
}

test_a_post_can_still_be_cancelled() {
	rnews --version | grep -q 'with Cancel-Lock' || skip 'no libcanlock'
	[ "$(id -u)" -eq 0 ] || skip 'root made the post'
	unpack clean
	printf '%s\n' 'From: jo@example.org' 'Newsgroups: a.b' 'Subject: cmsg cancel' \
	    'Control: cancel <mine@test>' '' Sorry. | inews -h
	same "$(newshist -t mine@test | cut -f 2)" cancelled
}

test_clean_site_expires() {
	unpack clean
	expire -C -n $(($(cat stored) + 29 * 86400))
	same "$(links)" 9 links
	expire -C -n $(($(cat stored) + 31 * 86400))
	same "$(links)" 0 links
	sound
}

test_clean_site_is_rebuilt() {
	unpack clean
	texts >before
	cp arts/a/b/.overview overview
	mkhistory
	texts | diff before -
	cmp overview arts/a/b/.overview
	sound
}

test_commit_is_undone_and_its_numbers_stay_spent() {
	unpack busy
	present arts/a/b/4 arts/c/d/3
	rnews -U
	absent arts/a/b/4 arts/c/d/3
	exits 1 newshist undone1@test
	rnews <retry
	same "$(links_of undone1)" 'a.b/5 c.d/5'
	sound
}

test_waiting_input_is_filed() {
	unpack busy
	rnews -U
	same "$(filed)" 'one both three cancel waiting'
	same "$(waiting)" 0 inputs
	has ' up .*<waiting@test>' ctl/log
}

test_half_sent_queue_goes_on() {
	unpack busy
	same "$(sent)" one
	batcher
	same "$(sent)" 'one both three cancel'
	sound
}

test_set_aside_input_stays_and_can_be_given_again() {
	unpack busy
	rnews -U
	expire
	kept_because 'Date'
	kept | sed "1d; s/^Date: never/Date: $TODAY/" | rnews
	same "$(links_of unfit)" a.b/5
}

test_waiting_cancel_meets_its_target() {
	rnews --version | grep -q 'with Cancel-Lock' || skip 'no libcanlock'
	unpack busy
	rnews <late
	same "$(newshist -t late@test | cut -f 2)" cancelled
	sound
}

run_cases
