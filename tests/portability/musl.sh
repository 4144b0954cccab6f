# A build against musl's headers and C library, and the shell tests on it.  The
# other libraries are Debian's, made for glibc.  Its cmocka needs glibc's loader,
# so the unit tests are only built.
. tests/lib/test.sh

# What they call in glibc, and musl lacks.  Our own code uses none of it.
glibc_calls() {
	cat <<-'EOF'
		#include <stdarg.h>
		#include <stdio.h>
		#include <string.h>
		#include <sys/random.h>
		#define PASS(call) { va_list a; va_start(a, f); int n = call; va_end(a); return n; }
		typedef const char *text;
		int __fprintf_chk(FILE *o, int x, text f, ...) PASS(vfprintf(o, f, a))
		int __sprintf_chk(char *s, int x, size_t y, text f, ...) PASS(vsprintf(s, f, a))
		int __snprintf_chk(char *s, size_t z, int x, size_t y, text f, ...) PASS(vsnprintf(s, z, f, a))
		int __vfprintf_chk(FILE *o, int x, text f, va_list a) { return vfprintf(o, f, a); }
		int __vsnprintf_chk(char *s, size_t z, int x, size_t y, text f, va_list a) { return vsnprintf(s, z, f, a); }
		void *__memcpy_chk(void *to, const void *from, size_t z) { return memcpy(to, from, z); }
		char *__strcat_chk(char *to, text from) { return strcat(to, from); }
		char *__strcpy_chk(char *to, text from) { return strcpy(to, from); }
		long __fdelt_chk(long fd) { return fd / (8 * sizeof fd); }
		void __explicit_bzero_chk(void *p, size_t z) { memset(p, 0, z); }
		void arc4random_buf(void *p, size_t z) { getrandom(p, z, 0); }
	EOF
}

test_build_and_run() {
	need musl-gcc
	musl=$B/musl
	mkdir -p "$musl/include" "$musl/lib"
	for header in db.h zlib.h zconf.h cmocka.h; do
		ln -sf "/usr/include/$header" "$musl/include"
	done
	for library in libdb.a libz.a libcrypt.a libcmocka.so; do
		ln -sf "$(gcc -print-file-name=$library)" "$musl/lib"
	done
	glibc_calls | musl-gcc -fno-builtin -x c -c -o "$musl/glibc.o" -
	cd "$TOP" || exit
	make -j 2 B="$musl/build" CC=musl-gcc CFLAGS='-O1 -Werror' CANLOCK=no TLS=no SEARCH=no \
	    CPPFLAGS="-isystem $musl/include" \
	    LDFLAGS="-L$musl/lib -Wl,--allow-shlib-undefined $musl/glibc.o" \
	    test-programs >/dev/null
	has ld-musl "$musl/build/bin/rnews"
	B=$musl/build sh tests/run tests/cli/*.sh
}

run_cases
