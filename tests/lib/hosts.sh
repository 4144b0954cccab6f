# shellcheck shell=sh
# Private hosts, on which the commands of doc/links.md run as they are written.
# Source this after test.sh.
#
# A host is a folder, $T/NAME, with an /etc, /var/spool and /usr/local/bin of its
# own, which tests/interop/enter mounts for one command.  So no account or
# setting of the machine is read or changed, and mail goes to NAME/var/log/mail.
# All hosts have the address 127.0.0.1, and share $T/stick/stick as /media/stick.

. tests/lib/inn.sh

GUIDE=doc/links.md

# on HOST COMMAND...
on() {
	on_host=$T/$1
	shift
	unshare -m --propagation private sh "$TOP/tests/interop/enter" "$on_host" "$@"
}

host_accounts() {
	cat >passwd <<-EOF
		root:x:0:0::/root:/bin/sh
		news:x:$(id -u news):$(id -g news)::/var/spool/news:/usr/sbin/nologin
		uucp:x:$(id -u uucp):$(id -g uucp)::/var/spool/uucp:/usr/sbin/nologin
		sshd:x:65534:65534::/run/sshd:/usr/sbin/nologin
	EOF
	printf '%s:x:%s:\n' root 0 news "$(id -g news)" uucp "$(id -g uucp)" >group
	sed 's/:.*/:*:19000::::::/' passwd >shadow
	printf '%s: files\n' passwd group shadow hosts services >nsswitch.conf
	printf '%s required pam_permit.so\n' auth account session >pam.d/runuser
	: >login.defs
}

# new_host NAME PEER: a machine with Tidings installed, and no site yet.
new_host() {
	need_root
	need unshare runuser usermod
	unshare -m true 2>/dev/null || skip 'needs a mount namespace'
	{ id news && id uucp; } >/dev/null || skip 'needs the users news and uucp'
	rnews --version | grep -q 'NEWSCTL=/etc/news NEWSARTS=/var/spool/news,' ||
		skip 'built for other directories than the manual uses'
	mkdir -p "$T/stick/stick" "$T/$1"
	chown news "$T/stick/stick"
	(
		cd "$T/$1" || exit
		mkdir -p etc/pam.d etc/ssh etc/uucp root run/lock run/sshd \
		    usr/local/bin var/log/uucp var/spool/uucp var/spool/nncp
		readlink /proc/self/ns/mnt >outside
		echo "ME=$1 PEER=$2 HOST=$2.example.org" >names
		for program in rnews batcher inews newsinit newsgroup newscheck nntpd nntppull; do
			cp "$B/bin/$program" usr/local/bin
		done
		printf '#!/bin/sh\ncat >>/var/log/mail\n' >usr/local/bin/sendmail
		chmod +x usr/local/bin/sendmail
		: >var/log/mail
		chmod a+w var/log/mail run/lock
		chown uucp:uucp var/log/uucp var/spool/uucp
		cd etc || exit
		cp -RP /etc/alternatives /etc/ld.so.cache .
		echo "127.0.0.1 localhost $2.example.org $(uname -n)" >hosts
		host_accounts
	)
}

# step NAME HOST [COMMAND...]: run the block of $GUIDE that has this name,
# through the command if there is one.
step() {
	step_text=$(awk -v mark="<!-- step: $1 -->" '
		$0 == mark { found = 1; getline; next }
		found && /^```/ { exit }
		found' "$TOP/$GUIDE")
	[ -n "$step_text" ] || fail "$GUIDE has no step $1"
	step_host=$2
	shift 2
	on "$step_host" "$@" sh -ec "$(cat "$T/$step_host/names"); $step_text"
}

both() {
	for both_step; do
		step "$both_step" elm
		step "$both_step" oak
	done
}

# elm and oak, each with a site that feeds the other.
two_hosts() {
	new_host elm oak
	new_host oak elm
	both site feed
}

# Give each host the other's files with these suffixes.
exchange() {
	for suffix; do
		cp "$T/elm/root/elm.$suffix" "$T/oak/root"
		cp "$T/oak/root/oak.$suffix" "$T/elm/root"
	done
}

host_keys() {
	need ssh sshd
	for host in elm oak; do
		ssh-keygen -q -t ed25519 -N '' -C '' -f "$T/$host/etc/ssh/ssh_host_ed25519_key"
	done
}

# Have ssh on CLIENT call a port of loopback that is free, and print it.
aim_ssh() {
	inn_free_port | sed 's/^/Port /' | tee "$T/$1/etc/ssh/ssh_config"
}

# start_sshd HOST CLIENT
start_sshd() {
	cat >"$T/$1/etc/ssh/sshd_config" <<-EOF
		$(aim_ssh "$2")
		ListenAddress 127.0.0.1
		HostKey /etc/ssh/ssh_host_ed25519_key
		KexAlgorithms curve25519-sha256
		AuthenticationMethods publickey
	EOF
	unshare -m --propagation private sh "$TOP/tests/interop/enter" "$T/$1" \
	    "$(command -v sshd)" -D -e 2>"$T/$1/var/log/sshd" &
	at_exit "kill $!; wait $!"
	await grep -qs 'listening on 127.0.0.1' "$T/$1/var/log/sshd"
}

# take HOST COUNT [PREFIX]: file that many articles there.
take() {
	articles "$2" misc.test "${3:-a}" | on "$1" rnews
}

# How many articles a host holds.
held() {
	find "$T/$1/var/spool/news/misc/test" -name '[0-9]*' | awk 'END { print NR }'
}

# limit HOST SIZE QUEUE: change those fields of its one batchparms line.
limit() {
	sed -i -E "s/^([^ ]+) [^ ]+ [^ ]+/\\1 $2 $3/" "$T/$1/etc/news/batchparms"
}

# Each host has the other's greeting, its site is sound, and no mail was sent.
greeted() {
	has '^Hello from elm' "$T"/oak/var/spool/news/misc/test/*
	has '^Hello from oak' "$T"/elm/var/spool/news/misc/test/*
	for host in elm oak; do
		on $host newscheck
		same "$(on $host batcher -v | cut -d ' ' -f 2-)" 'nothing is queued'
		same "$(cat "$T/$host/var/log/mail")" '' mail
	done
}
