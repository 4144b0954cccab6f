# The site `here' is fed by rnews, by NNTP and by mail, and takes posts both ways.
# It feeds `down' by NNTP and `stick' by batch, and `leaf' reads it.  All that is
# in keep.* must stay, unless it is cancelled or a rule refuses it; all in brief
# must expire.  Where search is built, the site is indexed and on the web.
. tests/lib/test.sh
. tests/lib/inn.sh

: "${SOAK_SECONDS:=1800}" "${STORE:=files}"
GROUPS_KEPT=8
SEARCH=false
! grep -q 'NEWS_SEARCH 1' "$B/config.h" || SEARCH=true

# at SITE COMMAND...
at() {
	(use_site "$1" && shift && exec "$@")
}

# Set $random below $1.
roll() {
	random=$(($(od -An -N4 -tu4 /dev/urandom) % $1))
}

going() {
	[ -e "$T/going" ] && [ ! -s "$T/trouble" ]
}

# gamble SITE COMMAND...: run it, and one time in two kill it after 0.6 to 160
# milliseconds.  That, and being told to try again, are the only ways to fail.
gamble() {
	site=$1
	shift
	roll 1024
	limit=600
	[ $random -ge 512 ] || limit=$(((64 + random / 8) << random % 8))e-5
	status=0
	at "$site" timeout --foreground -s KILL $limit "$@" >>"$T/said" 2>&1 || status=$?
	echo "$1 $status" >>"$T/runs"
	case $limit:$status in
	*:0 | *:75 | *e-5:137 | *e-5:124) ;;
	*) echo "$*: exit $status" >>"$T/trouble" ;;
	esac
	return $status
}

# batch NAME: 20 articles to keep, of up to 30 KB; 5 to expire; one each to hold
# and to refuse; and 2 to cancel, with the cancels for those of the batch before
# and after.  An article's text follows from its ID, and ends with a line that
# says how long it is.
batch() {
	awk -v name="$1" -v round="$2" -v groups=$GROUPS_KEPT -v date="$(date -R)" '
	function put(id, newsgroups, header,    a, n, i) {
		a = "Path: up!poster\nFrom: poster@example.org\nNewsgroups: " newsgroups \
		    "\nSubject: " id "\nMessage-ID: <" id "@test>\nDate: " date "\n" header "\n"
		n = int(2 ^ (rand() * 10))
		for (i = 1; i <= n; i++)
			a = a ".line " i " of " id "\n"
		a = a "end " n "\n"
		printf "#! rnews %d\n%s", length(a), a
	}
	function group() {
		return "keep." substr("abcdefgh", 1 + int(rand() * groups), 1)
	}
	function cancel(target) {
		put("cancel-" target, "keep.a", "Control: cancel <" target "@test>\n")
	}
	BEGIN {
		srand(round)
		for (k = 1; k <= 20; k++)
			put("keep-" name round "-" k, group() (k % 4 ? "" : k % 8 ? ",brief" : "," group()))
		for (k = 1; k <= 5; k++)
			put("brief-" name round "-" k, "brief")
		put("keep-" name round "-held", group())
		put("refused-" name round, group())
		put("doomed-" name round "-early", group())
		put("doomed-" name round "-late", group() ",keep.a")
		cancel("doomed-" name (round + 1) "-early")
		cancel("doomed-" name (round - 1) "-late")
	}'
}

acknowledged() {
	sed -n 's/^Message-ID: <\(.*\)@test>$/\1/p' "$1" >>"$1.acknowledged"
}

# feed NAME SITE COMMAND...: offer each batch until it is taken.  The last may
# never be, like a sender's whose link goes down.
feed() {
	name=$1 round=0
	shift
	while going; do
		batch "$name" $((round += 1)) >"$name"
		until gamble "$@" <"$name"; do going && sleep 0.1 || return 0; done
		acknowledged "$name"
		sleep 1
	done
}

# post NAME SITE COMMAND...: each is tried once, so it counts only if it is taken.
post() {
	name=$1 round=0
	shift
	while going; do
		id=keep-$name$((round += 1))
		printf '%s\n' 'From: jo@example.org' 'Newsgroups: keep.a' "Subject: $id" \
		    "Message-ID: <$id@test>" '' ".line 1 of $id" 'end 1' >"$name"
		! gamble "$@" <"$name" || acknowledged "$name"
		sleep 1
	done
}

# cron SECONDS SITE COMMAND...
cron() {
	pause=$1
	shift
	while going; do
		gamble "$@" </dev/null || :
		sleep "$pause"
	done
}

# for_held COMMAND...: run it with the IDs of the held articles, if there are any.
for_held() {
	held=$(at here newsmod held | grep '^<') || return 0
	# shellcheck disable=SC2086
	"$@" $held
}

moderate() {
	while going; do
		for_held gamble here newsmod release </dev/null || :
		sleep 2
	done
}

# web PATH: put the page in $T/page.  Fails unless all of it came, with 200.
web() {
	code=$(curl -q -gs --noproxy '*' -m 60 -o page -w '%{http_code}' "http://127.0.0.1:$web_port$1") &&
		[ "$code" = 200 ]
}

# What newsfind finds, newsweb shows whole, unless it is down or says to try again.
browse() {
	while going; do
		sleep 1
		status=0
		at here newsfind -n 1 -f ids subject:keep >newest || status=$?
		case $status in 0) ;; 1 | 75) continue ;; *) return 1 ;; esac
		id=$(tr -d '<>' <newest)
		for path in "/id/$id/raw" "/id/$id" "/search?q=id:$id"; do
			if web "$path"; then
				grep -qF "${id%@*}" page || echo "$path: not shown" >>trouble
				echo "$path" >>browsed
			else
				case $code in 000 | 200 | 503) ;; *) echo "$path: $code" >>trouble ;; esac
			fi
		done
	done
}

