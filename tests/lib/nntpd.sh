# What the tests of nntpd share.  Sourced after test.sh.

# say LINE...: hold a session on stdin and stdout.  The replies, without the
# greeting and their CRs, go to $T/said.  With no lines, they come from stdin.
say() {
	if [ $# -gt 0 ]; then printf '%s\n' "$@"; else cat; fi |
		sed "s/\$/$CR/" | nntpd >"$T/wire" 2>"$T/err" ||
		fail "nntpd failed: $(cat "$T/err")"
	lacks "(^|[^$CR])\$" "$T/wire"
	sed "1d; s/$CR\$//" "$T/wire" >"$T/said"
}
CR=$(printf '\r')

# codes WANTED: the codes in $T/said are these.
codes() {
	same "$(sed -n 's/^\([1-5][0-9][0-9]\) .*/\1/p' "$T/said" | xargs)" "$1" \
	    "the codes in $(head -n 40 "$T/said")"
}

# block_is LINE...: the first block in $T/said.
block_is() {
	has '^\.$' "$T/said"
	same "$(sed '/^\.$/,$d' "$T/said" | grep -Ev '^[1-5][0-9][0-9] ')" \
	    "$(printf '%s\n' "$@")" 'the block'
}

# The text on stdin as a block.
dotted() {
	sed 's/^\./../'
	echo .
}

# takethis ID GROUPS [HEADER...]
takethis() {
	echo "TAKETHIS <$1@test>"
	article "$@" | dotted
}

# A batch on stdin as TAKETHIS commands.  No body may hold a count line.
streamed() {
	awk '
		function send() { if (id != "") printf "TAKETHIS %s\n%s.\n", id, text }
		/^#! rnews [0-9]+$/ { send(); id = text = ""; next }
		id == "" && $1 == "Message-ID:" { id = $2 }
		{ text = text (/^\./ ? "." : "") $0 "\n" }
		END { send() }'
}

# post GROUPS [HEADER...]
post() {
	printf 'POST\nFrom: Jo <jo@example.org>\nSubject: A post\nNewsgroups: %s\n' "$1"
	shift
	printf '%s\n' "$@" '' 'The text.' .
}

# at SITE COMMAND...
at() (
	use_site "$1"
	shift
	"$@"
)

# access LINE...
access() {
	printf '%s\n' "$@" >"$NEWSCTL/nntp.access"
}

setting() {
	printf '%s\n' "$@" >>"$NEWSCTL/news.conf"
}

# serve [OPTION...]: listen until the case ends.  Sets SERVER to the process,
# and AT, PORT and TLS_AT to its first plain and TLS addresses.
serve() {
	[ $# -gt 0 ] || set -- -l 127.0.0.1:0
	: >"$T/listening"
	nntpd "$@" >"$T/listening" 2>"$T/nntpd.err" </dev/null &
	SERVER=$!
	at_exit "stop_server"
	await grep -q listening "$T/listening"
	AT=$(sed -n 's|.* nntp://||p' "$T/listening" | head -n 1)
	TLS_AT=$(sed -n 's|.* nntps://||p' "$T/listening" | head -n 1)
	PORT=${AT##*:}
	export AT TLS_AT PORT
}

stop_server() {
	[ -n "${SERVER-}" ] || return 0
	stopped=$SERVER SERVER=
	kill "$stopped"
	wait "$stopped"
}

# talk LINE...: as say, but by nntptalk to $AT, from $FROM, and with the greeting.
talk() {
	if [ $# -gt 0 ]; then printf '%s\n' "$@"; else cat; fi |
		nntptalk -c "$T/trusted.pem" ${FROM:+-f "$FROM"} "$AT" >"$T/said" ||
		fail "after: $(head -n 20 "$T/said" "$T/nntpd.err")"
}

# Begin a session that stays open.  Its replies go to $T/heard.
call() {
	rm -f "$T/to-server"
	mkfifo "$T/to-server"
	: >"$T/heard"
	nntpd <"$T/to-server" >"$T/heard" 2>"$T/call.err" &
	CALL=$!
	exec 8>"$T/to-server"
}

# ihave ID GROUPS [HEADER...]: offer it, in that session.
ihave() {
	{ echo "IHAVE <$1@test>" && article "$@" | dotted; } | sed "s/\$/$CR/" >&8
}

has_taken() {
	[ "$(grep -c '^235 ' "$T/heard")" -ge "$1" ]
}

# The same, and wait until it is acknowledged.
taken() {
	taken_count=$(awk '/^235 / { n++ } END { print n + 1 }' "$T/heard")
	ihave "$@"
	await has_taken $taken_count
}

hang_up() {
	exec 8>&-
	wait "$CALL"
}

cut_off() {
	kill -s KILL "$CALL"
	hang_up 2>/dev/null || :
}

# As after a power cut: only the journal has changed since the copy in $T/before.
lose_cache() {
	cut_off
	cp -p "$NEWSCTL/journal" "$T/before/ctl"
	rm -r "$NEWSCTL" "$NEWSARTS"
	cp -a "$T/before/ctl" "$NEWSCTL"
	cp -a "$T/before/arts" "$NEWSARTS"
}

# A new key and certificate for this machine, which talk then trusts alone.
certify() {
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
	    -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1,DNS:localhost \
	    -keyout "$NEWSCTL/key.pem" -out "$T/trusted.pem" 2>"$T/openssl.err"
	cp "$T/trusted.pem" "$NEWSCTL/cert.pem"
}

use_tls() {
	need_tls
	certify
	setting 'tls-certificate cert.pem' 'tls-key key.pem'
}

# Give the users the password "secret", by a hash that is quick to check.
logins() {
	for login; do
		printf '%s:%s\n' "$login" \
		    '$6$rounds=1000$tidings$UOwQrNjxE3niECvgrLGWso8cYoNlFqlNTkG47huLB7aocTzpQP9O5UTD1APFq/MJaQr1QZkqb4hZoRCa/nzss.'
	done >>"$NEWSCTL/nntp.passwd"
	chmod 600 "$NEWSCTL/nntp.passwd"
}

# login USER: the commands.
login() {
	printf 'AUTHINFO USER %s\nAUTHINFO PASS secret\n' "$1"
}
