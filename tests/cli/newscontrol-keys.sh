# newscontrol: the keyring, and PGP 2.
. tests/lib/control.sh

# A made-up key of the PGP 2 form, which no program of today can make.
old_key() {
	cat <<'END'
-----BEGIN PGP PUBLIC KEY BLOCK-----

mQCPAzKp+IAAAAEEALHdf2har+WItuYzB1K0Z3z8vFpSkyd3GG/Y3Hwrr0mlzc9B
vhSxBiI2H5tT+Bobj/wlrI7134Hu1eJKg5nPF4wnpzzIwzKjpZA+dKvYeA2pTMDM
Z0FTGG3uMmNErZ36FhysQ5OvWX0PnFFyNi51XOQRGqvgrLO9WiAOZbcomCH5ABEB
AAG1AA9vbGRAZXhhbXBsZS5vcmeJAJUDBRAzQo8AIA5ltyiYIfkBAb7TA/9kVus3
jkcCPwhCGHcQc5oHm9htjBaWAGY7QNio59SYbrLZQ7nFwVd7eyL2f5oAaDUKgRqa
HPWIIrMCM31t52xPxWcmCGqihM8WRw8rPExMJbEttmopJHJOMgbX5E4iJazUZnwr
BcatOmglluAA35P74BkD5FZjdoNjNbozoh/FEA==
=+a9B
-----END PGP PUBLIC KEY BLOCK-----
END
}

# A message that it has signed, with MD5.
old_message() {
	cat <<'END'
Path: up!old
From: old@example.org
Newsgroups: a.old
Subject: A group
Approved: old@example.org
Control: newgroup a.old
Message-ID: <old@test>
Date: 3 Apr 1997 00:00 GMT
X-PGP-Sig: 2.6.2 Control,Message-ID,Date
 iQCVAwUBM0KPACAOZbcomCH5AQFcYQP+MopT6dZwDGEzX6wqvfBpJOS5XjpDL96h
 /1Ug4gXCVL/LdexDT8lTCwB2ma16mRwjSY9RZeauUwAUstXl3QYEqGiaJ2xUGdPH
 Y5p49aiHj2ea3MThCuLMyyGJfDfR5mTHhR0IOByzIiewW72Td7YUXR2WWYJ2B9OH
 ZAHPJlyDZR0=
 =jfMx

Because.
END
}

revoke() {
	sed 's/^:-----/-----/' "$GNUPGHOME/openpgp-revocs.d/$(fingerprint "$1").rev" >revocation
	gpg -q --import revocation 2>>gpg.err
}

# The ways in which a revocation may reach the keyring.
revoked_last() { cat good revoked >"$NEWSCTL/keyring.gpg"; }
revoked_first() { cat revoked good >"$NEWSCTL/keyring.gpg"; }
revocation_appended() { gpg --dearmor <revocation | cat good - >"$NEWSCTL/keyring.gpg"; }
revocation_loaded() { newscontrol -k good && newscontrol -k revocation; }
good_loaded_again() { newscontrol -k revoked && newscontrol -k good; }

test_revoked_however_it_was_added() {
	signing_site
	make_key other@example.org
	cp "$NEWSCTL/keyring.gpg" good
	ways='revoked_last revoked_first revocation_appended revocation_loaded good_loaded_again'
	for way in $ways; do
		message "$way" 'newgroup a.new' | sign boss >"$way"
	done
	revoke boss
	gpg --export boss >revoked
	for way in $ways; do
		rm "$NEWSCTL/keyring.gpg"
		"$way"
		deliver <"$way"
		logged 'not obeyed: .*revoked'
		exits 0 newscontrol -l
		has '^unusable .*boss@example.org>: it is revoked$' out
		has '^2 keys, 1 usable$' out
	done
	groups_are
}

test_damaged_keyring_decides_nothing() {
	signing_site
	message n 'newgroup a.new' | sign boss | rnews
	revoke boss
	gpg --export | dd bs=1 count=100 2>/dev/null >>"$NEWSCTL/keyring.gpg"
	exits 75 newscontrol
	has 'stays queued: the keyring' err
	groups_are
}

