/* grouptable.c - the groups that the text of active lists. */
#include "grouptable.h"

#include <stdlib.h>

#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/names.h"
#include "news/format/settings.h"

#define MOST_WIDTH 32
/* A longer line than this is found by reading the whole text. */
#define LINE_ROOM 512
#define PIECE_SIZE (16 * KIB)
/* What a group that has been asked for costs, here and in the router. */
#define GROUP_WEIGHT 256

/* Part of the text, and where in the file it starts. */
struct piece {
	struct slice text;
	uint64_t offset;
};

struct grouptable {
	struct file file;
	struct activeindex index; /* open until the whole text is read */
	bool doubted;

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
ends_line(char c)
{
	return c == '\n' || c == '\r';
}

static struct slice
first_line(struct slice text)
{
	size_t len = 0;

	while (len < text.len && !ends_line(text.p[len]))
		len++;
	return slice_head(text, len);
}

static bool
read_mark(struct piece in, struct slice word, uint32_t *mark,
    struct mark_place *place)
{
	const uintptr_t at = (uintptr_t)word.p - (uintptr_t)in.text.p;
	uint64_t n;

	/* A line joined by a backslash is a copy, with no place in the file. */
	if (at >= in.text.len || in.offset + at > UINT32_MAX ||
	    word.len > MOST_WIDTH || !slice_number(word, UINT32_MAX - 1, &n))
		return false;
	*mark = (uint32_t)n;
	*place = (struct mark_place){ (uint32_t)(in.offset + at),
		(uint8_t)word.len };
	return true;
}

/* Read a line into g, all but its flag.  Has it the fields that it should? */
static bool
read_line(struct piece in, struct slice line, struct group *g,
    struct slice *flag)
{
	*g = (struct group){ .name = slice_word(&line) };
	return read_mark(in, slice_word(&line), &g->high, &g->high_place) &&
	    read_mark(in, slice_word(&line), &g->low, &g->low_place) &&
	    (*flag = slice_word(&line)).len > 0 &&
	    (line.len == 0 || slice_starts(slice_trim(line), "#"));
}

static int
check_line(struct piece in, struct slice line, struct group *g,
    struct slice *flag, struct error *err)
{
	if (!read_line(in, line, g, flag))
		return settings_refuse(err,
		    "write each line as `name high low flag', such as `comp.misc 0000000000 00001 y'");
	if (!group_name_valid(g->name))
		return settings_refuse(err,
		    "`%.*s' cannot be a group's name; correct or remove the line",
		    SLICE_ARGS(g->name));
	return active_check_flag(*flag, err);
}

static struct piece
whole(const struct grouptable *t)
{
	return (struct piece){ buf_slice(&t->text), 0 };
}

static int
hash_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct grouptable *t = context;
	struct slice flag;
	struct group g;

	(void)number;
	table_expect(&t->lines, slice_head(line, slice_find(line, ' ')));
	if (check_line(whole(t), line, &g, &flag, err) == -1)
		return -1;
	if (table_add(&t->lines, g.name, (void *)g.name.p) != NULL)
		return settings_refuse(err,
		    "%.*s is listed twice; keep the line with the higher number",
		    SLICE_ARGS(g.name));
	return 0;
}

static int
hash_text(struct grouptable *t, const char *name, struct error *err)
{
	table_reserve(&t->lines, slice_count(buf_slice(&t->text), '\n'));
	return settings_parse(name, buf_slice(&t->text), hash_line, t, err);
}

struct grouptable *
grouptable_parse(const char *name, struct buf *text, struct error *err)
{
	struct grouptable *t = mem_alloc(1, sizeof *t);

	t->text = *text;
	*text = (struct buf){ 0 };
	if (hash_text(t, name, err) == 0)
		return t;
	grouptable_free(t);
	return NULL;
}

static bool
uses_index(const struct grouptable *t)
{
	return file_is_open(&t->index.file);
}

static int
read_whole(struct grouptable *t, struct error *err)
{
	if (file_read_all(&t->file, &t->text, err) == -1 ||
	    hash_text(t, t->file.path, err) == -1) {
		table_free(&t->lines);
		buf_free(&t->text);
		return -1;
	}
	activeindex_close(&t->index);
	return 0;
}

int
grouptable_read_whole(struct grouptable *t, struct error *err)
{
	return uses_index(t) ? read_whole(t, err) : 0;
}

/* For those who cannot report an error, and must not answer "no such group". */
static void
need_whole(struct grouptable *t)
{
	struct error err;

	if (grouptable_read_whole(t, &err) == -1)
		error_fatal(err.text);
}

struct grouptable *
grouptable_open(struct file file, struct activeindex index, struct error *err)
{
	struct grouptable *t = mem_alloc(1, sizeof *t);

	t->file = file;
	t->index = index;
	if (uses_index(t))
		return t;
	if (read_whole(t, err) == -1) {
		grouptable_free(t);
		return NULL;
	}
	file_drop(&t->file);
	return t;
}

void
grouptable_free(struct grouptable *t)
{
	if (t == NULL)
		return;
	file_drop(&t->file);
	activeindex_close(&t->index);
	buf_free(&t->text);
	table_free(&t->lines);
	table_free(&t->made);
	arena_free(&t->arena);
	free(t->all);
	free(t);
}

