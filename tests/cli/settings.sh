# Settings and batches as people type and save them: the same result as from
# clean ones, or a message that names the cause.
. tests/lib/test.sh
. tests/lib/rnews.sh

clean_site() {
	fresh_site a.b a.m:m a.old:=a.b z.z
	cat >"$NEWSCTL/sys" <<-'EOF'
	ME:a,to
	elm/elm.example.org,old:a,\
	!a.m/all,!campus:f:
	oak:all/all:L2I:oak/ids
	EOF
	printf 'max-article 1K\numask 027\n' >"$NEWSCTL/news.conf"
	[ -f input ] || {
		article one a.old | framed
		article big a.b "X-Long: $(repeated 2000 x)" | framed
		article two a.m 'Approved: me' | framed
		article three z.z | framed
		ARTICLE_PATH='old!jo' article four a.b | framed
		article five a.b 'Distribution: campus' | framed
	} >input
}

right_result() {
	same "$(filed)" 'one two four five' "$1"
	same "$(head -n 2 "$NEWSARTS/a/b/1" | xargs) $(mode "$NEWSARTS/a/b/1")" \
	    'Xref: here a.b:1 Path: here!up!far!poster -rw-r-----' "$1"
	same "$(cd "$NEWSARTS/out.going" && cut -d ' ' -f 1 elm/togo oak/ids | xargs)" \
	    'a/b/1 <one@test> <two@test> <four@test> <five@test>' "$1"
	same "$(newsgroup list a | xargs)" \
	    'a.b 0000000003 00001 y a.m 0000000001 00001 m a.old 0000000000 00001 =a.b' "$1"
}

# rewrite FILE COMMAND...
rewrite() {
	rewrite_file=$1
	shift
	"$@" <"$rewrite_file" >rewritten
	cat rewritten >"$rewrite_file"
}

# reads_the_same COMMAND...: with each settings file put through it.
reads_the_same() {
	clean_site
	for file in whoami active sys news.conf; do
		rewrite "$NEWSCTL/$file" "$@"
	done
	exits 0 rnews input
	right_result "$*"
}

# refused FILE PATTERN COMMAND...
refused() {
	clean_site
	refused_file=$1 refused_pattern=$2
	shift 2
	rewrite "$NEWSCTL/$refused_file" "$@"
	exits 75 rnews input
	has "ctl/$refused_file:[0-9]+: .*$refused_pattern" err
	same "$(links)" 0
}

with_bom() {
	printf '\357\273\277'
	cat
}

test_clean() {
	reads_the_same cat
}

test_line_ends() {
	reads_the_same crlf
	reads_the_same tr '\n' '\r'
	reads_the_same awk '{ printf "%s%s\n", $0, NR % 2 ? "\r" : "" }'
	reads_the_same awk '{ printf "%s%s", sep, $0; sep = "\n" }'
}

test_a_byte_order_mark() {
	reads_the_same with_bom
}

test_blanks() {
	reads_the_same tr ' ' '\t'
	reads_the_same sed 's/ /   /g; s/^/  /; s/$/ 	/'
	reads_the_same sed 's/,/, /g; s/:/ : /g'
}

test_comments_and_empty_lines() {
	reads_the_same awk 'NR == 1 { print "# mine\n" } { print } END { print "\n " }'
	reads_the_same sed 's/[^\\]$/& # why/'
}

test_what_would_be_misread_is_refused() {
	for file in whoami active sys news.conf; do
		refused $file UTF-16 sh -c 'printf "\377\376"; cat'
		refused $file 'no-break space' sed "s/\$/$(printf '\302\240')/"
	done
	refused whoami 'one word' sed p
	refused whoami 'bad site name' sed d
	refused active 'listed twice' sed p
	refused sys 'commas between' sed 's/a,to/a to/'
	refused sys 'commas between' sed 's/a,to/a;to/'
	refused news.conf 'must be a size' sed 's/1K/1,000/'
}

test_a_batch_saved_with_crlf() {
	clean_site
	crlf <input | exits 0 rnews
	right_result crlf
}

test_a_batch_saved_with_a_byte_order_mark_loses_no_article() {
	clean_site
	with_bom <input | exits 65 rnews
	has 'at byte 0' err
	right_result 'a byte-order mark'
}

test_a_batch_whose_text_was_edited_is_kept_whole() {
	clean_site
	sed 's/$/ /' input >edited
	exits 65 rnews edited
	has 'wrong count' err
	kept_is edited
}

run_cases
