# The start-up scripts for the BSDs and launchd, as far as they can be tried
# elsewhere.  What stands in for rc.subr here only runs the command line that it would.
. tests/lib/test.sh
. tests/lib/batcher.sh
. tests/lib/nntpd.sh
. tests/lib/web.sh

# Print an example, with the programs and files of this case, and on loopback.
localised() {
	sed -e "s|/usr/local/bin/|$B/bin/|; s|/etc/news|$NEWSCTL|; s|/var/[a-z]*/|$T/|" \
	    -e "s|[a-z.d/]*/rc.subr|$T/rc.subr|" \
	    -e 's/0\.0\.0\.0:119/127.0.0.1:0/; s/\[::\]:119/[::1]:0/; s/:8119/:0/' "$TOP/conf/$1"
}

small_site() {
	new_site oak example.one
	echo 'cancels none' | set_conf
	articles 1 example.one | rnews
	: >tidings.log
}

# answers PROGRAM: at the last address that it has logged.
answers() {
	await grep -q 'listening on [a-z]*://127' tidings.log
	AT=$(sed -n 's|.*://\(127[0-9.:]*\).*|\1|p' tidings.log | tail -n 1) WEB=http://$AT
	if [ "$1" = nntpd ]; then
		talk 'GROUP example.one' QUIT
		codes '200 211 205'
	else
		gets 200 /g/example.one/
	fi
}

start_by_rc_d() {
	small_site
	cat >rc.subr <<-'END'
		load_rc_config() { :; }
		run_rc_command() {
			eval "rc_flags=\$${name}_flags precmd=\${$1_precmd-}"
			eval "$precmd"
			case $1 in
			start) eval "$command $rc_flags $command_args" ;;
			stop)
				pid=$(cat "$pidfile") && kill "-${sig_stop:-TERM}" "$pid" || return
				while ps -o stat= -p "$pid" | grep -qv Z; do sleep 0.05; done
				;;
			restart) sh "$0" stop && sh "$0" start ;;
			esac
		}
	END
	localised "rc.d/tidings_$1" >script
	# This ends only if the server has let go of the pipe.
	sh script start 7>&1 8>&1 9>&1 | cat
	at_exit 'sh script stop'
	answers "$1"
	pid=$(cat "tidings_$1.pid")
	same "$(ps -o comm= -p "$pid" | sed 's|.*/||')" "$1"
	kill -s HUP "$pid"
	answers "$1"
}

test_rc_d_restarts_nntpd_and_drops_no_client() {
	start_by_rc_d nntpd
	: >tidings.log
	talk '@wait 200' '@run sh script restart' 'GROUP example.one' QUIT
	codes '200 211 205'
	gone "$pid"
	answers nntpd
}

test_rc_d_restarts_newsweb() {
	need_web
	start_by_rc_d newsweb
	: >tidings.log
	sh script restart
	gone "$pid"
	answers newsweb
}

# OpenBSD finds a daemon by matching pexp against each whole command line.
start_by_openbsd() {
	need pgrep
	small_site
	echo 'rc_cmd() { echo "$pexp" >pexp; eval "exec $daemon $daemon_flags"; }' >rc.subr
	localised "openbsd/tidings_$1" >script
	sh script start >tidings.log 2>&1 &
	SERVER=$!
	at_exit stop_server
	answers "$1"
	pgrep -xf "$(cat pexp)" >found
	has "^$SERVER\$" found
}

test_openbsd_starts_and_finds_nntpd() {
	start_by_openbsd nntpd
}

test_openbsd_starts_and_finds_newsweb() {
	need_web
	start_by_openbsd newsweb
}

# job NAME: print its schedule as cron's five fields, a tab and its command.
job() {
	localised "launchd/tidings.$1.plist" | python3 -c '
import plistlib, shlex, sys
job = plistlib.loads(sys.stdin.buffer.read())
assert job["Label"] == "tidings." + sys.argv[1]
when = job.get("StartCalendarInterval", {})
if job.get("StartInterval", 60) != 60:
    when["Minute"] = "*/%d" % (job["StartInterval"] / 60)
assert when or "StartInterval" in job or job["KeepAlive"]
print(*(when.get(f, "*") for f in "Minute Hour Day Month Weekday".split()), end="\t")
print(*map(shlex.quote, job["ProgramArguments"]))' "$1"
}

test_launchd_has_the_jobs_of_the_crontab() {
	need python3
	small_site
	localised crontab | sed -n 's/^#\{0,1\}\([*0-9].*\)/\1/p' >wanted
	has 'rnews -U' wanted
	while read -r line; do
		program=$(echo "$line" | awk '{ print $6 }')
		job "$program" >got
		same "$(sed "s|$B/bin/||" got)" "$line"
		[ -x "$B/bin/$program" ] || continue
		exits 0 sh -c "$(cut -f 2 got)" </dev/null
		same "$(cat out err)" '' "what $program printed"
	done <wanted
}

start_by_launchd() {
	need python3
	small_site
	job "$1" >got
	sh -c "exec $(cut -f 2 got)" >tidings.log 2>&1 &
	SERVER=$!
	at_exit stop_server
	answers "$1"
}

test_launchd_starts_nntpd() {
	start_by_launchd nntpd
}

test_launchd_starts_newsweb() {
	need_web
	start_by_launchd newsweb
}

run_cases
