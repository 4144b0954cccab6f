# Hold a site to the promise, by what was sent to it.  It shares no code with
# the programs.  The input names every file below `disk', `far' and `sent', the
# last holding each article as it was sent.  `want' has a line for each:
#
#	filed ID GROUP,... FEED,...	whole, listed, and sent or queued
#	posted ID GROUP,... FEED,...	the same, with a header of the site's
#	unqueued ID - FEED,...		but not waiting for these
#	archived ID GROUP,...		whole in the archive
#	gone ID				only its history line is left
#	erased ID			and no byte of it is in the store
#	forgotten ID			that may have gone too
#	bad ID				whole in in.coming/bad, and unknown
#
# `seen' is what a reader could have seen on the way: "FILE:Message-ID: <ID>",
# or a line of the packs' overview.  packs.awk reads the packs as if they were a
# spool.  `store' names the one store that may hold articles.

function complain(text) {
	print text
	failed = 1
}

function id_of(text) {
	if (!match(text, /Message-ID: <[^@]*/))
		return "?"
	return substr(text, RSTART + 13, RLENGTH - 13)
}

function short_id(id) {
	return substr(id, 2, index(id, "@") - 2)
}

function body(text) {
	return substr(text, index(text, "\n\n"))
}

function is_whole(text, id) {
	if (fate[id] == "posted")
		return body(text) == body(original[id])
	sub(/^Xref: here [^\n]*\nPath: here!/, "Path: ", text)
	return text == original[id]
}

function copies(part, text,    n, at) {
	while ((at = index(text, part)) > 0) {
		n++
		text = substr(text, at + length(part))
	}
	return n + 0
}

