# Read the lines of tests/tools/search, and make up `count' queries of words that
# they have.  Query N goes to query.N, and the IDs that a plain scan finds to
# scan.N.

function pick(n) {
	return int(rand() * n) + 1
}

# Return a term, and set fits[] for each article.
function term(fits,    kind, column, words, n, at, sought, typed, i) {
	kind = pick(7)
	if (kind == 7) {
		split(field[pick(NR), 2], words, /[ :]/)
		for (i = 1; i <= NR; i++)
			fits[i] = index(field[i, 2], " " words[2] ":") > 0
		return "group:~" words[2]
	}
	do {
		column = kind <= 3 ? kind + 2 : 5
		n = split(field[pick(NR), column], words, " ")
	} while (n < 3)
	at = pick(n - 2)
	sought = words[at]
	if (kind == 4 || pick(5) == 1)
		sought = sought " " words[at + 1] (pick(2) == 1 ? "" : " " words[at + 2])
	if (kind == 5 && sought !~ /[^ a-z0-9]/) {
		sought = substr(sought, 1, pick(length(sought)))
		sub(/ $/, "", sought)
		typed = "\"" toupper(sought) "\"*"
	} else {
		typed = "\"" sought "\""
		sought = sought " "
	}
	sought = " " sought
	for (i = 1; i <= NR; i++)
		fits[i] = index(field[i, column], sought) > 0 || (kind > 3 &&
		    index(field[i, 3] "\t" field[i, 4], sought) > 0)
	return (kind == 1 ? "subject:" : kind == 2 ? "from:" : kind == 3 ? "body:" : "") typed
}

function query(fits, depth,    first, second, other, either, negated, i) {
	if (depth == 0)
		return term(fits)
	split("", other)
	first = query(fits, depth - 1)
	second = query(other, pick(depth) - 1)
	either = pick(2) == 1
	negated = pick(4) == 1
	for (i = 1; i <= NR; i++)
		fits[i] = either ? fits[i] || other[i] != negated : fits[i] && other[i] != negated
	return "(" first (either ? " OR " : " ") (negated ? "NOT " : "") second ")"
}

BEGIN {
	FS = "\t"
	srand(1)
}

{
	for (k = 1; k <= NF; k++)
		field[NR, k] = $k
}

END {
	split("", found)
	for (q = 1; q <= count; q++) {
		print query(found, q % 3) >("query." q)
		printf "" >("scan." q)
		for (k = 1; k <= NR; k++)
			if (found[k])
				print field[k, 1] >("scan." q)
		close("query." q)
		close("scan." q)
	}
}
