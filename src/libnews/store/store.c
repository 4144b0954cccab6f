/*
 * store.c - passing each call to the site's kind of store.
 *
 * A turn or a lock is only proof that the caller holds it, so it stops here.
 */
#include <stdlib.h>

#include "kind.h"
#include "news/base/mem.h"
#include "news/format/queueline.h"
#include "news/site/disks.h"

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

static const struct adding *
adding(const struct addition *a)
{
	return a->store->kind->adding;
}

struct addition *
store_begin(struct store *s, const struct turn *turn,
    struct addition_options options, struct appends *appends,
    struct barrier *barrier)
{
	struct addition *a = mem_alloc(1, s->kind->adding->size);

	(void)turn;
	*a = (struct addition){ s, appends, barrier, options };
	adding(a)->begin(a);
	return a;
}

void
addition_follow(struct addition *a, struct slice name, uint64_t end)
{
	adding(a)->follow(a, name, end);
}

bool
addition_is_small(const struct addition *a)
{
	return adding(a)->is_large == NULL || !adding(a)->is_large(a);
}

void
addition_describe(struct addition *a, write_room *room, void *context)
{
	adding(a)->describe(a, room, context);
}

void
addition_free(struct addition *a)
{
	if (a != NULL)
		adding(a)->free(a);
	free(a);
}

int
addition_prepare_group(struct addition *a, struct slice group,
    struct error *err)
{
	return adding(a)->prepare_group(a, group, err);
}

int
addition_is_free(struct addition *a, struct link link, uint32_t held,
    struct error *err)
{
	return adding(a)->is_free(a, link, held, err);
}

void
addition_add(struct addition *a, const struct new_article *article)
{
	adding(a)->add(a, article);
}

size_t
addition_weight(const struct addition *a)
{
	return adding(a)->weight(a);
}

int
addition_prepare(struct addition *a, bool last, struct buf *notes,
    struct error *err)
{
	return adding(a)->prepare(a, last, notes, err);
}

int
addition_write(struct addition *a, bool last, struct error *err)
{
	return adding(a)->write(a, last, err);
}

int
addition_committed(struct addition *a, struct error *err)
{
	return adding(a)->committed != NULL ? adding(a)->committed(a, err) : 0;
}

int
store_undo_links(struct store *s, const struct turn *turn, struct slice group,
    uint32_t first, uint32_t last, struct barrier *barrier, struct error *err)
{
	(void)turn;
	return s->kind->adding->undo_links == NULL ?
	    0 :
	    s->kind->adding->undo_links(s, group, first, last, barrier, err);
}

int
store_undo(struct store *s, const struct turn *turn, struct slice note,
    struct barrier *barrier, struct error *err)
{
	(void)turn;
	if (s->kind->adding->undo != NULL)
		return s->kind->adding->undo(s, note, barrier, err);
	return error_set(err, ERROR_SYSTEM, "unknown note `%.*s'",
	    SLICE_ARGS(note));
}

int
store_detach(struct store *s, struct link link, struct error *err)
{
	const struct removing *removing = s->kind->removing;

	return removing->detach != NULL ? removing->detach(s, link, err) : 0;
}

struct store_removal *
store_removal_begin(struct store *s, const struct turn *turn,
    struct due_group *const *groups, size_t count, enum link_state state,
    struct error *err)
{
	struct store_removal *r = mem_alloc(1, s->kind->removing->size);

	s->first_put = turn->first_put;
	/* A search sorts the links, which threads must not be left to do. */
	for (size_t i = 0; i < count; i++)
		(void)due_find(groups[i], 0);
	*r = (struct store_removal){ s, groups, count, state };
	if (s->kind->removing->begin(r, err) == 0)
		return r;
	store_removal_free(r);
	return NULL;
}

int
store_remove(struct store_removal *r, const struct expire_lock *lock,
    struct error *err)
{
	(void)lock;
	return r->store->kind->removing->remove(r, err);
}

void
store_unlist(struct store_removal *r, const struct turn *turn, size_t i,
    struct barrier *barrier)
{
	(void)turn;
	r->store->kind->removing->unlist(r, i, barrier);
}

void
store_removal_free(struct store_removal *r)
{
	if (r != NULL)
		r->store->kind->removing->free(r);
	free(r);
}

int
store_seal(struct store *s, const struct turn *turn, struct tidy_rule rule,
    struct error *err)
{
	s->first_put = turn->first_put;
	return s->kind->seal == NULL ? 0 : s->kind->seal(s, rule, err);
}

int
store_tidy(struct store *s, const struct expire_lock *lock,
    struct tidy_rule rule, struct error *err)
{
	(void)lock;
	return s->kind->tidy == NULL ? 0 : s->kind->tidy(s, rule, err);
}

int
store_dismantle(struct store *s, const struct turn *turn, struct error *err)
{
	(void)turn;
	return s->kind->dismantle(s, err);
}

int
store_each_damage(struct store *s, damage_visit *visit, void *context,
    struct error *err)
{
	const struct repairing *r = s->kind->repairing;

	return r->each_damage == NULL ? 0 :
					r->each_damage(s, visit, context, err);
}

int
store_drop_damage(struct store *s, const struct turn *turn, struct error *err)
{
	const struct repairing *r = s->kind->repairing;

	(void)turn;
	return r->drop_damage == NULL ? 0 : r->drop_damage(s, err);
}

int
store_each_overline(struct store *s, struct slice group,
    int (*visit)(void *context, struct slice line, struct error *err),
    void *context, struct error *err)
{
	return s->kind->repairing->each_overline(s, group, visit, context, err);
}

void
store_overview_name(const struct store *s, struct slice group, struct buf *name)
{
	s->kind->repairing->overview_name(group, name);
}

int
store_rebuild_overviews(struct store *s, const struct turn *turn,
    const struct slice *groups, size_t count, struct error *err)
{
	(void)turn;
	/* It would know of no article, and leave the overviews empty. */
	if (s->use != STORE_CHECKING)
		error_fatal(
		    "overview is rebuilt through a store that is not checking");
	return s->kind->repairing->rebuild_overviews(s, groups, count, err);
}

int
store_replace(struct store *s, const struct turn *turn, struct link link,
    struct slice text, struct error *err)
{
	(void)turn;
	return s->kind->repairing->replace == NULL ?
	    0 :
	    s->kind->repairing->replace(s, link, text, err);
}

int
store_discard(struct store *s, const struct turn *turn,
    const struct link *links, size_t count, struct error *err)
{
	(void)turn;
	return s->kind->repairing->discard(s, links, count, err);
}

void
store_note(struct store *s, struct link link, bool there,
    struct barrier *barrier)
{
	s->kind->repairing->note(s, link, there, barrier);
}

bool
store_owns_name(struct slice parent, struct slice entry)
{
	return files_store.owns_name(parent, entry) ||
	    packs_store.owns_name(parent, entry);
}
