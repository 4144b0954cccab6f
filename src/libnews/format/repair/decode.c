/*
 * decode.c - undoing what mailers do to fields that news must be able to read.
 */
#include "steps.h"

#include "news/base/mem.h"
#include "news/format/article.h"
#include "news/format/date.h"
#include "news/format/mime.h"
#include "news/format/names.h"

static void
drop_characters(struct buf *b, const char *unwanted)
{
	size_t kept = 0;

	for (size_t i = 0; i < b->len; i++)
		if (!slice_has(slice_of(unwanted), b->p[i]))
			b->p[kept++] = b->p[i];
	b->len = kept;
}

/*
 * Each of these puts the plain form of a value in b, if that is not the value.
 */

static bool
plain_groups(struct buf *b, struct slice value)
{
	const bool encoded = mime_decode_words(b, value);
	const size_t len = b->len;

	if (len > 0 && strchr("\"'<", b->p[0]) != NULL)
		drop_characters(b, "\"'<>");
	return (encoded || b->len < len) &&
	    slice_made_of(buf_slice(b), ".,+-_ ");
}

static bool
plain_id(struct buf *b, struct slice value)
{
	bool changed;

	if (msgid_valid(value))
		return false;
	changed = mime_decode_words(b, value) || slice_has(value, '\n');
	/* A mailer folds a long ID in the middle. */
	drop_characters(b, " ");
	return changed && msgid_valid(buf_slice(b)) &&
	    slice_count(buf_slice(b), '<') == 1;
}

static bool
plain_ids(struct buf *b, struct slice value)
{
	return slice_starts(value, "=?") && mime_decode_words(b, value) &&
	    slice_starts(buf_slice(b), "<");
}

static bool
plain_date(struct buf *b, struct slice value)
{
	int64_t when;

	return slice_has(value, '?') && mime_decode_words(b, value) &&
	    date_parse(buf_slice(b), &when);
}

static const struct plain {
	const char *name;
	bool (*make)(struct buf *b, struct slice value);
} plains[] = { { "Newsgroups", plain_groups }, { "Followup-To", plain_groups },
	{ "Message-ID", plain_id }, { "References", plain_ids },
	{ "Date", plain_date }, { "From", NULL }, { "Subject", NULL },
	{ "Path", NULL } };

/*
 * The entry for a field, which is read again if it is ">From: x", as an mbox's
 * writer quoted it, or "Date : x", as RFC 822 allowed.
 */
static const struct plain *
identify(struct field *f, bool has_from)
{
	if (f->name.len == 0 && !is_blank(f->whole.p[0])) {
		f->value = f->whole;
		f->name = slice_trim(slice_cut(&f->value, ':'));
		f->value = slice_trim(f->value);
	}
	if (!has_from && slice_is(f->name, ">From"))
		f->name = slice_from(f->name, 1);
	for (size_t i = 0; f->value.len > 0 && i < COUNT_OF(plains); i++)
		if (to_lower(f->name.p[0]) == to_lower(plains[i].name[0]) &&
		    slice_is_nocase(f->name, plains[i].name))
			return &plains[i];
	return NULL;
}

bool
decode_header(struct buf *b, struct slice article)
{
	const bool has_from = header_find(article, "From").p != NULL;
	struct slice rest = article, uncopied = article;
	struct buf value = { 0 };
	struct field f;

	while (header_next(&rest, &f)) {
		const size_t name_len = f.name.len;
		const struct plain *plain = identify(&f, has_from);
		bool decoded;

		if (plain == NULL)
			continue;
		value.len = 0;
		decoded = plain->make != NULL && plain->make(&value, f.value);
		if (!decoded && f.name.len == name_len)
			continue;
		buf_add(b,
		    slice_head(uncopied, (size_t)(f.whole.p - uncopied.p)));
		uncopied = rest;
		if (decoded)
			buf_printf(b, "%s: %s\nX-Original-", plain->name,
			    buf_string(&value));
		buf_add(b, f.name);
		buf_add(b, slice_from(f.whole, slice_find(f.whole, ':')));
	}
	buf_free(&value);
	if (b->len == 0)
		return false;
	buf_add(b, uncopied);
	return true;
}
