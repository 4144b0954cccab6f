#!/bin/sh
# Make one scenario go wrong at each of its calls in turn, and report in TAP.
#
#	sweep.sh KIND SCENARIO LAYOUT STORE
#
#	faults	each kind of fault, at each call that changes or syncs
#	reads	an error at each call that reads or closes
#	outages	a kill, and then a retry with a disk away or the clock wrong
#	cuts	a kill, and then a power cut
#	syncs	each sync left out
#
# LAYOUT is one or two file systems and the barrier, such as two-fsync.  With
# $ONE_IN set, only that share of the points is tried, as $SEED decides.  $FAULTS
# and $POINTS narrow it further; with $KEEP, the last trial's site is kept.
# shellcheck disable=SC2154
set -u
. tests/faults/site.sh
. tests/faults/outages.sh
for file in tests/faults/scenarios*.sh; do
	# shellcheck disable=SC1090 # each is checked by itself
	. "$file"
done

: "${ONE_IN:=1}" "${FAULTS:=kill twice term int enospc enospc+ eio eio+ short short+ torn}"
KNOWN=122 NOT_FIRED=124 KILLED=137
MOST_SHOWN=3

kind=$1 scenario=$2 layout=$3 STORE=$4
BARRIER=${layout#*-}
disks=''

# Run a command, traced but unharmed.
step() {
	faulty "$T/disk" "$T/trace" "$@"
}

is_among() {
	case " $2 " in *" $1 "*) return 0 ;; esac
	return 1
}

clean_up() {
	[ -z "${MOCK-}" ] || kill "$MOCK"
	cd /
	for disk in $disks; do umount "$T/disk/$disk"; done
	[ ! -f "$T/.skipped" ] || echo "ok - $scenario: $kind # SKIP $(cat "$T/.skipped")"
	if [ -n "${KEEP-}" ]; then echo "# kept $T"; else rm -rf "$T"; fi
}

# Make the scenario's site, and put it by.
prepare() {
	case $layout in one-*) lay_out c ;; *) lay_out a ;; esac
	if [ "$1" = ext4 ]; then
		disks=$(ls "$T/disk")
		for disk in $disks; do make_image "$T/$disk.img" "$T/disk/$disk"; done
	fi
	defaults
	"scenario_$scenario"
	look
	mkdir "$T/saved" "$T/states"
	[ -z "$disks" ] || $ready
	cp -a "$T/far" "$T/seen" "$T/saved"
	[ -n "$disks" ] || cp -a "$T/disk" "$T/saved"
	for disk in $disks; do
		mount -o remount,ro "$T/disk/$disk"
		cp --sparse=always "$T/$disk.img" "$T/$disk.saved"
	done
}

# An image keeps its inodes, and so was made ready once and for all.
restore() {
	if [ -n "$disks" ]; then rm -rf "$FAR"; else rm -rf "$FAR" "$T/disk" "$T/away"; fi
	cp -a "$T/saved/." "$T"
	: >"$T/trace"
	[ -n "$disks" ] || $ready
	for disk in $disks; do
		powercut "$T/disk/$disk" "$T/$disk.img" "$EXT4_OPTIONS" "$T/$disk.saved" ||
			fail 'no fresh disk'
	done
}

# Run the job with these options of faulty's.  Set $status, and $state to a name
# for all that decides what happens next.
attempt() {
	# shellcheck disable=SC2086
	faulty -d "$T/digest" "$@" "$T/disk" "$T/trace" $job <"$input" >"$T/said" 2>&1
	status=$?
	[ $status -ne "$succeeds" ] || status=0
	[ $status -ne $NOT_FIRED ] || exit $NOT_FIRED
	read -r digest calls <"$T/digest"
	state=${state-}$digest-$((status == 0))-
	$heard
}

# Many faults leave the same state.  End the trial if one before it recovered
# from this one.
only_if_new() {
	[ ! -e "$T/states/$state" ] || exit $KNOWN
	look
}

passed() {
	: >"$T/states/$state"
}

# power_cut OUTCOME.  What the kernel had written of its own accord is `nothing';
# the `names', by a commit of its journal, but no contents; `history' alone; or
# all of disk `c' or `a'.
power_cut() {
	for disk in $disks; do
		case $1 in
		names) : >"$T/disk/$disk/other" && sync "$T/disk/$disk/other" ;;
		"$disk") sync -f "$T/disk/$disk" ;;
		esac
	done
	[ "$1" != history ] || [ ! -f "$NEWSCTL/history" ] || sync "$NEWSCTL/history"
	for disk in $disks; do
		powercut "$T/disk/$disk" "$T/$disk.img" "$EXT4_OPTIONS" || return
	done
}

