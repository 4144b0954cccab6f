/* writer.c - writing the records that a commit has decided on. */
#include "writer.h"

#include <stdlib.h>

#include "news/base/os.h"

/* So many records stay in the cache between their check and their write. */
#define WRITE_RECORDS 128

struct unwritten {
	struct place place;
	size_t start, line_len, head_len; /* in the heads */
	struct slice body;
};

void
pack_writer_add(struct pack_writer *w, struct place place, struct slice line,
    struct slice head, struct slice body)
{
	w->records =
	    mem_grow(w->records, w->count, &w->room, sizeof *w->records);
	w->records[w->count++] =
	    (struct unwritten){ place, w->heads.len, line.len, head.len, body };
	buf_add(&w->heads, line);
	buf_add(&w->heads, head);
}

/* Give a record its check, and return all of it but the body. */
static struct slice
finish_head(struct pack_writer *w, const struct unwritten *u)
{
	char *line = w->heads.p + u->start;

	record_set_check(line, u->line_len,
	    (struct slice){ line + u->line_len, u->head_len }, u->body);
	return (struct slice){ line, u->line_len + u->head_len };
}

static bool
has_more_for(const struct pack_writer *w, size_t next, uint64_t pack)
{
	return next < w->count && w->records[next].place.pack == pack;
}

/* Write some of the records from *next on.  Their bodies are not copied. */
static int
write_some(struct pack_writer *w, const struct file *f, size_t *next,
    struct error *err)
{
	const uint64_t pack = w->records[*next].place.pack;
	struct slice pieces[2 * WRITE_RECORDS];
	size_t count = 0;

	for (; count < COUNT_OF(pieces) && has_more_for(w, *next, pack);
	     ++*next) {
		pieces[count++] = finish_head(w, &w->records[*next]);
		pieces[count++] = w->records[*next].body;
	}
	return file_write_pieces(f, pieces, count, err);
}

/* Write the records from *next on that are for one pack. */
static int
write_pack(struct pack_writer *w, size_t *next, struct error *err)
{
	const struct place first = w->records[*next].place;
	struct pack_name n;
	struct file f;
	int result = file_open(&f, &w->site->arts,
	    pack_name(&n, first.pack, false),
	    O_WRONLY | O_APPEND | (first.key == 0 ? O_CREAT | O_EXCL : 0), err);

	while (result == 0 && has_more_for(w, *next, first.pack))
		result = write_some(w, &f, next, err);
	/* It is full, so the disk may as well begin. */
	if (result == 0 && *next < w->count)
		os_start_writing(f.fd);
	return file_close(&f, result, err);
}

static int
write_all(void *context, struct error *err)
{
	struct pack_writer *w = context;
	int result = 0;

	for (size_t next = 0; next < w->count && result == 0;)
		result = write_pack(w, &next, err);
	return result;
}

int
pack_writer_start(struct pack_writer *w, struct error *err)
{
	return w->count == 0 ?
	    0 :
	    background_start(&w->background, write_all, w, err);
}

int
pack_writer_finish(struct pack_writer *w, struct error *err)
{
	const int result = w->background.started ?
	    background_wait(&w->background, err) :
	    write_all(w, err);

	w->count = w->heads.len = 0;
	return result;
}

void
pack_writer_describe(struct pack_writer *w, write_room *room, void *context)
{
	for (size_t next = 0; next < w->count;) {
		const struct unwritten *u = &w->records[next];
		struct pack_name n;
		struct store_write part = { WRITE_PART,
			pack_name(&n, u->place.pack, false), u->place.key, 0 };
		char *to;

		for (; has_more_for(w, next, u->place.pack); next++)
			part.size += w->records[next].line_len +
			    w->records[next].head_len +
			    w->records[next].body.len;
		for (to = room(context, part); u < w->records + next; u++)
			to = slice_put(slice_put(to, finish_head(w, u)),
			    u->body);
	}
}

void
pack_writer_free(struct pack_writer *w)
{
	struct error ignored;

	(void)background_wait(&w->background, &ignored);
	free(w->records);
	buf_free(&w->heads);
}
