/* feeds.c - checking sys, batchparms and the queues. */
#include <inttypes.h>
#include <stdlib.h>

#include "news/base/stop.h"
#include "news/config/batchparms.h"
#include "news/config/sys.h"
#include "news/feed/queue.h"
#include "news/format/pattern.h"
#include "news/nntp/remote.h"
#include "news/store/store.h"
#include "newscheck.h"

static bool
takes_some_group(const struct feed *f, const struct active *active)
{
	const struct group *g;
	size_t cursor = 0;

	while ((g = active_next(active, &cursor)) != NULL)
		if (g->flag != GROUP_EXCLUDED &&
		    (g->flag == GROUP_MODERATED ? f->moderated :
						  f->unmoderated) &&
		    pattern_match(f->groups, g->name))
			return true;
	return false;
}

/* Such a feed may be there only to tell newsmail the list's address. */
static bool
goes_to_a_list(const struct feed *f, const struct batchparms *parms)
{
	const struct batchparm *p =
	    parms != NULL ? batchparms_for(parms, f->site.p) : NULL;

	return p != NULL && p->sender == SENDER_MAIL;
}

static void
check_reachable(struct check *c, const struct feed *f,
    const struct active *active, const struct batchparms *parms)
{
	const char *why = NULL;

	if (!pattern_can_match(f->groups))
		why = "its patterns exclude every group; name some without `!'";
	else if (!pattern_can_match(f->distributions) &&
	    !goes_to_a_list(f, parms))
		why =
		    "its patterns exclude every distribution; put `all' after the slash";
	else if (active != NULL && !takes_some_group(f, active))
		why =
		    "its patterns and flags match no group in active; correct them, or add the groups";
	if (why != NULL)
		found_warning(c, "%s/sys:%u: %s can never get anything: %s",
		    c->site.ctl.path, f->line, f->site.p, why);
}

/* A queue of another name is for some other program to read. */
static void
check_served(struct check *c, const struct feed *f,
    const struct batchparms *parms)
{
	struct slice rest = slice_of(f->queue);
	const bool ours = slice_is(slice_cut(&rest, '/'), QUEUE_DIR);
	char *name = mem_string(slice_cut(&rest, '/'));

	if (ours && slice_is(rest, "togo") &&
	    batchparms_for(parms, name) == NULL)
		found_warning(c,
		    "%s/sys:%u: no line of batchparms serves %s, so it only grows; add one for %s or for /default/",
		    c->site.ctl.path, f->line, f->queue, name);
	free(name);
}

static void
check_me(struct check *c, const struct sys *sys, const struct active *active)
{
	check_spelling(c, "sys", sys->me_line, sys->accepted, active);
	if (!pattern_can_match(sys->accepted))
		found_warning(c,
		    "%s/sys:%u: ME excludes every group, so all news is refused; name some without `!'",
		    c->site.ctl.path, sys->me_line);
	if (sys->idle_line != 0)
		found_warning(c,
		    "%s/sys:%u: only the first entry for ME or %s counts, and of that only the exclusions, the groups, and distributions that start with ~; remove the rest",
		    c->site.ctl.path, sys->idle_line, c->site.name);
}

/* The feed whose name differs from site in case alone, if none is the same. */
static const struct feed *
near_miss(const struct sys *sys, const char *site)
{
	const struct feed *near = NULL;

	for (size_t i = 0; i < sys->count; i++)
		if (slice_is(sys->feeds[i].site, site))
			return NULL;
		else if (slice_is_nocase(sys->feeds[i].site, site))
			near = &sys->feeds[i];
	return near;
}

