/* tally.c - counting by name and by day, in bounded memory. */
#include <stdlib.h>
#include <string.h>

#include "newsstat.h"

/*
 * Senders choose the names, so neither their number nor their length is ours.
 */
#define MOST_NAMES 10000
#define LONGEST_NAME 120

void
counts_add(struct counts *to, const struct counts *from)
{
	for (size_t i = 0; i < EVENT_COUNT; i++)
		to->of[i] += from->of[i];
}

uint64_t
counts_declined(const struct counts *c)
{
	return c->of[EVENT_DUPLICATE] + c->of[EVENT_REFUSED];
}

struct row *
tally_add(struct tally *t, struct slice name, const struct counts *c)
{
	struct row *row;

	name = slice_head(name, LONGEST_NAME);
	name.len = slice_find(name, '\0');
	row = table_get(&t->by_name, name);
	if (row == NULL && t->count < (t->most > 0 ? t->most : MOST_NAMES)) {
		name = arena_copy(&t->arena, name);
		row = arena_alloc(&t->arena, sizeof *row);
		*row = (struct row){ .name = name.p };
		(void)table_add(&t->by_name, name, row);
		t->rows =
		    mem_grow(t->rows, t->count, &t->room, sizeof(struct row *));
		t->rows[t->count++] = row;
	}
	counts_add(row != NULL ? &row->counts : &t->others, c);
	return row;
}

void
tally_merge(struct tally *to, const struct tally *from)
{
	for (size_t i = 0; i < from->count; i++)
		(void)tally_add(to, slice_of(from->rows[i]->name),
		    &from->rows[i]->counts);
	counts_add(&to->others, &from->others);
}

const struct row *
tally_find(const struct tally *t, const char *name)
{
	return table_get(&t->by_name, slice_head(slice_of(name), LONGEST_NAME));
}

static uint64_t
weight(const struct counts *c)
{
	return c->of[EVENT_FILED] + counts_declined(c) + c->of[EVENT_DAMAGED];
}

static int
compare_rows(const void *a, const void *b)
{
	const struct row *x = *(struct row *const *)a;
	const struct row *y = *(struct row *const *)b;
	const int order = COMPARE(weight(&y->counts), weight(&x->counts));

	return order != 0 ? order : strcmp(x->name, y->name);
}

void
tally_sort(struct tally *t)
{
	mem_sort(t->rows, t->count, sizeof(struct row *), compare_rows);
}

void
tally_free(struct tally *t)
{
	free(t->rows);
	table_free(&t->by_name);
	arena_free(&t->arena);
	*t = (struct tally){ 0 };
}

static void
day_free(struct day *day)
{
	tally_free(&day->neighbours);
	tally_free(&day->reasons);
}

struct day *
daily_enter(struct daily *d, struct stamp when)
{
	struct day *day = &d->days[place_index(when.place)];

	if (day->place != when.place) {
		day_free(day);
		*day = (struct day){ .place = when.place };
	}
	return day;
}

const struct day *
daily_find(const struct daily *d, const struct tm *date)
{
	static const struct day quiet;
	const struct day *day;
	int64_t place;

	if (!calendar_place(&d->calendar, date, &place))
		return NULL;
	day = &d->days[place_index(place)];
	return day->place == place ? day : &quiet;
}

void
daily_free(struct daily *d)
{
	for (size_t i = 0; i < COUNT_OF(d->days); i++)
		day_free(&d->days[i]);
}
