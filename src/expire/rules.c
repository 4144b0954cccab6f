/*
 * rules.c - reading the rules, and looking for slips that parsing cannot see.
 */
#include "expire.h"
#include "news/cli/program.h"

const char *
archive_of(const struct expiry *e, const struct rule *rule)
{
	if (rule->archiving == ARCHIVE_NONE)
		return NULL;
	return rule->archive != NULL ? rule->archive : e->archive;
}

/* A missing archive only holds its own articles back, unless must_exist. */
static int
check_archive(const struct expiry *e, const struct rule *rule, bool must_exist,
    struct error *err)
{
	const char *path = archive_of(e, rule);
	struct stat st, spool;

	if (path == NULL)
		return error_set(err, ERROR_SETTINGS,
		    "the archive is @, so give one with -a");
	if (dir_stat(NULL, path, &st, err) != 0 || !S_ISDIR(st.st_mode))
		return !must_exist ?
		    0 :
		    error_set(err, ERROR_SETTINGS,
			"there is no directory %s; make it", path);
	if (dir_stat(&e->site.arts, ".", &spool, err) == -1)
		return -1;
	/* Each article would pass for its own copy, and then be removed. */
	if (st.st_dev == spool.st_dev && st.st_ino == spool.st_ino)
		return error_set(err, ERROR_SETTINGS,
		    "%s is the spool itself; archive somewhere else", path);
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
	    !slice_has(first->patterns, '!');
}

static void
check_order(const struct expiry *e, const struct rule *rule)
{
	struct slice rest = rule->patterns, p;

	while (slice_item(&rest, ',', &p))
		if (!slice_starts(p, "!") &&
		    (!rule->moderated ||
			taken_earlier(&e->rules, rule, p, true)) &&
		    (!rule->unmoderated ||
			taken_earlier(&e->rules, rule, p, false)))
			program_warn(
			    "%s:%u: never used for %.*s, which line %u takes first; move it up",
			    e->rules_path, rule->line, SLICE_ARGS(p),
			    explist_rule(&e->rules, p, !rule->unmoderated)
				->line);
}

int
read_rules(struct expiry *e, const char *path, bool checking, struct error *err)
{
	int result;

	e->rules_path = path != NULL ? dir_path(NULL, path) :
				       dir_path(&e->site.ctl, EXPLIST_FILE);
	result = explist_load(&e->rules, NULL, e->rules_path, err);
	if (result == -1)
		return -1;
	if (result == FILE_ABSENT && path != NULL)
		return error_set(err, ERROR_SETTINGS, "there is no file %s",
		    path);
	if (result == FILE_ABSENT && (e->verbose || checking))
		program_print("there is no %s, so everything is kept",
		    e->rules_path);
	e->tallies = mem_alloc(e->rules.count, sizeof *e->tallies);
	for (size_t i = 0; i < e->rules.count; i++) {
		const struct rule *rule = &e->rules.rules[i];

		if (checking || e->dry_run)
			check_order(e, rule);
		if (rule->archiving != ARCHIVE_NONE &&
		    check_archive(e, rule, checking, err) == -1)
			return error_wrap(err, "%s:%u", e->rules_path,
			    rule->line);
	}
	return 0;
}
