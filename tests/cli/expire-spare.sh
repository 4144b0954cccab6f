# expire: articles that a feed has not been sent yet.
. tests/lib/expire.sh

# A site with a/1 queued for oak, and b/1 queued for nobody.
feeding_site() {
	new_site fir a b
	printf 'ME:all\noak:a:%s:\n' "${1:-f}" >"$NEWSCTL/sys"
	echo "oak 100000 - batcher nocomp cat >>$T/sent" >"$NEWSCTL/batchparms"
	echo 'min-free 0' | set_conf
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
	echo 'min-free 100' | set_conf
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
	echo 'min-free 100' | set_conf
	exits 78 expire -n "$(day 2)"
	same "$(spool)" ''
}

test_a_cross_post_is_spared_while_it_stays_in_any_group() {
	feeding_site
	batcher
	echo 'oak:b:f:' >"$NEWSCTL/sys"
	article both b,a | rnews
	rules 'a x 1-1-1 -' 'all x 100 -'
	exits 0 expire -n "$(day 50)"
	same "$(cat err)" ''
	batcher
	has '<both@test>' sent
	expire -n "$(day 50)"
	same "$(spool)" 'b/1 b/2'
}

test_a_symbolic_link_outlives_the_first() { # on files
	new_site fir a b c
	article x a,b,c | rnews
	cp "$NEWSARTS/a/1" whole
	touch -t 202001020304 "$NEWSARTS/a/1" old
	ln -sf ../a/1 "$NEWSARTS/b/1"
	ln -sf "$NEWSARTS/b/1" "$NEWSARTS/c/1"
	rules 'c x 100 -' 'all x 1 -'
	exits 0 expire -t -n "$(day 2)"
	[ -L "$NEWSARTS/c/1" ] || fail 'a dry run changed the spool'
	mkdir "$NEWSARTS/c/1.new"
	exits 75 expire -n "$(day 2)"
	has '1 cross-post kept' err
	present "$NEWSARTS/a/1"
	rmdir "$NEWSARTS/c/1.new"
	exits 0 expire -n "$(day 2)"
	same "$(spool)" c/1
	cmp whole "$NEWSARTS/c/1"
	same "$(find "$NEWSARTS/c/1" -newer old)" '' 'a new time of arrival'
	exits 0 newscheck
}

test_a_local_post_is_never_lost() {
	for feed in f: F: n: I: F:elsewhere ':false'; do
		rm -rf fir
		new_site fir a b
		echo "oak:all/all:$feed" >"$NEWSCTL/sys"
		printf '%s\n' 'min-free 100' 'spare-days 0' | set_conf
		rules 'all x 1-1-1 -'
		echo 'The only copy.' | inews -n a,b -t mine -f jo@example.org
		article x a | rnews
		exits 0 expire -n "$(day 400)"
		has 'oak loses a/2 <x@test>' err
		same "$(spool)" a/1 "with $feed"
	done
	echo 'oak:all:Z:' >"$NEWSCTL/sys"
	exits 78 expire -n "$(day 400)"
	same "$(spool)" a/1
	echo 'oak:all/all::false' >"$NEWSCTL/sys"
	batcher -d oak
	expire -n "$(day 400)"
	same "$(spool)" ''
}

test_spared_in_a_queue_of_ids() {
	feeding_site I
	expire -n "$(day 2)"
	same "$(spool)" a/1
}

test_only_the_disk_that_is_full_loses_queued_news() { # on files
	new_site fir a b
	small_disk "$NEWSARTS/b" 1m
	echo 'oak:all:f:' >"$NEWSCTL/sys"
	echo 'min-free 1' | set_conf
	rules 'all x 1 -'
	for group in a b; do article $group $group | rnews; done
	exits 0 newsstat -m
	fill "$NEWSARTS/b"
	exits 1 newsstat -m
	has 'less than 1% free' out
	exits 0 expire -n "$(day 2)"
	has 'oak loses b/1 <b@test>: the disk is nearly full' err
	same "$(spool)" a/1
}

run_cases files packs
