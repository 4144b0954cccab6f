/*
 * repairhistory.c - writing the history that agrees with the store.
 *
 * A sound line is copied byte for byte.  Strays join the line of their ID, and
 * those that have none get new lines at the end.
 */
#include <time.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/format/date.h"
#include "news/format/path.h"
#include "news/history/history.h"
#include "repair.h"

#define REJECTS_FORMAT "#tidings-rejects 1\n"

struct mending {
	struct inventory *inv;
	const struct checked_history *old;
	struct audit_tally *tally;
	struct newhistory *history;
	size_t next_repeat;
	struct buf rejects; /* not yet written */
	bool rejected;

	/* The line in hand. */
	struct buf id, links, adopted, line;
	bool changed, broken;
};

static int
flush_rejects(struct mending *m, struct error *err)
{
	const struct dir *ctl = &m->inv->site->ctl;
	const struct slice lines = buf_slice(&m->rejects);
	struct stat st;

	m->rejects.len = 0;
	if (dir_stat(ctl, AUDIT_REJECTS, &st, err) == -1 ||
	    (st.st_size == 0 &&
		file_append(ctl, AUDIT_REJECTS, slice_of(REJECTS_FORMAT), "\n",
		    err) == -1))
		return -1;
	return file_append(ctl, AUDIT_REJECTS, lines, "\n", err);
}

static int
reject(struct mending *m, struct slice line, struct error *err)
{
	m->rejected = true;
	buf_add(&m->rejects, line);
	if (!slice_ends(line, "\n"))
		buf_add_char(&m->rejects, '\n');
	return m->rejects.len < 256 * KIB ? 0 : flush_rejects(m, err);
}

static int
sync_rejects(struct mending *m, struct error *err)
{
	const struct site *site = m->inv->site;

	if (!m->rejected)
		return 0;
	if (flush_rejects(m, err) == -1)
		return -1;
	return site_sync(site, &site->ctl, AUDIT_REJECTS, CHANGE_FILE, err);
}

static void
add_link(struct buf *links, struct link link, enum link_state state)
{
	size_t start;

	if (links->len > 0)
		buf_add_char(links, ' ');
	start = links->len;
	link_format(links, link, '/');
	if (state != LINK_LIVE)
		links->p[start] = (char)state;
}

static int
compare_strays(const void *left, const void *right)
{
	const struct stray *a = left, *b = right;

	if (a->id_hash != b->id_hash)
		return COMPARE(a->id_hash, b->id_hash);
	return a->group != b->group ? COMPARE(a->group, b->group) :
				      COMPARE(a->number, b->number);
}

/* The index of the first stray whose id_hash is not below this one. */
static size_t
first_stray(const struct inventory *inv, uint32_t id_hash)
{
	size_t low = 0, high = inv->stray_count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (inv->strays[middle].id_hash < id_hash)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Add to m->adopted each stray that has this ID and no line yet. */
static int
adopt(struct mending *m, struct slice id, struct error *err)
{
	struct inventory *inv = m->inv;
	const uint32_t id_hash = inventory_hash(inv, id);

	for (size_t i = first_stray(inv, id_hash);
	     i < inv->stray_count && inv->strays[i].id_hash == id_hash; i++) {
		const struct held_group *group =
		    inv->groups[inv->strays[i].group];
		const struct link link = { group->name, inv->strays[i].number };
		struct held *h = held_find(group, link.number);
		struct header_read s;
		int result = h->state == HELD_STRAY ?
		    inventory_read(inv, link, &s, err) :
		    FILE_ABSENT;

		if (result == -1)
			return -1;
		if (result == 0 && msgid_equal(s.id, id)) {
			h->state = HELD_WRITTEN;
			add_link(&m->adopted, link, LINK_LIVE);
		}
	}
	return 0;
}

static bool
was_adopted(const struct mending *m, const struct histlink *dead)
{
	struct slice rest = buf_slice(&m->adopted);
	struct histlink l;

	while (histline_next(&rest, &l))
		if (histlink_is(dead, l.link))
			return true;
	return false;
}

/* Add a live link to m->links as what it has turned out to be. */
static void
carry_link(struct mending *m, struct link link, uint32_t id_hash)
{
	struct held *h =
	    held_find(inventory_group(m->inv, link.group), link.number);
	const enum held_state state =
	    h != NULL && h->id_hash == id_hash ? h->state : HELD_ABSENT;

	m->changed |= state != HELD_WHOLE;
	m->broken |= state == HELD_BROKEN || (h == NULL && m->inv->damaged);
	if (state == HELD_WHOLE || state == HELD_RESIZED) {
		h->state = HELD_WRITTEN;
		add_link(&m->links, link, LINK_LIVE);
	} else if (state != HELD_WRITTEN) {
		add_link(&m->links, link, LINK_EXPIRED);
	}
}

/* Set m->links to the links that h should have. */
static int
mend_links(struct mending *m, const struct histline *h, struct error *err)
{
	const uint32_t id_hash = inventory_hash(m->inv, h->id);
	struct slice rest = h->links;
	struct histlink l;

	m->links.len = m->adopted.len = 0;
	if (adopt(m, h->id, err) == -1)
		return -1;
	m->changed = m->adopted.len > 0;
	m->broken = false;
	while (histline_next(&rest, &l))
		if (l.state == LINK_LIVE)
			carry_link(m, l.link, id_hash);
		else if (!was_adopted(m, &l))
			add_link(&m->links, l.link, l.state);
	if (m->links.len > 0 && m->adopted.len > 0)
		buf_add_char(&m->links, ' ');
	buf_add(&m->links, buf_slice(&m->adopted));
	return 0;
}

/* Give h the size of its files; or none, if they differ. */
static int
measure(struct store *store, struct histline *h, struct error *err)
{
	struct slice rest = h->links;
	struct histlink l;
	bool first = true;

	while (histline_next(&rest, &l)) {
		struct stored stored = { 0 };

		if (l.state != LINK_LIVE)
			continue;
		if (store_stat(store, l.link, &stored, err) == -1)
			return -1;
		h->size = first || h->size == stored.size ? stored.size : 0;
		first = false;
	}
	return 0;
}

static int
write_line(struct mending *m, struct slice line, struct error *err)
{
	m->tally->lines_written++;
	return newhistory_add(m->history, line, err);
}

static int
write_entry(struct mending *m, struct histline *h, struct error *err)
{
	if (measure(m->inv->store, h, err) == -1)
		return -1;
	m->line.len = 0;
	histline_format(&m->line, h);
	return write_line(m, buf_slice(&m->line), err);
}

static int
mend_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct mending *m = context;
	struct histline h;

	progress_show("writing history", offset, m->old->length);
	if (m->next_repeat < m->old->repeat_count &&
	    m->old->repeats[m->next_repeat] == offset) {
		m->next_repeat++;
		return reject(m, line, err);
	}
	if (!histline_parse(line, &h))
		return histline_is_replaced(line) ? 0 : reject(m, line, err);
	if (mend_links(m, &h, err) == -1)
		return -1;
	if (!m->changed)
		return write_line(m, line, err);
	h.links = buf_slice(&m->links);
	if (m->broken && !histline_has(&h, LINK_LIVE) &&
	    !histline_is_cancelled(&h)) {
		m->tally->forgotten++;
		return reject(m, line, err);
	}
	if (m->adopted.len > 0 && slice_is(h.note, NOTE_REFUSED))
		h.note.len = 0;
	return write_entry(m, &h, err);
}

