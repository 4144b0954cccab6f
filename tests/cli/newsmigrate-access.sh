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
		user:ann all all -
		user:bob all - -
		192.0.2.0/24,2001:db8::/32 all ~open.* - ~open.*
		any ~*,!closed.* - -
	END
	noted readers.conf:2 'need TLS' nntp.access
	present "$(find "$NEWSCTL/nntp.passwd" -perm 600)"
	setting 'nntp-clear-logins any'
	say 'GROUP open.a' 'GROUP closed.a' "$(login bob)" 'GROUP closed.a' POST
	codes '211 480 381 281 211 440'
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
	: | written nntp.access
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
		    patterns: "comp.*" }
		peer yew { hostname: 192.0.2.10
		    skip: true }
		peer any { }
	END
	migrate
	printf '%s\n' '192.0.2.7 - - oak' '2001:db8::7 - - oak' | written nntp.access
	noted incoming.conf:4 password nntp.access
	noted incoming.conf:6 patterns nntp.access
	noted incoming.conf:10 'left out' nntp.access
	lacks hush notes "$NEWSCTL/nntp.access"
}

run_cases
