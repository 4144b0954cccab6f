/* overview.c - reading a group's overview, from its file and from the pool. */
#include "overview.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/format/overline.h"
#include "news/site/escapes.h"

#define WRITE_SIZE (256 * KIB)
/* So much of the pool has an Xref in it, and therefore never comes twice. */
#define TAIL_SIZE 512
#define MERGE_SUFFIX ".mix"
/* Two writes within this many nanoseconds may leave a file the same time. */
#define CLOCK_TICK UINT64_C(20000000)

const char *
overview_file(const struct site *site, struct overview_name *n,
    struct slice group)
{
	struct link_name room;
	char *end;

	group = escape_name(site, group, &room);
	if (group.len > GROUP_NAME_MOST)
		group = slice_of(",");
	end = slice_put(slice_put(n->text, slice_of(OVERVIEW_DIR "/")), group);
	memcpy(end, OVERVIEW_SUFFIX, sizeof OVERVIEW_SUFFIX);
	return n->text;
}

bool
entry_parse(struct slice line, struct entry *e)
{
	struct slice rest = line, place;
	uint64_t number, key;

	if (!slice_number(slice_cut(&rest, '\t'), NUMBER_MAX, &number))
		return false;
	place = slice_head(rest, slice_find(rest, '\t'));
	e->fields = slice_from(rest, place.len);
	if (!pack_id_parse(slice_cut(&place, ':'), &e->place.pack) ||
	    !slice_number(place, UINT32_MAX, &key))
		return false;
	e->number = (uint32_t)number;
	e->place.key = (uint32_t)key;
	e->line = line;
	e->offset = 0;
	return e->fields.len > 0 && line.p[line.len - 1] == '\n';
}

void
entry_begin(struct buf *b, uint32_t number, struct place place)
{
	buf_add_number(b, number);
	buf_add_char(b, '\t');
	pack_id_format(buf_reserve(b, PACK_DIGITS), place.pack);
	b->len += PACK_DIGITS;
	buf_add_char(b, ':');
	buf_add_number(b, place.key);
}

void
pool_free(struct pool *pool)
{
	for (size_t i = 0; i < pool->count; i++)
		free(pool->groups[i]->entries);
	free(pool->groups);
	buf_free(&pool->text);
	table_free(&pool->by_group);
	arena_free(&pool->arena);
	file_drop(&pool->file);
	*pool = (struct pool){ 0 };
}

static void
add_pooled(struct pool *pool, struct slice group, const struct entry *e)
{
	struct pooled *g = table_get(&pool->by_group, group);

	if (g == NULL) {
		g = arena_alloc(&pool->arena, sizeof *g);
		*g = (struct pooled){ .group = group };
		(void)table_add(&pool->by_group, group, g);
		pool->groups = mem_grow(pool->groups, pool->count, &pool->room,
		    sizeof(struct pooled *));
		pool->groups[pool->count++] = g;
	}
	if (g->count == g->room) {
		g->room = 2 * g->room + 1;
		g->entries = mem_resize(g->entries, g->room, sizeof *e);
	}
	g->unsorted |=
	    g->count > 0 && e->number < g->entries[g->count - 1].number;
	g->entries[g->count++] = *e;
	g->unmoved |= pool->moved;
}

static int
compare_entries(const void *a, const void *b)
{
	return COMPARE(((const struct entry *)a)->number,
	    ((const struct entry *)b)->number);
}

/* The text starts where the lines that we have end, and must be kept. */
static void
parse_pool(struct pool *pool, struct slice text)
{
	while (text.len > 0 && text.p[text.len - 1] != '\n')
		text.len--;
	for (struct slice rest = text; rest.len > 0;) {
		struct slice line = slice_line(&rest), group;
		struct entry e;

		pool->moved |= slice_is(line, POOL_MOVED);
		group = slice_cut(&line, ' ');
		if (entry_parse(line, &e) && group_name_valid(group)) {
			e.offset = pool->length + (uint64_t)(line.p - text.p);
			add_pooled(pool, group, &e);
		}
	}
	for (size_t i = 0; i < pool->count; i++) {
		struct pooled *g = pool->groups[i];

		if (g->unsorted)
			mem_sort(g->entries, g->count, sizeof *g->entries,
			    compare_entries);
		g->unsorted = false;
	}
	pool->length += text.len;
	if (text.len > 0)
		pool->tail = slice_from(text,
		    text.len > TAIL_SIZE ? text.len - TAIL_SIZE : 0);
}

