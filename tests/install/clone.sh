# From a clone by URL, with BSD make, staged as a packager would.
. tests/install/common.sh

test_staged_install_with_bmake() {
	need git bmake
	[ -e "$TOP/.git" ] || skip 'not a git checkout'
	git clone -q --depth 1 "file://$TOP" clone
	cd clone || exit
	bmake -j 2 CFLAGS=-O0 PREFIX="$T/opt" DESTDIR="$T/stage" install >/dev/null
	absent "$T/opt"
	same "$(git status --porcelain)" '' 'changes to the clone'
	cd "$T" || exit
	rm -rf clone
	same "$(grep -rlF "$T/stage" stage)" '' 'files that name DESTDIR'

	mv "stage$T/opt" opt
	same "$(find stage ! -type d)" '' 'files outside PREFIX'
	is_whole "$T/opt"
	use_site oak
	files_news "$T/opt" "$NEWSARTS"
}

run_cases
