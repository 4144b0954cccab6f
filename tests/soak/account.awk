# Given lists of the IDs that were acknowledged, and then a batch of all that is
# at `where': every article is whole, and has at most `most' copies.  Each that
# must stay is there; at the site itself, none is that must go.

function complain(text) {
	if (++faults <= 20)
		print where ": " text
}

function finish() {
	if (id != "" && !ended)
		complain(id " is cut short")
}

FILENAME != "-" {
	acknowledged[$0]
	next
}

/^#! rnews / {
	finish()
	id = ""
	in_body = ended = lines = 0
	next
}

!in_body {
	if ($1 == "Message-ID:" && ++copies[id = substr($2, 2, length($2) - 7)] > most)
		complain(id " is there " copies[id] " times")
	in_body = $0 == ""
	next
}

!ended && $0 == ".line " (lines + 1) " of " id {
	lines++
	next
}

{
	if (ended++ || $0 != "end " lines)
		complain(id " has a line that is not its own: " $0)
}

END {
	finish()
	for (id in acknowledged) {
		if (id ~ /^keep/ && !(id in copies))
			complain(id " is lost")
		if (id ~ /^refused/ && id in copies)
			complain(id " was not refused")
		if (where == "here" && id in copies &&
		    (id ~ /^brief/ || ("cancel-" id) in acknowledged))
			complain(id " should have gone")
		if (where == "here" && id ~ /^cancel/ && !(id in copies))
			complain(id " is lost")
	}
	exit faults > 0
}
