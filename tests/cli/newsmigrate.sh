# shellcheck disable=SC2016 # INN's variables
# newsmigrate: feeds, expiry, control, history, and the care of the site's files.
. tests/lib/migrate.sh

test_feeds_and_their_senders() {
	new_site here
	inn newsfeeds <<-'END'
		$BIN=*.binaries.*,alt.sex*
		ME/spam.example:*,!junk/!local::
		# A comment goes on \
		gone:*:Tf:
		innfeed!:!*:Tc,Wnm*:/usr/lib/news/bin/innfeed -y
		oak/oak.example.org\
		    :!control*,@$BIN\
		    :Tm,<50000,G5:innfeed!
		elm:!*,comp.*/na,world:Tf,Wnb,H2,Nm:
		ash:!$BIN:Tf,Wnm:
		yew:*:Tf:
		picky:*:Tf,Q1/3:
		gate!:*:Tp:/usr/bin/gate -p hush %s
	END
	inn innfeed.conf <<-'END'
		port-number: 433
		group far {
		    username: us
		    peer oak { ip-name: oak.example.org
		        password: "open sesame" }
		}
		bindaddress: 192.0.2.1
	END
	echo 'ash:ash.example.org::-P 1119' | inn nntpsend.ctl
	echo 'elm bzip2 100000' | inn send-uucp.cf
	echo 'ash.example.org:me:hush' | inn passwd.nntp
	exits 0 newsmigrate inn
	mv err notes
	written sys <<-'END'
		ME/spam.example:all/~*,!local
		oak/oak.example.org:~*,!junk,!control*,@*.binaries.*,@alt.sex*/~*,!local:fX,<50000,G5:
		elm:~comp.*/~!*,na,world:fX,L1,m:
		ash:~*,!junk,!*.binaries.*,!alt.sex*/~*,!local:fX:
		yew:all/~*,!local:fX:
	END
	written batchparms <<-'END'
		oak 500000 - batcher nocomp vianntp nntp://oak.example.org:433
		elm 100000 - batcher bzip2 viauux
		ash 500000 - batcher nocomp vianntp nntp://ash.example.org:1119
	END
	written nntp.logins <<-'END'
		oak.example.org:433 us "open sesame" clear
		ash.example.org me "hush" clear
	END
	present "$(find "$NEWSCTL/nntp.logins" -perm 600)"
	noted innfeed.conf:7 'bindaddress is not carried over' batchparms
	noted newsfeeds:11 'give it a line in batchparms' sys
	noted newsfeeds:12 'picky is not fed.* Q1/3' sys
	noted newsfeeds:13 'left out' sys
	exits 0 newsmigrate -n inn
	lacks 'sesame|hush' notes out err "$NEWSCTL/sys"
}

test_the_distributions_that_me_took() {
	for list in '!Local,!de' na,world; do
		new_site "site$(echo "$list" | tr -cd a-z)" a.b
		echo "ME:!*/$list::" | inn newsfeeds
		migrate
		lacks sys: out
		{
			article none a.b | framed
			article either a.b 'Distribution: de, NA' | framed
			article leaked a.b 'Distribution: LOCAL' | framed
			ARTICLE_PATH=poster article ours a.b 'Distribution: local' | framed
		} | exits 0 rnews -v
		has ' 3 filed' out
		has "<leaked@test> ME takes no distribution" "$NEWSCTL/log"
	done
}

# gets FEED ID...: those articles are queued for it, and no others.
gets() {
	feed=$1
	shift
	same "$(cut -f 1 "$NEWSCTL/history" | grep '^<' | newshist -t |
		awk -F '\t' -v feed="$feed" '
		index(" " $5 " ", " " feed " ") { print substr($1, 2, length($1) - 7) }' | xargs)" "$*"
}

