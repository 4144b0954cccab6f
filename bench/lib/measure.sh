# shellcheck shell=sh disable=SC2154,SC2034 # variables are shared with bench/run
# Choosing what runs, timing it, and checking that it did the work.

progress() {
	echo "bench: $*" >&2
}

fail() {
	progress "$@"
	exit 1
}

# remark TEXT: say something above the table.
remark() {
	echo "$*" >>"$work/remarks"
}

# among WORD LIST
among() {
	case " $2 " in
	*" $1 "*) return 0 ;;
	esac
	return 1
}

# without WORD LIST: print the rest of the list.
without() {
	for word in $2; do
		[ "$word" = "$1" ] || printf '%s ' "$word"
	done
}

# wanted CASE...: was any of them asked for?
wanted() {
	for word; do
		! among "$word" "$cases" || return 0
	done
	return 1
}

# chosen CONTENDER...: does ONLY allow any of them?
chosen() {
	for word; do
		! among "$word" "$ONLY" || return 0
	done
	return 1
}

# does CASE: was it asked for, and has the current contender a way to do it?
does() {
	wanted "$1" && ! among "$1" "$omits"
}

# skip CASE REASON
skip() {
	remark "Skipped $1: $2."
	cases=$(without "$1" "$cases")
}

# take_turns CONTENDERS FUNCTION: call it for each contender that ONLY allows,
# with $who set and that contender's site_ functions defined.
take_turns() {
	for who in $1; do
		chosen "$who" || continue
		began=$(date +%s) omits=
		# shellcheck disable=SC1090 # each is checked by itself
		. "$bench/sides/$who.sh"
		"$2"
		progress "round $run of $RUNS: ${2#run_}, $who: $(($(date +%s) - began)) s"
	done
}

# record FIGURE VALUE [DETAIL...]: keep a sample for the current contender.
# The report shows those figures that bench/figures lists.
record() {
	recorded="$1 $who $run"
	shift
	echo "$recorded $*" >>"$work/samples"
}

# warm PATH...: read these into memory.  Some machines drop what has lain idle
# for a few seconds, and a contender would then be timed on the disk by chance.
warm() {
	find "$@" -type f -exec cat {} + >/dev/null
}

# take_sample FIGURE COMMAND...: run a command under the timer, and set $sample.
take_sample() {
	figure=$1
	shift
	sample=$(site_run "$work/timer" "$disk" "$@" 2>"$work/output") ||
		fail "$who failed in $figure: $(tail -20 "$work/output")"
}

# timed FIGURE COMMAND...: the same, and record it.
timed() {
	take_sample "$@"
	record "$figure" "$sample"
	peak=${sample#* } peak=${peak%% *}
}

# timed_client FIGURE COMMAND...: its memory says nothing about the server's.
timed_client() {
	take_sample "$@"
	record "$figure" "${sample%% *}"
}

# expect WHAT COUNT WANTED: a time means nothing unless the work was done.
expect() {
	[ "$2" -eq "$3" ] ||
		fail "$who, after ${figure:-set-up}: $(($2)) $1, not $(($3))"
}

# matching PATTERN [FILE...]: count lines; none is not a failure.
matching() {
	grep -c "$@" || [ $? -eq 1 ]
}

# lines_in DIR NAME: count the lines of all files so named under DIR.
lines_in() {
	find "$1" -type f -name "$2" -exec cat {} + | wc -l
}

# count_spool DIR: set $files and $links from the articles under DIR.
count_spool() {
	find "$1" -name '*.*' ! -path "$1" -prune -o \
		-type f ! -name '*[!0-9]*' -exec ls -i {} + >"$work/inodes"
	links=$(wc -l <"$work/inodes")
	files=$(awk '!seen[$1]++' "$work/inodes" | wc -l)
}

# expect_spool DIR FILES LINKS
expect_spool() {
	count_spool "$1"
	expect "article files" "$files" "$2"
	expect links "$links" "$3"
}
