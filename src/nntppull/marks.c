/* marks.c - the primary's groups, with their flags and marks, and ours. */
#include <inttypes.h>
#include <stdlib.h>

#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/format/settings.h"
#include "news/groups/groupedit.h"
#include "news/nntp/access.h"
#include "replica.h"

/* A lag so small is within what a promotion skips, and needs no record. */
#define SMALL_LAG (SKIP_LEAST / 100)

struct followed *
marks_find(const struct replica *r, struct slice name)
{
	struct followed *f = table_get(&r->by_name, name);

	return f != NULL && f->exists ? f : NULL;
}

void
marks_forget(struct replica *r)
{
	for (size_t i = 0; i < r->count; i++)
		buf_free(&r->groups[i]->lines);
	free(r->groups);
	r->groups = NULL;
	r->count = r->room = 0;
	table_free(&r->by_name);
	arena_free(&r->names);
	r->greeted = r->settled = false;
}

static int
note_group(struct replica *r, struct slice line, struct error *err)
{
	const struct slice name = slice_word(&line);
	struct followed *f = table_get(&r->by_name, name);
	struct slice flag;
	uint64_t high, low;

	if (!group_name_valid(name)) {
		if (!r->greeted)
			program_warn(
			    "`%.*s' is left out: no group here can have that name",
			    SLICE_ARGS(slice_head(name, 80)));
		return 0;
	}
	if (!slice_number(slice_word(&line), NUMBER_MAX, &high) ||
	    !slice_number(slice_word(&line), UINT32_MAX, &low) ||
	    (!slice_is(flag = slice_word(&line), "-") &&
		active_check_flag(flag, err) == -1))
		return error_set(err, ERROR_SYSTEM,
		    "%s: bad marks or a bad flag for the group %.*s",
		    r->primary.name, SLICE_ARGS(name));
	if (f == NULL) {
		f = arena_alloc(&r->names, sizeof *f);
		*f = (struct followed){ .name = arena_copy(&r->names, name) };
		(void)table_add(&r->by_name, f->name, f);
		r->groups = mem_grow(r->groups, r->count, &r->room,
		    sizeof(struct followed *));
		r->groups[r->count++] = f;
	}
	if (!slice_equal(f->flag, flag))
		f->flag = arena_copy(&r->names, flag);
	f->exists = !slice_is(flag, "-");
	f->high = (uint32_t)high;
	f->low = (uint32_t)(low == 0 ? 1 : low > high ? high + 1 : low);
	r->settled = false;
	return 0;
}

/* XGROUPS lists what has changed since it was last asked, and LIST all. */
static int
ask_for_groups(struct replica *r, uint64_t *described, struct error *err)
{
	struct client *c = &r->client;
	struct slice words;
	int code = 500;

	if (!r->greeted || r->extended)
		code = r->record.id.len == 0 ?
		    client_ask(c, err, "XGROUPS") :
		    client_ask(c, err, "XGROUPS %s %" PRIu64,
			buf_string(&r->record.id), r->record.date);
	if (code == 490) {
		error_set(err, ERROR_DATA, "it has lost %s",
		    buf_string(&r->record.id));
		return record_stop(r, err);
	}
	if (code == 502 && slice_ends(c->reply.text, " " REPLICA))
		return settings_refuse(err,
		    "%s does not know us as a replica; there, our line of " ACCESS_FILE
		    " must end in `" REPLICA "'",
		    r->primary.name);
	words = c->reply.text;
	if ((r->extended = code == 290))
		(void)slice_number(slice_word(&words), INT64_MAX, described);
	else if (code == 500)
		code = client_ask(c, err, "LIST");
	if (code != 290 && code != 215)
		return code == -1 ?
		    -1 :
		    client_unexpected(c, "a list of groups", err);
	for (size_t i = 0; i < r->count && !r->extended; i++)
		r->groups[i]->exists = false;
	r->settled &= r->extended;
	return 0;
}

static int
check_marks(struct replica *r, const struct active *active, struct error *err)
{
	size_t used = 0, missing = 0, cursor = 0;
	const struct group *g;

	while ((g = active_next(active, &cursor)) != NULL) {
		const struct followed *f = marks_find(r, g->name);

		used += g->low <= g->high;
		missing += g->low <= g->high && f == NULL;
		if (f == NULL || f->high >= g->high)
			continue;
		error_set(err, ERROR_DATA,
		    "its %s ends at %" PRIu32 ", and ours at %" PRIu32,
		    f->name.p, f->high, g->high);
		return record_stop(r, err);
	}
	if (missing <= used / 2)
		return 0;
	return settings_refuse(err,
	    "the primary %s lists only %zu of the %zu groups in which we have articles. "
	    "It may have lost its spool, or we our rights; if they are meant to go, use `newsgroup remove'",
	    r->primary.name, used - missing, used);
}

