/* ban.c - ending a poster's posting, and allowing it again. */
#include "news/cli/program.h"
#include "news/post/bans.h"
#include "newsmod.h"
#include "posts.h"

static void
print_name(void *context, struct slice name)
{
	(void)context;
	program_print("%.*s", SLICE_ARGS(name));
}

static int
change(const struct site *site, const char *typed, bool banned,
    struct error *err)
{
	struct buf name = { 0 };
	int result = posts_name_poster(&name, site, typed, err);

	if (result == 0)
		result = bans_set(site, buf_slice(&name), banned, err);
	if (result == 0 && !banned)
		result = error_set(err, ERROR_DATA,
		    "%s is not among the bans that `newsmod ban' lists",
		    buf_string(&name));
	if (result != -1)
		program_print("%s %s", banned ? "banned" : "unbanned",
		    buf_string(&name));
	buf_free(&name);
	return result == -1 ? -1 : 0;
}

int
do_ban(struct site *site, int argc, char *argv[], struct error *err)
{
	return argc == 1 ? bans_each(site, print_name, NULL, err) :
			   change(site, argv[1], true, err);
}

int
do_unban(struct site *site, int argc, char *argv[], struct error *err)
{
	(void)argc;
	return change(site, argv[1], false, err);
}
