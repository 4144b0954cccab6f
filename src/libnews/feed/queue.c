/* queue.c - lists of work that waits. */
#include "news/feed/queue.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/commit/journal.h"
#include "news/commit/turn.h"
#include "news/site/lock.h"
#include "news/store/store.h"

#define SENT_FORMAT "tidings-sent 1 "
#define SYNC_INTERVAL 1000 /* milliseconds */
#define RETRY ".retry"
/* An empty file, there from a failure of new work until any success. */
#define FAILED ".failed"
/* A run gives up after so many failures in a row, or milliseconds of them. */
#define MOST_FAILURES 10
#define MOST_FAILING_TIME 10000
#define MOST_SPENT (64 * KIB) /* of a retry file that is mostly done */

/*
 * The files that hold lines not yet taken up, oldest first.  The last is live.
 */
static const char *const sources[] = { ".1", ".2", ".3", ".4", ".5", ".6", ".7",
	".next", ".more", "" };

/* The name of one of a queue's files.  The caller frees it. */
static char *
file_name(const char *queue, const char *suffix)
{
	struct buf name = { 0 };

	buf_printf(&name, "%s%s", queue, suffix);
	return buf_string(&name);
}

/* Has this file of a queue anything in it?  Returns 1, 0 or -1. */
static int
holds_lines(const struct site *site, const char *queue, const char *suffix,
    struct error *err)
{
	char *name = file_name(queue, suffix);
	struct stat st;
	int result = dir_stat(&site->arts, name, &st, err);

	free(name);
	return result == -1 ? -1 : S_ISREG(st.st_mode) && st.st_size > 0;
}

static int
open_file(struct file *f, const struct site *site, const char *queue,
    const char *suffix, int flags, struct error *err)
{
	char *name = file_name(queue, suffix);
	int result = flags & O_CREAT ?
	    file_open(f, &site->arts, name, flags, err) :
	    file_open_optional(f, &site->arts, name, flags, err);

	free(name);
	return result;
}

static int
remove_file(const struct queue *q, const char *suffix, struct error *err)
{
	char *name = file_name(q->name, suffix);
	const int result = dir_remove(&q->site->arts, name, err);

	free(name);
	return result == -1 ? -1 : 0;
}

int
queue_has_work(const struct site *site, const char *name, struct error *err)
{
	int result = 0;

	for (size_t i = 0; i < COUNT_OF(sources) && result == 0; i++)
		result = holds_lines(site, name, sources[i], err);
	if (result == 0)
		result = holds_lines(site, name, ".work", err);
	return result != 0 ? result :
			     holds_lines(site, name, RETRY ".work", err);
}

static int
begin_part(struct queue *q, bool retrying, struct error *err)
{
	free(q->part);
	q->part = file_name(q->name, retrying ? RETRY : "");
	q->retrying = retrying;
	q->given_up = false;
	q->failures = 0;
	q->succeeded_at = os_millis();
	return open_file(&q->sent, q->site, q->part, ".sent", O_RDWR | O_CREAT,
	    err);
}

int
queue_open(struct queue *q, const struct site *site, const char *name,
    bool wait, struct error *err)
{
	char *lock = file_name(name, ".lock"),
	     *failed = file_name(name, FAILED);
	char *parent = mem_string(slice_of(name));
	int result = dir_make_parents(&site->arts, name, err);
	struct stat st;

	*q = (struct queue){ .site = site,
		.name = mem_string(slice_of(name)),
		.most_failures = MOST_FAILURES };
	strrchr(parent, '/')[1] = '\0';
	if (result == 0)
		result = dir_open(&q->dir, &site->arts, parent, err);
	if (result == 0)
		result = lock_take(&q->lock, &site->arts, lock, wait, err);
	if (result == 0 &&
	    (result = dir_stat(&site->arts, failed, &st, err)) != -1) {
		q->marked = q->was_marked = result == 0;
		if ((result = holds_lines(site, name, RETRY ".work", err)) !=
		    -1)
			result = begin_part(q, result == 1, err);
	}
	free(lock);
	free(failed);
	free(parent);
	return result;
}

