# shellcheck shell=sh disable=SC2154 # the caller sets $session
# Driving a newsreader in tmux.  Source this after test.sh.

# as USER COMMAND...: as that user if we are root, and at home in $T/USER.
as() {
	as_user=$1
	shift
	if [ "$(id -u)" -eq 0 ]; then
		set -- setpriv --reuid "$as_user" --regid "$(id -g "$as_user")" \
		    --clear-groups "$@"
	fi
	env HOME="$T/$as_user" USER="$as_user" LOGNAME="$as_user" "$@"
}

terminal() {
	as nobody env SHELL=/bin/sh tmux -S "$T/nobody/tmux" -f /dev/null "$@"
}

# start COMMAND: in a terminal, until the case ends.
start() {
	session=reader
	at_exit terminal kill-server
	terminal new-session -d -s $session -x 100 -y 24 -c "$T/nobody" \
	    "export VISUAL=edit EDITOR=edit PATH='$PATH' NNTPSERVER=127.0.0.1 NNTPPORT=$PORT
	    $1; echo The reader has ended; exec cat"
}

screen() {
	terminal capture-pane -p -t "$session"
}

# on PATTERN [KEY...]: wait for the screen to show it, then type.
on() {
	tries=0
	until screen | grep -Eq -e "$1"; do
		[ $((tries += 1)) -lt 100 ] || fail "never saw '$1' in: $(screen)"
		sleep 0.1
	done
	shift
	[ $# -eq 0 ] || terminal send-keys -t "$session" "$@"
}

# tin drops what is typed while it shows a message.
tin_quits() {
	terminal send-keys -t "$session" Q
	screen | grep -q 'The reader has ended'
}

quit_tin() {
	(await tin_quits) || fail "tin shows: $(screen)"
}

quit_slrn() {
	on . q
	on 'News Groups' q
	on 'really' y
	on 'The reader has ended'
}

# $T/programs/edit, which adds two lines to a file.
make_editor() {
	# The readers notice an edit by the file's time, in whole seconds.
	cat >"$T/programs/edit" <<-'EOF'
		#!/bin/sh
		for file; do :; done
		sleep 1
		printf '%s\n' 'An answer.' '.profile starts with a dot.' >>"$file"
	EOF
	chmod +x "$T/programs/edit"
}
