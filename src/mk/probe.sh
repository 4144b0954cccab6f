# Finding libraries, for src/mk/configure and src/mk/deps.  The caller sets CC,
# CPPFLAGS, CFLAGS and LDFLAGS, and $probes to a folder for scratch files.
# shellcheck disable=SC2034,SC2154

# Where the BSDs and Homebrew keep libraries that are not part of the system.
: "${LOCAL_PREFIXES=/usr/local /usr/pkg /opt/homebrew}"

# links HEADER EXPRESSION FLAGS...
links() {
	printf '#include <%s>\nint main(void) { return %s; }\n' "$1" "$2" \
	    >"$probes/probe.c"
	shift 2
	$CC $CPPFLAGS $CFLAGS "$probes/probe.c" $LDFLAGS "$@" \
	    -o "$probes/probe" >>"$probes/probe.log" 2>&1
}

# Set LOCAL_CFLAGS and LOCAL_LIBS to reach the other libraries there.
# The system's headers still come first.
find_local() {
	LOCAL_CFLAGS='' LOCAL_LIBS=''
	for p in $LOCAL_PREFIXES; do
		for header in cmocka.h iconv.h libcanlock-3 libdeflate.h openssl; do
			[ -e "$p/include/$header" ] || continue
			LOCAL_CFLAGS="$LOCAL_CFLAGS -idirafter $p/include"
			LOCAL_LIBS="$LOCAL_LIBS -L$p/lib -Wl,-rpath,$p/lib"
			break
		done
	done
}

# Set DB_CFLAGS and DB_LIBS.  On the BSDs and macOS, plain <db.h> is the 1.85
# interface, which will not do.  The places are FreeBSD's (two), pkgsrc's,
# Homebrew's and OpenBSD's.
find_db() {
	call='db_create(0, 0, 0) + DB_CHKSUM'
	DB_CFLAGS='' DB_LIBS=-ldb
	links db.h "$call" -ldb && return
	for p in $LOCAL_PREFIXES; do
		for place in \
		    "$p/include/db5 $p/lib db-5.3" \
		    "$p/include/db5 $p/lib/db5 db" \
		    "$p/include/db5 $p/lib db5" \
		    "$p/opt/berkeley-db@5/include $p/opt/berkeley-db@5/lib db" \
		    "$p/include/db4 $p/lib/db4 db"; do
			set -- $place
			[ -f "$1/db.h" ] || continue
			DB_CFLAGS="-isystem $1" DB_LIBS="-L$2 -Wl,-rpath,$2 -l$3"
			links db.h "$call" $DB_CFLAGS $DB_LIBS && return
		done
	done
	return 1
}

find_compiler() {
	links stdio.h 0
}

find_zlib() {
	links zlib.h '!zlibVersion()' -lz
}

# Set CRYPT_LIBS.  Some systems have crypt(3) in the C library itself.
find_crypt() {
	for CRYPT_LIBS in -lcrypt ''; do
		links unistd.h '!crypt("", "")' $CRYPT_LIBS && return
	done
	return 1
}

# Set CRYPT_CFLAGS and CRYPT_LIBS.  Homebrew keeps it apart from macOS's own
# crypt(3), which knows only DES.
find_libxcrypt() {
	call='!crypt_gensalt(0, 0, 0, 0)'
	CRYPT_CFLAGS='' CRYPT_LIBS=-lcrypt
	links crypt.h "$call" -lcrypt && return
	for p in $LOCAL_PREFIXES; do
		p=$p/opt/libxcrypt
		CRYPT_CFLAGS=" -isystem $p/include" CRYPT_LIBS="-L$p/lib -Wl,-rpath,$p/lib -lcrypt"
		[ -d "$p" ] && links crypt.h "$call" $CRYPT_CFLAGS $CRYPT_LIBS && return
	done
	return 1
}

# These follow find_local.

# Set ICONV_LIBS.  On macOS and OpenBSD it is not in the C library.
find_iconv() {
	for ICONV_LIBS in '' -liconv; do
		links iconv.h '!iconv_open("", "")' $LOCAL_CFLAGS $LOCAL_LIBS $ICONV_LIBS && return
	done
	return 1
}

find_openssl() {
	links openssl/ssl.h 'SSL_read_ex(0, 0, 0, 0)' \
	    $LOCAL_CFLAGS $LOCAL_LIBS -lssl -lcrypto
}

find_canlock() {
	links libcanlock-3/canlock.h 'cl_verify_multi(0, "", "")' \
	    $LOCAL_CFLAGS $LOCAL_LIBS -lcanlock
}

find_libdeflate() {
	links libdeflate.h '(int)libdeflate_crc32(0, 0, 0)' \
	    $LOCAL_CFLAGS $LOCAL_LIBS -ldeflate
}

# find_package NAME HEADER EXPRESSION: add to SEARCH_CFLAGS and SEARCH_LIBS.
# Its headers count as the system's, so that our warnings pass them over.
find_package() {
	cflags=$(pkg-config --cflags "$1" 2>>"$probes/probe.log") &&
		libs=$(pkg-config --libs "$1") || return
	cflags=$(echo " $cflags" | sed 's/ -I/ -isystem /g')
	links "$2" "$3" $cflags $libs || return
	SEARCH_CFLAGS="${SEARCH_CFLAGS-}$cflags" SEARCH_LIBS="${SEARCH_LIBS-} $libs"
}

find_gmime() {
	find_package gmime-3.0 gmime/gmime.h '!g_mime_parser_options_new()'
}

find_sqlite() {
	find_package sqlite3 sqlite3.h 'sqlite3_sleep(SQLITE_FCNTL_RESERVE_BYTES)'
}

find_microhttpd() {
	find_package libmicrohttpd microhttpd.h '!MHD_get_version()'
}

find_cmocka() {
	links cmocka.h '(cmocka_set_test_filter(""), 0)' -include setjmp.h \
	    -include stdarg.h -include stddef.h -include stdint.h \
	    $LOCAL_CFLAGS $LOCAL_LIBS -lcmocka
}
