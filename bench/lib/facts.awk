# From a list of feeds and a batch's plan, print what filing the batch must
# give: the numbers of articles, links and queue lines.

# Queue the current article, once, for the feeds that take this prefix.
function offer(prefix,    i, feed) {
	for (i = takers[prefix]; i > 0; i--) {
		feed = taker[prefix, i]
		if (last[feed] != FNR)
			queued++
		last[feed] = FNR
	}
}

NR == FNR {
	for (i = 2; i <= NF; i++)
		taker[$i, ++takers[$i]] = $1
	next
}

{
	articles++
	links += NF - 3
	offer("all")
	for (i = 4; i <= NF; i++) {
		split($i, part, ".")
		offer(part[1])
		offer(part[1] "." part[2])
	}
}

END {
	print articles, links, queued
}
