/* survey.c - learning what the packs hold from the packs alone. */
#include "survey.h"

#include <stdlib.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/format/article.h"
#include "news/history/history.h"
#include "news/history/index.h"

static struct surveyed *
group_of(struct survey *v, struct slice name)
{
	struct surveyed *g = table_get(&v->by_name, name);

	if (g != NULL)
		return g;
	g = arena_alloc(&v->arena, sizeof *g);
	*g = (struct surveyed){ .name = arena_copy(&v->arena, name) };
	(void)table_add(&v->by_name, g->name, g);
	v->groups =
	    mem_grow(v->groups, v->count, &v->room, sizeof(struct surveyed *));
	return v->groups[v->count++] = g;
}

static int
add_group(void *context, struct slice name, struct error *err)
{
	(void)err;
	(void)group_of(context, name);
	return 0;
}

static int
history_lists(const struct site *site, struct slice id, struct link link,
    struct error *err)
{
	struct index *index = index_new(site);
	struct index_hit hit;
	struct histlink l;
	uint64_t length;
	bool listed = false;
	int result = history_length(site, &length, err);

	if (result == 0 && msgid_valid(id))
		result = index_look(index, length, id, &hit, err);
	while (result == 1 && !listed && histline_next(&hit.entry.links, &l))
		listed = l.state == LINK_LIVE && histlink_is(&l, link);
	index_free(index);
	return result == -1 ? -1 : listed;
}

int
shared_link_is_live(const struct site *site, const struct pool *pool,
    const struct record *r, struct link link, struct error *err)
{
	const int listed = overview_lists(pool, site, link, err);

	/* History does not tell which store has the link. */
	if (listed != 0 || site->converting)
		return listed;
	return history_lists(site, header_find(r->text, "Message-ID"), link,
	    err);
}

static int
add_links(struct survey *v, const struct site *site, const struct pool *pool,
    const struct record *r, struct error *err)
{
	for (struct record_link l = { 0 }; record_next_link(r, &l);) {
		struct surveyed *g;
		int wanted = v->seeking || *l.status == STATUS_LIVE;

		if (*l.status == STATUS_LIVE && l.shared && !v->pool_lost)
			wanted =
			    shared_link_is_live(site, pool, r, l.link, err);
		if (wanted == -1)
			return -1;
		if (!wanted)
			continue;
		g = group_of(v, l.link.group);
		g->in_order = false;
		g->places =
		    mem_grow(g->places, g->count, &g->room, sizeof *g->places);
		g->places[g->count++] = (struct known_place){ l.link.number,
			r->place.key, r->place.pack };
	}
	return 0;
}

static int
compare_numbers(const void *a, const void *b)
{
	return COMPARE(((const struct known_place *)a)->number,
	    ((const struct known_place *)b)->number);
}

/* A pack that came back from a backup may repeat a number. */
static void
put_in_order(struct surveyed *g)
{
	size_t kept = 0;

	mem_sort(g->places, g->count, sizeof *g->places, compare_numbers);
	for (size_t i = 0; i < g->count; i++)
		if (kept == 0 ||
		    g->places[i].number != g->places[kept - 1].number)
			g->places[kept++] = g->places[i];
		else if (g->places[i].pack > g->places[kept - 1].pack)
			g->places[kept - 1] = g->places[i];
	g->count = kept;
	g->in_order = true;
}

static int
add_pack(struct survey *v, struct pack *p, const struct site *site,
    const struct pool *pool, uint64_t id, struct error *err)
{
	int result = stop_check(err) == 0 ? pack_load(p, site, id, err) : -1;

	if (result == 0 && pack_is_damaged(p))
		pack_ids_add(&v->damaged, id);
	for (size_t k = 0; k < p->count && result == 0; k++)
		result = add_links(v, site, pool, &p->records[k], err);
	return result;
}

int
survey_take(struct survey *v, const struct site *site, const struct pool *pool,
    struct error *err)
{
	struct pack p = { 0 };
	int result = pack_list(site, &v->packs, err);

	v->pool_lost = !pool->present && v->packs.count > 0;
	for (size_t i = 0; i < v->packs.count && result != -1; i++) {
		progress_show("reading packs", i, v->packs.count);
		result = add_pack(v, &p, site, pool, v->packs.v[i], err);
	}
	pack_free(&p);
	for (size_t i = 0; i < v->count; i++)
		put_in_order(v->groups[i]);
	for (size_t i = 0; i < pool->count; i++)
		(void)group_of(v, pool->groups[i]->group);
	return result == -1 ? -1 : overview_each_file(site, add_group, v, err);
}

const struct known_place *
survey_find(const struct survey *v, struct link link)
{
	const struct surveyed *g = table_get(&v->by_name, link.group);
	const struct known_place key = { .number = link.number };

	if (g == NULL || g->count == 0)
		return NULL;
	return bsearch(&key, g->places, g->count, sizeof key, compare_numbers);
}

static const struct known_place *
find_so_far(struct survey *v, struct link link)
{
	struct surveyed *g = table_get(&v->by_name, link.group);

	if (g != NULL && !g->in_order)
		put_in_order(g);
	return survey_find(v, link);
}

int
survey_seek(struct survey *v, const struct site *site, const struct pool *pool,
    struct link link, uint64_t oldest, struct place *place, struct error *err)
{
	const struct known_place *known;
	struct pack p = { 0 };
	int result = 0;

	if (!v->seeking) {
		free(v->packs.v);
		if (pack_list(site, &v->packs, err) == -1)
			return -1;
		v->seeking = true;
		v->unread = v->packs.count;
	}
	known = find_so_far(v, link);
	/* A look may sort the group, so there are ever more packs to each. */
	for (size_t n = 1; known == NULL && result != -1 && v->unread > 0 &&
	     v->packs.v[v->unread - 1] >= oldest;
	     n++) {
		result =
		    add_pack(v, &p, site, pool, v->packs.v[v->unread - 1], err);
		v->unread -= result != -1;
		if ((n & (n - 1)) == 0)
			known = find_so_far(v, link);
	}
	pack_free(&p);
	if (result == -1)
		return -1;
	if ((known = find_so_far(v, link)) == NULL)
		return FILE_ABSENT;
	*place = (struct place){ known->pack, known->key };
	return 0;
}

void
survey_free(struct survey *v)
{
	for (size_t i = 0; i < v->count; i++)
		free(v->groups[i]->places);
	free(v->groups);
	free(v->packs.v);
	free(v->damaged.v);
	table_free(&v->by_name);
	arena_free(&v->arena);
}
