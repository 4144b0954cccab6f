/* Which entries of a Path are sites, after RFC 5537. */
#include "news/format/path.h"

#include "../../lib/unit.h"

static const struct row {
	const char *path, *sites;
} rows[] = {
	{ "", "" },
	{ "not-for-mail", "" },
	{ "elm!oak!user", "elm oak " },
	{ "elm!oak!", "elm oak " },
	{ "!elm!user", "elm " },
	{ "elm!jo_b", "elm " },
	{ "my_site!Oak.Example!user@host", "my_site Oak.Example " },
	{ "me!!peer!rest!user", "me peer rest " },
	{ "me!.MISMATCH.other!peer!user", "me peer " },
	{ "me!.SEEN.seen!peer!user", "me peer " },
	{ "me!.SEEN.2001:db8::1!peer!user", "me peer " },
	{ "me!192.0.2.1!peer!user", "me peer " },
	{ "3com!1.2!user", "3com 1.2 " },
	{ "me!.POSTED!not-for-mail", "me " },
	{ "me!.POSTED!forged!user", "me " },
	{ "me!.POSTED.2001:db8::1!forged!user", "me " },
	{ "me!.posted.host!forged!user", "me " },
	{ "me!.POSTEDX!peer!user", "me peer " },
	{ "me!.SEEN.POSTED!peer!user", "me peer " },
	{ "elm\n\t!oak!\r\n ash!user", "elm oak ash " },
	{ "elm\n !.POSTED\n !oak!user", "elm " },
};

static void
has_sites(void **state)
{
	const struct row *r = *state;
	struct slice rest = slice_of(r->path), site;
	struct buf sites = { 0 };

	while (path_next(&rest, &site))
		buf_printf(&sites, "%.*s ", SLICE_ARGS(site));
	assert_buf(&sites, r->sites);
	assert_false(path_next(&rest, &site));
	buf_free(&sites);
}

int
main(void)
{
	ADD_ROWS(has_sites, rows);
	return run_added_tests();
}
