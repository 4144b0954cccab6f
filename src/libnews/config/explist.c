/* explist.c - the rules of expiry: "patterns m|u|x days archive". */
#include "news/config/explist.h"

#include <stdlib.h>

#include "news/format/pattern.h"
#include "news/format/settings.h"
#include "news/site/settingsfile.h"

struct reading {
	struct explist *list;
	struct lifetime bounds; /* from the last /bounds/ line */
	bool cutoff_only;
	unsigned cutoff_line; /* 0 until there is one */
};

static bool
read_time(struct slice text, int64_t *seconds)
{
	*seconds = NEVER;
	return slice_is_nocase(text, "never") || settings_days(text, seconds);
}

/* "usual", "usual-purge" or "retain-usual-purge"; bounds supplies the rest. */
static int
read_lifetime(struct slice field, struct lifetime bounds, struct lifetime *life,
    struct error *err)
{
	const size_t parts = slice_count(field, '-') + 1;
	struct slice rest = field;

	*life = bounds;
	if (parts > 3 ||
	    (parts == 3 && !read_time(slice_cut(&rest, '-'), &life->retain)) ||
	    !read_time(slice_cut(&rest, '-'), &life->usual) ||
	    (parts > 1 && !read_time(rest, &life->purge)))
		return settings_refuse(err,
		    "bad time `%.*s'; write days, such as 14, 0.5, never or 1-14-90",
		    SLICE_ARGS(field));
	if (parts < 3 && life->retain > life->usual)
		life->retain = life->usual;
	if (parts < 2 && life->purge < life->usual)
		life->purge = life->usual;
	if (life->retain > life->usual || life->usual > life->purge)
		return settings_refuse(err,
		    "the times in `%.*s' must rise: retain-default-purge",
		    SLICE_ARGS(field));
	return 0;
}

static int
read_archive(struct explist *list, struct rule *rule, struct slice field,
    struct error *err)
{
	struct slice dir = field;

	if (slice_is(field, "-"))
		return 0;
	rule->archiving = field.p[0] == '=' ? ARCHIVE_FLAT : ARCHIVE_TREE;
	if (rule->archiving == ARCHIVE_FLAT)
		dir = slice_from(field, 1);
	if (slice_starts(dir, "/"))
		rule->archive = arena_copy(&list->strings, dir).p;
	else if (!slice_is(dir, "@"))
		return settings_refuse(err,
		    "bad archive `%.*s'; write -, /directory, =/directory or @",
		    SLICE_ARGS(field));
	return 0;
}

static int
read_rule(void *context, struct slice line, unsigned number, struct error *err)
{
	struct reading *r = context;
	struct explist *list = r->list;
	struct slice rest = settings_uncomment(line);
	const struct slice patterns = settings_list(&rest);
	const struct slice kind = slice_word(&rest), days = slice_word(&rest);
	const struct slice archive = slice_word(&rest);
	const bool is_cutoff = slice_is(patterns, "/expired/");
	struct rule rule = { .line = number };

	if (r->cutoff_only && !is_cutoff)
		return 0;
	if (archive.len == 0 || rest.len > 0)
		return settings_refuse(err,
		    "a rule has four fields, as in `comp,news x 14 -'");
	rule.moderated =
	    slice_is_nocase(kind, "m") || slice_is_nocase(kind, "x");
	rule.unmoderated =
	    slice_is_nocase(kind, "u") || slice_is_nocase(kind, "x");
	if (!rule.moderated && !rule.unmoderated)
		return settings_refuse(err,
		    "the second field is `%.*s'; it must be m, u or x",
		    SLICE_ARGS(kind));
	if (read_lifetime(days, r->bounds, &rule.lifetime, err) == -1 ||
	    read_archive(list, &rule, archive, err) == -1)
		return -1;

	if (is_cutoff) {
		if (r->cutoff_line != 0 && list->cutoff != rule.lifetime.usual)
			return settings_refuse(err,
			    "line %u gives /expired/ another time; keep one of the two",
			    r->cutoff_line);
		r->cutoff_line = number;
		list->cutoff = rule.lifetime.usual;
	} else if (slice_is(patterns, "/bounds/")) {
		r->bounds = rule.lifetime;
	} else {
		if (pattern_check(patterns, err) == -1)
			return -1;
		/* Expires ends a `never' only if a retain time is written. */
		if (rule.lifetime.usual == NEVER && slice_count(days, '-') < 2)
			rule.lifetime.retain = NEVER;
		rule.patterns = arena_copy(&list->strings, patterns);
		list->rules = mem_grow(list->rules, list->count, &list->room,
		    sizeof *list->rules);
		list->rules[list->count++] = rule;
	}
	return 0;
}

static int
parse(struct explist *list, const char *name, struct slice text,
    bool cutoff_only, struct error *err)
{
	struct reading r = { list, { 0, 0, NEVER }, cutoff_only, 0 };

	*list = (struct explist){ .cutoff = NEVER };
	return settings_parse(name, text, read_rule, &r, err);
}

int
explist_parse(struct explist *list, const char *name, struct slice text,
    struct error *err)
{
	return parse(list, name, text, false, err);
}

static int
load(struct explist *list, const struct dir *d, const char *name,
    bool cutoff_only, struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, d, name, err);

	*list = (struct explist){ .cutoff = NEVER };
	if (result == 0)
		result =
		    parse(list, f.path, buf_slice(&f.text), cutoff_only, err);
	settings_file_free(&f);
	return result;
}

int
explist_load(struct explist *list, const struct dir *d, const char *name,
    struct error *err)
{
	return load(list, d, name, false, err);
}

void
explist_free(struct explist *list)
{
	free(list->rules);
	arena_free(&list->strings);
	*list = (struct explist){ .cutoff = NEVER };
}

int
explist_cutoff(const struct site *site, int64_t *cutoff, struct error *err)
{
	struct explist list;
	int result = load(&list, &site->ctl, EXPLIST_FILE, true, err);

	*cutoff = list.cutoff;
	explist_free(&list);
	return result == -1 ? -1 : 0;
}

const struct rule *
explist_rule(const struct explist *list, struct slice group, bool moderated)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct rule *rule = &list->rules[i];

		if ((moderated ? rule->moderated : rule->unmoderated) &&
		    pattern_match(rule->patterns, group))
			return rule;
	}
	return NULL;
}

bool
lifetime_over(const struct lifetime *life, int64_t arrival, int64_t expires,
    int64_t now)
{
	const int64_t age = now - arrival;

	/* A time of 0 means at once, even within the second of arrival. */
	if (age < 0 || (age <= life->retain && life->retain > 0))
		return false;
	if (age >= life->purge)
		return true;
	if (expires != 0)
		return now >= expires;
	return age > life->usual || life->usual == 0;
}
