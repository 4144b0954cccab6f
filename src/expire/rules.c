/* rules.c - the explist for this run, and the rule for each group. */
#include "rules.h"

#include <stdlib.h>

#include "news/cli/program.h"

/* Stands in the table for a group that no rule covers. */
static const struct rule no_rule = { .lifetime = { NEVER, NEVER, NEVER } };

int
rules_read(struct rules *r, const struct site *site, const char *path,
    const char *archive, struct error *err)
{
	int result;

	*r = (struct rules){ .site = site, .archive = archive };
	r->path = path != NULL ? dir_path(NULL, path) :
				 dir_path(&site->ctl, EXPLIST_FILE);
	result = explist_load(&r->list, NULL, r->path, err);
	if (result == FILE_ABSENT && path != NULL)
		return error_set(err, ERROR_SETTINGS, "there is no file %s",
		    path);
	return result;
}

void
rules_free(struct rules *r)
{
	explist_free(&r->list);
	free(r->path);
	active_free(r->active);
	spool_dirs_free(&r->spool);
	table_free(&r->by_group);
	arena_free(&r->arena);
}

const struct rule *
rules_known(const struct rules *r, struct slice group)
{
	return table_get(&r->by_group, group);
}

const struct rule *
rules_find(struct rules *r, struct slice group, struct error *err)
{
	const struct rule *rule = rules_known(r, group);
	const struct group *g;

	if (rule != NULL)
		return rule;
	if (r->active == NULL &&
	    (r->active = active_load(&r->site->ctl, err)) == NULL)
		return NULL;
	g = active_find(r->active, group);
	rule = explist_rule(&r->list, group,
	    g != NULL && g->flag == GROUP_MODERATED);
	if (rule == NULL && r->uncovered++ < MOST_COMPLAINTS)
		program_warn(
		    "%s: no rule covers %.*s, so it is kept; end the file with one for `all'",
		    r->path, SLICE_ARGS(group));
	if (rule == NULL)
		rule = &no_rule;
	(void)table_add(&r->by_group, arena_copy(&r->arena, group),
	    (void *)rule);
	return rule;
}

static int64_t
least(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

struct lifetime
rules_shortest(const struct rules *r)
{
	struct lifetime shortest = no_rule.lifetime;

	for (size_t i = 0; i < r->list.count; i++) {
		const struct lifetime *life = &r->list.rules[i].lifetime;

		shortest.retain = least(shortest.retain, life->retain);
		shortest.usual = least(shortest.usual, life->usual);
		shortest.purge = least(shortest.purge, life->purge);
	}
	return shortest;
}

const char *
rules_archive(const struct rules *r, const struct rule *rule)
{
	if (rule->archiving == ARCHIVE_NONE)
		return NULL;
	return rule->archive != NULL ? rule->archive : r->archive;
}

static int
check_archive(struct rules *r, const struct rule *rule, bool must_exist,
    struct error *err)
{
	const char *path = rules_archive(r, rule);
	struct stat st;
	int result;

	if (path == NULL)
		return error_set(err, ERROR_SETTINGS,
		    "the archive is @, so give one with -a");
	if (spool_dirs_find(&r->spool, &r->site->arts, err) == -1)
		return -1;
	if (dir_stat(NULL, path, &st, err) != 0 || !S_ISDIR(st.st_mode))
		return !must_exist ?
		    0 :
		    error_set(err, ERROR_SETTINGS,
			"there is no directory %s; make it", path);
	if ((result = spool_dirs_cover(&r->spool, NULL, path, err)) == 1)
		return error_set(err, ERROR_SETTINGS,
		    "%s is in the spool, where its copies would expire; archive somewhere else",
		    path);
	return result;
}

int
rules_check_archives(struct rules *r, bool must_exist, struct error *err)
{
	for (size_t i = 0; i < r->list.count; i++) {
		const struct rule *rule = &r->list.rules[i];

		if (rule->archiving != ARCHIVE_NONE &&
		    check_archive(r, rule, must_exist, err) == -1)
			return error_wrap(err, "%s:%u", r->path, rule->line);
	}
	return 0;
}

/* Is an earlier rule sure to take all that one of a rule's patterns matches? */
static bool
taken_earlier(const struct explist *list, const struct rule *rule,
    struct slice pattern, bool moderated)
{
	/* As a name, a pattern is matched only by those at least as wide. */
	const struct rule *first = explist_rule(list, pattern, moderated);

	return first != NULL && first < rule &&
	    !slice_has(first->patterns, '!') &&
	    !slice_has(first->patterns, '@');
}

static void
check_order(const struct rules *r, const struct rule *rule)
{
	struct slice rest = rule->patterns, p;

	/* A wildmat is no name; newscheck tries those on real groups. */
	if (slice_starts(slice_trim(rest), "~"))
		return;
	while (slice_item(&rest, ',', &p))
		if (!slice_starts(p, "!") &&
		    (!rule->moderated ||
			taken_earlier(&r->list, rule, p, true)) &&
		    (!rule->unmoderated ||
			taken_earlier(&r->list, rule, p, false)))
			program_warn(
			    "%s:%u: never used for %.*s, which line %u takes first; move it up",
			    r->path, rule->line, SLICE_ARGS(p),
			    explist_rule(&r->list, p, !rule->unmoderated)
				->line);
}

void
rules_check_order(const struct rules *r)
{
	for (size_t i = 0; i < r->list.count; i++)
		check_order(r, &r->list.rules[i]);
}