test_feeds_are_chosen_as_inn_chose() {
	new_site here a.b c.d
	newsgroup add c.mod m
	newsgroup add a.shut x
	printf '%s\n' 'ME:!*/!fir::' 'na:a.*/na:Tf:' 'mod:a.*:Tf,Nm:' 'any:*:Tf,<900:' | inn newsfeeds
	migrate
	{
		article plain a.b | framed
		article world a.b 'Distribution: world' | framed
		article absent a.absent,a.shut,c.d | framed
		article crossed a.b,c.mod 'Approved: m@test' | framed
		ARTICLE_PATH='up!.POSTED!any!na' article seen a.b | framed
		ARTICLE_BODY=$(yes | head -n 300) article long c.d | framed
		ARTICLE_PATH=poster article ours a.b 'Distribution: fir' | framed
	} | exits 0 rnews -v
	has ' 7 filed' out
	gets na plain crossed
	gets mod
	gets any plain world absent crossed
}

test_a_feed_that_is_unclear_gets_nothing() {
	new_site here
	printf '%s\n' 'ME:!*::' 'oak:*,@$UNSET:Tf:' 'elm:*,![a:Tf:' 'ash:*' | inn newsfeeds
	migrate
	echo ME:all | written sys
	for line in 2 3 4; do noted newsfeeds:$line 'left out' sys; done
	printf '%s\n' 'ME:*,!$UNSET::' 'oak::Tf:' | inn newsfeeds
	exits 65 newsmigrate inn
	has 'newsfeeds:1: ME is unreadable' err
}

test_expiry() {
	new_site here
	echo 'artcutoff: 20' | inn inn.conf
	inn expire.ctl <<-'END'
		/remember/:11
		*:A:1:90:never
		comp.*,sci.*:M:1:2.5:30
		alt.*:AX:5:3:1
	END
	printf 'method cnfs {\n newsgroups: big.*\n class: 1\n}\n' | inn storage.conf
	migrate
	written explist <<-'END'
		~big.* x never-never-never -
		/expired/ x 20 -
		~alt.* x 5-5-5 -
		~comp.*,sci.* m 1-2.5-30 -
		all x 1-90-never -
	END
	noted storage.conf:1 'kept for ever' explist
	noted expire.ctl:4 'no X' explist
}

test_never_keeps_its_meaning() {
	new_site here a.b c.d
	printf '%s\n' 'a.*:A:1:never:never' 'c.*:A:never:1:1' | inn expire.ctl
	migrate
	for group in a.b c.d; do
		article "$group" $group | framed
		article "dated.$group" $group "Expires: $TODAY" | framed
	done | rnews
	expire -n $(($(date +%s) + 9 * 86400))
	for id in a.b c.d dated.c.d; do exits 0 newshist -a $id@test; done
	! newshist -a dated.a.b@test >out 2>&1 || fail 'Expires did not act'
}

test_an_unreadable_rule_deletes_nothing() {
	new_site here keep.me
	printf '%s\n' '*:A:1:1:1' 'keep.*:A:1:forever:never' | inn expire.ctl
	migrate
	noted expire.ctl:2 unreadable explist
	article a keep.me | rnews
	expire -n $(($(date +%s) + 9 * 86400))
	exits 0 newshist -a a@test
}

test_control() {
	new_site here a.old a.ours
	inn control.ctl <<-'END'
		all:*:*:mail
		newgroup:*:a.*|b.*:drop
		newgroup:*@example.org|x@y:a.*:doit=mail
		checkgroups:*:a.*:doit
		newgroup:*:c.*:verify-c.admin
		rmgroup:*:c.*:verify-c.admin
		checkgroups:*:c.*:verify-old.key
		checkgroups:*:c.*:verify-new.key
		sendme:oak@y:*:doit
	END
	printf '%s\n' 'newgroup:*:a.bad.*:drop' '/maxdocheckgroups/:*:*:7' | inn control.ctl.local
	echo 'a.ours	Our own.' | inn localgroups
	migrate
	written controlperm <<-'END'
		/changes/ 7
		~a.ours any c nq
		~a.bad.* any n nq
		~c.* any c y new.key * | old.key *
		~c.* any nr y c.admin *
		~a.* any c y
		~a.* sender:*@example.org,x@y n y
		~a.*,b.* any n nq
		all any nrc n
	END
	noted control.ctl:9 'left out' controlperm
	message 0 checkgroups "a.kept${TAB}Kept." | deliver
	for group in a.new a.bad.new b.new c.new; do
		message $group "newgroup $group" | deliver
	done
	groups_are a.kept:y a.new:y a.ours:y
}

