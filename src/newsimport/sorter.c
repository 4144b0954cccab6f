/*
 * sorter.c - a merge sort of whole articles, so that files are only ever read
 * and written in long sweeps.
 *
 * Each memoryful is sorted and written to a tape as a run: its length, then for
 * each article a label, the ID and the text.  Runs are merged FAN_IN at a time,
 * onto a new tape, until one merge can take them all.
 */
#include "sorter.h"

#include <stdlib.h>

#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/base/stream.h"

/* Each run being merged costs a stream's buffer, of about 128 KB. */
#define FAN_IN 128
#define WRITE_SIZE (256 * KIB)

struct label {
	int64_t date;
	uint64_t id_len, text_len;
};

struct tape {
	struct file file;
	struct buf pending;
	uint64_t size; /* pending included */
	uint64_t runs;
};

struct held {
	struct dated article;
	size_t order;
};

struct sorter {
	size_t memory;
	const char *directory;
	struct arena texts;
	struct held *held;
	size_t count, room;
	struct tape tape;
};

/* A run that is being read. */
struct cursor {
	struct stream stream;
	struct label label; /* of the article that comes next in the stream */
	bool ended;
};

static int
tape_open(struct tape *t, const char *directory, struct error *err)
{
	struct dir d;
	int result = dir_open(&d, NULL, directory, err);

	if (result == 0)
		result = file_scratch(&t->file, &d, false, err);
	dir_close(&d);
	return result == -1 ? error_wrap(err, "no place to sort; set TMPDIR") :
			      0;
}

static void
tape_free(struct tape *t)
{
	file_drop(&t->file);
	buf_free(&t->pending);
}

static int
tape_flush(struct tape *t, size_t least, struct error *err)
{
	if (file_drain(&t->file, &t->pending, least, err) == -1)
		return error_wrap(err, "no room to sort; set TMPDIR");
	return 0;
}

static void
tape_add(struct tape *t, const void *bytes, size_t len)
{
	buf_add(&t->pending, (struct slice){ bytes, len });
	t->size += len;
}

static void
tape_begin_run(struct tape *t, uint64_t bytes)
{
	tape_add(t, &bytes, sizeof bytes);
	t->runs++;
}

static int
tape_add_article(void *tape, const struct dated *a, struct error *err)
{
	const struct label label = { a->date, a->id.len, a->text.len };

	tape_add(tape, &label, sizeof label);
	tape_add(tape, a->id.p, a->id.len);
	tape_add(tape, a->text.p, a->text.len);
	return tape_flush(tape, WRITE_SIZE, err);
}

struct sorter *
sorter_new(size_t memory, const char *directory)
{
	struct sorter *s = mem_alloc(1, sizeof *s);

	s->memory = memory;
	s->directory = directory;
	return s;
}

void
sorter_free(struct sorter *s)
{
	arena_free(&s->texts);
	free(s->held);
	tape_free(&s->tape);
	free(s);
}

static int
compare_held(const void *left, const void *right)
{
	const struct held *a = left, *b = right;

	return a->article.date != b->article.date ?
	    COMPARE(a->article.date, b->article.date) :
	    COMPARE(a->order, b->order);
}

/* Visit the articles that are in memory, in order, and let go of them. */
static int
release_held(struct sorter *s, sorter_visit *visit, void *context,
    struct error *err)
{
	mem_sort(s->held, s->count, sizeof *s->held, compare_held);
	for (size_t i = 0; i < s->count; i++)
		if (visit(context, &s->held[i].article, err) == -1)
			return -1;
	s->count = 0;
	arena_free(&s->texts);
	return 0;
}

static int
write_run(struct sorter *s, struct error *err)
{
	uint64_t bytes = 0;

	if (!file_is_open(&s->tape.file) &&
	    tape_open(&s->tape, s->directory, err) == -1)
		return -1;
	for (size_t i = 0; i < s->count; i++)
		bytes += sizeof(struct label) + s->held[i].article.id.len +
		    s->held[i].article.text.len;
	tape_begin_run(&s->tape, bytes);
	return release_held(s, tape_add_article, &s->tape, err);
}

int
sorter_add(struct sorter *s, const struct dated *article, struct error *err)
{
	const size_t needed =
	    s->texts.used + s->count * sizeof *s->held + article->text.len;
	struct held *h;

	if (s->count > 0 && needed > s->memory && write_run(s, err) == -1)
		return -1;
	s->held = mem_grow(s->held, s->count, &s->room, sizeof *s->held);
	h = &s->held[s->count];
	h->order = s->count++;
	h->article.date = article->date;
	h->article.id = arena_copy(&s->texts, article->id);
	h->article.text = arena_copy(&s->texts, article->text);
	return 0;
}

