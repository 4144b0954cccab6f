# shellcheck shell=sh
# A scripted server for the NNTP clients; tests/tools/nntpmock.c has its files
# and its script.  Source this after test.sh.

# start_mock [tls]: run one in $T/mock, and set $URL and $PORT.
start_mock() {
	mkdir -p "$T/mock/groups"
	(cd "$T/mock" && exec nntpmock "$@") &
	at_exit "kill $!; wait $! 2>/dev/null"
	until [ -s "$T/mock/port" ]; do
		kill -0 $!
		sleep 0.01
	done
	PORT=$(cat "$T/mock/port")
	# shellcheck disable=SC2034 # for the caller
	URL=nntp${1:+s}://127.0.0.1:$PORT
}

# script [LINE...]: replace the script, and forget the commands so far.
script() {
	printf '%s\n' "$@" >"$T/mock/script"
	: >"$T/mock/commands"
}

# heard PATTERN: how many of the commands match.
heard() {
	grep -cE -e "$1" "$T/mock/commands" || :
}

# The IDs that the mock has taken, in order, without <, @test and >.
received() {
	[ ! -f "$T/mock/received" ] ||
		sed -n 's/^Message-ID: <\(.*\)@test>/\1/p' "$T/mock/received" | xargs
}

# certificate FOLDER NAME: make FOLDER/cert and FOLDER/key, self-signed for a
# name such as IP:127.0.0.1.
certificate() {
	need_tls
	mkdir -p "$1"
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes \
	    -subj /CN=test -addext "subjectAltName=$2" -days 2 \
	    -out "$1/cert" -keyout "$1/key" 2>/dev/null
}

# trust FILE: have the site trust that certificate for 127.0.0.1.
trust() {
	mkdir -p "$NEWSCTL/nntp.trust"
	cat "$1" >>"$NEWSCTL/nntp.trust/127.0.0.1.pem"
}

# logins LINE...
logins() {
	(umask 077 && printf '%s\n' "$@" >"$NEWSCTL/nntp.logins")
}
