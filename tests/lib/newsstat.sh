# What the tests of newsstat share.
. tests/lib/expire.sh
. tests/lib/nntpd.sh

busy_site() {
	new_site fir a b c
	printf 'ME:a,b,c\noak:a:f:\nelm:c:f:\nash:b:I:\n' >"$NEWSCTL/sys"
	echo 'min-free 0' | set_conf
	articles 3 a | rnews -h up
	articles 5 a | rnews -h down
	article x b | rnews -h up
	article j a.unknown | rnews -h up
	article u1 x.one | rnews -h up
	article u2 x.two | rnews -h up
}

# stamp DAYS FORMAT: the local date this many days from now.
stamp() {
	date -d "@$(day "$1")" "+$2" 2>/dev/null || date -r "$(day "$1")" "+$2"
}

# logged DAYS COUNT [TEXT]: print so many lines, dated this many days from now.
logged() {
	TEXT=${3:-elm + <x@x>} awk -v at="$(stamp "$1" '%b %e %H:%M:%S')" -v n="$2" \
	    'BEGIN { while (n-- > 0) print at ".000", ENVIRON["TEXT"] }'
}

# age DAYS FILE...: make them this old.
age() {
	age_stamp=$(stamp "-$1" %Y%m%d%H%M.%S)
	shift
	touch -t "$age_stamp" "$@"
}

# A site where each name tries to be markup, a label, or a command to the terminal.
EVIL=$(printf '<script>"\\},x="\047&\033[2J\377')
hostile_site() {
	busy_site
	echo "a.<b>\"&' 0000000000 00001 y" >>"$NEWSCTL/active"
	article evil "a.<b>\"&'" | rnews
	{
		logged 0 9 "$EVIL + <x@x>"
		logged 0 9 "elm - <x@x> $EVIL"
		# Escaped, this is the same as the last.
		logged 0 1 "elm - <x@x> ${EVIL%?}\\xff"
	} >>"$NEWSCTL/log"
	logged 0 1 "192.0.2.9 secret$EVIL - groups=1 articles=3 : quit" >"$NEWSCTL/nntplog"
}
