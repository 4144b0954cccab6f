/* targets.c - the files that redo records write into. */
#include "targets.h"

#include <stdlib.h>

#include "news/history/history.h"

/* Enough for the queues of most sites, and few enough for any system. */
#define MOST_OPEN 40

void
targets_outdate(struct targets *all)
{
	all->hold++;
}

void
targets_clear(struct targets *all)
{
	for (size_t i = 0; i < all->count; i++)
		file_drop(&all->v[i]->file);
	free(all->v);
	table_free(&all->by_name);
	arena_free(&all->arena);
	*all = (struct targets){ .site = all->site, .flags = all->flags };
}

/* History's note has no name, which keeps it apart from any file of the spool.
 */
static struct target *
find(struct targets *all, struct slice name)
{
	struct target *t = table_get(&all->by_name, name);

	if (t != NULL)
		return t;
	name = arena_copy(&all->arena, name);
	t = arena_alloc(&all->arena, sizeof *t);
	*t = (struct target){ .hold = all->hold - 1,
		.dir = name.len > 0 ? &all->site->arts : &all->site->ctl,
		.name = name.len > 0 ? name.p : HISTORY_FILE };
	(void)table_add(&all->by_name, name, t);
	all->v =
	    mem_grow(all->v, all->count, &all->room, sizeof(struct target *));
	return all->v[all->count++] = t;
}

void
targets_promise(struct targets *all, const struct note *note)
{
	struct target *t = find(all, note->name);

	t->promised = note->offset + note->data.len;
	t->promised_hold = all->hold;
}

uint64_t
targets_promised(struct targets *all, const struct note *note)
{
	const struct target *t = find(all, note->name);

	return t->promised_hold == all->hold ? t->promised : 0;
}

struct target *
target_for(struct targets *all, const struct note *note, struct error *err)
{
	struct target *t = find(all, note->name);
	struct stat st;

	if (t->hold == all->hold)
		return t;
	if (dir_stat(t->dir, t->name, &st, err) == -1)
		return NULL;
	if (st.st_ino != t->inode && file_is_open(&t->file)) {
		file_drop(&t->file);
		all->open--;
	}
	t->ends_line &=
	    st.st_ino == t->inode && (uint64_t)st.st_size == t->size;
	t->inode = st.st_ino;
	t->size = (uint64_t)st.st_size;
	t->hold = all->hold;
	t->visits++;
	return t;
}

static int
open_target(struct targets *all, struct target *t, struct error *err)
{
	if (file_is_open(&t->file))
		return 0;
	if ((t->inode != 0 || all->flags == O_RDONLY ?
		    file_open(&t->file, t->dir, t->name, all->flags, err) :
		    file_create(&t->file, t->dir, t->name, all->flags, err)) ==
	    -1)
		return -1;
	all->open++;
	return 0;
}

/* Only files that are used often stay open, and only up to MOST_OPEN. */
static int
close_if_rare(struct targets *all, struct target *t, int result,
    struct error *err)
{
	if (result == 0 && t->visits > 2 && t->inode != 0 &&
	    all->open <= MOST_OPEN)
		return 0;
	all->open--;
	return file_close(&t->file, result, err);
}

ssize_t
target_read(struct targets *all, struct target *t, void *to, size_t len,
    uint64_t offset, struct error *err)
{
	ssize_t got;

	if (offset >= t->size)
		return 0;
	if (open_target(all, t, err) == -1)
		return -1;
	got = file_read_at(&t->file, to, len, offset, err);
	return close_if_rare(all, t, got == -1 ? -1 : 0, err) == -1 ? -1 : got;
}

int
target_write(struct targets *all, struct target *t, struct slice data,
    uint64_t offset, struct error *err)
{
	if (open_target(all, t, err) == -1 ||
	    close_if_rare(all, t, file_write_at(&t->file, data, offset, err),
		err) == -1)
		return -1;
	if (offset + data.len >= t->size) {
		t->size = offset + data.len;
		t->ends_line = slice_ends(data, "\n");
	}
	return 0;
}
