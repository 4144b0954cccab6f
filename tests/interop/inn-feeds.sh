#!/bin/sh
# Over a generated newsfeeds, each feed gets from us what it gets from innd.
# SEEDS="$(seq 20)" tries more of them.
. tests/lib/test.sh
. tests/lib/inn.sh

CARRIED='comp comp.lang comp.mod alt.test alt.bin.pics fir.talk fir.mod'
FEEDS=60
# shellcheck disable=SC2016 # awk's
RANDOM_LISTS='
	function any(list, v) { return v[int(rand() * split(list, v, " ")) + 1] }
	function list(items, signs, s, item) {
		for (s = any(items); rand() < 0.5; )
			if (index("," s ",", "," (item = any(items)) ",") == 0)
				s = s "," (signs != "" && rand() < 0.5 ? any(signs) : "") item
		return s
	}'

newsfeeds() {
	awk -v seed="$1" -v feeds=$FEEDS "$RANDOM_LISTS"'
	function groups() { return list("* * comp* comp.* alt.* *.bin.* fir.* *.mod [a-c]*.????", "! ! @") }
	function distributions(p) {
		return rand() < p ? "/" list("na world de local !local !world !de !na all") : ""
	}
	BEGIN {
		srand(seed)
		print "ME:" any("!* *,!fir.* !*,@alt.bin.*") any("/!local /!de,!local /!none") "::"
		for (i = 1; i <= feeds; i++) {
			flags = rand() < 0.5 ? "," any("Nm Nu H1 H2 H3 H4 G1 G2 <5000 >5000") : ""
			print "s" i (rand() < 0.3 ? "/" any("far poster") : "") ":" groups() \
			    distributions(0.5) ":Tf,Wm" flags ":"
		}
	}'
}

batch() {
	awk -v seed="$1" -v date="$TODAY" -v names="$CARRIED comp.absent alt.shut" "$RANDOM_LISTS"'
	BEGIN {
		srand(seed)
		for (i = 1; i <= 400; i++) {
			a = "Path: up!" any("x poster far!x S1!x s2 .POSTED!x .POSTED!s3!x 192.0.2.1!x a!!b!x") \
			    "\nFrom: p@example.org\nNewsgroups: " list(names) "\nSubject: s\nMessage-ID: <" \
			    i "@test>\nDate: " date "\nApproved: m@example.org\n"
			if (rand() < 0.4)
				a = a "Distribution: " any("world na de de.north local") "\n"
			if (rand() < 0.1)
				a = a "Control: cancel <gone" i "@test>\n"
			a = a "\nText.\n"
			# With LF the middle size is under the limit, and with CRLF over it.
			for (lines = any("0 0 0 0 2000 4000"); lines > 0; lines--)
				a = a "x\n"
			printf "#! rnews %d\n%s", length(a), a
		}
	}'
}

compare() {
	FIR=$T/fir$1
	inn_configure "$FIR" fir active
	at_exit "inn_stop $FIR"
	newsfeeds "$1" >"$FIR/etc/newsfeeds"
	batch "$1" >news
	inn_start "$FIR"
	inn_run "$FIR" rnews -N <news
	inn_stop "$FIR"
	(cd "$FIR/spool/outgoing" && grep . s*) | sort >theirs

	use_site "ours$1"
	newsinit -s "$STORE" -a active fir >/dev/null
	exits 0 newsmigrate "$FIR/etc"
	lacks 'left out|not fed' err
	rnews news
	cut -f 1 "$NEWSCTL/history" | grep '^<' | newshist -t |
		awk -F '\t' '{ for (n = split($5, feed, " "); n > 0; n--) print feed[n] ":" $1 }' |
		grep '^s' | sort >ours
	[ "$(lines theirs)" -gt 1000 ] || fail 'INN fed too little to tell'
	comm -13 theirs ours | sed 's/^/more:/' >wrong
	# INN also feeds a cancel to whoever gets control.cancel, and its > counts CRLF.
	awk '/^Message-ID/ { id = $2 } /^Control/ { print id }' news >excused
	awk -F '[:/]' '/>5000/ { print $1 ":" }' "$FIR/etc/newsfeeds" >>excused
	comm -23 theirs ours | grep -vFf excused | sed 's/^/less:/' >>wrong
	IFS=: read -r _ feed id <wrong || return 0
	fail "seed $1, $(lines wrong) in all: $(head -n 1 wrong
		grep -hE "^(ME|${feed})[:/]" "$FIR/etc/newsfeeds" "$NEWSCTL/sys"
		grep -B4 -A4 -F "Message-ID: $id" news)"
}

test_the_same_articles() {
	need_root
	inn_fetch || skip 'INN cannot be fetched'
	for group in $CARRIED; do echo "$group 0 1 y"; done | sed '/\.mod /s/y$/m/' >active
	echo 'alt.shut 0 1 x' >>active
	for seed in ${SEEDS:-1 2}; do compare "$seed"; done
}

run_cases files packs