test_keys_can_be_loaded_afterwards() {
	new_site here
	make_key 'a.admin <boss@example.org>'
	make_key spam@example.org
	mv "$NEWSCTL/keyring.gpg" keys
	gpg --export spam | inn pgp/ncmring.gpg
	echo 'newgroup:*:a.*:verify-a.admin' | inn control.ctl
	printf '%s\n' spam@example.org:spam,site 'am@example.org:*' | inn nocem.ctl
	migrate
	echo "spam@example.org spam,site $(fingerprint spam)" | written nocem
	noted nocem.ctl:2 'no usable key' nocem
	message 1 'newgroup a.early' | sign boss | deliver
	logged 'not in the keyring'
	newscontrol -k keys
	migrate
	message 2 'newgroup a.late' | sign boss | deliver
	groups_are a.late:y
}

test_what_inn_never_ran_is_not_obeyed() {
	new_site here
	echo 'ME:!*::' | inn newsfeeds
	echo 'all:*:*:doit' | inn control.ctl
	echo 'spam@example.org:*' | inn nocem.ctl
	migrate
	noted nocem.ctl:1 'ran no perl-nocem' nocem
	message 1 'newgroup a.new' | deliver
	groups_are
}

test_only_what_controlchan_was_fed_is_obeyed() {
	new_site here a.old
	printf '%s\n' 'ME:!*::' 'c!:control.newgroup:Tc:controlchan' | inn newsfeeds
	echo 'all:*:*:doit' | inn control.ctl
	migrate
	message 1 'newgroup a.new' | deliver
	message 2 'rmgroup a.old' | deliver
	groups_are a.new:y a.old:y
}

test_what_readers_were_told() {
	new_site here fir.talk
	printf 'Rules:\r\n\r\n  # one' | inn motd.nnrpd
	printf '# A remark\nfir.talk\n' | inn subscriptions
	echo 'fir	Here only.' | inn distributions
	echo '10:fir.*:fir' | inn distrib.pats
	mkdir db
	echo 'fir.talk 1000000000 ann@example.org' >db/active.times
	echo "pathdb: $T/db" | inn inn.conf
	printf '%s\n' 'ME:!*::' 'oak:*/!fir:Tf:' | inn newsfeeds
	newsgroup add ours
	migrate
	printf 'Rules:\n\n  # one\n' | cmp - "$NEWSCTL/motd"
	echo fir.talk | written subscriptions
	echo 'fir Here only.' | written distributions
	same "$(grep fir.talk "$NEWSCTL/active.times")" "$(cat db/active.times)"
	has '^ours ' "$NEWSCTL/active.times"
	echo Text. | inews -n fir.talk -t s -f a@example.org
	gets oak

	echo 'fir.talk 1100000000 bob' >active.times
	: >history
	migrate -H history
	has '^fir.talk 1100000000 bob$' "$NEWSCTL/active.times"
	echo 'ten:fir.*:fir' | inn distrib.pats
	exits 65 newsmigrate inn
	has 'distrib.pats:1: write weight' err
}

pem() {
	printf -- '-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n' "$@"
}

# tls_is CERTIFICATE KEY: what news.conf is given.
tls_is() {
	exits 0 newsmigrate -n inn
	same "$(sed -n 's/^tls-[a-z]*.//p' out | xargs)" "$*"
}

test_the_tls_chain() {
	new_site here
	etc=$(mkdir inn && cd inn && pwd -P)
	pem leaf | inn cert.pem
	pem issuer | inn ca.pem
	tls_is "$etc/cert.pem" "$etc/key.pem"
	printf '%s\n' 'tlscafile: /etc/news/ca.pem' "tlskeyfile: $T/key" | inn inn.conf
	pem leaf issuer | inn fullchain.pem
	tls_is "$etc/fullchain.pem" "$T/key"
	pem older issuer | inn fullchain.pem
	tls_is tls-chain.pem "$T/key"
	exits 0 newsmigrate inn
	pem leaf issuer | cmp - "$NEWSCTL/tls-chain.pem"
	present "$(find "$NEWSCTL/tls-chain.pem" -perm 600)"
	echo 'tls-certificate both.pem' >"$NEWSCTL/news.conf"
	exits 0 newsmigrate inn
	lacks '^tls-key' "$NEWSCTL/news.conf"
}