size_t
grouptable_weight(const struct grouptable *t)
{
	/* To make the index, the text will be read a second time. */
	return 2 * t->text.len + t->made.count * GROUP_WEIGHT;
}

bool
grouptable_take_doubt(struct grouptable *t)
{
	const bool doubted = t->doubted;

	t->doubted = false;
	return doubted;
}

bool
grouptable_make_index(const struct grouptable *t, const struct dir *ctl,
    const struct stat *active)
{
	return activeindex_make(ctl, buf_slice(&t->text), t->lines.count,
	    active);
}

static struct group *
make(struct grouptable *t, struct group from)
{
	struct group *g = arena_alloc(&t->arena, sizeof *g);

	*g = from;
	(void)table_add(&t->made, g->name, g);
	return g;
}

/* From a line of the whole text, which has been checked. */
static struct group *
make_from_line(struct grouptable *t, const char *line)
{
	struct slice flag = slice_of("y");
	struct group g;

	(void)read_line(whole(t),
	    first_line(slice_from(buf_slice(&t->text),
		(size_t)(line - t->text.p))),
	    &g, &flag);
	grouptable_set_flag(t, &g, flag);
	return make(t, g);
}

/* NULL unless a sound line for this group starts there in the file. */
static struct group *
make_from_file(struct grouptable *t, struct slice name, uint32_t offset)
{
	const size_t before = offset > 0 ? 1 : 0;
	char room[LINE_ROOM];
	struct piece in = { { room, 0 }, offset - before };
	struct slice line, flag;
	struct error ignored; /* reading the whole will say what is wrong */
	struct group g;
	const ssize_t got =
	    file_read_at(&t->file, room, sizeof room, in.offset, &ignored);

	if (got <= 0 || (before > 0 && !is_blank(room[0])))
		return NULL;
	in.text.len = (size_t)got;
	line = first_line(slice_from(in.text, before));
	if (before + line.len == sizeof room ||
	    check_line(in, slice_trim(line), &g, &flag, &ignored) == -1 ||
	    !slice_equal(g.name, name))
		return NULL;
	g.name = arena_copy(&t->arena, name);
	grouptable_set_flag(t, &g, flag);
	return make(t, g);
}

struct group *
grouptable_find(struct grouptable *t, struct slice name)
{
	struct group *g = table_get(&t->made, name);
	const char *line;

	if (g == NULL && uses_index(t)) {
		uint32_t offset;
		const enum activeindex_answer answer =
		    activeindex_find(&t->index, name, &offset);

		if (answer == ACTIVEINDEX_NO)
			return NULL;
		if (answer == ACTIVEINDEX_YES)
			g = make_from_file(t, name, offset);
		if (g == NULL) {
			t->doubted = true;
			need_whole(t);
		}
	}
	line = g == NULL ? table_get(&t->lines, name) : NULL;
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
	need_whole(t);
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
	return list(t,
	    make(t, (struct group){ .name = arena_copy(&t->arena, name) }));
}

/* A pass through the lines that keeps none of them. */
struct scan {
	const struct grouptable *table;
	struct piece piece;
	struct buf alias;
	active_visit *visit;
	void *context;
	struct error *err;
	int result;
};

static int
scan_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct scan *s = context;
	const struct group *made;
	struct slice flag;
	struct group g;

	(void)number;
	if (check_line(s->piece, line, &g, &flag, err) == -1)
		return -1;
	g.flag = (enum group_flag)flag.p[0];
	if (g.flag == GROUP_ALIAS) {
		s->alias.len = 0;
		buf_add(&s->alias, slice_from(flag, 1));
		g.alias = buf_string(&s->alias);
	}
	made = table_get(&s->table->made, g.name);
	s->result = s->visit(s->context, made != NULL ? made : &g, s->err);
	return s->result == 0 ? 0 : settings_refuse(err, "stopped");
}

static void
scan_piece(struct scan *s, const char *name)
{
	struct error err; /* its line number counts from the piece's start */

	if (settings_parse(name, s->piece.text, scan_line, s, &err) == -1 &&
	    s->result == 0)
		s->result = error_set(s->err, ERROR_SYSTEM,
		    "%s was changed while it was being read", name);
}

static void
scan_file(struct scan *s, const struct file *f)
{
	struct buf b = { 0 };
	size_t size = PIECE_SIZE;
	bool last = false;

	while (s->result == 0 && !last) {
		const char *text = buf_reserve(&b, size);
		const ssize_t got =
		    file_read_at(f, b.p, size, s->piece.offset, s->err);
		size_t len = (size_t)got;

		if (got == -1) {
			s->result = -1;
			break;
		}
		last = len < size;
		while (!last && len > 0 && !ends_line(text[len - 1]))
			len--;
		if (len == 0)
			size *= 2;
		s->piece.text = (struct slice){ text, len };
		scan_piece(s, f->path);
		s->piece.offset += len;
	}
	buf_free(&b);
}

int
grouptable_each(struct grouptable *t, active_visit *visit, void *context,
    struct error *err)
{
	struct scan s = { t, whole(t), { 0 }, visit, context, err, 0 };

	if (t->listed)
		for (size_t i = 0; i < t->count && s.result == 0; i++)
			s.result = visit(context, t->all[i], err);
	else if (uses_index(t))
		scan_file(&s, &t->file);
	else
		scan_piece(&s, "active");
	buf_free(&s.alias);
	return s.result;
}
