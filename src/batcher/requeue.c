/* requeue.c - dropping a feed's queue, and filling it again from history. */
#include <inttypes.h>
#include <string.h>

#include "batcher.h"
#include "news/base/progress.h"
#include "news/commit/turn.h"
#include "news/feed/route.h"
#include "news/history/history.h"
#include "news/removal/cancel.h"
#include "news/site/clock.h"
#include "news/site/lock.h"
#include "news/store/store.h"

/* Enough of nearly any article to have its whole header. */
#define HEAD_GUESS (16 * KIB)
/* Lines are added this much at a time, each lot in a turn of its own. */
#define LOT MIB

static int
drop_queue(struct site *site, const char *name, uint64_t *lines,
    struct error *err)
{
	struct slice line;
	struct queue q;
	int result = queue_open(&q, site, name, true, err);

	while (result == 0 && (result = queue_claim(&q, err)) == 1) {
		while ((result = stream_line(&q.lines, &line, err)) == 1)
			++*lines;
		if (result == 0)
			result = queue_advance(&q, q.lines.offset, err);
	}
	return queue_close(&q, result, err);
}

int
drop_queues(struct site *site, const char *feed, uint64_t *lines,
    struct error *err)
{
	struct queue_list queues;
	int result = queue_list(site, &queues, err);
	bool known = false;

	for (size_t i = 0; i < queues.count && result != -1; i++) {
		if (strcmp(queues.v[i].feed, feed) != 0)
			continue;
		known = true;
		if ((result = queue_has_work(site, queues.v[i].name, err)) == 1)
			result = drop_queue(site, queues.v[i].name, lines, err);
	}
	queue_list_free(&queues);
	if (result != -1 && !known)
		return error_set(err, ERROR_DATA,
		    "neither sys nor " QUEUE_DIR " knows of %s", feed);
	return result == -1 ? -1 : drop_submissions(site, feed, lines, err);
}

struct refill {
	struct site *site;
	struct store *store;
	struct active *active;
	int64_t from, until;
	uint64_t length, count;
	struct router *router;
	struct queue queue;
	struct buf text, lines;
	bool unreadable; /* some article was, and this is why: */
	struct error why;
};

static bool
is_moderated(const struct active *active, struct slice groups)
{
	struct slice name;

	while (group_list_next(&groups, &name)) {
		const struct group *g = active_resolve(active, name);

		if (g != NULL && g->flag == GROUP_MODERATED)
			return true;
	}
	return false;
}

/* Parse an article's header, and give its size.  Returns 1, 0 or -1. */
static int
read_head(struct refill *r, struct link link, struct article *a, uint64_t *size,
    struct error *err)
{
	struct error malformed; /* what we have filed, we offer */
	struct stored stored = { 0 };
	struct slice head, body;
	int result =
	    store_examine(r->store, link, HEAD_GUESS, &r->text, &stored, err);

	if (result == 0 && !article_split(buf_slice(&r->text), &head, &body))
		result = store_read(r->store, link, SIZE_MAX, &r->text, err);
	(void)article_parse(a, buf_slice(&r->text), SIZE_MAX, &malformed);
	*size = stored.size;
	return result == -1 ? -1 : result == 0;
}

/* Take our entries off its Path.  Returns how much that and our Xref added. */
static size_t
undo_relaying(struct article *a, const char *alias)
{
	size_t added = slice_cut(&a->value[HEADER_PATH], '!').len + 1;
	struct slice after = a->value[HEADER_PATH];
	struct field f;

	if (alias[0] != '\0' && slice_is(slice_cut(&after, '!'), alias)) {
		a->value[HEADER_PATH] = after;
		added += strlen(alias) + 1;
	}
	for (struct slice rest = a->head; header_next(&rest, &f);)
		if (slice_is_nocase(f.name, "Xref"))
			added += f.whole.len;
	return added;
}

/* What follows the key in a note, or nothing if it is of another kind. */
static struct slice
noted(struct slice note, const char *key)
{
	return slice_take(&note, key) ? note : slice_of("");
}