static bool
was_just_written(const struct stat *st)
{
	struct timespec now;

	return clock_gettime(CLOCK_REALTIME, &now) == -1 ||
	    (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec -
		os_mtime(st) <
	    CLOCK_TICK;
}

int
pool_update(struct pool *pool, const struct site *site, struct error *err)
{
	struct stat st;
	int result = dir_stat(&site->arts, POOL_FILE, &st, err);
	bool may_change_unseen;

	if (result == 0 && file_unchanged(&pool->seen, &st))
		return 0;
	pool_free(pool);
	may_change_unseen =
	    result == 0 && st.st_size > 0 && was_just_written(&st);
	if (result != 0 ||
	    (result = file_load(&site->arts, POOL_FILE, &pool->text, err)) != 0)
		return result;
	pool->present = true;
	parse_pool(pool, buf_slice(&pool->text));
	if (!may_change_unseen)
		pool->seen = st;
	return 0;
}

/* Does the pool still have this text there?  Returns 1, 0 or -1. */
static int
still_has(const struct pool *pool, struct slice text, uint64_t offset,
    struct error *err)
{
	char now[TAIL_SIZE];
	ssize_t got;

	text = slice_head(text, sizeof now);
	got = file_read_at(&pool->file, now, text.len, offset, err);
	return got == -1 ?
	    -1 :
	    slice_equal(text, (struct slice){ now, (size_t)got });
}

static int
read_gain(struct pool *pool, const struct stat *now, struct error *err)
{
	const size_t size = (size_t)((uint64_t)now->st_size - pool->length);
	char *text = arena_alloc(&pool->arena, size);
	const ssize_t got =
	    file_read_at(&pool->file, text, size, pool->length, err);

	if (got == -1)
		return -1;
	/* A line may die so soon after that the file's time stays the same. */
	pool->followed |= pool->length > 0 || was_just_written(now);
	parse_pool(pool, (struct slice){ text, (size_t)got });
	pool->seen = *now;
	return 0;
}

/*
 * Returns 1 if the pool has at most grown, and we now have all of it; 0 or -1.
 * If it was emptied, or a commit undone, then our last line is gone, however
 * long it has become since.
 */
static int
catch_up(struct pool *pool, const struct stat *now, struct error *err)
{
	const struct slice tail = pool->tail;
	const uint64_t length = pool->length;

	if (file_unchanged(&pool->seen, now)) {
		if (!pool->followed)
			return 1;
	} else if (pool->moved || now->st_ino != pool->seen.st_ino ||
	    (uint64_t)now->st_size <= length) {
		return 0;
	} else if (read_gain(pool, now, err) == -1) {
		return -1;
	}
	return still_has(pool, tail, length - tail.len, err);
}

int
pool_follow(struct pool *pool, const struct site *site, struct error *err)
{
	struct stat now;
	int result = dir_stat(&site->arts, POOL_FILE, &now, err);

	if (result == 0 && pool->present && file_is_open(&pool->file) &&
	    (result = catch_up(pool, &now, err)) == 1)
		return 0;
	pool_free(pool);
	if (result != 0 ||
	    (result = file_open_optional(&pool->file, &site->arts, POOL_FILE,
		 O_RDONLY, err)) != 0)
		return result;
	if (file_stat(&pool->file, &now, err) == -1 ||
	    read_gain(pool, &now, err) == -1)
		return -1;
	pool->present = true;
	return 0;
}

/* A line that is no longer in the pool is dead, unless it has just been moved.
 */
int
pool_confirm(const struct pool *pool, const struct site *site,
    struct slice group, const struct entry *e, struct error *err)
{
	const int result = pool->followed && e->offset > 0 ?
	    still_has(pool, e->line, e->offset, err) :
	    1;

	return result != 0 ? result :
			     overview_lists(&(struct pool){ 0 }, site,
				 (struct link){ group, e->number }, err);
}

const struct pooled *
pool_group(const struct pool *pool, struct slice group)
{
	return table_get(&pool->by_group, group);
}

void
pool_add_lines(struct buf *text, struct slice group, struct slice lines)
{
	while (lines.len > 0) {
		buf_add(text, group);
		buf_add_char(text, ' ');
		buf_add(text, slice_cut(&lines, '\n'));
		buf_add_char(text, '\n');
	}
}

struct merge {
	const struct pooled *pooled;
	size_t next;   /* of its entries */
	uint64_t from; /* the lowest number that is still to be visited */
	entry_visit *visit;
	void *context;
	int result; /* of the last visit */
};

static void
pass_on(struct merge *m, const struct entry *e, struct error *err)
{
	if (m->result != 0 || e->number < m->from)
		return;
	m->from = (uint64_t)e->number + 1;
	m->result = m->visit(m->context, e, err);
}

static void
pass_on_pooled(struct merge *m, uint32_t last, struct error *err)
{
	while (m->pooled != NULL && m->next < m->pooled->count &&
	    m->pooled->entries[m->next].number <= last)
		pass_on(m, &m->pooled->entries[m->next++], err);
}

static int
merge_line(void *context, uint32_t number, struct slice line, uint64_t offset,
    struct error *err)
{
	struct merge *m = context;
	struct entry e;

	(void)offset;
	pass_on_pooled(m, number, err);
	if (entry_parse(line, &e))
		pass_on(m, &e, err);
	return m->result;
}

/* Lines move from the pool to the file, so the pool has to be read first. */
int
overview_each(const struct pool *pool, const struct site *site,
    struct slice group, uint32_t first, uint32_t last, entry_visit *visit,
    void *context, struct error *err)
{
	struct merge m = { pool_group(pool, group), 0, first, visit, context,
		0 };
	struct overview_name n;
	struct file f;
	int result = file_open_optional(&f, &site->arts,
	    overview_file(site, &n, group), O_RDONLY, err);

	if (result == 0)
		result = overfile_each(&f, first, last, merge_line, &m, err);
	file_drop(&f);
	if (result == -1)
		return -1;
	pass_on_pooled(&m, last, err);
	return m.result == -1 ? -1 : 0;
}

static int
note_taken(void *context, const struct entry *e, struct error *err)
{
	(void)e;
	(void)err;
	*(bool *)context = true;
	return STORE_STOP;
}

int
overview_lists(const struct pool *pool, const struct site *site,
    struct link link, struct error *err)
{
	bool taken = false;

	return overview_each(pool, site, link.group, link.number, link.number,
		   note_taken, &taken, err) == -1 ?
	    -1 :
	    taken;
}

struct file_walk {
	const struct site *site;
	group_visit *visit;
	void *context;
};

static int
visit_file(void *context, const char *entry, struct error *err)
{
	const struct file_walk *w = context;
	struct slice name = slice_of(entry);
	struct buf group = { 0 };
	int result = 0;

	if (!slice_ends(name, OVERVIEW_SUFFIX))
		return 0;
	name.len -= sizeof OVERVIEW_SUFFIX - 1;
	unescape_name(w->site, name, &group);
	if (group_name_valid(buf_slice(&group)))
		result = w->visit(w->context, buf_slice(&group), err);
	buf_free(&group);
	return result;
}

int
overview_each_file(const struct site *site, group_visit *visit, void *context,
    struct error *err)
{
	return dir_each(&site->arts, OVERVIEW_DIR, visit_file,
		   &(struct file_walk){ site, visit, context }, err) == -1 ?
	    -1 :
	    0;
}

struct writing {
	struct draft draft;
	struct buf lines;
};

static int
write_entry(void *context, const struct entry *e, struct error *err)
{
	struct writing *w = context;

	buf_add(&w->lines, e->line);
	return file_drain(&w->draft.file, &w->lines, WRITE_SIZE, err);
}

struct settling {
	const struct pool *pool;
	const struct site *site;
};

static int
merge_group(void *context, size_t i, struct error *err)
{
	const struct settling *s = context;
	const struct pooled *g = s->pool->groups[i];
	struct writing w = { 0 };
	struct overview_name n;
	int result;

	if (!g->unmoved)
		return 0;
	/*
	 * Expire may be writing a draft of the same file, under the usual name.
	 */
	if (draft_begin_as(&w.draft, &s->site->arts,
		overview_file(s->site, &n, g->group), MERGE_SUFFIX, err) == -1)
		return -1;
	result = overview_each(s->pool, s->site, g->group, 0, UINT32_MAX,
	    write_entry, &w, err);
	if (result == 0)
		result = file_drain(&w.draft.file, &w.lines, 0, err);
	buf_free(&w.lines);
	return draft_finish(&w.draft, result, err);
}

/* The emptying is synced, since redo records will go by the pool's length. */
int
pool_settle(struct pool *pool, const struct site *site, struct error *err)
{
	size_t unmoved = 0;

	if (!pool->moved)
		return 0;
	for (size_t i = 0; i < pool->count; i++)
		unmoved += pool->groups[i]->unmoved;
	if (unmoved > 0 &&
	    parallel_for_waits(pool->count, merge_group,
		&(struct settling){ pool, site }, err) == -1)
		return -1;
	pool_free(pool);
	if (dir_shorten(&site->arts, POOL_FILE, 0, err) == -1)
		return -1;
	return site_sync(site, &site->arts, POOL_FILE, CHANGE_TEXT, err);
}
