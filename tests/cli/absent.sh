# A disk that is away is not a disk whose articles have gone.
. tests/lib/expire.sh

# There is work for every program: a queue, an article that is due, a cancel.
busy_site() {
	mkdir sent
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
	echo "/default/ 1M - batcher nocomp viadir $T/sent" >"$NEWSCTL/batchparms"
	printf '%s\n' 'spare-days 0' 'cancels all' >>"$NEWSCTL/news.conf"
	rules 'all x 0 -'
	articles 3 a.b | rnews
	article new a.b >new
	echo hello >body
}

# A takedown is recorded first, so that it holds even if it cannot be finished.
NOTES='log$\|togo\|takedowns'

all_wait() {
	snapshot | grep -v "$NOTES" >before
	for command in 'rnews new' 'rnews -i new' batcher expire 'expire -x a1@test' \
	    mkhistory 'newscheck -r' newscheck 'inews -n a.b -t test'; do
		# shellcheck disable=SC2086
		exits 75 $command <body
		has 'mount it' err
	done
	snapshot | grep -v "$NOTES" | cmp - before
}

# The directory of NEWSARTS that has the articles of a.b.
top() {
	[ "$STORE" = packs ] && echo "$NEWSARTS/packs.d" || echo "$NEWSARTS/a"
}

all_carry_on() {
	exits 0 rnews new
	exits 0 batcher
	same "$(cat sent/* | grep -c '^Message-ID')" 4
	exits 0 newscheck
}

test_the_spool_is_not_mounted() {
	new_site fir a.b
	busy_site
	mv "$NEWSARTS" away
	exits 75 batcher
	# A package may leave directories on the mount point.
	mkdir -p "$NEWSARTS/in.coming"
	all_wait
	exits 75 rnews -U
	rmdir "$NEWSARTS/in.coming" "$NEWSARTS"
	mv away "$NEWSARTS"
	all_carry_on
}

test_a_new_site_knows_its_spool() {
	use_site fir
	newsinit fir >/dev/null
	mv "$NEWSARTS" away
	mkdir "$NEWSARTS"
	article x junk | exits 75 rnews
	same "$(ls -A "$NEWSARTS")" ''
}

test_a_spool_from_before_the_markers() {
	new_site fir a.b
	busy_site
	rm "$NEWSCTL/disks" "$NEWSARTS/.mounted"
	mv "$NEWSARTS" away
	mkdir "$NEWSARTS"
	all_wait
	rmdir "$NEWSARTS"
	mv away "$NEWSARTS"
	all_carry_on
	present "$NEWSARTS/.mounted"
}

test_a_spool_that_is_lost_for_good() {
	new_site fir a.b
	busy_site
	rm -r "$NEWSARTS"
	mkdir "$NEWSARTS"
	exits 75 rnews new
	has "make an empty file $NEWSARTS/.mounted" err
	: >"$NEWSARTS/.mounted"
	exits 0 newscheck -r
	exits 0 rnews new
	same "$(spool)" a/b/4
}

test_a_link_to_a_bare_mount_point() {
	new_site fir a.b
	mkdir disk "$NEWSARTS/a"
	ln -s "$T/disk" "$(top)$([ "$STORE" = packs ] || echo /b)"
	busy_site
	mv disk away
	mkdir disk
	all_wait
	rmdir disk
	mv away disk
	all_carry_on
}

# Nothing has been filed there since it moved, so the site has not noted it.
test_a_new_link_that_leads_nowhere() {
	new_site fir a.b
	busy_site
	mv "$(top)" away
	ln -s "$T/disk" "$(top)"
	all_wait
	mv away disk
	all_carry_on
}

test_mkhistory_does_not_pass_over_a_dead_link() { # on files
	new_site fir a.b c.d
	articles 2 a.b | rnews
	articles 2 c.d c | rnews
	rm "$NEWSCTL"/history*
	mv "$NEWSARTS/c" away
	ln -s "$T/disk" "$NEWSARTS/c"
	exits 75 mkhistory
	has 'arts/c leads nowhere' err
	mv away disk
	exits 0 mkhistory
	same "$(lines "$NEWSCTL/history")" 4
}

test_nothing_is_logged_in_a_bare_control_directory() {
	new_site fir a.b
	rm "$NEWSCTL"/*
	exits 78 expire
	article a a.b | exits 75 rnews
	same "$(ls -A "$NEWSCTL")" ''
}

test_a_hierarchy_that_is_a_mount_point() {
	small_disk "$T/disk" 16m
	new_site fir a.b
	mkdir "$(top)"
	mount --bind disk "$(top)"
	at_exit "umount '$(top)'"
	busy_site
	umount "$(top)"
	all_wait
	mount --bind disk "$(top)"
	all_carry_on
}

test_removing_the_link_gives_the_disk_up() {
	new_site fir a.b
	mkdir disk
	ln -s "$T/disk" "$(top)"
	busy_site
	rm -r disk "$(top)"
	exits 0 newscheck -r
	exits 0 rnews new
	article newer a.b | exits 0 rnews
	same "$(spool)" 'a/b/4 a/b/5'
}

test_queues_and_settings_on_a_disk_that_is_away() {
	new_site fir a.b
	busy_site
	echo 'spare-days 9' >>"$NEWSCTL/news.conf"
	mv "$NEWSARTS/out.going" away
	ln -s "$T/disk" "$NEWSARTS/out.going"
	exits 75 expire
	exits 75 rnews new
	mv away disk
	mv "$NEWSCTL/sys" away
	ln -s "$T/sys" "$NEWSCTL/sys"
	exits 75 rnews new
	mv away sys
	all_carry_on
}

run_cases files packs
