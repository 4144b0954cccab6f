# The commands of the README and the guides, run as they are written.
. tests/lib/test.sh

# Stand where a new user does: in a built tree, with an empty home.
new_user() {
	mkdir home tree tree/build
	ln -s "$B/bin" tree/build/bin
	ln -s "$TOP/doc" tree/doc
	export HOME="$T/home"
	cd tree || exit
}

configure() {
	for configure_step in groups sys explist check; do
		step doc/setup.md $configure_step
	done
}

# findings FILE: what newscheck said there of the site, rather than of the build.
findings() {
	grep -E '^(warning|damage):' "$1" | grep -v 'this build lacks libcanlock' || :
}

# What doc/setup.md says of the site that it has made.
check_configured() {
	has '^Path: fir!' "$NEWSARTS/comp/lang/c/1"
	has '^fir\.announce .* m$' "$NEWSCTL/active"
	absent "$NEWSARTS/out.going/oak/togo"
	{
		article fed comp.lang.c | framed
		article ours fir.announce 'Approved: boss@example.org' | framed
		article unwanted rec.pets | framed
		ARTICLE_DATE='1 Jan 2020 00:00 GMT' article old comp.lang.c | framed
	} >"$T/batch"
	exits 0 rnews -v "$T/batch"
	has '2 filed, 0 junked, 0 duplicate, 1 unwanted, 1 set aside' "$T/out"
	same "$(cut -d ' ' -f 1 "$NEWSARTS/out.going/oak/togo")" comp/lang/c/2
	exits 0 expire -n $(($(date +%s) + 15 * 86400))
	absent "$NEWSARTS/comp/lang/c/1"
	present "$NEWSARTS/fir/announce/1"
	exits 0 newscheck
}

test_readme_makes_a_site() {
	new_user
	step README.md site >"$T/said"
	has '3 filed, 2 junked, 1 duplicate' "$T/said"
	has '^fir since .* 5 filed' "$T/said"
	present "$HOME/news/spool/example/uucp/3" "$HOME/news/spool/junk/2"
	exits 0 newscheck
}

test_setup_from_nothing() {
	new_user
	step doc/setup.md make
	configure >"$T/said"
	same "$(findings "$T/said")" '' 'what newscheck says'
	check_configured
}

test_setup_after_the_readme() {
	new_user
	step README.md site
	configure
	check_configured
}

# On Debian, slrn keeps its own files in /etc/news.
test_root_may_write_the_settings() {
	need_root
	export NEWSCTL="$T/ctl" NEWSARTS="$T/arts"
	mkdir ctl
	echo news.example.org | tee ctl/server >ctl/slrn.rc
	newsinit -o nobody fir
	configure
	exits 0 newscheck
	same "$(findings "$T/out")" '' 'what newscheck says'
	chmod 600 ctl/server
	chown 0 ctl/log
	newscheck >out || :
	has "does not belong to the site's owner .2 in all" out
}

test_rnews_without_a_site_says_what_to_do() {
	export NEWSCTL="$T/ctl" NEWSARTS="$T/arts"
	exits 75 rnews "$TOP/doc/demo/batch"
	has 'set NEWSCTL.*make a site with newsinit' err
}

test_changing_the_store() {
	new_user
	step README.md site
	newsexport | sort >"$T/before"
	step doc/stores.md convert
	absent "$NEWSARTS/example"
	newsexport | sort | cmp - "$T/before"
}

test_backup_and_restore() {
	need flock tar
	new_user
	step doc/setup.md make
	configure
	article before comp.lang.c,fir.announce 'Approved: boss@example.org' | rnews
	: >news.tar.gz
	step doc/running.md backup
	same "$(find news.tar.gz -perm 600)" news.tar.gz 'the private backup'
	article after comp.lang.c | rnews
	mv "$HOME/news" "$HOME/lost"
	step doc/running.md restore

	same "$(find "$NEWSARTS" -type f -links 2 | wc -l | tr -d ' ')" 2 'hard links'
	has '^comp/lang/c/2 ' "$NEWSARTS/out.going/oak/togo"
	cmp "$HOME/lost/ctl/secret" "$NEWSCTL/secret"
	{
		article before comp.lang.c | framed
		article after comp.lang.c | framed
	} >"$T/batch"
	exits 0 rnews -v "$T/batch"
	has '1 filed, 0 junked, 1 duplicate' "$T/out"
	# Its number at the site that was lost is not given out again.
	has '^<after@test>.*comp.lang.c/100[0-9]{3}$' "$NEWSCTL/history"
	exits 0 newscheck
	same "$(findings "$T/out")" '' 'what newscheck says'
}

test_a_backup_holds_what_is_linked() {
	need flock tar realpath
	find . -maxdepth 0 -xtype d >/dev/null 2>&1 || skip 'no GNU find'
	new_site here comp.a comp.b.c
	mkdir -p disks/1 "disks/2 b" disks/3 disks/4/posts private
	rmdir "$NEWSARTS"
	ln -s "$T/disks/1" "$NEWSARTS"
	ln -s "../2 b" "$NEWSARTS/comp"
	ln -s "$T/disks/3" "$NEWSARTS/comp/b"
	ln -s "$T/disks/4" "$NEWSARTS/in.coming"
	ln -s "$T/private" "$NEWSARTS/in.coming/posts/planted"
	echo 'oak:all:f:' >disks/sys
	ln -s "$T/disks/sys" "$NEWSCTL/sys"
	article one comp.a,comp.b.c | rnews
	step doc/running.md backup
	tar -tPf news.tar.gz >listed
	lacks /private listed
	mkdir lost
	mv here disks lost
	step doc/running.md restore
	diff -r lost/disks/3 disks/3
	cmp lost/disks/sys "$NEWSCTL/sys"
	has '<one@test>' "disks/2 b/a/1"
	mv disks/3 disks/away
	! (step doc/running.md backup) || fail 'a disk was left out unseen'
}

run_cases
