# Check the order of syncs in a trace from faulty.
#
# ext4 saves more than it is asked to, and so hides a missing sync.  Here a
# file's contents are safe only after its own sync, a name only after its
# directory's, and either after a sync of the file system, which is a path's
# first component.  Each rule says what must be safe before a step is taken.

BEGIN {
	# What may be lost without harm: logs, locks, notes that are made again, and drafts.
	EXPENDABLE = "/(ctl/log|errlog|batchlog|nntplog|postlog|nntp\\.(quota|connections)|ctl/copies|LOCK[a-z]*)$|" \
	    "/(reserve|history\\.(stamp|db[.0-9]*)|ctl/(clock|replica|nntp\\.demand))$|" \
	    "\\.(lock|new|mix)$|/\\.part\\.|/stick/\\.|/\\.[0-9][^/]*$"
	ARTICLE = "/arts/.*/[0-9]+$"
	PACK = "\\.batch(\\.gz)?$"
	OVERVIEW = "\\.over(view)?$|/overview\\.1/log$"
	SPOOL = ARTICLE "|" PACK "|" OVERVIEW
	COMMITTED = SPOOL "|/(togo|todo|torun|history|active)$"
}

function parent(path) {
	sub(/\/[^\/]*$/, "", path)
	return path
}

function offset_of(work) {
	sub(/work$/, "sent", work)
	return work
}

function complain(what, step) {
	if (!((what, step) in told))
		print what " is not safe before " step " (line " NR " of the trace)"
	told[what, step] = failed = 1
}

# All that matches must be safe, with the directories that lead to it.
function need(pattern, step,    path) {
	for (path in data)
		if (path ~ pattern && path !~ EXPENDABLE)
			complain("the text of " path, step)
	for (path in name)
		if (path ~ pattern && path !~ EXPENDABLE && (!finished[path] || offset_of(path) == $3) &&
		    !(step == "the commit point" && path in expired) && !(path in merged))
			complain("the name " path, step)
	for (path in relied_on)
		if (path ~ pattern)
			need_parents(path, step)
}

