/* route.c - the site's addresses. */
#include "route.h"

#include <inttypes.h>

#include "news/format/names.h"

/* A % that starts no escape stands for itself, as in an ID that was pasted. */
static void
decode(struct buf *b, struct slice text, bool in_form)
{
	b->len = 0;
	for (size_t i = 0; i < text.len; i++) {
		char c = text.p[i];

		if (c == '%' && i + 2 < text.len &&
		    hex_digit(text.p[i + 1]) < 16 &&
		    hex_digit(text.p[i + 2]) < 16) {
			c = (char)(16 * hex_digit(text.p[i + 1]) +
			    hex_digit(text.p[i + 2]));
			i += 2;
		} else if (c == '+' && in_form) {
			c = ' ';
		}
		buf_add_char(b, c);
	}
}

static bool
read_number(struct route *r, struct slice digits)
{
	uint64_t n;

	if (!slice_number(digits, NUMBER_MAX, &n) || n == 0)
		return false;
	r->number = (uint32_t)n;
	return true;
}

static enum route_kind
read_group(struct route *r, struct slice path)
{
	decode(&r->name, slice_cut(&path, '/'), false);
	if (!group_name_valid(buf_slice(&r->name)))
		return ROUTE_NONE;
	if (path.len == 0)
		return ROUTE_GROUP;
	if (slice_is(path, "feed.atom"))
		return ROUTE_FEED;
	return read_number(r, path) ? ROUTE_NUMBER : ROUTE_NONE;
}

/* ROUTE_NONE if the last component of a path is part of the ID. */
static enum route_kind
read_form(struct route *r, struct slice last)
{
	if (last.len == 0)
		return ROUTE_ARTICLE;
	if (slice_is(last, "raw"))
		return ROUTE_RAW;
	if (slice_is(last, "thread"))
		return ROUTE_THREAD;
	if (slice_is(last, "thread.mbox"))
		return ROUTE_MAILBOX;
	return slice_take(&last, "attachment-") && read_number(r, last) ?
	    ROUTE_ATTACHMENT :
	    ROUTE_NONE;
}

static bool
is_bracketed(struct slice id)
{
	return slice_starts(id, "<") && slice_ends(id, ">");
}

static enum route_kind
read_article(struct route *r, struct slice path)
{
	enum route_kind kind = ROUTE_NONE;
	struct buf given = { 0 };
	size_t last = path.len;

	while (last > 0 && path.p[last - 1] != '/')
		last--;
	if (last > 0 &&
	    (kind = read_form(r, slice_from(path, last))) != ROUTE_NONE)
		path.len = last - 1;
	decode(&given, path, false);
	if (is_bracketed(buf_slice(&given))) {
		buf_add(&r->name, buf_slice(&given));
	} else {
		buf_add_char(&r->name, '<');
		buf_add(&r->name, buf_slice(&given));
		buf_add_char(&r->name, '>');
	}
	buf_free(&given);
	if (!msgid_valid(buf_slice(&r->name)))
		return ROUTE_NONE;
	return kind != ROUTE_NONE ? kind : ROUTE_ARTICLE;
}

static enum route_kind
read_path(struct route *r, struct slice path)
{
	if (slice_take(&path, "/g/"))
		return read_group(r, path);
	if (slice_take(&path, "/id/"))
		return read_article(r, path);
	if (slice_is(path, "/"))
		return ROUTE_GROUPS;
	if (slice_is(path, "/search"))
		return ROUTE_SEARCH;
	if (slice_is(path, "/style.css"))
		return ROUTE_STYLE;
	return slice_is(path, "/robots.txt") ? ROUTE_ROBOTS : ROUTE_NONE;
}

static bool
read_signed(struct slice text, int64_t *value)
{
	const bool negative = slice_take(&text, "-");
	uint64_t n;

	if (!slice_number(text, (uint64_t)INT64_MAX + negative, &n))
		return false;
	*value = negative && n > 0 ? -(int64_t)(n - 1) - 1 : (int64_t)n;
	return true;
}

static bool
read_place(struct slice text, struct place *place)
{
	return read_signed(slice_cut(&text, '.'), &place->date) &&
	    read_signed(text, &place->key);
}

static bool
read_month(struct route *r, struct slice text)
{
	if (slice_count(text, '-') != 1 ||
	    !query_period(text, &r->since, &r->until))
		return false;
	r->month.len = 0;
	buf_add(&r->month, text);
	return true;
}

void
route_parse(struct route *r, struct slice target)
{
	r->below = PLACE_TOP;
	r->kind = read_path(r, slice_cut(&target, '?'));
	while (target.len > 0) {
		struct slice value = slice_cut(&target, '&');
		const struct slice name = slice_cut(&value, '=');

		if (slice_is(name, "q"))
			decode(&r->query, value, true);
		else if (slice_is(name, "in"))
			decode(&r->hierarchy, value, true);
		else if ((slice_is(name, "before") &&
			     !read_place(value, &r->below)) ||
		    (slice_is(name, "month") && !read_month(r, value)))
			r->kind = ROUTE_NONE;
	}
}

void
route_free(struct route *r)
{
	buf_free(&r->name);
	buf_free(&r->query);
	buf_free(&r->month);
	buf_free(&r->hierarchy);
}

void
route_add_encoded(struct buf *b, struct slice text)
{
	static const char hex[] = "0123456789ABCDEF";
	char *to = buf_reserve(b, 3 * text.len);

	for (size_t i = 0; i < text.len; i++) {
		const char c = text.p[i];

		if (is_letter(c) || is_digit(c) || c == '.' || c == '-' ||
		    c == '_' || c == '~') {
			*to++ = c;
		} else {
			*to++ = '%';
			*to++ = hex[(unsigned char)c / 16];
			*to++ = hex[(unsigned char)c % 16];
		}
	}
	b->len = (size_t)(to - b->p);
}

void
route_add_place(struct buf *b, struct place place)
{
	buf_printf(b, "before=%" PRId64 ".%" PRId64, place.date, place.key);
}

void
route_add_group(struct buf *b, struct slice group)
{
	buf_add_string(b, "/g/");
	route_add_encoded(b, group);
	buf_add_char(b, '/');
}

void
route_add_article(struct buf *b, struct slice id)
{
	const struct slice bare = slice_head(slice_from(id, 1), id.len - 2);

	buf_add_string(b, "/id/");
	/* Without their brackets, these would be taken for something else. */
	route_add_encoded(b,
	    slice_is(bare, ".") || slice_is(bare, "..") || is_bracketed(bare) ?
		id :
		bare);
}
