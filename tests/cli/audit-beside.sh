#!/bin/sh
# newscheck and mkhistory beside rnews.
. tests/lib/test.sh

# Stop a program at its first read of a packed or plain article of a.b.
hold() {
	need strace
	first=$NEWSARTS/a/b/1
	[ "$STORE" = files ] || first=$(echo "$NEWSARTS"/packs.d/*.batch)
	strace -f -o trace -P "$first" -e trace=read,pread64 \
	    -e inject=read,pread64:signal=STOP:when=1 "$@" >held.out 2>&1 &
	tracer=$!
	await grep -qs 'stopped by SIGSTOP' trace
	read -r held _ <trace
	at_exit "kill -KILL $held 2>/dev/null"
}

# Each thread counts its own reads, and so may stop once more.
finish() {
	while kill -CONT "$held" 2>/dev/null; do sleep 0.05; done
	wait "$tracer"
}

busy_site() {
	new_site here a.b a.empty
	articles 30 a.b | rnews
}

filing_goes_on_beside() {
	busy_site
	hold "$@"
	articles 5 a.b,a.empty late >late
	exits 0 timeout 20 rnews late
	finish || fail "$*: $(cat held.out)"
	exits 0 newscheck -v
	has '^checked 35 history lines and 40 files' out
	has '^a.empty 0*5 0*1 y' "$NEWSCTL/active"
	exits 0 rnews -v late
	has ' 5 duplicate' out
}

test_filing_goes_on_beside_newscheck() {
	filing_goes_on_beside newscheck -v
	has '^checked 30 history lines and 30 files' held.out
	lacks '^damage' held.out
}

test_filing_goes_on_beside_a_repair_that_finds_nothing() {
	filing_goes_on_beside newscheck -r
	lacks damage held.out
}

test_filing_goes_on_beside_mkhistory() {
	filing_goes_on_beside mkhistory -v
	has '^files read: 30$' held.out
}

test_a_number_that_active_never_gave_is_still_found() {
	busy_site
	sed -i.old 's/^a.b 0*30 /a.b 0000000029 /' "$NEWSCTL/active"
	sed -i.old '$d' "$NEWSCTL/history"
	exits 1 newscheck
	has '<a30@test> has no line in history' out
	exits 0 mkhistory
	same "$(lines "$NEWSCTL/history")" 30
	exits 0 newscheck
}

test_filing_does_not_hide_such_a_number() {
	busy_site
	sed -i.old 's/^a.b 0*30 /a.b 0000000029 /' "$NEWSCTL/active"
	sed -i.old '$d' "$NEWSCTL/history"
	hold mkhistory
	article late a.b | timeout 20 rnews
	finish || fail "$(cat held.out)"
	has '^<a30@test>' "$NEWSCTL/history"
	exits 0 newscheck
}

test_an_import_that_moves_no_mark_is_kept() {
	new_site here a.b
	for n in 1 9; do article "n$n" a.b "Xref: here a.b:$n" | framed; done | rnews -i -k
	hold mkhistory
	# It files at once, and then waits for mkhistory, to sort overview.
	article n5 a.b 'Xref: here a.b:5' | rnews -i -k &
	await grep -q '^<n5@' "$NEWSCTL/history"
	finish || fail "$(cat held.out)"
	wait $!
	exits 0 newscheck -v
	has '^checked 3 history lines' out
}

run_cases files packs
