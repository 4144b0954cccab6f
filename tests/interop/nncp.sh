#!/bin/sh
# NNCP, set up as doc/links.md says.
. tests/lib/test.sh
. tests/lib/hosts.sh

nncp_link() {
	need nncp-exec
	two_hosts
	both nncp-keys
	exchange card
	both nncp-link
}

# packets HOST tx|rx: how many are in its spool, by the files and not nncp-stat.
packets() {
	find "$T/$1"/var/spool/nncp/*/"$2" -maxdepth 1 -type f | awk 'END { print NR }'
}

test_news_flows_both_ways() {
	nncp_link
	both try nncp-send nncp-receive
	greeted
}

test_a_packet_is_kept_until_rnews_has_stored_it() {
	nncp_link
	limit elm 2000 -
	take elm 25
	on elm batcher
	step nncp-send elm
	echo 'no-such-setting 1' >oak/etc/news/news.conf
	exits 1 step nncp-receive oak
	same "$(packets oak rx) $(held oak)" '3 0' 'packets and articles'
	rm oak/etc/news/news.conf
	step nncp-receive oak
	same "$(packets oak rx) $(held oak)" '0 25' 'packets and articles'
}

# NNCP gives rnews no PATH in which to find the decompressor.
test_a_damaged_batch_is_set_aside_and_a_packed_one_filed() {
	need compress
	nncp_link
	{
		printf '#! rnews many\n'
		dd if=/dev/zero bs=1000 count=300 2>/dev/null | tr '\0' x
	} | on elm runuser -u news -- nncp-exec -quiet oak rnews
	sed -i 's/nocomp/compcun/' elm/etc/news/batchparms
	take elm 3
	on elm batcher
	step nncp-send elm
	step nncp-receive oak
	same "$(packets oak rx) $(held oak)" '0 3' 'packets and articles'
	has 'rnews many' oak/var/spool/news/in.coming/bad/*
}

test_the_queue_limit_counts_outgoing_packets() {
	nncp_link
	step try oak
	step nncp-send oak
	on elm runuser -u news -- nncp-xfer -quiet -rx /media/stick
	limit elm 1 3
	take elm 2
	on elm batcher
	take elm 5 b
	exits 0 on elm batcher -v
	has 'sent 1 article .* 4 left \(at the queue limit\)' out
	same "$(packets elm tx) $(packets elm rx)" '3 1' 'packets out and in'
	step nncp-send elm
	on elm batcher
	same "$(packets elm tx)" 3
}

test_a_site_that_nncp_does_not_know_keeps_its_queue() {
	nncp_link
	sed -i 's/"oak"/"ash"/' elm/etc/nncp.hjson
	take elm 2
	for queue in 20 -; do
		limit elm 1 $queue
		exits 75 on elm batcher -v
		has 'oak: .*nncp-' err
		has ' 2 left' out
	done
}

run_cases
