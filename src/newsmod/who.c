/* who.c - who made a post, and what else they have posted. */
#include "news/cli/program.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "news/post/bans.h"
#include "newsmod.h"
#include "posts.h"

static const char *
date_of(struct buf *b, const struct postlog_entry *e)
{
	b->len = 0;
	date_format(b, e->time);
	return buf_string(b);
}

static int
describe(const struct site *site, const struct postlog_entry *e,
    struct error *err)
{
	struct buf poster = { 0 }, date = { 0 };
	struct posts others = { 0 };
	int result;

	poster_name_format(&poster, e->person, e->address);
	program_print("Poster: %s", buf_string(&poster));
	program_print("Address: %s",
	    e->address.len > 0 ? e->address.p : "this machine");
	program_print("Date: %s", date_of(&date, e));
	if (!e->filed)
		program_print(
		    "Note: it was not filed then, so an article with this ID may be another's");
	if ((result = posts_find_by(&others, site, buf_slice(&poster), err)) ==
	    0)
		program_print("Other posts:%s",
		    others.count > 1 ? "" : " none");
	for (size_t i = 0; i < others.count && result == 0; i++)
		if (!msgid_equal(others.v[i]->id, e->id))
			program_print("  %s  %s  %s", others.v[i]->id.p,
			    date_of(&date, others.v[i]), others.v[i]->groups.p);
	posts_free(&others);
	buf_free(&poster);
	buf_free(&date);
	return result;
}

int
do_who(struct site *site, int argc, char *argv[], struct error *err)
{
	struct posts named = { 0 };
	int result = posts_find(&named, site, argv + 1, (size_t)argc - 1, err);

	if (result == 0 && named.v[0]->time == 0)
		result = error_set(err, ERROR_DATA,
		    "%s was not posted here, or postlog has forgotten it; newshist says where it came from",
		    named.v[0]->id.p);
	else if (result == 0)
		result = describe(site, named.v[0], err);
	posts_free(&named);
	return result;
}
