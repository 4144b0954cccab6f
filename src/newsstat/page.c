/*
 * page.c - the report as one HTML file.
 *
 * It may be put on the web, so it has no reader's address or login.
 */
#include "chart.h"
#include "news/format/html.h"

/* So that a new site's one day is a bar, and not a wall. */
#define LEAST_DAYS 14
#define OTHERS "all others"

/* Each is a line; C promises no string of more than 4,095 bytes. */
static const char *const head[] = {
	"<!DOCTYPE html>",
	"<html lang=\"en\"><head><meta charset=\"utf-8\">",
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">",
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">",
	"<style>",
	":root { color-scheme: light dark; --paper: #fdfcfa; --ink: #1f2328; --soft: #5c6470; --rule: #e0ddd6; --good: #1a7f4b; --bad: #b3261e; --panel: #f4f2ed }",
	".s0 { --c: #2f6fb3 } .s1 { --c: #e09422 } .s2 { --c: #2a9478 } .s3 { --c: #c8553d } .s4 { --c: #8e6bb8 } .s5 { --c: #a9adb5 }",
	"@media (prefers-color-scheme: dark) {",
	":root { --paper: #15181c; --ink: #e6e8eb; --soft: #9ba4b0; --rule: #30363d; --good: #56c288; --bad: #ff8a80; --panel: #1e2329 }",
	".s0 { --c: #5b9fe3 } .s1 { --c: #e8ab4a } .s2 { --c: #45b899 } .s3 { --c: #e57a63 } .s4 { --c: #ad8fd6 } .s5 { --c: #636b76 } }",
	"body { max-width: 52rem; margin: 0 auto; padding: 2rem 1rem 3rem; background: var(--paper); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif }",
	"h1 { margin: 0; font-size: 2rem; line-height: 1.2; letter-spacing: -.02em }",
	"h2 { margin: 2.75rem 0 .25rem; font-size: 1.25rem }",
	"p { margin: .25rem 0 1rem } h1, li, bdi { overflow-wrap: anywhere }",
	".note, dt, summary, footer, th[scope=col] { color: var(--soft) }",
	".state { margin: 1.5rem 0; padding: .75rem 1rem; border-left: 4px solid var(--good); background: var(--panel) }",
	".state.bad { border-color: var(--bad) } .state ul { margin: .25rem 0 0; padding-left: 1.25rem }",
	"dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: 1rem; margin: 0 }",
	"dt, summary, footer, table, .legend { font-size: .875rem } dd { margin: 0; font-size: 1.625rem; font-weight: 600; line-height: 1.2 }",
	"figure { margin: 0 0 1.25rem } .plot { padding: 0 18px 0 44px } svg { display: block; overflow: visible }",
	"line { stroke: var(--rule) } rect { fill: var(--c) } g:hover { opacity: .7 }",
	"text { fill: var(--soft); font-size: 12px } .end { text-anchor: end } .middle { text-anchor: middle }",
	".legend { display: flex; flex-wrap: wrap; gap: .125rem 1.25rem; margin: .5rem 0; padding: 0; list-style: none }",
	".legend i { display: inline-block; width: .75em; height: .75em; margin-right: .4em; border-radius: 2px; background: var(--c); print-color-adjust: exact }",
	"summary { width: fit-content; cursor: pointer } .wide { margin-bottom: 1.25rem; overflow-x: auto }",
	"table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }",
	"caption { padding: .5rem 0 0; font-weight: 600; text-align: left }",
	"th, td { padding: .3rem 0 .3rem .75rem; border-bottom: 1px solid var(--rule); font-weight: 400; text-align: right; vertical-align: bottom }",
	"th:first-child { min-width: 3.5rem; padding-left: 0; text-align: left } th[scope=col] bdi { display: inline-block; min-width: 4.5rem }",
	"footer { margin-top: 3rem }",
	"</style>",
};

struct page {
	struct buf *b;
	const struct report *r;
	const struct tm *dates; /* those that are shown */
	size_t days;
	struct chart chart;

	/* Sums over those days. */
	struct counts counts;
	struct tally neighbours, reasons;
	uint64_t most_readers;
};

