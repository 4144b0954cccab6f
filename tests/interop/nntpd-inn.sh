# INN's innxmit and innfeed, feeding nntpd.
. tests/lib/test.sh
. tests/lib/inn.sh
. tests/lib/nntpd.sh

# offered COUNT: so many articles in INN's spool, listed in $T/list.
offered() {
	need_root
	inn_fetch || skip 'INN cannot be fetched'
	OAK=$T/oak
	echo 'misc.test 0 1 y' >active
	inn_configure "$OAK" oak active
	echo 'elm:*:Tf,Wnm:' >>"$OAK/etc/newsfeeds"
	at_exit "inn_stop $OAK"
	inn_start "$OAK"
	awk -v n="$1" -v date="$TODAY" 'BEGIN {
		for (i = 1; i <= n; i++) {
			a = "Path: far\nFrom: jo@example.org\nNewsgroups: misc.test\n" \
			    "Subject: " i "\nMessage-ID: <" i "@test>\nDate: " date "\n\n"
			for (k = i % 1000 ? i % 20 : 9000; k > 0; k--)
				a = a substr("...\303\251 \t", 1, k % 8) (k % 3 ? "" : i * k) "\n"
			a = a "The end of " i ".\n"
			printf "#! rnews %d\n%s", length(a), a
		}
	}' >news
	inn_run "$OAK" rnews -N <news
	inn_flush "$OAK"
	cp "$OAK/spool/outgoing/elm" list
	same "$(lines list)" "$1" 'queued by INN'
}

# taker NAME: an empty site, and its server.
taker() {
	use_site "$1"
	newsinit "$1" >/dev/null
	newsgroup add misc.test
	access '127.0.0.1 - - oak'
	serve
}

# The lines of a batch, but for those that a relay changes, each with its place.
essence() {
	awk '/^#! rnews / { n = 0; next } /^(Path|Xref): / { next }
	    /^Subject: / { id = $2 } ++n > 2 { print id, n, $0 }' | sort
}

# all_whole COUNT
all_whole() {
	stop_server
	essence <news >sent
	newsexport | essence | cmp - sent
	same "$(grep -c ' oak + ' "$NEWSCTL/log")" "$1"
	absent "$NEWSCTL/errlog"
	newscheck
}

innxmit() {
	inn_run "$OAK" cp "$T/list" spool/outgoing/now
	exits 0 inn_run "$OAK" innxmit -v "$@" -P "$PORT" 127.0.0.1 "$OAK/spool/outgoing/now"
}

test_innxmit_and_innfeed_stream() {
	offered 10000
	taker elm
	innxmit
	has 'offered 10000 accepted 10000 ' out
	all_whole 10000
	taker ash
	inn_backlog "$OAK" "$PORT" <list
	exits 0 inn_run "$OAK" innfeed -x
	all_whole 10000
}

test_innxmit_by_ihave_and_again() {
	offered 50
	taker elm
	innxmit -s
	has 'accepted 50 ' out
	innxmit
	has 'accepted 0 refused 50 ' out
	all_whole 50
}

run_cases
