# What the tests of batcher share.  Sourced after test.sh.
# shellcheck disable=SC2034

# mock NAME: make the script on stdin a program that the batcher finds.
mock() {
	{
		echo '#!/bin/sh'
		echo "T=$T"
		cat
	} >"$T/bin/$1"
	chmod +x "$T/bin/$1"
}

# The site elm, which feeds oak, or the sites named.  Its helpers are those in
# $T/bin alone, so the machine's own transports are out of reach.  The sender
# `keep' stores each batch in $T/sent/SITE, numbered from 1001.
feeding_site() {
	mkdir "$T/bin" "$T/sent"
	for program in cat ls wc sleep mkdir compress bzip2 xz zstd; do
		! found=$(command -v $program) || ln -s "$found" "$T/bin"
	done
	mock keep <<-'EOF'
		cat >"$T/sent/$NEWSSITE/$((1001 + $(ls "$T/sent/$NEWSSITE" | wc -l)))"
	EOF
	new_site elm misc.test misc.other
	echo "path $T/bin" | set_conf
	[ $# -gt 0 ] || set -- oak
	for feed; do
		mkdir "$T/sent/$feed"
		echo "$feed:all/all:f:"
	done >"$NEWSCTL/sys"
	TOGO=$NEWSARTS/out.going/oak/togo
	parms '/default/ 500000 - batcher nocomp keep'
}

parms() {
	printf '%s\n' "$@" >"$NEWSCTL/batchparms"
}

# take COUNT [PREFIX]: file that many articles.
take() {
	articles "$1" misc.test "${2:-a}" | rnews
}

# The articles in some plain batches, in order: "a1 a2".
ids() {
	cat "$@" | sed -n 's/^Message-ID: <\(.*\)@.*>$/\1/p' | paste -s -d ' ' -
}

sent() {
	[ "$(count "$T/sent/${1:-oak}")" -eq 0 ] || ids "$T/sent/${1:-oak}"/*
}

count() {
	find "$1" -type f ! -name '.*' | awk 'END { print NR }'
}

# series COUNT: "a1 a2 ...".
series() {
	awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) printf "%sa%d", (i > 1 ? " " : ""), i }'
}

gone() {
	! ps -o stat= -p "$1" | grep -qv Z
}

# The sender `stall' keeps each batch, but hangs on number $1 until $T/go exists.
stalling_sender() {
	mock stall <<-'EOF'
		keep
		[ "$(ls "$T/sent/$NEWSSITE" | wc -l)" -eq "$1" ] || exit 0
		echo $$ >"$T/stalled"
		while [ -d "$T" ] && [ ! -e "$T/go" ]; do sleep 0.05; done
	EOF
	parms "oak 1 - batcher nocomp stall $1"
}

# Start a batcher, as $BATCHER, and wait until its sender hangs.
start_stalled() {
	batcher >"$T/stalled.out" 2>&1 &
	BATCHER=$!
	at_exit ": >$T/go; wait"
	await test -s "$T/stalled"
}
