/* active.c - the active file. */
#include "news/groups/active.h"

#include <stdlib.h>

#include "grouptable.h"
#include "news/base/draft.h"
#include "news/base/mem.h"
#include "news/base/os.h"

#define HIGH_WIDTH 10
#define LOW_WIDTH 5
#define MOST_ALIASES 100
/* A smaller file is read in less time than an index would save. */
#define LEAST_INDEXED (64 * KIB)
#define INDEX_TRIES 3

struct active {
	const struct dir *ctl;
	struct stat seen; /* the file as we last read or wrote it */
	struct grouptable *groups;
	struct group **changed;
	size_t changed_count, changed_room;
	bool outgrown; /* the changes do not fit in place */
	bool cannot_index;
	/* Open from one save to the next, while the file is as we left it. */
	struct file writable;
	struct activeindex index;
};

struct active *
active_parse(const char *name, struct buf *text, struct error *err)
{
	struct grouptable *groups = grouptable_parse(name, text, err);
	struct active *a;

	if (groups == NULL)
		return NULL;
	a = mem_alloc(1, sizeof *a);
	a->groups = groups;
	return a;
}

static bool
is_large(const struct stat *st)
{
	return (uint64_t)st->st_size >= LEAST_INDEXED;
}

/*
 * Open the file, and its index if that vouches for it.  A writer may come
 * between the two, and waiting for it costs less than reading the whole.
 */
static int
open_both(const struct dir *ctl, struct file *f, struct stat *st,
    struct activeindex *index, struct error *err)
{
	for (int tries = 1;;) {
		enum activeindex_answer answer;

		if (file_open(f, ctl, ACTIVE_FILE, O_RDONLY, err) == -1 ||
		    file_stat(f, st, err) == -1)
			return -1;
		if (!is_large(st))
			return 0;
		answer = activeindex_open(index, ctl, O_RDONLY, st);
		if (answer == ACTIVEINDEX_DOUBT)
			os_pause(1000);
		else if (answer == ACTIVEINDEX_YES || tries++ == INDEX_TRIES)
			return 0;
		file_drop(f);
	}
}

struct active *
active_load(const struct dir *ctl, struct error *err)
{
	struct active a = { .ctl = ctl };
	struct activeindex index = { 0 };
	struct file f;

	if (open_both(ctl, &f, &a.seen, &index, err) == -1) {
		file_drop(&f);
		return NULL;
	}
	if ((a.groups = grouptable_open(f, index, err)) == NULL)
		return NULL;
	return memcpy(mem_alloc(1, sizeof a), &a, sizeof a);
}

void
active_free(struct active *a)
{
	if (a == NULL)
		return;
	grouptable_free(a->groups);
	file_drop(&a->writable);
	activeindex_close(&a->index);
	free(a->changed);
	free(a);
}

size_t
active_weight(const struct active *a)
{
	return grouptable_weight(a->groups);
}

bool
active_is_current(const struct active *a)
{
	struct error ignored; /* reading it again will say what is wrong */
	struct stat st;

	return dir_stat(a->ctl, ACTIVE_FILE, &st, &ignored) == 0 &&
	    file_unchanged(&a->seen, &st);
}

struct group *
active_find(const struct active *a, struct slice name)
{
	struct group *g = grouptable_find(a->groups, name);

	return g != NULL && !g->removed ? g : NULL;
}

struct group *
active_resolve(const struct active *a, struct slice name)
{
	for (int i = 0; i <= MOST_ALIASES; i++) {
		struct group *g = active_find(a, name);

		if (g == NULL || g->flag != GROUP_ALIAS)
			return g;
		name = slice_of(g->alias);
	}
	return NULL;
}

struct group *
active_next(const struct active *a, size_t *cursor)
{
	struct group *g;

	while ((g = grouptable_at(a->groups, *cursor)) != NULL) {
		++*cursor;
		if (!g->removed)
			return g;
	}
	return NULL;
}

struct each {
	active_visit *visit;
	void *context;
};

static int
visit_unless_removed(void *context, const struct group *g, struct error *err)
{
	const struct each *e = context;

	return g->removed ? 0 : e->visit(e->context, g, err);
}

int
active_each(const struct active *a, active_visit *visit, void *context,
    struct error *err)
{
	return grouptable_each(a->groups, visit_unless_removed,
	    &(struct each){ visit, context }, err);
}

struct group *
active_add(struct active *a, struct slice name, struct slice flag,
    uint32_t high)
{
	struct group *g = grouptable_find(a->groups, name);

	if (g == NULL)
		g = grouptable_add(a->groups, name);
	g->removed = false;
	active_raise_high(a, g, high);
	g->low = g->high + 1;
	active_set_flag(a, g, flag);
	return g;
}

