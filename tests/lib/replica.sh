# What the tests of replicas share.  Sourced after test.sh and nntpd.sh.

# new_replica NAME: make a replica of $PRIMARY, and use it.
new_replica() {
	use_site "$1"
	newsinit -s "$STORE" -r "$PRIMARY" "$1" >"$T/made"
}

# Print a sum of each article, and the links that history gives it.
contents() {
	rm -rf "$T/parts"
	newsexport -f maildir "$T/parts"
	find "$T/parts" -type f -exec cksum {} + | cut -d ' ' -f 1,2 | sort
	newsexport | wc -c
	awk -F '\t' '{ for (n = split($3, link, " "); n > 0; n--)
		if (link[n] !~ /^[#!]/) print link[n], $1 }' "$NEWSCTL/history" | sort
}

groups_of() {
	at "$1" newsgroup list | awk '{ print $1, $2 + 0, $4 }' | sort
}

# alike SITE SITE: they have the same groups, numbers and bytes.
alike() {
	at "$1" contents >"$T/contents.1"
	at "$2" contents >"$T/contents.2"
	[ -s "$T/contents.1" ] || fail "$1 is empty"
	diff "$T/contents.1" "$T/contents.2" >&2 || fail "$1 and $2 differ"
	same "$(groups_of "$2")" "$(groups_of "$1")" "the groups of $2"
}

# holds ID: can <ID@test> be read here?
holds() {
	printf 'STAT <%s@test>\r\n' "$1" | nntpd | grep -q '^223 '
}

gone() {
	! holds "$1"
}

# crossing COUNT PREFIX: a batch over a.one, a.two and a.three, half of it cross-posted.
crossing() {
	awk -v n="$1" -v prefix="$2" -v date="$TODAY" 'BEGIN {
		split("a.three a.two,a.one a.one a.one,a.three a.two a.three,a.two,a.one", in_)
		for (i = 1; i <= n; i++) {
			a = "Path: up!poster\nFrom: poster@example.org\n" \
			    "Newsgroups: " in_[(i + int(i / 7)) % 6 + 1] "\nSubject: About " prefix i "\n" \
			    "Message-ID: <" prefix i "@test>\nDate: " date "\n\n" \
			    "The text of " prefix i ".\n"
			printf "#! rnews %d\n%s", length(a), a
		}
	}'
}
