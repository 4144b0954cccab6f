/* queue.c - being the reader of a queue. */
#include "news/feed/queue.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/commit/turn.h"
#include "news/store/store.h"
#include "queuefiles.h"

#define SYNC_INTERVAL 1000 /* milliseconds */
/* A run gives up after so many failures in a row, or milliseconds of them. */
#define MOST_FAILURES 10
#define MOST_FAILING_TIME 10000
/* Lines are copied this much at a time. */
#define LOT MIB
#define NOWHERE UINT64_MAX

/* May return FILE_ABSENT. */
static int
remove_file(const struct queue *q, const char *suffix, struct error *err)
{
	char *name = queue_file_name(q->name, suffix);
	const int result = dir_remove(&q->site->arts, name, err);

	free(name);
	return result;
}

static int
write_sent(struct queue *q, struct error *err)
{
	q->unsynced = true;
	return sent_write(&q->sent_file, &q->sent, err);
}

static int
sync_sent(struct queue *q, struct error *err)
{
	q->unsynced = false;
	q->synced_at = os_millis();
	return file_sync(&q->sent_file, err);
}

static int
record_done(struct queue *q, uint64_t offset, struct error *err)
{
	q->sent.done = q->failed_end = offset;
	if (write_sent(q, err) == -1)
		return -1;
	return os_millis() - q->synced_at < SYNC_INTERVAL ? 0 :
							    sync_sent(q, err);
}

/* Durably add lines to a live file, and say how long it then is. */
static int
add_lines(const struct site *site, const char *name, struct slice lines,
    uint64_t *size, struct error *err)
{
	struct barrier *barrier = site_barrier(site);
	struct turn *turn;
	int result = 0;

	barrier_note(barrier, &site->arts, name, CHANGE_FILE);
	if ((turn = turn_begin(site, err)) == NULL ||
	    file_append(&site->arts, name, lines, "\n", err) == -1 ||
	    dir_size(&site->arts, name, size, err) == -1 ||
	    barrier_wait(barrier, err) == -1)
		result = -1;
	turn_finish(turn, result, err);
	barrier_free(barrier);
	return result;
}

int
queue_add(const struct site *site, const char *name, struct slice lines,
    struct error *err)
{
	uint64_t size;

	return add_lines(site, name, lines, &size, err);
}

int
queue_defer(struct queue *q, struct slice lines, struct error *err)
{
	uint64_t size;

	if (add_lines(q->site, q->name, lines, &size, err) == -1)
		return -1;
	if (q->sent.tried_live == size - lines.len)
		q->sent.tried_live = size;
	if (!q->took_live && q->deferred_at == NOWHERE)
		q->deferred_at = size - lines.len;
	return 0;
}

/* Defer all that s has, and free it. */
static int
defer_stream(struct queue *q, struct stream *s, struct error *err)
{
	struct buf lot = { 0 };
	struct slice line;
	int result = 1;

	while (result == 1) {
		while (lot.len < LOT &&
		    (result = stream_line(s, &line, err)) == 1)
			buf_add(&lot, line);
		if (result != -1 && lot.len > 0 &&
		    queue_defer(q, buf_slice(&lot), err) == -1)
			result = -1;
		lot.len = 0;
	}
	buf_free(&lot);
	stream_free(s);
	return result;
}

/* Those that were passed over go first, so that each has its turn. */
static int
defer_failed(struct queue *q, struct error *err)
{
	const uint64_t done = q->sent.done;
	const uint64_t split = q->passed_over > done ? q->passed_over : done;
	struct stream s;

	if (q->failed_end == done)
		return 0;
	stream_from_range(&s, &q->work, split, q->failed_end);
	if (defer_stream(q, &s, err) == -1)
		return -1;
	stream_from_range(&s, &q->work, done, split);
	if (defer_stream(q, &s, err) == -1)
		return -1;
	return record_done(q, q->failed_end, err);
}

/* Take over the three files that earlier releases had for failures. */
static int
migrate(struct queue *q, struct error *err)
{
	char *retry = queue_file_name(q->name, OLD_RETRY);
	struct file work = { 0 };
	struct stream s;
	int result = queue_work_open(&s, &work, q->site, retry, err);

	if (result == 0 &&
	    (defer_stream(q, &s, err) == -1 ||
		remove_file(q, OLD_RETRY WORK, err) == -1 ||
		dir_sync(&q->dir, err) == -1 ||
		remove_file(q, OLD_RETRY SENT, err) == -1))
		result = -1;
	file_drop(&work);
	free(retry);
	if (result == -1 || (result = remove_file(q, ".failed", err)) == -1)
		return -1;
	q->sent.failing |= result == 0;
	return 0;
}