void
active_remove(struct active *a, struct group *g)
{
	g->removed = true;
	a->outgrown = true;
}

void
active_set_flag(struct active *a, struct group *g, struct slice flag)
{
	grouptable_set_flag(a->groups, g, flag);
	a->outgrown = true;
}

static size_t
digits_in(uint32_t n)
{
	size_t digits = 1;

	while ((n /= 10) > 0)
		digits++;
	return digits;
}

static void
note_change(struct active *a, struct group *g)
{
	if (digits_in(g->high) > g->high_place.width ||
	    digits_in(g->low) > g->low_place.width)
		a->outgrown = true;
	if (g->changed)
		return;
	g->changed = true;
	a->changed = mem_grow(a->changed, a->changed_count, &a->changed_room,
	    sizeof(struct group *));
	a->changed[a->changed_count++] = g;
}

void
active_raise_high(struct active *a, struct group *g, uint32_t high)
{
	if (high <= g->high)
		return;
	g->high = high;
	note_change(a, g);
}

void
active_give_back(struct active *a, struct group *g, uint32_t first)
{
	if (g->high < first)
		return;
	g->high = first - 1;
	if (g->low > first)
		g->low = first;
	note_change(a, g);
}

void
active_set_low(struct active *a, struct group *g, uint32_t low)
{
	if (low == g->low)
		return;
	g->low = low;
	note_change(a, g);
}

void
active_use(struct active *a, struct group *g, uint32_t first, uint32_t last)
{
	if (g == NULL)
		return;
	if (first < g->low || g->low > g->high)
		active_set_low(a, g, first);
	active_raise_high(a, g, last);
}

int
active_accept_file(struct active *a, struct error *err)
{
	return dir_stat(a->ctl, ACTIVE_FILE, &a->seen, err) == -1 ? -1 : 0;
}

static void
add_mark(struct buf *b, uint32_t mark, size_t width)
{
	for (size_t i = digits_in(mark); i < width; i++)
		buf_add_char(b, '0');
	buf_add_number(b, mark);
}

static size_t
low_width(const struct group *g)
{
	/* One that has outgrown the usual width must not do so every night. */
	return digits_in(g->low) > LOW_WIDTH ? HIGH_WIDTH : LOW_WIDTH;
}

void
active_format(struct buf *b, const struct group *g)
{
	buf_add(b, g->name);
	buf_add_char(b, ' ');
	add_mark(b, g->high, HIGH_WIDTH);
	buf_add_char(b, ' ');
	add_mark(b, g->low, low_width(g));
	buf_add_char(b, ' ');
	buf_add_char(b, (char)g->flag);
	if (g->alias != NULL)
		buf_add_string(b, g->alias);
	buf_add_char(b, '\n');
}

static int
write_all_groups(struct active *a, const struct file *to, struct error *err)
{
	struct buf lines = { 0 };
	size_t cursor = 0, offset = 0;
	struct group *g;
	int result = 0;

	while (result == 0 && (g = active_next(a, &cursor)) != NULL) {
		const uint32_t high_at = (uint32_t)(offset + g->name.len + 1);
		const size_t before = lines.len;

		g->high_place = (struct mark_place){ high_at, HIGH_WIDTH };
		g->low_place = (struct mark_place){ high_at + HIGH_WIDTH + 1,
			(uint8_t)low_width(g) };
		active_format(&lines, g);
		offset += lines.len - before;
		result = file_drain(to, &lines, 256 * KIB, err);
	}
	if (result == 0)
		result = file_drain(to, &lines, 0, err);
	buf_free(&lines);
	return result;
}

/*
 * The kernel's clock moves in ticks, so an edit that came at once could leave
 * the size and both times as they are.  Setting the file's time back by the
 * least amount makes any later write show.  Only then may it be vouched for.
 */
static bool
backdate(struct active *a)
{
	const uint64_t second = 1000000000, time = os_ctime(&a->seen) - 1;
	const struct timespec times[2] = { { .tv_nsec = UTIME_OMIT },
		{ (time_t)(time / second), (long)(time % second) } };
	struct error ignored;
	struct stat st;

	if (os_mtime(&a->seen) <= time)
		return true;
	if (utimensat(dir_fd(a->ctl), ACTIVE_FILE, times, 0) == -1 ||
	    dir_stat(a->ctl, ACTIVE_FILE, &st, &ignored) != 0)
		return false;
	a->seen = st;
	return os_mtime(&st) < os_ctime(&st);
}

