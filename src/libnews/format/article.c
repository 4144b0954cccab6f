/* article.c - taking an article apart. */
#include "news/format/article.h"

#include <string.h>

#include "news/format/date.h"
#include "news/format/names.h"

#define LAST_REQUIRED HEADER_SUBJECT
/* How much of a bad value an error quotes. */
#define QUOTED 80

#define NAME(text)                     \
	{                              \
		text, sizeof(text) - 1 \
	}
static const struct slice names[HEADER_COUNT] = {
	[HEADER_DATE] = NAME("Date"),
	[HEADER_FROM] = NAME("From"),
	[HEADER_MESSAGE_ID] = NAME("Message-ID"),
	[HEADER_NEWSGROUPS] = NAME("Newsgroups"),
	[HEADER_PATH] = NAME("Path"),
	[HEADER_SUBJECT] = NAME("Subject"),
	[HEADER_APPROVED] = NAME("Approved"),
	[HEADER_CANCEL_KEY] = NAME("Cancel-Key"),
	[HEADER_CANCEL_LOCK] = NAME("Cancel-Lock"),
	[HEADER_CONTROL] = NAME("Control"),
	[HEADER_DISTRIBUTION] = NAME("Distribution"),
	[HEADER_EXPIRES] = NAME("Expires"),
	[HEADER_INJECTION_DATE] = NAME("Injection-Date"),
	[HEADER_REFERENCES] = NAME("References"),
	[HEADER_SUPERSEDES] = NAME("Supersedes"),
	[HEADER_XREF] = NAME("Xref"),
};
/* Their first letters, in that order: most fields are told apart by these. */
static const char initials[HEADER_COUNT + 1] = "dfmnpsacccdeirsx";

enum header
header_named(struct slice name)
{
	size_t h = 0;

	while (h < HEADER_COUNT && !slice_equal_nocase(name, names[h]))
		h++;
	return (enum header)h;
}

static bool
continues(struct slice rest)
{
	return rest.len > 0 && (rest.p[0] == ' ' || rest.p[0] == '\t');
}

/* Take a field with its line end; nothing at the empty line or the end. */
static inline struct slice
take_field(struct slice *rest)
{
	const struct slice text = *rest;
	const char *at = text.p, *end;

	if (text.len == 0 || *at == '\n' || slice_starts(text, "\r\n"))
		return slice_head(text, 0);
	end = text.p + text.len;
	do {
		at = memchr(at, '\n', (size_t)(end - at));
		at = at != NULL ? at + 1 : end;
	} while (at < end && (*at == ' ' || *at == '\t'));
	*rest = (struct slice){ at, (size_t)(end - at) };
	return (struct slice){ text.p, (size_t)(at - text.p) };
}

bool
header_next(struct slice *rest, struct field *f)
{
	const struct slice whole = take_field(rest);
	size_t colon = 0;

	if (whole.len == 0)
		return false;
	*f = (struct field){ .whole = whole };
	while (colon < whole.len && whole.p[colon] != ':' &&
	    !is_blank(whole.p[colon]))
		colon++;
	if (colon < whole.len && whole.p[colon] == ':') {
		f->name = slice_head(whole, colon);
		f->value = slice_trim(slice_from(whole, colon + 1));
	}
	return true;
}

struct slice
header_find(struct slice head, const char *name)
{
	struct field f;

	/* Most fields are told from it by their first letter. */
	for (struct slice whole; (whole = take_field(&head)).len > 0;)
		if (to_lower(whole.p[0]) == to_lower(name[0]) &&
		    header_next(&whole, &f) && slice_is_nocase(f.name, name))
			return f.value;
	return (struct slice){ 0 };
}

static void
unfold_line(struct buf *b, struct slice line)
{
	char *to;

	if (line.len > 0 && line.p[0] == '\t') {
		buf_add_char(b, ' ');
		line = slice_from(line, 1);
	}
	buf_add(b, line);
	if (slice_is_plain(line))
		return;
	for (to = b->p + b->len - line.len; to < b->p + b->len; to++)
		if (is_blank(*to) || *to == '\0')
			*to = ' ';
}

void
header_unfold(struct buf *b, struct slice value)
{
	if (slice_is_plain(value)) {
		buf_add(b, value);
		return;
	}
	while (value.len > 0) {
		struct slice line = slice_line(&value);

		if (slice_ends(line, "\n"))
			line.len -= slice_ends(line, "\r\n") ? 2 : 1;
		unfold_line(b, line);
	}
}

static inline bool
is_field(struct slice field, enum header h)
{
	const struct slice name = slice_head(field, names[h].len);

	return field.len > name.len && field.p[name.len] == ':' &&
	    (slice_equal(name, names[h]) || slice_equal_nocase(name, names[h]));
}

/* Which of ours a field is, or HEADER_COUNT. */
static enum header
header_of(struct slice field)
{
	const char initial = to_lower(field.p[0]);

	for (const char *at = initials;
	     (at = strchr(at, initial)) != NULL && *at != '\0'; at++)
		if (is_field(field, (enum header)(at - initials)))
			return (enum header)(at - initials);
	return HEADER_COUNT;
}

/*
 * Fill in a's slices.  Returns a required header that is repeated, if any is.
 */
static enum header
split(struct article *a, struct slice text)
{
	enum header repeated = HEADER_COUNT;
	struct slice rest = text, field;

	*a = (struct article){ .text = text };
	while ((field = take_field(&rest)).len > 0) {
		const enum header h = header_of(field);

		if (h == HEADER_COUNT)
			continue;
		if (a->value[h].p == NULL)
			a->value[h] =
			    slice_trim(slice_from(field, names[h].len + 1));
		else if (h <= LAST_REQUIRED)
			repeated = h;
	}
	a->head = slice_head(text, text.len - rest.len);
	(void)slice_cut(&rest, '\n');
	a->body = rest;
	return repeated;
}

