/* article.c - an article in its thread, and a whole thread. */
#include "body.h"
#include "markup.h"
#include "news/base/os.h"

#define MOST_BODY_BYTES MIB
#define MOST_ARTICLES_PER_PAGE 100
#define MOST_PAGE_BYTES (2 * MIB)

int
read_text(struct request *r, const struct summary *s, struct error *err)
{
	struct slice article;
	const int result = catalog_read(r->catalog, s, &article, err);

	if (result == 0)
		text_decode(r->text, article);
	return result;
}

int
find_article(struct request *r, struct summary *s, struct thread *thread,
    struct error *err)
{
	const int result =
	    catalog_find(r->catalog, buf_slice(&r->route.name), s, err);

	return result == 0 && thread != NULL ?
	    catalog_thread(r->catalog, s, thread, err) :
	    result;
}

int
page_number(struct request *r, struct error *err)
{
	struct summary s;
	const int result = catalog_find_link(r->catalog,
	    (struct link){ buf_slice(&r->route.name), r->route.number }, &s,
	    err);

	if (result != 0)
		return result;
	say(r, STATUS_FOUND, "Found", "The article has a permanent address.");
	route_add_article(&r->location, s.id);
	return 0;
}

/* Where an article stands in its thread; or the thread's count. */
static size_t
position(const struct thread *t, const struct summary *s)
{
	size_t i = 0;

	while (i < t->count &&
	    (t->v[i].article == NULL ||
		!msgid_equal(t->v[i].article->id, s->id)))
		i++;
	return i;
}

/* The first article from this position on, or NULL. */
static const struct summary *
first_from(const struct thread *t, size_t i)
{
	while (i < t->count && t->v[i].article == NULL)
		i++;
	return i < t->count ? t->v[i].article : NULL;
}

static const struct summary *
parent_of(const struct thread *t, size_t i)
{
	const size_t depth = i < t->count ? t->v[i].depth : 0;

	while (i > 0 && t->v[i - 1].depth >= depth)
		i--;
	return i > 0 ? t->v[i - 1].article : NULL;
}

static const struct summary *
previous(const struct thread *t, size_t i)
{
	while (i > 0 && t->v[i - 1].article == NULL)
		i--;
	return i > 0 ? t->v[i - 1].article : NULL;
}

static void
add_byline(struct buf *b, const struct summary *s, const struct summary *parent)
{
	buf_add_string(b, "<p class=\"meta\"><b>");
	add_line(b, author_of(s));
	buf_add_string(b, "</b>");
	if (parent != NULL) {
		buf_add_string(b, ", in reply to ");
		open_link(b, parent, "");
		add_line(b, author_of(parent));
		buf_add_string(b, "</a>");
	}
	buf_add_string(b, BETWEEN);
	open_link(b, s, "");
	add_date(b, s->place.date, true);
	buf_add_string(b, "</a>" BETWEEN);
	add_groups(b, s);
	buf_add_string(b, "</p>\n");
}

static void
add_attachments(struct buf *b, const struct summary *s, const struct text *t)
{
	if (t->count == 0)
		return;
	buf_add_string(b, "<ul aria-label=\"Attachments\">\n");
	for (size_t i = 0; i < t->count; i++) {
		const struct attachment *a = &t->attachments[i];

		buf_add_string(b, "<li><a rel=\"nofollow\" download href=\"");
		route_add_article(b, s->id);
		buf_printf(b, "/attachment-%zu\">", i + 1);
		add_line(b, a->name.len > 0 ? a->name : slice_of("Attachment"));
		buf_add_string(b, "</a> <span class=\"meta\">");
		add_line(b, a->type);
		buf_add_string(b, ", ");
		add_count(b, a->data.len, "byte");
		buf_add_string(b, "</span></li>\n");
	}
	buf_add_string(b, "</ul>\n");
}

