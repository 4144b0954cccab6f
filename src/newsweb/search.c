/* search.c - the page of hits. */
#include "conceal.h"
#include "markup.h"
#include "news/base/os.h"
#include "news/format/html.h"

#define HITS_PER_PAGE 25
#define MOST_MARKS 64
#define MOST_SCANNED_BYTES MIB
#define MOST_QUOTED_HITS 3 /* that are passed over in search of a better */
#define EXCERPT_BYTES 240
#define EXCERPT_LEAD 70 /* of those, how many come before the first mark */

static const char help[] =
    "<dl class=\"help\">\n"
    "<dt><code>null pointer</code></dt><dd>both words, in any case and with any accents</dd>\n"
    "<dt><code>\"null pointer\"</code></dt><dd>the phrase</dd>\n"
    "<dt><code>point*</code></dt><dd>words that start so</dd>\n"
    "<dt><code>(tin OR slrn) NOT gnus</code></dt><dd>either word, without the third</dd>\n"
    "<dt><code>from:pat subject:tomatoes</code></dt><dd>by author and subject</dd>\n"
    "<dt><code>group:comp.lang.c</code></dt><dd>in that group</dd>\n"
    "<dt><code>date:1993..1994-06</code></dt><dd>in that time</dd>\n"
    "</dl>\n";

static void
add_marked(struct buf *b, const struct query *q, enum query_field field,
    struct slice text)
{
	struct slice marks[MOST_MARKS];
	struct buf safe = { 0 };
	size_t count;

	if (slice_has(text, '@')) {
		conceal_addresses(&safe, text, false);
		text = buf_slice(&safe);
	}
	text = whole_characters(text, 2 * EXCERPT_BYTES);
	count = query_mark(q, field, text, marks, MOST_MARKS);
	for (size_t i = 0; i < count; i++) {
		const size_t before = (size_t)(marks[i].p - text.p);

		html_add_text(b, slice_head(text, before));
		buf_add_string(b, "<mark>");
		html_add_text(b, marks[i]);
		buf_add_string(b, "</mark>");
		text = slice_from(text, before + marks[i].len);
	}
	html_add_text(b, text);
	buf_free(&safe);
}

static size_t
line_start(struct slice text, size_t at)
{
	while (at > 0 && text.p[at - 1] != '\n')
		at--;
	return at;
}

static bool
is_quoted(struct slice text, size_t at)
{
	return slice_starts(slice_from(text, line_start(text, at)), ">");
}

/* Where the best hit is: the author's own words count for more than quoted
 * ones. */
static size_t
best_hit(const struct query *q, struct slice body)
{
	size_t best = 0, from = 0;
	struct slice mark;

	for (int n = 0; n < MOST_QUOTED_HITS &&
	     query_mark(q, FIELD_BODY, slice_from(body, from), &mark, 1) == 1;
	     n++) {
		best = (size_t)(mark.p - body.p);
		if (!is_quoted(body, best))
			break;
		from = best + slice_find(slice_from(body, best), '\n');
	}
	return best;
}

/* A little before a hit: at the start of a word, if one is near. */
static size_t
excerpt_start(struct slice body, size_t hit)
{
	const size_t earliest = hit > EXCERPT_LEAD ? hit - EXCERPT_LEAD : 0;

	for (size_t at = earliest; at < hit; at++)
		if (at == 0 || is_blank(body.p[at - 1]))
			return at;
	return whole_characters(body, earliest).len;
}

static void
add_excerpt(struct buf *b, const struct query *q, struct slice body)
{
	const size_t start = excerpt_start(body,
	    best_hit(q, whole_characters(body, MOST_SCANNED_BYTES)));
	struct slice rest = slice_from(body, start), word;
	struct buf words = { 0 };

	(void)buf_reserve(&words, 2 * EXCERPT_BYTES);
	while (words.len < EXCERPT_BYTES &&
	    (word = slice_word(&rest)).len > 0) {
		while (slice_take(&word, ">"))
			continue;
		buf_add(&words, whole_characters(word, EXCERPT_BYTES));
		buf_add_char(&words, ' ');
	}
	buf_add_string(b, start > 0 ? "<p>" ELLIPSIS " " : "<p>");
	add_marked(b, q, FIELD_BODY, buf_slice(&words));
	buf_add_string(b, slice_trim(rest).len > 0 ? ELLIPSIS "</p>" : "</p>");
	buf_free(&words);
}

/* Once time is short, a hit does without its excerpt. */
static int
add_hit(struct request *r, const struct query *q, const struct summary *s,
    struct error *err)
{
	const bool in_time = os_millis() + REQUEST_MILLIS / 4 < r->deadline;
	const int result = in_time ? read_text(r, s, err) : 0;
	struct buf *b = &r->out;

	if (result != 0)
		return result;
	buf_add_string(b, "<li>");
	open_link(b, s, "");
	add_marked(b, q, FIELD_SUBJECT, subject_of(s));
	buf_add_string(b, "</a>\n<div class=\"meta\">");
	add_marked(b, q, FIELD_FROM, author_of(s));
	buf_add_string(b, BETWEEN);
	add_date(b, s->place.date, false);
	buf_add_string(b, BETWEEN);
	add_groups(b, s);
	buf_add_string(b, "</div>\n");
	if (in_time)
		add_excerpt(b, q, buf_slice(&r->text->body));
	buf_add_string(b, "</li>\n");
	return 0;
}

static int
add_hits(struct request *r, const struct query *q, struct error *err)
{
	struct buf *b = &r->out, address = { 0 };
	struct page page;

	if (catalog_search(r->catalog, q, r->route.below, HITS_PER_PAGE, &page,
		err) == -1)
		return -1;
	if (page.count == 0) {
		buf_printf(b, "<p>No article fits.</p>\n%s", help);
		return 0;
	}
	buf_add_string(b, "<p class=\"meta\">");
	add_count(b, page.count, "article");
	buf_printf(b, "%s, newest first</p>\n<ol class=\"list hits\">\n",
	    page.more ? " on this page" : "");
	for (size_t i = 0; i < page.count; i++)
		if (add_hit(r, q, &page.v[i].article, err) == -1)
			return -1;
	buf_add_string(b, "</ol>\n");
	buf_add_string(&address, "/search?q=");
	route_add_encoded(&address, buf_slice(&r->route.query));
	add_paging(r, buf_slice(&address), &page);
	buf_free(&address);
	return 0;
}

static void
add_fault(struct buf *b, struct slice query, size_t where, const char *why)
{
	const struct slice sound = whole_characters(query, where);

	buf_add_string(b, "<p class=\"notice\">This query cannot be read: ");
	html_add_text(b, slice_of(why));
	buf_add_string(b, ".<br>\n<code>");
	html_add_text(b, sound);
	buf_add_string(b, "<mark>[here]");
	html_add_text(b, slice_from(query, sound.len));
	buf_printf(b, "</mark></code></p>\n%s", help);
}

int
page_search(struct request *r, struct error *err)
{
	const struct slice text = buf_slice(&r->route.query);
	struct query q = { 0 };
	int result = 0;
	size_t where;

	r->unlisted = true;
	begin_page(r, slice_trim(text).len > 0 ? text : slice_of("Search"));
	buf_add_string(&r->out, "<h1>Search</h1>\n");
	if (slice_trim(text).len == 0) {
		buf_add_string(&r->out, help);
	} else if (query_parse(&q, text, &where, err) == -1) {
		r->status = STATUS_BAD_REQUEST;
		add_fault(&r->out, text, where, err->text);
	} else {
		result = add_hits(r, &q, err);
	}
	end_page(r);
	query_free(&q);
	return result;
}