# a/b/7, and group a.b
function take_article(name, text,    id, group) {
	id = holder[name] = id_of(text)
	stored[id] = text
	group = name
	sub(/\/[0-9]+$/, "", group)
	gsub(/\//, ".", group)
	files[id]++
	files[id, group]++
	if (substr(name, length(group) + 2) + 0 > highest[group] + 0)
		highest[group] = substr(name, length(group) + 2) + 0
	if (!is_whole(text, id))
		complain(name " is not " id " as it was sent")
}

function take_file(path,    name, part) {
	name = substr(path, length(arts) + 2)
	if (index(path, sent "/") == 1)
		original[substr(path, length(sent) + 2)] = slurp(path)
	else if (index(path, far "/") == 1)
		delivered[substr(path, length(far) + 2)] = slurp(path)
	else if (path ~ /\/stick\/[0-9]/)
		delivered["oak"] = delivered["oak"] slurp(path)
	else if (path ~ /\/archive\//)
		archive[path] = slurp(path)
	else if (index(path, arts "/") != 1)
		return
	else if (name ~ /^in.coming\/bad\//)
		set_aside = set_aside slurp(path)
	else if (name ~ /^in.coming\/(posts\/)?[0-9]/)
		complain(name " still waits")
	else if (name ~ /^out.going\// && split(name, part, "/") == 3)
		queue_file[part[2], part[3]] = slurp(path)
	else if (name ~ /^packs\.d\//)
		take_pack_file(name, path)
	else if (name ~ /\/[0-9]+$/ && store != "files")
		complain(name " is a file, in a store of " store)
	else if (name ~ /\/\.overview$/)
		overview[substr(name, 1, length(name) - 9)] = slurp(path)
	else if (name ~ /\/[0-9]+$/)
		spool[name] = slurp(path)
}

function read_history(    field, link, id, n) {
	while ((getline <(ctl "/history")) > 0) {
		if (/^#/)
			continue
		split($0, field, "\t")
		id = short_id(field[1])
		remembered[id]++
		for (n = split(field[3], link, " "); n > 0; n--) {
			if (link[n] ~ /^[#!]/)
				continue
			gsub(/\./, "/", link[n])
			linked[link[n]]++
			if (!(link[n] in holder) || holder[link[n]] != id)
				complain("history has " id " at " link[n] ", wrongly")
		}
	}
}

function read_overview(dir,    line, field, name, n) {
	n = split(overview[dir], line, "\n")
	if (n > 0 && line[n] != "")
		complain(dir ".overview ends in mid-line")
	while (--n > 0) {
		if (split(line[n], field, "\t") != 9)
			complain(dir ".overview has a garbled line")
		listed[name = dir field[1]]++
		if (!(name in holder) || holder[name] != short_id(field[5]))
			complain(dir ".overview lists " field[5] " as " name ", wrongly")
	}
}

function read_queue(feed,    line, word, n) {
	queue_read[feed] = 1
	split(queue_file[feed, "togo.sent"], word, " ")
	n = split(substr(queue_file[feed, "togo.work"], word[3] + 1) \
	    queue_file[feed, "togo"], line, "\n")
	while (--n > 0)
		if (split(line[n], word, " ") > 0 && word[1] in holder)
			queued[feed, holder[word[1]]]++
}

function check_numbers(    name, group, number) {
	while ((getline <(ctl "/active")) > 0)
		high[$1] = $2 + 0
	for (group in highest)
		if (group in high && high[group] < highest[group])
			complain("the high mark of " group " is too low")
	while ((getline <seen) > 0) {
		if ($1 ~ /\/packs\.d\// && !see_as_file())
			continue
		name = substr($1, length(arts) + 2)
		sub(/:.*/, "", name)
		if (name in holder && holder[name] != short_id($2))
			complain(name " has meant both " $2 " and " holder[name])
		group = number = name
		sub(/\/[0-9]+$/, "", group)
		sub(/.*\//, "", number)
		gsub(/\//, ".", group)
		if (group in high && high[group] < number + 0)
			complain(name " was seen, and could be used again")
	}
}

function check_filed(id, groups, feeds,    item, n, got) {
	n = split(groups, item, ",")
	if (files[id] != n)
		complain(id " has " files[id] + 0 " files, not " n)
	for (; n > 0; n--)
		if (files[id, item[n]] != 1)
			complain(id " is not once in " item[n])
	if (!(id in stored))
		return
	for (n = split(feeds, item, ","); n > 0; n--) {
		if (!(item[n] in queue_read))
			read_queue(item[n])
		got = copies(substr(stored[id], index(stored[id], "Path: ")),
		    delivered[item[n]])
		if (got + queued[item[n], id] == 0)
			complain(id " is neither sent nor queued for " item[n])
		if (got > most_copies)
			complain(id " went to " item[n] " " got " times")
	}
}

function check_unqueued(id, feeds,    item, n) {
	for (n = split(feeds, item, ","); n > 0; n--) {
		if (!(item[n] in queue_read))
			read_queue(item[n])
		if (queued[item[n], id] > 0)
			complain(id " still waits for " item[n])
	}
}

function check_archived(id, groups,    item, path, n, found) {
	for (n = split(groups, item, ","); n > 0; n--) {
		gsub(/\./, "/", item[n])
		found = 0
		for (path in archive)
			found += index(path, "/archive/" item[n] "/") > 0 &&
			    is_whole(archive[path], id)
		if (found != 1)
			complain(id " is " found " times in the archive of " item[n])
	}
}

function check_want(kind, id, groups, feeds) {
	if (kind == "filed" || kind == "posted")
		check_filed(id, groups, feeds)
	else if (kind == "unqueued")
		check_unqueued(id, feeds)
	else if (kind == "archived")
		check_archived(id, groups)
	else if (files[id] > 0)
		complain(id " is in the spool")
	if (kind == "erased" && (index(in_packs, "The text of " id ".") ||
	    index(in_packs, "About " id "\t")))
		complain(id " is not erased")
	if (kind == "bad" && index(set_aside, original[id]) == 0)
		complain(id " is not in bad")
	if (kind == "bad" ? remembered[id] > 0 : remembered[id] > 1 ||
	    (remembered[id] == 0 && fate[id] != "forgotten"))
		complain(id " is " remembered[id] + 0 " times in history")
}

{
	take_file($0)
}

END {
	while ((getline <want) > 0) {
		wanted[++wants] = $0
		if ($1 != "archived" && $1 != "unqueued")
			fate[$2] = $1
	}
	if (wants == 0)
		complain("nothing is wanted, so nothing is tested")
	read_pack_overview()
	for (name in spool)
		take_article(name, spool[name])
	read_history()
	for (dir in overview)
		read_overview(dir)
	for (name in holder)
		if (linked[name] != 1 || listed[name] != 1)
			complain(name " is " linked[name] + 0 " times in history and " \
			    listed[name] + 0 " times in overview")
	check_numbers()
	for (i = 1; i <= wants; i++) {
		$0 = wanted[i]
		check_want($1, $2, $3, $4)
	}
	exit failed
}
