# Sites that commit 6d66df8 stored.
. tests/compat/cases
. tests/lib/nntpd.sh

fixtures() {
	echo "$TOP/tests/compat/6d66df8/$STORE"
}

test_grown_site_is_read_as_it_was() {
	unpack grown
	sound
	tells_the_same
	newsexport -f mbox | cmp - exported.mbox
	say 'GROUP c.d' 'OVER 1-' 'BODY <both@test>' 'GROUP idle.group2999'
	codes '211 224 222 211'
	has '^The text of both' "$T/said"
	exits 0 newsstat
	has '127\.0\.0\.1' out
}

test_what_was_refused_for_good_still_is() {
	unpack grown
	for round in before after; do
		for id in stale doomed banned from-inn; do article $id a.b | rnews; done
		for id in doomed banned; do article $id a.b | rnews -i; done
		same "$(newsexport -f ids | grep -Ec 'stale|doomed|banned|from-inn')" 0 \
		    "articles taken $round compacting"
		expire -C
	done
	sound
}

test_old_lists_move_into_history_and_stay_there() {
	unpack grown
	# A cancelled ID is kept even once the reach has passed it.
	printf '#tidings-takedowns 1\n<purged@test>\n' >>"$NEWSCTL/cancelled"
	touch -t 202001010000 "$NEWSCTL/cancelled"
	mkhistory
	absent "$NEWSCTL/cancelled"
	absent "$NEWSCTL/forgotten"
	printf '/expired/ x 30 -\nall x never -\n' >"$NEWSCTL/explist"
	expire -C
	newsconvert "$([ "$STORE" = files ] && echo packs || echo files)"
	mkhistory
	same "$(newshist -t purged@test doomed@test | cut -f 2 | xargs)" 'cancelled cancelled'
	for id in purged doomed banned; do article $id a.b | rnews -i -r; done
	same "$(newsexport -f ids | grep -Ec 'purged|doomed|banned')" 0
	article stale a.b | rnews -i -r
	newsexport -f ids | grep -q stale
	sound
}

test_line_that_failed_is_sent() {
	unpack grown
	: >sent
	batcher
	same "$(sent | tr ' ' '\n' | sort | xargs)" 'posted pulled retried'
}

test_login_can_cancel_its_post() {
	rnews --version | grep -q 'with Cancel-Lock' || skip 'no libcanlock'
	unpack grown
	{ login jo && post c.d 'Control: cancel <posted@test>'; } | say
	codes '381 281 340 240'
	same "$(newshist -t posted@test | cut -f 2)" cancelled
}

test_exported_mailbox_can_be_imported() {
	unpack grown
	newsexport -f ids | sort >ids
	new_site other
	newsimport exported.mbox | rnews -i -c
	newsexport -f ids | sort | diff ids -
}

test_grown_site_is_converted() {
	unpack grown
	newsexport >before
	newsconvert "$([ "$STORE" = files ] && echo packs || echo files)"
	newsexport | cmp - before
	sound
}

run_cases files packs