/*
 * With its line lost, nothing says that an article was imported.  But news
 * seldom takes a month, and it either was posted here or has passed other
 * sites.
 */
static bool
seems_imported(const struct article *a, int64_t arrival)
{
	struct slice path = a->value[HEADER_PATH], site;

	(void)slice_cut(&path, '!');
	return a->date < arrival - 30 * DAY ||
	    (!slice_starts(path, ".POSTED") && !path_next(&path, &site));
}

static int
add_line(struct mending *m, struct link link, struct error *err)
{
	const int64_t now = time(NULL);
	struct histline h = { 0 };
	struct header_read s;
	const int result = inventory_read(m->inv, link, &s, err);

	if (result != 0)
		return result;
	h.arrival = s.arrival >= 0 && s.arrival < now ? s.arrival : now;
	h.expires = article_expires(&s.article);
	if (seems_imported(&s.article, h.arrival))
		h.note = slice_of(NOTE_UNFED);
	m->id.len = m->adopted.len = 0;
	buf_add(&m->id, s.id);
	h.id = buf_slice(&m->id);
	if (adopt(m, h.id, err) == -1)
		return -1;
	h.links = buf_slice(&m->adopted);
	return write_entry(m, &h, err);
}

static int
add_stray(void *context, struct link link, struct error *err)
{
	struct mending *m = context;
	const struct held *h =
	    held_find(inventory_group(m->inv, link.group), link.number);

	if (h == NULL || h->state != HELD_STRAY)
		return 0;
	progress_show("adopting articles", m->tally->lines_written, 0);
	return stop_check(err) == -1 ? -1 : add_line(m, link, err);
}

struct newhistory *
repair_draft_history(const struct repair *r, struct error *err)
{
	struct inventory *inv = r->inv;
	const uint64_t length = r->history->length;
	struct mending m = { .inv = inv,
		.old = r->history,
		.tally = r->tally,
		.history = newhistory_begin(r->lock, err) };

	mem_sort(inv->strays, inv->stray_count, sizeof *inv->strays,
	    compare_strays);
	if (m.history == NULL ||
	    history_each(inv->site, 0, length, mend_line, &m, err) == -1 ||
	    (inv->stray_count > 0 &&
		store_each_link(inv->store, add_stray, &m, err) == -1) ||
	    sync_rejects(&m, err) == -1 ||
	    newhistory_prepare(m.history, err) == -1) {
		newhistory_free(m.history);
		m.history = NULL;
	}
	buf_free(&m.rejects);
	buf_free(&m.id);
	buf_free(&m.links);
	buf_free(&m.adopted);
	buf_free(&m.line);
	return m.history;
}
