/* walk.c - finding the files of a directory tree that may hold news. */
#include "source.h"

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
	const struct walk *walk;
	bool of_maildir; /* it is the cur or new of one */
};

static int walk_level(struct level *l, struct error *err);

static bool
is_maildir(const char *path)
{
	struct buf cur = { 0 };
	struct stat st;
	bool found;

	buf_printf(&cur, "%s/cur", path);
	found = stat(buf_string(&cur), &st) == 0 && S_ISDIR(st.st_mode);
	buf_free(&cur);
	return found;
}

static bool
is_passed_over(const struct level *l, const char *name, const char *path)
{
	static const char *const others[] = { "in.coming", "out.going",
		"out.master", "lost+found" };

	for (size_t i = 0; i < COUNT_OF(others); i++)
		if (strcmp(name, others[i]) == 0)
			return true;
	if (strcmp(name, "tmp") == 0)
		return is_maildir(l->path);
	return name[0] == '.' && !is_maildir(path);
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
walk_entry(const struct level *l, const char *name, const char *path,
    struct error *err)
{
	const struct walk *w = l->walk;
	struct level below = { .parent = l, .path = path, .walk = w };
	enum walk_find what = WALK_SPECIAL;
	uint64_t number;

	if (stop_check(err) == -1)
		return -1;
	if (is_passed_over(l, name, path) ||
	    (!w->follow_links && lstat(path, &below.st) == 0 &&
		S_ISLNK(below.st.st_mode)))
		return w->visit(w->context, path, WALK_PASSED_OVER, err);
	if (dir_stat(NULL, path, &below.st, err) == -1)
		return err->cause == ELOOP ?
		    w->visit(w->context, path, WALK_SPECIAL, err) :
		    -1;
	if (S_ISDIR(below.st.st_mode)) {
		below.of_maildir =
		    (strcmp(name, "cur") == 0 || strcmp(name, "new") == 0) &&
		    is_maildir(l->path);
		return is_within(l, &below.st) ? 0 : walk_level(&below, err);
	}
	if (S_ISREG(below.st.st_mode))
		what = l->of_maildir ||
			slice_number(slice_of(name), UINT64_MAX, &number) ?
		    WALK_SINGLE :
		    WALK_FILE;
	return w->visit(w->context, path, what, err);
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
		result = walk_entry(l, l->names.v[i], buf_string(&path), err);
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

	names_add(names, mem_string(slice_of(entry)));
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
walk_tree(const char *top, const struct walk *walk, struct error *err)
{
	struct level l = { .path = top, .walk = walk };

	return dir_stat(NULL, top, &l.st, err) == -1 ? -1 : walk_level(&l, err);
}
