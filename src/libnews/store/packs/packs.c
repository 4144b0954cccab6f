/* packs.c - the store that keeps articles in packs: opening, and reading. */
#include "packs.h"

#include <stdlib.h>

#include "news/format/queueline.h"

static void
close_packs(struct store *s)
{
	pool_free(&packs_of(s)->pool);
	tops_free(&packs_of(s)->tops);
	buf_free(&packs_of(s)->group);
	places_free(&packs_of(s)->places);
	pack_free(&packs_of(s)->pack);
	pack_reader_close(&packs_of(s)->reader);
	survey_free(&packs_of(s)->survey);
	survey_free(&packs_of(s)->search);
}

static void
close_files(struct store *s)
{
	pack_reader_close(&packs_of(s)->reader);
}

static int
open_packs(struct store *s, struct error *err)
{
	if (s->use != STORE_CHECKING)
		return 0;
	if (pool_update(&packs_of(s)->pool, s->site, err) == -1)
		return -1;
	return survey_take(&packs_of(s)->survey, s->site, &packs_of(s)->pool,
	    err);
}

static int
is_on_disk(const struct site *site, struct error *err)
{
	struct pack_ids ids;
	struct stat st;
	int result = dir_stat(&site->arts, POOL_FILE, &st, err);

	if (result != FILE_ABSENT)
		return result == -1 ? -1 : 1;
	result = pack_list(site, &ids, err);
	free(ids.v);
	return result == -1 ? -1 : ids.count > 0;
}

int
packs_update(struct store *s, struct error *err)
{
	int result = s->requests > 0 ?
	    pool_follow(&packs_of(s)->pool, s->site, err) :
	    pool_update(&packs_of(s)->pool, s->site, err);

	if (result != FILE_ABSENT || (result = is_on_disk(s->site, err)) != 1)
		return result;
	/* The first commit may have made it just now. */
	if ((result = pool_update(&packs_of(s)->pool, s->site, err)) !=
	    FILE_ABSENT)
		return result;
	return error_set(err, ERROR_SETTINGS,
	    "%s/" POOL_FILE
	    " is missing, so no article can be found; run mkhistory",
	    s->site->arts.path);
}

static int
fetch(struct store *s, struct link link, bool queued, size_t most,
    struct buf *text, struct stored *stored, struct error *err)
{
	const struct record *r;
	const int result = packs_find(s, link, queued, &r, err);

	text->len = 0;
	if (result == 0) {
		*stored = (struct stored){ r->size, r->arrival };
		buf_add(text, slice_head(r->text, most));
	}
	return result;
}

static int
examine(struct store *s, struct link link, size_t most, struct buf *text,
    struct stored *stored, struct error *err)
{
	return fetch(s, link, false, most, text, stored, err);
}

static int
stat_link(struct store *s, struct link link, struct stored *stored,
    struct error *err)
{
	struct buf none = { 0 };
	const int result = examine(s, link, 0, &none, stored, err);

	buf_free(&none);
	return result;
}

static int
read_queued(struct store *s, struct slice line, struct buf *text,
    struct error *err)
{
	struct stored unused;
	struct link_name n;
	struct link link;

	text->len = 0;
	if (!link_name_parse(s->site->arts.path, slice_word(&line), &n, &link))
		return FILE_ABSENT;
	return fetch(s, link, true, SIZE_MAX, text, &unused, err);
}

struct listing {
	const struct site *site;
	const struct pool *pool;
	struct slice group;
	overview_visit *visit;
	void *context;
};

static int
list_entry(void *context, const struct entry *e, struct error *err)
{
	const struct listing *l = context;
	const int live = pool_confirm(l->pool, l->site, l->group, e, err);

	return live != 1 ? live :
			   l->visit(l->context, e->number, e->fields, err);
}

/* A visit may read articles, and so have the pool read again under us. */
static int
overview(struct store *s, struct slice group, uint32_t first, uint32_t last,
    overview_visit *visit, void *context, struct error *err)
{
	struct pool pool;
	int result;

	if (packs_update(s, err) == -1)
		return -1;
	pool = packs_of(s)->pool;
	packs_of(s)->pool = (struct pool){ 0 };
	result = overview_each(&pool, s->site, group, first, last, list_entry,
	    &(struct listing){ s->site, &pool, group, visit, context }, err);
	pool_free(&packs_of(s)->pool);
	packs_of(s)->pool = pool;
	return result;
}

