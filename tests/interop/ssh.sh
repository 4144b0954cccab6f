#!/bin/sh
# The ssh and USB-stick links of doc/links.md.
. tests/lib/test.sh
. tests/lib/hosts.sh

ssh_link() {
	two_hosts
	host_keys
	both ssh-keys
	exchange key host
	both ssh-link
}

test_news_flows_both_ways() {
	ssh_link
	start_sshd elm oak
	start_sshd oak elm
	both try
	greeted
	has ' elm \+ <' oak/etc/news/log

	# Whatever the key asks for, it gets rnews.
	article asked misc.test | on elm runuser -u news -- \
	    ssh -T -o BatchMode=yes oak.example.org touch asked
	absent oak/var/spool/news/asked
	has '<asked@test>' oak/etc/news/history
}

test_news_waits_while_the_far_end_is_down_or_in_trouble() {
	ssh_link
	take elm 30
	aim_ssh elm
	exits 75 on elm batcher
	has 'oak: .*status 255: .*Connection refused' err

	start_sshd oak elm
	echo 'no-such-setting 1' >oak/etc/news/news.conf
	exits 75 on elm batcher
	has 'oak: .*status 75: rnews: .*news.conf:1' err
	rm oak/etc/news/news.conf
	on elm batcher
	same "$(held oak)" 30
}

test_a_stick_carries_news_both_ways() {
	two_hosts
	both stick-link stick-receive try stick-receive
	greeted
	same "$(find stick -type f)" '' 'left on the stick'
}

test_a_full_stick_gets_whole_batches_and_the_rest_waits() {
	two_hosts
	step stick-link elm
	sed -i 's/2M 200 batcher gzip/5000 - batcher nocomp/' elm/etc/news/batchparms
	take elm 100
	# This file system lasts as long as the one command.
	exits 75 on elm sh -c '
		mount -n -t tmpfs -o size=20k,uid=news stick /media/stick/oak || exit
		batcher; status=$?
		cp -R /media/stick/oak full && exit $status'
	has 'oak: .*No space left' err
	same "$(find elm/root/full -type f -name '.*')" '' 'half a batch'
	mv elm/root/full/* stick/stick/oak
	on elm batcher
	step stick-receive oak
	same "$(held oak)" 100
	lacks ' - <' oak/etc/news/log
}

run_cases
