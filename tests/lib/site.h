/* site.h - a site in the test's own directory, for the tests of its modules. */
#ifndef TESTS_SITE_H
#define TESTS_SITE_H

#include <stdlib.h>

#include "news/commit/turn.h"
#include "unit.h"

/* Make ctl and arts for the site "here", with this active file, and open it. */
static inline void
open_new_site(struct site *site, const char *active)
{
	struct error err;

	put_file("ctl/whoami", "here\n");
	put_file("ctl/active", active);
	assert_ok(dir_make_parents(NULL, "arts/.", &err), &err);
	assert_int_equal(setenv("NEWSCTL", "ctl", 1), 0);
	assert_int_equal(setenv("NEWSARTS", "arts", 1), 0);
	assert_ok(site_open_as_owner(site, &err), &err);
}

static inline struct turn *
take_turn(const struct site *site)
{
	struct error err;
	struct turn *turn = turn_begin_filing(site, &err);

	assert_ok(turn != NULL ? 0 : -1, &err);
	return turn;
}

static inline void
append_file(const char *name, const char *text)
{
	struct error err;

	assert_ok(file_append(NULL, name, slice_of(text), "", &err), &err);
}

#endif
