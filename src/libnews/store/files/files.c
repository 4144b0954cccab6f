/* files.c - the store that has a file for each article, as C News had. */
#include "files.h"

#include <errno.h>
#include <stdlib.h>

#include "../overfile.h"
#include "news/base/mem.h"
#include "news/base/stream.h"
#include "overview.h"
#include "spool.h"

#define TABS_BEFORE_SIZE 6

struct listing {
	overview_visit *visit;
	void *context;
};

static int
list_line(void *context, uint32_t number, struct slice line, uint64_t offset,
    struct error *err)
{
	const struct listing *l = context;

	(void)offset;
	return l->visit(l->context, number,
	    slice_from(line, slice_find(line, '\t')), err);
}

static int
overview(struct store *s, struct slice group, uint32_t first, uint32_t last,
    overview_visit *visit, void *context, struct error *err)
{
	struct link_name n;
	struct file f;
	int result = file_open_optional(&f, &s->site->arts,
	    overview_name(s->site, &n, group), O_RDONLY, err);

	if (result == 0)
		result = overfile_each(&f, first, last, list_line,
		    &(struct listing){ visit, context }, err);
	file_drop(&f);
	return result == -1 && err->cause != ENAMETOOLONG ? -1 : 0;
}

static int
note_size(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	(void)number;
	(void)err;
	for (int i = 0; i < TABS_BEFORE_SIZE; i++)
		(void)slice_cut(&fields, '\t');
	(void)slice_number(slice_cut(&fields, '\t'), UINT64_MAX, context);
	return STORE_STOP;
}

/* For a file that seems too short: it is damage if overview agrees. */
static int
check_size(struct store *s, struct link link, uint64_t size, struct error *err)
{
	struct link_name n;
	uint64_t listed = 0;

	if (overview(s, link.group, link.number, link.number, note_size,
		&listed, err) == -1)
		return -1;
	if (size >= listed)
		return 0;
	/* Of an empty file there is nothing to keep. */
	if (size == 0) {
		if (store_first_damage(s))
			store_log_damage(s->site, "%s/%s is empty",
			    s->site->arts.path, spool_name(s->site, &n, link));
		return 0;
	}
	error_set(err, ERROR_SYSTEM, "%s/%s is cut off", s->site->arts.path,
	    spool_name(s->site, &n, link));
	err->cause = STORE_DAMAGED;
	return -1;
}

static int
examine(struct store *s, struct link link, size_t most, struct buf *text,
    struct stored *stored, struct error *err)
{
	struct link_name n;
	const int result = spool_load(s->site,
	    slice_of(spool_name(s->site, &n, link)), most, text, stored, err);

	return result == 0 && stored->size == 0 && s->trusting ?
	    check_size(s, link, 0, err) :
	    result;
}

static int
stat_link(struct store *s, struct link link, struct stored *stored,
    struct error *err)
{
	struct stat st = { 0 };
	const int result = spool_stat(s->site, link, &st, err);

	*stored = (struct stored){ (uint64_t)st.st_size, st.st_mtime };
	return result == -1 && err->cause == ENAMETOOLONG ? FILE_ABSENT :
							    result;
}

/*
 * The size on a queue's line is nearly always right, and then one read both
 * fetches the article and proves it.
 */
static int
read_queued(struct store *s, struct slice line, struct buf *text,
    struct error *err)
{
	const struct slice name = slice_word(&line);
	struct stored stored;
	struct link_name n;
	struct link link;
	uint64_t size;
	int result;

	if (!slice_number(slice_word(&line), UINT64_MAX, &size))
		size = 1;
	else if (size <= MIB &&
	    spool_load_exactly(s->site, name, (size_t)size, text))
		return 0;
	result = spool_load(s->site, name, SIZE_MAX, text, &stored, err);
	if (result == 0 && stored.size < size &&
	    link_name_parse(s->site->arts.path, name, &n, &link))
		result = check_size(s, link, stored.size, err);
	return result;
}

static int
numbers(struct store *s, struct slice group, struct numbers *found,
    struct error *err)
{
	return spool_numbers(s->site, group, found, err);
}

static int
each_group(struct store *s, group_visit *visit, void *context,
    struct error *err)
{
	return spool_each_group(s->site, visit, context, err);
}

struct link_walk {
	const struct site *site;
	link_visit *visit;
	void *context;
	struct numbers numbers;
};

static int
visit_links(void *context, struct slice group, struct error *err)
{
	struct link_walk *w = context;
	int result = spool_numbers(w->site, group, &w->numbers, err);

	for (size_t i = 0; i < w->numbers.count && result != -1; i++)
		result = w->visit(w->context,
		    (struct link){ group, w->numbers.v[i] }, err);
	return result;
}

