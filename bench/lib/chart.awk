# Draw an SVG bar chart, given bench/figures and the medians.  The cases run
# from milliseconds to seconds, so each is scaled to its own slowest bar.

function duration(s) {
	return s < 1 ? sprintf("%.0f ms", 1000 * s) : sprintf("%.1f s", s)
}

function label(x, y, attributes, text) {
	body = body sprintf("<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, attributes, text)
}

function box(x, y, width, colour) {
	body = body sprintf("<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"12\" fill=\"%s\"/>\n",
	    x, y, width, colour)
}

function bar(figure, who, slowest,    seconds, width, text) {
	seconds = median[figure, who]
	width = span * seconds / slowest
	text = duration(seconds)
	if (who == "tidings" && (figure, "inn") in median)
		text = text sprintf(" (%.1fx)", median[figure, "inn"] / seconds)
	box(left, y, width, colour[who])
	label(left + width + 6, y + 10, who == "tidings" ? " font-weight=\"bold\"" : "", text)
	y += 15
}

function draw(figure, title,    i, slowest) {
	for (i = 1; i <= 3; i++)
		if ((figure, side[i]) in median && median[figure, side[i]] > slowest)
			slowest = median[figure, side[i]]
	if (!slowest)
		return
	label(left - 10, y + 10, " text-anchor=\"end\"", title)
	for (i = 1; i <= 3; i++)
		if ((figure, side[i]) in median)
			bar(figure, side[i], slowest)
	y += 14
}

NR == FNR {
	split($0, f, "|")
	if (f[1] == "=")
		charted = f[3]
	else if (f[1] == "time" && charted) {
		figures[++count] = f[2]
		titles[count] = f[3]
	}
	next
}

{
	median[$1, $2] = $3 + 0
}

END {
	split("inn tidings floor", side)
	split("INN Tidings Floor", name)
	colour["inn"] = "#d9904a"
	colour["tidings"] = "#1f63b5"
	colour["floor"] = "#b4b9c0"
	left = 230
	span = 380

	label(16, 26, " font-size=\"14\" font-weight=\"bold\"", "Wall time (and speed against INN)")
	for (i = 1; i <= 3; i++) {
		box(left + 150 + 90 * i, 16, 12, colour[side[i]])
		label(left + 168 + 90 * i, 26, "", name[i])
	}
	y = 48
	for (i = 1; i <= count; i++)
		draw(figures[i], titles[i])

	printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"740\" height=\"%d\" viewBox=\"0 0 740 %d\"", y, y
	print " font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\" role=\"img\">"
	print "<title>Wall time of INN, Tidings and the floor</title>"
	print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
	printf "%s</svg>\n", body
}
