# newscontrol: signatures, and the order of signed messages.
. tests/lib/control.sh

test_ways_to_name_a_key() {
	signing_site
	print=$(fingerprint boss)
	n=0
	for key in boss@example.org 'The Boss <boss@example.org>' "$print" \
	    "0x$(echo "$print" | tr A-F a-f | sed 's/..../& /g')"; do
		n=$((n + 1))
		permit "a any n y $key # a remark"
		message "m$n" "newgroup a.g$n" 'Blanks at the end.  ' | sign boss | deliver
	done
	groups_are a.g1:y a.g2:y a.g3:y a.g4:y
}

test_several_keys_and_first_words() {
	signing_site
	make_key 'a.admin <second@example.org>'
	make_key 'a.admin.not <a.admin>'
	permit "a any n y $(fingerprint boss) | a.admin *"
	message 1 'newgroup a.first' | sign boss | deliver
	message 2 'newgroup a.second' | sign second | deliver
	message 3 'newgroup a.third' | sign a.admin.not | deliver
	logged 'signed by another key'
	groups_are a.first:y a.second:y
}

test_subkey_signs_for_its_key() {
	signing_site
	print=$(fingerprint boss)
	gpg -q --batch --passphrase '' --quick-add-key "$print" ed25519 sign never
	gpg --export >"$NEWSCTL/keyring.gpg"
	permit "a any n y $print"
	message n 'newgroup a.new' | sign boss | deliver
	groups_are a.new:y
}

test_other_signers() {
	signing_site
	cp "$NEWSCTL/keyring.gpg" first
	make_key 'boss@example.org <rival@example.org>'
	permit 'a any n y boss@example.org' 'all any n y'
	message plain 'newgroup a.new' | deliver
	logged 'not obeyed: it is not signed'
	message rival 'newgroup a.new' | sign '<rival@example.org>' | deliver
	logged 'signed by another key'
	has '^newsgroup add a.new y$' out
	cp first "$NEWSCTL/keyring.gpg"
	message stranger 'newgroup a.new' | sign '<rival@example.org>' | deliver
	logged 'not in the keyring'
	groups_are
}

test_revoked_key() {
	signing_site
	message n 'newgroup a.new' | sign boss >signed
	sed 's/^:-----/-----/' "$GNUPGHOME"/openpgp-revocs.d/*.rev | gpg -q --import 2>>gpg.err
	gpg --export >"$NEWSCTL/keyring.gpg"
	deliver <signed
	logged 'revoked'
	groups_are
}

test_tampering() {
	signing_site
	n=0
	while IFS='|' read -r edit reason; do
		n=$((n + 1))
		message "m$n" 'newgroup a.new' | sign boss | sed "$edit" | deliver
		logged "not obeyed: $reason"
	done <<-'END'
		s/^Because/Becausf/|the signature is bad
		/^Control/s/a.new/a.now/|the signature is bad
		/^Message-ID/s/@/x@/|the signature is bad
		s/^Path.*/Sender: x/;1p;1s/Sender/Path/|the signature is bad
		/^Control/{p;s/new$/now/;}|repeated Control
		/^Control/{p;s/.*/sender: x/p;}|repeated Sender
		/^X-PGP-Sig/p|repeated X-PGP-Sig
		/^X-PGP-Sig/s/$/ AAAA/|X-PGP-Sig does not hold one signature
	END
	groups_are
}

test_signature_must_cover_what_matters() {
	signing_site
	message 1 'newgroup a.new' | sign boss Subject,Message-ID,Date | deliver
	logged 'does not cover Control'
	message 2 'newgroup a.new' | sign boss Control,Date | deliver
	logged 'does not cover Message-ID'
	message 3 'newgroup a.new' | sign boss Control,Message-ID,Injection-Date | deliver
	logged 'covers no date'
	groups_are
}

test_only_a_signed_date_counts() {
	signing_site a.old
	on 10 message replay 'rmgroup a.old' . "Injection-Date: $TODAY" | sign boss | deliver
	logged 'older than control-days'
	on 30 message early 'rmgroup a.old' | sign boss | deliver -n $THEN
	logged 'dated in the future'
	groups_are a.old:y
	on 10 message late 'rmgroup a.old' . "Injection-Date: $TODAY" |
		sign boss $SIGNED,Injection-Date | deliver
	groups_are
}

