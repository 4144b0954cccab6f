# Tidings, for GNU and BSD make.  The two share no way to list sources or to
# build in another folder, so src/mk/configure writes the rules to $(B)/rules.mk.

VERSION =	2.0.0

# Where things go; the last three are compiled into the programs.
PREFIX =	/usr/local
SITE_CTL =	/etc/news
SITE_ARTS =	/var/spool/news
HELPER_PATH =	/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/usr/pkg/bin:/opt/homebrew/bin

B =		build
CFLAGS =	-O2 -g
# Given DESTDIR, some BSD makes would otherwise seek the system's headers there.
CPPFLAGS =
LDFLAGS =
# PORTABLE=yes makes no Linux-only call; CANLOCK=no leaves libcanlock out,
# TLS=no OpenSSL, LIBDEFLATE=no libdeflate, and SEARCH=no search and the web.
PORTABLE =	no
CANLOCK =	auto
TLS =		auto
LIBDEFLATE =	auto
SEARCH =	auto

# These come from the command line alone, never from the environment.
BATCH =
KEEP =
QUICK =
TESTS =
CASES =
SOAK_SECONDS =	1800

SETTINGS =	B="$$(mkdir -p '$(B)' && cd '$(B)' && pwd)" VERSION='$(VERSION)' \
		CC='$(CC)' AR='$(AR)' CFLAGS='$(CFLAGS)' CPPFLAGS='$(CPPFLAGS)' \
		LDFLAGS='$(LDFLAGS)' PORTABLE='$(PORTABLE)' CANLOCK='$(CANLOCK)' \
		TLS='$(TLS)' LIBDEFLATE='$(LIBDEFLATE)' SEARCH='$(SEARCH)' \
		PREFIX='$(PREFIX)' DESTDIR='$(DESTDIR)' SITE_CTL='$(SITE_CTL)' \
		SITE_ARTS='$(SITE_ARTS)' HELPER_PATH='$(HELPER_PATH)'
RUN =		env $(SETTINGS) sh
# Two makes in one folder take turns, where flock(1) is there and works.
ALONE =		$$(flock '$(B)/lock' true 2>/dev/null && echo flock '$(B)/lock')
DEPS =		env CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' LDFLAGS='$(LDFLAGS)' sh src/mk/deps

all: configure
	@$(ALONE) $(MAKE) -s -f '$(B)/rules.mk' programs

configure:
	@$(RUN) src/mk/configure

test-programs bench-programs: all
	@$(ALONE) $(MAKE) -s -f '$(B)/rules.mk' $@

deps:
	@$(DEPS) build

demo: all
	@KEEP='$(KEEP)' $(RUN) doc/demo/run '$(BATCH)'

test: test-programs
	@$(RUN) tests/run $(TESTS)

lint:
	@$(DEPS) build lint
	@$(RUN) src/mk/configure
	@QUICK='$(QUICK)' $(RUN) src/mk/lint

bench: bench-programs
	@$(DEPS) bench
	@$(RUN) bench/run $(CASES)

compat interop readers: test-programs
	@$(RUN) tests/$@/run $(TESTS)

faults: test-programs
	@$(RUN) tests/faults/run '$(TESTS)'

soak: all
	@SOAK_SECONDS='$(SOAK_SECONDS)' $(RUN) tests/soak/run $(TESTS)

fuzz:
	@$(RUN) tests/fuzz/run $(TESTS)

coverage:
	@KEEP='$(KEEP)' MAKE='$(MAKE)' $(RUN) tests/coverage/run $(TESTS)

portability: all
	@$(RUN) tests/portability/run $(TESTS)

install-test:
	@$(DEPS) install
	@$(RUN) tests/install/run $(TESTS)

release-check:
	@sh .ci/run release

install: all
	@$(RUN) src/mk/install install

uninstall:
	@$(RUN) src/mk/install uninstall

dist:
	@$(RUN) src/mk/dist

deb:
	@MAKE='$(MAKE)' $(RUN) src/mk/deb

clean:
	rm -rf '$(B)'

# Goals run in the order given, as `make deps test' needs; -j still reaches
# the compiler through rules.mk.
.NOTPARALLEL:
.PHONY: all configure test-programs bench-programs deps demo test lint bench interop \
	compat faults soak readers fuzz coverage portability install-test \
	release-check install uninstall dist deb clean
