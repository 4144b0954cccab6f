# From samples "figure who value kilobytes", print for each figure and
# contender the same fields: the median value and the highest memory.

{
	key = $1 " " $2
	for (i = ++count[key]; i > 1 && sorted[key, i - 1] > $3 + 0; i--)
		sorted[key, i] = sorted[key, i - 1]
	sorted[key, i] = $3 + 0
	if ($4 + 0 > peak[key])
		peak[key] = $4 + 0
}

END {
	for (key in count) {
		low = sorted[key, int((count[key] + 1) / 2)]
		high = sorted[key, int(count[key] / 2) + 1]
		printf "%s %.6f %d\n", key, (low + high) / 2, peak[key]
	}
}
