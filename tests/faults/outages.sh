# For sweep.sh: the retry of a killed job meets an absent disk or a wrong clock.
# shellcheck disable=SC2154,SC2034

# begin_outage OUTAGE: set $away to what has gone, or else make the clock leap.
begin_outage() {
	case $1 in
	bare-spool | no-spool) away=$NEWSARTS ;;
	bare-control) away=$NEWSCTL ;;
	dead-link) away=$NEWSARTS/$([ -d "$NEWSARTS/c" ] && echo c || echo packs.d) ;;
	*)
		export LD_PRELOAD="$libfaketime" FAKETIME="$1" NO_FAKE_STAT=1 \
		    FAKETIME_DONT_FAKE_MONOTONIC=1
		return
		;;
	esac
	mv "$away" "$T/away" || fail 'no outage'
	case $1 in
	bare-*) mkdir "$away" ;;
	dead-link) ln -s "$T/disk/unmounted/news" "$away" ;;
	esac
}

end_outage() {
	case $1 in
	bare-*) rmdir "$away" ;;
	dead-link) rm "$away" ;;
	no-spool) [ ! -e "$away" ] ;;
	*) unset LD_PRELOAD && return ;;
	esac || fail "it wrote to the bare mount point: $(ls -A "$away")"
	mv "$T/away" "$away"
}

# try_outage POINT OUTAGE.  At point 0 nothing was killed before it, and cron's
# other jobs meet it too.  If the job then exits 0, it is not run again.
try_outage() {
	restore
	if [ "$1" -gt 0 ]; then
		attempt -f kill -n "$1"
		only_if_new
	fi
	first=${state-}
	begin_outage "$2"
	attempt
	is_among $status "0 75 $fails $again" || [ "$2 $status" = 'bare-control 78' ] ||
		fail "exit $status"
	[ $status -eq 0 ] || [ -s "$T/said" ] || fail 'it failed in silence'
	if [ "$1" -eq 0 ]; then
		for other in 'rnews -U' batcher "expire $T/usual-explist" newscontrol; do
			# shellcheck disable=SC2086
			step $other || is_among $? '75 78' || fail "$other failed"
		done
	fi
	end_outage "$2"
	look
	recover
	check 3
	state=$first
	[ "$1" -eq 0 ] || passed
}

sweep_outages() {
	libfaketime=$(faketime -m -f +0 printenv LD_PRELOAD)
	printf '%s\n' '/expired/ x 30 -' 'all x 14 -' >"$T/usual-explist"
	set -- bare-spool +400d dead-link -400d no-spool '@1970-01-02 00:00:00' bare-control
	begin_case
	for outage; do
		roll "$ONE_IN"
		[ $random -gt 0 ] || trial try_outage 0 "$outage"
	done
	points
	roll $#
	for point in $points; do
		# A point whose state is known does not use up its outage.
		eval "outage=\${$(((random + tried - known) % $# + 1))}"
		trial try_outage "$point" "$outage"
	done
	end_case outage
}
