/* commands.c - checking that the programs which settings name are there. */
#include <stdlib.h>

#include "news/base/child.h"
#include "news/config/batchparms.h"
#include "news/config/sys.h"
#include "newscheck.h"

/* The shell is asked, since it knows its own words.  Nothing is run. */
static void
check_command(struct check *c, const char *file, const char *command)
{
	static const char lookup[] =
	    "found=$(command -v -- \"$0\") || exit 3; "
	    "case $found in /*) test -f \"$found\" -a -x \"$found\" || exit 3; esac";
	struct slice rest = slice_of(command);
	const struct slice word = slice_word(&rest);
	char *program = mem_string(word);
	const char *const argv[] = { "/bin/sh", "-c", lookup, program, NULL };
	struct child shell = { 0 };
	struct error err;

	/* What a relative name means depends on where the command is run. */
	if (slice_made_of(word,
		word.len > 0 && word.p[0] == '/' ? "+-._/" : "+-._") &&
	    child_start(&shell,
		&(struct command){
		    .argv = argv, .path = c->site.conf.path, .timeout = 60 },
		&err) == 0 &&
	    child_wait(&shell, &err) == -1 && shell.exit_code == 3)
		found_warning(c,
		    "%s/%s: there is no program %s to run; install it, or set path in news.conf",
		    c->site.ctl.path, file, program);
	free(program);
}

/* A fault in one of the files is for check_feeds() to report. */
void
check_commands(struct check *c)
{
	struct batchparms parms;
	struct error ignored;
	struct sys sys;

	check_command(c, "news.conf", c->site.conf.filter);
	/* Many a site needs no mailer, and has not the usual one. */
	if (!slice_starts(slice_of(c->site.conf.sendmail), "sendmail "))
		check_command(c, "news.conf", c->site.conf.sendmail);
	if (sys_load(&sys, &c->site, &ignored) != -1)
		for (size_t i = 0; i < sys.count; i++)
			if (sys.feeds[i].command != NULL)
				check_command(c, "sys", sys.feeds[i].command);
	sys_free(&sys);
	if (batchparms_load(&parms, &c->site, &ignored) != -1)
		for (size_t i = 0; i < parms.count; i++)
			if (parms.v[i].sender == SENDER_SHELL &&
			    !parms.v[i].disabled)
				check_command(c, "batchparms",
				    parms.v[i].argument);
	batchparms_free(&parms);
}
