/* settings.c - checking the files that the admin writes, feeds aside. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "news/base/table.h"
#include "news/config/controlperm.h"
#include "news/config/explist.h"
#include "news/config/mailpaths.h"
#include "news/config/nocem.h"
#include "news/format/canlock.h"
#include "news/format/date.h"
#include "news/format/settings.h"
#include "news/history/history.h"
#include "news/history/innhistory.h"
#include "news/post/post.h"
#include "news/rules/held.h"
#include "news/rules/ruleset.h"
#include "news/site/clock.h"
#include "news/site/settingsfile.h"
#include "newscheck.h"

#define SMALLEST_ARTICLE 150

static void
check_groups(struct check *c, const struct active *active)
{
	const struct group *g;
	size_t cursor = 0;

	while ((g = active_next(active, &cursor)) != NULL)
		if (g->flag == GROUP_ALIAS &&
		    active_resolve(active, g->name) == NULL)
			found_warning(c,
			    "%s/active: %.*s is an alias for %s, which leads to no group, so its articles go to junk; add that group, or change the flag with newsgroup set",
			    c->site.ctl.path, SLICE_ARGS(g->name), g->alias);
		else if (group_name_is_marked_up(g->name))
			found_warning(c,
			    "%s/active: the name %.*s has punctuation from some other list; remove it with newsgroup, and add the group that was meant",
			    c->site.ctl.path, SLICE_ARGS(g->name));
}

static void
check_coverage(struct check *c, const struct explist *list,
    const struct active *active)
{
	const struct group *g, *first = NULL;
	size_t cursor = 0, count = 0;

	while ((g = active_next(active, &cursor)) != NULL)
		if (explist_rule(list, g->name, g->flag == GROUP_MODERATED) ==
			NULL &&
		    count++ == 0)
			first = g;
	if (first != NULL)
		found_warning(c,
		    "%s/%s: no rule covers %.*s (%zu in all), so nothing there expires; end the file with a rule for `all'",
		    c->site.ctl.path, EXPLIST_FILE, SLICE_ARGS(first->name),
		    count);
}

static void
check_rules(struct check *c, const struct explist *list,
    const struct active *active)
{
	struct choice *lines = mem_alloc(list->count + 1, sizeof *lines);

	for (size_t i = 0; i < list->count; i++) {
		const struct rule *r = &list->rules[i];

		lines[i] = (struct choice){ r->line, r->patterns, r->moderated,
			r->unmoderated };
	}
	check_choices(c, EXPLIST_FILE, lines, list->count, active);
	free(lines);
}

static void
check_cutoff(struct check *c, int64_t cutoff, int64_t reach)
{
	const int64_t now = time(NULL);
	struct buf date = { 0 };

	if (reach == INT64_MIN || (cutoff != NEVER && now - reach >= cutoff))
		return;
	date_format(&date, reach);
	found_warning(c,
	    "%s/%s: history does not cover the cutoff: it has dropped IDs up to %s, so older articles are refused all the same; load those with rnews -i, or set /expired/ to %" PRId64
	    " days",
	    c->site.ctl.path, EXPLIST_FILE, buf_string(&date),
	    now > reach ? (now - reach) / DAY : 0);
	buf_free(&date);
}

static int
check_expiry(struct check *c, const struct active *active, struct error *err)
{
	struct explist list;
	const int loaded = explist_load(&list, &c->site.ctl, EXPLIST_FILE, err);
	const int sound = settings_sound(c, loaded, err);
	int64_t reach;
	int result = sound;

	if (loaded == 0)
		check_rules(c, &list, active);
	if (loaded == 0 && list.cutoff == 0)
		found_warning(c,
		    "%s/%s: /expired/ is 0 days, so all news is too old; remove the line to have no cutoff",
		    c->site.ctl.path, EXPLIST_FILE);
	if (loaded == 0 && active != NULL)
		check_coverage(c, &list, active);
	if (sound != -1)
		result = settings_sound(c, history_reach(&c->site, &reach, err),
		    err);
	if (sound == 1 && result == 1)
		check_cutoff(c, loaded == 0 ? list.cutoff : NEVER, reach);
	explist_free(&list);
	return result == -1 ? -1 : 0;
}

static int
check_cancels(struct check *c, struct error *err)
{
	const char *ctl = c->site.ctl.path;
	struct buf secret = { 0 };
	struct stat st;

	if (c->site.conf.cancels == CANCELS_KEY && !canlock_available())
		found_warning(c,
		    "%s/news.conf: cancels is `key', but this build lacks libcanlock and so obeys none; build with it, or set cancels to none",
		    ctl);
	if (dir_stat(&c->site.ctl, SECRET_FILE, &st, err) == -1)
		return -1;
	if (st.st_mode & (S_IRGRP | S_IROTH))
		found_warning(c,
		    "%s/%s: others can read it, and so cancel what is posted here; chmod it to 600",
		    ctl, SECRET_FILE);
	else if (post_load_secret(&secret, &c->site, err) == -1)
		found_warning(c, "%s; until then no post is taken", err->text);
	buf_free(&secret);
	return 0;
}

struct choices {
	struct choice *v;
	size_t count, room;
	struct arena strings;
};

static void
add_mailpath(void *context, unsigned line, struct slice patterns,
    struct slice form)
{
	struct choices *all = context;

	(void)form;
	all->v = mem_grow(all->v, all->count, &all->room, sizeof *all->v);
	all->v[all->count++] = (struct choice){ line,
		arena_copy(&all->strings, patterns), .moderated = true };
}

static int
check_mailpaths(struct check *c, const struct active *active, struct error *err)
{
	struct settings_file f;
	struct choices all = { 0 };
	int result = settings_file_load(&f, &c->site.ctl, MAILPATHS_FILE, err);

	if (result == 0)
		result = mailpaths_each(f.path, buf_slice(&f.text),
		    add_mailpath, &all, err);
	if (result == 0)
		check_choices(c, MAILPATHS_FILE, all.v, all.count, active);
	settings_file_free(&f);
	free(all.v);
	arena_free(&all.strings);
	return result;
}

/* A keyring that is missing or garbled must not end the whole check. */
static int
warn_of_keyring(struct check *c, int result, const struct error *err)
{
	if (result != -1 || err->kind != ERROR_SYSTEM ||
	    (err->cause != ENOENT && err->cause != 0))
		return result;
	found_warning(c,
	    "%s; no signature can be checked until keys are added, as newscontrol(8) describes",
	    err->text);
	return 0;
}

