# nntpsend: the wire, TLS and logins.  vianntp.sh has the queue.
. tests/lib/test.sh
. tests/lib/mock.sh

sender() {
	new_site elm misc.test
	start_mock "$@"
	articles 3 misc.test >./batch
}

test_articles_arrive_as_they_are_in_each_mode() {
	sender
	{
		ARTICLE_BODY=$(printf '.\n..two\n\n.\nend') article dots misc.test '.X: y' | framed
		ARTICLE_BODY=$(yes .0123456789 | head -n 30000) article large misc.test | framed
		cat batch
	} >mixed
	for rule in '' '* MODE STREAM => 500 what?' \
	    '* CAPABILITIES => 101 list|VERSION 2|compress  shrink deflate|.'; do
		script "$rule"
		exits 0 nntpsend -v "$URL" <mixed
		has ': 5 offered, 5 taken, 0 refused, 0 deferred$' out
		cmp mixed mock/received
		rm mock/received
		same "$(heard ^call) $(heard ^QUIT)" '1 1'
		case $rule in
		*MODE*) same "$(heard ^IHAVE)" 5 ;;
		*CAPA*) same "$(heard '^COMPRESS DEFLATE')" 1 ;;
		*) same "$(heard ^TAKETHIS) $(heard ^COMPRESS)" '5 0' ;;
		esac
	done
}

test_the_window_is_wide() {
	sender
	articles 3000 misc.test >./batch
	exits 0 nntpsend "$URL" <./batch
	cmp batch mock/received
	[ "$(sed '/^TAKETHIS/q' mock/commands | grep -c ^CHECK)" -ge 500 ]
}

test_refusals_are_final_and_a_bare_501_costs_one_article() {
	sender
	articles 5 misc.test >./batch
	script '* CHECK <a1@* => 438 %' '* CHECK <a2@* => 501' '* . <a4@* => 439 % no'
	exits 0 nntpsend -v "$URL" <./batch
	has '5 offered, 2 taken, 3 refused' out
	same "$(received)" 'a3 a5'
	script '* MODE * => 500' '* IHAVE <a[1-3]@* => 435 no' '* . <a4@* => 437 no'
	exits 0 nntpsend -v "$URL" <./batch
	has '5 offered, 1 taken, 4 refused' out
}

test_all_that_is_not_an_answer_gives_75() {
	sender
	echo 'timeout 1' | set_conf
	while IFS=: read -r rule words; do
		script "$rule"
		exits 75 nntpsend "$URL" <./batch
		has "127.0.0.1:$PORT.*$words" err
	done <<-'EOF'
		0 call => 400 too busy:too busy
		0 call => 502 go away:go away
		0 call => SSH-2.0:SSH-2.0
		* CHECK <a2@* => 431 %:deferred 1 of 3
		* CHECK * => 480 who?:put a login
		* CHECK <a2@* => 438 <a3@test>:438 <a3
		* CHECK <a2@* => 239 %:CHECK got
		* . <a2@* => 400 disk full:disk full
		* . <a2@* => 403 cannot store:cannot store
		* . <a3@* => close:hung up
		* . <a3@* => hang:timed out
	EOF
}

test_a_server_that_hangs_up_on_capabilities_is_called_again() {
	sender
	script '* CAPABILITIES => 400 bye'
	exits 0 nntpsend "$URL" <./batch
	same "$(received)" 'a1 a2 a3'
}

test_newsstat_has_the_totals() {
	sender
	script '0 call => 400 too busy'
	NEWSSITE=ash exits 75 nntpsend "$URL" <./batch
	script '* CHECK <a1@* => 438 %' '* CHECK <a2@* => 431 %'
	NEWSSITE=oak exits 75 nntpsend "$URL" <./batch
	script
	NEWSSITE=oak nntpsend "$URL" <./batch
	exits 0 newsstat
	has '^NNTP PEER {20}offered  taken  refused deferred  last success$' out
	has '^ash {21}send {7}0 {6}0 {8}0 {8}0  never$' out
	has '^oak +send +6 +4 +1 +1  2[0-9-]+ ..:..$' out
	exits 0 newsstat -j
	has '"name":"oak","direction":"send","offered":6,"taken":4,"refused":1,"deferred":1,"last_success":[0-9]{10}' out
}

test_empty_input_makes_no_call() {
	sender
	exits 0 nntpsend "$URL" </dev/null
	absent mock/commands
}

test_damaged_input_is_named_and_no_stump_is_sent() {
	sender
	head -c -5 batch | exits 65 nntpsend "$URL"
	has 'ends within an article' err
	same "$(received)" 'a1 a2'
	rm mock/received
	awk 'NR == 1 { $3 -= 9 } 1' batch | exits 65 nntpsend "$URL"
	has 'count of the article .* is wrong' err
	gzip <./batch | exits 65 nntpsend "$URL"
	has compressed err
	echo 'Hello there.' | exits 65 nntpsend "$URL"
	echo 'max-article 100' | set_conf
	exits 65 nntpsend "$URL" <./batch
	has max-article err
	same "$(received)" ''
}

