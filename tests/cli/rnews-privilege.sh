# rnews: exit codes, transports, users, and input that waits in in.coming.
. tests/lib/test.sh
. tests/lib/rnews.sh

# A site of daemon's, where bin is the transport and nobody is just a user.
owned_site() {
	need_users daemon bin nobody
	use_site here
	echo a.b >groups
	exits 0 newsinit -s "$STORE" -a groups -o daemon -g "$(id -gn bin)" here
	IN=$NEWSARTS/in.coming
}

stopped_site() {
	new_site here a.b
	IN=$NEWSARTS/in.coming
	mkdir "$IN"
	touch "$IN/stop"
}

test_usage() {
	new_site here a.b
	for arguments in -x -c -k '-U file' '-U -i' -h; do
		# shellcheck disable=SC2086
		exits 64 rnews $arguments
		has '^usage: rnews' err
	done
	exits 0 rnews --help
	has '^usage: rnews' out
}

test_local_trouble_is_75() {
	articles 1 a.b >input
	use_site none
	exits 75 rnews input
	has newsinit err
	for file in whoami active sys explist news.conf; do
		fresh_site a.b
		echo '/expired/ makes no sense' >"$NEWSCTL/$file"
		exits 75 rnews input
		has "ctl/$file:1: " err
		exits 75 env UU_MACHINE=up rnews <input
		same "$(links)" 0
		nothing_kept
	done
}

test_75_outranks_65_and_other_files_are_still_filed() {
	new_site here a.b
	articles 1 a.b >input
	echo rubbish >rubbish
	exits 75 rnews rubbish missing input
	exits 75 rnews missing rubbish
	has missing err
	exits 65 rnews rubbish input
	same "$(filed)" a1
}

test_under_a_transport_damage_is_success() {
	new_site here a.b
	echo rubbish >rubbish
	exits 0 env UU_MACHINE=up rnews <rubbish
	exits 0 env NNCP_SENDER=up rnews <rubbish
	exits 0 rnews -h up rubbish
	same "$(kept | xargs)" 'rubbish rubbish rubbish'
}

test_under_a_transport_arguments_are_ignored() {
	new_site here a.b
	articles 1 a.b private >private
	for variable in UU_MACHINE NNCP_SENDER; do
		articles 1 a.b,c.d $variable |
		    exits 0 env $variable=oak rnews --help -v -i -c -h elm private
		same "$(cat out)" ''
		has " oak \\+ <${variable}1@test>" "$NEWSCTL/log"
	done
	same "$(filed) $(lines "$NEWSCTL/active")" 'UU_MACHINE1 NNCP_SENDER1 1'
}

test_closed_output_does_no_harm() {
	new_site here a.b
	{ echo rubbish; articles 1 a.b; } | rnews -v -h up >&- 2>&-
	same "$(filed)" a1
	sound
}

test_umask_is_our_own() { # on files
	new_site here a.b c.d
	articles 1 a.b | (umask 077 && exits 0 rnews)
	same "$(mode "$NEWSARTS/a/b") $(mode "$NEWSARTS/a/b/1")" 'drwxr-xr-x -rw-r--r--'
	same "$(mode "$NEWSCTL/LOCK")" -rw-------
	echo 'umask 027' | set_conf
	articles 1 c.d z | (umask 0 && exits 0 rnews)
	same "$(mode "$NEWSARTS/c/d") $(mode "$NEWSARTS/c/d/1")" 'drwxr-x--- -rw-r-----'
}

test_stop_queues_input_until_it_is_lifted() {
	need gzip
	stopped_site
	articles 2 a.b | gzip | exits 0 rnews -v -h oak
	has '^1 queued' out
	articles 1 a.b z | exits 0 rnews
	exits 0 rnews -U
	articles 1 a.b import | exits 75 rnews -i
	same "$(links) $(waiting)" '0 2'
	rm "$IN/stop"
	exits 0 rnews -U </dev/zero
	same "$(filed) $(waiting)" 'a1 a2 z1 0'
	has ' oak \+ <a1@test>' "$NEWSCTL/log"
}

test_any_run_files_what_waits() {
	stopped_site
	articles 1 a.b | exits 0 rnews
	echo rubbish | exits 0 rnews
	rm "$IN/stop"
	articles 1 a.b z | exits 0 rnews
	same "$(filed) $(waiting) $(kept)" 'z1 a1 0 rubbish'
}