static int
check_permits(struct check *c, const struct active *active, struct error *err)
{
	struct controlperm perm;
	const int result = controlperm_load(&perm, &c->site, err);

	for (size_t i = 0; result != -1 && i < perm.count; i++) {
		const struct permit *p = &perm.permits[i];

		check_spelling(c, CONTROLPERM_FILE, p->line, p->patterns,
		    active);
		if (p->fits_nobody)
			found_warning(c,
			    "%s/%s:%u: the author `%.*s' fits nobody; write a bare address, a pattern such as *@example.org, or any",
			    c->site.ctl.path, CONTROLPERM_FILE, p->line,
			    SLICE_ARGS(p->author));
	}
	controlperm_free(&perm);
	return result == -1 ?
	    -1 :
	    warn_of_keyring(c, controlperm_check(&c->site, err), err);
}

static int
check_ruleset(struct check *c, const struct active *active, struct error *err)
{
	struct ruleset set;
	const int result = ruleset_load(&set, &c->site, err);

	for (size_t i = 0; result != -1 && i < set.count; i++)
		check_spelling(c, RULES_FILE, set.v[i].number,
		    set.v[i].patterns, active);
	ruleset_free(&set);
	return result;
}

static int
check_held(void *context, const char *name, const struct held *h,
    struct error *err)
{
	struct check *c = context;

