/* badparts.c - the files that one input leaves in in.coming/bad. */
#include "badparts.h"

void
bad_parts_init(struct bad_parts *b, struct bad *bad,
    const struct unpacking *input)
{
	*b = (struct bad_parts){ .input = input };
	for (size_t i = 0; i < PART_COUNT; i++)
		b->v[i].bad = bad;
}

bool
bad_parts_allow(struct bad_parts *b, uint64_t bytes)
{
	const uint64_t allowance = unpack_allowance(b->input);

	if (b->input->original == NULL)
		return true;
	if (b->whole || bytes > allowance || bytes > SIZE_MAX / 4 ||
	    atomic_fetch_add(&b->spent, (size_t)bytes) + bytes > allowance)
		b->whole = true;
	return !b->whole;
}

static int
keep_whole(struct bad_parts *b, const char *why, struct error *err)
{
	struct bad_part *part = &b->v[PART_WHOLE];
	struct stream s;
	int result;

	stream_from_range(&s, b->input->original, b->input->original_start,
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
bad_parts_finish(struct bad_parts *b, const char *why_whole, int result,
    struct error *err)
{
	if (result == 0 && b->whole)
		result = keep_whole(b, why_whole, err);
	for (size_t i = 0; i < PART_COUNT; i++)
		result = bad_finish(&b->v[i], result, err);
	return result;
}
