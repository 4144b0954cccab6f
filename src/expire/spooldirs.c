/* spooldirs.c - whether a name leads into the spool. */
#include "spooldirs.h"

#include <string.h>

struct identity {
	uint64_t device, inode;
};

struct walk {
	struct spool_dirs *found;
	const struct dir *arts;
	struct buf name; /* of the directory in hand */
};

static struct slice
key_of(const struct stat *st, struct identity *id)
{
	*id = (struct identity){ (uint64_t)st->st_dev, (uint64_t)st->st_ino };
	return (struct slice){ (const char *)id, sizeof *id };
}

/* What we cannot reach, a repair cannot either. */
static int
enter(void *context, const char *entry, struct error *err)
{
	struct walk *w = context;
	struct spool_dirs *s = w->found;
	const size_t parent = w->name.len;
	struct identity id;
	struct stat st;
	uint64_t number;

	/* Nearly every name is an article's, and not worth a stat. */
	if (slice_number(slice_of(entry), UINT64_MAX, &number))
		return 0;
	buf_printf(&w->name, "%s/", entry);
	if (fstatat(w->arts->fd, buf_string(&w->name), &st, 0) == 0 &&
	    S_ISDIR(st.st_mode) &&
	    table_add(&s->by_inode, arena_copy(&s->arena, key_of(&st, &id)),
		s) == NULL) {
		const char *name = arena_copy(&s->arena, buf_slice(&w->name)).p;

		if (dir_each(w->arts, name, enter, w, err) == -1 &&
		    err->cause != EACCES)
			return -1;
	}
	w->name.len = parent;
	return 0;
}

int
spool_dirs_find(struct spool_dirs *s, const struct dir *arts, struct error *err)
{
	struct walk w = { .found = s, .arts = arts };
	const int result = s->by_inode.count == 0 ? enter(&w, ".", err) : 0;

	buf_free(&w.name);
	return result;
}

int
spool_dirs_cover(const struct spool_dirs *s, const struct dir *d,
    const char *name, struct error *err)
{
	struct stat st, below = { 0 };
	struct buf path = { 0 };
	struct identity id;
	const char *slash;
	int result;

	buf_add_string(&path, name);
	while ((result = dir_stat(d, buf_string(&path), &st, err)) ==
		FILE_ABSENT &&
	    (slash = strrchr(path.p, '/')) != NULL)
		path.len = (size_t)(slash - path.p);
	/* Climb to the root, which is its own parent. */
	while (result == 0 && S_ISDIR(st.st_mode) &&
	    table_get(&s->by_inode, key_of(&st, &id)) == NULL &&
	    (st.st_dev != below.st_dev || st.st_ino != below.st_ino)) {
		below = st;
		buf_add_string(&path, "/..");
		result = dir_stat(d, buf_string(&path), &st, err);
	}
	buf_free(&path);
	if (result == -1)
		return err->cause == EACCES ? 0 : -1;
	return result == 0 && table_get(&s->by_inode, key_of(&st, &id)) != NULL;
}

void
spool_dirs_free(struct spool_dirs *s)
{
	table_free(&s->by_inode);
	arena_free(&s->arena);
}
