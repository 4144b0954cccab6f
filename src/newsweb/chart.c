/*
 * chart.c - a group's articles by month.
 *
 * It is made of plain links, so lynx and a screen reader get a list of months.
 * The newest year comes first, and the style sheet puts it on the right.
 */
#include "markup.h"
#include "style.h"

static void
add_bar(struct request *r, const struct month_count *m, uint64_t highest)
{
	const struct tm shown = date_fields(r->route.since);
	const struct tm tm = { .tm_mon = m->month - 1 };
	const uint64_t step =
	    (m->articles * STYLE_BAR_STEPS + highest - 1) / highest;
	struct buf *b = &r->out, label = { 0 };

	label.len = strftime(buf_reserve(&label, 20), 20, "%B", &tm);
	buf_printf(&label, " %d: ", m->year);
	add_count(&label, m->articles, "article");
	buf_printf(b,
	    " <a class=\"m%d h%u\" href=\"?month=%d-%02d\" title=\"%s\"%s>"
	    "<span class=\"aside\">%.3s</span></a>",
	    m->month, (unsigned)step, m->year, m->month, buf_string(&label),
	    r->route.month.len > 0 && shown.tm_year == m->year - 1900 &&
		    shown.tm_mon == tm.tm_mon ?
		" aria-current=\"true\"" :
		"",
	    buf_string(&label));
	buf_free(&label);
}

void
add_chart(struct request *r, const struct month_count *v, size_t count)
{
	struct buf *b = &r->out;
	uint64_t highest = 1;

	if (count == 0)
		return;
	for (size_t i = 0; i < count; i++)
		if (v[i].articles > highest)
			highest = v[i].articles;
	buf_add_string(b,
	    "<a class=\"skip\" href=\"#threads\">Skip the chart</a>\n"
	    "<nav class=\"chart\" aria-label=\"Articles by month\">\n");
	while (count > 0) {
		const int year = v[count - 1].year;
		size_t first = count - 1;

		while (first > 0 && v[first - 1].year == year)
			first--;
		buf_printf(b, "<div class=\"year\"><b>%d</b>", year);
		for (size_t i = first; i < count; i++)
			add_bar(r, &v[i], highest);
		buf_add_string(b, "</div>\n");
		count = first;
	}
	buf_add_string(b, "</nav>\n");
}
