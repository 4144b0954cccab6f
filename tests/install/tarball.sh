# From the tarball, with the site's directories compiled in.
. tests/install/common.sh

test_install_use_and_uninstall() {
	unpack_tarball 'a path with blanks'
	absent .git build
	prefix="$T/my programs"
	set -- CFLAGS=-O0 PREFIX="$prefix" SITE_CTL="$T/ctl" SITE_ARTS="$T/arts"
	(umask 077 && make -j 2 "$@" install >/dev/null)
	make "$@" demo >"$T/demo"
	has 'both sites sound' "$T/demo"
	make dist
	make clean
	absent build

	is_whole "$prefix"
	files_news "$prefix" "$T/arts"
	examples=$prefix/share/doc/tidings/examples
	has "^PATH=$prefix/bin:" "$examples/crontab"
	has "^$T/ctl/log " "$examples/logrotate"
	lacks '/etc/news|/var/spool/news' "$prefix"/share/man/*/* "$examples"/systemd/*
	lacks '/etc/news|/usr/local/bin' "$examples"/launchd/* "$examples"/rc.d/* "$examples"/openbsd/*

	echo mine >"$prefix/bin/other"
	make "$@" uninstall
	same "$(find "$prefix" -type f)" "$prefix/bin/other" 'files left'
	absent "$prefix/share/doc/tidings"
	present "$T/ctl/history" "$T/arts/example/uucp/1"
}

test_a_build_folder_with_blanks_is_refused() {
	unpack_tarball source
	exits 2 make B="$T/my build"
	has 'cannot build in .*make B=' "$T/err"
}

run_cases
