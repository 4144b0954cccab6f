# The examples in conf/, and the demo, work as they stand.
. tests/lib/test.sh
. tests/lib/web.sh

example_site() {
	use_site fir
	newsinit fir >/dev/null
	newsgroup add comp.lang.c
	newsgroup add local.announce
	for file in sys news.conf batchparms explist controlperm mailpaths filter; do
		cp "$TOP/conf/$file" "$NEWSCTL/"
	done
}

# Switch on the lines that are commented out with no blank after the #.
uncomment() {
	sed 's/^#\([A-Za-z]\)/\1/' "$TOP/conf/$1" >"$NEWSCTL/$1"
}

test_settings_pass_newscheck() {
	example_site
	articles 3 comp.lang.c | rnews
	exits 0 newscheck
	same "$(links)" 3
}

test_feeds_in_sys_do_as_they_say() {
	example_site
	uncomment sys
	# No mail must leave a test.
	mkdir mock
	printf '#!/bin/sh\nexec /bin/cat >"%s/mailed"\n' "$T" >mock/mail
	chmod +x mock/mail
	echo "path $T/mock" >"$NEWSCTL/news.conf"
	article far comp.lang.c | rnews
	ARTICLE_PATH='elm.example.org!poster' article back comp.lang.c | rnews
	ARTICLE_PATH=poster article ours comp.lang.c | rnews
	article notice local.announce | rnews
	same "$(lines "$NEWSARTS/out.going/oak/togo")" 3 oak
	same "$(lines "$NEWSARTS/out.going/elm/togo")" 2 elm
	same "$(lines "$NEWSARTS/out.going/provider/togo")" 1 provider
	has '<notice@test>' mailed
}

test_news_conf_shows_every_setting() {
	example_site
	uncomment news.conf
	exits 0 newscheck
	sed -n 's/^	{ "\([a-z-]*\)", .*read_.*/\1/p' "$TOP/src/libnews/site/conf.c" >names
	has '^version$' names
	while read -r name; do has "^$name " "$NEWSCTL/news.conf"; done <names
}

cron_commands() {
	grep '^[*0-9]' "$TOP/conf/crontab" | cut -f 2
}

# cron mails whatever a command prints.
test_crontab_is_quiet_on_a_sound_site() {
	example_site
	# A build without libcanlock is right to warn of the default.
	echo 'cancels none' >>"$NEWSCTL/news.conf"
	articles 3 comp.lang.c | rnews
	cron_commands | sed "s|/etc/news|$NEWSCTL|" >commands
	has '^expire$' commands
	while read -r command; do
		exits 0 sh -c "$command" </dev/null
		same "$(cat out err)" '' "$command"
	done <commands
	has '</html>' "$NEWSCTL/report.html"
}

test_timers_match_the_crontab() {
	same "$(sed -n 's|^ExecStart=[^ ]*/||p' "$TOP"/conf/systemd/*.service | sort)" \
	    "$(cron_commands | sort)"
}

test_systemd_reads_the_units() {
	need systemd-analyze
	for unit in "$TOP"/conf/systemd/*; do
		sed "s|=/usr/local/bin/\([a-z]*\)|=\"$B/bin/\1\"|" "$unit" >"${unit##*/}"
	done
	[ ! -x "$B/bin/newsweb" ] || sed "s|=/usr/local/bin/newsweb|=\"$B/bin/newsweb\"|" \
	    "$TOP/conf/tidings-newsweb.service" >tidings-newsweb.service
	exits 0 systemd-analyze verify --man=no ./tidings-*
	lacks tidings- out err
}

test_logrotate_loses_no_line() {
	need logrotate
	example_site
	sed -e "s|/etc/news|$NEWSCTL|g" -e "s/su news news/su $(id -un) $(id -gn)/" \
	    "$TOP/conf/logrotate" >rotate.conf
	article before comp.lang.c | rnews
	logrotate -f -s "$T/state" rotate.conf
	article after comp.lang.c | rnews
	has '<before@test>' "$NEWSCTL/log.1"
	has '<after@test>' "$NEWSCTL/log"
	lacks '<before@test>' "$NEWSCTL/log"
}

demo() {
	mkdir -p "$T/tmp"
	(cd "$TOP" && TMPDIR=$T/tmp sh doc/demo/run "$@")
}

fits_one_screen() {
	awk 'length > 80 { wide = 1 } END { exit wide || NR > 23 }' out ||
		fail "too large: $(cat out)"
}

test_demo() {
	exits 0 demo
	has '6 articles: 5 filed.* 1 duplicate' out
	has 'Path: elm!oak!' out
	has 'ARTICLE: 220, [1-9].*POST: 240 Posted' out
	has 'elm removed: 6 articles' out
	[ ! -x "$B/bin/newsfind" ] || has 'Alice Example example.uucp The night call' out
	fits_one_screen
	same "$(ls tmp)" '' 'left behind'
}

test_demo_keeps_the_sites_on_request() {
	export KEEP=yes
	exits 0 demo
	eval "$(tail -n 1 out)"
	same "$(links)" 6
}

test_demo_says_how_to_browse() {
	need_web
	export KEEP=yes
	exits 0 demo
	eval "export $(sed -n '/^To browse/{n;s/ .$//p;}' out)"
	has "newsweb' -g all -l 127.0.0.1:8119" out
	serve_web all
	gets 200 '/search?q=tomatoes'
	has '<mark>tomatoes' page
}

test_demo_takes_an_old_compressed_batch_of_unknown_groups() {
	{
		TODAY='1 Apr 87 12:00:00 GMT' articles 30 net.wombats,mod.2600
		article odd net.wombats "Expires: 1 Jan 2099 00:00:00 GMT" | framed
	} | gzip >'my news.gz'
	exits 0 demo "$T/my news.gz"
	has 'sent 31 articles' out
	has 'net.wombats \(31\)' out
	has 'elm removed: ' out
	fits_one_screen
}

test_demo_takes_the_corpus() {
	need_corpus
	exits 0 demo "$NEWS_CORPUS/1987.batch.gz"
	has 'both sites sound' out
	fits_one_screen
}

test_demo_explains_a_file_that_is_no_batch() {
	echo 'Eggs, flour.' >list
	exits 1 demo "$T/list"
	has 'holds no article' err
	exits 1 demo "$T/nothing"
	has 'cannot read' err
	same "$(ls tmp)" '' 'left behind'
}

run_cases
