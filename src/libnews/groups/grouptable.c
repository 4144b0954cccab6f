/* grouptable.c - the groups that the text of active lists. */
#include "grouptable.h"

#include <stdlib.h>

#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/names.h"
#include "news/format/settings.h"

#define MOST_WIDTH 32

struct grouptable {
	struct buf text;    /* as read; names point into it */
	struct table lines; /* where each name stands in it */
	struct table made;  /* the groups that have been asked for */
	struct arena arena;

	bool listed; /* all have been made, and are here in order: */
	struct group **all;
	size_t count, room;
};

int
active_check_flag(struct slice flag, struct error *err)
{
	if (flag.len == 1 && slice_has(slice_of("ynmxj"), flag.p[0]))
		return 0;
	if (slice_starts(flag, "=") && group_name_valid(slice_from(flag, 1)))
		return 0;
	return settings_refuse(err,
	    "bad flag `%.*s'; it must be y, n, m, x, j or =other.group",
	    SLICE_ARGS(flag));
}

void
grouptable_set_flag(struct grouptable *t, struct group *g, struct slice flag)
{
	g->flag = (enum group_flag)flag.p[0];
	g->alias = g->flag == GROUP_ALIAS ?
	    arena_copy(&t->arena, slice_from(flag, 1)).p :
	    NULL;
}

static bool
read_mark(const struct grouptable *t, struct slice word, uint32_t *mark,
    struct mark_place *place)
{
	const uintptr_t offset = (uintptr_t)word.p - (uintptr_t)t->text.p;
	uint64_t n;

	/* A line joined by a backslash is a copy, with no place in the file. */
	if (offset >= t->text.len || offset > UINT32_MAX ||
	    word.len > MOST_WIDTH || !slice_number(word, UINT32_MAX - 1, &n))
		return false;
	*mark = (uint32_t)n;
	*place = (struct mark_place){ (uint32_t)offset, (uint8_t)word.len };
	return true;
}

static bool
read_marks(const struct grouptable *t, struct slice *rest, struct group *g)
{
	return read_mark(t, slice_word(rest), &g->high, &g->high_place) &&
	    read_mark(t, slice_word(rest), &g->low, &g->low_place);
}

static int
check_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct grouptable *t = context;
	struct group g = { .name = slice_word(&line) };
	struct slice flag;

	(void)number;
	table_expect(&t->lines, g.name);
	if (!read_marks(t, &line, &g) || (flag = slice_word(&line)).len == 0 ||
	    (line.len > 0 && !slice_starts(slice_trim(line), "#")))
		return settings_refuse(err,
		    "write each line as `name high low flag', such as `comp.misc 0000000000 00001 y'");
	if (!group_name_valid(g.name))
		return settings_refuse(err,
		    "`%.*s' cannot be a group's name; correct or remove the line",
		    SLICE_ARGS(g.name));
	if (active_check_flag(flag, err) == -1)
		return -1;
	if (table_add(&t->lines, g.name, (void *)g.name.p) != NULL)
		return settings_refuse(err,
		    "%.*s is listed twice; keep the line with the higher number",
		    SLICE_ARGS(g.name));
	return 0;
}

struct grouptable *
grouptable_parse(const char *name, struct buf *text, struct error *err)
{
	struct grouptable *t = mem_alloc(1, sizeof *t);

	t->text = *text;
	*text = (struct buf){ 0 };
	table_reserve(&t->lines, slice_count(buf_slice(&t->text), '\n'));
	if (settings_parse(name, buf_slice(&t->text), check_line, t, err) == 0)
		return t;
	grouptable_free(t);
	return NULL;
}

void
grouptable_free(struct grouptable *t)
{
	if (t == NULL)
		return;
	buf_free(&t->text);
	table_free(&t->lines);
	table_free(&t->made);
	arena_free(&t->arena);
	free(t->all);
	free(t);
}

static struct group *
make(struct grouptable *t, struct slice name)
{
	struct group *g = arena_alloc(&t->arena, sizeof *g);

	*g = (struct group){ .name = name };
	(void)table_add(&t->made, name, g);
	return g;
}

/* From a line that has been checked. */
static struct group *
make_from_line(struct grouptable *t, const char *line)
{
	struct slice rest =
	    slice_from(buf_slice(&t->text), (size_t)(line - t->text.p));
	struct group *g = make(t, slice_word(&rest));

	(void)read_marks(t, &rest, g);
	grouptable_set_flag(t, g, slice_word(&rest));
	return g;
}

struct group *
grouptable_find(struct grouptable *t, struct slice name)
{
	struct group *g = table_get(&t->made, name);
	const char *line = g == NULL ? table_get(&t->lines, name) : NULL;

	return line != NULL ? make_from_line(t, line) : g;
}

static struct group *
list(struct grouptable *t, struct group *g)
{
	t->all = mem_grow(t->all, t->count, &t->room, sizeof(struct group *));
	return t->all[t->count++] = g;
}

static int
list_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct grouptable *t = context;
	struct slice rest = line;
	struct group *g = table_get(&t->made, slice_word(&rest));

	(void)number;
	(void)err;
	(void)list(t, g != NULL ? g : make_from_line(t, line.p));
	return 0;
}

static void
list_all(struct grouptable *t)
{
	struct error none; /* the text has been checked */

	if (t->listed)
		return;
	table_free(&t->lines);
	(void)settings_parse("", buf_slice(&t->text), list_line, t, &none);
	t->listed = true;
}

struct group *
grouptable_at(struct grouptable *t, size_t i)
{
	list_all(t);
	return i < t->count ? t->all[i] : NULL;
}

struct group *
grouptable_add(struct grouptable *t, struct slice name)
{
	list_all(t);
	return list(t, make(t, arena_copy(&t->arena, name)));
}
