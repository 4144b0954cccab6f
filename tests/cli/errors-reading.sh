# Each program, when one file or directory of a busy site cannot be read, or
# SIGTERM comes as it is read.  strace lists what a sound run reads, and then
# brings the trouble to each of those in turn.
. tests/lib/test.sh

# Syncs are beside the point here, and on a disk would take most of the time.
[ ! -w /dev/shm ] || TMPDIR=/dev/shm

# An index that cannot be opened is merely one more to rebuild.
UNREADABLE='(Input/output|I/O) error|the index is missing, stale or damaged'

# The site "here", with articles filed, queued, waiting and set aside.
busy_site() {
	need strace
	strace -o /dev/null true 2>/dev/null || skip 'strace cannot trace here'
	# The leak checker of a sanitized build cannot work under strace.
	export ASAN_OPTIONS=detect_leaks=0
	T=$(pwd -P)
	new_site here a.b a.c control
	mkdir here/sent here/old
	echo 'oak:a.b/all:f:' >"$NEWSCTL/sys"
	echo "oak 500000 9 batcher nocomp viadir $T/here/sent" >"$NEWSCTL/batchparms"
	printf '%s\n' "a.c x 0 $T/here/old" 'all x 99 -' >"$NEWSCTL/explist"
	echo 'all all n nq' >"$NEWSCTL/controlperm"
	{
		article both a.b,a.c | framed
		article one a.c | framed
		article new a.b 'Control: newgroup a.d' 'Approved: boss' | framed
		ARTICLE_DATE=never article unfit a.b | framed
	} | rnews
	: >"$NEWSARTS/in.coming/stop"
	articles 1 a.b waiting | rnews
	rm "$NEWSARTS/in.coming/stop"
}

# Which articles are where, whatever their numbers; a batch may be sent twice.
state() {
	grep -r '^Message-ID:' here/arts/a here/old here/sent |
	    sed 's,/[^/]*:Message-ID:,,' | sort -u
	cut -f 1 "$NEWSCTL/history" | grep '^<' | sort
	cut -d ' ' -f 1,4 "$NEWSCTL/active"
}

# Print "CALL PATH" for each distinct reading call on the site in a trace.
# strace knows a file that is opened or examined by the name that was given.
readings() {
	awk -v site="$T/here/" '
	!index($0, site) || / = -1 |O_WRONLY|O_CREAT|whoami/ { next }
	{
		sub(/^[0-9]+ +/, "")
		split($0, part, /[(<>"]/)
		split($0, quoted, /"/)
		named = part[1] ~ /^open|stat/ && quoted[2] != ""
		reading = part[1] " " (named ? quoted[2] : part[3])
		kind = reading
		gsub(/[0-9]+|a\/[bc]/, "", kind)
		if (part[1] !~ /^[a-z0-9]+$/ || quoted[2] == "." ||
		    (part[1] ~ /stat/ && !named))
			next
		if (!seen[kind]++)
			print reading
	}' "$1"
}

restore() {
	rm -rf here
	cp -a start here
}

# survives FAULT MESSAGE CALL PATH COMMAND...: it gives the message, or else
# works as ever; and the next run leaves the site as a sound one would have.
survives() {
	fault=$1 message=$2 call=$3 path=$4 status=0
	shift 4
	[ "$writes" = no ] || restore
	strace -f --seccomp-bpf -o trace -P "$path" -e trace="$call" \
	    -e inject="$call:$fault" "$@" >out 2>err </dev/null || status=$?
	what="$*, with $fault at $call of $path"
	grep -Eq 'INJECTED|SIGTERM' trace || return 0
	injected=$((injected + 1))
	if ! grep -Eq "$message" err out; then
		same "$status $(cat out)" "0 $(cat sound.out)" "$what: $(cat err)"
	elif [ $status -ne 0 ] && [ $status -ne 75 ]; then
		fail "$what: exit $status: $(cat err out)"
	fi
	[ "$writes" = yes ] || return 0
	"$@" >out 2>err </dev/null || fail "$what: the next run: $(cat err out)"
	same "$(state)" "$sound_state" "$what"
}

# sweep WRITES COMMAND...: WRITES is yes if the command changes the site.
sweep() {
	writes=$1 injected=0
	shift
	cp -a here start
	[ "$writes" = no ] || restore
	strace -f --seccomp-bpf -y -o trace \
	    -e trace='/^(p?read(64)?|getdents64|openat|.*stat.*)$' \
	    "$@" >sound.out </dev/null
	readings trace >calls
	[ "$writes" = no ] || "$@" >/dev/null </dev/null
	sound_state=$(state)
	while read -r call path; do
		survives error=EIO "$UNREADABLE" "$call" "$path" "$@"
		# These are read at length on a large site.
		case "$call $path" in
		getdents* | *read*/history | *read*/togo* | *read*/log)
			survives signal=TERM 'stopped by a signal' "$call" "$path" "$@"
			;;
		esac
	done <calls
	[ $injected -ge 5 ] || fail "only $injected calls were made to fail"
}

test_rnews() {
	busy_site
	{
		article both a.b,a.c | framed
		article fresh a.b,a.c 'Supersedes: <one@test>' | framed
	} >here/batch
	sweep yes rnews "$T/here/batch"
}

test_batcher() {
	busy_site
	sweep yes batcher
}

test_expire() {
	busy_site
	sweep yes expire -C -n $(($(date +%s) + 86400))
}

test_mkhistory() {
	busy_site
	if [ "$STORE" = packs ]; then
		rm "$NEWSARTS"/packs.d/*/log
	else
		article stray a.b >"$NEWSARTS/a/b/7"
		rm "$NEWSARTS/a/c/1"
	fi
	sweep yes mkhistory
}

test_newscontrol() {
	busy_site
	sweep yes newscontrol
}

test_newscheck() {
	busy_site
	sweep no newscheck
}

test_newshist() {
	busy_site
	sweep no newshist both@test one@test
}

test_newsstat() {
	busy_site
	sweep no newsstat -m -b off
}

test_newsimport() { # on files
	busy_site
	sweep no newsimport -q "$NEWSARTS/a"
}

run_cases files packs