test_news_conf_is_added_to() {
	use_site here
	newsinit -s packs fir >/dev/null
	printf 'Cancels = all' >>"$NEWSCTL/news.conf"
	printf '%s\n' 'docancels: none' 'maxartsize: 5000' 'localmaxartsize: 0' | inn inn.conf
	exits 0 newsmigrate -n inn
	lacks 5000 "$NEWSCTL/news.conf"
	migrate
	has 'Cancels = all., which stays' notes
	printf '%s\n' 'store packs' 'Cancels = all' '' 'control-days 10' 'max-article 5000' >wanted
	written news.conf <wanted
	exits 0 newsmigrate inn
	has '^news.conf is up to date$' out
	absent "$NEWSCTL/news.conf.migrated"
}

test_a_line_that_would_swallow_the_next_is_left_out() {
	new_site here
	printf '%s\n' 'de.* mod\' 'fr.*:%s@fr.example' | inn moderators
	migrate
	echo '~fr.* %s@fr.example' | written mailpaths
	noted moderators:1 'would be misread' mailpaths
}

test_inn_conf_and_moderators() {
	new_site here
	inn inn.conf <<-'END'
		organization: "The # Firs"  # a remark
		fromhost: example.org
		maxartsize: 50000
		docancels: none
		mta: "/usr/sbin/sendmail -oi %s"
		moderatormailer: mods.example.org
		pathalias: other
		complaints: abuse@example.org
		newfangled: hush
		hiscachesize: 1
		localmaxartsize: 900
	END
	echo 'fr.*:%s@fr.example' | inn moderators
	printf '# A remark\ncancels { canlockadmin: [ hush ] }\n' | inn inn-secrets.conf
	echo hush | inn strange.conf
	echo 'cachesize 1' | inn ovdb.conf
	migrate
	printf '%s\n' 'control-days 10' 'complaints abuse@example.org' 'path-alias other' 'max-article 50000' \
	    'max-post 900' 'cancels none' 'sendmail /usr/sbin/sendmail -oi' | written news.conf
	echo 'The # Firs' | written organization
	echo example.org | written mailname
	printf '%s\n' '~fr.* %s@fr.example' 'all %s@mods.example.org' | written mailpaths
	noted inn.conf:9 'newfangled.*unknown' news.conf
	noted strange.conf:1 'not carried over' news.conf
	lacks 'hiscachesize|moderators|ovdb' notes
	echo 'admin hush' | written secret.inn
	same "$(find "$NEWSCTL/secret.inn" -perm 600)" "$NEWSCTL/secret.inn"
	lacks hush notes "$NEWSCTL/news.conf"
	newsgroup add a.b
	echo Short. | exits 0 inews -n a.b -t s -f a@example.org
	article far a.b | rnews
	ARTICLE_PATH=up!OTHER!x article near a.b | rnews
	same "$(newsexport | sed -n 's/^Path: //p' | xargs)" \
	    'here!.POSTED!not-for-mail here!other!up!far!poster here!up!OTHER!x'
	yes | head -n 500 | exits 65 inews -n a.b -t s -f a@example.org
	has 'max-post is 900' err
}

test_the_admins_files_stay() {
	new_site here
	echo 'ME:!*::' | inn newsfeeds
	echo '*:A:1:2:3' | inn expire.ctl
	echo ME:comp >"$NEWSCTL/sys"
	exits 0 newsmigrate -n inn
	has '^==> sys.migrated <==$' out
	has '^all.x.1-2-3' out
	absent "$NEWSCTL/explist" "$NEWSCTL/sys.migrated"
	migrate
	has 'sys exists and is left' notes
	echo ME:comp | written sys
	echo ME:all | written sys.migrated
	exits 0 newsmigrate inn
	has '^explist is up to date$' out
	absent "$NEWSCTL/explist.migrated"
}

