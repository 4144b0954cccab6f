#!/bin/sh
# shellcheck disable=SC2016 # INN's variables, and Perl's
# INN 2.7 and a site converted from its settings do the same.
. tests/lib/control.sh
. tests/lib/inn.sh

STOCK=$INN_CACHE/root/etc/news
NAMES='comp comp.lang.c comp.lang.c.moderated comp.os.vms comp.binaries.pc
computers.old alt.test alt.sex alt.sexy.talk alt.binaries.pics sci.a1 sci.b2
sci.math fir.talk fir.announce de.test'

need_inn() {
	need_root
	inn_fetch || skip 'INN cannot be fetched'
}

# An INN called fir, in $FIR.  It is not yet started.
new_inn() {
	need_inn
	FIR=$T/fir
	for group in $NAMES; do
		case $group in
		*.moderated | *.announce) echo "$group 0 1 m" ;;
		*) echo "$group 0 1 y" ;;
		esac
	done >active
	inn_configure "$FIR" fir active
	echo 'de.test	Tests.' >"$FIR/db/newsgroups"
	at_exit "inn_stop $FIR"
}

# varied COUNT: a batch in which groups, Path, Distribution, size and Expires vary.
varied() {
	for days in 2 8 20 60; do date -R -u -d "+$days days"; done |
		awk -v n="$1" -v names="$(echo "$NAMES" | xargs)" -v date="$TODAY" '
		function any(list, v) { return v[int(rand() * split(list, v, " ")) + 1] }
		{ expires[NR] = $0 }
		END {
			srand(1)
			for (i = 1; i <= n; i++) {
				groups = any(names)
				while (rand() < 0.4)
					if (index("," groups ",", "," (g = any(names)) ",") == 0)
						groups = groups "," g
				a = "Path: " any("up up up!far up!OAK up!elm.example!x up!bad!x a!b!c") \
				    "!poster\nFrom: p@example.org\nNewsgroups: " groups \
				    "\nSubject: s\nMessage-ID: <" i "@test>\nDate: " date \
				    "\nApproved: m@example.org\n"
				if (rand() < 0.3)
					a = a "Distribution: " any("world na de local na,de") "\n"
				if (rand() < 0.3)
					a = a "Expires: " expires[any("1 2 3 4")] "\n"
				if (rand() < 0.3)
					a = a "Followup-To: " any("poster de.test de.test,sci.math") "\n"
				a = a "\nText.\n"
				for (lines = rand() < 0.2 ? 400 : 0; lines > 0; lines--)
					a = a "A line to make it long.\n"
				printf "#! rnews %d\n%s", length(a), a
			}
		}'
}

# "group/number ID" for each article that a reader of INN finds.
inns_articles() {
	for group in $NAMES; do
		inn_run "$FIR" tdx-util -o -n "$group" |
			awk -F '\t' -v group="$group" '{ print group "/" $1, $5 }'
	done | sort
}

our_articles() {
	cut -f 1 "$NEWSCTL/history" | grep '^<' | newshist -t |
		awk -F '\t' '$4 != "-" {
			for (n = split($4, link, " "); n > 0; n--)
				print link[n], $1
		}' | sort
}

# inn_expire DAYS: expire as if that many days had passed.
inn_expire() {
	inn_run "$FIR" sh -c "expireover -w $1 -z tmp/due && sort -u tmp/due | fastrm -e $FIR/spool/articles"
}

test_the_same_feeds_and_the_same_expiry() {
	new_inn
	cat >"$FIR/etc/newsfeeds" <<-'END'
		$BINARIES=*.binaries.*,alt.sex*
		$OURS=fir.*
		ME/bad:*,!$OURS,!junk,!control*/!local::
		oak:@$BINARIES:Tf,Wm:
		elm/elm.example\
		    :!*,comp*,!comp.lang.c.*,\
		    sci.[a-b]?\
		    :Tf,Wm:
		ash:!$BINARIES,$OURS/!de:Tf,Wm:
		yew:@alt.*,alt.test/na,world:Tf,Wm:
		box:*:Tf,Wm,<5000,G2:
		big:!*,comp.*,@comp:Tf,Wm,>5000:
		near:*:Tf,Wm,H3:
		mod:*:Tf,Wm,Nm:
		few:*:Tf,Wm,U1:
		calm:*:Tf,Wm,C6:
	END
	cat >"$FIR/etc/expire.ctl" <<-'END'
		/remember/:11
		*:A:1:10:30
		comp*:U:4:6:never
		comp.*:M:1:25:25
		*.binaries.*,alt.se?:A:0:0.5:4
		fir.*:A:never:never:never
	END
	use_site ours
	newsinit -a "$FIR/db/active" fir
	newsmigrate "$FIR/etc"
	varied 3000 >news
	rnews news
	inn_start "$FIR"
	inn_run "$FIR" rnews -N <news
	inn_stop "$FIR"

	inns_articles >theirs
	our_articles | cmp theirs -
	cut -f 1 "$NEWSCTL/history" | grep '^<' | newshist -t >states
	for feed in oak elm ash yew box big near mod few calm; do
		sort "$FIR/spool/outgoing/$feed" >"fed-$feed"
		[ "$(lines "fed-$feed")" -gt 50 ] || fail "INN fed $feed too little to tell"
		awk -F '\t' -v feed=" $feed " 'index(" " $5 " ", feed) { print $1 }' states |
			sort | diff "fed-$feed" - >wrong || fail "$feed: $(head wrong)"
	done
	# Unlike INN, we would keep what is still queued.
	for feed in oak elm ash yew box big near mod few calm; do batcher -d $feed; done
	for days in 3 5 7 12 27 70; do
		before=$(lines theirs)
		inn_expire $days
		expire -n $(($(date +%s) + days * 86400))
		inns_articles >theirs
		[ "$(lines theirs)" -lt "$before" ] || fail "INN expired nothing by day $days"
		our_articles | diff theirs - >wrong || fail "day $days: $(head wrong)"
	done
	has '^fir.talk/' theirs
}

