/*
 * store.c - opening the site's kind of store, and what reading any has in
 * common.
 *
 * A turn or a lock is only proof that the caller holds it, so it stops here.
 */
#include <stdlib.h>

#include "kind.h"
#include "news/base/mem.h"
#include "news/format/queueline.h"
#include "news/site/disks.h"

#define USUAL_BLOCK 4096
/* A link's share of overview, of history and of their indexes. */
#define USUAL_LINES 600

int
store_on_disk(const struct site *site, enum store_choice *choice,
    struct error *err)
{
	const int packs = packs_store.is_on_disk(site, err);

	*choice = packs == 1 ? STORE_PACKS : STORE_FILES;
	return packs == -1 ? -1 : 0;
}

/* The link that a queue's line names; its number is 0 if there is none. */
static struct link
queued_link(const struct store *s, struct slice line, struct link_name *n)
{
	struct link link;

	return link_name_parse(s->site->arts.path, slice_word(&line), n,
		   &link) ?
	    link :
	    (struct link){ .number = 0 };
}

struct store *
store_open(const struct site *site, enum store_use use, struct error *err)
{
	const struct store_kind *kind =
	    site->conf.store == STORE_PACKS ? &packs_store : &files_store;
	struct store *s = mem_alloc(1, kind->size);

	*s = (struct store){ .kind = kind, .site = site, .use = use };
	/* In newsconvert, overview is in the making. */
	s->trusting = site->converting;
	if (store_confirm(site, err) == 0 &&
	    (kind->open == NULL || kind->open(s, err) == 0))
		return s;
	store_close(s);
	return NULL;
}

void
store_close(struct store *s)
{
	if (s != NULL && s->kind->close != NULL)
		s->kind->close(s);
	free(s);
}

uint64_t
store_room_for(const struct site *site, uint64_t size, size_t links)
{
	if (site->conf.store == STORE_FILES)
		size = (size + USUAL_BLOCK - 1) / USUAL_BLOCK * USUAL_BLOCK;
	return size + links * USUAL_LINES;
}

void
store_trust_overview(struct store *s)
{
	s->trusting = true;
}

void
store_new_requests(struct store *s)
{
	s->requests++;
}

void
store_close_files(struct store *s)
{
	if (s->kind->close_files != NULL)
		s->kind->close_files(s);
}

void
store_vouch(struct store *s)
{
	if (s->unvouched != NULL)
		*s->unvouched = true;
	s->unvouched = NULL;
}

bool
store_was_vouched(const struct store *s)
{
	return s->vouched;
}

int
store_read(struct store *s, struct link link, size_t most, struct buf *text,
    struct error *err)
{
	struct stored unused;

	return store_examine(s, link, most, text, &unused, err);
}

int
store_read_any(struct store *s, struct slice links, size_t most,
    struct buf *text, struct error *err)
{
	struct histlink l;
	int result = FILE_ABSENT;

	while (result == FILE_ABSENT && histline_next(&links, &l))
		if (l.state == LINK_LIVE)
			result = store_read(s, l.link, most, text, err);
	return result;
}

int
store_stat(struct store *s, struct link link, struct stored *stored,
    struct error *err)
{
	return store_confirm_read(s, link, s->kind->stat(s, link, stored, err),
	    err);
}

int
store_examine(struct store *s, struct link link, size_t most, struct buf *text,
    struct stored *stored, struct error *err)
{
	return store_confirm_read(s, link,
	    s->kind->examine(s, link, most, text, stored, err), err);
}

int
store_read_queued(struct store *s, struct slice line, struct buf *text,
    struct error *err)
{
	const int result = s->kind->read_queued(s, line, text, err);
	struct link_name n;

	return result == 0 ?
	    0 :
	    store_confirm_read(s, queued_link(s, line, &n), result, err);
}

struct listing {
	overview_visit *visit;
	void *context;
	bool any;
};

static int
list_line(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	struct listing *l = context;

	l->any = true;
	return l->visit(l->context, number, fields, err);
}

/* A conversion may have taken any of a list, and a disk that is away all. */
static int
confirm_list(const struct store *s, bool any, struct error *err)
{
	if (s->use == STORE_CHECKING)
		return 0;
	if (!any && disks_check(s->site, err) == -1)
		return -1;
	return store_confirm(s->site, err);
}

int
store_overview(struct store *s, struct slice group, uint32_t first,
    uint32_t last, overview_visit *visit, void *context, struct error *err)
{
	struct listing l = { visit, context, false };

	if (s->kind->overview(s, group, first, last, list_line, &l, err) == -1)
		return -1;
	return confirm_list(s, l.any, err);
}

int
store_numbers(struct store *s, struct slice group, struct numbers *numbers,
    struct error *err)
{
	if (s->kind->numbers(s, group, numbers, err) == -1)
		return -1;
	return confirm_list(s, numbers->count > 0, err);
}

int
store_each_group(struct store *s, group_visit *visit, void *context,
    struct error *err)
{
	return s->kind->each_group(s, visit, context, err);
}

int
store_each_link(struct store *s, link_visit *visit, void *context,
    struct error *err)
{
	return s->kind->each_link(s, visit, context, err);
}

int
store_nearly_full(const struct store *s, bool *full, struct error *err)
{
	int result = disk_nearly_full(s->site, slice_of(s->kind->top), err);

	if (result == 0)
		result = disks_nearly_full(s->site, err);
	*full = result == 1;
	return result == -1 ? -1 : 0;
}

int
store_link_out(struct store *s, struct link link, const struct dir *d,
    const char *name, struct error *err)
{
	return s->kind->link_out == NULL ?
	    STORE_MUST_COPY :
	    s->kind->link_out(s, link, d, name, err);
}

int
store_open_file(struct store *s, struct slice name, const char *spare,
    struct article_file *f, struct error *err)
{
	struct link_name n;

	*f = (struct article_file){ 0 };
	return store_confirm_read(s, queued_link(s, name, &n),
	    s->kind->open_file(s, name, spare, f, err), err);
}

int
article_file_close(struct article_file *f, int result, struct error *err)
{
	struct error second;

	if (f->copied &&
	    dir_remove(NULL, f->file.path, result == -1 ? &second : err) == -1)
		result = -1;
	file_drop(&f->file);
	free(f->name);
	*f = (struct article_file){ 0 };
	return result;
}

int
store_make_group(struct store *s, struct slice group, struct error *err)
{
	return s->kind->make_group == NULL ? 0 :
					     s->kind->make_group(s, group, err);
}

int
store_retire_group(struct store *s, const struct turn *turn, struct slice group,
    struct error *err)
{
	(void)turn;
	return s->kind->retire_group(s, group, err);
}

const struct adding *
store_adding(const struct store *s)
{
	return s->kind->adding;
}

const struct removing *
store_removing(const struct store *s)
{
	return s->kind->removing;
}

const struct repairing *
store_repairing(const struct store *s)
{
	return s->kind->repairing;
}

int
store_dismantle(struct store *s, const struct turn *turn, struct error *err)
{
	(void)turn;
	return s->kind->dismantle(s, err);
}

bool
store_owns_name(struct slice parent, struct slice entry)
{
	return files_store.owns_name(parent, entry) ||
	    packs_store.owns_name(parent, entry);
}
