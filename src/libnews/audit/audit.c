/*
 * audit.c - checking store, history, overview and active against each other.
 *
 * The store's links are listed first.  Each line of history then claims its
 * own, and whatever is left unclaimed is a stray.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "repair.h"

struct audit {
	struct active *active;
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
look(struct audit *a, const struct site *site, struct error *err)
{
	int result = 0;

	if (inventory_take(&a->inv, site, err) == -1 ||
	    store_each_damage(a->inv.store, note_damage, a, err) == -1 ||
	    check_history(&a->inv, &a->findings, &a->history, err) == -1 ||
	    check_groups(&a->inv, &a->findings, &a->history.ids, a->active,
		err) == -1)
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
	if (look(a, site, err) == 0)
		return a;
	audit_free(a);
	return NULL;
}

const struct audit_tally *
audit_tally(const struct audit *a)
{
	return &a->findings.tally;
}

bool
audit_found_damage(const struct audit *a)
{
	for (size_t i = 0; i < DAMAGE_COUNT; i++)
		if (a->findings.tally.damage[i] > 0)
			return true;
	return false;
}

int
audit_repair(struct audit *a, const struct expire_lock *lock,
    const struct turn *turn, bool anew, struct error *err)
{
	const struct repair r = { lock, turn, &a->inv, &a->history,
		&a->findings.tally };

	return repair_all(&r, a->active, anew, err);
}

void
audit_free(struct audit *a)
{
	if (a == NULL)
		return;
	inventory_free(&a->inv);
	free(a->history.repeats);
	free(a);
}
