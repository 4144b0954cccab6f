# What the tests of the pack store and of newsconvert share.
. tests/lib/expire.sh

packs_site() {
	new_site "$@"
	echo 'store packs' >"$NEWSCTL/news.conf"
	# shellcheck disable=SC2034
	P=$NEWSARTS/packs.d
}

# bulky COUNT GROUPS PREFIX: a batch of articles of about 10 KB.
bulky() {
	awk -v n="$1" -v groups="$2" -v prefix="$3" -v date="$TODAY" 'BEGIN {
		count = split(groups, group, " ")
		for (i = 1; i <= n; i++) {
			a = "Path: up!poster\nFrom: poster@example.org\n" \
			    "Newsgroups: " group[1 + i % count] "\n" \
			    "Subject: About " prefix i "\n" \
			    "Message-ID: <" prefix i "@test>\nDate: " date "\n\n" \
			    "The text of " prefix i ".\n"
			for (k = 0; k < 250; k++)
				a = a "Line " k " has " int(rand() * 1e9) " and nothing else.\n"
			printf "#! rnews %d\n%s", length(a), a
		}
	}'
}

# The IDs of the articles that can be read, on one line.
held() {
	newsexport | sed -n 's/^Message-ID: <\(.*\)@test>$/\1/p' | sort | xargs
}

held_count() {
	held | awk '{ n += NF } END { print n + 0 }'
}

# All the bytes below NEWSARTS, with cold packs unpacked.
all_bytes() {
	find "$NEWSARTS" -type f -exec gzip -dcf {} +
}

is_sound() {
	exits 0 newscheck
	lacks 'damage' out
}

# flip FILE OFFSET: change one byte.
flip() {
	old=$(od -An -tu1 -j "$2" -N 1 "$1")
	# shellcheck disable=SC2059 # the format is the byte
	printf "\\$(printf %03o $((old ^ 4)))" |
		dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

offset_of() {
	grep -abo -m 1 "$1" "$2" | sed 's/:.*//; q'
}

first_pack() {
	set -- "$P"/*.batch*
	echo "$1"
}
