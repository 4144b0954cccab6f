# A site written on one kind of machine opens on another.  tests/portability/run
# builds the programs for them in $B/cross.
. tests/lib/test.sh

# on MACHINE PROGRAM ARGUMENT...
on() {
	case $1 in
	native) on_bin=$B/bin ;;
	*) on_bin=$B/cross/$1/bin ;;
	esac
	on_program=$2
	shift 2
	"$on_bin/$on_program" "$@"
}

# hand_over WRITER READER
hand_over() {
	need_search
	new_site oak a.one a.two
	echo 'elm:all:f:' >"$NEWSCTL/sys"
	echo "elm 500000 - batcher gzip viadir $T/stick" >"$NEWSCTL/batchparms"
	echo 'all x 1 -' >"$NEWSCTL/explist"
	mkdir stick
	articles 300 a.one,a.two old >old.batch
	articles 200 a.two new >new.batch
	on "$1" rnews old.batch
	on "$1" mkhistory -i
	on "$1" newsindex

	# A rebuilt index would pass too, and prove nothing about the writer's.
	cat "$NEWSCTL"/history.* | cksum >before
	exits 0 on "$2" rnews -v old.batch new.batch
	has ' 200 filed.* 300 duplicate' out err
	same "$(cat "$NEWSCTL"/history.* | cksum)" "$(cat before)" 'the index'

	# Enough history that the reader must add to the writer's index.
	articles 8000 a.one more >more.batch
	on "$2" rnews more.batch
	on "$2" rnews old.batch
	[ "$(cat "$NEWSCTL"/history.* | cksum)" != "$(cat before)" ] ||
		fail 'the index was not extended'
	exits 0 on "$1" rnews -v old.batch new.batch more.batch
	has ' 0 filed.* 8500 duplicate' out err
	on "$1" newscheck
	same "$(on "$2" newsfind old17 | grep -c 'About old17$')" 1 'hits'
	on "$2" batcher
	on "$2" expire -n $(($(date +%s) + 3 * 86400))
	same "$(links)" 0 'files after expiry'
	on "$1" newscheck

	new_site elm a.one a.two
	on "$1" rnews stick/*
	same "$(links)" 8800 'files at the neighbour'
}

test_from_here_to_32_bits() {
	hand_over native armhf
}

test_from_32_bits_to_big_endian() {
	hand_over armhf s390x
}

test_from_big_endian_to_here() {
	hand_over s390x native
}

run_cases files packs