	(void)err;
	if (!h->sound)
		found_warning(c,
		    "%s/%s: it is not whole; newsmod held says whether an article is lost",
		    c->site.arts.path, name);
	return 0;
}

/* The settings of news.conf so far, each with the number of its line. */
struct seen {
	struct check *check;
	struct table lines;
	struct arena arena;
};

static int
note_setting(void *context, struct slice line, unsigned number,
    struct error *err)
{
	struct seen *s = context;
	char *name = arena_alloc(&s->arena, line.len);
	unsigned *last = arena_alloc(&s->arena, sizeof *last), *before;
	const size_t len = conf_setting_name(line).len;

	(void)err;
	slice_put_lower(name, slice_head(line, len));
	if ((before = table_add(&s->lines, (struct slice){ name, len },
		 last)) != NULL) {
		found_warning(s->check,
		    "%s/news.conf:%u: line %u sets %.*s again, and only the last counts; remove one",
		    s->check->site.ctl.path, *before, number, (int)len, name);
		last = before;
	}
	*last = number;
	return 0;
}

static int
check_repeats(struct check *c, struct error *err)
{
	struct seen s = { .check = c };
	struct settings_file f;
	int result = settings_file_load(&f, &c->site.ctl, "news.conf", err);

	if (result == 0)
		result = settings_parse(f.path, buf_slice(&f.text),
		    note_setting, &s, err);
	settings_file_free(&f);
	table_free(&s.lines);
	arena_free(&s.arena);
	return result;
}

/* A size whose unit was left out is in bytes. */
static void
check_sizes(struct check *c)
{
	const struct conf *conf = &c->site.conf;
	const struct {
		const char *name;
		uint64_t bytes;
	} sizes[] = { { "max-article", conf->max_article },
		{ "max-header", conf->max_header },
		{ "max-batch", conf->max_batch } };

	for (size_t i = 0; i < COUNT_OF(sizes); i++)
		if (sizes[i].bytes < SMALLEST_ARTICLE)
			found_warning(c,
			    "%s/news.conf: %s is %" PRIu64
			    " bytes, in which no article fits; add K, M or G",
			    c->site.ctl.path, sizes[i].name, sizes[i].bytes);
}

static int
check_mailname(const struct site *site, struct error *err)
{
	struct buf word = { 0 };
	int result = post_domain(&word, site, err);

	buf_free(&word);
	return result;
}

static int
check_inn_history(const struct site *site, struct error *err)
{
	struct inn_history h;
	const int result = inn_history_open(&h, site, err);

	inn_history_close(&h);
	return result;
}

int
check_settings(struct check *c, const struct active *active, struct error *err)
{
	if (clock_check(&c->site, err) == -1) {
		if (err->cause != 0)
			return -1;
		found_damage(c, "%s", err->text);
	}
	if (active != NULL)
		check_groups(c, active);
	check_sizes(c);
	if (check_expiry(c, active, err) == -1 ||
	    settings_sound(c, check_permits(c, active, err), err) == -1 ||
	    settings_sound(c, check_ruleset(c, active, err), err) == -1 ||
	    settings_sound(c, held_each(&c->site, check_held, c, err), err) ==
		-1 ||
	    settings_sound(c, check_repeats(c, err), err) == -1 ||
	    settings_sound(c,
		warn_of_keyring(c, nocem_check(&c->site, err), err),
		err) == -1 ||
	    settings_sound(c, check_inn_history(&c->site, err), err) == -1 ||
	    settings_sound(c, check_mailpaths(c, active, err), err) == -1 ||
	    check_nntpd(c, active, err) == -1 ||
	    check_lists(c, active, err) == -1 ||
	    settings_sound(c, check_mailname(&c->site, err), err) == -1)
		return -1;
	return check_cancels(c, err);
}
