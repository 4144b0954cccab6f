/* markup.c - the frame of a page, and the pieces that several pages have. */
#include "markup.h"

#include <inttypes.h>

#include "conceal.h"
#include "news/cli/program.h"
#include "news/format/html.h"

#define MOST_LINE_BYTES 300
#define MOST_GROUPS_NAMED 20

void
begin_page(struct request *r, struct slice title)
{
	struct buf *b = &r->out;

	r->type = "text/html; charset=utf-8";
	r->location.len = r->file_name.len = b->len = 0;
	buf_add_string(b,
	    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
	    "<meta name=\"viewport\" content=\"width=device-width\">\n"
	    "<link rel=\"stylesheet\" href=\"/style.css\">\n<title>");
	add_line(b, title);
	buf_add_string(b, title.len > 0 ? BETWEEN : "");
	html_add_text(b, slice_of(r->title));
	buf_add_string(b, "</title>\n");
	if (r->route.kind == ROUTE_GROUP && r->status == STATUS_OK) {
		buf_add_string(b,
		    "<link rel=\"alternate\" type=\"application/atom+xml\" href=\"");
		route_add_group(b, buf_slice(&r->route.name));
		buf_add_string(b, "feed.atom\">\n");
	}
	buf_add_string(b,
	    "</head><body>\n<a class=\"skip\" href=\"#main\">Skip to the content</a>\n"
	    "<header><a class=\"home\" href=\"/\">");
	html_add_text(b, slice_of(r->title));
	buf_add_string(b,
	    "</a>\n<form role=\"search\" action=\"/search\">"
	    "<input type=\"search\" name=\"q\" aria-label=\"Words to search for\" value=\"");
	html_add_text(b, buf_slice(&r->route.query));
	buf_add_string(b,
	    "\"> <button>Search</button></form></header>\n<main id=\"main\">\n");
	if (r->behind)
		buf_add_string(b,
		    "<p class=\"notice\">The index is not up to date, so articles may be missing here.</p>\n");
}

void
end_page(struct request *r)
{
	buf_add_string(&r->out, "</main></body></html>\n");
}

void
say(struct request *r, enum status status, const char *title, const char *text)
{
	r->status = status;
	begin_page(r, slice_of(title));
	buf_printf(&r->out, "<h1>%s</h1>\n<p>%s</p>\n", title, text);
	end_page(r);
}

void
say_not_found(struct request *r)
{
	say(r, STATUS_NOT_FOUND, "Not found",
	    "There is nothing at this address. Try <a href=\"/\">the list of groups</a>, or a search.");
}

void
say_busy(struct request *r)
{
	say(r, STATUS_UNAVAILABLE, "Busy",
	    "Too many are reading at once. Please try again later.");
}

void
add_paging(struct request *r, struct slice address, const struct page *page)
{
	const bool first = r->route.below.date == PLACE_TOP.date;
	struct buf *b = &r->out;

	if (first && !page->more)
		return;
	buf_add_string(b, "<nav class=\"pages\" aria-label=\"Pages\">");
	if (!first)
		buf_printf(b, "<a href=\"%.*s\">Newest</a> ",
		    SLICE_ARGS(address));
	if (page->more && page->count > 0) {
		buf_printf(b, "<a rel=\"next\" href=\"%.*s%s",
		    SLICE_ARGS(address),
		    slice_has(address, '?') ? "&amp;" : "?");
		route_add_place(b, page->v[page->count - 1].place);
		buf_add_string(b, "\">Older</a>");
	}
	buf_add_string(b, "</nav>\n");
}

struct slice
whole_characters(struct slice text, size_t most)
{
	while (most > 0 && most < text.len && is_continuation(text.p[most]))
		most--;
	return slice_head(text, most);
}

void
add_line(struct buf *b, struct slice text)
{
	struct buf safe = { 0 };

	if (slice_has(text, '@')) {
		conceal_addresses(&safe, text, false);
		text = buf_slice(&safe);
	}
	html_add_text(b, whole_characters(text, MOST_LINE_BYTES));
	if (text.len > MOST_LINE_BYTES)
		buf_add_string(b, ELLIPSIS);
	buf_free(&safe);
}

struct slice
subject_of(const struct summary *s)
{
	return s->subject.len > 0 ? s->subject : slice_of("(no subject)");
}

struct slice
author_of(const struct summary *s)
{
	const struct slice name = text_author(s->from);

	return name.len > 0 ? name : slice_of("(no name)");
}

void
add_count(struct buf *b, uint64_t count, const char *noun)
{
	uint64_t unit = 1;

	while (count / unit >= 1000)
		unit *= 1000;
	buf_add_number(b, count / unit);
	while ((unit /= 1000) > 0)
		buf_printf(b, ",%03" PRIu64, count / unit % 1000);
	buf_add_char(b, ' ');
	buf_add_string(b, noun);
	buf_add_string(b, plural(count));
}

void
add_timestamp(struct buf *b, int64_t when)
{
	const struct tm tm = date_fields(when);

	b->len += strftime(buf_reserve(b, 40), 40, "%Y-%m-%dT%H:%M:%SZ", &tm);
}

void
add_date(struct buf *b, int64_t when, bool with_time)
{
	const struct tm tm = date_fields(when);

	buf_add_string(b, "<time datetime=\"");
	add_timestamp(b, when);
	buf_add_string(b, "\">");
	buf_add_number(b, (uint64_t)tm.tm_mday);
	b->len += strftime(buf_reserve(b, 40), 40,
	    with_time ? " %B %Y, %H:%M UTC" : " %b %Y", &tm);
	buf_add_string(b, "</time>");
}

void
open_link(struct buf *b, const struct summary *s, const char *rest)
{
	buf_add_string(b, "<a href=\"");
	route_add_article(b, s->id);
	buf_add_string(b, rest);
	buf_add_string(b, "\">");
}

void
add_group_link(struct buf *b, struct slice group)
{
	buf_add_string(b, "<a href=\"");
	route_add_group(b, group);
	buf_add_string(b, "\">");
	html_add_text(b, group);
	buf_add_string(b, "</a>");
}

void
add_groups(struct buf *b, const struct summary *s)
{
	for (size_t i = 0; i < s->link_count && i < MOST_GROUPS_NAMED; i++) {
		buf_add_string(b, i > 0 ? ", " : "");
		add_group_link(b, s->links[i].group);
	}
	if (s->link_count > MOST_GROUPS_NAMED)
		buf_add_string(b, ", " ELLIPSIS);
}