# Only what uuxqt and cron would do: a job that exited 0 is never run again.
recover() {
	$before || fail 'other work failed'
	if [ $status -ne 0 ]; then
		# shellcheck disable=SC2086
		step $job <"$input" || is_among $? "$again" || fail 'the retry failed'
	elif [ "$after" = : ] && [ "${job%% *}" = rnews ]; then
		drain || fail 'rnews -U failed'
	fi
	[ $# -eq 0 ] || power_cut "$1" || fail 'no power cut'
	$after || fail 'later work failed'
}

check() {
	judge "$1" || fail 'the promise is broken'
	$verify || fail "$verify says no"
}

check_order() {
	awk -f "$TOP/tests/faults/order.awk" "$T/trace"
}

check_status() {
	case $1 in
	kill | torn) allowed=$KILLED ;;
	short) allowed=0 ;;
	*) allowed="0 $fails" ;;
	esac
	is_among $status "$allowed" || fail "exit $status"
	is_among $status "0 $KILLED" || [ -s "$T/said" ] || fail 'it failed in silence'
	is_among "$1" 'term int' && [ -s "$NEWSCTL/journal" ] || return 0
	read -r _ _ stage _ <"$NEWSCTL/journal"
	is_among "$stage" 'I N' || fail "it stopped in mid-commit, in state $stage"
}

# Each trial runs in a subshell, and exits 0, 1, $KNOWN or $NOT_FIRED.

try_clean() {
	restore
	attempt "$@"
	[ $status -eq 0 ] || fail "exit $status"
	look
	grep -v ' exit ' "$T/trace" >"$T/clean"
	[ $# -gt 0 ] || check_order || fail 'the syncs are out of order'
	has "$shows" "$T/clean"
	recover
	check 1
}

# try_fault FAULT POINT [OPTION...]
try_fault() {
	fault=$1 point=$2
	shift 2
	restore
	attempt "$@" -f "$fault" -n "$point"
	check_status "$fault"
	# For the order of syncs, it also matters which of them were made.
	! is_among "$fault" 'kill term int' || state=$state$calls
	only_if_new
	recover
	check 2
	if is_among "$fault" 'kill term int'; then
		check_order || fail 'the syncs are out of order'
	fi
	passed
	: >"$T/states/${state%-*}-"
}

# try_twice POINT SECOND_POINT: kill the retry too, if it gets so far.
try_twice() {
	restore
	attempt -f kill -n "$1"
	look
	(attempt -f kill -n "$2")
	look
	recover
	check 3
}

# try_cut POINT OUTCOME [OPTION...].  At point 0 the job finishes.  An outcome of
# `later' leaves the retry to find in the cache what the disk has not got.
try_cut() {
	point=$1 outcome=$2
	shift 2
	restore
	[ "$point" -eq 0 ] || set -- "$@" -f kill -n "$point"
	attempt "$@"
	look
	is_among $status "0 $KILLED" || fail "exit $status"
	if [ "$outcome" = later ]; then
		before=:
		recover nothing
		[ ! -f "$T/late" ] || [ "$scenario" = expire ] || late_batch
	else
		power_cut "$outcome" || fail 'no power cut'
		recover nothing
	fi
	check 3
}

begin_case() {
	tried=0 known=0 missed=0 failed=0
	: >"$T/report"
}

trial() {
	("$@") >"$T/output" 2>&1
	case $? in
	0) tried=$((tried + 1)) ;;
	"$KNOWN") tried=$((tried + 1)) known=$((known + 1)) ;;
	"$NOT_FIRED") missed=$((missed + 1)) ;;
	*)
		tried=$((tried + 1)) failed=$((failed + 1))
		[ $failed -gt $MOST_SHOWN ] || {
			echo "$*: $(grep -m 1 -E "^[0-9]+ !|^${point:-0} " "$T/trace")"
			cat "$T/said" "$T/output" | tail -n 12 | sed 's/^/    /'
		} >>"$T/report"
		;;
	esac
}

# Where the number of calls is fixed, every fault must have fired.
end_case() {
	if [ $missed -gt 0 ] && { [ "$varies" = no ] || [ $missed -gt $((2 * ONE_IN + tried / 2)) ]; }; then
		echo "$missed faults did not fire" >>"$T/report"
	fi
	echo "# tried $scenario $1 $tried $known"
	if [ -s "$T/report" ]; then
		echo "not ok - $scenario: $1, $failed of $tried"
		sed 's/^/# /' "$T/report"
	elif [ $tried -gt 0 ]; then
		echo "ok - $scenario: $1, $tried"
	fi
}

