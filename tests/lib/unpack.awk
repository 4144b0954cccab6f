# With packs.awk: write what the files named on stdin hold as a spool, in `to'.
# Only names that start with $ONLY are written.  With no `to', count the links.

function complain(text) {
	print text >"/dev/stderr"
	exit 1
}

function wanted(name) {
	return substr(name, 1, length(ENVIRON["ONLY"])) == ENVIRON["ONLY"]
}

function make_parents(name) {
	sub(/[^\/]*$/, "", name)
	if (!(name in made))
		print "'" to "/" name "'" | MKDIR
	made[name]
}

function finish(command) {
	if (close(command) != 0)
		complain(command " failed")
}

{
	take_pack_file($0, $0)
	in_packs = "" # not needed here, and slow to add to once it is long
}

# One process makes all the folders, since starting one for each is slow.
END {
	MKDIR = "xargs mkdir -p"
	read_pack_overview()
	for (name in spool) {
		count++
		if (wanted(name))
			content[name] = spool[name]
	}
	if (to == "") {
		print count + 0
		exit
	}
	for (name in overview)
		if (wanted(name ".overview"))
			content[name ".overview"] = overview[name]
	for (name in content) {
		make_parents(name)
		any = 1
	}
	if (any)
		finish(MKDIR)
	for (name in content) {
		path = to "/" name
		printf "%s", content[name] >path
		close(path)
		if (name ~ /\.overview$/ && index(content[name], "\n") < length(content[name])) {
			print "sort -n -o '" path "' '" path "'" | "sh -e"
			sorting = 1
		}
	}
	if (sorting)
		finish("sh -e")
}
