# The check of the layers that `make lint' makes, on a tree of its own.
. tests/lib/test.sh

# includes FILE HEADER STATUS: check a tree of that one file.
includes() {
	rm -rf include src
	mkdir -p include src "$(dirname "$1")"
	echo "#include \"$2\"" >"$1"
	exits "$3" sh "$TOP/src/mk/layers"
}

test_a_layer_includes_only_those_below() {
	includes src/libnews/store/a.c news/base/buf.h 0
	includes src/rnews/a.c news/cli/program.h 0
	includes src/libnews/base/a.c news/store/store.h 1
	has 'a.c:1: base comes before store' out
	includes include/news/base/a.h news/store/store.h 1
	includes src/libnews/new/a.c news/base/buf.h 1
	has 'new is not a layer' out
}

test_a_header_is_private_to_its_folder() {
	includes src/libnews/store/packs/a.c ../kind.h 0
	includes src/libnews/store/packs/a.c ../files/spool.h 1
	includes src/rnews/a.c ../batcher/batcher.h 1
	has 'batcher.h is private' out
}

run_cases
