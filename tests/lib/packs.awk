# Read the pack store, as packs(5) describes it, into `spool' and `overview', for
# unpack.awk and the faults' judge.awk.  `in_packs' gets all the text, live or not.

function slurp(file,    text, more) {
	RS = "\001"
	while ((getline more <file) > 0)
		text = text more
	close(file)
	RS = "\n"
	return text
}

function unzip(path,    command, text, more) {
	command = "gzip -dc '" path "'"
	RS = "\001"
	while ((command | getline more) > 0)
		text = text more
	RS = "\n"
	if (close(command) != 0)
		complain(path " is no sound gzip file")
	return text
}

# a.b and 7 give a/b/7.
function file_name(group, number) {
	gsub(/\./, "/", group)
	return group "/" number
}

function xref_links(line) {
	sub(/^Xref: [^ ]* /, "", line)
	return line
}

# #! rnews SIZE 1 PACK KEY ARRIVAL LINK CHECK MARKS
function take_record(word, text,    link, part, name, n) {
	if (word[8] != "-")
		n = split(word[8], link, " ")
	else if (match(text, /^Xref: [^\n]*/))
		n = split(xref_links(substr(text, 1, RLENGTH)), link, " ")
	for (; n > 0; n--) {
		# The links past the last mark share it.
		if (substr(word[10], n < length(word[10]) ? n + 1 : length(word[10]), 1) != "L")
			continue
		split(link[n], part, ":")
		if ((name = file_name(part[1], part[2])) in spool)
			complain(name " is live in two records")
		spool[name] = text
		place[name] = word[5] ":" word[6]
	}
}

function take_pack(name, text,    word, at, line) {
	if (store != "packs")
		complain(name " is a pack, in a store of " store)
	for (at = 0; at < length(text); at += word[3]) {
		line = substr(text, at + 1, 1000) # no record's line is longer
		line = substr(line, 1, index(line, "\n"))
		at += length(line)
		if (split(line, word, " ") != 10 || word[1] word[2] != "#!rnews" ||
		    word[3] !~ /^[0-9]+$/ || at + word[3] > length(text))
			return complain(name " is no sound batch")
		take_record(word, substr(text, at + 1, word[3]))
	}
}

function take_pack_file(name, path,    text) {
	if (name ~ /\/reserve$/)
		return
	text = name ~ /\.gz$/ ? unzip(path) : slurp(path)
	in_packs = in_packs text
	if (name ~ /\.batch(\.gz)?$/)
		take_pack(name, text)
	else if (name ~ /\.over$|\/log$/)
		pack_overview[name] = text
}

# Set `group', and $0 to the rest, from a line of the log or of a group's file.
function split_entry(file, line) {
	if (file ~ /\/log$/) {
		group = substr(line, 1, index(line, " ") - 1)
		line = substr(line, length(group) + 2)
	} else {
		group = file
		gsub(/.*\/|\.over$/, "", group)
	}
	$0 = line
}

# A line may be in the log and in its group's file, but in neither twice.
function take_entry(file, line,    name, dir) {
	split_entry(file, line)
	if (NF < 2)
		return
	name = file_name(group, $1)
	if (name in place && place[name] != $2)
		complain(file " has " name " at " $2 ", not " place[name])
	sub(/\t[^\t]*/, "")
	if ((name, $0) in entered && entered[name, $0] != file)
		return
	entered[name, $0] = file
	dir = file_name(group, "")
	overview[dir] = overview[dir] $0 "\n"
}

function read_pack_overview(    file, line, n) {
	for (file in pack_overview) {
		n = split(pack_overview[file], line, "\n")
		if (n > 0 && line[n] != "")
			complain(file " ends in mid-line")
		while (--n > 0)
			if (line[n] != "#moved")
				take_entry(file, line[n])
	}
}

# Turn grep's "FILE:LINE" in $0 into what it would have found in a spool.
function see_as_file(    colon, field) {
	colon = index($0, ":")
	split_entry(substr($0, 1, colon - 1), substr($0, colon + 1))
	if (split($0, field, "\t") < 7)
		return 0
	$0 = arts "/" file_name(group, field[1]) ":Message-ID: " field[6]
	return 1
}
