# expire: articles that a feed has not been sent yet.
. tests/lib/expire.sh

# A site with a/1 queued for oak, and b/1 queued for nobody.
feeding_site() {
	new_site fir a b
	printf 'ME:all\noak:a:%s:\n' "${1:-f}" >"$NEWSCTL/sys"
	echo "oak 100000 - batcher nocomp cat >>$T/sent" >"$NEWSCTL/batchparms"
	echo 'min-free 0' >"$NEWSCTL/news.conf"
	rules 'all x 1 -'
	article x a | rnews
	article y b | rnews
}

test_spared_until_sent() {
	feeding_site
	exits 0 expire -v -n "$(day 29)"
	has '^1 spared, still queued for oak' out
	same "$(spool), $(overview a), $(marks a)" 'a/1, 1, 1 1'
	batcher
	has '<x@test>' sent
	expire -n "$(day 29)"
	same "$(spool)" ''
}

test_spared_after_a_failed_send() {
	feeding_site n
	echo 'oak 100000 - batcher nocomp false' >"$NEWSCTL/batchparms"
	exits 75 batcher
	expire -n "$(day 2)"
	same "$(spool)" a/1
}

test_spared_in_a_queue_that_c_news_left() {
	feeding_site F
	rm "$NEWSARTS/out.going/oak/togo" "$NEWSCTL/sys"
	echo "$NEWSARTS/a/1 99" >"$NEWSARTS/out.going/oak/togo.more"
	expire -n "$(day 2)"
	same "$(spool)" a/1
}

test_lost_after_the_bound() {
	feeding_site
	echo 'spare-days 5' >>"$NEWSCTL/news.conf"
	exits 0 expire -t -n "$(day 6)"
	has 'oak would lose a/1 <x@test>' err
	absent "$NEWSCTL/errlog"
	exits 0 expire -n "$(day 6)"
	has 'oak loses a/1 <x@test>: it has waited too long' err
	has 'oak lost 1 queued article$' "$NEWSCTL/errlog"
	same "$(spool)" ''
}

test_lost_at_the_purge_time() {
	feeding_site
	rules 'all x 1-3 -'
	expire -n "$(day 2)"
	same "$(spool)" a/1
	exits 0 expire -n "$(day 3.1)"
	has 'oak loses a/1' err
	same "$(spool)" ''
}

test_lost_when_the_disk_is_nearly_full() {
	feeding_site
	echo 'min-free 100' >"$NEWSCTL/news.conf"
	exits 0 expire -n "$(day 2)"
	has 'oak loses a/1 <x@test>: the disk is nearly full' err
	same "$(spool)" ''
}

test_not_called_lost_while_it_stays() {
	feeding_site
	rules "all x 1 $T/unmounted"
	exits 75 expire -n "$(day 40)"
	same "$(spool)" 'a/1 b/1'
	lacks 'oak los' err
}

test_bad_sys_spares_only_what_it_might_name() {
	feeding_site
	rules 'a x 1 -' 'b x 1-1 -'
	echo 'oak:all:Z:' >"$NEWSCTL/sys"
	exits 78 expire -n "$(day 2)"
	has 'sys:1' err
	same "$(spool)" a/1
	echo 'min-free 100' >"$NEWSCTL/news.conf"
	exits 78 expire -n "$(day 2)"
	same "$(spool)" ''
}

run_cases
