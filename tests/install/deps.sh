# src/mk/deps, on a PATH where the package managers, sudo and id are mocks.
. tests/lib/test.sh

# mock NAME [COMMANDS]: a program that notes its arguments in $T/calls.
mock() {
	printf '#!/bin/sh\necho "%s $*" >>"%s/calls"\n%s\n' "$1" "$T" "${2-}" >"bin/$1"
	chmod +x "bin/$1"
}

# machine UID: one that has all of the set `readers' but slrn.
machine() {
	mkdir bin
	for tool in awk cat chmod dirname env mktemp rm sort tr; do
		ln -s "$(command -v $tool)" bin/
	done
	printf '#!/bin/sh\necho %s\n' "$1" >bin/id
	chmod +x bin/id
	for tool in $(deps readers 2>&1 | sed -n 's/^deps: please install //p'); do
		[ "$tool" = slrn ] || mock "$tool"
	done
	provide="echo >$T/bin/slrn; chmod +x $T/bin/slrn"
}

deps() {
	env PATH="$T/bin" /bin/sh "$TOP/src/mk/deps" "$@"
}

test_only_what_is_missing_is_installed() {
	machine 0
	mock apt-get "$provide"
	deps readers
	has ' -y .*install --no-install-recommends .*-remove slrn$' calls
	deps readers
	same "$(lines calls)" 1 'calls of apt-get'
}

test_stale_lists_are_updated() {
	machine 0
	mock apt-get "case \$* in *update) : >fresh ;; *) [ -f fresh ] || exit 100; $provide ;; esac"
	deps readers
	same "$(awk '{ printf "%s ", $NF }' calls)" 'slrn update slrn '
}

test_a_user_goes_through_sudo() {
	machine 1000
	mock dnf "$provide"
	mock sudo '"$@"'
	deps readers
	has '^sudo dnf install -y .* slrn$' calls
}

test_without_sudo_the_command_is_shown() {
	machine 1000
	mock apt-get
	exits 1 deps readers
	has 'as root, run: apt-get install slrn$' err
	absent calls
}

test_with_no_package_manager_it_is_named() {
	machine 0
	exits 1 deps readers
	same "$(cat err)" 'deps: please install slrn'
}

test_an_unknown_set_is_a_usage_error() {
	machine 0
	exits 64 deps everything
	exits 64 deps
}

run_cases
