# Print the report, given bench/figures and the medians.

function duration(key) {
	if (!(key in median))
		return "-"
	if (median[key] < 1)
		return sprintf(median[key] < 0.1 ? "%.1f ms" : "%.0f ms", 1000 * median[key])
	return sprintf("%.2f s", median[key])
}

function verdict(met) {
	return met ? "met" : "MISSED"
}

# Print a row, after the section's heading if it is the first.
function row(text) {
	if (heading != "")
		printf "\n%s\n", heading
	heading = ""
	sub(/ +$/, "", text)
	print text
}

function time_row(figure, title, target,    us, inn, floor, ratio, goal, memory) {
	us = figure " tidings"
	inn = figure " inn"
	floor = figure " floor"
	if (!(us in median || inn in median || floor in median))
		return
	ratio = memory = "-"
	if (target != "")
		goal = target "x"
	if (us in median && inn in median) {
		ratio = sprintf("%.2fx", median[inn] / median[us])
		if (target != "")
			goal = goal " " verdict(median[inn] / median[us] >= target + 0)
	}
	if (us in median) {
		memory = sprintf("%.1f MB", peak[us] / 1024)
		if (peak[us] > 64 * 1024 && figure !~ /^rebuild/)
			memory = memory " MISSED 64 MB"
	}
	if (heading != "")
		row(sprintf(columns, "", "INN", "floor", "Tidings", "INN/us", "target", "our peak"))
	row(sprintf(columns, title, duration(inn), duration(floor), duration(us), ratio, goal, memory))
}

function limit_row(title, value, shown, limit) {
	row(sprintf("  %-36s %12s  %s", title, shown,
	    limit == "" ? "" : "at most " limit ": " verdict(value <= limit + 0)))
}

function ratio_row(title, over, under, limit,    r) {
	if (!(over in median && under in median))
		return
	r = median[over] / median[under]
	limit_row(title, r, sprintf("%.3fx", r), limit)
}

function value_row(title, key, unit, limit) {
	if (key in median)
		limit_row(title, median[key],
		    sprintf(median[key] < 100 ? "%.3g%s" : "%d%s", median[key], unit == "" ? "" : " " unit), limit)
}

NR == FNR {
	layout[++rows] = $0
	next
}

{
	median[$1 " " $2] = $3 + 0
	peak[$1 " " $2] = $4 + 0
}

END {
	columns = "  %-32s %8s %8s %8s %7s  %-11s %s"
	for (i = 1; i <= rows; i++) {
		split(layout[i], f, "|")
		if (f[1] == "=")
			heading = f[2]
		else if (f[1] == "time")
			time_row(f[2], f[3], f[4])
		else if (f[1] == "ratio")
			ratio_row(f[2], f[3], f[4], f[5])
		else if (f[1] == "value")
			value_row(f[2], f[3], f[4], f[5])
	}
}