int
queue_open(struct queue *q, const struct site *site, const char *name,
    bool wait, struct error *err)
{
	char *lock = queue_file_name(name, ".lock");
	char *parent = mem_string(slice_of(name));
	int result = dir_make_parents(&site->arts, name, err);

	*q = (struct queue){ .site = site,
		.name = mem_string(slice_of(name)),
		.most_failures = MOST_FAILURES };
	strrchr(parent, '/')[1] = '\0';
	if (result == 0)
		result = dir_open(&q->dir, &site->arts, parent, err);
	if (result == 0)
		result = lock_take(&q->lock, &site->arts, lock, wait, err);
	if (result == 0 &&
	    (queue_file_open(&q->sent_file, site, name, SENT, O_RDWR | O_CREAT,
		 err) == -1 ||
		sent_read(site, name, &q->sent, err) == -1 ||
		migrate(q, err) == -1))
		result = -1;
	q->deferred_at = NOWHERE;
	q->was_failing = q->sent.failing;
	q->failed_end = q->sent.done;
	q->succeeded_at = os_millis();
	free(lock);
	free(parent);
	return result;
}

int
queue_advance(struct queue *q, uint64_t offset, struct error *err)
{
	if (defer_failed(q, err) == -1)
		return -1;
	q->sent.failing = false;
	q->succeeded = true;
	q->failures = 0;
	q->succeeded_at = os_millis();
	return record_done(q, offset, err);
}

/* Are these the last lines before an offset?  Returns 1, 0 or -1. */
static int
ends_with(const struct queue *q, uint64_t offset, struct slice lines,
    struct error *err)
{
	struct stream s;
	int result;

	if (lines.len == 0 || lines.len > offset - q->failed_end)
		return 0;
	stream_from_range(&s, &q->work, offset - lines.len, offset);
	if ((result = stream_fill(&s, lines.len, err)) == 0)
		result = slice_equal(stream_view(&s), lines);
	stream_free(&s);
	return result;
}

int
queue_settle(struct queue *q, uint64_t offset, struct slice deferred,
    struct error *err)
{
	/* If a call broke off at these lines, they keep their place. */
	const int stay = q->retrying ? 0 : ends_with(q, offset, deferred, err);

	if (stay == -1)
		return -1;
	if (stay == 0) {
		if (defer_failed(q, err) == -1 ||
		    (deferred.len > 0 && queue_defer(q, deferred, err) == -1))
			return -1;
		return queue_advance(q, offset, err);
	}
	if (offset - deferred.len > q->failed_end &&
	    queue_advance(q, offset - deferred.len, err) == -1)
		return -1;
	q->sent.tried = q->failed_end = offset;
	return write_sent(q, err);
}

int
queue_fail(struct queue *q, uint64_t offset, struct error *err)
{
	struct error ignored; /* the next failure then counts as the first */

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
	if (q->retrying || q->was_failing)
		q->failed_end = offset;
	else
		q->given_up = true;
	if (!q->retrying) {
		q->sent.failing = true;
		q->sent.tried = q->failed_end;
		(void)write_sent(q, &ignored);
	}
	return !q->given_up;
}

/*
 * Point q->lines at what comes next in the work file, and remove that if it is
 * done.  Returns 1, 0 if nothing comes, or -1.
 */
static int
resume_work(struct queue *q, bool may_retry, struct error *err)
{
	struct sent *sent = &q->sent;
	const bool has_failures = q->failed_end > sent->done;
	uint64_t end;
	int result;

	stream_free(&q->lines);
	file_drop(&q->work);
	result =
	    queue_file_open(&q->work, q->site, q->name, WORK, O_RDONLY, err);
	if (result != 0)
		return result == -1 ? -1 : 0;
	if (file_size(&q->work, &end, err) == -1 ||
	    check_line_end(&q->work, &sent->done, err) == -1 ||
	    check_line_end(&q->work, &sent->tried, err) == -1)
		return -1;
	if (!has_failures)
		q->failed_end = sent->done;
	if (sent->done == end) {
		file_drop(&q->work);
		/* The run after a kill would not know to sync the removal. */
		if (sync_sent(q, err) == -1 || remove_file(q, WORK, err) == -1)
			return -1;
		return dir_sync(&q->dir, err);
	}
	/* What this run has deferred is for the next. */
	if (q->took_live && q->failed_end >= q->deferred_at) {
		sent->tried = end;
		return write_sent(q, err);
	}
	if (q->took_live && q->deferred_at < end)
		end = q->deferred_at;
	q->retrying = may_retry && q->failed_end < sent->tried;
	if (q->retrying && sent->tried < end)
		end = sent->tried;
	stream_from_range(&q->lines, &q->work, q->failed_end, end);
	return q->failed_end < end;
}

