# Print the report.  It follows rounds.awk.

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

function ratio() {
	return sprintf("%.3gx (%.3g-%.3g)", middle, least, most)
}

function side_row(figure, i, target,    key, time, range, faster, goal, memory) {
	key = figure " " side[i]
	over_rounds(key)
	time = duration(middle)
	range = duration(least) " - " duration(most)
	if (side[i] != "inn" && over_rounds(figure " inn", key))
		faster = ratio()
	if (is_ours(side[i])) {
		if (faster != "" && target != "")
			goal = target "x " verdict(middle >= target + 0)
		if (peak[key] > 0)
			memory = sprintf("%.1f MB", peak[key] / 1024)
		if (peak[key] > 64 * 1024 && figure !~ /^rebuild/)
			memory = memory " MISSED 64 MB"
	}
	row(sprintf(columns, side_name[i], time, range, faster, goal, memory))
}

function time_rows(figure, title, files_target, packs_target,    i, shown) {
	for (i = 1; i <= sides; i++) {
		if (!over_rounds(figure " " side[i]))
			continue
		if (heading != "")
			row(sprintf(columns, "", "median", "range", "times INN", "target", "peak"))
		if (!shown++)
			row("  " title)
		side_row(figure, i,
		    side[i] == "packs" && packs_target != "" ? packs_target : files_target)
	}
}

function limit_row(title, shown, limit) {
	row(sprintf("  %-46s %-22s %s", title, shown,
	    limit == "" ? "" : "at most " limit ": " verdict(middle <= limit + 0)))
}

function other_row(line,    f) {
	split(line, f, "|")
	if (f[1] == "ratio" && over_rounds(f[3], f[4]))
		limit_row(f[2], ratio(), f[5])
	if (f[1] == "value" && over_rounds(f[3]))
		limit_row(f[2], sprintf(middle < 100 ? "%.3g %s" : "%d %s", middle, f[4]), f[5])
}

# Print the row for each store, if it is about "us".
function store_rows(line,    files, packs) {
	files = packs = line "|"
	if (!gsub(/ us\|/, " tidings|", files))
		return other_row(line)
	gsub(/ us\|/, " packs|", packs)
	sub(/\|/, "|Files: ", files)
	sub(/\|/, "|Packs: ", packs)
	other_row(files)
	other_row(packs)
}

END {
	columns = "    %-15s %8s  %-19s %-19s %-11s %s"
	for (n = 1; n <= rows; n++) {
		split(layout[n], field, "|")
		if (field[1] == "=")
			heading = field[2]
		else if (field[1] == "time")
			time_rows(field[2], field[3], field[4], field[5])
		else
			store_rows(layout[n])
	}
}
