# What the shell tests share.  A test file sources this, defines a function for
# each case, and ends with run_cases.  Each case runs in a shell of its own,
# under set -e, in an empty folder $T, and is reported in TAP.

: "${B:?run this through make test}"
TOP=$(pwd)
PATH=$B/bin:$B/tools:$PATH:/usr/sbin:/sbin
LC_ALL=C
export PATH LC_ALL TOP
unset NEWSCTL NEWSARTS UU_MACHINE NNCP_SENDER
umask 022
: "${STORE:=files}"

fail() {
	printf '%s\n' "$*" >&2
	exit 1
}

skip() {
	echo "$*" >"$T/.skipped"
	exit 0
}

need() {
	for need_program; do
		command -v "$need_program" >/dev/null || skip "no $need_program"
	done
}

need_root() {
	[ "$(id -u)" -eq 0 ] || skip 'needs root'
}

need_canlock() {
	! inews --version | grep -q 'without Cancel-Lock' || skip 'no libcanlock'
}

# For running our own programs under it.
need_faketime() {
	need faketime
	case ${CFLAGS-} in *-fsanitize*) skip 'libfaketime and a sanitizer deadlock' ;; esac
	! grep -q ld-musl "$(command -v expire)" || skip 'libfaketime is built for glibc'
	[ -z "${EMULATED-}" ] || skip 'libfaketime is built for this machine'
}

need_tls() {
	need openssl
	grep -q 'NEWS_TLS 1' "$B/config.h" || skip 'built without OpenSSL'
}

need_search() {
	grep -q 'NEWS_SEARCH 1' "$B/config.h" || skip 'built without search'
}

need_corpus() {
	[ -f "${NEWS_CORPUS-}/active" ] || skip 'NEWS_CORPUS is not set'
}

# Run a command when the case ends, however it ends; the last given runs first.
at_exit() {
	cleanup="$*; ${cleanup-:}"
	# shellcheck disable=SC2064
	trap "set +e; $cleanup" EXIT
}

# same GOT WANTED [WHAT]
same() {
	[ "$1" = "$2" ] || fail "${3:-result}: got '$1', wanted '$2'"
}

# exits STATUS COMMAND...: run it, with its output in $T/out and $T/err.
exits() {
	exits_wanted=$1 exits_got=0
	shift
	"$@" >"$T/out" 2>"$T/err" || exits_got=$?
	[ "$exits_got" -eq "$exits_wanted" ] ||
		fail "$*: exit $exits_got, wanted $exits_wanted: $(cat "$T/err" "$T/out")"
}

# Print the name of a folder that has the site's articles and overview as files.
# For packs it is a copy, made by a reader that shares no code with ours.
as_spool() {
	part_as_spool ''
}

# part_as_spool START: the same, but a copy need hold only the names that start so.
part_as_spool() {
	[ "$STORE" = packs ] || { echo "$NEWSARTS" && return; }
	if as_spool=$(mktemp -d "$T/.spool.XXXXXX") &&
	    { [ ! -d "$NEWSARTS/packs.d" ] || unpack_to "$as_spool" "$1"; }; then
		echo "$as_spool"
	else
		cannot_read_packs
	fi
}

# This runs within $(...), so only a file can fail the case.
cannot_read_packs() {
	echo 'the packs could not be read' >"$T/.failed"
	return 1
}

# unpack_to FOLDER START: as unpack.awk.
unpack_to() {
	unpack_list=$(find "$NEWSARTS/packs.d/" -type f) &&
		printf '%s' "$unpack_list" | ONLY=$2 awk -f "$TOP/tests/lib/packs.awk" \
		    -f "$TOP/tests/lib/unpack.awk" -v store=packs -v to="$1"
}

# as_file PATH: print it; or if it is in the spool, its name under as_spool.
as_file() {
	case $STORE:${1#"${NEWSARTS:-//}/"} in
	files:* | *:"$1" | *:in.coming* | *:out.going* | *:packs.d* | *:.mounted) echo "$1" ;;
	*//* | *:./* | */. | */./* | *..*) as_file=$(as_spool) && echo "$as_file/${1#"$NEWSARTS/"}" ;;
	*) as_file=$(part_as_spool "${1#"$NEWSARTS/"}") && echo "$as_file/${1#"$NEWSARTS/"}" ;;
	esac
}

