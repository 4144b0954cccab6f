# What the tests of rnews share.  Sourced after test.sh.

# The IDs that have a link in history, in order, less their "<" and "@test>".
filed() {
	[ ! -f "$NEWSCTL/history" ] || awk -F '\t' '$3 != "" {
		sub(/^</, "", $1)
		sub(/@test>$/, "", $1)
		printf "%s%s", sep, $1
		sep = " "
	}' "$NEWSCTL/history"
}

# links_of ID: the last field of its line in history.
links_of() {
	awk -F '\t' -v id="<$1@test>" '$1 == id { print $3 }' "$NEWSCTL/history"
}

# marks GROUP: its high and low marks, without their zeros.
marks() {
	awk -v group="$1" '$1 == group { print $2 + 0, $3 + 0 }' "$NEWSCTL/active"
}

# What in.coming/bad holds, and the reasons that it gives.
kept() {
	for kept_why in "$NEWSARTS"/in.coming/bad/*.why; do
		[ ! -f "$kept_why" ] || cat "${kept_why%.why}"
	done
}

# kept_because PATTERN
kept_because() {
	has "$1" "$NEWSARTS"/in.coming/bad/*.why
}

# kept_is FILE
kept_is() {
	kept | cmp - "$1" || fail "in.coming/bad does not hold just $1"
}

nothing_kept() {
	same "$(ls "$NEWSARTS/in.coming/bad" 2>/dev/null)" '' in.coming/bad
}

# How many inputs wait in in.coming.
waiting() {
	find "$NEWSARTS/in.coming" -name bad -prune -o -name '[0-9]*' -print |
	    awk 'END { print NR }'
}

# fresh_site GROUP[:FLAG]...: the site "here", made anew.
fresh_site() {
	rm -rf "${T:?}/here"
	new_site here "$@"
}

# piped FILE COMMAND...: run the command with the file on a pipe.
piped() {
	piped_file=$1
	shift
	# shellcheck disable=SC2002
	cat "$piped_file" | "$@"
}

# as_received FILE: a stored article, less the two changes that filing makes.
as_received() {
	tail -n +2 "$1" | sed '1,/^Path:/s/^Path: here!/Path: /'
}

size() {
	echo $(($(wc -c <"$1")))
}

# repeated BYTES CHARACTER
repeated() {
	head -c "$1" /dev/zero | tr '\0' "$2"
}

crlf() {
	awk '{ printf "%s\r\n", $0 }'
}

# ago SECONDS: a Date of so long ago.
ago() {
	ago_time=$(($(date +%s) - $1))
	date -u -d "@$ago_time" '+%d %b %Y %H:%M:%S GMT' 2>/dev/null ||
		date -u -r "$ago_time" '+%d %b %Y %H:%M:%S GMT'
}

# helper NAME SCRIPT: have the site find this script for a program.
helper() {
	mkdir -p "$T/helpers"
	printf '#!/bin/sh\n%s\n' "$2" >"$T/helpers/$1"
	chmod +x "$T/helpers/$1"
	echo "path $T/helpers:/usr/bin:/bin" | set_conf
}

need_memory_measured() {
	case ${CFLAGS-} in *-fsanitize*) skip 'a sanitizer uses memory of its own' ;; esac
	env time -f %M -o peak true 2>/dev/null || skip 'no GNU time'
}

# within_64m STATUS COMMAND...: in a pipeline it cannot skip, so ask the above first.
within_64m() {
	need_memory_measured
	within_status=$1
	shift
	exits "$within_status" env time -f %M -o peak "$@"
	[ "$(tail -n 1 peak)" -le 65536 ] || fail "$*: $(tail -n 1 peak) KB"
}

# The site passes newscheck.
sound() {
	exits 0 newscheck
}

# need_users USER...: and programs where they can run them.
need_users() {
	need_root
	need setpriv
	for user; do
		id "$user" >/dev/null 2>&1 || skip "no user $user"
	done
	mkdir "$T/programs"
	for program in rnews newsinit newsgroup; do
		cp "$B/bin/$program" "$T/programs"
	done
	PATH=$T/programs:$PATH
}

# as USER COMMAND...
as() {
	as_user=$1
	shift
	setpriv --reuid "$as_user" --regid "$(id -g "$as_user")" --clear-groups "$@"
}

# mode FILE: as ls shows it.
mode() {
	# shellcheck disable=SC2012
	ls -ld "$1" | cut -c 1-10
}