static int
cut_short(const struct file *f, struct error *err)
{
	return error_set(err, ERROR_SYSTEM,
	    "read %s: shorter than it was written", f->path);
}

/* Copy piecemeal, lest every run's buffer grow to fit its largest article. */
static int
read_exactly(struct stream *s, void *to, size_t len, struct error *err)
{
	uint64_t left = len;
	struct slice piece;
	int result;

	while ((result = stream_piece(s, &left, &piece, err)) == 1)
		memcpy((char *)to + len - left - piece.len, piece.p, piece.len);
	return result == 0 && left > 0 ? cut_short(s->file, err) : result;
}

static int
read_label(struct cursor *c, struct error *err)
{
	c->ended = c->stream.offset == c->stream.end;
	return c->ended ?
	    0 :
	    read_exactly(&c->stream, &c->label, sizeof c->label, err);
}

/* Start reading the run at *offset, and move that on to the next run. */
static int
open_run(struct cursor *c, const struct tape *t, uint64_t *offset,
    struct error *err)
{
	uint64_t bytes;
	const ssize_t n =
	    file_read_at(&t->file, &bytes, sizeof bytes, *offset, err);

	if (n != sizeof bytes)
		return n == -1 ? -1 : cut_short(&t->file, err);
	*offset += sizeof bytes;
	stream_from_range(&c->stream, &t->file, *offset, *offset + bytes);
	*offset += bytes;
	return read_label(c, err);
}

/* Of equal dates the first run wins, which keeps the sort stable. */
static struct cursor *
earliest(struct cursor *cursors, size_t count)
{
	struct cursor *best = NULL;

	for (struct cursor *c = cursors; c < cursors + count; c++)
		if (!c->ended &&
		    (best == NULL || c->label.date < best->label.date))
			best = c;
	return best;
}

static int
read_article(struct cursor *c, struct buf *room, struct dated *a,
    struct error *err)
{
	const size_t id_len = (size_t)c->label.id_len;
	const size_t text_len = (size_t)c->label.text_len;
	char *p = buf_reserve(room, id_len + text_len);

	*a = (struct dated){ c->label.date, { p, id_len },
		{ p + id_len, text_len } };
	if (stop_check(err) == -1 ||
	    read_exactly(&c->stream, p, id_len + text_len, err) == -1)
		return -1;
	return read_label(c, err);
}

/*
 * Merge up to FAN_IN runs of `from', starting at *offset, and visit each
 * article.  If `to' is not NULL, a run of the right length is begun on it.
 */
static int
merge(const struct tape *from, uint64_t *offset, struct tape *to,
    sorter_visit *visit, void *context, struct error *err)
{
	struct cursor *cursors = mem_alloc(FAN_IN, sizeof *cursors), *c;
	const uint64_t start = *offset;
	struct buf room = { 0 };
	size_t count = 0;
	int result = 0;

	while (result == 0 && count < FAN_IN && *offset < from->size)
		result = open_run(&cursors[count++], from, offset, err);
	if (result == 0 && to != NULL)
		tape_begin_run(to, *offset - start - count * sizeof(uint64_t));
	while (result == 0 && (c = earliest(cursors, count)) != NULL) {
		struct dated article;

		if ((result = read_article(c, &room, &article, err)) == 0)
			result = visit(context, &article, err);
		if (to != NULL)
			progress_show("sorting", to->size, from->size);
	}
	while (count > 0)
		stream_free(&cursors[--count].stream);
	free(cursors);
	buf_free(&room);
	return result;
}

/* Replace the tape by one with fewer and longer runs. */
static int
lengthen_runs(struct sorter *s, struct error *err)
{
	struct tape next = { 0 };
	uint64_t offset = 0;
	int result = tape_open(&next, s->directory, err);

	while (result == 0 && offset < s->tape.size)
		result = merge(&s->tape, &offset, &next, tape_add_article,
		    &next, err);
	tape_free(&s->tape);
	s->tape = next;
	return result == -1 ? -1 : tape_flush(&s->tape, 0, err);
}

int
sorter_finish(struct sorter *s, sorter_visit *visit, void *context,
    struct error *err)
{
	uint64_t offset = 0;

	if (s->tape.runs == 0)
		return release_held(s, visit, context, err);
	if (write_run(s, err) == -1 || tape_flush(&s->tape, 0, err) == -1)
		return -1;
	while (s->tape.runs > FAN_IN)
		if (lengthen_runs(s, err) == -1)
			return -1;
	return merge(&s->tape, &offset, NULL, visit, context, err);
}
