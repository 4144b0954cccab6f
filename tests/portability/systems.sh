# Where the libraries of other systems answer differently.  Each is imitated
# here, by a header or a function that is put before Linux's own.
. tests/lib/test.sh

# rebuilt SOURCE...: make ./program of these and the rest of libnews.
rebuilt() {
	# shellcheck disable=SC1091
	. "$B/flags"
	# shellcheck disable=SC2086 # lists of words
	(cd "$TOP" && $CC -I"$T" $FLAGS $CFLAGS "$@" "$B/libnews.a" $LIBS -o "$T/program")
}

# Make a newspasswd without libxcrypt's extras, whose crypt(3) knows only $KNOWN.
# Like the real ones, it then fails as $OTHERWISE says, or falls back on DES.
plain_crypt() {
	sed 's/GENSALT 1/GENSALT 0/' "$B/config.h" >config.h
	cat >shim.c <<-'END'
		#include <crypt.h>
		#include <stdlib.h>
		#include <string.h>
		char *
		crypt(const char *password, const char *setting)
		{
			static struct crypt_data data;
			static char des[] = "..bbbbbbbbbbb";
			const char *known = getenv("KNOWN"), *otherwise = getenv("OTHERWISE");

			if (strncmp(setting, known, strlen(known)) == 0)
				return crypt_r(password, setting, &data);
			if (otherwise != NULL && strcmp(otherwise, "DES") == 0)
				return memcpy(des, setting, 2);
			return getenv("OTHERWISE");
		}
	END
	rebuilt -include crypt.h src/tools/newspasswd.c src/libnews/nntp/passwd.c "$T/shim.c"
	new_site oak misc.test
}

# hashes_as START: and the hash must be one that fits the password.
hashes_as() {
	echo 'open sesame' | ./program jo
	hash=$(sed -n 's/^jo://p' "$NEWSCTL/nntp.passwd")
	case $hash in "$1"*) ;; *) fail "the hash is $hash" ;; esac
	printf 'AUTHINFO USER jo\r\nAUTHINFO PASS open sesame\r\n' | nntpd >out
	has '^281 ' out
}

test_passwords() {
	plain_crypt
	# shellcheck disable=SC2016 # FreeBSD, OpenBSD and NetBSD
	{
		(export KNOWN='$6$' && hashes_as '$6$rounds=100000$')
		(export KNOWN='$2b$' && hashes_as '$2b$11$')
		(export KNOWN='$2a$' OTHERWISE='*0' && hashes_as '$2a$11$')
		export KNOWN='$2b$'
	}
	cp "$NEWSCTL/nntp.passwd" before
	printf '%073d\n' 0 | exits 65 ./program jo
	has 'would ignore all of a password after 72 bytes' err
	# macOS, where DES can begin as bcrypt does.
	export KNOWN=none OTHERWISE=DES
	echo 'open sesame' | exits 75 ./program jo
	has 'cannot make a strong hash; install libxcrypt' err
	cmp before "$NEWSCTL/nntp.passwd"
}

test_libressl_without_the_option_against_renegotiation() {
	need_tls
	mkdir openssl
	cat >openssl/ssl.h <<-'END'
		#pragma GCC system_header
		#include_next <openssl/ssl.h>
		#undef SSL_OP_NO_RENEGOTIATION
		#undef SSL_OP_IGNORE_UNEXPECTED_EOF
		#define SSL_OP_NO_CLIENT_RENEGOTIATION 0x00020000L
	END
	rebuilt src/tools/nntpsend.c src/libnews/nntp/tls.c
}

# disk_has BLOCKS FREE AVAILABLE FILES AVAILABLE: print what we make of such a disk.
disk_has() {
	cat >shim.c <<-END
		#include <sys/statvfs.h>
		int
		statvfs(const char *path, struct statvfs *fs)
		{
			*fs = (struct statvfs){ .f_frsize = 4096, .f_blocks = $1, .f_bfree = $2,
				.f_bavail = (fsblkcnt_t)$3, .f_files = $4, .f_favail = (fsfilcnt_t)$5 };
			return path[0] == '\0';
		}
	END
	rebuilt "$T/use.c" "$T/shim.c"
	./program
}

test_free_space() {
	new_site oak misc.test
	cat >use.c <<-'END'
		#include <inttypes.h>
		#include <stdio.h>
		#include "news/site/disks.h"
		int
		main(void)
		{
			struct disk_space space = { 0 };
			struct error err;
			struct site site;

			if (site_open(&site, &err) == -1 || disks_space(&site, &space, &err) == -1)
				return 1;
			printf("full %d, free %" PRIu64 "\n", disks_nearly_full(&site, &err), space.free);
			site_close(&site);
			return 0;
		}
	END
	same "$(disk_has 1000 500 420 1000 500)" 'full 0, free 1720320'
	same "$(disk_has 1000 50 -30 1000 500)" 'full 1, free 0' "in root's reserve"
	same "$(disk_has 1000 500 420 1000 -1)" 'full 1, free 1720320' 'out of inodes'
	same "$(disk_has 1000 500 420 0x7fffffffffffffff 0x4000000000000000)" \
	    'full 0, free 1720320' 'with no limit on inodes'
}

# On macOS, that is: each file to the drive, and then the drive's cache once.
test_a_barrier_flushes_each_drive_once() {
	cat >use.c <<-'END'
		#include <stdio.h>
		#include <unistd.h>
		#include "news/base/barrier.h"
		int flush(int fd, int command, ...);
		int
		flush(int fd, int command, ...)
		{
			return puts(fd >= 0 && command == F_FULLFSYNC ? "flush" : "?") == EOF;
		}
		int
		fsync(int fd)
		{
			return puts(fd >= 0 ? "fsync" : "?") == EOF;
		}
		int
		main(int argc, char *argv[])
		{
			struct barrier *b = barrier_new(true);
			struct error err;
			struct dir d;

			if (dir_open(&d, NULL, ".", &err) == -1)
				return 1;
			while (--argc > 0)
				barrier_note(b, &d, argv[argc], CHANGE_TEXT);
			return barrier_wait(b, &err);
		}
	END
	sed 's/fcntl(fd, F_FULLFSYNC/flush(fd, F_FULLFSYNC/
	    s/^#include "config.h"/int flush(int, int, ...);\n&/' "$TOP/src/libnews/base/os.c" >os.c
	rebuilt -DF_FULLFSYNC=51 "$T/use.c" "$T/os.c"
	touch a b
	same "$(./program a b | xargs)" 'fsync fsync flush'
	same "$(./program a b /dev/null | xargs)" 'fsync fsync fsync flush flush' 'on two devices'
}

test_netbsd_without_a_locale_for_each_thread() {
	# shellcheck disable=SC1091
	. "$B/flags"
	# shellcheck disable=SC2086 # a list of words
	rebuilt -DWITHOUT_USELOCALE $SEARCH_CFLAGS "$TOP"/src/newsexport/*.c "$B/libnews.a" $SEARCH_LIBS
	new_site oak misc.test
	{
		ARTICLE_BODY=$(printf 'CAF\303\211!') article utf8 misc.test | framed
		ARTICLE_BODY=$(printf 'caf\351!') article latin misc.test | framed
		articles 2000 misc.test
	} | rnews
	same "$(./program -b "$(printf 'caf\303\251')" | grep -ac '^Message-ID: <utf8@')" 1
	same "$(./program -b 'caf.!' | grep -ac '^Message-ID')" 2
}

run_cases