/* Where the work file's unfinished lines start.  In any doubt, at 0. */
static int
read_sent(const struct file *sent, uint64_t size, uint64_t *offset,
    struct error *err)
{
	struct buf text = { 0 };
	int result = file_is_open(sent) ? file_read_all(sent, &text, err) : 0;
	struct slice number =
	    slice_trim(slice_from(buf_slice(&text), sizeof SENT_FORMAT - 1));

	if (!slice_starts(buf_slice(&text), SENT_FORMAT) ||
	    !slice_number(number, size, offset))
		*offset = 0;
	buf_free(&text);
	return result;
}

static int
sync_sent(struct queue *q, struct error *err)
{
	q->unsynced = false;
	q->synced_at = os_millis();
	return file_sync(&q->sent, err);
}

static int
write_sent(struct queue *q, uint64_t offset, struct error *err)
{
	struct buf text = { 0 };
	int result;

	buf_printf(&text, "%s%020" PRIu64 "\n", SENT_FORMAT, offset);
	result = file_write_at(&q->sent, buf_slice(&text), 0, err);
	buf_free(&text);
	q->unsynced = true;
	return result;
}

static int
record_done(struct queue *q, uint64_t offset, struct error *err)
{
	q->done = offset;
	if (write_sent(q, offset, err) == -1)
		return -1;
	return os_millis() - q->synced_at < SYNC_INTERVAL ? 0 :
							    sync_sent(q, err);
}

int
queue_defer(struct queue *q, struct slice lines, struct error *err)
{
	const struct site *site = q->site;
	char *name = file_name(q->name, RETRY ".work");
	int result = holds_lines(site, name, "", err);

	/* The offset into an earlier file must not apply to a new one. */
	if (result == 0 && (result = remove_file(q, RETRY ".sent", err)) == 0)
		result = dir_sync(&q->dir, err);
	if (result != -1 &&
	    (result = file_append(&site->arts, name, lines, "\n", err)) == 0)
		result = site_sync(site, &site->arts, name, CHANGE_FILE, err);
	free(name);
	return result;
}

/* Move the lines that have failed to the end of those to be tried again. */
static int
defer_failed(struct queue *q, struct error *err)
{
	struct stream s;
	int result;

	if (q->failed_end <= q->done)
		return 0;
	stream_from_range(&s, &q->work, q->done, q->failed_end);
	if ((result = stream_fill(&s, (size_t)(s.end - s.offset), err)) == 0 &&
	    (result = queue_defer(q, stream_view(&s), err)) == 0)
		result = record_done(q, q->failed_end, err);
	stream_free(&s);
	return result;
}

int
queue_advance(struct queue *q, uint64_t offset, struct error *err)
{
	if (defer_failed(q, err) == -1 || record_done(q, offset, err) == -1 ||
	    (q->marked && remove_file(q, FAILED, err) == -1))
		return -1;
	q->marked = false;
	q->failures = 0;
	q->succeeded_at = os_millis();
	return 0;
}

int
queue_fail(struct queue *q, uint64_t offset, struct error *err)
{
	if (stop_requested())
		return -1;
	if (!q->failed)
		q->failure = *err;
	q->failed = true;
	/* That says nothing of the link. */
	if (err->cause == STORE_DAMAGED) {
		q->failed_end = offset;
		return 1;
	}
	q->given_up = ++q->failures >= q->most_failures ||
	    err->cause == ETIMEDOUT ||
	    os_millis() - q->succeeded_at > MOST_FAILING_TIME;
	if (!q->retrying && !q->marked) {
		/* Without the mark, the next failure counts as the first. */
		struct error ignored;
		struct file f;

		q->marked = open_file(&f, q->site, q->name, FAILED,
				O_WRONLY | O_CREAT, &ignored) == 0;
		file_drop(&f);
	}
	if (q->retrying || q->was_marked)
		q->failed_end = offset;
	else
		q->given_up = true;
	return !q->given_up;
}