static int
check_values(struct article *a, struct error *err)
{
	struct slice groups = a->value[HEADER_NEWSGROUPS], group;
	int64_t injected;

	for (enum header h = 0; h <= LAST_REQUIRED; h++)
		if (a->value[h].len == 0)
			return error_set(err, ERROR_DATA, "%s %s header",
			    a->value[h].p == NULL ? "no" : "empty", names[h].p);
	if (!msgid_valid(a->value[HEADER_MESSAGE_ID]))
		return error_set(err, ERROR_DATA, "bad Message-ID `%.*s'",
		    SLICE_ARGS(slice_head(a->value[HEADER_MESSAGE_ID],
			QUOTED)));
	if (!group_list_next(&groups, &group))
		return error_set(err, ERROR_DATA, "empty Newsgroups header");
	if (!date_parse(a->value[HEADER_DATE], &a->date))
		return error_set(err, ERROR_DATA, "unreadable Date `%.*s'",
		    SLICE_ARGS(slice_head(a->value[HEADER_DATE], QUOTED)));
	if (a->value[HEADER_INJECTION_DATE].len > 0 &&
	    date_parse(a->value[HEADER_INJECTION_DATE], &injected))
		a->date = injected;
	return 0;
}

int
article_parse(struct article *a, struct slice text, size_t max_head,
    struct error *err)
{
	enum header repeated = split(a, text);

	if (a->head.len > max_head)
		return error_set(err, ERROR_DATA,
		    "header too large `%zu bytes; max-header is %zu'",
		    a->head.len, max_head);
	if (slice_has(a->head, '\0'))
		return error_set(err, ERROR_DATA, "NUL in the header");
	/* It would become part of the Xref that we put first. */
	if (continues(a->head))
		return error_set(err, ERROR_DATA, "header starts with a blank");
	if (repeated != HEADER_COUNT)
		return error_set(err, ERROR_DATA, "repeated %s header",
		    names[repeated].p);
	return check_values(a, err);
}

/* Add part of a's head to b, with "site!" if the Path starts within it. */
static void
relay_part(struct buf *b, const struct article *a, struct slice part,
    struct slice site)
{
	const char *path = a->value[HEADER_PATH].p;

	if (site.len > 0 && path >= part.p && path < part.p + part.len) {
		size_t before = (size_t)(path - part.p);

		buf_add(b, slice_head(part, before));
		buf_add(b, site);
		buf_add_char(b, '!');
		part = slice_from(part, before);
	}
	buf_add(b, part);
}

void
article_relay_head(struct buf *b, const struct article *a, struct slice site)
{
	struct slice rest = a->head, kept = slice_head(rest, 0), field;

	while (a->value[HEADER_XREF].p != NULL &&
	    (field = take_field(&rest)).len > 0)
		if (is_field(field, HEADER_XREF)) {
			relay_part(b, a, kept, site);
			kept = slice_head(rest, 0);
		} else {
			kept.len += field.len;
		}
	kept.len += rest.len;
	relay_part(b, a, kept, site);
}

void
article_proto_head(struct buf *b, struct slice *rest)
{
	static const char trace[] =
	    "Path Xref Injection-Info NNTP-Posting-Host "
	    "NNTP-Posting-Date X-Trace X-Complaints-To";
	struct field f;

	while (header_next(rest, &f))
		if (!slice_is_one_of(f.name, trace))
			buf_add(b, f.whole);
}

size_t
article_strip_crs(char *text, size_t len)
{
	const struct slice all = { text, len };
	size_t kept = 0, end = slice_find(all, '\n');

	if (end == len)
		return len;
	for (; end < len; end += 1 + slice_find(slice_from(all, end + 1), '\n'))
		if (end == 0 || text[end - 1] != '\r')
			return len;
	for (struct slice rest = all; rest.len > 0;) {
		const struct slice line = slice_line(&rest);

		memmove(text + kept, line.p, line.len);
		kept += line.len;
		if (text[kept - 1] == '\n')
			text[--kept - 1] = '\n';
	}
	return kept;
}

void
header_skip_comments(struct slice *rest)
{
	size_t depth = 0, i = 0;

	for (; i < rest->len; i++) {
		const char c = rest->p[i];

		if (c == '(')
			depth++;
		else if (depth == 0 && !is_blank(c))
			break;
		else if (c == ')')
			depth--;
		else if (c == '\\')
			i++;
	}
	*rest = slice_from(*rest, i);
}

bool
article_split(struct slice text, struct slice *head, struct slice *body)
{
	for (*body = text; body->len > 0;) {
		const size_t at = text.len - body->len;
		const struct slice line = slice_cut(body, '\n');

		if (line.len == 0 || (slice_is(line, "\r") && body->len > 0)) {
			*head = slice_head(text, at);
			return true;
		}
	}
	*head = text;
	return false;
}

struct slice
article_injector(struct slice head)
{
	struct slice info = header_find(head, "Injection-Info");

	return slice_trim(slice_cut(&info, ';'));
}

size_t
article_lines(const struct article *a)
{
	if (a->lines > 0 || a->body.len == 0)
		return a->lines;
	return slice_count(a->body, '\n') + !slice_ends(a->body, "\n");
}

int64_t
article_expires(const struct article *a)
{
	int64_t when;

	if (a->value[HEADER_EXPIRES].len == 0 ||
	    !date_parse_expires(a->value[HEADER_EXPIRES], a->date, &when))
		return 0;
	return when > 0 ? when : 1;
}