test_the_timeout_the_name_and_the_trash() {
	new_site here
	printf '%s\n' 'clienttimeout: 77' 'pathhost: other' 'innflags: -C' | inn inn.conf
	migrate
	has '^nntp-timeout.77$' "$NEWSCTL/news.conf"
	has '^cancels.none$' "$NEWSCTL/news.conf"
	noted inn.conf:2 'pathhost.*another name' news.conf
	has 'wanttrash.*newsgroup set junk x' notes
	new_site there
	printf '%s\n' 'pathhost: There' 'wanttrash: true' | inn inn.conf
	migrate
	lacks 'pathhost|wanttrash' notes
}

test_without_pgpverify_no_signed_message_is_obeyed() {
	new_site here
	echo 'pgpverify: false' | inn inn.conf
	printf '%s\n' 'newgroup:*:*:doit' 'newgroup:*:c.*:verify-c.admin' | inn control.ctl
	migrate
	has '^~c\.\*.any.n.n' "$NEWSCTL/controlperm"
	lacks '^[^#]*c\.admin' "$NEWSCTL/controlperm"
}

test_expiry_by_storage_class_deletes_nothing_early() {
	new_site here
	echo 'groupbaseexpiry: false' | inn inn.conf
	printf '%s\n' '*:2:5:9' '1:1:30:40' | inn expire.ctl
	migrate
	echo 'all x 2-30-40 -' | written explist
	noted expire.ctl:2 'no storage classes' explist
}

test_files_as_people_save_them() {
	new_site here
	for end in '\n' '\r\n' '\r' '  \n' '\0302\0240\n'; do
		printf '%b' "\0357\0273\0277ME:!*::$end${end}oak:a.*,\\\\$end  !a.b:Tf:" | inn newsfeeds
		exits 0 newsmigrate inn
		printf '%s\n' ME:all 'oak:~a.*,!a.b/~*,local:fX:' | written sys
		rm "$NEWSCTL/sys"
	done
}

test_a_broken_file_writes_nothing() {
	new_site here
	exits 66 newsmigrate inn
	mkdir inn
	exits 65 newsmigrate inn
	has "none of INN's settings" err
	echo 'ME:!*::' | inn newsfeeds
	while IFS='|' read -r text words; do
		printf '%b\n' "$text" | inn readers.conf
		exits 65 newsmigrate inn
		has "readers.conf:$words" err
	done <<-'END'
		\nauth a {|2: a \{ is not closed
		auth a {\n hosts: a, b\n}|2: .*double quotes
		auth a { hosts: "a }|1: a " is not closed
		include readers.conf|1: .*more than 16 deep
		\0377\0376a|1: .*UTF-16
	END
	absent "$NEWSCTL/sys"
}

test_variables_cannot_swell_without_end() {
	new_site here
	awk 'BEGIN { print "$V0=a.b,c.d"
		for (i = 1; i < 60; i++) print "$V" i "=$V" i - 1 ",$V" i - 1 }' | inn newsfeeds
	migrate
	noted newsfeeds:15 'too long' sys
}

test_what_inn_had_seen_stays_seen() {
	new_site here a.b
	echo 'ME:!*::' | inn newsfeeds
	# The MD5 of <old@test>, and a line that INN has deleted.
	printf '[%s]\t1700000000~-~1700000000\n      \n' 9800124C0B288839067938D05F7436AA >seen
	awk 'BEGIN { for (i = 0; i < 256; i++) printf "[%02X%030d]\t1~-\n", i, i }' >>seen
	migrate -H seen
	{ article old a.b | sed 's/@test/@TEST/' | framed; article new a.b | framed; } >news
	exits 0 rnews -v news
	has '1 filed, 0 junked, 1 duplicate' out
	exits 0 newshist new@test
	article old a.b | exits 0 rnews -v -i
	has '1 filed' out

	tr '\n' '\r' <seen >one-line
	exits 65 newsmigrate -H one-line inn
	has 'lines end in CR' err
	echo '<a@b>	1~-' >>seen
	exits 65 newsmigrate -H seen inn
	has 'seen:259: not a line of INN' err
	echo >>"$NEWSCTL/history.inn"
	article later a.b | exits 75 rnews
	! newscheck >out || fail 'newscheck passed a damaged file'
	has 'history.inn is damaged' out
}

run_cases
