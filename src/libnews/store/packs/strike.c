/* strike.c - striking out dead links, in the packs and in overview. */
#include "strike.h"

#include <stdlib.h>
#include <string.h>

#include "news/format/overline.h"

/* A pack is worth rewriting once one part in so many of it is dead. */
#define DEAD_ONE_IN 4
#define RUN_GAP 32

static bool
goes(const struct striking *m, struct link link)
{
	struct due_group *g = table_get(&m->due, link.group);

	return g != NULL && due_goes(g, link.number);
}

/*
 * A status that links share dies with the last of them.  Returns 1 if one of
 * them stays, 0 or -1.
 */
static int
any_stays(const struct striking *m, const struct record *r,
    struct record_link l, struct error *err)
{
	struct pool pool = { 0 };
	int result = pool_update(&pool, m->site, err) == -1 ? -1 : 0;

	do
		if (result == 0 && !goes(m, l.link))
			result =
			    shared_link_is_live(m->site, &pool, r, l.link, err);
	while (result == 0 && record_next_link(r, &l));
	pool_free(&pool);
	return result;
}

/* Overview may have led us to the wrong pack. */
static void
note_found(const struct striking *m, const struct record *r)
{
	for (struct record_link l = { 0 }; record_next_link(r, &l);) {
		struct due_group *g = table_get(&m->due, l.link.group);
		struct due_link *due =
		    g != NULL ? due_find(g, l.link.number) : NULL;

		if (due != NULL)
			due->found = true;
	}
}

/* In core.  Returns 1 if a status has changed, 0 or -1. */
static int
strike_record(const struct striking *m, struct pack *p, const struct record *r,
    struct error *err)
{
	struct record_link l = { 0 };
	bool changed = false;

	while (!l.shared && record_next_link(r, &l)) {
		int stays = 1;

		if (*l.status == STATUS_LIVE)
			stays = l.shared ? any_stays(m, r, l, err) :
					   !goes(m, l.link);
		if (stays == -1)
			return -1;
		if (!stays)
			p->text.p[l.status - p->text.p] = (char)m->status;
		changed |= !stays;
	}
	return changed;
}

static enum pack_status
status_for(const struct pack *p)
{
	size_t dead = 0;

	for (const struct record *r = p->records; r < p->records + p->count;
	     r++)
		if (record_is_live(r))
			continue;
		else if (slice_has(r->statuses, STATUS_CANCELLED))
			return PACK_TO_REWRITE;
		else
			dead += record_whole(r).len;
	if (dead == 0)
		return PACK_ALL_LIVE;
	return dead * DEAD_ONE_IN >= p->text.len ? PACK_TO_REWRITE :
						   PACK_SOME_DEAD;
}

static bool
has_live(const struct pack *p)
{
	for (size_t i = 0; i < p->count; i++)
		if (record_is_live(&p->records[i]))
			return true;
	return pack_is_damaged(p);
}

/* However these writes tear, each byte is as it was or is a status. */
static int
write_statuses(const struct site *site, struct pack *p, const bool *changed,
    struct error *err)
{
	struct pack_name n;
	struct file f;
	/*
	 * A killed run may have left a cold copy, which these would not reach.
	 */
	int result = pack_remove_cold(p, site, err);

	if (result == -1 ||
	    file_open(&f, &site->arts, pack_name(&n, p->id, false), O_WRONLY,
		err) == -1)
		return -1;
	p->text.p[p->records[0].statuses.p - 1 - p->text.p] =
	    (char)status_for(p);
	for (size_t i = 0; i < p->count && result != -1; i++) {
		const struct slice statuses = { p->records[i].statuses.p - 1,
			p->records[i].statuses.len + 1 };

		if (i == 0 || changed[i])
			result = file_write_at(&f, statuses,
			    (uint64_t)(statuses.p - p->text.p), err);
	}
	return file_close(&f, result == -1 ? -1 : 0, err);
}

int
strike_pack(const struct striking *m, uint64_t id, bool *to_sync,
    struct error *err)
{
	struct pack p = { 0 };
	int result = pack_load(&p, m->site, id, err);
	bool *changed = mem_alloc(p.count + 1, sizeof *changed), any = false;