static int
add_number(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	struct numbers *found = context;

	(void)fields;
	(void)err;
	found->v =
	    mem_grow(found->v, found->count, &found->room, sizeof *found->v);
	found->v[found->count++] = number;
	return 0;
}

static int
numbers(struct store *s, struct slice group, struct numbers *found,
    struct error *err)
{
	const struct surveyed *g =
	    table_get(&packs_of(s)->survey.by_name, group);

	found->count = 0;
	if (s->use != STORE_CHECKING)
		return overview(s, group, 0, UINT32_MAX, add_number, found,
		    err);
	for (size_t i = 0; g != NULL && i < g->count; i++)
		(void)add_number(found, g->places[i].number, slice_of(""), err);
	return 0;
}

struct group_walk {
	struct pool pool;
	group_visit *visit;
	void *context;
};

static int
visit_unlogged(void *context, struct slice group, struct error *err)
{
	const struct group_walk *w = context;

	return pool_group(&w->pool, group) != NULL ?
	    0 :
	    w->visit(w->context, group, err);
}

static int
each_group(struct store *s, group_visit *visit, void *context,
    struct error *err)
{
	const struct survey *v = &packs_of(s)->survey;
	struct group_walk w = { .visit = visit, .context = context };
	int result = 0;

	for (size_t i = 0; i < v->count && result != -1; i++)
		result = visit(context, v->groups[i]->name, err);
	if (s->use == STORE_CHECKING)
		return result == -1 ? -1 : 0;
	if ((result = packs_update(s, err)) == 0)
		result = pool_update(&w.pool, s->site, err);
	for (size_t i = 0; i < w.pool.count && result != -1; i++)
		result = visit(context, w.pool.groups[i]->group, err);
	if (result != -1)
		result = overview_each_file(s->site, visit_unlogged, &w, err);
	pool_free(&w.pool);
	return result;
}

static int
each_link(struct store *s, link_visit *visit, void *context, struct error *err)
{
	struct pack p = { 0 };
	struct pack_ids ids;
	int result = pack_list(s->site, &ids, err);

	for (size_t i = 0; i < ids.count && result != -1; i++) {
		result = pack_load(&p, s->site, ids.v[i], err);
		for (size_t k = 0; k < p.count && result != -1; k++)
			for (struct record_link l = { 0 }; result != -1 &&
			     record_next_link(&p.records[k], &l);)
				if (*l.status == STATUS_LIVE)
					result = visit(context, l.link, err);
	}
	pack_free(&p);
	free(ids.v);
	return result == -1 ? -1 : 0;
}

static int
open_file(struct store *s, struct slice name, const char *spare,
    struct article_file *f, struct error *err)
{
	struct buf text = { 0 };
	int result = read_queued(s, name, &text, err);

	if (result == 0)
		result = file_open(&f->file, &s->site->arts, spare,
		    O_RDWR | O_CREAT | O_TRUNC, err);
	f->copied = result == 0;
	if (result == 0)
		result = file_write_at(&f->file, buf_slice(&text), 0, err);
	f->name = mem_string(slice_of(spare));
	buf_free(&text);
	return result;
}

static int
retire_group(struct store *s, struct slice group, struct error *err)
{
	struct overview_name n;
	uint64_t size;

	if (dir_size(&s->site->arts, overview_file(s->site, &n, group), &size,
		err) == -1)
		return -1;
	return size == 0 && dir_remove(&s->site->arts, n.text, err) == -1 ? -1 :
									    0;
}

static bool
owns_name(struct slice parent, struct slice entry)
{
	(void)entry;
	return slice_starts(parent, PACKS_DIR "/");
}

const struct store_kind packs_store = {
	.size = sizeof(struct packs),
	.top = PACKS_DIR,
	.owns_name = owns_name,
	.open = open_packs,
	.close = close_packs,
	.close_files = close_files,
	.dismantle = packs_dismantle,
	.is_on_disk = is_on_disk,
	.examine = examine,
	.stat = stat_link,
	.read_queued = read_queued,
	.overview = overview,
	.numbers = numbers,
	.each_group = each_group,
	.each_link = each_link,
	.open_file = open_file,
	.retire_group = retire_group,
	.adding = &packs_adding,
	.removing = &packs_removing,
	.repairing = &packs_repairing,
};