static void
check_parms(struct check *c, const struct batchparms *parms,
    const struct sys *sys)
{
	for (size_t i = 0; i < parms->count; i++) {
		const struct batchparm *p = &parms->v[i];
		const struct batchparm *used = batchparms_for(parms, p->site);
		const struct feed *near = near_miss(sys, p->site);
		struct remote remote;
		struct error err;

		if (p->sender == SENDER_NNTP &&
		    remote_parse(&remote, slice_of(p->argument), &err) == -1)
			found_damage(c, "%s/batchparms:%u: %s",
			    c->site.ctl.path, p->line, err.text);
		if (used != p)
			found_warning(c,
			    "%s/batchparms:%u: line %u is for %s too, and only the last counts; remove one",
			    c->site.ctl.path, p->line, used->line, p->site);
		else if (near != NULL)
			found_warning(c,
			    "%s/batchparms:%u: sys spells %s as %s; use the same case in both",
			    c->site.ctl.path, p->line, p->site, near->site.p);
	}
}

static int
check_entries(struct check *c, const struct active *active,
    const struct batchparms *parms, struct error *err)
{
	struct sys sys;
	const int sound = settings_sound(c, sys_load(&sys, &c->site, err), err);

	if (sound == 1)
		check_me(c, &sys, active);
	if (sound == 1 && parms != NULL)
		check_parms(c, parms, &sys);
	for (size_t i = 0; sound == 1 && i < sys.count; i++) {
		check_spelling(c, "sys", sys.feeds[i].line, sys.feeds[i].groups,
		    active);
		check_reachable(c, &sys.feeds[i], active, parms);
		if (parms != NULL)
			check_served(c, &sys.feeds[i], parms);
	}
	sys_free(&sys);
	return sound == -1 ? -1 : 0;
}

int
check_feeds(struct check *c, const struct active *active, struct error *err)
{
	struct batchparms parms;
	int result =
	    settings_sound(c, batchparms_load(&parms, &c->site, err), err);

	if (result != -1)
		result =
		    check_entries(c, active, result == 1 ? &parms : NULL, err);
	batchparms_free(&parms);
	return result;
}

struct backlog {
	const struct site *site;
	struct store *store;
	uint64_t gone;
	struct buf first; /* of those */
};

static int
check_queued(void *context, struct slice line, struct error *err)
{
	struct backlog *b = context;
	const struct slice name = slice_word(&line);
	struct link_name n;
	struct link link;
	struct stored stored;
	int result = FILE_ABSENT;

	if (name.len == 0 || slice_starts(name, "<"))
		return 0;
	if (link_name_parse(b->site->arts.path, name, &n, &link))
		result = store_stat(b->store, link, &stored, err);
	if (result == -1)
		return -1;
	if (result != 0 && b->gone++ == 0)
		buf_add(&b->first, slice_head(name, MSGID_MAX));
	return stop_check(err);
}

/* Unless aloud, a finding only gives 1. */
static int
check_queue(struct check *c, const char *name, bool aloud, struct error *err)
{
	struct backlog b = { .site = &c->site,
		.store = store_open(&c->site, STORE_IN_ORDER, err) };
	int result;

	if (b.store == NULL)
		return -1;
	/* The audit has told of any damage. */
	store_trust_overview(b.store);
	result = queue_each(&c->site, name, check_queued, &b, err);
	if (result != -1 && b.gone > 0 && aloud) {
		char *path = dir_path(&c->site.arts, name);

		found_warning(c,
		    "%s: %.*s is queued but has gone (%" PRIu64
		    " in all); such lines are passed over, so nothing need be done",
		    path, SLICE_ARGS(buf_slice(&b.first)), b.gone);
		free(path);
	}
	buf_free(&b.first);
	store_close(b.store);
	return result == -1 ? -1 : b.gone > 0 && !aloud;
}

static int
check_each_queue(struct check *c, bool aloud, struct error *err)
{
	struct queue_list list;
	int result = queue_list(&c->site, &list, err);

	/* A fault in sys has been reported; the queues before it are listed. */
	if (result == -1 && err->kind == ERROR_SETTINGS)
		result = 0;
	for (size_t i = 0; i < list.count && result == 0; i++)
		result = check_queue(c, list.v[i].name, aloud, err);
	queue_list_free(&list);
	return result;
}

int
check_queues(struct check *c, struct error *err)
{
	return check_each_queue(c, true, err);
}

bool
queues_are_sound(struct check *c)
{
	struct error ignored; /* check_queues() will meet it again */

	return check_each_queue(c, false, &ignored) == 0;
}
