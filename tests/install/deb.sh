# The Debian package, installed by dpkg in a root folder of the test's own.
. tests/install/common.sh

# That root has no libc of its own, so apt is asked about dependencies instead.
our_dpkg() {
	dpkg --root="$T/root" --log="$T/dpkg.log" --force-not-root --force-depends \
	    --path-include='*' "$@"
}

# mock_package NAME
mock_package() {
	mkdir -p "$1/DEBIAN"
	printf '%s\n' "Package: $1" 'Version: 1' 'Architecture: all' \
	    'Maintainer: none <none@example.org>' 'Description: a mock' \
	    >"$1/DEBIAN/control"
	dpkg-deb --build "$1"
}

test_install_use_and_purge() {
	need dpkg dpkg-shlibdeps apt-get
	unpack_tarball source
	make -j 2 CFLAGS=-O0 deb
	mv build/tidings_*.deb "$T/tidings.deb"
	[ ! -f "$B/bin/newsindex" ] || mv build/tidings-search_*.deb "$T/search.deb"
	cd "$T" || exit
	rm -rf source
	dpkg-deb -f tidings.deb Depends >depends
	has 'libdb5\.3.*zlib1g' depends
	lacks 'gmime|glib|sqlite|microhttpd' depends
	apt-get --simulate --no-install-recommends install ./tidings.deb

	mkdir -p root/var/lib/dpkg
	for inn in inn inn2 inn2-inews; do
		mock_package $inn
		our_dpkg -i $inn.deb
		exits 1 our_dpkg -i tidings.deb
		has "tidings conflicts with $inn" err
		our_dpkg --purge $inn
	done

	our_dpkg -i tidings.deb
	is_whole root/usr
	export NEWSCTL="$T/root/etc/news" NEWSARTS="$T/root/var/spool/news"
	files_news root/usr "$NEWSARTS"
	absent root/usr/bin/newsindex
	if [ -f search.deb ]; then
		exits 0 root/usr/bin/newsexport -f ids -b tomatoes
		has 'decodes no MIME' err
		our_dpkg -i search.deb
		root/usr/bin/newsexport -f ids -b tomatoes 2>&1 | cmp - out
		is_whole root/usr
		root/usr/bin/newsindex
		root/usr/bin/newsfind tomatoes
		our_dpkg --purge tidings-search
	fi
	find "$NEWSCTL" "$NEWSARTS" -type f -exec cksum {} + >before
	our_dpkg --remove tidings
	our_dpkg --purge tidings
	absent root/usr/bin/rnews
	find "$NEWSCTL" "$NEWSARTS" -type f -exec cksum {} + | cmp before -
}

run_cases