/* The text is read afresh, after which no write can go unnoticed. */
static bool
make_index(struct active *a)
{
	struct grouptable *t;
	struct error ignored;
	struct file f;
	bool made;

	if (!backdate(a) ||
	    file_open(&f, a->ctl, ACTIVE_FILE, O_RDONLY, &ignored) == -1)
		return false;
	t = grouptable_open(f, (struct activeindex){ 0 }, &ignored);
	made = t != NULL && grouptable_make_index(t, a->ctl, &a->seen);
	grouptable_free(t);
	return made;
}

/* On a full disk, say, we do without, and do not try at every commit. */
static void
renew_index(struct active *a)
{
	if (is_large(&a->seen) && !a->cannot_index)
		a->cannot_index = !make_index(a);
}

/* The file now says what we do. */
static int
saved(struct active *a, struct error *err)
{
	while (a->changed_count > 0)
		a->changed[--a->changed_count]->changed = false;
	a->outgrown = false;
	return active_accept_file(a, err);
}

/*
 * An editor takes no lock, and writing now would ruin its work.  If none has
 * come, open the index too, provided that it is good.
 */
static int
check_current(struct active *a, struct error *err)
{
	struct stat st;

	if (dir_stat(a->ctl, ACTIVE_FILE, &st, err) == -1)
		return -1;
	if (!file_unchanged(&a->seen, &st))
		return error_set(err, ERROR_SYSTEM,
		    "%s/%s was changed by a program that did not hold LOCK",
		    a->ctl->path, ACTIVE_FILE);
	a->seen = st;
	if (grouptable_take_doubt(a->groups))
		activeindex_close(&a->index);
	else if (is_large(&st) && !file_is_open(&a->index.file))
		(void)activeindex_open(&a->index, a->ctl, O_RDWR, &st);
	return 0;
}

int
active_make_room(struct active *a, struct error *err)
{
	struct draft d;
	int result;

	if (!a->outgrown)
		return 0;
	if (check_current(a, err) == -1)
		return -1;
	if ((result = draft_begin(&d, a->ctl, ACTIVE_FILE, err)) == 0) {
		if ((result = write_all_groups(a, &d.file, err)) == 0)
			activeindex_withdraw(&a->index);
		result = draft_finish(&d, result, err);
	}
	activeindex_close(&a->index);
	file_drop(&a->writable);
	if (result == -1 || saved(a, err) == -1)
		return -1;
	renew_index(a);
	return 0;
}

/*
 * A torn write leaves digits, if the wrong ones.  The journal puts a high mark
 * right, and the next expire a low one.
 */
static int
write_marks(const struct file *f, const struct group *g, struct buf *b,
    struct error *err)
{
	const uint32_t low_at = g->high_place.offset + g->high_place.width + 1;

	b->len = 0;
	add_mark(b, g->high, g->high_place.width);
	/* Blanks between the two may have been typed in any number. */
	for (uint32_t at = low_at; at <= g->low_place.offset; at++)
		buf_add_char(b, ' ');
	add_mark(b, g->low, g->low_place.width);
	return file_write_at(f, buf_slice(b), g->high_place.offset, err);
}

static int
write_changes(struct active *a, struct error *err)
{
	struct buf marks = { 0 };
	int result = file_is_open(&a->writable) ?
	    0 :
	    file_open(&a->writable, a->ctl, ACTIVE_FILE, O_WRONLY, err);

	for (size_t i = 0; i < a->changed_count && result == 0; i++)
		result = write_marks(&a->writable, a->changed[i], &marks, err);
	buf_free(&marks);
	return result == -1 ? -1 : saved(a, err);
}

int
active_save(struct active *a, struct barrier *barrier, struct error *err)
{
	int result = 0;

	if (active_make_room(a, err) == -1)
		return -1;
	if (barrier != NULL)
		barrier_note(barrier, a->ctl, ACTIVE_FILE, CHANGE_FILE);
	if (check_current(a, err) == -1)
		return a->changed_count > 0 ? -1 : 0;
	if (a->changed_count > 0) {
		activeindex_withdraw(&a->index);
		result = write_changes(a, err);
		if (result == 0 && file_is_open(&a->index.file) && backdate(a))
			activeindex_vouch(&a->index, &a->seen);
		else
			activeindex_close(&a->index);
	}
	if (result == 0 && !file_is_open(&a->index.file))
		renew_index(a);
	return result;
}

int
active_verify(struct active *a, struct error *err)
{
	struct activeindex index = { 0 };
	bool sound;

	if (grouptable_read_whole(a->groups, err) == -1)
		return -1;
	sound = activeindex_open(&index, a->ctl, O_RDONLY, &a->seen) ==
		ACTIVEINDEX_YES &&
	    activeindex_is_whole(&index);
	activeindex_close(&index);
	return is_large(&a->seen) && !sound;
}

bool
active_reindex(struct active *a)
{
	return active_is_current(a) && make_index(a);
}
