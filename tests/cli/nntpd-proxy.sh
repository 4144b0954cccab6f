# nntpd behind a proxy that speaks the PROXY protocol.
. tests/lib/test.sh
. tests/lib/nntpd.sh

proxied() {
	new_site oak misc.test secret.plans
	access '192.0.2.7 all all -' '127.0.0.0/8 all all -' 'any misc - -'
	setting "nntp-proxies $1"
	serve
}

from() {
	echo "PROXY TCP4 $1 127.0.0.1 50000 119"
}

test_rights_and_logs_go_by_the_real_client() {
	proxied 127.0.0.1
	{ from 192.0.2.7 && echo 'GROUP secret.plans' && post misc.test; } | talk
	codes '200 211 340 240'
	has ' 192\.0\.2\.7( |$)' "$NEWSCTL/postlog"
	for header in "$(from 192.0.2.8)" 'PROXY UNKNOWN'; do
		talk "$header" 'GROUP secret.plans' 'GROUP misc.test' POST
		codes '201 411 211 440'
	done
	await grep -q '192\.0\.2\.8' "$NEWSCTL/nntplog"
}

test_a_proxy_must_send_a_header() {
	proxied 127.0.0.1
	talk 'GROUP secret.plans'
	codes 400
	has 'PROXY header' "$T/said"
}

test_nobody_else_may_send_one() {
	proxied 192.0.2.1
	access '192.0.2.7 all all -' 'any misc - -'
	talk "$(from 192.0.2.7)" 'GROUP secret.plans'
	codes '201 500 411'
}

test_tls_follows_the_header() {
	new_site oak misc.test
	use_tls
	access '192.0.2.7 all all -'
	setting 'nntp-proxies 127.0.0.1'
	serve -t 127.0.0.1:0
	AT=$TLS_AT talk "$(from 192.0.2.7)" @tls 'GROUP misc.test'
	codes '200 211'
}

run_cases
