/*
 * add.c - adding a commit's articles to the packs, and their lines to overview.
 *
 * The journal needs one note for all the packs: "packs ID LENGTH TAG".  To undo
 * it, cut pack ID back to LENGTH and remove the later packs that have the TAG.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/os.h"
#include "news/format/queueline.h"
#include "news/site/escapes.h"
#include "packs.h"
#include "writer.h"

/* Every reader holds the pool in core, and every run that commits reads it. */
#define POOL_USUAL (384 * KIB)
/*
 * In a flood, nearly every commit would then append to hundreds of files.  So
 * the pool may hold this many commits like the present one, if they are small.
 */
#define POOL_COMMITS 8
#define SMALL_COMMIT (512 * KIB)
/* A move needs a checkpoint, so up to this length it waits for the next. */
#define POOL_MOST (4 * MIB)
/*
 * What a group costs in tables, here and in the commit, once it is appended to.
 */
#define GROUP_WEIGHT 400
#define TAG_MASK ((UINT64_C(1) << PACK_TAG_BITS) - 1)

/* A group that the commit adds to, or whose lines it moves. */
struct group_work {
	struct slice name;
	uint32_t highest; /* in its file, the pool or this commit */
	struct buf lines;
	bool file_seen, out_of_order;
};

struct packs_addition {
	struct addition base;
	const struct site *site;
	struct tops *tops;
	struct pool pool;	  /* read only for a move, or if out of order */
	struct last_pack pending; /* as commits not yet applied will leave it */
	struct last_pack before, now;
	uint32_t tag;
	bool any, noted; /* it has articles; the journal has our note */
	bool moving;	 /* the pool's lines to their groups' files */

	struct table groups_by_name;
	struct group_work **groups;
	size_t group_count, group_room;
	size_t line_bytes;
	bool any_out_of_order;
	struct table links_used; /* kept only if out of order */
	struct arena arena;
	struct buf line;
	struct pack_writer writers[2], *filling, *writing;
};

static struct packs_addition *
own(struct addition *a)
{
	return (struct packs_addition *)a;
}

/* The pool must be there, for good, before any pack is. */
static int
make_store(struct store *s, struct error *err)
{
	struct file pool;

	if (packs_update(s, err) == -1 ||
	    file_create(&pool, &s->site->arts, POOL_FILE, O_WRONLY, err) ==
		-1 ||
	    file_close(&pool, 0, err) == -1)
		return -1;
	pack_reserve(s->site);
	return site_sync(s->site, &s->site->arts, POOL_FILE, CHANGE_FILE, err);
}

static void
begin(struct addition *base)
{
	struct packs_addition *a = own(base);
	struct packs *p = packs_of(base->store);

	a->site = a->writers[0].site = a->writers[1].site = base->store->site;
	a->filling = &a->writers[0];
	a->writing = &a->writers[1];
	a->tops = &p->tops;
	a->tops->current &= base->options.follows;
	while (p->tag == 0)
		os_random(&p->tag, sizeof p->tag);
	a->tag = p->tag;
}

static bool
id_of(struct slice name, uint64_t *id)
{
	return slice_take(&name, PACKS_DIR "/") &&
	    pack_id_parse(slice_head(name, PACK_DIGITS), id);
}

uint64_t
packs_first_unfinished(const struct turn *turn)
{
	uint64_t id;

	return turn != NULL && turn->first_put != NULL &&
		id_of(slice_of(turn->first_put), &id) ?
	    id :
	    UINT64_MAX;
}

static void
follow(struct addition *base, struct slice name, uint64_t end)
{
	struct packs_addition *a = own(base);

	if (id_of(name, &a->pending.id))
		a->pending.length = end;
	a->tops->current = false;
}

/* Finish the move that the pool tells of, and learn the tops afresh. */
static int
settle(struct packs_addition *a, struct error *err)
{
	tops_free(a->tops);
	if (pool_update(&a->pool, a->site, err) == -1)
		return -1;
	return pool_settle(&a->pool, a->site, err);
}

/* Not at the beginning: a run that meets only duplicates needs none of it. */
static int
get_ready(struct packs_addition *a, struct error *err)
{
	int result = a->tops->current ? 0 : tops_update(a->tops, a->site, err);

	if (result == 0 && a->tops->moved && (result = settle(a, err)) == 0)
		result = tops_update(a->tops, a->site, err);
	if (result == -1 ||
	    (!a->tops->current && a->pending.id == 0 &&
		last_pack_read(a->site, &a->tops->last, err) == -1) ||
	    (a->base.options.out_of_order &&
		pool_update(&a->pool, a->site, err) == -1))
		return -1;
	a->now = a->before = a->pending.id != 0 ? a->pending : a->tops->last;
	return result == FILE_ABSENT || a->before.id == 0 ?
	    make_store(a->base.store, err) :
	    0;
}

