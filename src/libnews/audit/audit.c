/*
 * audit.c - checking store, history, overview and active against each other.
 *
 * The store's links are listed first.  Each line of history then claims its
 * own, and whatever is left unclaimed is a stray.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "news/commit/turn.h"
#include "news/history/history.h"
#include "news/view/view.h"
#include "repair.h"

/* To find a moment between two commits. */
#define MOST_TRIES 10

struct audit {
	struct active *active;
	struct view *view; /* supplies active when LOCK is not held */
	struct inventory inv;
	struct findings findings;
	struct checked_history history;
};

static int
note_damage(void *context, const struct store_damage *d, struct error *err)
{
	struct audit *a = context;
	const struct dir *arts = &a->inv.site->arts;
	struct slice id = header_find(d->text, "Message-ID");

	(void)err;
	a->inv.damaged = true;
	if (!msgid_valid(id))
		id = slice_of("no Message-ID");
	if (d->text.len == 0)
		findings_add(&a->findings, DAMAGE_STORE, arts, d->file, 0, "%s",
		    d->what);
	else
		findings_add(&a->findings, DAMAGE_STORE, arts, d->file, 0,
		    "%s: %zu bytes at %" PRIu64 ", with %.*s", d->what,
		    d->text.len, d->offset, SLICE_ARGS(id));
	return 0;
}

static int
look(struct audit *a, const struct site *site, const struct active *active,
    struct error *err)
{
	int result = 0;

	if (inventory_take(&a->inv, site, a->view != NULL ? active : NULL,
		err) == -1 ||
	    (a->inv.repairing->each_damage != NULL &&
		a->inv.repairing->each_damage(a->inv.store, note_damage, a,
		    err) == -1) ||
	    check_history(&a->inv, &a->findings, &a->history, err) == -1 ||
	    check_groups(&a->inv, &a->findings, &a->history.ids, active, err) ==
		-1)
		result = -1;
	/* A repair needs the memory. */
	idset_free(&a->history.ids);
	return result;
}

struct audit *
audit_run(const struct site *site, struct active *active, audit_report *report,
    void *context, struct error *err)
{
	struct audit *a = mem_alloc(1, sizeof *a);

	a->active = active;
	a->findings = (struct findings){ .report = report, .context = context };
	if (history_length(site, &a->history.length, err) == 0 &&
	    look(a, site, active, err) == 0)
		return a;
	audit_free(a);
	return NULL;
}

/*
 * Get active, all of it in core, and history's length, as one commit left them.
 */
static const struct active *
settled_state(struct view *v, uint64_t *length, struct error *err)
{
	for (int tries = 0; tries < MOST_TRIES; tries++) {
		const struct active *active;
		size_t cursor = 0;
		uint64_t before;

		if (view_history_length(v, &before, err) == -1 ||
		    (active = view_active(v, err)) == NULL)
			return NULL;
		while (active_next(active, &cursor) != NULL)
			continue;
		if (view_history_length(v, length, err) == -1)
			return NULL;
		if (before == *length)
			return active;
	}
	return NULL;
}

struct audit *
audit_unlocked(const struct site *site)
{
	struct audit *a = mem_alloc(1, sizeof *a);
	const struct active *active = NULL;
	struct error ignored; /* audit_run() will meet it again */

	a->findings.first_only = true;
	if ((a->view = view_open(site, STORE_ANY_ORDER, &ignored)) != NULL)
		active = settled_state(a->view, &a->history.length, &ignored);
	if (active != NULL && look(a, site, active, &ignored) == 0 &&
	    !audit_found_damage(a))
		return a;
	audit_free(a);
	return NULL;
}

static int
note_new_links(void *context, struct slice line, uint64_t offset,
    struct error *err)
{
	struct inventory *inv = context;
	struct histline h;
	struct histlink l;

	(void)offset;
	(void)err;
	if (!histline_parse(line, &h))
		return 0;
	while (histline_next(&h.links, &l))
		if (l.state == LINK_LIVE)
			inventory_note_filed(inv, l.link);
	return 0;
}

int
audit_still_holds(struct audit *a, struct error *err)
{
	uint64_t length;

	if (history_length(a->inv.site, &length, err) == -1 ||
	    history_each(a->inv.site, a->history.length, length, note_new_links,
		&a->inv, err) == -1)
		return -1;
	for (size_t i = 0; i < a->inv.group_count; i++)
		if (a->inv.groups[i]->unexplained > 0)
			return 0;
	return 1;
}

const struct audit_tally *
audit_tally(const struct audit *a)
{
	return &a->findings.tally;
}

bool
audit_found_damage(const struct audit *a)
{
	return a->findings.any;
}

int
audit_repair(struct audit *a, const struct expire_lock *lock,
    const struct turn *turn, bool anew, struct error *err)
{
	const struct repair r = { lock, turn, &a->inv, &a->history,
		&a->findings.tally };

	return repair_all(&r, a->active, anew, err);
}

int
audit_renew(struct audit *a, const struct expire_lock *lock, struct error *err)
{
	struct repair r = { lock, NULL, &a->inv, &a->history,
		&a->findings.tally };
	struct newhistory *history = repair_draft_history(&r, err);
	struct turn *turn =
	    history != NULL ? turn_begin(lock->site, err) : NULL;
	struct active *active = turn != NULL ? turn_active(turn, err) : NULL;
	int result = -1;

	r.turn = turn;
	if (active != NULL && (result = audit_still_holds(a, err)) != -1)
		result =
		    result == 1 ? repair_renew(&r, active, history, err) : 1;
	newhistory_free(history);
	turn_finish(turn, result, err);
	return result;
}

void
audit_free(struct audit *a)
{
	if (a == NULL)
		return;
	inventory_free(&a->inv);
	view_close(a->view);
	free(a->history.repeats);
	free(a);
}
