# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# A leaf of an INN that has 45,000 groups, of which it reads 20.  Debian's
# leafnode takes the turn of the contender `inn'.

leafnode=$INN_CACHE/leafnode/usr/sbin/fetchnews
leafnode_home=

# It is unpacked, never installed.
leafnode_fetch() (
	[ ! -x "$leafnode" ] || exit 0
	new=$(mktemp -d "$INN_CACHE/new.XXXXXX") && cd "$new" || exit
	trap 'rm -rf "$new"' EXIT
	apt-get download leafnode >/dev/null 2>&1 && dpkg -x ./*.deb leafnode &&
		chmod -R a+rX,ug-s leafnode && mv leafnode "$INN_CACHE/"
)

check_leaf_needs() {
	wanted leaf || return 0
	inn_fetch && { ! chosen inn || leafnode_fetch; } ||
		skip leaf "INN or leafnode cannot be fetched or run here"
}

# One provider serves every turn, from outside the measured file system.
provider_open() {
	[ -z "${provider-}" ] || return 0
	provider=$work/provider demand=$work/demand
	make_site "$demand" $((45000 / SHRINK)) 20 1
	make_batch "$demand" pull 1 $((500 / SHRINK))
	inn_configure "$provider" server.example.org "$demand/active"
	awk '{ print $1 "\tAll about " $1 "." }' "$demand/active" >"$provider/db/newsgroups"
	inn_cnfs "$provider" 32
	inn_readers "$provider"
	inn_start "$provider"
	inn_run "$provider" rnews -N <"$demand/pull.batch"
	inn_flush "$provider"
	provider_port=$(inn_run "$provider" innconfval port)
}

# Its paths are compiled in, so a copy is given others of the same length and ending.
leafnode_open() {
	[ -n "$leafnode_home" ] || leafnode_home=$(mktemp -d /tmp/XXXX)
	chmod 755 "$leafnode_home"
	mkdir -p "$leafnode_home/leafnode" "$disk/news/interesting.groups" "$disk/news/leaf.node"
	ln -sfn "$disk/news" "$leafnode_home/_news"
	sed -e "s|/etc/news/leafnode|$leafnode_home/leafnode|g" \
		-e "s|/var/spool/news|$leafnode_home/_news|g" "$leafnode" >"$leafnode_home/fetchnews"
	chmod 755 "$leafnode_home/fetchnews"
	printf '%s\n' 'expire = 30' 'hostname = leaf.bench.tidings.org' 'server = 127.0.0.1' \
		"port = $provider_port" >"$leafnode_home/leafnode/config"
	(cd "$disk/news/interesting.groups" && xargs touch <"$demand/busy")
	inn_own "$disk/news" "$leafnode_home/leafnode"
}

fetch_by_leafnode() {
	leafnode_open
	inn=$provider
	timed leaf-first "$leafnode_home/fetchnews" -w
	expect "articles fetched" "$(find "$disk/news/message.id" -type f | wc -l)" "$want_files"
	for i in 1 2 3; do
		timed leaf-idle "$leafnode_home/fetchnews" -w
	done
}

# Both are timed from nothing, and so for the list of groups too.
fetch_by_nntppull() {
	export NEWSCTL="$disk/ctl" NEWSARTS="$disk/arts"
	mkdir "$NEWSCTL"
	echo 'pull-first 500' >"$NEWSCTL/news.conf"
	awk -v now="$now" 'NR == 1 { print "tidings-demand 1 0 0" } { print $1, now, 0 }' \
		"$demand/busy" >"$NEWSCTL/nntp.demand"
	# shellcheck disable=SC2016 # for the inner shell
	timed leaf-first sh -ec '"$0/newsinit" -s packs -p "$1" leaf; "$0/nntppull"' \
		"$B/bin" "nntp://127.0.0.1:$provider_port"
	expect "articles fetched" "$(wc -l <"$NEWSCTL/history")" "$want_files"
	for i in 1 2 3; do
		timed leaf-idle "$B/bin/nntppull"
	done
}

run_leaf() {
	provider_open
	disk_fresh
	load=$demand want_files=0 want_links=0 want_queued=0
	count_in pull
	warm "$provider"
	if [ "$who" = inn ]; then fetch_by_leafnode; else fetch_by_nntppull; fi
}

leaf_clean_up() {
	[ -z "${provider-}" ] || inn_stop "$provider"
	[ -z "$leafnode_home" ] || rm -rf "$leafnode_home"
}
