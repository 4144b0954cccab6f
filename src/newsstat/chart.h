/* chart.h - a chart of stacked bars, one for each day, in HTML with no script.
 */
#ifndef CHART_H
#define CHART_H

#include "newsstat.h"

/* The style sheet has a colour for each; the last is grey. */
#define MOST_SERIES 6

struct chart {
	const char *title;
	const char *unit;    /* for the upright axis; NULL for bytes */
	const char *nothing; /* is said instead, if every value is 0 */
	const struct tm *dates;
	size_t days;
	const char *names[MOST_SERIES]; /* NULL for a series that is not used */
	bool known[MOST_DAYS];
	uint64_t values[MOST_DAYS][MOST_SERIES];
};

/* Add the chart, its legend, and a table of its numbers. */
void chart_add(struct buf *b, const struct chart *c);

/* Add "12,345". */
void add_grouped(struct buf *b, uint64_t n);
/* Add "12.3 GB". */
void add_size(struct buf *b, uint64_t bytes);
void add_date(struct buf *b, const struct tm *date, bool with_year);
/* Add a name that anyone may have chosen, in any direction of writing. */
void add_foreign(struct buf *b, const char *name);

#endif