/* Returns 1, 0 if the article is not under that link, or -1. */
static int
offer(struct refill *r, const struct histline *h, struct link link,
    struct error *err)
{
	const struct feed *const *feeds;
	struct article a;
	uint64_t size;
	size_t count, added;
	const int result = read_head(r, link, &a, &size, err);

	if (result != 1)
		return result;
	added = undo_relaying(&a, r->site->conf.path_alias);
	router_leave_out(r->router, noted(h->note, NOTE_PULLED));
	router_hold_to(r->router, noted(h->note, NOTE_ONLY));
	count = router_route(r->router, &a, size > added ? size - added : 0,
	    r->active, is_moderated(r->active, a.value[HEADER_NEWSGROUPS]),
	    &feeds);
	for (size_t i = 0; i < count; i++)
		if (strcmp(feeds[i]->queue, r->queue.name) == 0) {
			queue_format(&r->lines, feeds[i]->form, link, size,
			    h->id);
			r->count++;
		}
	return 1;
}

static int
flush(struct refill *r, struct error *err)
{
	const struct slice lines = buf_slice(&r->lines);

	r->lines.len = 0;
	return lines.len > 0 ? queue_add(r->site, r->queue.name, lines, err) :
			       0;
}

static int
consider(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct refill *r = context;
	struct histline h;
	struct histlink l;
	int found = 0;

	progress_show("reading history", offset, r->length);
	if (!histline_parse(line, &h) || h.arrival < r->from ||
	    h.arrival > r->until || slice_is(h.note, NOTE_IMPORTED) ||
	    slice_is(h.note, NOTE_UNFED))
		return 0;
	for (struct slice rest = h.links;
	     found != 1 && histline_next(&rest, &l);)
		if (l.state == LINK_LIVE &&
		    (found = offer(r, &h, l.link, err)) == -1) {
			r->unreadable = true;
			r->why = *err;
		}
	return r->lines.len >= LOT ? flush(r, err) : 0;
}

static int
scan_history(struct refill *r, struct error *err)
{
	struct expire_lock *lock = expire_lock_take(r->site, true, err);
	int result = 0;

	if (lock == NULL)
		return -1;
	/* By a clock set back, "the last week" would hold years of news. */
	if (clock_check(r->site, err) == -1 ||
	    turn_settled_history(lock, &r->length, err) == -1 ||
	    (r->active = active_load(&r->site->ctl, err)) == NULL ||
	    (r->store = store_open(r->site, STORE_IN_ORDER, err)) == NULL ||
	    history_each(r->site, 0, r->length, consider, r, err) == -1 ||
	    flush(r, err) == -1)
		result = -1;
	store_close(r->store);
	active_free(r->active);
	return cancel_release(lock, result, err);
}

int
refill_queue(struct site *site, const char *feed, int64_t from, int64_t until,
    uint64_t *lines, struct error *err)
{
	struct refill r = { .site = site, .from = from, .until = until };
	struct buf queue = { 0 };
	struct sys sys;
	int result = sys_load(&sys, site, err);
	bool known = false;

	queue_name_for(&queue, slice_of(feed));
	for (size_t i = 0; i < sys.count; i++)
		known |= slice_is(buf_slice(&queue), sys.feeds[i].queue);
	if (result == 0 && !known)
		result = error_set(err, ERROR_SETTINGS,
		    "no entry in %s/sys fills %s; add one, such as %s:all:f:",
		    site->ctl.path, buf_string(&queue), feed);
	if (result == 0) {
		r.router = router_new(&sys);
		/* Not under LOCKexpire, since a slow link may keep us waiting.
		 */
		result =
		    queue_open(&r.queue, site, buf_string(&queue), true, err);
		if (result == 0)
			result = scan_history(&r, err);
		result = queue_close(&r.queue, result, err);
	}
	if (result == 0 && r.unreadable) {
		*err = r.why;
		result = error_wrap(err,
		    "queued %" PRIu64 ", but not all could be read", r.count);
	}
	*lines = r.count;
	router_free(r.router);
	sys_free(&sys);
	buf_free(&queue);
	buf_free(&r.text);
	buf_free(&r.lines);
	return result;
}
