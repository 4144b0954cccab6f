/* idlist.c - a set of Message-IDs, and finding their articles in loose text. */
#include "news/format/idlist.h"

#include <stdlib.h>

#include "news/format/batch.h"
#include "news/format/names.h"

bool
id_list_add(struct id_list *ids, struct slice given)
{
	char room[MSGID_MAX];
	struct buf id = { 0 };
	bool added;

	msgid_add_bracketed(&id, given);
	if ((added = !id_list_has(ids, buf_slice(&id)))) {
		(void)table_add(&ids->folded,
		    arena_copy(&ids->arena, msgid_fold(buf_slice(&id), room)),
		    ids);
		ids->v =
		    mem_grow(ids->v, ids->count, &ids->room, sizeof *ids->v);
		ids->v[ids->count++] = arena_copy(&ids->arena, buf_slice(&id));
	}
	buf_free(&id);
	return added;
}

bool
id_list_has(const struct id_list *ids, struct slice id)
{
	char room[MSGID_MAX];

	return table_get(&ids->folded, msgid_fold(id, room)) != NULL;
}

void
id_list_free(struct id_list *ids)
{
	free(ids->v);
	table_free(&ids->folded);
	arena_free(&ids->arena);
	*ids = (struct id_list){ 0 };
}

struct slice
id_search_line(struct id_search *s, struct slice line)
{
	const bool has_id = s->folded ||
	    slice_is_nocase(slice_trim_end(slice_cut(&line, ':')),
		"Message-ID");
	const struct slice id = slice_word(&line);

	s->folded = has_id && id.len == 0 && !s->folded;
	return slice_head(id, has_id ? id.len : 0);
}

/* A count is believed only if it leads to another count line, or the end. */
static struct slice
take_part(struct slice *rest, bool *counted)
{
	const struct slice all = *rest;
	struct count count;

	*counted =
	    batch_count(all, &count) && count.bytes <= all.len - count.line_len;
	if (*counted) {
		struct slice next;

		*rest = slice_from(all, count.line_len + (size_t)count.bytes);
		next = slice_from(*rest, batch_gap(*rest));
		*counted = next.len == 0 || batch_count(next, &count);
	}
	if (!*counted) {
		*rest = all;
		do
			(void)slice_line(rest);
		while (rest->len > 0 && !batch_count(*rest, &count));
	}
	return slice_head(all, all.len - rest->len);
}

/* What lies beyond its count may be the rest of another article. */
static bool
overruns(struct slice part)
{
	struct count count;

	if (!batch_count(part, &count))
		return false;
	part = slice_trim_end(slice_from(part, count.line_len));
	return count.bytes < part.len &&
	    batch_span_without_crs(part, (size_t)count.bytes) < part.len;
}

/*
 * An ID in the body is a quotation, or an article that was run together with
 * this one.  Only a count that is right rules out the second.
 */
static bool
examine_part(const struct id_list *ids, bool counted, struct id_copy *copy)
{
	struct id_search search = { 0 };
	struct slice rest = slice_trim(copy->text);
	bool in_header = true, own = false, other = false;

	copy->id.len = 0;
	while (rest.len > 0) {
		const struct slice line = slice_line(&rest);
		const struct slice id = id_search_line(&search, line);

		in_header &= slice_trim(line).len > 0;
		if (id.len > 0 && id_list_has(ids, id)) {
			copy->id = id;
			own |= in_header;
		} else if (id.len > 0) {
			other = true;
		}
	}
	copy->mixed = !own || (!counted && (other || overruns(copy->text)));
	return copy->id.len > 0;
}

bool
id_list_next_copy(const struct id_list *ids, struct slice *rest,
    struct id_copy *copy)
{
	bool counted;

	while (rest->len > 0) {
		copy->text = take_part(rest, &counted);
		if (examine_part(ids, counted, copy))
			return true;
	}
	return false;
}
