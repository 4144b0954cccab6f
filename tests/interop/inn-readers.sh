#!/bin/sh
# Over generated readers.conf files, nntpd allows nothing that nnrpd does not;
# and where newsmigrate has no remark, it allows all that nnrpd does.
# SEEDS="$(seq 500)" tries more of them.
. tests/lib/test.sh
. tests/lib/inn.sh
. tests/lib/nntpd.sh

NAMES='open.a open.b staff.pay local.talk open.junked'
CLIENTS='127.0.0.1 127.0.0.9 127.1.2.3'
# cat gets a password only after the move.
USERS='- ann bob cat'

# readers_conf SEED: every other one keeps to what can be converted exactly.
readers_conf() {
	awk -v seed="$1" -v etc="$FIR/etc" '
	function any(list, v) { return v[int(rand() * split(list, v, " ")) + 1] }
	function list(items, s) {
		for (s = any(items); rand() < 0.45; )
			s = s separator[any("1 1 2 3 4")] (rand() < 0.4 ? "!" : "") any(items)
		return s
	}
	function maybe(p, key, value) { if (rand() < p) print " " key ": \"" value "\"" }
	function auth() {
		print "auth a" ++n " {"
		login = rand() < 0.4
		if (!login || (wild && rand() < 0.3))
			maybe(0.7, "hosts", list("* 127.0.0.1 127.0.0.9 127.0.0.* 127.*.*.* " \
			    "127.1.0.0/16 127.0.0.5/29 127.0.0.0/255.255.255.0 localhost" \
			    (wild ? " 127.0.0.? *.3 local* ::/0 stdin" : "")))
		maybe(login ? 0.3 : 1, "default", any("<guest> <lan> ann"))
		maybe(0.2, "default-domain", "here")
		maybe(0.1, "key", "k")
		if (login)
			maybe(1, "auth", "ckpasswd -f " etc "/" any(wild ? "users staff" : "users"))
		if (wild) {
			maybe(0.1, "localaddress", any("127.0.0.1 127.0.0.2"))
			maybe(0.1, "res", "domain .example.org")
		}
		print "}"
	}
	function groups() { return list("* * open.* open.a staff.* local.* *.[ab]") }
	function access() {
		print "access a" ++n " {"
		maybe(0.7, "users", list("* * <guest> <lan> <*> ann bob cat *@here ann@here" \
		    (wild ? " ?a* b*" : "")))
		maybe(0.1, "key", "k")
		if (!inherits && rand() < 0.5) {
			maybe(1, "newsgroups", groups())
		} else if (!inherits) {
			maybe(wild ? 0.8 : 1, "read", groups())
			maybe(0.6, "post", groups())
		}
		maybe(inherits && !wild ? 0 : 0.4, "access", any("R RP RPA RPN RPAN RN" (wild ? " P" : "")))
		if (wild && !inherits)
			maybe(0.1, "reject_with", "Go away")
		print "}"
	}
	BEGIN {
		srand(seed)
		wild = seed % 2
		split(",|, | |,\n  ", separator, "|")
		for (i = any("1 2 3 4"); i > 0; i--)
			auth()
		# Where no block fits, or it has no read, nnrpd allows more than it says.
		if (!wild)
			print "access a {\n read: none.*\n}\naccess b {\n key: k\n read: none.*\n}"
		for (i = any("1 2 3 4"); i > 0; i--)
			access()
		if (rand() < 0.3) {
			print "group g {"
			maybe(inherits = 1, "newsgroups", groups())
			access()
			maybe(0.5, "reject_with", "Too late to count")
			print "}"
		}
	}'
}

