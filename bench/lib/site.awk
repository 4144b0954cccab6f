# Invent a site: print an active file of `groups` groups, and write the first
# `busy` of them to dir/busy and `feeds` feeds to dir/feeds.

# A different word for each n.
function word(n,    w) {
	for (w = ""; n > 0 || length(w) < 4; n = int(n / 16))
		w = w syllable[1 + n % 16]
	return w
}

function top(n) {
	return hierarchy[1 + n % 10]
}

# One of 200 branches, such as comp.terre.
function branch(n) {
	return top(n) "." word(int(n / 10) % 20)
}

BEGIN {
	split("comp alt rec soc sci misc talk news de uk", hierarchy)
	split("re ter in con al de an pro ma se li po mi su fo wa", syllable)

	for (i = 0; i < groups; i++) {
		name = branch(i) "." word(int(i / 200))
		print name, "0000000000 0000000001 y"
		if (i < busy)
			print name >(dir "/busy")
	}
	print "control 0000000000 0000000001 y"
	print "junk 0000000000 0000000001 y"

	# One full feed, nineteen of a hierarchy and a bit, then small leaves.
	print "full all" >(dir "/feeds")
	for (i = 1; i < feeds; i++)
		if (i < 20)
			print "feed" i, top(i), branch(11 * i + 3) >(dir "/feeds")
		else
			print "feed" i, branch(i) >(dir "/feeds")
}