static void
free_addition(struct addition *base)
{
	struct packs_addition *a = own(base);

	pack_writer_free(a->writing);
	pack_writer_free(a->filling);
	for (size_t i = 0; i < a->group_count; i++)
		buf_free(&a->groups[i]->lines);
	free(a->groups);
	table_free(&a->groups_by_name);
	table_free(&a->links_used);
	pool_free(&a->pool);
	arena_free(&a->arena);
	buf_free(&a->line);
}

static int
prepare_group(struct addition *a, struct slice group, struct error *err)
{
	struct link_name n;

	if (escape_name(a->store->site, group, &n).len <= GROUP_NAME_MOST)
		return 0;
	return error_set(err, ERROR_DATA,
	    "packs can hold no group with a name of over %d bytes `%.*s'",
	    GROUP_NAME_MOST, SLICE_ARGS(group));
}

/* Learn the last number in the group's file. */
static int
see_file(struct packs_addition *a, struct group_work *g, struct error *err)
{
	const struct pooled *pooled = pool_group(&a->pool, g->name);
	struct overview_name n;
	struct file f;
	uint32_t last = 0;
	int result = file_open_optional(&f, &a->site->arts,
	    overview_file(a->site, &n, g->name), O_RDONLY, err);

	if (result == 0)
		result = overfile_last(&f, &last, err);
	file_drop(&f);
	if (last > g->highest)
		g->highest = last;
	g->out_of_order |= pooled != NULL && pooled->entries[0].number <= last;
	g->file_seen = result != -1;
	return result == -1 ? -1 : 0;
}

static struct group_work *
work_for(struct packs_addition *a, struct slice group, struct error *err)
{
	struct group_work *g = table_get(&a->groups_by_name, group);
	const uint32_t *top;

	if (g != NULL)
		return g;
	if (a->group_count == 0 && get_ready(a, err) == -1)
		return NULL;
	g = arena_alloc(&a->arena, sizeof *g);
	*g = (struct group_work){ .name = arena_copy(&a->arena, group) };
	/* The pool keeps no line out of order, so it has the highest. */
	if ((top = tops_find(a->tops, group)) != NULL)
		g->highest = *top;
	if ((top == NULL || a->base.options.out_of_order) &&
	    see_file(a, g, err) == -1)
		return NULL;
	if (top == NULL)
		tops_raise(a->tops, group, g->highest);
	(void)table_add(&a->groups_by_name, g->name, g);
	a->groups = mem_grow(a->groups, a->group_count, &a->group_room,
	    sizeof(struct group_work *));
	return a->groups[a->group_count++] = g;
}

static int
is_free(struct addition *base, struct link link, uint32_t held,
    struct error *err)
{
	struct packs_addition *a = own(base);
	const struct group_work *g = work_for(a, link.group, err);
	struct link_name n;
	int taken;

	(void)held;
	if (g == NULL)
		return -1;
	if (link.number > g->highest || !base->options.out_of_order)
		return link.number > g->highest;
	if (table_get(&a->links_used, slice_of(link_name(&n, link))) != NULL)
		return 0;
	taken = overview_lists(&a->pool, a->site, link, err);
	return taken == -1 ? -1 : !taken;
}

/* Give r the next place, and its article to the writer. */
static struct place
add_record(struct packs_addition *a, struct record r,
    const struct new_article *article)
{
	struct pack_name n;

	r.size = article->head.len + article->body.len;
	r.arrival = article->arrival;
	if (a->now.length == 0 ||
	    a->now.length + RECORD_LINE_MAX + r.size > PACK_SIZE)
		a->now =
		    (struct last_pack){ ((a->now.id | TAG_MASK) + 1) | a->tag,
			    0 };
	if (a->now.length == 0 || !a->any)
		barrier_note(a->base.barrier, &a->site->arts,
		    pack_name(&n, a->now.id, false), CHANGE_FILE);
	a->any = true;
	r.place = (struct place){ a->now.id, (uint32_t)a->now.length };
	a->line.len = 0;
	record_format(&a->line, &r);
	a->now.length += a->line.len + r.size;
	pack_writer_add(a->filling, r.place, buf_slice(&a->line), article->head,
	    article->body);
	return r.place;
}

