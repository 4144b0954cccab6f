# shellcheck shell=sh
# A private INN 2.7 to test against.  Source this file, then:
#
#	inn_fetch || skip
#	inn_configure "$dir" oak active
#	inn_feed "$dir" elm 'comp.*'
#	inn_start "$dir"
#	inn_run "$dir" rnews <batch
#	inn_stop "$dir"
#
# INN is unpacked, never installed, and listens on loopback only.  Each
# function returns non-zero on failure, having said why on stderr.
#
# An instance is one folder, named by a short absolute path (it holds
# sockets) that user news can reach:
#
#	etc/	inn.conf, newsfeeds, expire.ctl and the rest
#	db/	active, history
#	spool/	articles/, overview/, outgoing/, incoming/
#	log/	news, errlog, innd.out
#	run/ tmp/

# Where the packages are unpacked, once for all instances.
: "${INN_CACHE:=/var/tmp/tidings-inn-$(id -u)}"
inn_lib=$INN_CACHE/root/usr/lib/news

# inn_fail MESSAGE: report a failure, and fail.
inn_fail() {
	echo "inn: $*" >&2
	return 1
}

# inn_fetch: make INN's programs available, downloading Debian's packages
# and installing the libraries that they need if that is still to be done.
inn_fetch() {
	# innd refuses any other user, whatever inn.conf says.
	[ "$(id -u)" = 0 ] || [ "$(id -un)" = news ] ||
		inn_fail "INN can be run only by root or news" || return
	[ -d "$INN_CACHE" ] || mkdir -m 755 "$INN_CACHE" || return
	# We run what is in there, and anyone can write to /var/tmp.
	[ -n "$(find "$INN_CACHE" -prune -type d -user "$(id -u)")" ] ||
		inn_fail "$INN_CACHE is not a folder of ours" || return
	[ -x "$inn_lib/bin/innd" ] || inn_unpack || return
	inn_linked || inn_install_libraries || return
	inn_linked || inn_fail "innd still lacks a library"
}

