/* archive.c - copying articles out of the store before they expire. */
#include "archive.h"

#include <errno.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/format/queueline.h"
#include "news/site/escapes.h"

/* One rule's archive. */
struct archive {
	struct store *store;
	const struct rules *rules;
	const struct rule *rule;
	struct dir dir;
	struct barrier *barrier;
	struct buf name, article, found;
	uint64_t done, held;
};

static int
write_copy(struct archive *a, int flags, struct error *err)
{
	struct error ignored; /* the next run finishes what is left */
	struct file f;

	if (file_create(&f, &a->dir, a->name.p, O_WRONLY | flags, err) == -1)
		return -1;
	if (file_close(&f, file_write(&f, buf_slice(&a->article), err), err) ==
	    0)
		return 0;
	if (flags & O_EXCL)
		(void)dir_remove(&a->dir, a->name.p, &ignored);
	return -1;
}

/* Archive a link as a->name.  Returns 1, 0 if that name is another's, or -1. */
static int
place(struct archive *a, struct link link, uint64_t size, struct error *err)
{
	int result = store_link_out(a->store, link, &a->dir, a->name.p, err);
	struct stat st;

	if (result == 0)
		return 1;
	if ((result == -1 && err->cause != EEXIST) ||
	    (result = dir_stat(&a->dir, a->name.p, &st, err)) == -1)
		return -1;
	if (result == 0 &&
	    (!S_ISREG(st.st_mode) || (uint64_t)st.st_size > size))
		return 0;
	a->found.len = 0;
	result = store_read(a->store, link, SIZE_MAX, &a->article, err);
	if (result != 0)
		return result == FILE_ABSENT ? 1 : -1;
	if ((result = file_load(&a->dir, a->name.p, &a->found, err)) == -1)
		return -1;
	/*
	 * A crash may have left all of this article there, or the start of it.
	 */
	if (!slice_equal(buf_slice(&a->found),
		slice_head(buf_slice(&a->article), a->found.len)))
		return 0;
	/*
	 * Even if it is whole: its sync may have failed, and only the cache has
	 * it.
	 */
	if (write_copy(a, result == FILE_ABSENT ? O_EXCL : 0, err) == -1)
		return -1;
	return 1;
}

/* Nothing in an archive is overwritten: a second 7 becomes 7.1. */
static int
archive_link(struct archive *a, struct link link, struct error *err)
{
	struct link_name n;
	struct stored stored;
	int result;

	progress_show("archiving", a->done++, 0);
	if ((result = stop_check(err)) != 0 ||
	    (result = store_stat(a->store, link, &stored, err)) != 0)
		return result == -1 ? -1 : 0;
	for (unsigned other = 0; result == 0; other++) {
		a->name.len = 0;
		if (a->rule->archiving == ARCHIVE_TREE)
			buf_add(&a->name,
			    escape_name(a->rules->site,
				slice_of(link_name(&n, link)), &n));
		else
			buf_add_number(&a->name, link.number);
		if (other > 0)
			buf_printf(&a->name, ".%u", other);
		(void)buf_string(&a->name);
		result = place(a, link, stored.size, err);
	}
	if (result == -1)
		return -1;
	barrier_note(a->barrier, &a->dir, a->name.p, CHANGE_NEW_FILE);
	return 0;
}

/* The spool may lie below the archive, or a link there may lead into it. */
static int
check_place(struct archive *a, struct slice group, struct error *err)
{
	struct link_name n;
	int result;

	if (a->rule->archiving != ARCHIVE_TREE)
		return 0;
	result = spool_dirs_cover(&a->rules->spool, &a->dir,
	    escape_name(a->rules->site,
		slice_of(group_file_name(&n, group, NULL)), &n)
		.p,
	    err);
	if (result == 1)
		return error_set(err, ERROR_SETTINGS,
		    "%s/%s is in the spool; archive somewhere else",
		    a->dir.path, n.text);
	return result;
}

/*
 * Archive the rule's due links if `usable', and hold back those that are not.
 */
static int
each_link(struct archive *a, struct removal *due, bool usable,
    struct error *err)
{
	int result = 0;

	for (size_t i = 0; i < due->group_count; i++) {
		struct due_group *g = due->groups[i];
		struct error later;
		bool safe;

		if (rules_known(a->rules, g->name) != a->rule)
			continue;
		safe = usable &&
		    check_place(a, g->name, result == 0 ? err : &later) == 0;
		for (struct due_link *l = g->links; l < g->links + g->count;
		     l++) {
			const struct link link = { g->name, l->number };

			if (l->spared ||
			    (safe &&
				archive_link(a, link,
				    result == 0 ? err : &later) == 0))
				continue;
			l->spared = true;
			a->held++;
			result = -1;
		}
	}
	return result;
}

int
archive_due(struct store *store, const struct rules *rules,
    const struct rule *rule, struct removal *due, uint64_t *held,
    struct error *err)
{
	struct archive a = { .store = store,
		.rules = rules,
		.rule = rule,
		.barrier = site_barrier(rules->site) };
	/* Never made: it is missing when its disk is not mounted. */
	const bool open =
	    dir_open(&a.dir, NULL, rules_archive(rules, rule), err) == 0;
	int result = each_link(&a, due, open, err);

	if (barrier_wait(a.barrier, err) == -1)
		result = each_link(&a, due, false, err);
	*held += a.held;
	barrier_free(a.barrier);
	dir_close(&a.dir);
	buf_free(&a.name);
	buf_free(&a.article);
	buf_free(&a.found);
	return result;
}