static bool
is_logged(const struct report *r, const struct tm *date)
{
	return daily_find(&r->traffic.daily, date) != NULL ||
	    daily_find(&r->clients.daily, date) != NULL ||
	    daily_find(&r->disk, date) != NULL;
}

static void
sum_days(struct page *p)
{
	const struct report *r = p->r;

	p->dates = r->dates;
	for (p->days = r->days; p->days > LEAST_DAYS && !is_logged(r, p->dates);
	     p->days--)
		p->dates++;
	for (size_t i = 0; i < p->days; i++) {
		const struct day *d =
		    daily_find(&r->traffic.daily, &p->dates[i]);

		if (d != NULL) {
			counts_add(&p->counts, &d->counts);
			tally_merge(&p->neighbours, &d->neighbours);
			tally_merge(&p->reasons, &d->reasons);
		}
		d = daily_find(&r->clients.daily, &p->dates[i]);
		if (d != NULL && d->guests + d->members > p->most_readers)
			p->most_readers = d->guests + d->members;
	}
	tally_sort(&p->neighbours);
	tally_sort(&p->reasons);
}

static void
add_heading(const struct page *p, const char *heading, const char *note)
{
	buf_printf(p->b, "<h2>%s</h2>\n<p class=\"note\">%s</p>\n", heading,
	    note);
}

static struct chart *
begin_chart(struct page *p, const char *title, const char *unit,
    const char *nothing)
{
	p->chart = (struct chart){ .title = title,
		.unit = unit,
		.nothing = nothing,
		.dates = p->dates,
		.days = p->days };
	return &p->chart;
}

/* What a log has for one of the chart's days; NULL if it begins later. */
static const struct day *
chart_day(struct chart *c, const struct daily *log, size_t i)
{
	const struct day *day = daily_find(log, &c->dates[i]);

	c->known[i] = day != NULL;
	return day;
}

/* The headings of the columns have commas between them. */
static void
begin_table(struct buf *b, const char *caption, const char *headings)
{
	struct slice rest = slice_of(headings), heading;

	buf_printf(b, "<div class=\"wide\"><table><caption>%s</caption>\n<tr>",
	    caption);
	while (slice_item(&rest, ',', &heading))
		buf_printf(b, "<th scope=\"col\">%.*s</th>",
		    SLICE_ARGS(heading));
	buf_add_string(b, "</tr>\n");
}

static void
add_row(struct buf *b, const char *name, const uint64_t *values, size_t count)
{
	buf_add_string(b, "<tr><th scope=\"row\">");
	add_foreign(b, name);
	buf_add_string(b, "</th>");
	for (size_t i = 0; i < count; i++) {
		buf_add_string(b, "<td>");
		add_grouped(b, values[i]);
		buf_add_string(b, "</td>");
	}
	buf_add_string(b, "</tr>\n");
}

static void
end_table(struct buf *b)
{
	buf_add_string(b, "</table></div>\n");
}

/* The last `columns' of: filed, duplicates and refused. */
static void
add_counts(struct buf *b, const char *name, const struct counts *c,
    size_t columns)
{
	const uint64_t v[] = { c->of[EVENT_FILED], c->of[EVENT_DUPLICATE],
		c->of[EVENT_REFUSED] };

	add_row(b, name, v + COUNT_OF(v) - columns, columns);
}

static void
add_totals(const struct page *p, const struct tally *t, const char *headings)
{
	const size_t columns = slice_count(slice_of(headings), ',');
	struct counts rest = t->others;

	if (t->count == 0)
		return;
	begin_table(p->b, "Over all these days", headings);
	for (size_t i = 0; i < t->count; i++)
		if (i < p->r->rows)
			add_counts(p->b, t->rows[i]->name, &t->rows[i]->counts,
			    columns);
		else
			counts_add(&rest, &t->rows[i]->counts);
	if (rest.of[EVENT_FILED] + counts_declined(&rest) > 0)
		add_counts(p->b, OTHERS, &rest, columns);
	end_table(p->b);
}

