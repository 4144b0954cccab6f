# Write `count' articles with awkward bodies in one of the forms in which people
# keep them.  The same `seed' gives the same articles in every `form'.

function pick(n) {
	seed = (seed * 16807) % 2147483647
	return seed % n
}

function header(id) {
	return "Path: up!far\nFrom: f@example.org\nNewsgroups: g\nSubject: s\n" \
	    "Message-ID: <" id "@test>\nDate: 15 Apr 93 12:00 GMT\n"
}

function quoted(text,    line, n, i, out) {
	n = split(text, line, "\n")
	for (i = 1; i < n; i++)
		out = out (line[i] ~ /^>*From / ? ">" : "") line[i] "\n"
	return out
}

function write(n, head, body) {
	if (form == "batch")
		printf "#! rnews %d\n%s\n%s", length(head body) + 1, head, body
	else if (form == "mboxrd")
		printf "%s%s\n%s\n", postmark, head, quoted(body)
	else if (form == "unquoted")
		printf "%s%s\n%s\n", postmark, head, body
	else if (form == "google")
		printf "From -12345678901234%d\n%s\n%s\n", n, head, body
	else if (form == "rn")
		printf "Article %d of g:\n%s\n%s\n", n, head, body
	else if (form == "trn-mailbox")
		printf "%sArticle: %d of g\n%s\n%s\n", postmark, n, head, quoted(body)
	else if (form == "plain")
		printf "%s\n%s", head, body
	else if (form == "spaced")
		printf "%s\n%s\n", head, body
	else if (form == "mmdf")
		printf "\001\001\001\001\n%s\n%s\001\001\001\001\n", head, body
	else if (form == "babyl" && n % 2)
		printf "\f\n1,,\n%s\n*** EOOH ***\nSubject: s\n\n%s\037", head, body
	else if (form == "babyl")
		printf "\f\n0, unseen,,\n*** EOOH ***\n%s\n%s\037", head, body
	else
		exit 1
}

BEGIN {
	postmark = "From f@example.org Thu Apr 15 12:00:00 1993\n"
	kinds = split("|||Plain text.|From here on|>From a quotation|>>From two|" \
	    "From 1985|.|#! rnews 9|Subject: no header|Article 5 of the treaty|" \
	    "*** EOOH ***|\351t\351|-- |As follows:", piece, "|")
	piece[++kinds] = "\n" postmark "From: boss@example.org\nSubject: mail\n\nHello"
	piece[++kinds] = "From 0123abcd Mon Sep 17 00:00:00 2001\nFrom: a\nSubject: [PATCH]\n"
	piece[++kinds] = "\n" header("quoted") "\nQuoted."
	piece[++kinds] = "\nArticle 9 of g:\n" header("saved") "\nSaved."
	if (form == "babyl")
		printf "BABYL OPTIONS:\nVersion: 5\n\037"
	for (n = 1; n <= count; n++) {
		body = ""
		for (i = pick(7); i > 0; i--)
			body = body piece[1 + pick(kinds)] "\n"
		# Where a form has no separator, nothing tells whose a last empty line is.
		body = body "The end.\n"
		write(n, header(n) "Lines: " gsub(/\n/, "\n", body) "\n", body)
	}
}
