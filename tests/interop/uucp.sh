#!/bin/sh
# Taylor UUCP, set up as doc/links.md says.
. tests/lib/test.sh
. tests/lib/hosts.sh

# Only elm can call.
uucp_link() {
	need uux uustat
	two_hosts
	host_keys
	both uucp-keys
	exchange key host
	both uucp-link
	start_sshd oak elm
	INCOMING=$T/oak/var/spool/news/in.coming
}

call() {
	step uucp-call elm || fail "$(cat elm/var/log/uucp/Log oak/var/log/sshd)"
}

# jobs_on HOST OPTION...: how many uustat lists.
jobs_on() {
	jobs_host=$1
	shift
	on "$jobs_host" uustat "$@" | awk 'END { print NR }'
}

test_one_call_carries_news_both_ways() {
	uucp_link
	sed -i 's/viauux/& -g A -d gunzip/' oak/etc/news/batchparms
	both try
	on oak uustat -s elm >waiting
	has '^elm.A.* rnews -d gunzip ' waiting
	call
	both uucp-receive
	greeted
	has ' elm \+ <' oak/etc/news/log
}

test_rnews_as_uucp_only_queues_and_is_retried_after_75() {
	uucp_link
	limit elm 2000 -
	take elm 25
	exits 0 on elm batcher -v
	has ' in 3 batches' out
	chmod g-w "$INCOMING"
	call
	on oak uuxqt
	has 'Will retry later' oak/var/log/uucp/Log
	same "$(jobs_on elm -s oak) $(jobs_on oak -e)" '0 3' 'jobs at elm and oak'

	chmod g+w "$INCOMING"
	on oak uuxqt
	same "$(jobs_on oak -e) $(held oak)" '0 0' 'jobs and articles'
	same "$(find "$INCOMING" -type f -user uucp ! -perm -002 | wc -l)" 3 queued
	step uucp-receive oak
	same "$(held oak) $(grep -c ' elm + <' oak/etc/news/log)" '25 25'
	same "$(find "$INCOMING" -type f)$(cat oak/var/log/mail)" '' 'left, or mailed'
}

test_a_damaged_batch_is_set_aside_and_not_retried() {
	uucp_link
	printf '#! gunbatch\nnot gzip\n' | on elm uux - -r -z 'oak!rnews'
	call
	step uucp-receive oak
	same "$(jobs_on oak -e)" 0
	has 'not gzip' "$INCOMING"/bad/*
	absent oak/var/spool/uucp/.Failed
	same "$(cat oak/var/log/mail)" '' mail

	# That is what an rnews that failed would have caused.
	printf '#!/bin/sh\nexit 65\n' >oak/usr/local/bin/rnews
	echo batch | on elm uux - -r -z 'oak!rnews'
	call
	on oak uuxqt
	present oak/var/spool/uucp/.Failed
	has rnews oak/var/log/mail
}

test_the_queue_limit_counts_this_sites_news_jobs() {
	uucp_link
	printf 'system ash\ntime never\n' >>elm/etc/uucp/sys
	echo mail | on elm uux - -r 'oak!rmail' nobody
	echo news | on elm uux - -r 'ash!rnews'
	limit elm 1 3
	take elm 2
	on elm batcher
	take elm 5 b
	exits 0 on elm batcher -v
	has 'sent 1 article .* 4 left \(at the queue limit\)' out
	same "$(jobs_on elm -s oak)" 4 'jobs, with the mail'

	on elm uustat -s oak -c rmail -K -Q
	call
	on elm batcher
	same "$(jobs_on elm -s oak)" 3
}

test_a_site_that_uucp_does_not_know_keeps_its_queue() {
	need uux uustat
	new_host elm oak
	step site elm
	step feed elm
	printf 'system ash\ntime never\n' >elm/etc/uucp/sys
	take elm 2
	for queue in 20 -; do
		echo "oak 500000 $queue batcher gzip viauux" >elm/etc/news/batchparms
		exits 75 on elm batcher -v
		has 'oak: System not found' err
		has ' 2 left' out
	done
}

run_cases
