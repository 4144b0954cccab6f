# newsmigrate: readers and peers get no more than INN gave them.
. tests/lib/migrate.sh
. tests/lib/nntpd.sh

test_readers_and_logins() {
	new_site here open.a closed.a
	logins ann bob
	inn users <"$NEWSCTL/nntp.passwd"
	rm "$NEWSCTL/nntp.passwd"
	inn readers.conf <<-'END'
		auth all {
		    auth: "ckpasswd -f /etc/news/users"
		    default: "<anyone>"
		}
		auth lan { hosts: "192.0.2.*, 2001:db8::/32"
		    default: lan
		    default-domain: here }
		access users { newsgroups: "*" }
		access anyone { users: "<anyone>"
		    read: "*,!closed.*" }
		access bob { users: bob
		    newsgroups: "*"
		    access: R }
		access lan { users: "*@here"
		    read: "*"
		    post: "open.*"
		    access: RPA }
	END
	migrate
	written nntp.access <<-'END'
		user:bob all - - no-newnews
		user:all all all -
		192.0.2.0/24,2001:db8::/32 all ~open.* - ~open.* no-newnews
		any ~*,!closed.* - -
	END
	noted readers.conf:2 'need TLS' nntp.access
	present "$(find "$NEWSCTL/nntp.passwd" -perm 600)"
	setting 'nntp-clear-logins any'
	say 'GROUP open.a' 'GROUP closed.a' 'NEWNEWS * 20200101 000000' "$(login bob)" \
	    'GROUP closed.a' POST 'NEWNEWS * 20200101 000000' CAPABILITIES
	codes '211 480 230 381 281 211 440 502 101'
	lacks '^NEWNEWS' said
	logins later
	say "$(login later)" 'GROUP closed.a'
	codes '381 281 211'
}

# converts TEXT LINE...: that readers.conf gives these lines of nntp.access.
converts() {
	rm -rf here
	new_site here
	printf '%b\n' "$1" | inn readers.conf
	shift
	migrate
	printf '%s\n' "$@" | written nntp.access
}
OPEN='access all { newsgroups: "*" }\n'
ANYONE='auth all { default: guest }\n'
SHUT='127.0.0.1,::1 - - -'

test_lists_as_nnrpd_reads_them() {
	converts "$ANYONE${OPEN}"'access b { users: "kiosk guest"\n read: "a.* b.*\n !b.c" }' \
	    'any ~a.*,b.*,!b.c - -'
	converts "$ANYONE"'access b { read: "*,!control.*" }' 'any ~*,!control.*,!control - -'
	converts "$OPEN"'auth a { hosts: "10.*.*.* !10.1.2.3/16, 10.1.2.0/255.255.255.0"\n default: a }' \
	    '10.0.0.0/8,!10.1.0.0/16 all all -' '10.1.2.0/24 all all -' "$SHUT"
	converts "$OPEN"'auth a { hosts: "::/0 0:0::1"\n default: a }' "$SHUT"
	noted readers.conf:2 'some hosts are left out' nntp.access
}

test_a_group_passes_on_only_what_stands_above() {
	converts "$ANYONE${OPEN}"'group g { read: a.*\n access b { }\n users: other }' 'any ~a.* - -'
	converts "$ANYONE"'group g { newsgroups: *\n access: R\n access b { access: RPN } }' 'any all - -'
}

test_no_posts_to_a_junked_group() {
	new_site here
	newsgroup add a.junked j
	printf '%b' "$ANYONE$OPEN" | inn readers.conf
	migrate
	say "$(post a.junked)"
	codes '340 441'
}

test_a_line_that_is_too_long_opens_nothing() {
	long=$(awk 'BEGIN { for (i = 0; i < 4000; i++) printf "group.%d,", i }')
	converts "$ANYONE${OPEN}auth b { hosts: 10.0.0.1\\n default: b }\\naccess b { users: b\\n newsgroups: $long }" \
	    '10.0.0.1 - - -' 'any all all -'
}

test_a_misspelt_key_opens_nothing() {
	converts "$OPEN"'auth a { host: 10.0.0.1\n default: a }' 'any - - -'
	noted readers.conf:2 'host is not carried over: it is unknown' nntp.access
	converts "$ANYONE"'access a { user: boss\n newsgroups: * }' 'any - - -'
}

test_allownewnews() {
	echo 'allownewnews: false' | inn inn.conf
	converts "$ANYONE$OPEN" 'any all all - no-newnews'
	converts "$ANYONE"'access a { read: *\n access: RN }' 'any all - -'
}

