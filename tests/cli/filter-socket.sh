# What the filter is told of the sender, and one filter for the whole site.
. tests/lib/test.sh
. tests/lib/rnews.sh
. tests/lib/nntpd.sh

# It notes its environment and all before each count, and takes two articles.
counting_site() {
	new_site here a.b
	access 'any all all oak'
	cat >"$NEWSCTL/count" <<-'EOF'
		n=0
		while read -r first _ size; do
			[ "$first" = '#!' ] || { echo "$first" >>told && continue; }
			head -c "$size" >/dev/null
			echo "$NEWSFILTER ${NEWSPEER-} ${NEWSPOSTER-}" >>seen
			if [ $((n += 1)) -le 2 ]; then echo accept; else echo refuse enough; fi
		done
	EOF
	printf '%s\n' 'filter sh ./count' "$@" | set_conf
}

start_filter() {
	newsmod filter "$@" &
	at_exit "kill $!; wait $!"
	await test -S "$NEWSCTL/socket"
}

test_environment_names_the_sender() {
	counting_site
	article a a.b | NEWSPOSTER=forged rnews -h elm
	{ takethis b a.b && post a.b && takethis c a.b; } | say
	same "$(tr '\n' , <"$NEWSCTL/seen")" "1 elm ,1 oak ,1  $(id -un),1 oak ,"
}

test_one_filter_serves_all() {
	counting_site 'filter-socket socket'
	article a a.b >text
	exits 75 rnews <text
	has 'filter-socket.*connect to' err
	start_filter
	rnews <text
	takethis b a.b | say
	post a.b | say
	has '^441 .*enough' said
	same "$(filed) $(mode "$NEWSCTL/socket")" 'a b srwx------'
	absent "$NEWSCTL/told"
	exits 75 newsmod filter
}

test_socket_names_the_sender() {
	counting_site 'filter-socket socket'
	start_filter -s
	article a a.b | rnews -h elm
	same "$(xargs <"$NEWSCTL/told")" 'NEWSPEER=elm NEWSPOSTER= NEWSADDRESS='
}

run_cases
