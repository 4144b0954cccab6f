# With packs.awk: write what the files named on stdin hold as a spool, in `to'.

function complain(text) {
	print text >"/dev/stderr"
	exit 1
}

function write(name, text,    dir) {
	dir = name
	sub(/[^\/]*$/, "", dir)
	if (!(dir in made) && system("mkdir -p '" to "/" dir "'") != 0)
		complain("cannot make " dir)
	made[dir]
	printf "%s", text >(to "/" name)
	close(to "/" name)
}

{
	take_pack_file($0, $0)
}

END {
	read_pack_overview()
	for (name in spool)
		write(name, spool[name])
	for (name in overview) {
		write(name ".overview", overview[name])
		system("cd '" to "/" name "' && sort -n -o .overview .overview")
	}
}
