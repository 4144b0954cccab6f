/* repeats.c - the Message-IDs that come with more than one date. */
#include "repeats.h"

#include "news/format/copy.h"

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

int
repeats_find(struct repeats *r, struct error *err)
{
	const int result = sorter_finish(r->sorter, compare_with_last, r, err);

	sorter_free(r->sorter);
	r->sorter = NULL;
	return result;
}

bool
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
