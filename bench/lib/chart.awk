# Draw an SVG bar chart of the medians.  It follows rounds.awk.  The cases run
# from milliseconds to seconds, so each is scaled to its own slowest bar.

function label(x, y, attributes, text) {
	body = body sprintf("<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, attributes, text)
}

function box(x, y, width, colour) {
	body = body sprintf("<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"12\" fill=\"%s\"/>\n",
	    x, y, width, colour)
}

function bar(figure, i, slowest,    width, text) {
	width = span * middle / slowest
	text = duration(middle)
	if (is_ours(side[i]) && over_rounds(figure " inn", figure " " side[i]))
		text = text sprintf(" (%.1fx)", middle)
	box(left, y, width, colour[i])
	label(left + width + 6, y + 10, is_ours(side[i]) ? " font-weight=\"bold\"" : "", text)
	y += 15
}

function draw(figure, title,    i, slowest) {
	for (i = 1; i <= sides; i++)
		if (over_rounds(figure " " side[i]) && middle > slowest)
			slowest = middle
	if (!slowest)
		return
	label(left - 10, y + 10, " text-anchor=\"end\"", title)
	for (i = 1; i <= sides; i++)
		if (over_rounds(figure " " side[i]))
			bar(figure, i, slowest)
	y += 14
}

END {
	split("#d9904a #ecc29b #9aa0a8 #cfd3d8 #6fa3dd #1f63b5", colour)
	left = 230
	span = 380

	label(16, 26, " font-size=\"14\" font-weight=\"bold\"", "Wall time (and speed against INN with tradspool)")
	for (n = 1; n <= sides; n++) {
		box(120 * n - 104, 38, 12, colour[n])
		label(120 * n - 86, 48, "", side_name[n])
	}
	y = 70
	for (n = 1; n <= rows; n++) {
		split(layout[n], field, "|")
		if (field[1] == "=")
			charted = field[3]
		else if (field[1] == "time" && charted)
			draw(field[2], field[3])
	}

	printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"740\" height=\"%d\" viewBox=\"0 0 740 %d\"", y, y
	print " font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\" role=\"img\">"
	print "<title>Wall time of INN, Tidings and the floor</title>"
	print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
	printf "%s</svg>\n", body
}
