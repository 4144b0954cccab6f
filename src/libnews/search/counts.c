/* counts.c - how many articles each group has, in all and by month. */
#include <stdlib.h>

#include "reading.h"

struct sums {
	struct sum {
		struct slice name;
		int64_t month, articles;
	} * v;
	size_t count, room;
};

static int
compare_sums(const void *a, const void *b)
{
	const struct sum *x = a, *y = b;

	return x->month != y->month ? COMPARE(x->month, y->month) :
				      slice_compare(x->name, y->name);
}

static int
load(struct catalog *c, struct rows r, struct sums *s, struct error *err)
{
	int more;

	while ((more = rows_next(&r, err)) == 1) {
		if (!catalog_has_group(c, rows_text(&r, 0)))
			continue;
		s->v = mem_grow(s->v, s->count, &s->room, sizeof *s->v);
		s->v[s->count++] =
		    (struct sum){ arena_copy(&c->arena, rows_text(&r, 0)),
			    rows_number(&r, 1), rows_number(&r, 2) };
	}
	return more;
}

/* Add up the rows that a statement gives in both parts, and keep those above 0.
 */
static int
add_up(struct catalog *c, const char *sql, const struct slice *group,
    struct sums *s, struct error *err)
{
	const struct argument arguments[] = { NUMBER(!c->scope.public),
		{ 0, group } };
	size_t kept = 0;

	for (enum part i = 0; i < PARTS; i++)
		if (c->parts[i] != NULL &&
		    load(c,
			db_select(c->parts[i], sql, arguments,
			    group != NULL ? 2 : 1),
			s, err) == -1) {
			s->count = 0;
			return catalog_result(c, -1, err);
		}
	mem_sort(s->v, s->count, sizeof *s->v, compare_sums);
	for (size_t i = 0; i < s->count; i++)
		if (i + 1 < s->count &&
		    compare_sums(&s->v[i], &s->v[i + 1]) == 0)
			s->v[i + 1].articles += s->v[i].articles;
		else if (s->v[i].articles > 0)
			s->v[kept++] = s->v[i];
	s->count = kept;
	return 0;
}

int
catalog_groups(struct catalog *c, const struct group_count **v, size_t *count,
    struct error *err)
{
	struct sums s = { 0 };
	const int result = add_up(c,
	    "SELECT name, 0, articles FROM tally INDEXED BY totals WHERE month = 0 AND unarchived <= ?",
	    NULL, &s, err);
	struct group_count *groups =
	    arena_alloc(&c->arena, (s.count + 1) * sizeof *groups);

	for (size_t i = 0; i < s.count; i++)
		groups[i] = (struct group_count){ s.v[i].name,
			(uint64_t)s.v[i].articles };
	*v = groups;
	*count = s.count;
	free(s.v);
	return result;
}

int
catalog_months(struct catalog *c, struct slice group,
    const struct month_count **v, size_t *count, struct error *err)
{
	struct sums s = { 0 };
	const int result = add_up(c,
	    "SELECT name, month, articles FROM tally WHERE month > 0 AND unarchived <= ? AND name = ?",
	    &group, &s, err);
	struct month_count *months =
	    arena_alloc(&c->arena, (s.count + 1) * sizeof *months);

	for (size_t i = 0; i < s.count; i++)
		months[i] = (struct month_count){ (int)(s.v[i].month / 100),
			(int)(s.v[i].month % 100), (uint64_t)s.v[i].articles };
	*v = months;
	*count = s.count;
	free(s.v);
	return result;
}
