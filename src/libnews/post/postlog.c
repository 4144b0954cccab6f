/* postlog.c - who made each post, and from where. */
#include "news/post/postlog.h"

#include <inttypes.h>

#include "news/base/draft.h"
#include "news/base/mem.h"
#include "news/base/stream.h"
#include "news/format/names.h"
#include "news/site/lock.h"

#define POSTLOG_FILE "postlog"
#define POSTLOG_LOCK "LOCKpostlog"
#define FORMAT_VERSION "1"
#define WRITE_SIZE (64 * KIB)

static struct slice
or_dash(struct slice word)
{
	return word.len > 0 ? word : slice_of("-");
}

static struct slice
take_field(struct slice *line)
{
	const struct slice word = slice_word(line);

	return slice_head(word, slice_is(word, "-") ? 0 : word.len);
}

static bool
parse(struct slice line, struct postlog_entry *e)
{
	uint64_t time;

	if (!slice_is(slice_word(&line), FORMAT_VERSION) ||
	    !slice_number(slice_word(&line), INT64_MAX, &time))
		return false;
	e->time = (int64_t)time;
	e->filed = slice_is(slice_word(&line), "filed");
	e->id = slice_word(&line);
	e->person = take_field(&line);
	if (slice_trim(line).len == 0)
		return false;
	e->address = take_field(&line);
	e->groups = take_field(&line);
	e->remark = take_field(&line);
	return true;
}

int
postlog_add(const struct site *site, const struct postlog_entry *e,
    struct error *err)
{
	struct buf line = { 0 };
	struct file lock;
	int result;

	if (lock_take(&lock, &site->ctl, POSTLOG_LOCK, true, err) == -1)
		return -1;
	buf_printf(&line, FORMAT_VERSION " %" PRId64 " %s %.*s %.*s %.*s ",
	    e->time, e->filed ? "filed" : "passed", SLICE_ARGS(e->id),
	    SLICE_ARGS(or_dash(e->person)), SLICE_ARGS(or_dash(e->address)));
	for (size_t i = 0; i < e->groups.len; i++)
		if (!is_blank(e->groups.p[i]))
			buf_add_char(&line, e->groups.p[i]);
	buf_printf(&line, "%s%.*s\n", e->remark.len > 0 ? " " : "",
	    SLICE_ARGS(e->remark));
	if ((result = lock_provide(&site->ctl, POSTLOG_FILE, err)) == 0)
		result = file_append(&site->ctl, POSTLOG_FILE, buf_slice(&line),
		    "\n", err);
	lock_release(&lock);
	buf_free(&line);
	return result;
}

struct visitor {
	postlog_visit *visit;
	void *context;
};

static int
visit_line(void *context, struct slice line, struct error *err)
{
	const struct visitor *v = context;
	struct postlog_entry e;

	(void)err;
	if (parse(line, &e))
		v->visit(v->context, &e);
	return 0;
}

int
postlog_each(const struct site *site, postlog_visit *visit, void *context,
    struct error *err)
{
	const int result = file_each_line(&site->ctl, POSTLOG_FILE, visit_line,
	    &(struct visitor){ visit, context }, err);

	return result == -1 ? -1 : 0;
}

struct search {
	struct slice id, person;
	bool found;
};

/* The last line counts: an ID that history has forgotten can be used again. */
static void
compare(void *context, const struct postlog_entry *e)
{
	struct search *s = context;

	if (e->filed && msgid_equal(e->id, s->id))
		s->found = slice_equal(e->person, s->person);
}

int
postlog_is_by(const struct site *site, struct slice id, struct slice person,
    struct error *err)
{
	struct search s = { id, person, false };

	if (person.len > 0 && postlog_each(site, compare, &s, err) == -1)
		return -1;
	return s.found;
}

struct tally {
	struct slice person, address;
	uint64_t count;
};

static void
count_passed(void *context, const struct postlog_entry *e)
{
	struct tally *t = context;

	t->count += e->filed && e->remark.len == 0 &&
	    slice_equal(e->person, t->person) &&
	    (t->person.len > 0 || slice_equal(e->address, t->address));
}

int
postlog_passed(const struct site *site, struct slice person,
    struct slice address, uint64_t *count, struct error *err)
{
	struct tally t = { person, address, 0 };
	const int result = postlog_each(site, count_passed, &t, err);

	*count = t.count;
	return result;
}

struct passing {
	struct postlog_entry entry; /* filed if its last line says held */
	struct arena strings;
};

static void
note_held(void *context, const struct postlog_entry *e)
{
	struct passing *p = context;

	if (!e->filed || !msgid_equal(e->id, p->entry.id))
		return;
	p->entry.time = e->time;
	p->entry.filed = slice_is(e->remark, REMARK_HELD);
	p->entry.person = arena_copy(&p->strings, e->person);
	p->entry.address = arena_copy(&p->strings, e->address);
	p->entry.groups = arena_copy(&p->strings, e->groups);
}

int
postlog_pass(const struct site *site, struct slice id, struct error *err)
{
	struct passing p = { .entry.id = id };
	int result = postlog_each(site, note_held, &p, err);

	if (result == 0 && p.entry.filed)
		result = postlog_add(site, &p.entry, err);
	arena_free(&p.strings);
	return result;
}

struct shortening {
	int64_t before;
	bool old;     /* the line in hand, or the last that had a time */
	bool any_old; /* of all so far */
	struct draft draft;
	struct buf kept;
};

/* A line that cannot be read goes when the one above it does. */
static int
judge_line(void *context, struct slice line, struct error *err)
{
	struct shortening *s = context;
	struct postlog_entry e;

	(void)err;
	if (parse(line, &e))
		s->old = e.time < s->before;
	s->any_old |= s->old;
	return 0;
}

static int
copy_line(void *context, struct slice line, struct error *err)
{
	struct shortening *s = context;

	(void)judge_line(s, line, err);
	if (s->old)
		return 0;
	buf_add(&s->kept, slice_trim(line));
	buf_add_char(&s->kept, '\n');
	return file_drain(&s->draft.file, &s->kept, WRITE_SIZE, err);
}

static int
rewrite(const struct site *site, int64_t before, struct error *err)
{
	struct shortening s = { .before = before };
	int result;

	if (lock_provide(&site->ctl, POSTLOG_FILE ".new", err) == -1 ||
	    draft_begin(&s.draft, &site->ctl, POSTLOG_FILE, err) == -1)
		return -1;
	result = file_each_line(&site->ctl, POSTLOG_FILE, copy_line, &s, err);
	if (result != -1)
		result = file_drain(&s.draft.file, &s.kept, 0, err);
	buf_free(&s.kept);
	return draft_finish(&s.draft, result, err);
}

int
postlog_shorten(const struct site *site, int64_t before, struct error *err)
{
	struct shortening s = { .before = before };
	struct file lock;
	int result;

	if (file_each_line(&site->ctl, POSTLOG_FILE, judge_line, &s, err) == -1)
		return -1;
	if (!s.any_old)
		return 0;
	if (lock_take(&lock, &site->ctl, POSTLOG_LOCK, true, err) == -1)
		return -1;
	result = rewrite(site, before, err);
	lock_release(&lock);
	return result;
}