test_a_later_login_gets_what_inn_would_give() {
	: | inn users
	members='auth m { auth: "ckpasswd -f users"\n default-domain: here }\n'
	converts "${members}"'access a { users: "*@here !eve@here"\n newsgroups: * }' \
	    'user:eve@here,user:eve - - -' 'user:all all all -' "$SHUT"
	converts "$members${OPEN}"'access b { users: trial*\n read: a.* }' 'user:all ~a.* - -' "$SHUT"
	converts "${members}"'auth bad { hosts: 10.0.0.1\n default: <bad> }\n'"$OPEN"'access b { users: <bad>*\n reject_with: no }' \
	    'user:all,!10.0.0.1 all all -' 'user:all - - -' '10.0.0.1 - - -' "$SHUT"
}

test_passwords_wait_for_their_rights() {
	new_site here
	access 'user:all all all -'
	echo ann:hash | inn users
	printf 'auth m { auth: "ckpasswd -f users" }\naccess a { read: a.* }\n' | inn readers.conf
	migrate
	absent "$NEWSCTL/nntp.passwd"
	present "$(find "$NEWSCTL/nntp.passwd.migrated" -perm 600)"
	has 'nntp.passwd could allow more' notes
}

# An earlier block lets everyone do everything; the later one is given.
after_an_open_block() {
	rm -rf here
	new_site here
	{
		echo 'auth all { default: all }'
		printf 'access all { newsgroups: "*" }\n'
		printf 'access less { users: less\n read: "a.*" }\n'
		printf 'auth some { %s\n %s }\n' "$1" "$2"
	} | inn readers.conf
	migrate
}

test_a_block_that_is_left_out_opens_nothing() {
	for key in 'hosts: "*.example.org"' 'localaddress: 192.0.2.1' 'require_encryption: true'; do
		after_an_open_block 'default: less' "$key"
		echo 'any ~a.* - -' | written nntp.access
		noted readers.conf:5 'left out' nntp.access
		noted readers.conf:1 'get less' nntp.access
	done
	after_an_open_block 'hosts: 192.0.2.1' 'res: ident'
	printf '%s\n' '192.0.2.1 - - -' 'any all all -' | written nntp.access
}

test_logins_that_cannot_be_bounded_are_left_out() {
	new_site here
	echo 'ann:hash' | inn users
	inn readers.conf <<-'END'
		auth lan { hosts: 192.0.2.0/24
		    auth: "ckpasswd -f users" }
		auth pam { auth: ckpasswd }
		access all { newsgroups: "*" }
	END
	migrate
	echo "$SHUT" | written nntp.access
	absent "$NEWSCTL/nntp.passwd"
	noted readers.conf:2 'tied to hosts' nntp.access
	noted readers.conf:3 'newspasswd' nntp.access
}

test_peers() {
	new_site here
	inn incoming.conf <<-'END'
		peer oak { hostname: "192.0.2.7, 2001:db8::7" }
		group locked {
		    password: hush
		    peer elm { hostname: 192.0.2.8 }
		}
		peer ash { hostname: 192.0.2.9
		    patterns: "comp.*, @comp.bin*" max-connections: 3 }
		peer yew { hostname: 192.0.2.10
		    skip: true }
		peer any { }
		peer elm2 { hostname: 192.0.2.8 }
		peer box { hostname: 192.0.2.11
		    pasword: hush }
	END
	migrate
	printf '%s\n' '192.0.2.7 - - oak' '2001:db8::7 - - oak' '192.0.2.8 - - elm clear-password=elm@peer' \
	    '192.0.2.9 - - ash groups=~comp.*,@comp.bin* connections=3' "$SHUT" | written nntp.access
	same "$(cat "$NEWSCTL"/news.conf* 2>/dev/null | grep -c clear-logins)" 0
	same "$(newspasswd -l)" elm@peer
	noted incoming.conf:10 'left out' nntp.access
	noted incoming.conf:12 'unknown key' nntp.access
	lacks hush notes "$NEWSCTL/nntp.access" "$NEWSCTL/nntp.passwd"
	migrate
	absent "$NEWSCTL/nntp.passwd.migrated"
}

test_limits_of_an_access_block() {
	new_site here
	inn readers.conf <<-'END'
		auth all { default: "<x>" }
		access all { newsgroups: "*" clienttimeout: 60 localmaxartsize: 5000 }
	END
	migrate
	echo 'any all all - timeout=60 max-post=5000' | written nntp.access
}

test_secrets_that_cannot_be_read_are_not_shown() {
	new_site here
	printf 'cancels {\n canlockuser: [ "one"\n "a #b" ]\n canlockadmin: [ "hu\\"sh" ]\n}\n' |
		inn inn-secrets.conf
	migrate
	printf '%s\n' 'user one' 'user a #b' | written secret.inn
	noted inn-secrets.conf:4 'canlockadmin is not carried over' news.conf
	echo 'cancels { canlockadmin: [ "x]hush!" ] }' | inn inn-secrets.conf
	migrate
	noted inn-secrets.conf:1 'cannot be read' news.conf
	lacks hush notes "$NEWSCTL/news.conf"
}

run_cases