static void
add_line(struct packs_addition *a, struct link link, struct place place,
    struct slice fields)
{
	struct group_work *g = table_get(&a->groups_by_name, link.group);
	const size_t before = g->lines.len;
	struct link_name n;

	entry_begin(&g->lines, link.number, place);
	buf_add(&g->lines, fields);
	a->line_bytes += g->lines.len - before;
	if (link.number > g->highest)
		g->highest = link.number;
	else
		g->out_of_order = a->any_out_of_order = true;
	if (a->base.options.out_of_order)
		(void)table_add(&a->links_used,
		    arena_copy(&a->arena, slice_of(link_name(&n, link))), a);
}

/*
 * An article from another store keeps its bytes, so its Xref may name links
 * that have gone, or lack some.  Each that it lacks gets a record of its own.
 */
static void
add_moved(struct packs_addition *a, const struct new_article *article)
{
	char statuses[RECORD_MOST_STATUSES];
	const struct record old = { .text = article->head,
		.statuses = { statuses, sizeof statuses } };
	bool *named = mem_alloc(article->count, sizeof *named);
	struct record_link l = { 0 };
	struct place shared = { 0 };
	struct buf link = { 0 };

	memset(statuses, STATUS_EXPIRED, sizeof statuses);
	while (record_next_link(&old, &l))
		for (size_t i = 0; i < article->count; i++)
			if (article->links[i].number == l.link.number &&
			    !named[i] &&
			    slice_equal(article->links[i].group,
				l.link.group)) {
				statuses[l.status - statuses] = STATUS_LIVE;
				named[i] = true;
			}
	if (slice_has(old.statuses, STATUS_LIVE))
		shared = add_record(a,
		    (struct record){
			.statuses = slice_head(old.statuses, l.count) },
		    article);
	for (size_t i = 0; i < article->count; i++) {
		const char live = STATUS_LIVE;

		link.len = 0;
		link_format(&link, article->links[i], ':');
		add_line(a, article->links[i],
		    named[i] ? shared :
			       add_record(a,
				   (struct record){ .link = buf_slice(&link),
				       .statuses = { &live, 1 } },
				   article),
		    article->overview);
	}
	buf_free(&link);
	free(named);
}

static void
add(struct addition *base, const struct new_article *article)
{
	char statuses[RECORD_MOST_STATUSES];
	const struct slice all = {
		memset(statuses, STATUS_LIVE, sizeof statuses), sizeof statuses
	};
	struct place place;

	if (article->moved) {
		add_moved(own(base), article);
		return;
	}
	place = add_record(own(base),
	    (struct record){ .statuses = slice_head(all, article->count) },
	    article);
	for (size_t i = 0; i < article->count; i++)
		add_line(own(base), article->links[i], place,
		    article->overview);
}

static size_t
weight(const struct addition *base)
{
	const struct packs_addition *a = (const struct packs_addition *)base;

	return a->line_bytes + a->arena.used + a->group_count * GROUP_WEIGHT;
}

/* Put the group's lines from the pool before its new ones. */
static void
take_pooled(const struct packs_addition *a, struct group_work *g)
{
	const struct pooled *pooled = pool_group(&a->pool, g->name);
	struct buf all = { 0 };

	if (pooled == NULL)
		return;
	for (size_t i = 0; i < pooled->count; i++)
		buf_add(&all, pooled->entries[i].line);
	buf_add(&all, buf_slice(&g->lines));
	buf_free(&g->lines);
	g->lines = all;
}

/* Only a move can merge lines that are out of order. */
static bool
must_move(const struct addition *base)
{
	const struct packs_addition *a = (const struct packs_addition *)base;
	const uint64_t length = a->tops->pool_length + a->line_bytes;

	if (a->any_out_of_order || a->line_bytes > SMALL_COMMIT)
		return true;
	if (base->options.warm)
		return a->any && length > POOL_MOST;
	return a->any && length > POOL_USUAL &&
	    length / POOL_COMMITS > a->line_bytes;
}

/*
 * Have the commit append each line to the pool, or all to their groups' files.
 */
