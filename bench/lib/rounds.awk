# Read bench/figures and then the samples, for table.awk and chart.awk.
#
# A key is "figure contender".  Its value in a round is the mean of that round's
# samples: work that falls on one batch in many, such as bringing an index up to
# date, must count.  Ratios are taken within a round, whose turns are close in time.

# Set middle, least and most from list[1..n].  Returns n.
function summarize(list, n,    i, j, x) {
	for (i = 2; i <= n; i++) {
		x = list[i]
		for (j = i; j > 1 && list[j - 1] > x; j--)
			list[j] = list[j - 1]
		list[j] = x
	}
	least = list[1]
	most = list[n]
	middle = (list[int((n + 1) / 2)] + list[int(n / 2) + 1]) / 2
	return n
}

function mean(key, round) {
	return sum[key, round] / count[key, round]
}

# Summarize a key over the rounds; with a second key, their ratio.
function over_rounds(key, under,    list, n, r) {
	for (r = 1; r <= rounds; r++)
		if ((key, r) in count && (under == "" || (under, r) in count))
			list[++n] = mean(key, r) / (under == "" ? 1 : mean(under, r))
	return n ? summarize(list, n) : 0
}

function duration(s) {
	if (s < 1)
		return sprintf(s < 0.1 ? "%.1f ms" : "%.0f ms", 1000 * s)
	return sprintf(s < 10 ? "%.2f s" : "%.1f s", s)
}

function is_ours(who) {
	return who == "tidings" || who == "packs"
}

BEGIN {
	sides = split("inn cnfs floor bytes tidings packs", side)
	split("INN, tradspool|INN, CNFS|floor, files|floor, bytes|Tidings, files|Tidings, packs",
	    side_name, "|")
}

NR == FNR {
	layout[++rows] = $0
	next
}

{
	sum[$1 " " $2, $3] += $4
	count[$1 " " $2, $3]++
	if ($3 > rounds)
		rounds = $3
	if ($5 > peak[$1 " " $2])
		peak[$1 " " $2] = $5
}
