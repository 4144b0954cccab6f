/* output.c - writing the batch, with one copy of each article. */
#include "import.h"

#include "news/base/mem.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/base/table.h"
#include "news/format/batch.h"
#include "news/format/copy.h"
#include "news/format/names.h"

#define WRITE_SIZE (256 * KIB)
/*
 * Copies share a date, so only one date's IDs need be remembered.  If there are
 * more than fit here, some copies get through, and rnews refuses them.
 */
#define IDS_MEMORY (8 * MIB)
/* So much of one date's text waits, in case a longer copy comes. */
#define HELD_MEMORY (4 * MIB)

struct version {
	uint64_t digest;
	struct buf text;	    /* while it is held */
	struct version *next_held;  /* in the order of the batch */
	struct version *next_of_id; /* the latest different article */
};

struct output {
	struct import *im;
	const struct file *file;
	struct buf pending;
	uint64_t done;
	int64_t date;
	struct table seen; /* the IDs of that date, folded */
	struct arena ids;
	struct version *held, **held_end;
	size_t held_bytes;
};

struct repeat {
	int64_t hash;
	bool seen;
	uint64_t digest; /* of the first that was seen */
};

static int64_t
hash_of(const struct dated *a)
{
	return (int64_t)(copy_id_hash(a->id) >> 1);
}

static struct slice
bytes_of(const int64_t *number)
{
	return (struct slice){ (const char *)number, sizeof *number };
}

/* The sorter is given the ID's hash as the date, and the date as the text. */
int
repeats_add(struct repeats *r, const struct dated *a, struct error *err)
{
	return sorter_add(r->sorter,
	    &(struct dated){ hash_of(a), slice_of(""), bytes_of(&a->date) },
	    err);
}

static int
compare_with_last(void *context, const struct dated *record, struct error *err)
{
	struct repeats *r = context;

	(void)err;
	if (record->date == r->last_hash &&
	    !slice_equal(record->text, bytes_of(&r->last_date))) {
		struct repeat *repeat = arena_alloc(&r->arena, sizeof *repeat);

		*repeat = (struct repeat){ .hash = record->date };
		(void)table_add(&r->by_hash, bytes_of(&repeat->hash), repeat);
	}
	r->last_hash = record->date;
	memcpy(&r->last_date, record->text.p, sizeof r->last_date);
	return 0;
}

static int
repeats_find(struct repeats *r, struct error *err)
{
	const int result = sorter_finish(r->sorter, compare_with_last, r, err);

	sorter_free(r->sorter);
	r->sorter = NULL;
	return result;
}

/* Was this asked before, of a different article with a's Message-ID? */
static bool
repeats_differs(struct repeats *r, const struct dated *a)
{
	const int64_t hash = hash_of(a);
	struct repeat *repeat = table_get(&r->by_hash, bytes_of(&hash));

	if (repeat == NULL)
		return false;
	if (repeat->seen)
		return repeat->digest != copy_digest(a->text);
	repeat->seen = true;
	repeat->digest = copy_digest(a->text);
	return false;
}

void
repeats_free(struct repeats *r)
{
	if (r->sorter != NULL)
		sorter_free(r->sorter);
	table_free(&r->by_hash);
	arena_free(&r->arena);
}

/* result is the outcome so far: if it is -1, the text is only freed. */
static int
write_held(struct output *o, int result, struct error *err)
{
	for (; o->held != NULL; o->held = o->held->next_held) {
		struct buf *text = &o->held->text;

		if (result == 0) {
			o->im->tally.written++;
			batch_add_count(&o->pending, text->len);
			buf_add(&o->pending, buf_slice(text));
			result =
			    file_drain(o->file, &o->pending, WRITE_SIZE, err);
		}
		buf_free(text);
	}
	o->held_end = &o->held;
	o->held_bytes = 0;
	return result;
}

static void
forget_ids(struct output *o)
{
	table_free(&o->seen);
	arena_free(&o->ids);
}

static void
set_text(struct output *o, struct version *v, struct slice text)
{
	v->text.len = 0;
	buf_add(&v->text, text);
	o->held_bytes += text.len;
}

/* Is it a copy of v?  Of a whole one and its start, the whole one is kept. */
static bool
absorb(struct output *o, struct version *v, struct slice text, uint64_t digest)
{
	const struct slice held = buf_slice(&v->text);

	if (v->digest == digest)
		return true;
	if (held.len == 0)
		return false;
	if (!copy_is_start_of(held, text))
		return copy_is_start_of(text, held);
	v->digest = digest;
	set_text(o, v, text);
	return true;
}

static int
take_article(struct output *o, const struct dated *a, struct error *err)
{
	char folded[MSGID_MAX];
	const struct slice id = msgid_fold(a->id, folded);
	const uint64_t digest = copy_digest(a->text);
	struct version *first = table_get(&o->seen, id), *v;

	for (v = first; v != NULL; v = v->next_of_id)
		if (absorb(o, v, a->text, digest)) {
			o->im->tally.notes[NOTE_COPY]++;
			return 0;
		}
	v = arena_alloc(&o->ids, sizeof *v);
	*v = (struct version){ .digest = digest };
	if (first == NULL)
		(void)table_add(&o->seen, arena_copy(&o->ids, id), v);
	else
		first->next_of_id = v;
	if (first != NULL || repeats_differs(&o->im->repeats, a)) {
		/* With no file for it here, rnews will set it aside. */
		const bool rejected = file_is_open(&o->im->rejects);

		import_note_id(o->im,
		    rejected ? NOTE_REUSED_ID : NOTE_REUSED_ID_KEPT, a->id);
		if (rejected)
			return import_reject(o->im, a->text, a->date, err);
	}
	set_text(o, v, a->text);
	*o->held_end = v;
	o->held_end = &v->next_held;
	return 0;
}

static int
write_article(void *context, const struct dated *a, struct error *err)
{
	struct output *o = context;
	const bool afresh = a->date != o->date || o->ids.used > IDS_MEMORY;

	progress_show("writing", ++o->done, o->im->sorted);
	if (stop_check(err) == -1 ||
	    ((afresh || o->held_bytes > HELD_MEMORY) &&
		write_held(o, 0, err) == -1))
		return -1;
	if (afresh)
		forget_ids(o);
	o->date = a->date;
	return take_article(o, a, err);
}

int
output_batch(struct import *im, const struct file *to, struct error *err)
{
	struct output o = { .im = im, .file = to, .held_end = &o.held };
	int result = repeats_find(&im->repeats, err);

	if (result == 0)
		result = sorter_finish(im->sorter, write_article, &o, err);
	if ((result = write_held(&o, result, err)) == 0)
		result = file_drain(to, &o.pending, 0, err);
	forget_ids(&o);
	buf_free(&o.pending);
	return result;
}