# questions USER: each is followed by one that every server answers with 501.
questions() {
	[ "$1" = - ] || login "$1"
	for group in $NAMES; do printf 'MODE X\nGROUP %s\n' "$group"; done
	printf 'MODE X\nNEWNEWS * 20200101 000000\n'
	# Where POST is refused, the article is a few unknown commands.
	for group in $NAMES; do
		printf 'MODE X\nPOST\nFrom: a@example.org\nNewsgroups: %s\nSubject: s\n\nText\n.\n' "$group"
	done
	printf 'MODE X\nPOST\nFrom: a@example.org\nNewsgroups: open.mod\nSubject: s\nApproved: a@example.org\n\nText\n.\nQUIT\n'
}

# allowed ADDRESS:PORT: print "client user question" for each that is.
allowed() {
	for client in $CLIENTS; do
		for user in $USERS; do
			# A server that hangs up may do so before all is sent.
			nntptalk -f "$client" "$1" <"ask$user" 2>/dev/null |
				awk -v who="$client $user" -v names="$NAMES" '
				BEGIN { n = split(names, group) }
				NR == 1 && /^400 .*unavailable/ { print who, "finds the file broken" }
				/^281 / { known = 1 }
				/^501 / { q++ }
				/^211 / { reads = 1 }
				(/^2(11|40) / || (/^230 / && reads)) && (known || who ~ /-$/) {
					print who, q <= n ? "read " group[q] : q == n + 1 ? "newnews" : \
					    q <= 2 * n + 1 ? "post " group[q - n - 1] : "approve"
				}'
		done
	done | sort
}

test_the_same_questions() {
	need_root
	inn_fetch || skip 'INN cannot be fetched'
	FIR=$T/fir
	for group in $NAMES; do echo "$group 0 1 y"; done | sed '/junked/s/y$/j/' >active
	echo 'open.mod 0 1 m' >>active
	inn_configure "$FIR" fir active
	inn_set "$FIR" spoolfirst true
	at_exit "inn_stop $FIR"
	inn_start "$FIR"
	theirs=127.0.0.1:$(inn_free_port)
	inn_start_readers "$FIR" "${theirs#*:}"
	for user in $USERS; do questions "$user" >"ask$user"; done

	use_site ours
	newsinit -a active fir >/dev/null
	setting 'nntp-clear-logins any' 'nntp-posts 0' 'nntp-login-failures 0'
	logins ann bob cat
	mv "$NEWSCTL/nntp.passwd" hashes
	serve
	total=0
	for seed in ${SEEDS:-1 2 3 4 5 6}; do
		readers_conf "$seed" >"$FIR/etc/readers.conf"
		grep -v '^cat:' hashes >"$FIR/etc/users"
		grep '^bob:' hashes >"$FIR/etc/staff"
		rm -f "$NEWSCTL/nntp.access" "$NEWSCTL/nntp.passwd"
		exits 0 newsmigrate "$FIR/etc"
		grep '^cat:' hashes >>"$FIR/etc/users"
		if grep -q '/users' "$FIR/etc/readers.conf" && grep -q ^user:all "$NEWSCTL/nntp.access"; then
			grep '^cat:' hashes >>"$NEWSCTL/nntp.passwd"
		fi
		allowed "$theirs" >by-inn
		allowed "$AT" >by-us
		! grep -q broken by-inn || ${ON_WRONG:-fail} "seed $seed: $(cat "$FIR/etc/readers.conf")"
		total=$((total + $(lines by-us)))
		comm -13 by-inn by-us | sed 's/^/more: /' >wrong
		if [ $((seed % 2)) = 0 ] && ! grep readers.conf err | grep -qv 'need TLS'; then
			# Of several blocks, a new login gets what the least gives.
			[ "$(grep -c ckpasswd "$FIR/etc/readers.conf")" -gt 1 ] && least='cat' || least='nobody'
			comm -23 by-inn by-us | sed "/ $least /d; s/^/less: /" >>wrong
		fi
		[ ! -s wrong ] || ${ON_WRONG:-fail} "seed $seed: $(head -n 8 wrong
			cat "$FIR/etc/readers.conf" "$NEWSCTL/nntp.access")"
	done
	[ "$total" -gt 50 ] || fail 'too little was allowed to tell'
}

run_cases