function need_parents(path, step) {
	while (path ~ /\// && (path = parent(path)) != "")
		if (path in new_directory)
			complain("the directory " path, step)
}

function forget(set, pattern,    path) {
	for (path in set)
		if (path ~ pattern)
			delete set[path]
}

function forget_entries(set, directory,    path) {
	for (path in set)
		if (parent(path) == directory)
			delete set[path]
}

function synced(pattern) {
	forget(data, pattern)
	forget(name, pattern)
	forget(new_directory, pattern)
}

function journal_state(state) {
	if (state == "R")
		need(COMMITTED, "the commit point")
	else if (state == "I" && last_state == "N")
		need(OVERVIEW "|\\.work$", "the next commit")
	else if (state == "I")
		need("/journal$", "it is taken on trust")
	if (state != "1") # the version
		last_state = state
}

# Would the journal on disk undo a change to this file?
function is_noted(path,    word, n, i) {
	if (journal in name)
		return 0
	sub(/^.\/(arts|ctl)\//, "", path)
	n = split(safe_notes, word, "_")
	for (i = 1; i <= n; i++) {
		if (word[i] == "history" && path == "history")
			return 1
		if (word[i] == "packs" && path ~ PACK)
			return 1
		if (word[i] == "length" && word[i + 2] == path)
			return 1
		if (word[i] == "links" && path ~ "^" word[i + 1] "/[0-9]+$" &&
		    between(substr(path, length(word[i + 1]) + 2), word[i + 2], word[i + 3]))
			return 1
	}
	return 0
}

function between(n, least, most) {
	return n + 0 >= least + 0 && n + 0 <= most + 0
}

function take_notes(path, text,    gone) {
	if (text ~ /^tidings-journal/) {
		# Expire removes articles beside commits, which do not rely on that.
		for (gone in name)
			if (gone ~ ARTICLE && !(gone in relied_on))
				expired[gone] = 1
		notes = safe_notes = ""
		last_state = substr(text, 19, 1)
	}
	journal = path
	notes = notes text
}

function check_write(path, text) {
	if (path ~ /\/journal$/ && length(text) == 1)
		journal_state(text)
	else if (path ~ /\/history$/ && $2 == "pwrite" && text !~ /^</ && last_state != "C")
		need(last_state == "L" && notes ~ /replaced_/ ? "/journal$" : SPOOL,
		    "history is marked")
	else if (path ~ /\.sent$/ && text ~ /sent_._0+_/)
		need("\\.work$", "the offset is reset")
	else if (path ~ /\.sent$/)
		need("/stick/|/ctl/(history|active|cancels)$", "the queue moves on")
}

function check_rename(path, source) {
	if (source in data)
		complain("the text of " source, "it is renamed")
	if (path ~ /\.work$/ && offset_of(path) in data)
		complain("the offset 0", "there is a new " path)
	if (path ~ /\/ctl\/(active|history|whoami)$/)
		need("/ctl/(reach|active\\.[a-z]*|newsgroups|secret|history\\.rejected)$",
		    path " is replaced")
}

!(journal in data) {
	safe_notes = notes
}

$2 == "exit" {
	status = $3
	# A run that failed made no claim for what it was setting aside.
	if (status != 0)
		synced("/in\\.coming/bad/")
	next
}

$2 ~ /^!/ || $2 == "chmod" || $2 == "chown" || $3 ~ /\(deleted\)$/ {
	next
}

$2 == "fsync" {
	delete data[$3]
	forget_entries(name, $3)
	forget_entries(new_directory, $3)
	next
}

$2 == "syncfs" || $2 == "sync" {
	synced($2 == "sync" ? "" : "^" substr($3, 1, 1))
	next
}

$2 ~ /^(create|link|write)$/ && $3 ~ COMMITTED && last_state == "L" &&
    ($2 != "create" || $3 ~ ARTICLE "|" PACK) && !is_noted($3) {
	complain("the journal's note", $3 " is changed")
}

# A record that is safe covers what it writes, until the checkpoint.
$2 ~ /^(create|link|p?write)$/ && $3 ~ COMMITTED && last_state == "C" {
	need("/journal$", $3 " is changed")
}

# How far the records are applied is only a hint, and so is the room after them.
$3 ~ /\/journal$/ && $2 == "pwrite" && last_state == "C" && $4 ~ /^([0-9]+_[0-9]+_[01])?_+$/ {
	next
}

($2 == "remove" && $3 ~ ARTICLE) || ($2 ~ /^(remove|rename|pwrite)$/ && $3 ~ PACK) {
	need("/archive/", "articles are removed")
}

$2 == "remove" && $3 ~ /\.batch$/ {
	need($3 "\\.gz$", "the warm pack is removed")
}

$2 == "remove" && $3 ~ /\/in\.coming\/(posts\/)?[0-9][^\/]*$/ {
	need(COMMITTED "|/journal$|/bad/", "the input is removed")
}

$2 ~ /write$/ {
	check_write($3, $4)
	if ($3 ~ /\/journal$/ && length($4) > 1)
		take_notes($3, $4)
	# These two states need only outlive a kill.
	# So need a seal: no commit appends to a pack whose length has changed.
	if (($3 !~ /\/journal$/ || $4 !~ /^[IN]$/) && ($3 !~ /\/last$/ || $4 !~ /_0+_$/))
		data[$3] = relied_on[$3] = 1
}

# Until the pool is emptied, a merge that is lost is made again.
$2 == "truncate" && $3 ~ /\/overview\.1\/log$/ {
	for (file in merged) {
		delete merged[file]
		if (file in name)
			complain("the name " file, "the pool is emptied")
	}
}

# A log whose lines have been moved says so, and may come back; an undone one not.
$2 == "truncate" && ($3 !~ /\/log$/ || last_state == "L") {
	data[$3] = 1
}

$2 == "mkdir" {
	new_directory[$3] = 1
}

# An empty queue is only for show; a lost offset is 0; no history is an empty one.
$2 == "create" && $3 ~ /\/(togo|todo|torun|history)$|\.sent$/ {
	unused[$3] = 1
	next
}

$2 ~ /write$/ && $3 in unused && $3 !~ /\.sent$/ {
	delete unused[$3]
	name[$3] = 1
}

$2 == "create" || $2 == "link" {
	delete expired[$3]
	name[$3] = relied_on[$3] = 1
}

$2 == "rename" {
	check_rename($3, $4)
	delete merged[$3]
	if ($4 ~ /\.mix$/)
		merged[$3] = 1
	delete data[$3]
	delete data[$4]
	delete name[$4]
	delete relied_on[$4]
	delete unused[$3]
	delete finished[$3]
	name[$3] = relied_on[$3] = 1
}

$2 == "remove" {
	delete data[$3]
	delete relied_on[$3]
	name[$3] = 1
	if ($3 ~ /\.work$/) {
		# With its offset safe, it could come back only as finished.
		finished[$3] = !(offset_of($3) in data)
		delete data[offset_of($3)]
	} else if ($3 !~ ARTICLE "|" PACK && $3 !~ /\/posts\/|\/ctl\//) {
		# It would come back as duplicates, or as an empty group.
		delete name[$3]
	}
}

END {
	for (work in finished)
		if (finished[work])
			delete name[work]
	if (status == 0)
		need(".", "exit 0")
	exit failed
}
