/* repair.c - what an audit needs of the packs. */
#include "news/base/stream.h"
#include "news/format/overline.h"
#include "packs.h"

/* A group's lines, on their way from its file and the pool to an audit. */
struct listing {
	const struct survey *survey;
	struct slice group;
	const struct pooled *pooled;
	size_t next;   /* of its entries */
	uint32_t last; /* the highest number in the file so far */
	struct buf line;
	int (*visit)(void *context, struct slice line, struct error *err);
	void *context;
};

static int
list_as_garbled(const struct listing *l, struct error *err)
{
	return l->visit(l->context, slice_of("?"), err);
}

/* Without its place, once that is found to be right. */
static int
list_entry(struct listing *l, const struct entry *e, struct error *err)
{
	const struct known_place *known =
	    survey_find(l->survey, (struct link){ l->group, e->number });

	if (known != NULL &&
	    (known->pack != e->place.pack || known->key != e->place.key))
		return list_as_garbled(l, err);
	l->line.len = 0;
	buf_add_number(&l->line, e->number);
	buf_add(&l->line, e->fields);
	return l->visit(l->context, buf_slice(&l->line), err);
}

/* Returns 1 if the last of them had this very number, 0 or -1. */
static int
list_pooled(struct listing *l, uint32_t number, struct error *err)
{
	bool same = false;

	while (l->pooled != NULL && l->next < l->pooled->count &&
	    l->pooled->entries[l->next].number <= number) {
		const struct entry *e = &l->pooled->entries[l->next++];

		/* A commit that moves the pool leaves some lines in it twice.
		 */
		if ((l->next == 1 || e[-1].number != e->number) &&
		    list_entry(l, e, err) == -1)
			return -1;
		same = e->number == number;
	}
	return same;
}

static int
list_line(void *context, struct slice line, struct error *err)
{
	struct listing *l = context;
	uint32_t number;
	struct entry e;
	int result;

	/*
	 * Even a dead line would lead a search astray, if it were out of order.
	 */
	if (!overline_number(line, &number) || number < l->last ||
	    !slice_ends(line, "\n"))
		return list_as_garbled(l, err);
	l->last = number;
	if ((result = list_pooled(l, number, err)) != 0)
		return result == -1 ? -1 : 0;
	return entry_parse(line, &e) ? list_entry(l, &e, err) :
				       l->visit(l->context, slice_of(""), err);
}

static int
each_overline(struct store *s, struct slice group,
    int (*visit)(void *context, struct slice line, struct error *err),
    void *context, struct error *err)
{
	struct listing l = { .survey = &packs_of(s)->survey,
		.group = group,
		.pooled = pool_group(&packs_of(s)->pool, group),
		.visit = visit,
		.context = context };
	struct overview_name n;
	int result = file_each_line(&s->site->arts,
	    overview_file(s->site, &n, group), list_line, &l, err);

	if (result != -1)
		result = list_pooled(&l, UINT32_MAX, err);
	buf_free(&l.line);
	return result == -1 ? -1 : 0;
}

static void
add_overview_name(const struct store *s, struct slice group, struct buf *name)
{
	struct overview_name n;

	buf_add_string(name, overview_file(s->site, &n, group));
}

static int
visit_damage(const struct pack *p, damage_visit *visit, void *context,
    struct error *err)
{
	struct pack_name n;
	struct store_damage d = { .file = pack_name(&n, p->id, p->cold),
		.what = "a record is damaged or cut off" };
	bool any = false;

	for (size_t i = 0; i <= p->count; i++) {
		if ((d.text = pack_damage(p, i)).len == 0)
			continue;
		any = true;
		d.offset = (uint64_t)(d.text.p - p->text.p);
		if (visit(context, &d, err) == -1)
			return -1;
	}
	d.what = "its compression is damaged or cut off";
	return any ? 0 : visit(context, &d, err);
}

static int
each_damage(struct store *s, damage_visit *visit, void *context,
    struct error *err)
{
	const struct survey *v = &packs_of(s)->survey;
	struct pack p = { 0 };
	int result = 0;

	if (v->pool_lost)
		result = visit(context,
		    &(struct store_damage){
			.file = POOL_FILE, .what = "it is missing" },
		    err);
	for (size_t i = 0; i < v->damaged.count && result != -1; i++)
		if ((result = pack_load(&p, s->site, v->damaged.v[i], err)) ==
		    0)
			result = visit_damage(&p, visit, context, err);
	pack_free(&p);
	return result == -1 ? -1 : 0;
}

static int
drop_damage_of(void *context, size_t i, struct error *err)
{
	struct store *s = context;
	struct pack p = { 0 };
	int result =
	    pack_load(&p, s->site, packs_of(s)->survey.damaged.v[i], err);

	/*
	 * It gets shorter, so no commit will take it for the one that it left.
	 */
	if (result == 0)
		result = pack_rewrite(&p, s->site, REWRITE_NO_DAMAGE, err);
	pack_free(&p);
	return result == -1 ? -1 : 0;
}

static int
drop_damage(struct store *s, struct error *err)
{
	int result = pool_update(&packs_of(s)->pool, s->site, err);

	if (result == FILE_ABSENT)
		result = packs_rebuild_overviews(s, NULL, 0, err);
	return result == -1 ?
	    -1 :
	    pack_jobs(s->site, packs_of(s)->survey.damaged.count,
		drop_damage_of, s, err);
}

/* Only a removal leaves a pack unsynced: the journal sees to additions. */
static void
note(struct store *s, struct link link, bool there, struct barrier *barrier)
{
	struct packs *packs = packs_of(s);
	struct pack_name n;

	(void)link;
	(void)there;
	for (size_t i = 0; !packs->noted && i < packs->survey.packs.count; i++)
		barrier_note(barrier, &s->site->arts,
		    pack_name(&n, packs->survey.packs.v[i], false),
		    CHANGE_FILE);
	packs->noted = true;
}

const struct repairing packs_repairing = {
	.each_overline = each_overline,
	.overview_name = add_overview_name,
	.rebuild_overviews = packs_rebuild_overviews,
	.each_damage = each_damage,
	.drop_damage = drop_damage,
	.discard = packs_discard,
	.note = note,
};
