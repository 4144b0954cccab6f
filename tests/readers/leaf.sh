# Real newsreaders at a leaf: starting one subscribes the leaf to nothing, and a
# group that was never fetched can be read on the first visit.
. tests/lib/test.sh
. tests/lib/nntpd.sh
. tests/lib/terminal.sh
. tests/lib/leaf.sh

# The reader has subscribed to three groups, and will enter comp.lang.c.
a_leaf() {
	mkdir nobody nobody/.tin nobody/.emacs.d
	: >nobody/.tin/active.mail
	printf '%s:\n' comp.lang.c misc.test rec.pets | tee nobody/.newsrc >nobody/.jnewsrc
	provider oak alt.test comp.lang.c misc.test rec.pets
	article Pointers comp.lang.c | rnews
	for group in alt.test misc.test rec.pets; do article $group $group | rnews; done
	new_leaf
	[ "$(id -u)" -ne 0 ] || chown -R nobody nobody
	serve
}

# A person takes a moment to choose.
has_only_listed() {
	on "$1"
	sleep 0.5
	same "$(demanded)" '' 'groups in demand'
}

has_read() {
	same "$(demanded) $(filed)" 'comp.lang.c 1' 'groups in demand, and articles'
	absent "$NEWSCTL/errlog"
}

test_tin() {
	a_leaf
	start "tin -q -r -p $PORT -g 127.0.0.1"
	has_only_listed 'Group Selection'
	on comp.lang.c Enter
	on Pointers Enter
	on 'The text of Pointers'
	has_read
}

test_tin_that_counts_group_by_group() {
	a_leaf
	start "tin -Q -r -p $PORT -g 127.0.0.1"
	has_only_listed 'Group Selection'
	on comp.lang.c Enter
	on Pointers
	has_read
}

# slrn_reads SETTING
slrn_reads() {
	a_leaf
	printf 'set %s\n' 'hostname "example.org"' "$1" >nobody/.slrnrc
	start "slrn --nntp -h $AT -f .jnewsrc"
	has_only_listed 'News Groups'
	on comp.lang.c Escape '<' Space
	on Pointers Enter
	on 'The text of Pointers'
	has_read
}

test_slrn() {
	slrn_reads 'read_active 1'
}

test_slrn_that_counts_group_by_group() {
	slrn_reads 'read_active 0'
}

test_neomutt() {
	a_leaf
	printf 'set %s\n' "news_server=news://$AT" ssl_starttls=no ssl_force_tls=no \
	    "folder=$T/nobody" "tmpdir=$T/nobody" sendmail=false >neomuttrc
	start "neomutt -n -F $T/neomuttrc -G"
	has_only_listed comp.lang.c
	on comp.lang.c Enter
	on Pointers Enter
	on 'The text of Pointers'
	has_read
}

# gnus LISP
gnus() {
	cat >script.el <<-EOF
		(require 'gnus)
		(setq gnus-select-method '(nntp "127.0.0.1" (nntp-port-number $PORT))
		      gnus-agent nil gnus-use-dribble-file nil gnus-expert-user t)
		(gnus)
		$1
	EOF
	exits 0 as nobody emacs -Q --batch -l "$T/script.el" </dev/null
}

test_gnus() {
	a_leaf
	gnus '(gnus-group-get-new-news)'
	same "$(demanded) $(filed)" ' 0'
	# It goes by the numbers that it last heard, so M-g comes first.
	gnus '(gnus-group-jump-to-group "comp.lang.c") (gnus-group-get-new-news-this-group)
	    (gnus-summary-read-group "comp.lang.c" t t) (gnus-summary-goto-article 2)
	    (with-current-buffer gnus-original-article-buffer (princ (buffer-string)))'
	has 'The text of Pointers' out
	has_read
}

asked_twice() {
	[ "$(screen | grep -c Password)" -eq 2 ]
}

test_newsinit_asks_for_a_login() { # on files
	new_site oak misc.test
	use_tls
	echo 'correct horse' | newspasswd ann
	access 'user:ann all all -'
	serve -t 127.0.0.1:0
	use_site nobody
	mkdir -p "$NEWSCTL/nntp.trust" programs
	cp trusted.pem "$NEWSCTL/nntp.trust/127.0.0.1.pem"
	cp "$B/bin/newsinit" programs
	[ "$(id -u)" -ne 0 ] || chown -R nobody nobody
	init="$T/programs/newsinit -p nntps://$TLS_AT leaf"
	start "$init; ls $NEWSCTL; echo Once more; $init"
	on 'Your login' ann Enter
	on Password wrong Enter
	on 'Once more'
	screen >shown
	has 'the login got .481' shown
	lacks 'wrong|nntp.logins' shown
	on 'provider: *$' ann Enter
	await asked_twice
	on . 'correct horse' Enter
	on 'made the site leaf, with 1 group'
	same "$(find "$NEWSCTL/nntp.logins" -perm 600 -exec cat {} +)" "$TLS_AT ann \"correct horse\""
	exits 0 nntppull
}

run_cases files packs
