/* keep.c - what one input leaves in in.coming/bad. */
#include "badparts.h"

void
keeping_init(struct keeping *k, struct bad *bad, const struct unpacking *input)
{
	*k = (struct keeping){ .input = input };
	for (size_t i = 0; i < PART_COUNT; i++)
		k->parts[i].bad = bad;
}

bool
keeping_allows(struct keeping *k, uint64_t bytes)
{
	const uint64_t allowance = unpack_allowance(k->input);

	if (k->input->original == NULL)
		return true;
	if (k->whole || bytes > allowance || bytes > SIZE_MAX / 4 ||
	    atomic_fetch_add(&k->spent, (size_t)bytes) + bytes > allowance)
		k->whole = true;
	return !k->whole;
}

static int
keep_whole(struct keeping *k, const char *why, struct error *err)
{
	struct bad_part *part = &k->parts[PART_WHOLE];
	struct stream s;
	int result;

	stream_from_range(&s, k->input->original, k->input->original_start,
	    STREAM_NO_END);
	result = bad_copy(part, &s, STREAM_NO_END, err);
	stream_free(&s);
	if (result == -1 || bad_explain(part, slice_of(""), why, err) == -1)
		return -1;
	return bad_explain(part, slice_of(""),
	    "This is the whole input; any sound articles in it have been filed.",
	    err);
}

int
keeping_finish(struct keeping *k, const char *why_whole, int result,
    struct error *err)
{
	if (result == 0 && k->whole)
		result = keep_whole(k, why_whole, err);
	for (size_t i = 0; i < PART_COUNT; i++)
		result = bad_finish(&k->parts[i], result, err);
	return result;
}