static bool
has_flag(const struct group *g, struct slice flag)
{
	return (char)g->flag == flag.p[0] &&
	    (g->alias == NULL || slice_is(slice_from(flag, 1), g->alias));
}

/* Are our groups not yet as adjust() would make them? */
static bool
differ(const struct replica *r, const struct active *active)
{
	const struct group *g;

	for (size_t i = 0; i < r->count; i++) {
		const struct followed *f = r->groups[i];

		if (f->exists &&
		    ((g = active_find(active, f->name)) == NULL ||
			!has_flag(g, f->flag) || g->high < f->done))
			return true;
	}
	for (size_t cursor = 0; (g = active_next(active, &cursor)) != NULL;)
		if (marks_find(r, g->name) == NULL)
			return true;
	return false;
}

static int
adjust(const struct replica *r, struct active *active, struct groupedit *edit,
    struct error *err)
{
	struct group *g;

	for (size_t cursor = 0; (g = active_next(active, &cursor)) != NULL;)
		if (marks_find(r, g->name) == NULL)
			groupedit_remove(edit, g);
	for (size_t i = 0; i < r->count; i++) {
		const struct followed *f = r->groups[i];

		if (!f->exists)
			continue;
		if ((g = active_find(active, f->name)) == NULL &&
		    (g = groupedit_add(edit, f->name, f->flag,
			 slice_of("nntppull"), err)) == NULL)
			return -1;
		if (!has_flag(g, f->flag))
			active_set_flag(active, g, f->flag);
		if (g->low > g->high && g->high < f->done)
			active_set_low(active, g, f->done + 1);
		active_raise_high(active, g, f->done);
	}
	return 0;
}

/* descriptions has lines as in the file newsgroups. */
static int
edit_groups(const struct replica *r, struct slice descriptions,
    struct error *err)
{
	struct turn *turn = turn_begin(r->site, err);
	struct active *active = turn != NULL ? turn_active(turn, err) : NULL;
	struct groupedit *edit =
	    active != NULL ? groupedit_open(turn, active, err) : NULL;
	int result = edit != NULL ? adjust(r, active, edit, err) : -1;

	for (struct slice line;
	     result == 0 && slice_item(&descriptions, '\n', &line);) {
		const struct slice name = slice_word(&line);

		if (marks_find(r, name) != NULL)
			groupedit_describe(edit, name, slice_trim(line));
	}
	if (result == 0)
		result = groupedit_save(edit, err);
	groupedit_close(edit);
	turn_finish(turn, result, err);
	return result;
}

/* A server need not have descriptions. */
static int
edit_and_describe(struct replica *r, struct error *err)
{
	struct buf text = { 0 };
	struct slice line;
	int result = client_ask(&r->client, err, "LIST NEWSGROUPS");

	if (result == 215)
		while ((result = client_line(&r->client, UINT64_MAX, &line,
			    err)) == 1)
			buf_printf(&text, "%.*s\n", SLICE_ARGS(line));
	if (result != -1)
		result = edit_groups(r, buf_slice(&text), err);
	buf_free(&text);
	return result;
}

/* Set each group's `done' by our marks, and note how far those lag. */
static int
read_marks(struct replica *r, struct error *err)
{
	const struct active *active = view_active(r->view, err);
	uint64_t behind = SMALL_LAG;

	if (active == NULL || check_marks(r, active, err) == -1)
		return -1;
	for (size_t i = 0; i < r->count; i++) {
		struct followed *f = r->groups[i];
		const struct group *g = active_find(active, f->name);
		const uint32_t ours = g != NULL ? g->high : 0;

		f->done = ours < f->low ? f->low - 1 : ours;
		if (f->exists && f->high - ours > behind)
			behind = f->high - ours;
	}
	r->record.behind = behind > SMALL_LAG ? behind : 0;
	return record_save(&r->record, r->site, err) == -1 ? -1 :
							     differ(r, active);
}

int
marks_follow(struct replica *r, struct error *err)
{
	uint64_t described = 0;
	struct slice line;
	int result = ask_for_groups(r, &described, err);
	const bool redescribed =
	    r->extended ? described != r->record.described : !r->greeted;

	while (result == 0 &&
	    (result = client_line(&r->client, UINT64_MAX, &line, err)) == 1)
		result = note_group(r, line, err);
	r->greeted = true;
	if (result == -1 || (r->settled && !redescribed))
		return result;
	if ((result = read_marks(r, err)) == -1 ||
	    (result == 0 && !redescribed))
		return result;
	if (edit_and_describe(r, err) == -1)
		return -1;
	r->record.described = described;
	/* A group that is made again starts where it once ended. */
	return read_marks(r, err) == -1 ? -1 : 0;
}

int
marks_raise(struct replica *r, struct error *err)
{
	const struct active *active = view_active(r->view, err);

	if (active == NULL ||
	    (differ(r, active) && edit_groups(r, slice_of(""), err) == -1))
		return -1;
	return read_marks(r, err) == -1 ? -1 : 0;
}
