/*
 * visit.c - on a leaf, fetching a group for the reader who enters it.
 *
 * GROUP alone does not say that a group is read, since newsreaders count their
 * groups by it too.  But they then send one GROUP after another, so such a run
 * is passed over.  Asking for overview or an article is reading.
 */
#include <time.h>

#include "news/base/child.h"
#include "news/base/os.h"
#include "news/cli/program.h"
#include "news/nntp/demand.h"
#include "news/nntp/providers.h"
#include "session.h"

#define MOST_WAIT 4 /* seconds, for the providers */
/* A GROUP that follows another within so many milliseconds is part of a run. */
#define RUN_GAP 250
/* A group is not fetched for a visitor twice within so many seconds. */
#define VISIT_GAP 600
/* Reading is noted again after so many milliseconds in one group. */
#define NOTE_INTERVAL 60000

/* The reader gets what the site has, whatever goes wrong here. */
static void
check(const struct session *s, int result, const struct error *err)
{
	if (result == -1)
		(void)program_report(s->site, err);
}

bool
is_leaf(struct session *s)
{
	struct error ignored; /* it is for nntppull to report */
	struct stat st;

	if (!s->visit.checked)
		s->visit.leaf = s->site->ours &&
		    dir_stat(&s->site->ctl, PROVIDERS_FILE, &st, &ignored) == 0;
	s->visit.checked = true;
	return s->visit.leaf;
}

/* Returns 1, 0 or -1. */
static int
is_provided(const struct site *site, struct slice group, struct error *err)
{
	struct providers all;
	int result = providers_load(&all, site, err);

	for (size_t i = 0; i < all.count && result == 0; i++)
		result = provider_carries(&all.v[i], site, group, err);
	providers_free(&all);
	return result;
}

/* Make the next pulls fetch a group that has an entry, or leave it out. */
static int
set_read(const struct site *site, struct slice group, int64_t when,
    struct error *err)
{
	struct demand d;
	int result = demand_edit(&d, site, err);
	struct demanded *g = demand_find(&d, group);

	if (result == 0 && g != NULL) {
		g->read = when;
		result = demand_save(&d, err);
	}
	demand_free(&d);
	return result;
}

/* Give a group its entry.  Returns 1 if it is to be fetched now, 0 or -1. */
static int
admit(struct session *s, struct slice group, bool reading, struct error *err)
{
	const int64_t now = time(NULL);
	struct demanded *g = NULL;
	struct demand d;
	int result = demand_edit(&d, s->site, err);
	bool due = false;

	if (result == 0 && (g = demand_add(&d, group)) == NULL &&
	    !s->visit.told_full) {
		s->visit.told_full = true;
		result = error_set(err, ERROR_SETTINGS,
		    "%.*s is not fetched, since %zu groups are; raise demand-groups in news.conf",
		    SLICE_ARGS(group), d.count);
	}
	if (g != NULL) {
		if ((due = now - g->visited > VISIT_GAP))
			g->visited = now;
		if (reading)
			g->read = now;
		result = demand_save(&d, err);
	}
	demand_free(&d);
	return result == -1 ? -1 : due;
}

/* It is stopped at the deadline; it files as it goes, and the next pull goes
 * on. */
static void
fetch(struct session *s, struct slice group)
{
	struct error ignored; /* nntppull logs what the admin should hear */
	const char *argv[] = { "nntppull", "-f", NULL, NULL };
	struct buf name = { 0 };

	buf_add(&name, group);
	argv[2] = buf_string(&name);
	(void)child_run_ours((struct command){ .argv = argv,
				 .path = s->site->conf.path,
				 .timeout = MOST_WAIT },
	    &ignored);
	view_new_requests(s->view);
	buf_free(&name);
}

/* Returns 1 if it is a provider's group that pulls were leaving out, 0 or -1.
 */
static int
demand_group(struct session *s, struct slice group, bool reading,
    struct error *err)
{
	struct demand d;
	int result = demand_load(&d, s->site, err);
	const struct demanded *g = demand_find(&d, group);
	const bool wanted = demand_wants(&d, g);
	const bool stale = wanted && reading && demand_is_stale(&d, g->read);

	demand_free(&d);
	if (result == -1 || wanted)
		return stale ? set_read(s->site, group, time(NULL), err) :
			       result;
	if ((result = is_provided(s->site, group, err)) != 1)
		return result;
	if ((result = admit(s, group, reading, err)) == 1)
		fetch(s, group);
	return result == -1 ? -1 : 1;
}

/* 0 if there is no such group. */
static uint32_t
high_mark(struct session *s, struct slice group)
{
	struct error ignored; /* the command meets it again */
	const struct active *active = view_active(s->view, &ignored);
	const struct group *g =
	    active != NULL ? active_find(active, group) : NULL;

	return g != NULL ? g->high : 0;
}

static bool
is_group_next(const struct session *s)
{
	struct slice unread = wire_unread(&s->wire);

	return slice_is_nocase(slice_word(&unread), "GROUP");
}

/*
 * A visitor who is shown nothing new has nothing to read.  So the group is
 * taken to be wanted, unless this proves to be the start of a run.
 */
static int
enter(struct session *s, struct slice group, struct error *err)
{
	const uint32_t high = high_mark(s, group);
	const int result = demand_group(s, group, false, err);

	if (result != 1 || high_mark(s, group) > high)
		return result;
	s->visit.presumed = true;
	return set_read(s->site, group, time(NULL), err);
}

bool
visit_enter(struct session *s, struct slice group)
{
	struct visit *v = &s->visit;
	const struct slice previous = buf_slice(&s->group);
	struct error err;
	bool follows;

	if (!is_leaf(s))
		return false;
	follows = v->entered_at != 0 && os_millis() - v->entered_at < RUN_GAP &&
	    !slice_equal(previous, group);
	if (follows && v->presumed)
		check(s, set_read(s->site, previous, 0, &err), &err);
	v->presumed &= slice_equal(previous, group);
	if (!follows && !is_group_next(s))
		check(s, enter(s, group, &err), &err);
	v->entered_at = os_millis();
	v->noted_at = 0;
	return true;
}

bool
visit_read(struct session *s, struct slice group)
{
	struct visit *v = &s->visit;
	struct error err;

	if (!is_leaf(s))
		return false;
	v->entered_at = 0;
	v->presumed = false;
	if (v->noted_at != 0 && os_millis() - v->noted_at < NOTE_INTERVAL &&
	    slice_equal(buf_slice(&s->group), group))
		return false;
	check(s, demand_group(s, group, true, &err), &err);
	v->noted_at = os_millis();
	return true;
}