/*
 * Point s at what is left of a work file.  Returns 1, 0 if nothing is, or -1.
 */
static int
resume(struct stream *s, const struct file *work, const struct file *sent,
    struct error *err)
{
	uint64_t size, offset;

	if (file_size(work, &size, err) == -1 ||
	    read_sent(sent, size, &offset, err) == -1)
		return -1;
	stream_from_range(s, work, offset, size);
	return offset < size;
}

/* Take up the work file, or remove it if it is done.  Returns as resume(). */
static int
resume_work(struct queue *q, struct error *err)
{
	int result;

	stream_free(&q->lines);
	file_drop(&q->work);
	result = open_file(&q->work, q->site, q->part, ".work", O_RDONLY, err);
	if (result != 0)
		return result == -1 ? -1 : 0;
	result = resume(&q->lines, &q->work, &q->sent, err);
	q->done = q->failed_end = q->lines.offset;
	if (result != 0)
		return result;
	/* After a kill, the next run will not know to sync the removal. */
	if (sync_sent(q, err) == -1 ||
	    dir_remove(NULL, q->work.path, err) == -1)
		return -1;
	return dir_sync(&q->dir, err);
}

/* Make one of the sources the work file; there is none now. */
static int
take_up(struct queue *q, const char *suffix, struct error *err)
{
	const struct site *site = q->site;
	char *from = file_name(q->name, suffix);
	char *to = file_name(q->name, ".work");
	struct turn *turn = NULL;
	int result = 0;

	/*
	 * The old work file must be gone for good, even if a killed run removed
	 * it, or it would be done again; then its offset, or that would skip
	 * new lines.
	 */
	if (dir_sync(&q->dir, err) == -1 || write_sent(q, 0, err) == -1 ||
	    sync_sent(q, err) == -1 ||
	    (turn = turn_begin(q->site, err)) == NULL ||
	    journal_set_renaming(turn, true, err) == -1 ||
	    dir_rename(&site->arts, from, to, err) == -1 ||
	    dir_sync(&q->dir, err) == -1 ||
	    journal_set_renaming(turn, false, err) == -1)
		result = -1;
	if (result == 0 && suffix[0] == '\0') {
		struct error ignored; /* it is only there for people to see */
		struct file live;

		(void)open_file(&live, site, q->name, "", O_RDONLY | O_CREAT,
		    &ignored);
		file_drop(&live);
		q->took_live = true;
	}
	turn_end(turn);
	free(from);
	free(to);
	return result;
}

/*
 * One line that always fails would make the retry file grow for ever.  So what
 * is left of it goes back to the live file in the end, if the disk has room.
 */
static int
renew_retries(struct queue *q, struct error *err)
{
	struct stream *s = &q->lines;
	const uint64_t left = s->end - s->offset;
	struct error ignored;

	if (s->offset < MOST_SPENT || s->offset < left ||
	    stream_fill(s, (size_t)left, &ignored) == -1 ||
	    queue_add(q->site, q->name, stream_view(s), &ignored) == -1)
		return 0;
	return record_done(q, s->end, err) == -1 ? -1 : resume_work(q, err);
}

/*
 * Old failures keep their order while nothing succeeds, as when the link is
 * down.  Otherwise those that ended this try go last, so that each has its
 * turn.
 */
static int
end_retries(struct queue *q, struct error *err)
{
	int result;

	if ((q->given_up && !q->marked && q->failed_end < q->lines.end &&
		defer_failed(q, err) == -1) ||
	    (result = resume_work(q, err)) == -1 ||
	    (result == 1 && renew_retries(q, err) == -1) ||
	    (q->unsynced && sync_sent(q, err) == -1) ||
	    file_close(&q->sent, 0, err) == -1)
		return -1;
	q->failed_end = 0;
	return begin_part(q, false, err);
}

