/* build.c - reading queued articles into a batch. */
#include "batcher.h"
#include "news/format/article.h"
#include "news/format/batch.h"
#include "news/format/path.h"
#include "news/post/gateway.h"

#define WRITE_SIZE (256 * KIB)
/* A batch up to this size is kept in memory, so that a full spool drains. */
#define SMALL (2 * MIB)

int
batch_scratch(const struct target *t, struct file *f, uint64_t size,
    struct error *err)
{
	return file_scratch(f, &t->queue.dir, size <= SMALL, err);
}

static int
check_line(void *context, struct slice line, struct error *err)
{
	(void)context;
	if (!slice_starts(line, "<"))
		return 0;
	return error_set(err, ERROR_SETTINGS,
	    "its queue lists Message-IDs, not files; use flag f in sys, then batcher -d and -r");
}

int
build_check(const struct target *t, struct error *err)
{
	return queue_each(t->site, t->queue.name, check_line, NULL, err);
}

/* What an article of this size adds to a batch. */
static uint64_t
with_count_line(uint64_t size)
{
	uint64_t line = sizeof "#! rnews 0\n" - 1;

	for (uint64_t rest = size; rest >= 10; rest /= 10)
		line++;
	return line + size;
}

/* Have the next queued article that is still here in hand.  1, 0 or -1. */
static int
read_next(struct building *b, struct batch *batch, struct error *err)
{
	struct queue *q = &b->target->queue;
	struct slice line;
	int result;

	while (b->next.len == 0 && !b->unreadable) {
		batch->queue_end = q->lines.offset;
		if ((result = stream_line(&q->lines, &line, err)) != 1)
			return result;
		if ((line = slice_trim(line)).len == 0)
			continue;
		if (check_line(NULL, line, err) == -1)
			return -1;
		b->unreadable =
		    store_read_queued(b->store, line, &b->next, &b->why) == -1;
		if (b->unreadable)
			b->next.len = 0;
		else
			batch->tally.gone += b->next.len == 0;
	}
	return 1;
}

static int
copy_article(struct building *b, struct batch *batch, struct error *err)
{
	int result = 0;

	batch_add_count(&b->text, b->next.len);
	batch->tally.bytes += with_count_line(b->next.len);
	batch->tally.articles++;
	if (b->text.len + b->next.len < WRITE_SIZE) {
		buf_add(&b->text, buf_slice(&b->next));
	} else {
		result = file_write_pair(&batch->file, buf_slice(&b->text),
		    buf_slice(&b->next), err);
		b->text.len = 0;
	}
	return result;
}

/* An import, too, can have a Path that names no other site. */
bool
posted_here(struct slice article)
{
	struct slice path = header_find(article, "Path"), us, site;

	return path_next(&path, &us) && !path_next(&path, &site) &&
	    slice_equal(article_injector(article), us);
}

/* Make the head in b->text, and the rest of its article, the whole batch. */
static int
copy_alone(struct building *b, struct batch *batch, struct slice rest,
    struct error *err)
{
	const struct slice head = buf_slice(&b->text);

	batch->tally.articles++;
	batch->tally.bytes = head.len + rest.len;
	b->text.len = 0;
	return file_write_pair(&batch->file, head, rest, err);
}

static int
copy_post(struct building *b, struct batch *batch, struct error *err)
{
	struct slice rest = buf_slice(&b->next);

	if (!posted_here(rest)) {
		batch->tally.foreign++;
		return 0;
	}
	article_proto_head(&b->text, &rest);
	return copy_alone(b, batch, rest, err);
}

static int
copy_mail(struct building *b, struct batch *batch, struct error *err)
{
	struct slice rest = buf_slice(&b->next);

	if (!gateway_mail_head(&b->text, &rest, b->target->parms->argument)) {
		batch->tally.foreign++;
		return 0;
	}
	return copy_alone(b, batch, rest, err);
}

/* An article that is larger than the limit goes, but alone. */
static bool
has_room(const struct building *b, const struct batch *batch)
{
	const struct batchparm *parms = b->target->parms;

	return batch->tally.articles == 0 ||
	    (parms->builder == BUILDER_BATCH &&
		batch->tally.bytes + with_count_line(b->next.len) <=
		    parms->size);
}

int
build(struct building *b, struct batch *batch, struct error *err)
{
	const struct target *t = b->target;
	const struct stream *lines = &t->queue.lines;
	int result;

	*batch = (struct batch){ 0 };
	if (b->next.len == 0 && !b->unreadable && lines->offset == lines->end)
		return 0;
	while ((result = read_next(b, batch, err)) == 1 && !b->unreadable &&
	    has_room(b, batch)) {
		if (!file_is_open(&batch->file) &&
		    batch_scratch(t, &batch->file,
			b->next.len > t->parms->size ? b->next.len :
						       t->parms->size,
			err) == -1)
			return -1;
		if (t->parms->builder == BUILDER_POST)
			result = copy_post(b, batch, err);
		else if (t->parms->builder == BUILDER_MAIL)
			result = copy_mail(b, batch, err);
		else
			result = copy_article(b, batch, err);
		b->next.len = 0;
		if (result == -1)
			return -1;
	}
	if (result == -1 || file_drain(&batch->file, &b->text, 0, err) == -1)
		return -1;
	if (b->unreadable && batch->tally.articles == 0) {
		b->unreadable = false;
		batch->unreadable = true;
		batch->queue_end = lines->offset;
		*err = b->why;
	}
	if (result == 0 && lines->offset < lines->end)
		return error_set(err, ERROR_SYSTEM,
		    "read %s: it shrank meanwhile", t->queue.work.path);
	return 1;
}

void
building_free(struct building *b)
{
	store_close(b->store);
	buf_free(&b->next);
	buf_free(&b->text);
}
