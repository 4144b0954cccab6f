# shellcheck shell=sh
# What the tests of a leaf share.  Source this after test.sh and nntpd.sh.

# provider NAME GROUP[:FLAG]...: a site of ours that serves at $URL until the case
# ends or stop_provider is called.  The site in use is then that one.
provider() {
	new_site "$@"
	start_provider 127.0.0.1:0
	at_exit "[ ! -f $T/$1/pid ] || stop_provider $1"
}

# start_provider ADDRESS: for the site in use.
start_provider() {
	: >"$NEWSCTL/../listening"
	nntpd -l "$1" >"$NEWSCTL/../listening" 2>&1 </dev/null &
	echo $! >"$NEWSCTL/../pid"
	await grep -q listening "$NEWSCTL/../listening"
	URL=$(sed -n 's|.* nntp://|nntp://|p' "$NEWSCTL/../listening")
}

stop_provider() {
	kill "$(cat "$T/$1/pid")"
	wait "$(cat "$T/$1/pid")"
	rm "$T/$1/pid"
}

# new_leaf: make the site `leaf' of $URL, and use it.
new_leaf() {
	use_site leaf
	newsinit -s "$STORE" -p "$URL" leaf >/dev/null </dev/null
}

# The groups that pulls fetch for being read.
demanded() {
	[ ! -f "$NEWSCTL/nntp.demand" ] ||
		awk 'NR > 1 && $2 > 0 { print $1 }' "$NEWSCTL/nntp.demand" | sort | xargs
}

# How many articles the site has filed.
filed() {
	lines "$NEWSCTL/history"
}