/* Add the article that was read last, under a heading of this rank. */
static void
add_article(struct request *r, const struct summary *s,
    const struct summary *parent, int rank)
{
	struct buf *b = &r->out;

	buf_printf(b, "<article><h%d dir=\"auto\">", rank);
	add_line(b, subject_of(s));
	buf_printf(b, "</h%d>\n", rank);
	add_byline(b, s, parent);
	buf_add_string(b, "<div class=\"text\">\n");
	if (body_add(b, buf_slice(&r->text->body), MOST_BODY_BYTES)) {
		buf_add_string(b,
		    "<p class=\"notice\">This is only the start of a long article. ");
		open_link(b, s, "/raw");
		buf_add_string(b, "Its source</a> has the rest.</p>\n");
	}
	buf_add_string(b, "</div>\n");
	add_attachments(b, s, r->text);
	buf_add_string(b, "</article>\n");
}

/* Nothing is added for an article that is NULL. */
static void
add_button(struct buf *b, const struct summary *s, const char *rest,
    const char *label)
{
	if (s == NULL)
		return;
	open_link(b, s, rest);
	buf_printf(b, "%s</a>\n", label);
}

static void
add_size(struct buf *b, const struct thread *t)
{
	add_count(b, t->articles, "article");
	buf_add_string(b, t->cut ? " of a larger thread" : " in this thread");
}

int
page_article(struct request *r, struct error *err)
{
	struct buf *b = &r->out;
	struct summary s;
	struct thread t;
	size_t here;
	int result;

	if ((result = find_article(r, &s, &t, err)) != 0 ||
	    (result = read_text(r, &s, err)) != 0)
		return result;
	here = position(&t, &s);
	begin_page(r, subject_of(&s));
	buf_add_string(b, "<div class=\"thread\"><div>\n");
	add_article(r, &s, parent_of(&t, here), 1);
	buf_add_string(b, "<nav class=\"pages\" aria-label=\"Article\">\n");
	add_button(b, previous(&t, here), "", "Previous");
	add_button(b, first_from(&t, here + 1), "", "Next");
	if (t.articles > 1)
		add_button(b, first_from(&t, 0), "/thread", "Whole thread");
	add_button(b, &s, "/raw", "Source");
	add_button(b, &s, "/thread.mbox", "Mailbox");
	buf_add_string(b, "</nav></div>\n");
	if (t.articles > 1) {
		buf_add_string(b,
		    "<nav class=\"tree\" aria-labelledby=\"tree\"><h2 id=\"tree\">");
		add_size(b, &t);
		buf_add_string(b, "</h2>\n");
		add_tree(b, &t, here);
		buf_add_string(b, "</nav>");
	}
	buf_add_string(b, "</div>\n");
	end_page(r);
	return 0;
}

/* It starts at the article that is named, so that a long one goes in pages. */
int
page_thread(struct request *r, struct error *err)
{
	struct buf *b = &r->out;
	size_t start, i;
	struct summary s;
	struct thread t;
	int result;

	if ((result = find_article(r, &s, &t, err)) != 0)
		return result;
	r->unlisted = true;
	begin_page(r, subject_of(&s));
	buf_add_string(b, "<h1>");
	add_size(b, &t);
	buf_add_string(b, "</h1>\n");
	for (i = start = position(&t, &s);
	     i < t.count && i - start < MOST_ARTICLES_PER_PAGE &&
	     b->len < MOST_PAGE_BYTES && os_millis() < r->deadline;
	     i++) {
		const struct summary *next = t.v[i].article;

		result = next != NULL ? read_text(r, next, err) : FILE_ABSENT;
		if (result == -1)
			return -1;
		if (result == 0)
			add_article(r, next, parent_of(&t, i), 2);
	}
	buf_add_string(b, "<nav class=\"pages\" aria-label=\"Pages\">\n");
	if (previous(&t, start) != NULL)
		add_button(b, first_from(&t, 0), "/thread", "From the start");
	add_button(b, first_from(&t, i), "/thread", "Read on");
	add_button(b, &s, "/thread.mbox", "Mailbox");
	buf_add_string(b, "</nav>\n");
	end_page(r);
	return 0;
}
