# newsstat -p, as Prometheus's own checker reads it.
. tests/lib/newsstat.sh

is_accepted() {
	need promtool
	newsstat -p >metrics
	exits 0 promtool check metrics <metrics
	same "$(cat out err)" ''
}

test_a_new_site() {
	new_site fir a
	is_accepted
}

test_a_server_with_hostile_names() {
	hostile_site
	access '127.0.0.1 - - up'
	serve
	article sent a | framed | nntpsend "nntp://$AT"
	is_accepted
	has '^tidings_listener_up 1$' metrics
	has '^tidings_peer_offers_total\{.*outcome="taken"\} 1$' metrics
	has '^tidings_refusals_total\{reason="<script>' metrics
	# The checker does mind a quote that is not escaped.
	sed 's/\\"/"/' metrics >broken
	exits 1 promtool check metrics <broken
}

run_cases