test_queued_input_is_judged_by_when_it_was_taken() {
	new_site here a.b
	mkdir "$NEWSARTS/in.coming"
	echo '/expired/ x 10 -' >"$NEWSCTL/explist"
	{
		echo "#! queued 1 $(($(date +%s) - 2000000)) oak"
		ARTICLE_DATE=$(ago 2100000) article 'then' a.b | framed
		article now a.b | framed
	} >"$NEWSARTS/in.coming/1"
	exits 0 rnews -U
	same "$(filed)" 'then'
	kept_because '<now@test> dated in the future'
}

test_waiting_input_that_fails_stays_and_holds_up_nothing() {
	need bzip2
	stopped_site
	articles 1 a.b | bzip2 | exits 0 rnews
	articles 1 a.b z | exits 0 rnews
	rm "$IN/stop"
	echo "path $T/nowhere" | set_conf
	exits 75 rnews -U
	has 'stays queued' err
	articles 1 a.b direct | exits 0 rnews
	same "$(filed) $(waiting)" 'z1 direct1 1'
	set_conf </dev/null
	exits 0 rnews -U
	same "$(filed) $(waiting)" 'z1 direct1 a1 0'
}

test_two_drains_take_each_input_once() {
	stopped_site
	for n in $(seq 8); do articles 1 a.b "in$n-" >"$IN/$n"; done
	rm "$IN/stop"
	rnews -U &
	exits 0 rnews -U
	wait $!
	same "$(links) $(lines "$NEWSCTL/log") $(waiting)" '8 8 0'
}

# So two on one backlog share the work, and neither waits nor reads twice.
test_a_drain_passes_over_what_another_has() {
	need flock
	stopped_site
	for n in 1 2; do articles 1 a.b "in$n-" >"$IN/$n"; done
	rm "$IN/stop"
	exits 0 flock "$IN/1" rnews -U
	same "$(filed) $(waiting)" 'in2-1 1'
}

test_planted_links_are_not_followed() {
	stopped_site
	rm "$IN/stop"
	articles 1 a.b secret | tee secret >other
	ln -s "$T/secret" "$IN/1"
	ln other "$IN/2"
	mkfifo "$IN/3"
	mkdir "$IN/4"
	articles 1 a.b >"$IN/5"
	exits 0 rnews -U
	same "$(filed) $(grep -c 'is not read' err)" 'a1 4'
	nothing_kept
	cmp secret other

	mkdir elsewhere
	ln -s "$T/elsewhere" "$IN/bad"
	echo rubbish | exits 75 rnews
	same "$(ls elsewhere)" ''
}

test_root_becomes_the_owner() {
	owned_site
	echo "oak:all::id -u >$NEWSCTL/ran" >"$NEWSCTL/sys"
	mkdir -m 700 private
	for n in $(seq 30); do article "n$n" a.b >"private/$n"; done
	echo rubbish >private/rubbish
	exits 65 rnews private/*
	same "$(links) $(cat "$NEWSCTL/ran")" "30 $(id -u daemon)"
	same "$(find here/* ! -user daemon ! -name sys)" '' 'not given to the owner'
}

# Known fault: run by uuxqt, rnews could not read its batch.
test_the_transport_queues_from_a_file_that_it_may_not_open() {
	owned_site
	(umask 077 && articles 2 a.b >input)
	chmod 700 "$NEWSCTL"
	(umask 077 && exits 0 as bin env UU_MACHINE=oak rnews <input)
	same "$(links) $(waiting)" '0 1'
	exits 75 as bin rnews -U
	exits 75 as bin rnews -i <input
	exits 0 as daemon rnews -U
	same "$(filed) $(waiting)" 'a1 a2 0'
	has ' oak \+ <a2@test>' "$NEWSCTL/log"
}

test_other_users_cannot_queue() {
	owned_site
	articles 1 a.b >input
	exits 75 as nobody rnews input
	has 'in.coming.*Permission denied' err
	same "$(waiting)" 0
}

test_a_bad_directory_that_the_transport_made_is_not_used() {
	owned_site
	as bin mkdir -m 777 "$IN/bad"
	echo rubbish | exits 75 rnews
	has "not the site owner's" err
	nothing_kept
}

test_a_spool_that_cannot_be_written() { # on files
	owned_site
	articles 2 a.b >input
	chmod 555 "$NEWSARTS/a/b"
	exits 75 rnews -h up input
	nothing_kept
	chmod 755 "$NEWSARTS/a/b"
	exits 0 rnews -h up input
	same "$(filed)" 'a1 a2'
	sound
}

run_cases files packs
