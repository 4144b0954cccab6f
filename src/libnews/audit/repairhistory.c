/*
 * repairlines.c - writing the history that agrees with the spool.
 *
 * A sound line is copied byte for byte.  Strays join the line of their ID, and
 * those that have none get new lines at the end.
 */
#include <time.h>

#include "auditing.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/format/date.h"
#include "news/history/history.h"
#include "news/history/newhistory.h"
#include "news/store/files/spool.h"

#define REJECTS_FORMAT "#tidings-rejects 1\n"

struct mending {
	struct audit *audit;
	struct rewrite *rewrite;
	size_t next_repeat;
	struct buf rejects; /* not yet written */
	bool rejected;

	/* The line in hand. */
	struct buf id, links, adopted, line;
	bool changed, ruined;
};

static int
flush_rejects(struct mending *m, struct error *err)
{
	const struct dir *ctl = &m->audit->site->ctl;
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
	const struct site *site = m->audit->site;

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

	if (a->print != b->print)
		return COMPARE(a->print, b->print);
	return a->shelf != b->shelf ? COMPARE(a->shelf, b->shelf) :
				      COMPARE(a->number, b->number);
}

/* The index of the first stray whose print is not below this one. */
static size_t
first_stray(const struct audit *a, uint32_t print)
{
	size_t low = 0, high = a->stray_count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (a->strays[middle].print < print)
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
	struct audit *a = m->audit;
	const uint32_t print = audit_print(a, id);

	for (size_t i = first_stray(a, print);
	     i < a->stray_count && a->strays[i].print == print; i++) {
		const struct shelf *shelf = a->shelves[a->strays[i].shelf];
		const struct link link = { shelf->name, a->strays[i].number };
		struct holding *h = shelf_find(shelf, link.number);
		struct sighting s;
		int result = h->state == HOLDING_STRAY ?
		    audit_read(a, link, &s, err) :
		    FILE_ABSENT;

		if (result == -1)
			return -1;
		if (result == 0 && msgid_equal(s.id, id)) {
			h->state = HOLDING_WRITTEN;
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
carry_link(struct mending *m, struct link link, uint32_t print)
{
	struct holding *h =
	    shelf_find(audit_shelf(m->audit, link.group), link.number);
	const enum holding_state state =
	    h != NULL && h->print == print ? h->state : HOLDING_ABSENT;

	m->changed |= state != HOLDING_WHOLE;
	m->ruined |= state == HOLDING_RUINED;
	if (state == HOLDING_WHOLE || state == HOLDING_RESIZED) {
		h->state = HOLDING_WRITTEN;
		add_link(&m->links, link, LINK_LIVE);
	} else if (state != HOLDING_WRITTEN) {
		add_link(&m->links, link, LINK_EXPIRED);
	}
}

/* Set m->links to the links that h should have. */
static int
mend_links(struct mending *m, const struct histline *h, struct error *err)
{
	const uint32_t print = audit_print(m->audit, h->id);
	struct slice rest = h->links;
	struct histlink l;

	m->links.len = m->adopted.len = 0;
	if (adopt(m, h->id, err) == -1)
		return -1;
	m->changed = m->adopted.len > 0;
	m->ruined = false;
	while (histline_next(&rest, &l))
		if (l.state == LINK_LIVE)
			carry_link(m, l.link, print);
		else if (!was_adopted(m, &l))
			add_link(&m->links, l.link, l.state);
	if (m->links.len > 0 && m->adopted.len > 0)
		buf_add_char(&m->links, ' ');
	buf_add(&m->links, buf_slice(&m->adopted));
	return 0;
}

/* Give h the size of its files; or none, if they differ. */
static int
measure(const struct site *site, struct histline *h, struct error *err)
{
	struct slice rest = h->links;
	struct histlink l;
	bool first = true;

	while (histline_next(&rest, &l)) {
		struct stat st;

		if (l.state != LINK_LIVE)
			continue;
		if (spool_stat(site, l.link, &st, err) == -1)
			return -1;
		h->size = first || h->size == (uint64_t)st.st_size ?
		    (uint64_t)st.st_size :
		    0;
		first = false;
	}
	return 0;
}

static int
write_line(struct mending *m, struct slice line, struct error *err)
{
	m->audit->tally.lines_written++;
	return rewrite_add(m->rewrite, line, err);
}

static int
write_entry(struct mending *m, struct histline *h, struct error *err)
{
	if (measure(m->audit->site, h, err) == -1)
		return -1;
	m->line.len = 0;
	histline_format(&m->line, h);
	return write_line(m, buf_slice(&m->line), err);
}

static int
mend_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct mending *m = context;
	struct audit *a = m->audit;
	struct histline h;

	progress_show("writing history", offset, a->length);
	if (m->next_repeat < a->repeat_count &&
	    a->repeats[m->next_repeat] == offset) {
		m->next_repeat++;
		return reject(m, line, err);
	}
	if (!histline_parse(line, &h))
		return reject(m, line, err);
	if (mend_links(m, &h, err) == -1)
		return -1;
	if (!m->changed)
		return write_line(m, line, err);
	h.links = buf_slice(&m->links);
	if (m->ruined && !histline_has(&h, LINK_LIVE) &&
	    !line_is_cancelled(&h)) {
		a->tally.forgotten++;
		return reject(m, line, err);
	}
	if (m->adopted.len > 0 && slice_is(h.note, NOTE_REFUSED))
		h.note.len = 0;
	return write_entry(m, &h, err);
}

/* The time at which its file was written stands for an article's arrival. */
static int
add_line(struct mending *m, struct link link, struct error *err)
{
	const int64_t now = time(NULL);
	struct histline h = { 0 };
	struct sighting s;
	struct stat st;
	int result = spool_stat(m->audit->site, link, &st, err);

	if (result == 0)
		result = audit_read(m->audit, link, &s, err);
	if (result != 0)
		return result;
	h.arrival = st.st_mtime >= 0 && st.st_mtime < now ? st.st_mtime : now;
	if (!date_parse_expires(s.article.value[HEADER_EXPIRES], s.article.date,
		&h.expires))
		h.expires = 0;
	else if (h.expires < 1)
		h.expires = 1;
	m->id.len = m->adopted.len = 0;
	buf_add(&m->id, s.id);
	h.id = buf_slice(&m->id);
	if (adopt(m, h.id, err) == -1)
		return -1;
	h.links = buf_slice(&m->adopted);
	return write_entry(m, &h, err);
}

static int
add_lines(struct mending *m, struct error *err)
{
	const struct audit *a = m->audit;

	for (size_t i = 0; i < a->shelf_count; i++) {
		const struct shelf *s = a->shelves[i];

		for (size_t k = 0; k < s->count; k++) {
			const struct link link = { s->name,
				s->holdings[k].number };

			if (s->holdings[k].state != HOLDING_STRAY)
				continue;
			progress_show("adopting articles", i, a->shelf_count);
			if (stop_check(err) == -1 ||
			    add_line(m, link, err) == -1)
				return -1;
		}
	}
	return 0;
}

int
repair_history(struct audit *a, struct error *err)
{
	struct mending m = { .audit = a,
		.rewrite = rewrite_begin(a->site, err) };
	int result = 0;

	mem_sort(a->strays, a->stray_count, sizeof *a->strays, compare_strays);
	if (m.rewrite == NULL ||
	    history_each(a->site, 0, a->length, mend_line, &m, err) == -1 ||
	    add_lines(&m, err) == -1 || sync_rejects(&m, err) == -1 ||
	    rewrite_prepare(m.rewrite, err) == -1 ||
	    rewrite_install(m.rewrite, a->length, err) == -1)
		result = -1;
	rewrite_free(m.rewrite);
	buf_free(&m.rejects);
	buf_free(&m.id);
	buf_free(&m.links);
	buf_free(&m.adopted);
	buf_free(&m.line);
	return result;
}
