# nntpd where DNS fails, IPv6 is missing, or a certificate is unfit.
. tests/lib/test.sh
. tests/lib/rnews.sh
. tests/lib/nntpd.sh

# Put an nntpd on PATH whose system lacks IPv6, and whose DNS fails for `flaky'.
poor_network() {
	[ -z "${EMULATED-}" ] || skip 'the library would be preloaded into qemu'
	need cc
	cat >poor.c <<-'EOF'
		#define _GNU_SOURCE
		#include <dlfcn.h>
		#include <errno.h>
		#include <netdb.h>
		#include <stdio.h>
		#include <string.h>
		#define REAL(f) ((__typeof__(f) *)dlsym(RTLD_NEXT, #f))
		__attribute__((constructor)) static void
		announce(void)
		{
			fputs("preloaded\n", stderr);
		}
		int
		socket(int family, int type, int protocol)
		{
			errno = EAFNOSUPPORT;
			return family == AF_INET6 ? -1 : REAL(socket)(family, type, protocol);
		}
		int
		getaddrinfo(const char *host, const char *port, const struct addrinfo *hints,
		    struct addrinfo **list)
		{
			if (port == NULL)
				return strcmp(host, "flaky") == 0 ? EAI_AGAIN : EAI_NONAME;
			return REAL(getaddrinfo)(host, port, hints, list);
		}
	EOF
	mkdir poor
	printf '#!/bin/sh\nLD_PRELOAD="%s" exec "%s" "$@"\n' "$T/poor.so" "$B/bin/nntpd" >poor/nntpd
	chmod +x poor/nntpd
	PATH=$T/poor:$PATH
	{ cc -shared -fPIC -o poor.so poor.c -ldl && nntpd --version; } >probe 2>&1 &&
		grep -q preloaded probe || skip 'no library can be preloaded'
}

test_a_passing_dns_failure_means_later() {
	new_site here comp.a staff.pay
	poor_network
	access 'flaky - - oak'
	exits 0 nntpd </dev/null
	has '^400 ' out
	access 'any,!flaky all - -'
	exits 0 nntpd </dev/null
	has '^400 ' out
	access 'flaky all all oak' 'any comp - -'
	for command in 'IHAVE <a@b>' 'MODE STREAM' POST 'GROUP staff.pay'; do
		say 'GROUP comp.a' "$command" DATE
		codes '211 400'
	done
	access 'gone - - oak'
	exits 0 nntpd </dev/null
	has '^502 ' out
}

test_without_ipv6_the_other_ports_are_served() {
	new_site here comp.a
	poor_network
	serve -l '[::1]:0' -l 127.0.0.1:0
	talk 'GROUP comp.a'
	codes '200 211'
	has 'listen on \[::1\]:0: .*going on without it' nntpd.err
	exits 75 nntpd -l '[::1]:0' </dev/null
	has 'no address is left' err
}

test_mode_reader_agrees_with_capabilities() {
	new_site here
	access 'any - - oak'
	say CAPABILITIES 'MODE READER' DATE
	codes '101 502'
	lacks '^READER' said
	access 'any - all -'
	say CAPABILITIES 'MODE READER' DATE
	codes '101 200 111'
	has '^READER' said
}

test_a_renewed_key_is_taken_once_it_can_be_read() {
	need_users daemon
	new_site here
	use_tls
	chown -R daemon here
	serve -t 127.0.0.1:0
	mv trusted.pem old.pem
	certify
	chown 0:0 "$NEWSCTL/key.pem"
	chmod 640 "$NEWSCTL/key.pem"
	for try in 1 2; do
		printf '@tls\nDATE\n' | nntptalk -c old.pem "$TLS_AT" >"said$try"
	done
	same "$(lines "$NEWSCTL/errlog")" 1
	chgrp "$(id -g daemon)" "$NEWSCTL/key.pem"
	AT=$TLS_AT talk @tls DATE
	codes '200 111'
}

# issue DAYS: an authority signs a new certificate.  cert.pem has the chain.
issue() {
	days=$1
	set -- -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes
	echo subjectAltName=IP:127.0.0.1 >extensions
	{
		openssl req -x509 "$@" -subj /CN=authority -keyout ca.key -out ca.pem
		openssl req -new "$@" -subj /CN=here -keyout "$NEWSCTL/key.pem" |
			openssl x509 -req -CA ca.pem -CAkey ca.key -set_serial 2 -days "$days" \
			    -extfile extensions -out own.pem
	} 2>openssl.err || skip "openssl makes no certificate for $days days"
	cat own.pem ca.pem >"$NEWSCTL/cert.pem"
}

test_the_chain_is_sent_and_any_link_of_it_can_be_trusted() {
	new_site here
	use_tls
	issue 2
	serve -t 127.0.0.1:0
	for anchor in ca.pem own.pem; do
		cp $anchor trusted.pem
		AT=$TLS_AT talk @tls DATE
		codes '200 111'
	done
	openssl s_client -showcerts -connect "$TLS_AT" </dev/null >chain 2>&1
	same "$(grep -c 'BEGIN CERTIFICATE' chain)" 2
	issue 2
	printf '@tls\n' | exits 1 nntptalk -c trusted.pem "$TLS_AT"
	has 'cannot be trusted' err
}

test_a_certificate_that_has_run_out() {
	new_site here
	use_tls
	serve -t 127.0.0.1:0
	issue 0
	mkdir "$NEWSCTL/nntp.trust"
	cp own.pem "$NEWSCTL/nntp.trust/oak.pem"
	cp ca.pem "$NEWSCTL/nntp.trust/elm.crt"
	exits 0 newscheck
	has 'cert.pem: the certificate has run out' out
	has 'oak.pem: the certificate has run out' out
	has 'elm.crt: it is not used' out
	exits 1 newsstat -m
	has 'cert.pem: the certificate has run out' out
	AT=$TLS_AT talk @tls DATE
	codes '200 111'
}

run_cases
