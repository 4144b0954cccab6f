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
		picky:*:Tf,U3:
		gate!:*:Tp:/usr/bin/gate %s
	END
	inn innfeed.conf <<-'END'
		port-number: 433
		group far {
		    username: us
		    peer oak { ip-name: oak.example.org
		        password: "open sesame" }
		}
	END
	echo 'ash:ash.example.org::-P 1119' | inn nntpsend.ctl
	echo 'elm bzip2 100000' | inn send-uucp.cf
	echo 'ash.example.org:me:hush' | inn passwd.nntp
	exits 0 newsmigrate inn
	mv err notes
	written sys <<-'END'
		ME/spam.example:all/~*,!local
		oak/oak.example.org:~*,!junk,!control*,@*.binaries.*,@alt.sex*/all:f,<50000,G5:
		elm:~comp.*/world,na:f,L1,m:
		ash:~*,!junk,!*.binaries.*,!alt.sex*/all:f:
		yew:all/all:f:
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
	noted newsfeeds:9 'a cross-post counts as moderated' sys
	noted newsfeeds:11 'give it a line in batchparms' sys
	noted newsfeeds:12 'picky is not fed.* U3' sys
	noted newsfeeds:13 'left out' sys
	exits 0 newsmigrate -n inn
	lacks 'sesame|hush' notes out err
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
	END
	echo 'fr.*:%s@fr.example' | inn moderators
	printf '# A remark\ncancels { canlockadmin: [ hush ] }\n' | inn inn-secrets.conf
	migrate
	printf '%s\n' 'max-article 50000' 'cancels none' 'sendmail /usr/sbin/sendmail -oi' |
		written news.conf
	echo 'The # Firs' | written organization
	echo example.org | written mailname
	printf '%s\n' '~fr.* %s@fr.example' 'all %s@mods.example.org' | written mailpaths
	noted inn.conf:7 pathalias news.conf
	noted inn-secrets.conf:2 'not carried over' news.conf
	lacks hush notes "$NEWSCTL/news.conf"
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

test_files_as_people_save_them() {
	new_site here
	for end in '\n' '\r\n' '\r' '  \n' '\0302\0240\n'; do
		printf '%b' "\0357\0273\0277ME:!*::$end${end}oak:a.*,\\\\$end  !a.b:Tf:" | inn newsfeeds
		exits 0 newsmigrate inn
		printf '%s\n' ME:all 'oak:~a.*,!a.b/all,local:f:' | written sys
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
