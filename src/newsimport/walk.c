/* walk.c - finding the files of a directory tree that may hold news. */
#include "walk.h"

#include <errno.h>

#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/stop.h"

/* A larger directory is taken this many names at a time, to bound memory. */
#define MOST_NAMES 100000

/* A directory that is being read, within those that lead to it. */
struct level {
	const struct level *parent;
	const char *path;
	struct stat st;
	struct names names;
	walk_visit *visit;
	void *context;
};

static int walk_level(struct level *l, struct error *err);

static bool
is_passed_over(const char *name)
{
	static const char *const others[] = { "in.coming", "out.going",
		"out.master", "lost+found" };

	for (size_t i = 0; i < COUNT_OF(others); i++)
		if (strcmp(name, others[i]) == 0)
			return true;
	return name[0] == '.';
}

static bool
is_within(const struct level *l, const struct stat *st)
{
	while (l != NULL &&
	    (l->st.st_dev != st->st_dev || l->st.st_ino != st->st_ino))
		l = l->parent;
	return l != NULL;
}

static int
compare_names(const void *left, const void *right)
{
	const char *a = *(char *const *)left, *b = *(char *const *)right;

	return strlen(a) != strlen(b) ? COMPARE(strlen(a), strlen(b)) :
					strcmp(a, b);
}

/* The longest path that the system takes bounds the recursion. */
/* NOLINTBEGIN(misc-no-recursion) */

static int
walk_entry(const struct level *l, const char *path, struct error *err)
{
	struct level below = { l, path, { 0 }, { 0 }, l->visit, l->context };

	if (stop_check(err) == -1)
		return -1;
	if (dir_stat(NULL, path, &below.st, err) == -1)
		return err->cause == ELOOP ?
		    l->visit(l->context, path, false, err) :
		    -1;
	if (!S_ISDIR(below.st.st_mode))
		return l->visit(l->context, path, S_ISREG(below.st.st_mode),
		    err);
	return is_within(l, &below.st) ? 0 : walk_level(&below, err);
}

/* Go through the names that have been gathered, and forget them. */
static int
walk_names(struct level *l, struct error *err)
{
	const char *slash = slice_ends(slice_of(l->path), "/") ? "" : "/";
	struct buf path = { 0 };
	int result = 0;

	mem_sort(l->names.v, l->names.count, sizeof *l->names.v, compare_names);
	for (size_t i = 0; i < l->names.count && result == 0; i++) {
		path.len = 0;
		buf_printf(&path, "%s%s%s", l->path, slash, l->names.v[i]);
		result = walk_entry(l, buf_string(&path), err);
	}
	buf_free(&path);
	names_free(&l->names);
	return result;
}

static int
gather_name(void *context, const char *entry, struct error *err)
{
	struct level *l = context;
	struct names *names = &l->names;

	if (is_passed_over(entry))
		return 0;
	names->v =
	    mem_grow(names->v, names->count, &names->room, sizeof *names->v);
	names->v[names->count++] = mem_string(slice_of(entry));
	return names->count < MOST_NAMES ? 0 : walk_names(l, err);
}

static int
walk_level(struct level *l, struct error *err)
{
	if (dir_each(NULL, l->path, gather_name, l, err) != -1)
		return walk_names(l, err);
	names_free(&l->names);
	return -1;
}

/* NOLINTEND(misc-no-recursion) */

int
walk_tree(const char *top, walk_visit *visit, void *context, struct error *err)
{
	struct level l = { .path = top, .visit = visit, .context = context };

	return dir_stat(NULL, top, &l.st, err) == -1 ? -1 : walk_level(&l, err);
}