test_an_article_with_no_id_is_set_aside() {
	sender
	{ article x misc.test | grep -v ^Message-ID | framed; cat batch; } >mixed
	exits 0 nntpsend "$URL" <mixed
	same "$(received)" 'a1 a2 a3'
	has 'About x' "$NEWSARTS"/in.coming/bad/*
}

test_posts() {
	sender
	articles 5 misc.test >./batch
	script '* . <a1@* => 441 435 Duplicate' '* . <a2@* => 441 No such 435 here' \
	    '* . <a3@* => 441 Seen it' '* STAT <a3@* => 223 0 %'
	exits 0 nntpsend -pv "$URL" <./batch
	has '5 offered, 4 taken, 1 refused' out
	same "$(received)" 'a4 a5'
	lacks '^Path' mock/received
	has '<a2@test> is set aside.*441 No such 435 here' "$NEWSCTL/errlog"
	has '<a2@test> .*441 No such 435 here' "$NEWSARTS"/in.coming/bad/*.why
	same "$(cat "$NEWSARTS"/in.coming/bad/* | grep -c '^#! rnews')" 1

	for rule in '* POST => 440 not you' '* . * => 441 436 later'; do
		script "$rule"
		article one misc.test | exits 75 nntpsend -p "$URL"
	done
	lacks 'one@test' "$NEWSARTS"/in.coming/bad/*
}

test_a_post_that_may_go_later_is_not_set_aside() {
	sender
	article one misc.test >one
	for words in '' 'Local trouble; try again later' '400 Expiring process 7' \
	    'too many posts this hour' 'Daily posting limit reached' \
	    "437 Server throttled and can't write text to local spool file" \
	    'Mailer exited with status 75 -- Article might not have been mailed' \
	    "Can't send headers to server, Broken pipe; retry"; do
		script "* . * => 441 $words"
		exits 75 nntpsend -p "$URL" <one
	done
	for rule in '0 call => 400 too many' '0 call => 502 not you' '* POST => 480 who?'; do
		script "$rule"
		exits 75 nntpsend -p "$URL" <one
	done
	same "$(find "$NEWSARTS" -path '*/bad/*' | wc -l | tr -d ' ')" 0
}

test_a_reply_without_end_is_given_up() {
	sender
	echo 'timeout 1' | set_conf
	script '* CAPABILITIES => 101 list|X~~~'
	exits 75 nntpsend "$URL" <./batch
	has 'timed out' err
	script '* CAPABILITIES => 101 list|X...'
	exits 0 nntpsend "$URL" <./batch
	same "$(received)" 'a1 a2 a3'
}

test_an_article_that_is_cut_short_is_not_sent() {
	sender
	printf '%s' "$(article one misc.test 'Lines: 9')" | exits 65 nntpsend "$URL"
	{ article one misc.test | framed && yes '' | head -n 100000 && echo more; } >gap
	exits 65 nntpsend "$URL" <gap
	same "$(received)" ''
}

test_nothing_is_compressed_under_tls() {
	certificate mock IP:127.0.0.1
	sender tls
	trust mock/cert
	script '* CAPABILITIES => 101 list|COMPRESS DEFLATE|.'
	exits 0 nntpsend "$URL" <./batch
	same "$(received) $(heard ^COMPRESS)" 'a1 a2 a3 0'
}

test_tls_needs_a_trusted_certificate_with_the_right_name() {
	certificate mock DNS:other.example.org
	sender tls
	trust mock/cert
	exits 75 nntpsend "$URL" <./batch
	has 'mismatch' err
	certificate mock IP:127.0.0.1
	exits 75 nntpsend "$URL" <./batch
	has 'certificate' err
	same "$(heard '^[A-Z]')" 0
	trust mock/cert
	exits 0 nntpsend "$URL" <./batch
	same "$(received)" 'a1 a2 a3'
}

test_a_password_goes_under_tls() {
	certificate mock IP:127.0.0.1
	sender
	trust mock/cert
	logins '127.0.0.1:1 other wrong' '127.0.0.1 ann "two # words"  # ours'
	exits 0 nntpsend "$URL" <./batch
	same "$(sed -n 2,5p mock/commands | tr '\n' /)" \
	    'STARTTLS/under TLS/AUTHINFO USER ann/AUTHINFO PASS two # words/'
}

test_a_password_goes_in_clear_only_by_leave() {
	need_tls
	sender
	logins '127.0.0.1 ann s3cret'
	exits 75 nntpsend "$URL" <./batch
	has 'a password needs TLS' err
	same "$(heard 'AUTHINFO|CHECK')" 0
	logins "$URL ann s3cret clear"
	exits 75 nntpsend -s "$URL" <./batch
	same "$(heard 'AUTHINFO|CHECK')" 0
	exits 0 nntpsend "$URL" <./batch
	same "$(heard 'PASS s3cret$')" 1

	script '* AUTHINFO PASS * => 481 bad: %'
	exits 75 nntpsend "$URL" <./batch
	has 'login got 481' err
	logins '127.0.0.1 ann s3cret and more'
	exits 78 nntpsend "$URL" <./batch
	has 'nntp.logins:1: ' err
	chmod 640 "$NEWSCTL/nntp.logins"
	exits 78 nntpsend "$URL" <./batch
	has 'chmod 600' err
	exits 64 nntpsend "nntp://ann:s3cret@127.0.0.1:$PORT" <./batch
	lacks s3cret err "$NEWSCTL/errlog"
}

run_cases files packs
