# shellcheck shell=sh
# What the tests of newsmigrate share.
. tests/lib/control.sh

# inn FILE: write one of INN's settings files from stdin.
inn() {
	mkdir -p "$(dirname "$T/inn/$1")"
	cat >"$T/inn/$1"
}

# Convert, with the notes in $T/notes, and find the site sound.
migrate() {
	exits 0 newsmigrate "$@" "$T/inn"
	mv "$T/err" "$T/notes"
	exits 0 newscheck
}

# written FILE: its lines, without comments and with single blanks, are stdin's.
written() {
	same "$(grep -v '^#' "$NEWSCTL/$1" | tr '\t' ' ')" "$(cat)" "$1"
}

# noted PLACE WORDS FILE: the admin was told, and the file has it as a comment.
noted() {
	has "^newsmigrate: $1: .*$2" "$T/notes"
	has "^# $1: .*$2" "$NEWSCTL/$3"
}
