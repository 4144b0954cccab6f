/*
 * repack.c - giving back the room of dead records, and compressing cold packs.
 *
 * The first count line of a pack says whether there may be anything to do, so
 * one that is to stay still is not read further.
 */
#include <stdlib.h>

#include "packs.h"

struct tidying {
	const struct site *site;
	struct tidy_rule rule;
	struct pack_ids packs;
};

static bool
asks_for_rewrite(const struct tidying *t, const struct record *first)
{
	return record_pack_status(first) == PACK_TO_REWRITE ||
	    (record_pack_status(first) == PACK_SOME_DEAD && t->rule.thorough);
}

/* Is it warm, and perhaps to be rewritten?  Returns 1, 0 or -1. */
static int
may_need_work(const struct tidying *t, uint64_t id, struct error *err)
{
	char line[RECORD_LINE_MAX];
	struct pack_name n;
	struct record first;
	struct file f;
	ssize_t got;
	const int result = file_open_optional(&f, &t->site->arts,
	    pack_name(&n, id, false), O_RDONLY, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	got = file_read_at(&f, line, sizeof line, 0, err);
	file_drop(&f);
	if (got == -1)
		return -1;
	return !record_parse((struct slice){ line, (size_t)got }, &first) ||
	    asks_for_rewrite(t, &first) || first.arrival < t->rule.cold_before;
}

static int
tidy_pack(void *context, size_t i, struct error *err)
{
	const struct tidying *t = context;
	struct pack p = { 0 };
	bool cold = true, asked = false;
	int result;

	if (t->rule.erase != NULL &&
	    pack_erase(t->site, t->packs.v[i], t->rule.erase, err) == -1)
		return -1;
	if ((result = may_need_work(t, t->packs.v[i], err)) != 1)
		return result;
	result = pack_load(&p, t->site, t->packs.v[i], err);
	if (result == 0)
		pack_log_damage(&p, t->site);
	for (size_t k = 0; k < p.count; k++) {
		cold &= p.records[k].arrival < t->rule.cold_before;
		asked |= asks_for_rewrite(t, &p.records[k]);
	}
	if (result == 0 && (p.count > 0 ? cold || asked : p.text.len == 0))
		result =
		    pack_rewrite(&p, t->site, cold ? REWRITE_COLD : 0, err);
	pack_free(&p);
	return result == -1 ? -1 : 0;
}

/* A note that has come back from a backup would hide the later packs. */
static int
read_true_last(const struct site *site, struct last_pack *last, bool *outdated,
    struct error *err)
{
	struct pack_ids ids;
	int result = pack_list(site, &ids, err);

	if (result != -1)
		result = last_pack_read(site, last, err);
	*outdated =
	    result == 0 && ids.count > 0 && ids.v[ids.count - 1] > last->id;
	if (*outdated)
		*last = (struct last_pack){ ids.v[ids.count - 1], 0 };
	free(ids.v);
	return result;
}

int
packs_seal(struct store *s, const struct turn *turn, struct tidy_rule rule,
    struct error *err)
{
	struct tidying t = { .site = s->site, .rule = rule };
	struct barrier *barrier;
	struct last_pack last;
	bool outdated;
	int result;

	if (packs_first_unfinished(turn) != UINT64_MAX) {
		packs_of(s)->sealed = packs_first_unfinished(turn) - 1;
		return 0;
	}
	if (read_true_last(s->site, &last, &outdated, err) == -1 ||
	    (result = may_need_work(&t, last.id, err)) == -1)
		return -1;
	result |= rule.erase != NULL;
	packs_of(s)->sealed = last.id - (last.length > 0 && result == 0);
	if (!outdated && (last.length == 0 || result == 0))
		return 0;
	barrier = site_barrier(s->site);
	if ((result = last_pack_write(s->site, (struct last_pack){ last.id, 0 },
		 barrier, err)) == 0)
		result = barrier_wait(barrier, err);
	barrier_free(barrier);
	return result;
}

/* A killed run's draft may hold an article that has since been taken down. */
static int
remove_draft(void *context, const char *entry, struct error *err)
{
	const struct tidying *t = context;
	struct buf name = { 0 };
	int result = 0;

	buf_printf(&name, PACKS_DIR "/%s", entry);
	if (is_pack_draft(slice_of(entry)))
		result = dir_remove(&t->site->arts, buf_string(&name), err);
	buf_free(&name);
	return result;
}

int
packs_tidy(struct store *s, struct tidy_rule rule, struct error *err)
{
	struct tidying t = { .site = s->site, .rule = rule };
	int result = 0;

	if (packs_of(s)->sealed == 0)
		return 0;
	if (dir_each(&s->site->arts, PACKS_DIR, remove_draft, &t, err) == -1 ||
	    pack_list(s->site, &t.packs, err) == -1)
		result = -1;
	while (t.packs.count > 0 &&
	    t.packs.v[t.packs.count - 1] > packs_of(s)->sealed)
		t.packs.count--;
	if (result == 0)
		result = pack_jobs(s->site, t.packs.count, tidy_pack, &t, err);
	pack_reserve(s->site);
	free(t.packs.v);
	return result;
}
