/* queueprune.c - taking the lines of articles that have gone out of a queue. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/draft.h"
#include "news/base/stop.h"
#include "news/commit/turn.h"
#include "news/store/store.h"
#include "queuefiles.h"

#define WRITE_SIZE (256 * KIB)

struct pruning {
	const struct site *site;
	/* The first trusts overview, so only the second can say "gone". */
	struct store *quick, *sure;
	struct buf text;
	bool found; /* a line to drop */
};

/* Returns 1, 0 or -1. */
static int
has_gone(struct pruning *p, struct slice line, struct error *err)
{
	struct slice rest = line;
	struct error ignored; /* it stays, and the batcher reports it */
	struct stored stored;
	struct link_name n;
	struct link link;

	if (stop_check(err) == -1)
		return -1;
	return link_name_parse(p->site->arts.path, slice_word(&rest), &n,
		   &link) &&
	    store_stat(p->quick, link, &stored, &ignored) == FILE_ABSENT &&
	    store_read_queued(p->sure, line, &p->text, &ignored) == FILE_ABSENT;
}

static int
stop_at_gone(void *context, struct slice line, struct error *err)
{
	struct pruning *p = context;
	const int result = has_gone(p, line, err);

	p->found = result == 1;
	return result == 0 ? 0 : -1;
}

/* Copy a part of a file; with p, only the lines that stay. */
static int
copy_part(const struct file *to, const struct file *from, uint64_t start,
    uint64_t end, struct pruning *p, struct error *err)
{
	struct buf kept = { 0 };
	struct stream s;
	struct slice line;
	int result;

	stream_from_range(&s, from, start, end);
	while ((result = stream_line(&s, &line, err)) == 1) {
		const int gone =
		    p != NULL ? has_gone(p, slice_trim(line), err) : 0;

		if (gone == 0)
			buf_add(&kept, line);
		else if (gone == 1)
			p->found = true;
		if (gone == -1 ||
		    file_drain(to, &kept, WRITE_SIZE, err) == -1) {
			result = -1;
			break;
		}
	}
	if (result == 0)
		result = file_drain(to, &kept, 0, err);
	stream_free(&s);
	buf_free(&kept);
	return result;
}

/* A commit that is under way may yet be undone, so measure in a turn. */
static int
settled_size(const struct site *site, const struct file *f, uint64_t *size,
    struct error *err)
{
	struct turn *turn = turn_begin_filing(site, err);
	const int result = turn != NULL ? file_size(f, size, err) : -1;

	turn_end(turn);
	return result;
}

/* Add what commits have added since, and put the draft in the file's place. */
static int
install(const struct site *site, struct draft *d, const struct file *old,
    uint64_t copied, struct error *err)
{
	struct turn *turn = turn_begin(site, err);
	struct stat ours, named;
	int result = 0;

	if (turn == NULL || file_stat(old, &ours, err) == -1 ||
	    dir_stat(d->dir, d->name, &named, err) == -1)
		result = -1;
	/* A program that is not ours may have taken it, or emptied it. */
	if (result == 0 && named.st_ino == ours.st_ino &&
	    (uint64_t)named.st_size >= copied &&
	    (copy_part(&d->file, old, copied, STREAM_NO_END, NULL, err) == -1 ||
		draft_finish(d, 0, err) == -1))
		result = -1;
	turn_finish(turn, result, err);
	return result;
}

/* The lines before `done' are kept, so that the offset stays right. */
static int
prune_file(struct queue *q, const char *suffix, uint64_t done,
    struct pruning *p, struct error *err)
{
	char *name = queue_file_name(strrchr(q->name, '/') + 1, suffix);
	struct draft d = { 0 };
	struct file f = { 0 };
	uint64_t size = 0;
	int result = queue_file_holds(q->site, q->name, suffix, err);

	p->found = false;
	if (result == 1 &&
	    (file_open(&f, &q->dir, name, O_RDONLY, err) == -1 ||
		check_line_end(&f, &done, err) == -1 ||
		settled_size(q->site, &f, &size, err) == -1 ||
		draft_begin(&d, &q->dir, name, err) == -1 ||
		copy_part(&d.file, &f, 0, done, NULL, err) == -1 ||
		copy_part(&d.file, &f, done, size, p, err) == -1 ||
		(p->found && install(q->site, &d, &f, size, err) == -1)))
		result = -1;
	draft_discard(&d);
	file_drop(&f);
	free(name);
	return result == -1 ? -1 : 0;
}

static int
prune_queue(struct pruning *p, const char *name, struct error *err)
{
	struct queue q;
	int result;

	p->found = false;
	result = queue_each(p->site, name, stop_at_gone, p, err);
	if (!p->found)
		return result;
	result = queue_open(&q, p->site, name, false, err);
	/* Lines are about to move, so these would point at the wrong ones. */
	if (result == 0 && q.sent.tried + q.sent.tried_live > 0) {
		q.sent.tried = q.sent.tried_live = 0;
		q.unsynced = true;
		result = sent_write(&q.sent_file, &q.sent, err);
	}
	if (result == 0)
		result = prune_file(&q, WORK, q.sent.done, p, err);
	for (size_t i = 0; i < QUEUE_SOURCES && result == 0; i++)
		result = prune_file(&q, queue_sources[i], 0, p, err);
	return queue_close(&q, result, err) == -1 ? -1 : 0;
}

static int
prune_each(struct pruning *p, const struct queue_list *queues,
    struct error *err)
{
	int result = 0;

	store_trust_overview(p->quick);
	for (size_t i = 0; i < queues->count; i++) {
		const char *name = queues->v[i].name;
		struct error why;

		if (slice_starts(slice_of(name), QUEUE_DIR "/") &&
		    strcmp(name, QUEUE_CONTROL) != 0 &&
		    prune_queue(p, name, &why) == -1 &&
		    !error_lacks_room(&why)) {
			*err = why;
			result = -1;
		}
	}
	return result;
}

int
queues_prune(const struct site *site, struct error *err)
{
	struct pruning p = { .site = site };
	struct queue_list queues;
	int result = queue_list(site, &queues, err);

	/* Others report a slip in sys. */
	if (result == -1)
		result = err->kind == ERROR_SETTINGS ? 0 : -1;
	else if ((p.quick = store_open(site, STORE_ANY_ORDER, err)) == NULL ||
	    (p.sure = store_open(site, STORE_ANY_ORDER, err)) == NULL)
		result = -1;
	else
		result = prune_each(&p, &queues, err);
	store_close(p.quick);
	store_close(p.sure);
	buf_free(&p.text);
	queue_list_free(&queues);
	return result;
}
