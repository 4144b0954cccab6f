/* who.c - who made a post. */
#include <sysexits.h>

#include "news/cli/program.h"
#include "news/format/names.h"
#include "news/post/postlog.h"
#include "newsmod.h"

static void
print_if_named(void *context, const struct postlog_entry *e)
{
	if (e->filed && msgid_equal(e->id, slice_of(context)))
		program_print("%.*s %.*s", SLICE_ARGS(e->person),
		    SLICE_ARGS(e->address));
}

int
do_who(struct site *site, int argc, char *argv[], struct error *err)
{
	(void)argc;
	return postlog_each(site, print_if_named, argv[1], err);
}
