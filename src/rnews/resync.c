/* resync.c - where to go on after damage. */
#include "resync.h"

#include <stdlib.h>
#include <string.h>

#include "news/base/mem.h"
#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/format/batch.h"

/* Bounds memory.  Past it the earlier half is given up, and so kept in bad. */
#define MOST_CANDIDATES 600000

/*
 * Something that looks like a count line.  Places are in the measure that the
 * counts use, which may leave out the CR of each CRLF.
 */
struct candidate {
	uint64_t offset; /* in the file */
	uint64_t gap;	 /* the place where the blanks before it start */
	uint64_t place;
	uint64_t next; /* where it counts to; 0 once known to be false */
};

struct search {
	bool without_crs;
	uint64_t place, gap;
	struct candidate *v;
	size_t count, room;
};

static void
consider(struct search *s, struct slice text, uint64_t offset)
{
	struct count count;

	if (!batch_count(text, &count))
		return;
	if (s->count == MOST_CANDIDATES) {
		s->count /= 2;
		memmove(s->v, s->v + s->count, s->count * sizeof *s->v);
	}
	s->v = mem_grow(s->v, s->count, &s->room, sizeof *s->v);
	s->v[s->count++] = (struct candidate){ offset, s->gap, s->place,
		s->place + count.line_len - (s->without_crs && count.crlf) +
		    count.bytes };
}

static int
collect(struct search *s, struct stream *in, struct error *err)
{
	for (;;) {
		struct slice view;
		size_t usable;

		if (stop_check(err) == -1 ||
		    stream_fill(in, 2 * BATCH_LINE_MAX, err) == -1)
			return -1;
		if ((view = stream_view(in)).len == 0)
			return 0;
		/* Leave enough that no line is seen in part. */
		usable = in->ended ? view.len : view.len - BATCH_LINE_MAX;
		for (size_t i = 0; i < usable; i++) {
			if (view.p[i] == '#')
				consider(s, slice_from(view, i),
				    in->offset + i);
			if (!s->without_crs ||
			    !slice_starts(slice_from(view, i), "\r\n"))
				s->place++;
			if (!is_blank(view.p[i]))
				s->gap = s->place;
		}
		stream_skip(in, usable);
	}
}

/* Does a count end at the end, or at a later candidate whose chain does? */
static bool
chain_holds(const struct search *s, size_t i)
{
	const uint64_t next = s->v[i].next;
	size_t low = i + 1, high = s->count;

	if (next >= s->gap)
		return next <= s->place;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (s->v[middle].place < next)
			low = middle + 1;
		else
			high = middle;
	}
	return low < s->count && s->v[low].gap <= next && s->v[low].next != 0;
}

static int
search(const struct file *f, uint64_t from, uint64_t end, bool without_crs,
    uint64_t *resume, struct error *err)
{
	struct search s = { .without_crs = without_crs };
	struct stream in;
	int result;

	stream_from_range(&in, f, from, end);
	result = collect(&s, &in, err);
	for (size_t i = s.count; i-- > 0;)
		if (!chain_holds(&s, i))
			s.v[i].next = 0;
		else if (s.v[i].offset < *resume)
			*resume = s.v[i].offset;
	stream_free(&in);
	free(s.v);
	return result;
}

int
resync(const struct file *f, uint64_t from, uint64_t end, uint64_t *resume,
    struct error *err)
{
	*resume = end;
	if (search(f, from + 1, end, false, resume, err) == -1)
		return -1;
	return search(f, from + 1, end, true, resume, err);
}
