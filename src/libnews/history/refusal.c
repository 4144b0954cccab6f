/* refusal.c - whether the site refuses a Message-ID. */
#include "news/history/refusal.h"

int
refusals_update(struct refusals *r, const struct site *site,
    const struct turn *turn, struct error *err)
{
	r->site = site;
	r->turn = turn;
	return takedowns_update(&r->taken_down, site, turn, err);
}

static int
seen_by_inn(struct refusals *r, struct slice id, struct error *err)
{
	if (!r->inn_open && inn_history_open(&r->inn, r->site, err) == -1) {
		inn_history_close(&r->inn);
		return -1;
	}
	r->inn_open = true;
	return inn_history_has(&r->inn, id, err);
}

enum refusal
refusal_of(struct refusals *r, struct slice id, bool import,
    struct index_hit *hit, struct error *err)
{
	enum refusal reason = REFUSAL_TAKEN_DOWN;
	int found = takedowns_has(&r->taken_down, id, err);

	if (found == 0) {
		reason = REFUSAL_IN_HISTORY;
		found = r->turn != NULL ?
		    index_find(r->index, r->turn, id, hit, err) :
		    index_look(r->index, r->length, id, hit, err);
	}
	if (found == 0 && !import) {
		reason = REFUSAL_SEEN_BY_INN;
		found = seen_by_inn(r, id, err);
	}
	if (found == -1)
		return REFUSAL_TROUBLE;
	return found == 1 ? reason : REFUSAL_NONE;
}

void
refusals_free(struct refusals *r)
{
	takedowns_free(&r->taken_down);
	inn_history_close(&r->inn);
	r->inn_open = false;
}
