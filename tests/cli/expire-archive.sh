# expire: archiving.
. tests/lib/expire.sh

test_tree_flat_and_default() {
	new_site fir a.one b c
	mkdir tree flat default
	rules "a x 0 $T/tree" "b x 0 =$T/flat" 'c x 0 @'
	article x a.one,b,c | rnews
	cp "$(as_spool)/b/1" text
	exits 0 expire -a default
	for copy in tree/a/one/1 flat/1 default/c/1; do cmp text $copy; done
	same "$(spool)" ''
}

test_nothing_is_overwritten() {
	new_site fir a b
	mkdir -p old/1.1
	echo earlier >old/1
	rules "all x 0 =$T/old"
	article x a | rnews
	article y b | rnews
	exits 0 expire
	same "$(cat old/1)" earlier
	has '<x@test>' old/1.2
	has '<y@test>' old/1.3
}

test_what_a_crash_left_is_completed() {
	new_site fir a
	mkdir -p old/a
	rules "all x 0 $T/old"
	articles 3 a | rnews
	cat "$(as_spool)"/a/[123] >texts
	head -c 40 "$(as_spool)/a/1" >old/a/1
	ln "$(as_spool)/a/2" old/a/2
	: >old/a/3
	exits 0 expire
	cat old/a/* | cmp - texts
}

test_a_missing_archive_holds_only_its_own() {
	new_site fir a b
	rules "a x 0 $T/old" 'all x 0 -'
	article x a,b | rnews
	exits 75 expire
	has 'explist:1: 1 kept, for want of an archive copy' err "$NEWSCTL/errlog"
	same "$(spool), $(overview a)" 'a/1, 1'
	absent old
	mkdir old
	exits 0 expire
	present old/a/1
}

test_across_file_systems() {
	small_disk "$T/old" 1m
	new_site fir a b
	rules "all x 0 $T/old"
	articles 30 a,b | rnews
	cat "$(as_spool)"/[ab]/* >texts
	exits 0 expire
	cat old/[ab]/* | cmp - texts
	same "$(spool)" ''
}

test_a_full_archive_loses_nothing() {
	small_disk "$T/old" 64k
	new_site fir a
	rules "all x 0 $T/old"
	articles 40 a | rnews
	cat "$(as_spool)"/a/* | sort >texts
	exits 75 expire
	has 'kept, for want of an archive copy.*No space' err
	present old/a/1 "$NEWSARTS/a/40"
	cat old/a/* "$(as_spool)"/a/* | sort | cmp - texts
	exits 0 newscheck
}

test_no_archive_lies_in_the_spool() {
	new_site fir a
	article x a | rnews
	mkdir -p "$NEWSARTS/old/1990" disk/news/old
	ln -s "$NEWSARTS/old" way-in
	ln -s "$T/disk/news" "$NEWSARTS/old/away"
	for place in "$NEWSARTS/old/1990" "$T/way-in" way-in/1990 disk/news/old \
	    fir/ctl/../arts/in.coming; do
		for form in @ =@; do
			rules "all x 0 $form"
			exits 78 expire -a "$place"
			has 'explist:1: .* is in the spool' err
		done
	done
	same "$(spool)" a/1
	exits 0 expire -a disk
	present disk/1
}

test_no_copy_lands_in_the_spool() {
	new_site fir arts.a b c
	for group in arts.a b c; do article $group $group | rnews; done
	ln -s "$NEWSARTS/in.coming" fir/b
	rules "all x 0 $T/fir"
	exits 78 expire
	has '2 kept.* is in the spool' err
	same "$(spool)" 'arts/a/1 b/1'
	absent "$NEWSARTS/a/1" "$NEWSARTS/in.coming/1"
	present fir/c/1
}

run_cases files packs