static int
append_lines(struct packs_addition *a, struct error *err)
{
	const bool move = a->moving = must_move(&a->base);
	struct append *pool = appends_for(a->base.appends, POOL_FILE);

	if (move && pool_update(&a->pool, a->site, err) == -1)
		return -1;
	for (size_t i = 0; move && i < a->pool.count; i++)
		if (work_for(a, a->pool.groups[i]->group, err) == NULL)
			return -1;
	if (move)
		buf_add_string(&pool->lines, POOL_MOVED);
	for (size_t i = 0; i < a->group_count; i++) {
		struct group_work *g = a->groups[i];
		struct overview_name n;

		if (move && !g->file_seen && see_file(a, g, err) == -1)
			return -1;
		if (move)
			take_pooled(a, g);
		if (!move || g->out_of_order) {
			pool_add_lines(&pool->lines, g->name,
			    buf_slice(&g->lines));
		} else if (g->lines.len > 0) {
			appends_for(a->base.appends,
			    overview_file(a->site, &n, g->name))
			    ->lines = g->lines;
			g->lines = (struct buf){ 0 };
		}
	}
	return 0;
}

/* No reader can find a record before the last write, which adds its line. */
static int
prepare(struct addition *base, bool last, struct buf *notes, struct error *err)
{
	struct packs_addition *a = own(base);
	const bool first = a->any && !a->noted;

	if (first)
		buf_printf(notes,
		    "packs %016" PRIx64 " %" PRIu64 " %" PRIu32 "\n",
		    a->before.id, a->before.length, a->tag);
	a->noted |= first;
	return last && a->any && append_lines(a, err) == -1 ? -1 : first;
}

static int
write_records(struct addition *base, bool last, struct error *err)
{
	struct packs_addition *a = own(base);
	struct pack_writer *full = a->filling;

	if (pack_writer_finish(a->writing, err) == -1)
		return -1;
	if (last && pack_writer_finish(full, err) == -1)
		return -1;
	if (last)
		return a->any ?
		    last_pack_write(a->site, a->now, base->barrier, err) :
		    0;
	/* The disk can then be flushing while the next articles are judged. */
	barrier_head_start(base->barrier, &a->site->arts);
	a->filling = a->writing;
	a->writing = full;
	return pack_writer_start(full, err);
}

static void
describe(struct addition *base, write_room *room, void *context)
{
	struct packs_addition *a = own(base);
	struct buf text = { 0 };

	if (!a->any)
		return;
	pack_writer_describe(a->filling, room, context);
	last_pack_format(&text, a->now);
	(void)slice_put(room(context,
			    (struct store_write){
				WRITE_OVER, LAST_FILE, 0, text.len }),
	    buf_slice(&text));
	buf_free(&text);
}

static int
committed(struct addition *base, struct error *err)
{
	struct packs_addition *a = own(base);

	if (a->moving)
		return settle(a, err);
	if (a->any) {
		a->tops->last = a->now;
		a->tops->pool_length += a->line_bytes;
		a->tops->current = true;
	}
	return 0;
}

static int
undo(struct store *s, struct slice note, struct barrier *barrier,
    struct error *err)
{
	const struct dir *arts = &s->site->arts;
	struct slice rest = note;
	struct pack_name n;
	struct pack_ids ids;
	uint64_t id, length, tag;
	int result;

	if (!slice_is(slice_word(&rest), "packs") ||
	    !pack_id_parse(slice_word(&rest), &id) ||
	    !slice_number(slice_word(&rest), UINT32_MAX, &length) ||
	    !slice_number(slice_word(&rest), TAG_MASK, &tag))
		return error_set(err, ERROR_SYSTEM, "unknown note `%.*s'",
		    SLICE_ARGS(note));
	barrier_note(barrier, arts, pack_name(&n, id, false), CHANGE_FILE);
	if (length > 0 && dir_shorten(arts, n.text, length, err) == -1)
		return -1;
	result = pack_list(s->site, &ids, err);
	for (size_t i = 0; i < ids.count && result != -1; i++)
		if (ids.v[i] > id && (ids.v[i] & TAG_MASK) == tag)
			result = dir_remove(arts,
			    pack_name(&n, ids.v[i], false), err);
	free(ids.v);
	return result == -1 ? -1 : 0;
}

const struct adding packs_adding = {
	.size = sizeof(struct packs_addition),
	.begin = begin,
	.free = free_addition,
	.prepare_group = prepare_group,
	.is_free = is_free,
	.add = add,
	.weight = weight,
	.prepare = prepare,
	.write = write_records,
	.follow = follow,
	.describe = describe,
	.is_large = must_move,
	.committed = committed,
	.undo = undo,
};