test_earlier_message_cannot_undo_a_later() {
	signing_site a.kept
	on 12 message 1 'newgroup a.new' | sign boss | deliver -n $THEN
	on 11 message 2 'rmgroup a.new' | sign boss | deliver -n $THEN
	logged 'a later message has been obeyed'
	on 11 message 3 'checkgroups a' "a.kept${TAB}Kept." | sign boss | deliver -n $THEN
	logged 'partly obeyed: a later message'
	on 10 message 4 'newgroup a.stale' | sign boss | deliver -n $THEN
	logged 'a later message has been obeyed'
	on 10 message 5 'checkgroups a' "a.stale${TAB}Stale." | sign boss | deliver -n $THEN
	logged 'not obeyed: a later message'
	groups_are a.kept:y a.new:y
	on 13 message 6 'rmgroup a.new' | sign boss | deliver -n $THEN
	groups_are a.kept:y
}

test_replay_after_history_has_forgotten() {
	signing_site
	on 12 message 1 'newgroup a.new' | sign boss >first
	deliver -n $THEN <first
	on 12 message 2 'rmgroup a.new' | sign boss | deliver -n $THEN
	rm "$NEWSCTL"/history*
	deliver -n $THEN <first
	logged 'obeyed before'
	groups_are
}

test_one_signer_cannot_lock_out_another() {
	signing_site
	make_key rival@example.org
	permit 'a any c y boss@example.org' 'b any c y rival@example.org'
	on 15 message 1 'checkgroups a b #99' "b.new${TAB}B." | sign rival | deliver -n $THEN
	on 14 message 2 'checkgroups a b #1' "a.new${TAB}A." | sign boss | deliver -n $THEN
	groups_are a.new:y b.new:y
}

test_local_trouble_keeps_the_message() {
	signing_site
	message n 'newgroup a.new' | sign boss | rnews
	mv "$NEWSCTL/keyring.gpg" "$NEWSCTL/other"
	exits 75 newscontrol
	has '<n@test> stays queued: .*keyring.gpg' err
	gpg --armor --export >"$NEWSCTL/keyring.gpg"
	exits 75 newscontrol
	has 'gpg --dearmor' err
	mv "$NEWSCTL/other" "$NEWSCTL/keyring.gpg"
	echo "path $T/none" | set_conf
	exits 75 newscontrol
	has 'no program gpgv' err
	echo 'kill -9 $$' | use_gpgv
	exits 75 newscontrol
	echo 'exec sleep 600' | use_gpgv
	echo 'timeout 1' >>"$NEWSCTL/news.conf"
	exits 75 newscontrol
	has 'timed out' err
	groups_are
	set_conf </dev/null
	exits 0 newscontrol
	groups_are a.new:y
}

test_exit_status_alone_proves_nothing() {
	signing_site
	echo 'exit 0' | use_gpgv
	message n 'newgroup a.new' | sign boss | deliver
	logged 'gpgv cannot check'
	groups_are
}

test_site_is_not_locked_while_gpgv_runs() {
	need flock
	signing_site
	echo "flock -n $NEWSCTL/LOCK touch $T/free; exec $(command -v gpgv) \"\$@\"" | use_gpgv
	message n 'newgroup a.new' | sign boss | deliver
	present free
	groups_are a.new:y
}

corpus_site() {
	need_corpus
	need gpg gpgv
	new_site "$1"
	real=$NEWS_CORPUS/control
	mkdir -m 700 "$T/$1/g"
	gpg --homedir "$T/$1/g" --dearmor <"$real/comp.key" >"$NEWSCTL/keyring.gpg"
	sed 's/^#comp/comp/' "$TOP/conf/controlperm" >"$NEWSCTL/controlperm"
}

test_real_signed_newgroup() {
	corpus_site past
	deliver -n 1637900000 <"$real/signed-newgroup-2021"
	groups_are comp.infosystems.gemini:y
	has "gemini${TAB}Internet Hypertext" "$NEWSCTL/newsgroups"
	corpus_site now
	deliver <"$real/signed-newgroup-2021"
	logged 'older than control-days'
	corpus_site changed
	echo 'control-days 0' | set_conf
	sed 's|by 3/3|by 2/3|' "$real/signed-newgroup-2021" | deliver
	logged 'the signature is bad'
	deliver <"$real/signed-newgroup-1997"
	logged 'not obeyed: (the signing key is not|gpgv cannot)'
	groups_are
}

test_real_messages_of_1994() {
	corpus_site here
	newsgroup add comp.sys.ibm.pc.soundcard
	echo 'control-days 0' | set_conf
	permit 'comp tale@uunet.uu.net nr y'
	rnews "$real/newgroup-1994" "$real/rmgroup-1994"
	exits 0 newscontrol
	groups_are comp.lang.beta:y
}

run_cases files packs
