/* newsmod - deal with this site's own posters and posts.  See newsmod(8). */
#include <limits.h>
#include <sysexits.h>

#include "news/cli/program.h"
#include "newsmod.h"

static const char help[] =
    "usage: newsmod who message-id\n"
    "       newsmod cancel message-id ... | cancel -u poster\n"
    "       newsmod ban [poster] | unban poster\n"
    "       newsmod held | show|release|drop|forget message-id ...\n"
    "       newsmod try [file] | filter [-s]\n"
    "\n"
    "Deal with the posts that are made at this site, and with what its rules catch.\n"
    "\n"
    "  who      say who posted it, from where and when, and list their other posts\n"
    "  cancel   take posts away, here and where Cancel-Lock is checked\n"
    "  ban      end a poster's posting; with none, list the bans\n"
    "  unban    allow it again\n"
    "  held     list the articles that the rules hold; show prints one\n"
    "  release  file and feed a held article, approving it if need be\n"
    "  drop     throw a held article away\n"
    "  forget   judge a refused ID afresh when it comes again\n"
    "  try      say what a file of rules would do to the spool\n"
    "  filter   run one filter for the whole site, behind filter-socket\n";

static const struct verb {
	const char *name;
	verb_fn *run;
	int least, most; /* arguments, with the options */
} verbs[] = {
	{ "who", do_who, 1, 1 },
	{ "cancel", do_cancel, 1, INT_MAX },
	{ "ban", do_ban, 0, 1 },
	{ "unban", do_unban, 1, 1 },
	{ "held", do_held, 0, 0 },
	{ "show", do_show, 1, 1 },
	{ "release", do_release, 1, INT_MAX },
	{ "drop", do_drop, 1, INT_MAX },
	{ "forget", do_forget, 1, INT_MAX },
	{ "try", do_try, 0, 1 },
	{ "filter", do_filter, 0, 1 },
};

static const struct verb *
find_verb(int argc, char *argv[])
{
	for (const struct verb *v = verbs; v < verbs + COUNT_OF(verbs); v++)
		if (argc > 1 && strcmp(argv[1], v->name) == 0 &&
		    argc - 2 >= v->least && argc - 2 <= v->most)
			return v;
	program_usage();
}

int
main(int argc, char *argv[])
{
	const struct verb *verb;
	struct error err;
	struct site site;
	int status;

	program_start("newsmod", help, argc, argv);
	verb = find_verb(argc, argv);
	if ((status = site_open_as_owner(&site, &err)) == 0)
		status = verb->run(&site, argc - 1, argv + 1, &err);
	/* A slip of the fingers is not for errlog. */
	if (status == -1)
		status =
		    program_report(err.kind == ERROR_DATA ? NULL : &site, &err);
	site_close(&site);
	return program_finish(status);
}
