# newsstat: the report in HTML, and the metrics.
. tests/lib/newsstat.sh

# table CAPTION: the rows of that table in `out', with | between the cells.
table() {
	sed -n "/<caption>$1</,/<\/table>/p" out | grep '^<tr>' |
	    sed 's/<\/t[hd]><t/|&/g; s/<[^>]*>//g'
}

# on DAYS: that date, as the report gives it.
on() {
	stamp "$1" '%e %b' | sed 's/^ //'
}

test_each_chart_has_its_numbers() {
	new_site fir a
	{ logged -2 1200; logged -2 3 "oak - <x> too old \`1'"; } | gzip >"$NEWSCTL/log.2.gz"
	{ logged 0 2 'oak + <x>'; logged 0 5 'oak - <x> duplicate'; } >"$NEWSCTL/log"
	{
		logged -1 2 '192.0.2.1 - - groups=1 articles=4 : quit'
		logged -1 1 '192.0.2.2 ann - posts=1 : quit'
		logged -1 1 '192.0.2.3 ann - groups=1 : quit'
		logged -1 1 '192.0.2.4 - - bytes-out=50 : hung up'
		logged 0 1 '192.0.2.1 - - groups=1 : quit'
	} >"$NEWSCTL/nntplog"
	exits 0 newsstat -H
	same "$(table 'Articles by day')" "Day|filed|refused|duplicates
$(on 0)|2|0|5
$(on -1)|0|0|0
$(on -2)|1,200|3|0"
	same "$(table 'Refusals by day and reason' | sed -n '1p;$p' | xargs)" \
	    "Day|too old $(on -2)|3"
	same "$(table 'Articles filed by day and neighbour' | sed 2q | xargs)" \
	    "Day|elm|oak $(on 0)|0|2"
	same "$(table 'Readers by day' | sed 1d | xargs)" "$(on 0)|0|1 $(on -1)|1|1"
	same "$(table 'Articles read by day' | sed 1,2d)" "$(on -1)|8"
	same "$(grep -c '<svg.*aria-label' out)" 6
	lacks '192\.0\.2|ann|<script|src=|href=' out
}

test_a_new_site() {
	new_site fir a
	echo 'min-free 0' | set_conf
	exits 0 newsstat -H
	has 'Nothing needs attention' out
	has 'No article has come' out
	lacks 'nan|inf' out
}

test_disk_is_noted_once_a_day() {
	new_site fir a
	logged -3 1 '(disk) used=2500000 free=999 later=1' >"$NEWSCTL/batchlog.1"
	exits 0 newsstat -H
	exits 0 newsstat -H
	same "$(lines "$NEWSCTL/batchlog")" 1
	has ' \(disk\) used=[1-9][0-9]* free=[0-9]+$' "$NEWSCTL/batchlog"
	same "$(table 'Disk space by day' | sed 1,2d)" "$(on -3)|2.5&nbsp;MB|999&nbsp;B"
}

test_a_file_is_replaced_whole() {
	new_site fir a
	mkdir www
	echo old >www/report.html
	exec 7<www/report.html
	exits 0 newsstat -H -o www/report.html
	same "$(cat out - <&7) $(ls www)" 'old report.html'
	has '</html>$' www/report.html
	mkfifo www/pipe
	exits 74 newsstat -p -o www/pipe
	[ -p www/pipe ] || fail 'the pipe was replaced'
	exits 64 newsstat -H -p
}

test_names_stay_text() {
	hostile_site
	for form in -H -p -j -m -n20; do
		newsstat $form >"out$form"
		lacks '[^ -~]' "out$form"
	done
	lacks '<script|<b>|secret' out-H
	same "$(grep -c "<bdi>&lt;script&gt;&quot;\\\\},x=&quot;&#39;&amp;\\\\x1b\\[2J\\\\xff</bdi></th><td>" out-H)" 3
	has '<bdi>a\.&lt;b&gt;&quot;&amp;&#39;</bdi>' out-H
	lacks secret out-p
	grep -qF 'reason="<script>\"\\},x=\"'"'"'&\\x1b[2J\\xff"} ' out-p
	same "$(sed 's/ [0-9]*$//' out-p | sort | uniq -d)" '' 'repeated series'
}

test_counters_survive_rotation() {
	new_site fir a
	echo 'elm:a:f:' >"$NEWSCTL/sys"
	{ logged -1 7; logged 0 3; logged 0 2 "up - <x> too old \`1'"; } >"$NEWSCTL/log"
	newsstat -p | grep _total >before
	has '^tidings_articles_total\{neighbour="elm",outcome="filed"\} 3$' before
	has '^tidings_articles_total\{neighbour="\(others\)",outcome="refused"\} 2$' before
	has '^tidings_refusals_total\{reason="too old"\} 2$' before
	gzip <"$NEWSCTL/log" >"$NEWSCTL/log.2.gz"
	mv "$NEWSCTL/log" "$NEWSCTL/log.2"
	: >"$NEWSCTL/log.1"
	newsstat -p | grep _total | cmp - before
}

test_senders_cannot_add_series() {
	new_site fir a
	logged 0 3000 | awk '{ print $1, $2, $3, "n" NR, "- <x> r" NR }' >"$NEWSCTL/log"
	exits 0 newsstat -p
	same "$(grep -c '^tidings_articles_total' out) $(grep -c '^tidings_refusals' out)" '3 101'
	has '^tidings_refusals_total\{reason="\(others\)"\} 2900$' out
}

run_cases