int
queue_claim(struct queue *q, struct error *err)
{
	int result = 0;

	if (q->retrying && !q->claimed) {
		q->claimed = true;
		if ((result = resume_work(q, err)) != 0)
			return result;
	}
	if ((q->retrying ? end_retries(q, err) : defer_failed(q, err)) == -1)
		return -1;
	if (q->given_up)
		return 0;
	result = resume_work(q, err);
	for (size_t i = 0;
	     i < COUNT_OF(sources) && result == 0 && !q->took_live; i++) {
		result = holds_lines(q->site, q->name, sources[i], err);
		if (result == 1 && (result = take_up(q, sources[i], err)) == 0)
			result = resume_work(q, err);
	}
	return result;
}

int
queue_add(const struct site *site, const char *name, struct slice lines,
    struct error *err)
{
	struct barrier *barrier = site_barrier(site);
	struct turn *turn;
	int result = 0;

	barrier_note(barrier, &site->arts, name, CHANGE_FILE);
	if ((turn = turn_begin(site, err)) == NULL ||
	    file_append(&site->arts, name, lines, "\n", err) == -1 ||
	    barrier_wait(barrier, err) == -1)
		result = -1;
	turn_end(turn);
	barrier_free(barrier);
	return result;
}

int
queue_close(struct queue *q, int result, struct error *err)
{
	struct error second;

	if (q->unsynced && sync_sent(q, result == -1 ? &second : err) == -1)
		result = -1;
	result = file_close(&q->sent, result, err);
	stream_free(&q->lines);
	file_drop(&q->work);
	lock_release(&q->lock);
	dir_close(&q->dir);
	free(q->name);
	free(q->part);
	q->name = q->part = NULL;
	if (result != -1 && q->failed) {
		*err = q->failure;
		result = -1;
	}
	return result;
}

struct visitor {
	int (*visit)(void *context, struct slice line, struct error *err);
	void *context;
};

static int
visit_trimmed(void *context, struct slice line, struct error *err)
{
	const struct visitor *v = context;

	line = slice_trim(line);
	return line.len > 0 ? v->visit(v->context, line, err) : 0;
}

static int
visit_work(const struct site *site, const char *name, struct visitor *v,
    struct error *err)
{
	struct file work, sent = { 0 };
	struct stream s = { 0 };
	struct slice line;
	/* In this order, the offset is never that of an earlier work file. */
	int result = open_file(&work, site, name, ".work", O_RDONLY, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	result = open_file(&sent, site, name, ".sent", O_RDONLY, err);
	if (result != -1)
		result = resume(&s, &work, &sent, err);
	s.end = STREAM_NO_END; /* a line that fails again is added at the end */
	while (result != -1 && (result = stream_line(&s, &line, err)) == 1)
		result = visit_trimmed(v, line, err);
	stream_free(&s);
	file_drop(&work);
	file_drop(&sent);
	return result;
}

int
queue_each(const struct site *site, const char *name,
    int (*visit)(void *context, struct slice line, struct error *err),
    void *context, struct error *err)
{
	struct visitor v = { visit, context };
	char *retry;
	int result;

	/* Lines move only towards the work files, so those are read last. */
	for (size_t i = 0; i < COUNT_OF(sources); i++) {
		char *source = file_name(name, sources[i]);

		result = holds_lines(site, name, sources[i], err);
		if (result == 1)
			result = file_each_line(&site->arts, source,
			    visit_trimmed, &v, err);
		free(source);
		if (result == -1)
			return -1;
	}
	retry = file_name(name, RETRY);
	if ((result = visit_work(site, name, &v, err)) == 0)
		result = visit_work(site, retry, &v, err);
	free(retry);
	return result;
}