static int
each_link(struct store *s, link_visit *visit, void *context, struct error *err)
{
	struct link_walk w = { s->site, visit, context, { 0 } };
	const int result = spool_each_group(s->site, visit_links, &w, err);

	free(w.numbers.v);
	return result;
}

static int
link_out(struct store *s, struct link link, const struct dir *d,
    const char *name, struct error *err)
{
	return spool_link_out(s->site, link, d, name, err);
}

static int
open_file(struct store *s, struct slice name, const char *spare,
    struct article_file *f, struct error *err)
{
	struct stored unused;
	struct link_name n;

	(void)spare;
	f->name =
	    mem_string(s->site->escaped ? spool_queued_name(s->site, &n, name) :
					  name);
	return spool_open(s->site, name, &f->file, &unused, err);
}

static int
make_group(struct store *s, struct slice group, struct error *err)
{
	const int result = spool_make_group(s->site, group, err);

	/* Escapes can make a fit name too long; its articles will be told so.
	 */
	return result == -1 && err->cause != ENAMETOOLONG ? -1 : 0;
}

static int
each_overline(struct store *s, struct slice group,
    int (*visit)(void *context, struct slice line, struct error *err),
    void *context, struct error *err)
{
	struct link_name n;
	const int result = file_each_line(&s->site->arts,
	    overview_name(s->site, &n, group), visit, context, err);

	/* History may name a group that could have no directory. */
	return result == -1 && err->cause != ENAMETOOLONG ? -1 : 0;
}

static void
add_overview_name(const struct store *s, struct slice group, struct buf *name)
{
	struct link_name n;

	buf_add_string(name, overview_name(s->site, &n, group));
}

static int
replace(struct store *s, struct link link, struct slice text, struct error *err)
{
	struct link_name n;

	return file_replace(&s->site->arts, spool_name(s->site, &n, link), text,
	    err);
}

static void
note(struct store *s, struct link link, bool there, struct barrier *barrier)
{
	spool_note(s->site, barrier, link,
	    there ? CHANGE_NEW_FILE : CHANGE_NAME);
}

static int
discard(struct store *s, const struct link *links, size_t count,
    struct error *err)
{
	struct barrier *barrier = site_barrier(s->site);
	int result = 0;

	for (size_t i = 0; i < count && result != -1; i++) {
		note(s, links[i], false, barrier);
		result = spool_remove(s->site, links[i], err);
	}
	if (result != -1)
		result = barrier_wait(barrier, err);
	barrier_free(barrier);
	return result;
}

static int
stop_at_article(void *context, struct link link, struct error *err)
{
	(void)link;
	(void)err;
	*(bool *)context = true;
	return -1;
}

static int
is_on_disk(const struct site *site, struct error *err)
{
	struct store s = { .kind = &files_store, .site = site };
	bool found = false;
	const int result = each_link(&s, stop_at_article, &found, err);

	return found ? 1 : result;
}

static int
add_name(void *context, struct slice group, struct error *err)
{
	(void)err;
	names_add(context, mem_string(group));
	return 0;
}

/* A directory is found before those in it, and has to go after them. */
static int
dismantle(struct store *s, struct error *err)
{
	struct barrier *barrier = site_barrier(s->site);
	struct names groups = { 0 };
	int result = each_group(s, add_name, &groups, err);

	for (size_t i = groups.count; i-- > 0 && result != -1;) {
		note(s, (struct link){ slice_of(groups.v[i]), 1 }, false,
		    barrier);
		result = overview_retire(s, slice_of(groups.v[i]), err);
	}
	if (result != -1)
		result = barrier_wait(barrier, err);
	barrier_free(barrier);
	names_free(&groups);
	return result;
}

static const struct repairing repairing = {
	.each_overline = each_overline,
	.overview_name = add_overview_name,
	.rebuild_overviews = overview_rebuild,
	.replace = replace,
	.discard = discard,
	.note = note,
};

static bool
owns_name(struct slice parent, struct slice entry)
{
	uint64_t number;

	(void)parent;
	return slice_is(entry, OVERVIEW_FILE) ||
	    slice_number(entry, NUMBER_MAX, &number);
}

const struct store_kind files_store = {
	.size = sizeof(struct store),
	.top = ".",
	.owns_name = owns_name,
	.is_on_disk = is_on_disk,
	.dismantle = dismantle,
	.examine = examine,
	.stat = stat_link,
	.read_queued = read_queued,
	.overview = overview,
	.numbers = numbers,
	.each_group = each_group,
	.each_link = each_link,
	.link_out = link_out,
	.open_file = open_file,
	.make_group = make_group,
	.retire_group = overview_retire,
	.adding = &files_adding,
	.removing = &files_removing,
	.repairing = &repairing,
};
