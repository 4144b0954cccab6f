# Drive the real tin and slrn in tmux on the spool, with the settings of doc/readers.md.
# Run as root, the sites are daemon's and the readers run as nobody.
. tests/lib/test.sh
. tests/lib/terminal.sh

# documented FILE: the block that the page says to add to it, for this site.
documented() {
	awk -v lead="Add to \`~/$1\`:" '
		$0 == lead { found = 1 }
		found && /^```/ { if (inside) exit; inside = 1; next }
		inside' "$TOP/doc/readers.md" |
		sed "s|/etc/news|$NEWSCTL|; s|/var/spool/news|$NEWSARTS|" | grep .
}

# make_site NAME PEER
make_site() {
	use_site "$1"
	mkdir -p "$T/$1" "$T/to-$1"
	[ "$(id -u)" -ne 0 ] || chown daemon "$T/$1" "$T/to-$1"
	as daemon newsinit "$1" >/dev/null
	newsgroup add comp.lang.c
	printf 'ME:all\n%s:all:f:\n' "$2" >"$NEWSCTL/sys"
	echo "$2 100000 - batcher gzip viadir $T/to-$2" >"$NEWSCTL/batchparms"
	echo 'sendmail false' >"$NEWSCTL/news.conf"
}

two_sites() {
	mkdir "$T/programs" "$T/nobody" "$T/bin"
	cp "$B"/bin/* "$T/programs"
	PATH=$T/programs:$PATH
	make_editor
	mkdir "$T/nobody/.tin"
	: >"$T/nobody/.tin/active.mail"
	echo comp.lang.c: | tee "$T/nobody/.newsrc" >"$T/nobody/.jnewsrc"
	if [ "$(id -u)" -eq 0 ]; then
		chown -R nobody "$T/nobody"
		chown bin "$T/bin"
	fi
	make_site oak elm
	make_site elm oak
	echo 'What is one?' | inews -S -n comp.lang.c -t Pointers -f al@example.org
	echo 'Are they padded?' | inews -S -n comp.lang.c -t Structs -f al@example.org
	carry elm oak
	at_exit terminal kill-server
}

# carry FROM TO: inject what waits at one site, and take its news to the other.
carry() {
	use_site "$1"
	rnews -U
	batcher
	use_site "$2"
	for batch in "$T/to-$2"/*; do
		rnews -h "$1" <"$batch"
		rm "$batch"
	done
}

# start READER SITE [OPTION...]: in a terminal of its own, until the case ends.
start() {
	reader=$1 session=s$((sessions = ${sessions:-0} + 1))
	use_site "$2"
	shift 2
	documented .profile | as nobody tee "$T/nobody/.profile" >/dev/null
	documented .tin/tinrc | as nobody tee "$T/nobody/.tin/tinrc" >/dev/null
	documented .slrnrc | as nobody tee "$T/nobody/.slrnrc" >/dev/null
	terminal new-session -d -s "$session" -x 100 -y 24 \
	    "export NEWSCTL=$NEWSCTL NEWSARTS=$NEWSARTS VISUAL=edit PATH='$PATH'
	    . ~/.profile; $reader $*; echo The reader has ended; exec cat"
}

unread_all() {
	echo comp.lang.c: | as nobody tee "$T/nobody/.newsrc" "$T/nobody/.jnewsrc" >/dev/null
}

tin_opens_pointers() {
	unread_all
	start tin "$1" -q
	on 'Group Selection' Enter
	on Pointers Enter
}

slrn_opens_group() {
	unread_all
	start slrn "$1" --spool
	on 'News Groups' Space
}

test_a_followup_crosses_from_tin_to_slrn_and_only_its_author_cancels_it() {
	two_sites
	tin_opens_pointers elm
	on 'What is one' f
	on p=post p
	on 'Article posted'
	quit_tin
	carry elm oak
	followup=comp/lang/c/3
	has '^Path: oak!.*elm!.POSTED!' "$T/oak/arts/$followup"
	has '^User-Agent: tin' "$T/oak/arts/$followup"
	id=$(sed -n 's/^Message-ID: //p' "$T/oak/arts/$followup")

	slrn_opens_group oak
	on '2 Pointers' Enter
	on 'What is one' n
	on '^An answer'
	quit_slrn

	# Strangers: the same name at another site, and another at the same.
	set -- -S -n comp.lang.c -t cancel -f 'Jo Doe <jo@example.org>' -c "cancel $id"
	as nobody inews "$@" </dev/null
	if [ "$(id -u)" -eq 0 ]; then
		rnews -U
		use_site elm
		as bin inews "$@" </dev/null
		rnews -U
		has 'only your own' "$T/elm/ctl/errlog"
		has 'only your own' "$T/oak/ctl/errlog"
	else
		echo '# SKIP the stranger at the same site: needs root' >&3
		# The owner's cancel leaves its site, but opens no lock.
		carry oak elm
		has 'no Cancel-Key matches' "$T/elm/ctl/log"
	fi
	present "$T/elm/arts/$followup" "$T/oak/arts/$followup"

	tin_opens_pointers elm
	on 'What is one' Tab
	on '^An answer' D
	on 'd=delete|d\)elete|[Cc]ancel .*or supersede' d
	on 'e=edit.*d=(delete|cancel)|d=(delete|cancel).*e=edit' d
	on 'cancelled|An answer'
	quit_tin
	carry elm oak
	for site in elm oak; do
		absent "$T/$site/arts/$followup"
		lacks 'Re: Pointers' "$T/$site/arts/comp/lang/c/.overview"
	done
	slrn_opens_group oak
	on Structs
	screen >"$T/screen"
	has Pointers "$T/screen"
	lacks '2 Pointers|Jo Doe' "$T/screen"
	quit_slrn
}

test_a_followup_crosses_from_slrn_to_tin() {
	two_sites
	slrn_opens_group oak
	on Pointers Enter
	on 'What is one' f
	on 'Are you sure' y
	on 'Post the' y
	on 'done'
	quit_slrn
	carry oak elm
	has '^User-Agent: slrn' "$T/elm/arts/comp/lang/c/3"
	has '^\.profile starts' "$T/elm/arts/comp/lang/c/3"

	start tin elm -q
	on 'Group Selection' Enter
	on '2 .*Pointers' Enter
	on 'What is one' Tab
	on '^An answer'
	quit_tin
}

test_both_see_a_new_group_and_its_description() {
	two_sites
	start tin elm
	on 'Group Selection'
	quit_tin
	slrn_opens_group elm
	on Structs
	quit_slrn
	sleep 1
	newsgroup add rec.birds y 'Of feathers.'

	start tin elm
	on 'N .*rec.birds .*Of feathers'
	quit_tin
	start slrn elm --spool -d
	on 'The reader has ended'
	start slrn elm --spool
	on 'N .*rec.birds .*Of feathers'
	on . q
	on really y
	on 'The reader has ended'
}

run_cases 3>&1