/* Chart the refusals by reason, or the articles filed by neighbour. */
static void
chart_by_name(struct page *p, const struct tally *all, enum event event)
{
	const size_t last = MOST_SERIES - 1;
	struct chart *c = &p->chart;
	size_t named = 0;

	for (size_t i = 0; i < all->count && named < last; i++)
		if (all->rows[i]->counts.of[event] > 0)
			c->names[named++] = all->rows[i]->name;
	for (size_t i = 0; i < c->days; i++) {
		const struct day *d = chart_day(c, &p->r->traffic.daily, i);
		uint64_t *v = c->values[i];

		if (d == NULL)
			continue;
		v[last] = d->counts.of[event];
		for (size_t k = 0; k < named; k++) {
			const struct row *row =
			    tally_find(all == &p->reasons ? &d->reasons :
							    &d->neighbours,
				c->names[k]);

			v[k] = row != NULL ? row->counts.of[event] : 0;
			v[last] -= v[k];
		}
		if (v[last] > 0)
			c->names[last] = OTHERS;
	}
	chart_add(p->b, c);
}

static void
add_articles(struct page *p)
{
	struct chart *c = begin_chart(p, "Articles by day", "articles",
	    "No article has come.");

	add_heading(p, "Articles", "All that came, and what became of it.");
	c->names[0] = "filed";
	c->names[1] = "refused";
	c->names[MOST_SERIES - 1] = "duplicates";
	for (size_t i = 0; i < c->days; i++) {
		const struct day *d = chart_day(c, &p->r->traffic.daily, i);

		if (d == NULL)
			continue;
		c->values[i][0] = d->counts.of[EVENT_FILED];
		c->values[i][1] = d->counts.of[EVENT_REFUSED];
		c->values[i][MOST_SERIES - 1] = d->counts.of[EVENT_DUPLICATE];
	}
	chart_add(p->b, c);
	if (p->r->largest_count == 0)
		return;
	begin_table(p->b, "The largest groups now", "Group,Articles");
	for (size_t i = 0; i < p->r->largest_count; i++)
		add_row(p->b, p->r->largest[i].name, &p->r->largest[i].articles,
		    1);
	end_table(p->b);
}

static void
add_refusals(struct page *p)
{
	add_heading(p, "Refusals", "By reason, with duplicates left out.");
	(void)begin_chart(p, "Refusals by day and reason", "articles",
	    "Nothing was refused.");
	chart_by_name(p, &p->reasons, EVENT_REFUSED);
	add_totals(p, &p->reasons, "Reason,Articles");
}

static void
add_peers(struct page *p)
{
	const struct report *r = p->r;

	add_heading(p, "Peers",
	    "Articles filed, by the neighbour that brought them first.");
	(void)begin_chart(p, "Articles filed by day and neighbour", "articles",
	    "Nothing was filed.");
	chart_by_name(p, &p->neighbours, EVENT_FILED);
	add_totals(p, &p->neighbours, "Neighbour,Filed,Duplicates,Refused");
	if (r->backlog_count == 0)
		return;
	begin_table(p->b, "Queued to go out now", "Feed,Articles,Hours waited");
	for (size_t i = 0; i < r->backlog_count; i++) {
		const struct pile *q = &r->backlogs[i].pile;
		const int64_t age = q->count > 0 ? r->now - q->oldest : 0;
		const uint64_t v[] = { q->count,
			age > 0 ? (uint64_t)age / 3600 : 0 };

		add_row(p->b, r->backlogs[i].feed, v, COUNT_OF(v));
	}
	end_table(p->b);
}

static void
add_readers(struct page *p)
{
	const struct daily *log = &p->r->clients.daily;
	const struct day *d;
	struct chart *c = begin_chart(p, "Readers by day", "readers",
	    p->r->site.ours ? "Nobody has read news by NNTP." :
			      "Only the site's owner is shown these.");

	add_heading(p, "Readers",
	    "Each login or address counts once, on a day when it left after reading or posting.");
	c->names[0] = "with a login";
	c->names[2] = "without";
	for (size_t i = 0; i < c->days; i++)
		if ((d = chart_day(c, log, i)) != NULL) {
			c->values[i][0] = d->members;
			c->values[i][2] = d->guests;
		}
	chart_add(p->b, c);
	if (p->most_readers == 0)
		return;
	c = begin_chart(p, "Articles read by day", "articles read",
	    "They fetched no article.");
	c->names[0] = "articles read";
	for (size_t i = 0; i < c->days; i++)
		if ((d = chart_day(c, log, i)) != NULL)
			c->values[i][0] = d->articles_read;
	chart_add(p->b, c);
}

