/*
 * chart.c - a chart of stacked bars.
 *
 * Places across the SVG are percentages, and it has no viewBox.  So it fills
 * any width while its lettering keeps its size.
 */
#include "chart.h"

#include <inttypes.h>

#include "news/format/html.h"

/* In pixels, down from the top. */
#define TOP 30
#define BASE 200
#define HEIGHT 226

#define MOST_STEPS 5
#define MOST_DATES 5 /* as many as a phone has room for */

void
add_grouped(struct buf *b, uint64_t n)
{
	uint64_t unit = 1;

	while (n / unit >= 1000)
		unit *= 1000;
	buf_add_number(b, n / unit);
	while ((unit /= 1000) > 0)
		buf_printf(b, ",%03" PRIu64, n / unit % 1000);
}

/* The power of 1,000 in which to give n, and its prefix. */
static double
scale_of(uint64_t n, const char **prefix)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P",
		"E" };
	double scale = 1;
	size_t i = 0;

	for (; n >= 1000; n /= 1000, i++)
		scale *= 1000;
	*prefix = prefixes[i];
	return scale;
}

void
add_size(struct buf *b, uint64_t bytes)
{
	const char *prefix;
	const double n = (double)bytes / scale_of(bytes, &prefix);

	buf_printf(b, "%.*f&nbsp;%sB", bytes >= 1000, n, prefix);
}

void
add_date(struct buf *b, const struct tm *date, bool with_year)
{
	char rest[32];

	buf_printf(b, "%d ", date->tm_mday);
	buf_add(b,
	    (struct slice){ rest,
		with_year ? strftime(rest, sizeof rest, "%B %Y", date) :
			    strftime(rest, sizeof rest, "%b", date) });
}

void
add_foreign(struct buf *b, const char *name)
{
	buf_add_string(b, "<bdi>");
	html_add_text(b, slice_of(name));
	buf_add_string(b, "</bdi>");
}

static void
add_value(struct buf *b, const struct chart *c, uint64_t value)
{
	(c->unit != NULL ? add_grouped : add_size)(b, value);
}

static uint64_t
day_total(const struct chart *c, size_t day)
{
	uint64_t total = 0;

	for (size_t k = 0; k < MOST_SERIES; k++)
		total += c->values[day][k];
	return total;
}

/* The least of 1, 2, 5, 10 and so on, of which a few steps reach `most'. */
static uint64_t
step_for(uint64_t most)
{
	static const uint64_t round[] = { 1, 2, 5 };

	for (uint64_t power = 1;; power *= 10)
		for (size_t i = 0; i < COUNT_OF(round); i++)
			if (round[i] * power > (most - 1) / MOST_STEPS)
				return round[i] * power;
}

/* Add the upright axis with its grid, and return the value at its top. */
static double
add_scale(struct buf *b, const struct chart *c, uint64_t most)
{
	const uint64_t step = step_for(most), steps = (most - 1) / step + 1;
	const char *prefix;
	const double scale =
	    scale_of(c->unit != NULL ? most / 5 : most, &prefix);

	buf_add_string(b, "<text x=\"-44\" y=\"12\">");
	if (c->unit != NULL)
		buf_add_string(b, c->unit);
	else
		buf_printf(b, "%sB", prefix);
	buf_add_string(b, "</text>\n");
	for (uint64_t i = 0; i <= steps; i++) {
		const uint64_t y = BASE - (BASE - TOP) * i / steps;

		buf_printf(b,
		    "<line x2=\"100%%\" y1=\"%" PRIu64 ".5\" y2=\"%" PRIu64
		    ".5\"/><text class=\"end\" x=\"-8\" y=\"%" PRIu64
		    "\">%g%s</text>\n",
		    y, y, y + 4, (double)i * (double)step / scale,
		    c->unit != NULL && i > 0 ? prefix : "");
	}
	return (double)steps * (double)step;
}

/* The dates count back from today, by whole weeks where there are enough. */
static void
add_dates(struct buf *b, const struct chart *c)
{
	size_t step = (c->days - 1) / MOST_DATES + 1;

	if (step > 3)
		step = (step + 6) / 7 * 7;
	for (size_t i = (c->days - 1) % step; i < c->days; i += step) {
		const double x = ((double)i + 0.5) * 100 / (double)c->days;

		buf_printf(b,
		    "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%d\" y2=\"%d\"/>"
		    "<text class=\"middle\" x=\"%.2f%%\" y=\"%d\">",
		    x, x, BASE, BASE + 6, x, BASE + 20);
		add_date(b, &c->dates[i], false);
		buf_add_string(b, "</text>\n");
	}
}

