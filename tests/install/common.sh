# What the install tests share.
. tests/lib/test.sh

# A user's shell has none of our build's programs, and none of make's variables.
PATH=${PATH#"$B/bin:$B/tools:"}
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES DESTDIR

# unpack_tarball FOLDER: make the tarball, and go into its sources.
unpack_tarball() {
	mkdir "$1"
	(cd "$TOP" && B=$T sh src/mk/dist)
	gzip -dc "tidings-$VERSION.tar.gz" | (cd "$1" && tar -xf -)
	cd "$1/tidings-$VERSION" || exit
}

# files_news PREFIX SPOOL: what is installed there makes a site and fills it.
files_news() {
	"$1/bin/newsinit" oak
	"$1/bin/newsgroup" add example.uucp
	"$1/bin/rnews" "$1/share/doc/tidings/examples/batch"
	has '^Path: oak!ash!alice$' "$2/example/uucp/1"
	"$1/bin/newscheck"
}

# is_whole PREFIX: every program has come with its manual, and all can be read.
is_whole() {
	present "$1/bin/rnews" "$1/share/doc/tidings/doc/install.md" \
	    "$1/share/doc/tidings/examples/systemd/tidings-expire.timer"
	for program in "$1"/bin/*; do
		present "$1"/share/man/man[18]/"${program##*/}".[18]*
	done
	same "$(find "$1" ! -perm -004 -o -perm -002 -o -perm -4000 -o -perm -2000)" \
	    '' 'files of the wrong mode'
}
