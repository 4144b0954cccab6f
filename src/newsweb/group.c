/* group.c - a group's threads, and its feed. */
#include "body.h"
#include "markup.h"
#include "news/base/os.h"
#include "news/format/html.h"

#define ENTRIES_PER_PAGE 50
#define FEED_ENTRIES 25
#define MOST_ENTRY_BYTES (32 * KIB)

static void
add_heading(struct request *r, struct slice group, uint64_t articles)
{
	const struct slice about = descriptions_find(r->descriptions, group);
	struct buf *b = &r->out;

	buf_add_string(b, "<h1>");
	html_add_text(b, group);
	buf_add_string(b, "</h1>\n<div class=\"about\">");
	add_line(b, about);
	buf_add_string(b, "</div>\n<p class=\"meta\">");
	add_count(b, articles, "article");
	buf_add_string(b, BETWEEN "<a href=\"/search?q=group%3A~");
	route_add_encoded(b, group);
	buf_add_string(b, "+\">Search this group</a>" BETWEEN "<a href=\"");
	route_add_group(b, group);
	buf_add_string(b, "feed.atom\">Atom feed</a></p>\n");
}

static void
add_row(struct buf *b, const struct entry *e)
{
	buf_add_string(b, "<li>");
	open_link(b, &e->article, "");
	add_line(b, subject_of(&e->article));
	buf_add_string(b, "</a> <div class=\"meta\">");
	add_line(b, author_of(&e->article));
	buf_add_string(b, BETWEEN);
	if (e->articles > 1) {
		add_count(b, e->articles, "article");
		buf_add_string(b, BETWEEN);
	}
	add_date(b, e->place.date, false);
	buf_add_string(b, "</div></li>\n");
}

/* A month has its articles listed, and a whole group its threads. */
static int
find_entries(struct request *r, struct slice group, struct page *page,
    struct error *err)
{
	const struct route *route = &r->route;
	size_t kept = 0;

	if (route->month.len == 0)
		return catalog_threads(r->catalog, group, route->below,
		    ENTRIES_PER_PAGE, page, err);
	/* With one more, we know whether the month goes on. */
	if (catalog_articles(r->catalog, group,
		route->below.date < route->until ?
		    route->below :
		    (struct place){ route->until, INT64_MIN },
		ENTRIES_PER_PAGE + 1, page, err) == -1)
		return -1;
	while (kept < page->count && page->v[kept].place.date >= route->since)
		kept++;
	page->more = kept > ENTRIES_PER_PAGE;
	page->count = kept - page->more;
	return 0;
}

static void
open_list(struct request *r, struct slice group)
{
	const struct tm tm = date_fields(r->route.since);
	struct buf *b = &r->out;

	if (r->route.month.len > 0) {
		b->len += strftime(buf_reserve(b, 80), 80,
		    "<p class=\"meta\"><b>Articles of %B %Y</b>", &tm);
		buf_add_string(b, BETWEEN "<a href=\"");
		route_add_group(b, group);
		buf_add_string(b, "\">All threads</a></p>\n");
	}
	buf_printf(b,
	    "<ol class=\"list rows\" id=\"threads\" aria-label=\"%s, newest first\">\n",
	    r->route.month.len > 0 ? "Articles" : "Threads");
}

int
page_group(struct request *r, struct error *err)
{
	const struct slice group = buf_slice(&r->route.name);
	struct buf *b = &r->out, address = { 0 };
	const struct month_count *months;
	uint64_t articles = 0;
	struct page page;
	size_t count;

	if (!catalog_has_group(r->catalog, group))
		return FILE_ABSENT;
	if (catalog_months(r->catalog, group, &months, &count, err) == -1 ||
	    find_entries(r, group, &page, err) == -1)
		return -1;
	for (size_t i = 0; i < count; i++)
		articles += months[i].articles;
	begin_page(r, group);
	add_heading(r, group, articles);
	add_chart(r, months, count);
	open_list(r, group);
	for (size_t i = 0; i < page.count; i++)
		add_row(b, &page.v[i]);
	buf_add_string(b, "</ol>\n");
	route_add_group(&address, group);
	buf_add_string(&address, r->route.month.len > 0 ? "?month=" : "");
	buf_add(&address, buf_slice(&r->route.month));
	add_paging(r, buf_slice(&address), &page);
	end_page(r);
	buf_free(&address);
	return 0;
}

/* An entry's name is its news: address (RFC 5538), the same on every site. */
static void
add_entry(struct request *r, const struct summary *s)
{
	const struct slice text = buf_slice(&r->text->body);
	struct slice id = slice_head(slice_from(s->id, 1), s->id.len - 2);
	struct buf *b = &r->out, html = { 0 };

	buf_add_string(b, "<entry><id>news:");
	route_add_encoded(b, slice_cut(&id, '@'));
	buf_add_char(b, '@');
	route_add_encoded(b, id);
	buf_add_string(b, "</id>\n<title>");
	add_line(b, subject_of(s));
	buf_add_string(b, "</title>\n<author><name>");
	add_line(b, author_of(s));
	buf_add_string(b, "</name></author>\n<updated>");
	add_timestamp(b, s->place.date);
	buf_add_string(b, "</updated>\n<link href=\"");
	route_add_article(b, s->id);
	buf_add_string(b, "\"/>\n<content type=\"html\">");
	if (body_add(&html, text, MOST_ENTRY_BYTES))
		buf_add_string(&html, "<p>The article goes on.</p>");
	html_add_text(b, buf_slice(&html));
	buf_add_string(b, "</content></entry>\n");
	buf_free(&html);
}

int
page_feed(struct request *r, struct error *err)
{
	const struct slice group = buf_slice(&r->route.name);
	struct buf *b = &r->out;
	struct page page;

	if (!catalog_has_group(r->catalog, group))
		return FILE_ABSENT;
	if (catalog_articles(r->catalog, group, PLACE_TOP, FEED_ENTRIES, &page,
		err) == -1)
		return -1;
	r->type = "application/atom+xml; charset=utf-8";
	buf_add_string(b,
	    "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
	    "<feed xmlns=\"http://www.w3.org/2005/Atom\">\n<id>news:");
	route_add_encoded(b, group);
	buf_add_string(b, "</id>\n<title>");
	html_add_text(b, group);
	buf_add_string(b, "</title>\n<link href=\"");
	route_add_group(b, group);
	buf_add_string(b, "\"/>\n<link rel=\"self\" href=\"");
	route_add_group(b, group);
	buf_add_string(b, "feed.atom\"/>\n<updated>");
	add_timestamp(b, page.count > 0 ? page.v[0].place.date : 0);
	buf_add_string(b, "</updated>\n");
	for (size_t i = 0; i < page.count && os_millis() < r->deadline; i++) {
		const int result = read_text(r, &page.v[i].article, err);

		if (result == -1)
			return -1;
		if (result == 0)
			add_entry(r, &page.v[i].article);
	}
	buf_add_string(b, "</feed>\n");
	return 0;
}