# Two days on, when brief is due and every pack is cold.
expire_ahead() {
	while going; do
		gamble here expire -n $(($(date +%s) + 2 * 86400)) || :
		sleep 5
	done
}

# serve SITE PORT SERVER...: kill it and its connections every so often.
serve() {
	site=$1 port=$2
	shift 2
	while going; do
		roll 20
		status=0
		at "$site" timeout -s KILL $((random + 2)) "$@" -l "127.0.0.1:$port" \
		    >>"$T/said" 2>&1 || status=$?
		echo "$1 $status" >>"$T/runs"
		[ $status -eq 137 ] || echo "$1 at $site: exit $status" >>"$T/trouble"
		sleep 0.2
	done
}

make_sites() {
	for site in up down leaf here; do
		use_site $site
		newsinit $site >/dev/null
		for group in brief keep.a keep.b keep.c keep.d keep.e keep.f keep.g keep.h; do
			newsgroup add $group
		done
		printf '%s\n' 'cancels all' 'min-free 0' 'nntp-posts 100000' >>"$NEWSCTL/news.conf"
		[ "$STORE" = files ] ||
			printf '%s\n' "store $STORE" 'compress-days 1' >>"$NEWSCTL/news.conf"
		echo '127.0.0.1 all all upstream' >"$NEWSCTL/nntp.access"
	done
	here_port=$(inn_free_port)
	until down_port=$(inn_free_port) && [ "$down_port" != "$here_port" ]; do :; done
	until web_port=$(inn_free_port) && [ "$web_port" != "$here_port" ] &&
	    [ "$web_port" != "$down_port" ]; do :; done
	here=nntp://127.0.0.1:$here_port
	mkdir stick
	printf '%s:keep/all:f:\n' down stick >"$NEWSCTL/sys"
	printf '%s\n' "down 500000 - batcher nocomp vianntp nntp://127.0.0.1:$down_port" \
	    "stick 500000 - batcher nocomp viadir $T/stick" >"$NEWSCTL/batchparms"
	printf '%s\n' 'brief x 1 -' 'all x never -' >"$NEWSCTL/explist"
	printf '%s\n' 'refuse all header Subject ^refused-' 'refuse all copies 1' \
	    'hold all header Subject -held$' >"$NEWSCTL/rules"
}

# start COMMAND...: in the background.
start() {
	{ "$@" || echo "$*: failed" >>"$T/trouble"; } 2>>"$T/said" &
}

keep_busy() {
	: >going
	at_exit "rm -f $T/going; wait"
	trap 'exit 1' INT TERM
	start serve here "$here_port" nntpd
	start serve down "$down_port" nntpd
	start feed uucp here rnews -h up
	start feed stream up nntpsend "$here"
	start post local here inews -h
	start post remote up nntpsend -p "$here"
	start post mail here newsmail keep.a
	start moderate
	start cron 1 leaf nntppull "$here"
	start cron 1 here batcher
	start cron 3 here rnews -U
	start expire_ahead
	if $SEARCH; then
		start cron 2 here newsindex -s 500
		start serve here "$web_port" newsweb -g all
		start browse
	fi
	end=$(($(date +%s) + SOAK_SECONDS))
	while going && [ "$(date +%s)" -lt $end ]; do sleep 1; done
	rm going
	wait
	[ ! -s trouble ] || fail "$(cat trouble; tail -n 20 said)"
}

# listen SITE PORT
listen() {
	(use_site "$1" && exec nntpd -l "127.0.0.1:$2") &
	at_exit "kill $!"
	await at up nntpsend "nntp://127.0.0.1:$2" </dev/null
}

# Only what cron and the moderator would do.
settle() {
	listen here "$here_port"
	listen down "$down_port"
	rnews -U
	for_held newsmod release
	batcher
	at down rnews -U
	at leaf nntppull "$here"
	expire -n $(($(date +%s) + 2 * 86400))
}

# holds WHERE MOST_COPIES: the batch on stdin has every article that must stay,
# and each article in it is whole.  With one copy at most, it has none that must go.
holds() {
	awk -v where="$1" -v most="$2" -f "$TOP/tests/soak/account.awk" ./*.acknowledged -
}

# Each article has the word "end", and only what has expired had "brief" in its subject.
search_agrees() {
	newsexport | sed -n 's/^Message-ID: //p' | sort >stored
	newsfind -f ids body:end | sort | diff stored - >unlike || fail "newsfind: $(head unlike)"
	exits 1 newsfind subject:brief
	has . browsed
}

test_soak() {
	export HOME="$T"
	make_sites
	keep_busy
	settle
	newsexport | holds here 1
	! $SEARCH || search_agrees
	for site in down leaf; do at $site newsexport | holds $site 1; done
	find stick -name '[0-9]*' -exec cat {} + | holds stick 1000
	for site in here down leaf; do at $site newscheck; done
	echo "# $STORE, $SOAK_SECONDS s: $(lines ./*.acknowledged) articles acknowledged" >&3
	awk '{ runs[$1]++; kills[$1] += $2 > 100 }
	    END { for (p in runs) printf "#   %s: %d runs, %d killed\n", p, runs[p], kills[p] }' \
	    runs | sort >&3
	for name in uucp stream local remote mail; do has . $name.acknowledged; done
}

run_cases 3>&1
