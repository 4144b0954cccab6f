/*
 * rebuild.c - making overview again from the packs.
 *
 * The packs are read once, in their own order, and each article's fields go to
 * a scratch file.  Each group then fetches its lines from there, in its order.
 */
#include <string.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "packs.h"

#define WRITE_SIZE (256 * KIB)

struct extent {
	uint64_t start;
	size_t len;
};

struct rebuilding {
	const struct site *site;
	const struct survey *survey;
	struct table extents; /* for each group, one for each of its places */
	struct arena arena;
	struct file scratch;
	struct buf unwritten;
	uint64_t length; /* of the scratch file, with what is unwritten */
};

/* NULL unless the link is one of those whose lines we make. */
static struct extent *
extent_of(const struct rebuilding *b, struct link link, struct place *place)
{
	struct extent *all = table_get(&b->extents, link.group);
	const struct surveyed *g = table_get(&b->survey->by_name, link.group);
	const struct known_place *known =
	    all != NULL ? survey_find(b->survey, link) : NULL;

	if (known == NULL)
		return NULL;
	*place = (struct place){ known->pack, known->key };
	return &all[known - g->places];
}

static int
keep_fields(struct rebuilding *b, const struct record *r, struct error *err)
{
	struct extent fields = { b->length, 0 };

	for (struct record_link l = { 0 }; record_next_link(r, &l);) {
		const size_t before = b->unwritten.len;
		struct place place;
		struct extent *e = extent_of(b, l.link, &place);

		if (e == NULL || place.pack != r->place.pack ||
		    place.key != r->place.key)
			continue;
		if (fields.len == 0) {
			(void)store_describe(&b->unwritten, b->site, l.link,
			    r->text);
			fields.len = b->unwritten.len - before;
		}
		*e = fields;
	}
	b->length += fields.len;
	return file_drain(&b->scratch, &b->unwritten, WRITE_SIZE, err);
}

static int
read_packs(struct rebuilding *b, struct error *err)
{
	const struct pack_ids *ids = &b->survey->packs;
	struct pack p = { 0 };
	int result = file_scratch(&b->scratch, &b->site->arts, false, err);

	for (size_t i = 0; i < ids->count && result != -1; i++) {
		progress_show("reading packs for overview", i, ids->count);
		if ((result = stop_check(err)) == 0)
			result = pack_load(&p, b->site, ids->v[i], err);
		for (size_t k = 0; k < p.count && result == 0; k++)
			result = keep_fields(b, &p.records[k], err);
	}
	pack_free(&p);
	return result == -1 ? -1 :
			      file_drain(&b->scratch, &b->unwritten, 0, err);
}

static int
add_line(void *context, struct link link, struct buf *lines, struct error *err)
{
	const struct rebuilding *b = context;
	struct place place;
	const struct extent *e = extent_of(b, link, &place);
	ssize_t got;

	if (e == NULL || e->len == 0)
		return 0;
	entry_begin(lines, link.number, place);
	if ((got = file_read_at(&b->scratch, buf_reserve(lines, e->len), e->len,
		 e->start, err)) == -1)
		return -1;
	lines->len += (size_t)got;
	return 0;
}

/* Keep only the lines of the other groups.  It makes a pool that was lost. */
static int
rewrite_pool(const struct rebuilding *b, const struct pool *pool,
    struct error *err)
{
	struct buf text = { 0 };
	int result;

	for (size_t i = 0; i < pool->count; i++) {
		const struct pooled *g = pool->groups[i];

		for (size_t k = 0;
		     k < g->count && table_get(&b->extents, g->group) == NULL;
		     k++)
			pool_add_lines(&text, g->group, g->entries[k].line);
	}
	result = file_replace(&b->site->arts, POOL_FILE, buf_slice(&text), err);
	buf_free(&text);
	return result;
}

int
packs_rebuild_overviews(struct store *s, const struct slice *groups,
    size_t count, struct error *err)
{
	struct rebuilding b = { .site = s->site,
		.survey = &packs_of(s)->survey };
	struct pool pool = { 0 };
	int result = 0;

	for (size_t i = 0; i < count; i++) {
		const struct surveyed *g =
		    table_get(&b.survey->by_name, groups[i]);
		const size_t size =
		    (g != NULL ? g->count + 1 : 1) * sizeof(struct extent);

		(void)table_add(&b.extents, groups[i],
		    memset(arena_alloc(&b.arena, size), 0, size));
	}
	if (pool_update(&pool, s->site, err) == -1 ||
	    pool_settle(&pool, s->site, err) == -1 ||
	    (count > 0 && read_packs(&b, err) == -1) ||
	    overfile_rebuild(s, groups, count, add_line, &b, err) == -1 ||
	    rewrite_pool(&b, &pool, err) == -1)
		result = -1;
	pool_free(&pool);
	file_drop(&b.scratch);
	buf_free(&b.unwritten);
	table_free(&b.extents);
	arena_free(&b.arena);
	return result;
}
