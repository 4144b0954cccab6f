# Print a batch of small articles, numbered from `first' to `last', a minute
# apart, in 200 groups and in threads of about five.  Each has a word of its own.

# Low numbers come far more often, as common words do.
function skewed(n) {
	return int(exp(rand() * log(n)))
}

function word(n,    w) {
	for (w = ""; n > 0; n = int(n / 26))
		w = w substr("etaoinshrdlucmfwypvbgkqjxz", n % 26 + 1, 1)
	return w "s"
}

BEGIN {
	srand(1)
	split("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", month, " ")
	for (i = 0; i < 20000; i++)
		for (k = 0; k < 8; k++)
			line[i] = line[i] " " word(skewed(50000))
	for (n = first; n <= last; n++) {
		t = int(rand() * 100)
		if (!(t in top) || rand() < 0.2) {
			top[t] = n
			group[t] = skewed(200)
			refs = ""
		} else {
			refs = "References: <" top[t] "@x> <" latest[t] "@x>\n"
		}
		latest[t] = n
		a = sprintf("Path: x\nFrom: %s@example.org\nNewsgroups: g.g%d\nSubject:%s\n" \
		    "Message-ID: <%d@x>\n%sDate: %d %s %d %02d:%02d GMT\n\n%s\n%s only%d\n",
		    word(skewed(5000)), group[t], line[top[t] % 20000], n, refs,
		    int(n / 1440) % 28 + 1, month[int(n / 40320) % 12 + 1],
		    1990 + int(n / 483840), int(n / 60) % 24, n % 60,
		    line[int(rand() * 20000)], line[int(rand() * 20000)], n)
		printf "#! rnews %d\n%s", length(a), a
	}
}