static void
add_disk(struct page *p)
{
	struct chart *c = begin_chart(p, "Disk space by day", NULL,
	    "The disks could not be measured.");

	add_heading(p, "Disk",
	    "The file systems that hold the spool, on each day when this report was made.");
	c->names[0] = "used";
	c->names[MOST_SERIES - 1] = "free";
	for (size_t i = 0; i < c->days; i++) {
		const struct day *d = chart_day(c, &p->r->disk, i);
		const struct disk_space *space = d != NULL ? &d->space : NULL;

		if (i == c->days - 1)
			space = &p->r->space;
		if (!(c->known[i] = space != NULL && space->used > 0))
			continue;
		c->values[i][0] = space->used;
		c->values[i][MOST_SERIES - 1] = space->free;
	}
	chart_add(p->b, c);
}

static void
add_state(struct buf *b, struct slice attention)
{
	if (attention.len == 0) {
		buf_add_string(b,
		    "<p class=\"state\">Nothing needs attention.</p>\n");
		return;
	}
	buf_add_string(b,
	    "<div class=\"state bad\"><strong>Needs attention</strong><ul>\n");
	while (attention.len > 0) {
		buf_add_string(b, "<li>");
		html_add_text(b, slice_cut(&attention, '\n'));
		buf_add_string(b, "</li>\n");
	}
	buf_add_string(b, "</ul></div>\n");
}

static void
add_figure(struct buf *b, const char *name,
    void (*add)(struct buf *b, uint64_t n), uint64_t n)
{
	buf_printf(b, "<div><dt>%s</dt><dd>", name);
	add(b, n);
	buf_add_string(b, "</dd></div>\n");
}

static void
add_top(const struct page *p)
{
	const struct report *r = p->r;
	struct buf *b = p->b;

	for (size_t i = 0; i < COUNT_OF(head); i++)
		buf_printf(b, "%s\n", head[i]);
	buf_add_string(b, "<title>News at ");
	html_add_text(b, slice_of(r->site.name));
	buf_add_string(b, "</title></head>\n<body><main>\n<h1>News at ");
	add_foreign(b, r->site.name);
	buf_add_string(b, "</h1>\n<p class=\"note\">");
	add_date(b, &p->dates[0],
	    p->dates[0].tm_year != p->dates[p->days - 1].tm_year);
	buf_add_string(b, " to ");
	add_date(b, &p->dates[p->days - 1], true);
	buf_add_string(b, "</p>\n");
	add_state(b, buf_slice(&r->attention));
	buf_add_string(b, "<dl>\n");
	add_figure(b, "Articles filed", add_grouped, p->counts.of[EVENT_FILED]);
	add_figure(b, "Refused", add_grouped, p->counts.of[EVENT_REFUSED]);
	if (r->site.ours)
		add_figure(b, "Most readers in a day", add_grouped,
		    p->most_readers);
	add_figure(b, "Disk free", add_size, r->space.free);
	buf_add_string(b, "</dl>\n");
}

static void
add_footer(const struct page *p)
{
	const time_t now = (time_t)p->r->now;
	char when[64] = "";
	struct tm tm;

	if (localtime_r(&now, &tm) == NULL ||
	    strftime(when, sizeof when, " at %H:%M %Z", &tm) == 0)
		when[0] = '\0';
	buf_add_string(p->b, "</main><footer>Made by newsstat");
	html_add_text(p->b, slice_of(when));
	buf_add_string(p->b,
	    ", so the last day is not yet whole.</footer></body></html>\n");
}

void
format_page(struct buf *b, const struct report *r)
{
	struct page p = { .b = b, .r = r };

	sum_days(&p);
	add_top(&p);
	add_articles(&p);
	add_refusals(&p);
	add_peers(&p);
	add_readers(&p);
	add_disk(&p);
	add_footer(&p);
	tally_free(&p.neighbours);
	tally_free(&p.reasons);
}
