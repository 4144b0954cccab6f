/* copy.c - judging a copy of an article. */
#include "news/format/copy.h"

#include "news/base/table.h"
#include "news/format/article.h"
#include "news/format/names.h"

/* No secret is needed: at worst an article is taken for a duplicate. */
static const struct hash_key no_key;

static bool
claims_more(struct slice head, const char *field, uint64_t present)
{
	uint64_t claimed;

	return slice_number(header_find(head, field), UINT64_MAX, &claimed) &&
	    claimed > present;
}

bool
copy_lacks_text(struct slice text)
{
	struct slice head, body;
	size_t lines;

	if (!article_split(text, &head, &body))
		return true;
	lines =
	    slice_count(body, '\n') + (body.len > 0 && !slice_ends(body, "\n"));
	/* The length may have been taken with a CR in each line end. */
	return claims_more(head, "Lines", lines) ||
	    claims_more(head, "Content-Length", body.len + lines + 1);
}

bool
copy_is_cut_short(struct slice text)
{
	return !slice_ends(text, "\n") && copy_lacks_text(text);
}

/* Archives add and drop empty lines at the end. */
static struct slice
body_of(struct slice text)
{
	struct slice head, body;

	return article_split(text, &head, &body) ? slice_trim_end(body) :
						   slice_of("");
}

uint64_t
copy_digest(struct slice text)
{
	struct slice subject = header_find(text, "Subject"), word;
	struct hash_key key = no_key;

	/* Word by word, since it may have been folded anew. */
	while ((word = slice_word(&subject)).len > 0)
		key.k0 = hash_slice(key, word);
	return hash_slice(key, body_of(text));
}

bool
copy_is_start_of(struct slice text, struct slice other)
{
	const struct slice body = body_of(text);

	return slice_equal(header_find(text, "Subject"),
		   header_find(other, "Subject")) &&
	    slice_equal(body, slice_head(body_of(other), body.len));
}

uint64_t
copy_id_hash(struct slice id)
{
	char folded[MSGID_MAX];

	return hash_slice(no_key, msgid_fold(id, folded));
}