	for (size_t i = 0; i < p.count && result != -1; i++) {
		note_found(m, &p.records[i]);
		result = strike_record(m, &p, &p.records[i], err);
		any |= changed[i] = result == 1;
	}
	if (result != -1)
		pack_log_damage(&p, m->site);
	/* The open pack is left for the tidying, which first closes it. */
	if (result != -1 && p.count > 0 &&
	    (p.cold ? any : id < m->last && !has_live(&p)))
		result = pack_rewrite(&p, m->site, 0, err);
	else if (result != -1 && p.count > 0 && (*to_sync = !p.cold))
		result = write_statuses(m->site, &p, changed, err);
	free(changed);
	pack_free(&p);
	return result == -1 ? -1 : 0;
}

/* However this write tears, a line that it has reached is due. */
static int
blank(const struct file *f, struct slice line, uint64_t offset,
    struct error *err)
{
	const size_t start = slice_find(line, '\t') + 1;
	const size_t len = start < line.len ? line.len - start - 1 : 0;
	char *spaces = memset(mem_alloc(len + 1, 1), ' ', len);
	const int result = file_write_at(f, (struct slice){ spaces, len },
	    offset + start, err);

	free(spaces);
	return result;
}

int
strike_pool(const struct striking *m, struct barrier *barrier,
    struct error *err)
{
	struct buf text = { 0 };
	struct file f;
	bool needed = m->status != STATUS_EXPIRED;
	int result =
	    file_open_optional(&f, &m->site->arts, POOL_FILE, O_RDWR, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	barrier_note(barrier, &m->site->arts, POOL_FILE, CHANGE_FILE);
	result = file_read_all(&f, &text, err);
	for (struct slice rest = buf_slice(&text);
	     rest.len > 0 && result == 0;) {
		struct slice line = slice_line(&rest);
		struct entry e;
		struct link link;

		needed |= slice_is(line, POOL_MOVED);
		link.group = slice_cut(&line, ' ');
		if (overline_number(line, &link.number) && goes(m, link))
			result =
			    blank(&f, line, (uint64_t)(line.p - text.p), err);
		else
			needed |= entry_parse(line, &e);
	}
	/* Or every reader would load the dead lines until a commit moves them.
	 */
	if (result == 0 && !needed)
		result = file_truncate(&f, 0, err);
	buf_free(&text);
	return file_close(&f, result, err);
}

int
due_each_run(const struct due_group *g,
    int (*visit)(void *context, uint32_t first, uint32_t last,
	struct error *err),
    void *context, struct error *err)
{
	for (size_t first = 0, end = 1; first < g->count; first = end++) {
		while (end < g->count &&
		    g->links[end].number - g->links[end - 1].number <= RUN_GAP)
			end++;
		if (visit(context, g->links[first].number,
			g->links[end - 1].number, err) == -1)
			return -1;
	}
	return 0;
}

struct blanking {
	struct due_group *due;
	struct file file;
};

static int
blank_if_due(void *context, uint32_t number, struct slice line, uint64_t offset,
    struct error *err)
{
	const struct blanking *b = context;

	return due_goes(b->due, number) ? blank(&b->file, line, offset, err) :
					  0;
}

static int
blank_run(void *context, uint32_t first, uint32_t last, struct error *err)
{
	struct blanking *b = context;

	return overfile_each(&b->file, first, last, blank_if_due, b, err);
}

int
strike_overview(const struct site *site, struct due_group *g,
    struct barrier *barrier, struct error *err)
{
	struct blanking b = { .due = g };
	struct overview_name n;
	/* A killed run's copy may have the lines too. */
	int result =
	    draft_remove(&site->arts, overview_file(site, &n, g->name), err);

	if (result != -1)
		result = file_open_optional(&b.file, &site->arts, n.text,
		    O_RDWR, err);
	if (result != 0)
		return result == -1 ? -1 : 0;
	barrier_note(barrier, &site->arts, n.text, CHANGE_FILE);
	return file_close(&b.file, due_each_run(g, blank_run, &b, err), err);
}
