# src/mk/configure finds libraries where the BSDs and Homebrew put them.  The
# layouts are mocks: a header and a library of one function.
. tests/lib/test.sh

# mock_db INCLUDE LIBRARY: the function's name is one that no real library has.
mock_db() {
	mkdir -p "prefix/$1" "$(dirname "prefix/$2")"
	cat >"prefix/$1/db.h" <<END
#define DB_CHKSUM 8
#define db_create mock_db_create
int db_create(void *, void *, int);
END
	echo 'int mock_db_create(void *a, void *b, int c) { return 53; }' >db.c
	$CC -shared -fPIC db.c -o "prefix/$2"
}

# As on those systems, plain <db.h> is the 1.85 interface.
configure() {
	mkdir -p base build
	echo 'void *dbopen(const char *, int, int, int, const void *);' >base/db.h
	export C_INCLUDE_PATH="$T/base"
	(cd "$TOP" && LOCAL_PREFIXES="$T/nothing $T/prefix" B=$T/build sh src/mk/configure)
}

# The flags that it chose must build a program that finds the mock when run.
found_in() {
	mock_db "$@"
	configure
	printf '#include <db.h>\nint main(void) { return db_create(0, 0, 0); }\n' >use.c
	# shellcheck disable=SC1091
	. build/flags
	# shellcheck disable=SC2086
	$CC $FLAGS use.c $LIBS -o use
	exits 53 ./use
}

test_freebsd() {
	found_in include/db5 lib/libdb-5.3.so
}

test_freebsd_subfolder() {
	found_in include/db5 lib/db5/libdb.so
}

test_pkgsrc() {
	found_in include/db5 lib/libdb5.so
}

test_homebrew() {
	found_in opt/berkeley-db@5/include opt/berkeley-db@5/lib/libdb.so
}

test_openbsd() {
	found_in include/db4 lib/db4/libdb.so
}

test_the_old_interface_alone_is_refused() {
	exits 1 configure
	has "Berkeley DB 5.3 was not found; run 'make deps'" err
}

# mock_library INCLUDE/HEADER LIBRARY DECLARATION: its function is mock_it().
mock_library() {
	mkdir -p "$(dirname "prefix/$1")" "$(dirname "prefix/$2")"
	printf '%s\n' "$3" >"prefix/$1"
	echo 'char *mock_it(void) { return ""; }' >mock.c
	$CC -shared -fPIC mock.c -o "prefix/$2"
}

# links_mock HEADER EXPRESSION: the flags must lead there, and to its library.
links_mock() {
	found_in include/db5 lib/libdb-5.3.so
	printf '#include <%s>\nint main(void) { return %s != mock_it(); }\n' "$1" "$2" >use.c
	# shellcheck disable=SC2086
	$CC $FLAGS use.c $LIBS -o use
	exits 0 ./use
}

# As on macOS and OpenBSD.  The header has to hide glibc's.
test_iconv_as_a_library() {
	mock_library include/iconv.h lib/libiconv.so 'char *mock_it(void);
#define iconv_open(to, from) mock_it()'
	mkdir base
	cp prefix/include/iconv.h base
	links_mock iconv.h 'iconv_open("", "")'
}

test_libxcrypt_from_homebrew() {
	mock_library opt/libxcrypt/include/crypt.h opt/libxcrypt/lib/libcrypt.so 'char *mock_it(void);
#define crypt_gensalt(a, b, c, d) mock_it()'
	mkdir base
	echo '#error "macOS has none"' >base/crypt.h
	links_mock crypt.h 'crypt_gensalt(0, 0, 0, 0)'
	has 'NEWS_GENSALT 1' build/config.h
}

run_cases
