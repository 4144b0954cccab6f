/*
 * audit.c - checking store, history, overview and active against each other.
 *
 * The store's links are listed first.  Each line of history then claims its
 * own, and whatever is left unclaimed is a stray.
 */
#include <stdlib.h>

#include "repair.h"

struct audit {
	struct active *active;
	struct inventory inv;
	struct findings findings;
	struct checked_history history;
};

static int
look(struct audit *a, const struct site *site, struct error *err)
{
	int result = 0;

	if (inventory_take(&a->inv, site, err) == -1 ||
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
