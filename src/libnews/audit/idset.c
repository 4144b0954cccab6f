/* idset.c - the Message-IDs of history, in core. */
#include "idset.h"

#include <stdlib.h>

#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/history/history.h"

/* A slot holds a line's offset plus one, and above that part of its hash. */
#define OFFSET_MASK ((UINT64_C(1) << 40) - 1)
#define LINE_GUESS 512

int
idset_open(struct idset *s, const struct site *site, size_t lines,
    struct error *err)
{
	*s = (struct idset){ .room = lines + lines / 3 + 1 };
	s->slots = mem_alloc(s->room, sizeof *s->slots);
	os_random(&s->key, sizeof s->key);
	if (lines == 0)
		return 0;
	return file_open(&s->history, &site->ctl, HISTORY_FILE, O_RDONLY, err);
}

/* Is the line at an offset the one for id?  Returns 1, 0 or -1. */
static int
line_is(struct idset *s, uint64_t offset, struct slice id, struct histline *h,
    struct error *err)
{
	for (size_t want = LINE_GUESS;; want *= 8) {
		char *text = buf_reserve(&s->line, want);
		ssize_t got =
		    file_read_at(&s->history, text, want, offset, err);
		struct slice line;

		if (got == -1)
			return -1;
		line = (struct slice){ text, (size_t)got };
		line = slice_head(line, slice_find(line, '\n') + 1);
		if (slice_ends(line, "\n") || (size_t)got < want)
			return histline_parse(line, h) &&
			    msgid_equal(h->id, id);
	}
}

/* If id is not there and `place' is not 0, that becomes its slot's offset. */
static int
probe(struct idset *s, struct slice id, uint64_t place, struct histline *h,
    struct error *err)
{
	char folded[MSGID_MAX];
	const uint64_t hash = hash_slice(s->key, msgid_fold(id, folded));
	const uint64_t tag = hash & ~OFFSET_MASK;
	size_t i = (size_t)(hash % s->room);

	for (; s->slots[i] != 0; i = i + 1 < s->room ? i + 1 : 0) {
		int result = (s->slots[i] & ~OFFSET_MASK) == tag ?
		    line_is(s, (s->slots[i] & OFFSET_MASK) - 1, id, h, err) :
		    0;

		if (result != 0)
			return result;
	}
	if (place != 0)
		s->slots[i] = tag | place;
	return 0;
}

int
idset_find(struct idset *s, struct slice id, struct histline *h,
    struct error *err)
{
	return probe(s, id, 0, h, err);
}

int
idset_add(struct idset *s, struct slice id, uint64_t offset, struct error *err)
{
	struct histline earlier;

	return probe(s, id, offset + 1, &earlier, err);
}

void
idset_free(struct idset *s)
{
	file_drop(&s->history);
	free(s->slots);
	buf_free(&s->line);
	*s = (struct idset){ 0 };
}