/* Add a file's lines to the work file, and remove it.  *at is where they go. */
static int
join_work(struct queue *q, const char *from, uint64_t *at, struct error *err)
{
	const struct dir *arts = &q->site->arts;
	struct file source = { 0 }, work = { 0 };
	int result = 0;

	/* The first call ends a last line that has no newline. */
	if (file_append(NULL, q->work.path, slice_of(""), "\n", err) == -1 ||
	    file_open(&work, NULL, q->work.path, O_WRONLY, err) == -1 ||
	    file_size(&work, at, err) == -1 ||
	    file_seek(&work, *at, err) == -1 ||
	    file_open(&source, arts, from, O_RDONLY, err) == -1) {
		result = -1;
	} else if (file_copy(&work, &source, err) == -1 ||
	    file_sync(&work, err) == -1) {
		struct error ignored; /* at worst, lines come twice */

		(void)file_truncate(&work, *at, &ignored);
		result = -1;
	}
	file_drop(&source);
	if (file_close(&work, result, err) == -1)
		return -1;
	return dir_remove(arts, from, err);
}

/*
 * Make one of the sources the work file; or, if that still has lines which have
 * failed, put it after them.
 */
static int
take_up(struct queue *q, const char *suffix, struct error *err)
{
	const struct site *site = q->site;
	const bool joining = file_is_open(&q->work);
	char *from = queue_file_name(q->name, suffix);
	char *to = queue_file_name(q->name, WORK);
	struct turn *turn = NULL;
	uint64_t at = 0;
	int result = 0;

	/*
	 * The old work file must be gone for good, even if a killed run removed
	 * it, or it would be done again; then its offset, or that would skip
	 * new lines.
	 */
	if (!joining) {
		q->sent.done = q->sent.tried = 0;
		q->failed_end = q->passed_over = 0;
		if (dir_sync(&q->dir, err) == -1 || write_sent(q, err) == -1 ||
		    sync_sent(q, err) == -1)
			result = -1;
	}
	if (result == -1 || (turn = turn_begin(site, err)) == NULL ||
	    (joining ? join_work(q, from, &at, err) :
		       dir_rename(&site->arts, from, to, err)) == -1 ||
	    dir_sync(&q->dir, err) == -1)
		result = -1;
	if (result == 0 && strcmp(suffix, LIVE) == 0) {
		struct error ignored; /* it is only there for people to see */
		struct file live;

		(void)queue_file_open(&live, site, q->name, LIVE,
		    O_RDONLY | O_CREAT, &ignored);
		file_drop(&live);
		q->took_live = true;
		if (q->deferred_at != NOWHERE)
			q->deferred_at += at;
		if (q->sent.tried_live > 0) {
			q->sent.tried = at + q->sent.tried_live;
			q->sent.tried_live = 0;
			result = write_sent(q, err);
		}
	}
	turn_finish(turn, result, err);
	free(from);
	free(to);
	return result;
}

/* Old failures must not keep new lines from their try. */
static void
end_retries(struct queue *q)
{
	if (q->given_up) {
		q->passed_over = q->failed_end;
		q->failed_end = q->lines.end;
	}
	q->retrying = q->given_up = false;
	q->failures = 0;
	q->succeeded_at = os_millis();
}

int
queue_claim(struct queue *q, struct error *err)
{
	/* The rest of a retry that is broken off comes as if it were new. */
	const bool may_retry = !q->retrying;
	int result;

	if (q->retrying)
		end_retries(q);
	/* While nothing succeeds, as when the link is down, nothing moves. */
	if ((q->succeeded || !q->sent.failing) && defer_failed(q, err) == -1)
		return -1;
	if (q->given_up)
		return 0;
	result = resume_work(q, may_retry, err);
	for (size_t i = 0; i < QUEUE_SOURCES && result == 0 && !q->took_live;
	     i++) {
		const char *source = queue_sources[i];

		result = queue_file_holds(q->site, q->name, source, err);
		if (result == 1 && (result = take_up(q, source, err)) == 0)
			result = resume_work(q, true, err);
	}
	return result;
}

int
queue_close(struct queue *q, int result, struct error *err)
{
	struct error second;

	if (q->unsynced && sync_sent(q, result == -1 ? &second : err) == -1)
		result = -1;
	result = file_close(&q->sent_file, result, err);
	stream_free(&q->lines);
	file_drop(&q->work);
	lock_release(&q->lock);
	dir_close(&q->dir);
	free(q->name);
	q->name = NULL;
	if (result != -1 && q->failed) {
		*err = q->failure;
		result = -1;
	}
	return result;
}