# inn_unpack: download the packages into the cache.  The tree appears whole
# or not at all, and nothing in it is setuid.
inn_unpack() (
	command -v apt-get >/dev/null ||
		inn_fail "INN is fetched with apt-get, which is missing" || exit
	new=$(mktemp -d "$INN_CACHE/new.XXXXXX") && cd "$new" || exit
	trap 'rm -rf "$new"' EXIT
	apt-get download inn2 inn2-inews >log 2>&1 ||
		inn_fail "cannot download INN (try apt-get update): $(cat log)" ||
		exit
	for deb in ./*.deb; do
		dpkg -x "$deb" root || exit
	done
	dpkg -f inn2_*.deb Depends >root/depends &&
		chmod -R a+rX,ug-s root &&
		mv root "$INN_CACHE/"
)

# inn_linked: does innd find all its shared libraries?
inn_linked() {
	! LD_LIBRARY_PATH=$inn_lib ldd "$inn_lib/bin/innd" | grep -q 'not found'
}

# inn_install_libraries: install the C libraries that the package names.
inn_install_libraries() (
	packages=$(tr ',' '\n' <"$INN_CACHE/root/depends" |
		awk '$1 ~ /^lib/ && $1 !~ /-perl$/ { print $1 }')
	sudo=
	[ "$(id -u)" = 0 ] || sudo=sudo
	# shellcheck disable=SC2086 # a list of words
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qy \
		--no-install-recommends --no-upgrade $packages >&2
)

# inn_own PATH...: give files to user news, who runs INN.
inn_own() {
	chown -R news:news "$@"
}

# inn_free_port: print a high TCP port that no socket here is using.
inn_free_port() (
	port=$((20000 + $(od -An -N2 -tu2 /dev/urandom) % 10000))
	while grep -qs ":$(printf %04X $port) " /proc/net/tcp /proc/net/tcp6; do
		port=$((port + 1))
	done
	echo $port
)

# inn_configure DIR NAME ACTIVE: make an instance called NAME in Path, with
# the groups of the file ACTIVE, tradspool, overview, no feeds and no date
# cutoff.  Its expire.ctl keeps everything.
inn_configure() (
	dir=$1 name=$2 active=$3
	mkdir -p "$dir/etc/filter" "$dir/db" "$dir/log" "$dir/run" "$dir/tmp" \
		"$dir/spool/articles" "$dir/spool/overview" \
		"$dir/spool/outgoing" "$dir/spool/incoming/bad" || exit
	inn_print_conf "$dir" "$name" >"$dir/etc/inn.conf" || exit
	printf 'method tradspool {\n newsgroups: *\n class: 0\n}\n' \
		>"$dir/etc/storage.conf"
	printf 'peer ME {\n hostname: "127.0.0.1"\n}\n' >"$dir/etc/incoming.conf"
	printf '/remember/:11\n*:A:never:never:never\n' >"$dir/etc/expire.ctl"
	echo 'ME:!*::' >"$dir/etc/newsfeeds"
	inn_print_active "$active" >"$dir/db/active" || exit
	: >"$dir/db/history"
	inn_own "$dir" && inn_run "$dir" makedbz -i -o
)

# inn_print_conf DIR NAME: print an inn.conf.  The last settings are those
# that a busy site raises; the defaults would slow INN unfairly.
inn_print_conf() (
	port=$(inn_free_port)
	cat <<END
pathhost: $2
domain: example.org
mta: "/bin/true %s"
mailcmd: /bin/true
server: 127.0.0.1
bindaddress: 127.0.0.1
port: $port
nnrpdpostport: $port
hismethod: hisv6
ovmethod: tradindexed
artcutoff: 0
pathnews: $1
pathbin: $inn_lib/bin
pathcontrol: $inn_lib/bin/control
pathetc: $1/etc
pathfilter: $1/etc/filter
pathdb: $1/db
pathlog: $1/log
pathhttp: $1/log
pathrun: $1/run
pathtmp: $1/tmp
pathspool: $1/spool
patharchive: $1/spool/archive
patharticles: $1/spool/articles
pathincoming: $1/spool/incoming
pathoutgoing: $1/spool/outgoing
pathoverview: $1/spool/overview
icdsynccount: 100000
hiscachesize: 16384
overcachesize: 2048
rlimitnofile: 16000
END
)

# inn_print_active FILE: print an active file as INN wants it: numbers of
# ten digits, and the groups without which it will not start.
inn_print_active() {
	awk '{ seen[$1]; printf "%s %010d %010d %s\n", $1, $2, $3, $4 }
	END {
		n = split("control control.cancel junk", need)
		for (i = 1; i <= n; i++)
			if (!(need[i] in seen))
				print need[i], "0000000000 0000000001 n"
	}' "$1"
}

# inn_set DIR KEY VALUE: change or add a setting of inn.conf.  A running
# server does not see it.
inn_set() (
	rest=$(grep -v "^$2:" "$1/etc/inn.conf") &&
		printf '%s\n%s: %s\n' "$rest" "$2" "$3" >"$1/etc/inn.conf"
)

# inn_feed DIR SITE PATTERNS: before inn_start, queue the articles that match
# INN's PATTERNS in spool/outgoing/SITE, for its batcher.
inn_feed() {
	echo "$2:$3:Tf,Wnb:" >>"$1/etc/newsfeeds"
}

# inn_cnfs DIR MEGABYTES: before inn_start, store articles in a cyclic buffer,
# spool/buffer.  It is written out beforehand, as INN's manual says.
inn_cnfs() {
	dd if=/dev/zero of="$1/spool/buffer" bs=1M count="$2" status=none &&
		inn_own "$1/spool/buffer" || return
	printf 'cycbuff:ONE:%s:%d\nmetacycbuff:ALL:ONE\n' "$1/spool/buffer" \
		$(($2 * 1024)) >"$1/etc/cycbuff.conf"
	printf 'method cnfs {\n newsgroups: *\n class: 0\n options: ALL\n}\n' \
		>"$1/etc/storage.conf"
}

# inn_readers DIR: let this machine read and post.  innd hands a client that
# says MODE READER to nnrpd.
inn_readers() {
	inn_set "$1" nnrpdloadlimit 0 && cat >"$1/etc/readers.conf" <<-'END'
		auth local {
		    hosts: "127.0.0.1"
		    default: "<leaf>"
		}
		access local {
		    users: "*"
		    newsgroups: "*"
		    access: RPAN
		}
	END
}

# inn_run DIR COMMAND [ARG...]: run a command as user news, in the
# instance's folder, with INN's programs first in PATH.
inn_run() (
	cd "$1" || exit
	export INNCONF="$1/etc/inn.conf" LD_LIBRARY_PATH="$inn_lib"
	export PATH="$inn_lib/bin:$PATH" TMPDIR="$1/tmp"
	shift
	[ "$(id -u)" = 0 ] || exec "$@"
	exec setpriv --reuid=news --regid=news --clear-groups "$@"
)

# inn_start DIR: start the server, and wait until it answers.  Have inn_stop
# called on every way out, even if this fails.
inn_start() (
	# A pid file of our own lets inn_stop find a server that is still starting.
	# shellcheck disable=SC2016 # for the inner shell
	inn_run "$1" sh -c 'echo $$ >run/server.pid; exec innd -f -4 127.0.0.1' \
		</dev/null >"$1/log/innd.out" 2>&1 &
	tries=600
	while [ $((tries -= 1)) -gt 0 ] && kill -0 $! 2>/dev/null; do
		[ -s "$1/run/innd.pid" ] &&
			inn_run "$1" ctlinnd -s -t 5 mode >/dev/null 2>&1 && exit
		sleep 0.1
	done
	inn_fail "innd did not start: $(cat "$1/log/innd.out" "$1/log/errlog" 2>&1)"
)

# inn_start_readers DIR PORT: have nnrpd serve readers there, until inn_stop.
inn_start_readers() (
	inn_readers "$1" || exit
	# shellcheck disable=SC2016 # for the inner shell
	inn_run "$1" sh -c 'echo $$ >run/readers.pid; exec nnrpd -D -f -4 127.0.0.1 -p $0' \
		"$2" </dev/null >"$1/log/nnrpd.out" 2>&1 &
	tries=100
	while [ $((tries -= 1)) -gt 0 ]; do
		! grep -q "0100007F:$(printf %04X "$2") 00000000:0000 0A" /proc/net/tcp || exit 0
		sleep 0.1
	done
	inn_fail "nnrpd did not start: $(cat "$1/log/nnrpd.out")"
)

# inn_backlog DIR PORT: have `innfeed -x', with its stock settings, send to that
# port of 127.0.0.1 the articles listed on stdin, each by its file or token and ID.
inn_backlog() {
	printf 'peer out {\n ip-name: 127.0.0.1\n port-number: %s\n}\n' "$2" \
		>"$1/etc/innfeed.conf" &&
		mkdir -p "$1/spool/innfeed" && cat >"$1/spool/innfeed/out" &&
		inn_own "$1/spool/innfeed"
}

# inn_flush DIR: have the server write out its queues, history and active.
inn_flush() {
	inn_run "$1" ctlinnd -s -t 120 flush ''
}

# inn_stop DIR: stop the server if it runs, and wait until it has gone.  It
# can sit on a SIGTERM for minutes, so it is asked, and failing that killed.
inn_stop() (
	if [ -s "$1/run/readers.pid" ] && read -r pid <"$1/run/readers.pid" &&
		inn_run "$1" grep -qs nnrpd "/proc/$pid/comm" &&
		[ "$(inn_run "$1" readlink "/proc/$pid/fd/2")" = "$1/log/nnrpd.out" ]; then
		kill "$pid"
	fi
	[ -s "$1/run/server.pid" ] || exit 0
	read -r pid <"$1/run/server.pid"
	inn_serves "$1" "$pid" || exit 0
	inn_run "$1" ctlinnd -s -t 30 shutdown finished >/dev/null 2>&1
	tries=150
	while inn_serves "$1" "$pid"; do
		[ $((tries -= 1)) -ne 0 ] || kill -KILL "$pid"
		sleep 0.1
	done
)

# inn_serves DIR PID: is that process alive, and this instance's server?  A
# pid file can outlive its process, whose number may then be another's.
inn_serves() {
	# Only the process's own user is sure to be shown its environment.
	inn_run "$1" grep -qsF "INNCONF=$1/etc/inn.conf" "/proc/$2/environ"
}