# points [AWK_CONDITION]: set $points to the calls of a clean run to be tried.
points() {
	roll "$ONE_IN"
	points=${POINTS:-$(awk "${1:-1}"' { if (n++ % share == offset) print $1 }' \
	    share="$ONE_IN" offset=$random "$T/clean")}
}

sweep_faults() {
	for fault in $FAULTS; do
		begin_case
		case $fault in
		short* | torn) points '$2 ~ /write/ && length($4) > 1' ;;
		term) points '$1 % 2 == 1' ;;
		int) points '$1 % 2 == 0' ;;
		*) points ;;
		esac
		for point in $points; do
			roll 16
			case $fault in
			twice) trial try_twice "$point" $((random + 1)) ;;
			*) trial try_fault "$fault" "$point" ;;
			esac
		done
		end_case "$fault"
	done
}

sweep_reads() {
	# Threads share out the reading as they go.
	varies=yes
	for calls in read 'open|stat|list' close; do
		begin_case
		# Past a dozen alike on one file, it is the same loop going round.
		points "\$2 ~ /^($calls)\$/ && alike[\$2, \$3]++ < 12"
		for point in $points; do trial try_fault eio "$point" -a; done
		end_case "eio-${calls%%|*}"
	done
}

sweep_cuts() {
	outcomes='nothing names history later'
	case $layout in two-*) outcomes="$outcomes c a" ;; esac
	begin_case
	point=0
	for outcome in ${outcomes%%history*}; do trial try_cut 0 "$outcome"; done
	# With no syncfs to replace, the other barrier would repeat these trials.
	if [ "$BARRIER" = fsync ] || grep -q syncfs "$T/clean"; then
		points
		# shellcheck disable=SC2086
		set -- $outcomes
		roll $#
		for point in $points; do
			random=$(((random + 1) % $#))
			eval "outcome=\${$((random + 1))}"
			trial try_cut "$point" "$outcome"
		done
	fi
	end_case "cut-$layout"
}

# Does a cut show that this sync is missing?  Try one at the end, and one just
# before each of the next syncs, when most depends on it.
cut_notices() {
	for point in 0 $(awk -v from="$1" '$1 > from + 1 && $2 ~ /sync/ &&
	    last !~ /sync/ && n++ < 2 { print $1 } { last = $2 }' "$T/clean"); do
		for outcome in nothing names; do
			(try_cut "$point" $outcome -s "$1") >"$T/output" 2>&1
			[ $? -ne 1 ] || return 0
		done
	done
	return 1
}

sweep_syncs() {
	begin_case
	points '$2 ~ /sync/'
	noticed=0
	for sync in $points; do
		restore >"$T/output" 2>&1
		(attempt -s "$sync")
		call=$(awk '$2 ~ /^!/ { print substr($2, 2), $3 }' "$T/trace")
		[ -n "$call" ] || { missed=$((missed + 1)) && continue; }
		by=''
		check_order >"$T/output" || by=order
		! cut_notices "$sync" || by=cut${by:++$by}
		[ -z "$by" ] || noticed=$((noticed + 1))
		tried=$((tried + 1))
		echo "# sync ${by:-spare} $scenario $sync $call"
	done
	[ $noticed -gt 0 ] || [ "$ONE_IN" -gt 1 ] ||
		echo 'no missing sync was noticed' >>"$T/report"
	end_case no-sync
}

T=$(mktemp -d "${TMPDIR:-/tmp}/tidings.XXXXXX") && T=$(cd "$T" && pwd -P) || exit 1
trap clean_up EXIT
trap 'exit 1' INT TERM
cd "$T" || exit 1
SEED=$(echo "${SEED:-1} $*" | cksum | cut -c 1-8)
disk_type=plain
! is_among "$kind" 'cuts syncs' || disk_type=ext4
[ $disk_type = plain ] || can_mount || skip 'needs root and loop devices'

set -e
prepare $disk_type >&2
set +e
if [ "$kind" = outages ] && [ ! -f "$T/old" ]; then
	skip 'a new site has no disk or time to remember'
fi
for _ in 1 2 3 4 5; do
	begin_case
	if [ "$kind" = reads ]; then trial try_clean -a; else trial try_clean; fi
	[ $failed -gt 0 ] && [ "$varies" = yes ] && ! grep -Eq "$shows" "$T/clean" || break
done
end_case clean
[ $failed -gt 0 ] || "sweep_$kind"
