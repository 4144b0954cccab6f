# shellcheck shell=sh
# What the tests of newscontrol share.
. tests/lib/test.sh

TAB=$(printf '\t')
SIGNED=Subject,Control,Message-ID,Date,From,Sender
# Dated messages are of March 2020, and are judged as of the 20th.
# shellcheck disable=SC2034 # for the tests
THEN=1584662400

# permit LINE...: write controlperm.
permit() {
	printf '%s\n' "$@" >"$NEWSCTL/controlperm"
}

# message ID CONTROL [BODY [HEADER...]]
message() (
	id=$1 control=$2 ARTICLE_BODY=${3-Because.}
	shift $(($# < 3 ? 2 : 3))
	article "$id" a.admin "Control: $control" 'Approved: boss@example.org' "$@"
)

# on DAY COMMAND...: print a message dated that day of March 2020.
on() (
	ARTICLE_DATE="$1 Mar 2020 00:00:00 +0000"
	shift
	"$@"
)

# deliver [OPTION...]: file the message on stdin and act on it.
deliver() {
	rnews
	exits 0 newscontrol "$@"
}

# Each group but control, with its flag.
groups_are() {
	same "$(awk '$1 != "control" { print $1 ":" $4 }' "$NEWSCTL/active" |
	    sort | paste -s -d ' ' -)" "$*" groups
}

# The last line of the log matches.
logged() {
	tail -n 1 "$NEWSCTL/log" >"$T/last"
	has " c <[^ ]*> .*$1" "$T/last"
}

# make_key USER: add a key to the keyring.
make_key() {
	need gpg gpgv gpgconf
	if [ ! -d "$T/g" ]; then
		export GNUPGHOME="$T/g"
		mkdir -m 700 "$GNUPGHOME"
		at_exit gpgconf --kill all
	fi
	gpg -q --batch --passphrase '' --quick-generate-key "$1" ed25519 sign never 2>>"$T/gpg.err"
	gpg --export >"$NEWSCTL/keyring.gpg"
}

fingerprint() {
	gpg --with-colons --list-keys "$1" 2>/dev/null |
		awk -F : '$1 == "fpr" { print $10; exit }'
}

# sign USER [HEADERS]: add X-PGP-Sig to the article on stdin.
sign() {
	cat >"$T/plain"
	sed '/^$/,$d' "$T/plain" >"$T/head"
	{
		echo "X-Signed-Headers: ${2:-$SIGNED}"
		for header in $(echo "${2:-$SIGNED}" | tr , ' '); do
			grep "^$header: " "$T/head" || echo "$header:"
		done
		sed -n '/^$/,$p' "$T/plain"
	} | sed 's/[ 	]*$//' >"$T/text"
	cat "$T/head"
	echo "X-PGP-Sig: GnuPG ${2:-$SIGNED}"
	gpg -q --batch --armor --textmode --detach-sign -u "$1" <"$T/text" |
		sed -e '1,/^$/d' -e '$d' -e "s/^/$TAB/"
	sed -n '/^$/,$p' "$T/plain"
}

signing_site() {
	new_site here "$@"
	make_key 'The Boss <boss@example.org>'
	permit 'a any nrc y boss@example.org'
}

# use_gpgv: the script on stdin stands in for gpgv.
use_gpgv() {
	mkdir -p "$T/bin"
	{ echo '#!/bin/sh'; cat; } >"$T/bin/gpgv"
	chmod +x "$T/bin/gpgv"
	echo "path $T/bin:$PATH" | set_conf
}

# notice_text ISSUER TYPE: the text of a NoCeM notice for the IDs on stdin, each
# without <, @test and >.
notice_text() {
	printf '%s\n' '- A remark.' '@@BEGIN NCM HEADERS' 'Version: 0.93' "Issuer: $1" \
	    "Type: $2" 'Action: hide' 'Notice-ID: 41' '@@BEGIN NCM BODY'
	sed "s/.*/<&@test>${TAB}a.b/"
	echo '@@END NCM BODY'
}

clearsign() {
	gpg -q --batch --clearsign -u "$1"
}

# notice ID [GROUP [HEADER...]]: an article with the body on stdin.
notice() (
	id=$1 group=${2:-a.notices} ARTICLE_BODY=$(cat)
	shift $(($# < 2 ? 1 : 2))
	article "$id" "$group" "$@" | sed '1,/^$/s/^Subject: /&@@NCM /'
)
