/* overfile.c - finding lines in a group's overview, by bisection. */
#include "overfile.h"

#include "news/base/mem.h"
#include "news/base/stream.h"
#include "news/format/overline.h"

/* Reads start this small, for the sake of those who want one line. */
#define FIRST_READ (2 * KIB)
/* It is quicker to read through this much than to halve it again. */
#define NEAR (4 * KIB)

/* The lines of a file from an offset on. */
struct lines {
	struct stream stream;
	size_t step;
};

static ssize_t
read_more(struct stream *s, char *to, size_t room, struct error *err)
{
	struct lines *l = s->source;

	if (room > l->step) {
		room = l->step;
		l->step *= 2;
	}
	return file_read_at(s->file, to, room, s->offset + stream_view(s).len,
	    err);
}

/* Go to the first line that starts at this offset or later. */
static int
seek(struct lines *l, const struct file *f, uint64_t offset, struct error *err)
{
	struct buf room = l->stream.data;
	struct slice partial;

	room.len = 0;
	stream_from_range(&l->stream, f, offset - (offset > 0), STREAM_NO_END);
	l->stream.data = room;
	l->stream.read = read_more;
	l->stream.source = l;
	l->step = FIRST_READ;
	return offset > 0 && stream_line(&l->stream, &partial, err) == -1 ? -1 :
									    0;
}

/* Take the next whole line that has a number.  Returns 1, 0 or -1. */
static int
next(struct lines *l, struct slice *line, uint32_t *number, struct error *err)
{
	int result;

	while ((result = stream_line(&l->stream, line, err)) == 1)
		if (line->p[line->len - 1] == '\n' &&
		    overline_number(*line, number))
			break;
	return result;
}

/*
 * Find an offset a little before the line for a number.  Most readers want the
 * newest, so step back from the end by ever longer steps, and then bisect.
 */
static int
find(struct lines *l, const struct file *f, uint32_t wanted, uint64_t *low,
    struct error *err)
{
	uint64_t high, step = NEAR;

	*low = 0;
	if (wanted <= 1)
		return 0;
	if (file_size(f, &high, err) == -1)
		return -1;
	for (; high - *low > NEAR; step *= step < high ? 4 : 1) {
		const uint64_t half = (high - *low) / 2;
		const uint64_t middle = high - (step < half ? step : half);
		struct slice line;
		uint32_t number;
		int result = seek(l, f, middle, err);

		if (result == -1 ||
		    (result = next(l, &line, &number, err)) == -1)
			return -1;
		if (result == 1 && number <= wanted)
			*low = middle;
		else
			high = middle;
	}
	return 0;
}

int
overfile_each(const struct file *f, uint32_t first, uint32_t last,
    overfile_visit *visit, void *context, struct error *err)
{
	struct lines l = { 0 };
	struct slice line;
	uint64_t start;
	uint32_t number;
	int result = find(&l, f, first, &start, err);

	if (result == 0)
		result = seek(&l, f, start, err);
	while (result == 0 && (result = next(&l, &line, &number, err)) == 1 &&
	    number <= last)
		result = number < first ? 0 :
					  visit(context, number, line,
					      l.stream.offset - line.len, err);
	stream_free(&l.stream);
	return result == -1 ? -1 : 0;
}

int
overfile_at(const struct file *f, uint64_t offset, overfile_visit *visit,
    void *context, struct error *err)
{
	struct lines l = { 0 };
	struct slice line;
	uint32_t number;
	int result = seek(&l, f, offset, err);

	if (result == 0 && (result = next(&l, &line, &number, err)) == 1)
		result = visit(context, number, line,
		    l.stream.offset - line.len, err);
	stream_free(&l.stream);
	return result == -1 ? -1 : 0;
}

int
overfile_last(const struct file *f, uint32_t *number, struct error *err)
{
	struct lines l = { 0 };
	struct slice line;
	uint64_t from;
	int result = file_size(f, &from, err);

	*number = 0;
	for (uint64_t back = FIRST_READ - 1;
	     result == 0 && *number == 0 && from > 0; back *= 4) {
		from -= back < from ? back : from;
		result = seek(&l, f, from, err);
		while (result != -1 &&
		    (result = next(&l, &line, number, err)) == 1)
			continue;
	}
	stream_free(&l.stream);
	return result;
}
