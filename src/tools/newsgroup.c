/* newsgroup - add, change, remove and list groups.  See newsgroup(8). */
#include <string.h>
#include <sysexits.h>
#include <time.h>

#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/format/names.h"
#include "news/format/pattern.h"
#include "news/groups/groupedit.h"
#include "news/site/clock.h"

static const char help[] =
    "usage: newsgroup add name [flag [description]]\n"
    "       newsgroup set name flag [description]\n"
    "       newsgroup remove name\n"
    "       newsgroup list [patterns]\n"
    "       newsgroup skip [count]\n"
    "\n"
    "Manage the groups in active.  The flag is y (the default), m for moderated,\n"
    "n for no local posting, x to exclude, j to file in junk, or =other.group.\n"
    "A removed group's articles stay until they expire.  After a restore, skip\n"
    "moves every group past the numbers that it may have used since the backup.\n";

enum verb {
	VERB_ADD,
	VERB_SET,
	VERB_REMOVE,
	VERB_LIST,
	VERB_SKIP
};

static const struct {
	const char *name;
	int least, most; /* arguments */
} verbs[] = {
	[VERB_ADD] = { "add", 1, 3 },
	[VERB_SET] = { "set", 2, 3 },
	[VERB_REMOVE] = { "remove", 1, 1 },
	[VERB_LIST] = { "list", 0, 1 },
	[VERB_SKIP] = { "skip", 0, 1 },
};

struct order {
	enum verb verb;
	struct slice name, flag;
	const char *description; /* NULL to leave it */
};

static struct order
read_order(int argc, char **argv)
{
	for (size_t v = 0; argc > 1 && v < COUNT_OF(verbs); v++)
		if (strcmp(argv[1], verbs[v].name) == 0 &&
		    argc - 2 >= verbs[v].least && argc - 2 <= verbs[v].most)
			return (struct order){ (enum verb)v,
				slice_of(argc > 2 ? argv[2] : "all"),
				slice_of(argc > 3 ? argv[3] : "y"),
				argc > 4 ? argv[4] : NULL };
	program_usage();
}

static int
list(const struct site *site, struct slice patterns, struct error *err)
{
	struct active *active;
	const struct group *g;
	struct buf line = { 0 };
	size_t cursor = 0;

	if (pattern_check(patterns, err) == -1 ||
	    (active = active_load(&site->ctl, err)) == NULL)
		return -1;
	while ((g = active_next(active, &cursor)) != NULL)
		if (pattern_match(patterns, g->name)) {
			line.len = 0;
			active_format(&line, g);
			program_print("%.*s", (int)line.len - 1, line.p);
		}
	buf_free(&line);
	active_free(active);
	return 0;
}

/* g is the group that the order names, if it exists. */
static int
check(const struct active *active, const struct order *q, const struct group *g,
    struct error *err)
{
	const char *objection = group_name_objection(q->name);
	const struct group *real;

	if (g == NULL && q->verb != VERB_ADD)
		return error_set(err, ERROR_DATA,
		    "there is no group %s; `newsgroup list' shows those there are",
		    q->name.p);
	if (g == NULL && objection != NULL)
		return error_set(err, ERROR_DATA,
		    "`%s' cannot be a new group: %s", q->name.p, objection);
	if (active_check_flag(q->flag, err) == -1) {
		err->kind = ERROR_DATA; /* it is from no settings file */
		return -1;
	}
	/* Adding what is there already is harmless, so scripts can be rerun. */
	if (g != NULL && q->verb == VERB_ADD &&
	    ((char)g->flag != q->flag.p[0] ||
		(g->alias != NULL && strcmp(g->alias, q->flag.p + 1) != 0)))
		return error_set(err, ERROR_DATA,
		    "%s exists with another flag; use `newsgroup set'",
		    q->name.p);
	if (q->flag.p[0] != GROUP_ALIAS)
		return 0;
	real = active_find(active, slice_from(q->flag, 1));
	if (real == NULL || real == g || real->flag == GROUP_ALIAS)
		return error_set(err, ERROR_DATA,
		    "an alias must name another group that exists and is no alias, and %s does not",
		    q->flag.p + 1);
	return 0;
}

static int
change(const struct site *site, struct active *active, struct groupedit *edit,
    const struct order *q, struct error *err)
{
	struct group *g = active_find(active, q->name);

	if (q->verb != VERB_REMOVE && conf_is_replica(&site->conf))
		return error_set(err, ERROR_SETTINGS,
		    "a replica has its primary's groups; change them at %s",
		    site->conf.primary);
	if (site_sync_names(site, err) == -1 || check(active, q, g, err) == -1)
		return -1;
	if (q->verb == VERB_REMOVE)
		groupedit_remove(edit, g);
	else if (q->verb == VERB_SET)
		active_set_flag(active, g, q->flag);
	else if (g == NULL &&
	    groupedit_add(edit, q->name, q->flag, slice_of(site->name), err) ==
		NULL)
		return -1;
	if (q->description != NULL)
		groupedit_describe(edit, q->name, slice_of(q->description));
	return groupedit_save(edit, err);
}

/* count may be NULL.  A restore gives active the time of its last change. */
static int
skip(const struct site *site, struct groupedit *edit, const char *count,
    struct error *err)
{
	const time_t now = time(NULL);
	uint64_t n = SKIP_LEAST;
	struct stat st;

	if (dir_stat(&site->ctl, ACTIVE_FILE, &st, err) == -1)
		return -1;
	if (now > st.st_mtime)
		n += (uint64_t)(now - st.st_mtime);
	if (count != NULL && !slice_number(slice_of(count), NUMBER_MAX, &n))
		return error_set(err, ERROR_DATA, "`%s' is not a count", count);
	if (groupedit_skip(edit, n, err) == -1)
		return -1;
	return groupedit_save(edit, err);
}

int
main(int argc, char **argv)
{
	struct groupedit *edit = NULL;
	struct turn *turn = NULL;
	struct active *active;
	struct order q;
	struct error err;
	struct site site;
	int result = 0, status = EX_OK;

	program_start("newsgroup", help, argc, argv);
	q = read_order(argc, argv);
	if (q.verb == VERB_LIST) {
		if ((result = site_open(&site, &err)) == 0)
			result = list(&site, q.name, &err);
	} else if (site_open_as_owner(&site, &err) == -1 ||
	    clock_accept(&site, &err) == -1 ||
	    (turn = turn_begin(&site, &err)) == NULL ||
	    (active = turn_active(turn, &err)) == NULL ||
	    (edit = groupedit_open(turn, active, &err)) == NULL) {
		result = -1;
	} else if (q.verb == VERB_SKIP) {
		result = skip(&site, edit, argv[2], &err);
	} else {
		result = change(&site, active, edit, &q, &err);
	}
	/* Not to errlog: whoever typed the command is there to see it. */
	if (result == -1)
		status = program_report(NULL, &err);
	groupedit_close(edit);
	turn_finish(turn, result, &err);
	site_close(&site);
	return program_finish(status);
}