test_loading_a_collection() {
	need gpg1
	signing_site
	make_key second@example.org
	rm "$NEWSCTL/keyring.gpg"
	{
		echo 'The keys of our hierarchies'
		gpg --armor --export boss
		echo '  OLD (a remark)'
		old_key
		gpg --armor --export second
	} | sed "s/\$/$(printf '\r')/" >collection
	exits 0 newscontrol -k collection
	has "^usable +$(fingerprint boss) The Boss <boss@example.org>\$" out
	has '^unusable .* old@example.org: it is a PGP 2 key.*pgp2 yes' out
	has '^3 keys, 2 usable$' out
	cp "$NEWSCTL/keyring.gpg" first
	echo 'pgp2 yes' >"$NEWSCTL/news.conf"
	exits 0 newscontrol -k <collection
	has '^3 keys, 3 usable$' out
	cmp first "$NEWSCTL/keyring.gpg"
	message n 'newgroup a.new' | sign boss | deliver
	groups_are a.new:y
}

test_what_is_no_key_changes_nothing() {
	signing_site
	cp "$NEWSCTL/keyring.gpg" first
	echo '<html>Not found</html>' >page
	old_key | sed '$d' >stump
	gpg --export-secret-keys >secret
	for file in page stump secret; do
		exits 65 newscontrol -k $file
		has "$file: " err
	done
	cmp first "$NEWSCTL/keyring.gpg"
}

# old_site NAME SETTING KEY NAME-OF-KEY
old_site() {
	need gpg gpgv gpg1
	new_site "$1"
	printf 'control-days 0\npgp2 %s\n' "$2" >"$NEWSCTL/news.conf"
	newscontrol -k "$3"
	permit "all any n y $4"
}

# only_with_pgp2 KEY NAME-OF-KEY MESSAGE GROUP
only_with_pgp2() {
	old_site without no "$1" "$2"
	deliver <"$3"
	logged 'not obeyed: the signing key is a PGP 2 key.*pgp2 yes'
	groups_are
	old_site changed yes "$1" "$2"
	sed '$s/.$/!/' "$3" | deliver
	logged 'not obeyed: the signature is bad'
	groups_are
	old_site with yes "$1" "$2"
	deliver <"$3"
	groups_are "$4"
}

test_pgp2() {
	old_key >key
	old_message >signed
	only_with_pgp2 key old@example.org signed a.old:y
	old_site by-print yes key unset
	permit "a any n y $(newscontrol -l | awk '{ print $2; exit }')"
	deliver <signed
	groups_are a.old:y
}

test_real_message_of_1997() {
	need_corpus
	real=$NEWS_CORPUS/control
	only_with_pgp2 "$real/comp-pgp2.key" news.announce.newgroups \
	    "$real/signed-newgroup-1997" "$(awk '$1 == "Control:" {
		print $3 ":" ($4 == "moderated" ? "m" : "y") }' "$real/signed-newgroup-1997")"
}

test_pgp2_waits_for_gpg1() {
	old_key >key
	old_site here yes key old@example.org
	mkdir bin
	ln -s "$(command -v gpgv)" "$(command -v gpg)" bin
	echo "path $T/bin" >>"$NEWSCTL/news.conf"
	old_message | rnews
	exits 75 newscontrol
	has 'stays queued: .*gpg1' err
	exits 0 newscontrol -l
	has 'gpg1 is not installed' out
}

test_pgp2_allows_md5_to_no_other_key() {
	signing_site
	gpg -q --batch --passphrase '' --quick-generate-key rsa@example.org rsa1024 sign never 2>>gpg.err
	gpg --export >"$NEWSCTL/keyring.gpg"
	echo 'digest-algo MD5' >"$GNUPGHOME/gpg.conf"
	echo 'pgp2 yes' >"$NEWSCTL/news.conf"
	permit 'a any n y rsa@example.org'
	message n 'newgroup a.new' | sign rsa@ | deliver
	logged 'not obeyed: .*made with MD5'
	groups_are
}

run_cases