static void
add_bar(struct buf *b, const struct chart *c, size_t day, double top)
{
	const double width = 100 / (double)c->days;
	double y = BASE;

	buf_add_string(b, "<g><title>");
	add_date(b, &c->dates[day], false);
	buf_add_string(b, ": ");
	add_value(b, c, day_total(c, day));
	buf_add_string(b, "</title>");
	for (size_t k = 0; k < MOST_SERIES; k++) {
		double height = (double)c->values[day][k] / top * (BASE - TOP);

		if (c->values[day][k] == 0)
			continue;
		/* A thin day must not pass for a dead one. */
		if (y == BASE && height < 1)
			height = 1;
		y -= height;
		buf_printf(b,
		    "<rect class=\"s%zu\" x=\"%.2f%%\" width=\"%.2f%%\" y=\"%.1f\" height=\"%.1f\"/>",
		    k, ((double)day + 0.12) * width, 0.76 * width, y, height);
	}
	buf_add_string(b, "</g>\n");
}

static void
add_legend(struct buf *b, const struct chart *c)
{
	buf_add_string(b, "<ul class=\"legend\" aria-hidden=\"true\">");
	for (size_t k = 0; k < MOST_SERIES; k++) {
		if (c->names[k] == NULL)
			continue;
		buf_printf(b, "<li><i class=\"s%zu\"></i>", k);
		add_foreign(b, c->names[k]);
		buf_add_string(b, "</li>");
	}
	buf_add_string(b, "</ul>\n");
}

static void
add_table(struct buf *b, const struct chart *c)
{
	buf_printf(b,
	    "<details><summary>The numbers</summary><div class=\"wide\" tabindex=\"0\">"
	    "<table><caption>%s</caption>\n<tr><th scope=\"col\">Day</th>",
	    c->title);
	for (size_t k = 0; k < MOST_SERIES; k++) {
		if (c->names[k] == NULL)
			continue;
		buf_add_string(b, "<th scope=\"col\">");
		add_foreign(b, c->names[k]);
		buf_add_string(b, "</th>");
	}
	buf_add_string(b, "</tr>\n");
	for (size_t day = c->days; day-- > 0;) {
		if (!c->known[day])
			continue;
		buf_add_string(b, "<tr><th scope=\"row\">");
		add_date(b, &c->dates[day], false);
		buf_add_string(b, "</th>");
		for (size_t k = 0; k < MOST_SERIES; k++) {
			if (c->names[k] == NULL)
				continue;
			buf_add_string(b, "<td>");
			add_value(b, c, c->values[day][k]);
			buf_add_string(b, "</td>");
		}
		buf_add_string(b, "</tr>\n");
	}
	buf_add_string(b, "</table></div></details>\n");
}

void
chart_add(struct buf *b, const struct chart *c)
{
	size_t peak = 0;
	double top;

	for (size_t day = 0; day < c->days; day++)
		if (day_total(c, day) >= day_total(c, peak))
			peak = day;
	if (day_total(c, peak) == 0) {
		buf_printf(b, "<p class=\"note\">%s</p>\n", c->nothing);
		return;
	}
	buf_printf(b,
	    "<figure><div class=\"plot\"><svg width=\"100%%\" height=\"%d\" role=\"img\""
	    " aria-label=\"%s. The most was ",
	    HEIGHT, c->title);
	add_value(b, c, day_total(c, peak));
	buf_add_string(b, ", on ");
	add_date(b, &c->dates[peak], false);
	buf_add_string(b, ". A table follows.\">\n");
	top = add_scale(b, c, day_total(c, peak));
	add_dates(b, c);
	for (size_t day = 0; day < c->days; day++)
		if (day_total(c, day) > 0)
			add_bar(b, c, day, top);
	buf_add_string(b, "</svg></div>\n");
	add_legend(b, c);
	add_table(b, c);
	buf_add_string(b, "</figure>\n");
}