test_the_manuals_steps() {
	new_inn
	echo 'ME:!*::' >"$FIR/etc/newsfeeds"
	inn_start "$FIR"
	{
		articles 5 de.test
		for id in MiXed@TEST.Example PostMaster@Test postmaster.1@Test; do
			article x de.test | sed "s/x@test/$id/" | framed
		done
	} >news
	inn_run "$FIR" rnews -N <news
	for id in a2@test MiXed@TEST.Example PostMaster@Test postmaster.1@Test; do
		inn_run "$FIR" ctlinnd -s cancel "<$id>"
	done
	inn_stop "$FIR"
	use_site ours
	export INN_ETC="$FIR/etc" INN_DB="$FIR/db" INN_SPOOL="$FIR/spool/articles"
	step doc/moving-in.md inn-articles
	step doc/moving-in.md inn-settings
	inns_articles >theirs
	same "$(lines theirs)" 4 "INN's articles"
	our_articles | diff theirs -
	article new de.test | framed | cat news - | exits 0 rnews -v
	has '^9 articles: 1 filed, 0 junked, 8 duplicate' out
}

stock_site() {
	need_inn
	use_site ours
	newsinit server.example.net
	exits 0 newsmigrate "$STOCK"
	mv err notes
}

test_debians_settings_convert() {
	stock_site
	lacks 'control\.ctl.*(left out|unreadable)' notes
	exits 0 newscheck
	lacks '^damage' out
}

# Print "verb author group" to fit each rule of control.ctl, and with a stranger.
control_cases() {
	awk -F : '/^(newgroup|rmgroup|checkgroups):/ {
		for (g = split($3, group, "|"); g > 0; g--)
			for (a = split($2 "|stranger@example.org", author, "|"); a > 0; a--) {
				line = $1 " " (author[a] == "*" ? "stranger@example.org" : author[a]) " " group[g]
				gsub(/[*?]/, "x", line)
				print line
			}
	}' "$STOCK/control.ctl" | sort -u
}

# Add to each case what controlchan's own code decides: no, yes, or a key.
inn_decides() {
	{
		echo "\$INN::Config::ctlfile = '$STOCK/control.ctl'; \$INN::Config::pgpverify = 'true';"
		sed -n '/^sub readctlfile/,/^}/p; /^sub ctlperm/,/^}/p' "$inn_lib/bin/controlchan" |
			sed 's/= \$keyresults{\$keyowner};/= "key $keyowner";/'
		echo 'sub logmsg {} sub Encode::find_encoding {} sub pgpverify {}
		while (my $case = <STDIN>) {
			my ($verb, $author, $group) = split " ", $case;
			my @found;
			ctlperm($verb, $author, $group, "", undef, [], [], \@found);
			my ($rule) = grep { !$$_[2] || $group =~ /$$_[2]/ } @found;
			my $action = $$rule[0];
			print "$verb $author $group ",
			    $action eq "doit" ? "yes" : $action =~ /^key (.*)/ ? $1 : "no", "\n";
		}'
	} >decide.pl
	perl decide.pl
}

test_the_stock_control_ctl_decides_alike() {
	need perl
	stock_site
	control_cases | inn_decides >cases
	[ "$(lines cases)" -gt 1000 ] || fail 'too few cases'
	# Where INN wants a key, one message has it and one has another.
	awk '$4 == "yes" || $4 == "no" { print $1, $2, $3, "other", $4; next }
		{ print $1, $2, $3, $4, "yes"; print $1, $2, $3, "other", "no" }' cases >wanted
	# This gpgv finds each message signed by the user in its subject.
	use_gpgv <<-'END'
		while read -r name user && [ "$name" != Subject: ]; do :; done
		echo "[GNUPG:] GOODSIG 1 $user"
		echo '[GNUPG:] VALIDSIG 0123456789ABCDEF0123456789ABCDEF01234567'
	END
	awk -v date="$TODAY" '{
		a = "Path: up!x\nFrom: " $2 "\nNewsgroups: a.b\nSubject: " $4 "\nDate: " date \
		    "\nMessage-ID: <" NR "@test>\nApproved: " $2 "\nControl: " $1 " " $3 \
		    "\nX-PGP-Sig: v Subject,Control,Message-ID,Date iAEE\n\n" $3 "\tA group.\n"
		printf "#! rnews %d\n%s", length(a), a
	}' wanted | rnews
	exits 0 newscontrol
	awk 'NR == FNR { line["<" NR "@test>"] = $0; want["<" NR "@test>"] = $5; next }
		$5 == "c" { if ((/not obeyed/ ? "no" : "yes") != want[$6]) print line[$6] ": " $0
			delete line[$6] }
		END { for (id in line) print line[id] ": no outcome" }' wanted "$NEWSCTL/log" >unlike
	same "$(cat unlike)" '' "unlike INN, of $(lines wanted)"
}

run_cases
