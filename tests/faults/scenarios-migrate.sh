# shellcheck shell=sh
# A NoCeM notice, and a move from INN.  scenarios.sh says what these set.
# shellcheck disable=SC2034

scenario_notice() {
	old_site
	print=0123456789ABCDEF0123456789ABCDEF01234567
	# This gpgv finds any signature good.
	mkdir "$T/bin"
	printf '#!/bin/sh\necho "[GNUPG:] GOODSIG 1 a"; echo "[GNUPG:] VALIDSIG %s"\n' \
	    $print >"$T/bin/gpgv"
	chmod +x "$T/bin/gpgv"
	echo "path $T/bin:$PATH" >>"$NEWSCTL/news.conf"
	printf '\250\003PGP' >"$NEWSCTL/keyring.gpg"
	echo "spam@example.org spam $print" >"$NEWSCTL/nocem"
	ARTICLE_BODY=$(printf '%s\n' '-----BEGIN PGP SIGNED MESSAGE-----' '' \
	    '@@BEGIN NCM HEADERS' 'Version: 0.93' 'Issuer: spam@example.org' \
	    'Type: spam' 'Action: hide' 'Notice-ID: 1' '@@BEGIN NCM BODY' \
	    '<old1@test> a.b' '<old2@test> a.b' '<early@test> a.b' '@@END NCM BODY' \
	    '-----BEGIN PGP SIGNATURE-----' '' iAEE '-----END PGP SIGNATURE-----') \
	    article notice a.b | sed 's/^Subject: /&@@NCM /' >"$T/sent/notice"
	rnews <"$T/sent/notice"
	want filed notice a.b oak,elm
	offer early a.b >"$T/target"
	unwant old1 old2
	for id in old1 old2 early; do want gone $id; done
	job=newscontrol after=target_comes verify=notice_named shows='write .*/nocem.hidden'
}

notice_named() {
	[ "$(newshist old1@test old2@test early@test | grep -c 'notice <notice@test>')" -eq 3 ]
}

scenario_newsmigrate() {
	old_site
	mkdir "$T/inn"
	echo '*:A:1:2:3' >"$T/inn/expire.ctl"
	echo 'all:*:*:drop' >"$T/inn/control.ctl"
	printf '[%032d]\t1~-\n' 1 >"$T/inn/history"
	job="newsmigrate -H $T/inn/history $T/inn" verify=migrated shows='history.inn'
}

migrated() {
	grep -q '^all.x.1-2-3.-$' "$NEWSCTL/explist" && grep -q 'nrc.nq$' "$NEWSCTL/controlperm" &&
		[ -s "$NEWSCTL/history.inn" ] && [ ! -e "$NEWSCTL/explist.migrated" ]
}
