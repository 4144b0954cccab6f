/* badparts.c - the files that one input leaves in in.coming/bad. */
#include "badparts.h"

#include "news/format/idlist.h"
#include "news/history/takedowns.h"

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
	result = bad_copy(part, &s, err);
	stream_free(&s);
	if (result == -1 || bad_explain(part, slice_of(""), why, err) == -1)
		return -1;
	return bad_explain(part, slice_of(""),
	    "This is the whole input; any sound articles in it have been filed.",
	    err);
}

/* Add to ids those in the file that have been taken down. */
static int
find_taken_down(const struct site *site, const struct file *f,
    struct id_list *ids, struct error *err)
{
	struct takedowns list = { 0 };
	struct id_search search = { 0 };
	struct slice line;
	struct stream s;
	int result = takedowns_update(&list, site, NULL, err);

	stream_from_range(&s, f, 0, list.seen.st_size > 0 ? STREAM_NO_END : 0);
	while (result != -1 && (result = stream_line(&s, &line, err)) == 1) {
		const struct slice id = id_search_line(&search, line);

		if (id.len > 0 && (result = takedowns_has(&list, id, err)) == 1)
			(void)id_list_add(ids, id);
	}
	stream_free(&s);
	takedowns_free(&list);
	return result;
}

/*
 * Overwrite with newlines each copy of an article that was taken down, unless
 * it cannot be parted from another.  Returns 1 if nothing else is left, 0 or
 * -1.
 */
static int
erase_taken_down(const struct site *site, const struct bad_part *part,
    struct error *err)
{
	struct id_list ids = { 0 };
	struct buf text = { 0 };
	struct id_copy copy;
	struct file f;
	int result = file_open(&f, NULL, part->data.path, O_RDWR, err);

	if (result == 0)
		result = find_taken_down(site, &f, &ids, err);
	if (result == 0 && ids.count > 0)
		result = file_read_all(&f, &text, err);
	for (struct slice rest = buf_slice(&text); result == 0 &&
	     text.p != NULL && id_list_next_copy(&ids, &rest, &copy);) {
		const size_t offset = (size_t)(copy.text.p - text.p);

		if (copy.mixed)
			continue;
		memset(text.p + offset, '\n', copy.text.len);
		result = file_write_at(&f, copy.text, offset, err);
	}
	if ((result = file_close(&f, result, err)) == 0 && text.p != NULL)
		result = slice_trim(buf_slice(&text)).len == 0;
	buf_free(&text);
	id_list_free(&ids);
	return result;
}

static int
finish_part(const struct site *site, struct bad_part *part, int result,
    struct error *err)
{
	if (result == 0 && file_is_open(&part->data))
		result = erase_taken_down(site, part, err);
	if (result != 1)
		return bad_finish(part, result, err);
	(void)bad_finish(part, -1, err); /* this removes it */
	return 0;
}

int
bad_parts_finish(struct bad_parts *b, const char *why_whole, int result,
    struct error *err)
{
	if (result == 0 && b->whole)
		result = keep_whole(b, why_whole, err);
	for (size_t i = 0; i < PART_WHOLE; i++)
		result = finish_part(b->input->site, &b->v[i], result, err);
	return bad_finish(&b->v[PART_WHOLE], result, err);
}