# has PATTERN FILE..., lacks PATTERN FILE...: by extended regular expression.
has() {
	[ $# -ne 2 ] || set -- "$1" "$(as_file "$2")"
	grep -aEq -e "$@" || fail "no match for $*: $(shift; head -n 20 "$@")"
}

lacks() {
	[ $# -ne 2 ] || set -- "$1" "$(as_file "$2")"
	lacks_status=0
	grep -aE -e "$@" >&2 || lacks_status=$?
	[ $lacks_status -eq 1 ] || fail "a match, or no file, for $*"
}

present() {
	for path; do
		as_file=$(as_file "$path") || fail "cannot look for $path"
		[ -e "$as_file" ] || fail "$path is missing"
	done
}

absent() {
	for path; do
		as_file=$(as_file "$path") || fail "cannot look for $path"
		[ ! -e "$as_file" ] || fail "$path is there"
	done
}

# How many lines the files hold, of those that exist.
lines() {
	for path; do
		path=$(as_file "$path")
		[ ! -f "$path" ] || cat "$path"
	done | awk 'END { print NR }'
}

# Wait up to ten seconds for a command to succeed.
await() {
	await_tries=0
	until "$@"; do
		await_tries=$((await_tries + 1))
		[ $await_tries -lt 200 ] || fail "timed out waiting for: $*"
		sleep 0.05
	done
}

# step PAGE NAME: run, in this shell, the block of the page that has this name.
step() {
	step_text=$(awk -v mark="<!-- step: $2 -->" '
		$0 == mark { found = 1; getline; next }
		found && /^```/ { exit }
		found' "$TOP/$1")
	[ -n "$step_text" ] || fail "$1 has no step $2"
	eval "$step_text"
}

# use_site NAME: point NEWSCTL and NEWSARTS at $T/NAME.
use_site() {
	export NEWSCTL="$T/$1/ctl" NEWSARTS="$T/$1/arts"
}

# Make stdin the site's news.conf, with a line for any store but the default.
set_conf() {
	{ [ "$STORE" = files ] || echo "store $STORE"; cat; } >"$NEWSCTL/news.conf"
}

# new_site NAME GROUP[:FLAG]...: make the least that a site needs, and use it.
new_site() {
	use_site "$1"
	mkdir -p "$NEWSCTL" "$NEWSARTS"
	echo "$1" >"$NEWSCTL/whoami"
	[ "$STORE" = files ] || set_conf </dev/null
	shift
	for group; do
		case $group in *:*) ;; *) group=$group:y ;; esac
		echo "${group%%:*} 0000000000 00001 ${group#*:}"
	done >"$NEWSCTL/active"
}

# article ID GROUPS [HEADER...]: print an article whose Message-ID is <ID@test>.
# ARTICLE_PATH, ARTICLE_DATE and ARTICLE_BODY replace those parts.
article() {
	printf 'Path: %s\nFrom: poster@example.org\nNewsgroups: %s\n' \
	    "${ARTICLE_PATH:-up!far!poster}" "$2"
	printf 'Subject: About %s\nMessage-ID: <%s@test>\nDate: %s\n' \
	    "$1" "$1" "${ARTICLE_DATE:-$TODAY}"
	article_body=${ARTICLE_BODY-The text of $1.}
	shift 2
	for header; do printf '%s\n' "$header"; done
	printf '\n%s\n' "$article_body"
}
TODAY=$(date -u '+%a, %d %b %Y %H:%M:%S +0000')

# Put a count line before the article on stdin.
framed() {
	framed_file=$(mktemp "$T/framed.XXXXXX")
	cat >"$framed_file"
	echo "#! rnews $(($(wc -c <"$framed_file")))"
	cat "$framed_file"
	rm "$framed_file"
}

# articles COUNT GROUPS [PREFIX]: print a batch, with IDs <PREFIX1@test> and on.
articles() {
	awk -v n="$1" -v groups="$2" -v prefix="${3:-a}" -v date="$TODAY" 'BEGIN {
		for (i = 1; i <= n; i++) {
			a = "Path: up!far!poster\nFrom: poster@example.org\n" \
			    "Newsgroups: " groups "\nSubject: About " prefix i "\n" \
			    "Message-ID: <" prefix i "@test>\nDate: " date "\n\n" \
			    "The text of " prefix i ".\n"
			printf "#! rnews %d\n%s", length(a), a
		}
	}'
}

# How many article files the spool holds, each link counted.
links() {
	if [ "$STORE" = packs ] && [ -d "$NEWSARTS/packs.d" ]; then
		unpack_to '' '' || cannot_read_packs
		return
	fi
	find "$(as_spool)" \( -name in.coming -o -name out.going \) -prune -o \
	    -type f -name '[0-9]*' -print | awk 'END { print NR }'
}

# run_case NAME TITLE
run_case() {
	T=$(mktemp -d "${TMPDIR:-/tmp}/tidings.XXXXXX") || exit 1
	chmod 755 "$T"
	(
		set -e
		cd "$T"
		"test_$1"
	) >"$T/.output" 2>&1
	# Not `if (...)': that would switch set -e off within the case.
	# shellcheck disable=SC2181
	if [ $? -ne 0 ] || [ -f "$T/.failed" ]; then
		echo "not ok - $2"
		[ ! -f "$T/.failed" ] || sed 's/^/# /' "$T/.failed"
		sed 's/^/# /' "$T/.output"
		failures=$((failures + 1))
	elif [ -f "$T/.skipped" ]; then
		echo "ok - $2 # SKIP $(cat "$T/.skipped")"
	else
		echo "ok - $2"
	fi
	chmod -R u+rwX "$T"
	rm -rf "$T"
}

# run_cases [STORE...]: run every function of the calling file, and of $MORE_CASES,
# whose name starts with test_, or those that match $CASE, on each store that $STORES
# allows.  One whose first line ends in "# on files" is about that store alone.
# shellcheck disable=SC2120
run_cases() {
	failures=0
	[ $# -gt 0 ] || { set -- "$STORE" && STORES=$STORE; }
	for STORE; do
		case " ${STORES:-$STORE} " in *" $STORE "*) ;; *) continue ;; esac
		# shellcheck disable=SC2013
		for name in $(sed -n "s/ # on $STORE\$//; "'s/^test_\([a-z0-9_]*\)() {$/\1/p' "$0" \
		    ${MORE_CASES-} | grep -e "${CASE:-.}"); do
			run_case "$name" "$name$([ $# -eq 1 ] || echo ", on $STORE")"
		done
	done
	[ $failures -eq 0 ]
}
