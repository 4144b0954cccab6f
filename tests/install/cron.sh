# The installed crontab, under a real cron.  That has namespaces of its own, in
# which it sees none of this machine's tables and mails to a file, and a clock
# that runs 300 times too fast.  The jobs get the real one.
. tests/install/common.sh

# The cron of Debian has no option for the place of its tables.
start_cron() {
	cp "$(command -v cron)" "$T/cron"
	cat >"$T/enter" <<-'EOF'
		set -e
		for hidden in /run /usr/sbin /etc/cron.d /etc/pam.d /var/spool/cron; do
			mount -t tmpfs -o mode=755 tidings $hidden
		done
		: >empty
		[ ! -f /etc/crontab ] || mount --bind empty /etc/crontab
		printf '%s required pam_permit.so\n' auth account session >/etc/pam.d/cron
		printf '#!/bin/sh\ncat >>%s/mail\n' "$PWD" >/usr/sbin/sendmail
		chmod 755 /usr/sbin/sendmail
		mkdir /var/spool/cron/crontabs
		crontab -u news "$1"
		exec faketime -f "$2" ./cron -f -L 0
	EOF
	install -m 666 /dev/null "$T/mail"
	# 3 January 2027 is a Sunday.
	unshare -mnpf --mount-proc --kill-child sh "$T/enter" "$1" \
	    '@2027-01-03 03:38:30 x300' >"$T/cron.out" 2>&1 &
	# faketime names these by its process, which is 1 there every time.
	at_exit "kill -KILL $!; wait; cat $T/cron.out; rm -f /dev/shm/*faketime_s[he]m_1"
}

test_each_job_does_its_work() {
	need_root
	need cron crontab faketime
	unshare -mnpf true || skip 'no namespaces'
	make -s -C "$TOP" -j 2 B="$T/build" CFLAGS=-O0 PREFIX="$T/usr" SITE_CTL="$T/ctl" \
	    SITE_ARTS="$T/arts" install >/dev/null
	PATH=$T/usr/bin:$PATH
	newsinit -o news here
	install -d -o news stick
	for group in a.b brief; do newsgroup add $group; done
	echo oak:a.b/all:f: >ctl/sys
	echo "oak 500000 - batcher nocomp viadir $T/stick" >ctl/batchparms
	printf '%s\n' 'brief x 0 -' 'all x never -' >ctl/explist
	echo 'a any n yq' >ctl/controlperm
	echo 'min-free 0' >>ctl/news.conf
	article stale brief | rnews
	article make a.b 'Control: newgroup a.new' 'Approved: boss@example.org' | rnews
	: >arts/in.coming/stop
	article waiting a.b | rnews
	rm arts/in.coming/stop

	start_cron "$T/usr/share/doc/tidings/examples/crontab"
	await test ! -e arts/brief/1
	await grep -qrs '<waiting@test>' stick
	await grep -q '^a\.new ' ctl/active
	same "$(cat mail)" '' 'mail from a sound site'
	# Something for newscheck to report, 20 minutes on.
	rm arts/a/b/1
	await grep -q 'a/b/1\|a\.b/1' mail
	has '^To: root' mail
	has '^Subject: Cron <news@.*> newscheck' mail
}

run_cases
