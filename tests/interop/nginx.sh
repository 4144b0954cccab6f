#!/bin/sh
# The archive of doc/archive.md, behind a real nginx.
. tests/lib/test.sh
. tests/lib/web.sh

newsweb() {
	start_web "$@"
}

# The page's server block, with a certificate of ours and a socket for its port.
start_nginx() {
	step doc/archive.md nginx
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 \
	    -subj /CN=news.example.org -keyout privkey.pem -out fullchain.pem 2>/dev/null
	{
		echo "daemon off; master_process off; pid $T/nginx.pid; events {}"
		echo 'http { access_log off;'
		for kind in client_body proxy fastcgi uwsgi scgi; do
			echo "${kind}_temp_path $T/$kind;"
		done
		sed -e '/listen \[::\]/d' -e "s|listen 443|listen unix:$T/https|" \
		    -e "s|/etc/letsencrypt/live/news.example.org|$T|" \
		    -e "s|http://127.0.0.1:8119|$WEB|" archive.conf
		echo '}'
	} >nginx.conf
	same "$(grep listen nginx.conf | xargs)" "listen unix:$T/https ssl;"
	nginx -p "$T" -e "$T/nginx.log" -c "$T/nginx.conf" &
	at_exit "kill $!; wait $!"
	await test -S https
}

# through STATUS PATH
through() {
	WEB=https://news.example.org gets "$@" --unix-socket "$T/https" --cacert fullchain.pem
}

test_from_a_download_to_the_web() {
	need_web
	need nginx openssl zip unzip
	export HOME="$T" WEB_PORT=0
	for id in 'a//b' pat; do
		echo 'From -1234567890123'
		article $id comp.lang.c | sed "s/^From: poster/From: ${id#*//}/"
		echo
	done >comp.lang.c.mbox
	zip -qm comp.lang.c.mbox.zip comp.lang.c.mbox
	for name in site load web; do step doc/archive.md $name; done
	newsindex
	start_nginx

	through 200 /
	has '2 articles' page
	has '^Content-Security-Policy' head
	through 302 /g/comp.lang.c/1
	has '^Location: /id/a%2F%2Fb%40test' head
	through 200 /id/a%2F%2Fb%40test
	has 'The text of a//b' page
	through 200 '/search?q=pat'
	same "$(linked)" pat
	step doc/archive.md takedown
	through 410 /id/pat%40test

	# shellcheck disable=SC2046 # a list of words
	fetch --unix-socket "$T/https" --cacert fullchain.pem -w '%{http_code}\n' \
	    $(seq -f 'https://news.example.org/robots.txt?%g' 200) >flood
	has '^429$' flood
}

run_cases
