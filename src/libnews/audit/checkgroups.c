/* checkgroups.c - checking for strays, and each group's overview and marks. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "check.h"
#include "news/base/progress.h"
#include "news/base/stream.h"
#include "news/format/overline.h"
#include "news/format/queueline.h"
#include "news/history/takedowns.h"
#include "news/site/escapes.h"

/* C News wrote no Xref field, so its lines have one tab fewer than ours. */
#define FEWEST_TABS 7
#define TABS_BEFORE_ID 4

static bool
line_has_link(const struct histline *h, struct link link)
{
	struct slice rest = h->links;
	struct histlink l;

	while (histline_next(&rest, &l))
		if (histlink_is(&l, link))
			return true;
	return false;
}

/*
 * The size that a stray should have, or 0.  Its ID's line can tell only if both
 * come from one filing: a second would have another Xref, of another length.
 */
static uint64_t
proper_size(const struct header_read *s, const struct histline *h)
{
	struct slice xref = s->article.value[HEADER_XREF], word;
	struct link link;

	while ((word = slice_word(&xref)).len > 0)
		if (link_parse(word, ':', &link))
			return line_has_link(h, link) ? h->size : 0;
	return 0;
}

struct leftovers {
	struct inventory *inv;
	struct findings *findings;
	struct idset *ids;
	struct takedowns *taken_down;
	uint64_t seen, count;
};

static void
add_stray(struct inventory *inv, const struct held_group *group, struct held *h,
    struct slice id)
{
	h->state = HELD_STRAY;
	h->id_hash = inventory_hash(inv, id) & ID_HASH_MASK;
	inv->strays = mem_grow(inv->strays, inv->stray_count, &inv->stray_room,
	    sizeof *inv->strays);
	inv->strays[inv->stray_count++] =
	    (struct stray){ h->id_hash, group->index, h->number };
}

static int
judge_stray(const struct leftovers *l, struct held_group *group, struct held *h,
    const struct header_read *s, struct error *err)
{
	const struct link link = { group->name, h->number };
	const struct dir *arts = &l->inv->site->arts;
	struct histline line;
	const int known = idset_find(l->ids, s->id, &line, err);
	const uint64_t size = known == 1 ? proper_size(s, &line) : 0;
	const char *why = why_broken(s, size);
	struct link_name n;
	const char *name =
	    escape_name(l->inv->site, slice_of(link_name(&n, link)), &n).p;
	int listed;

	if (known == -1 ||
	    (listed = takedowns_has(l->taken_down, s->id, err)) == -1)
		return -1;
	if (why != NULL) {
		findings_add(l->findings, DAMAGE_BROKEN_FILE, arts, name, 0,
		    "the file %s", why);
		inventory_add_broken(l->inv, group, h, size, why);
	} else if ((known && histline_is_cancelled(&line)) || listed) {
		findings_add(l->findings, DAMAGE_CANCELLED_FILE, arts, name, 0,
		    "%s says that %.*s was cancelled",
		    known ? "history" : TAKEDOWNS_FILE, SLICE_ARGS(s->id));
		inventory_add_broken(l->inv, group, h, 0, "was cancelled");
	} else {
		why = "is not listed under this name in history";
		if (!known)
			why = "has no line in history";
		else if (line_has_link(&line, link))
			why = "is marked as expired in history";
		findings_add(l->findings, DAMAGE_STRAY_FILE, arts, name, 0,
		    "%.*s %s", SLICE_ARGS(s->id), why);
		add_stray(l->inv, group, h, s->id);
	}
	return 0;
}

static int
check_unseen(void *context, struct link link, struct error *err)
{
	struct leftovers *l = context;
	struct held_group *group = inventory_group(l->inv, link.group);
	struct held *h = held_find(group, link.number);
	struct header_read s;
	int result;

	if (h == NULL || h->state != HELD_UNSEEN)
		return 0;
	progress_show("checking strays", l->seen++, l->count);
	if ((result = inventory_read(l->inv, link, &s, err)) == 0 &&
	    (result = inventory_describe(l->inv, link, &s, h, err)) == 0)
		result = judge_stray(l, group, h, &s, err);
	return result == -1 ? -1 : findings_go_on(l->findings, err);
}

/* Any that are still unseen afterwards are not articles. */
static int
check_leftovers(struct leftovers *l, struct error *err)
{
	const struct inventory *inv = l->inv;
	struct takedowns taken_down = { 0 };
	int result;

	for (size_t i = 0; i < inv->group_count; i++)
		for (size_t k = 0; k < inv->groups[i]->count; k++)
			l->count +=
			    inv->groups[i]->held[k].state == HELD_UNSEEN;
	if (l->count == 0)
		return 0;
	l->taken_down = &taken_down;
	result = takedowns_update(&taken_down, inv->site, NULL, err);
	if (result == 0)
		result = store_each_link(inv->store, check_unseen, l, err);
	takedowns_free(&taken_down);
	l->taken_down = NULL;
	return result;
}

/* How far the reading of an overview has come. */
struct reading {
	const struct inventory *inv;
	struct findings *findings;
	struct held_group *group;
	const char *name;
	uint64_t line;
	uint32_t last;
	bool *listed; /* for each article */
};

/* Read a line's number and ID.  False if it is not a whole line. */
static bool
parse_overline(struct slice line, uint32_t *number, struct slice *id)
{
	if (!slice_ends(line, "\n") || slice_has(line, '\0') ||
	    slice_count(line, '\t') < FEWEST_TABS ||
	    !overline_number(line, number))
		return false;
	for (int i = 0; i <= TABS_BEFORE_ID; i++)
		*id = slice_cut(&line, '\t');
	return true;
}

/*
 * Its line ends in a copy of the Lines header, or in an xref in lower case.  Of
 * such a line only the ID is judged.
 */
static bool
is_from_c_news(struct slice fields)
{
	const size_t tabs = slice_count(fields, '\t');

	for (size_t i = 0; i < tabs; i++)
		(void)slice_cut(&fields, '\t');
	return tabs == FEWEST_TABS ? !slice_has(fields, ':') :
				     slice_starts(fields, "xref: ");
}

/* What is wrong with the line for an article, or NULL. */
static const char *
overline_fault(struct reading *r, uint32_t number, struct slice id,
    struct slice fields)
{
	const struct held *h = held_find(r->group, number);
	const uint32_t last = r->last;
	bool *listed;

	if (h == NULL || h->state == HELD_ABSENT)
		return "is listed, but has no file";
	listed = &r->listed[h - r->group->held];
	if (*listed)
		return "is listed twice";
	*listed = true;
	r->last = number;
	if (number < last)
		return "is out of order";
	if (held_stays(h) && !h->nameless &&
	    h->id_hash != inventory_hash(r->inv, slice_trim(id)))
		return "is listed with another article's Message-ID";
	if ((h->state == HELD_WHOLE || h->state == HELD_STRAY) &&
	    h->fields_hash != 0 && !is_from_c_news(fields) &&
	    h->fields_hash != inventory_hash_fields(r->inv, fields))
		return "is not as its line describes it";
	return NULL;
}

static void
note_overview(struct reading *r, uint32_t number, const char *fault)
{
	r->group->stale = true;
	findings_add(r->findings, DAMAGE_OVERVIEW, &r->inv->site->arts, r->name,
	    r->line, "article %" PRIu32 " %s", number, fault);
}

static int
check_overline(void *context, struct slice line, struct error *err)
{
	struct reading *r = context;
	const char *fault;
	struct slice id;
	uint32_t number;

	r->line++;
	if (line.len == 0)
		return 0;
	if (!parse_overline(line, &number, &id)) {
		r->group->stale = true;
		findings_add(r->findings, DAMAGE_OVERVIEW, &r->inv->site->arts,
		    r->name, r->line, "the line is torn or garbled");
	} else if (!inventory_passes_over(r->inv, r->group, number) &&
	    (fault = overline_fault(r, number, id,
		 slice_from(line, slice_find(line, '\t')))) != NULL) {
		note_overview(r, number, fault);
	}
	return findings_go_on(r->findings, err);
}

static int
check_overview(const struct inventory *inv, struct findings *f,
    struct held_group *s, struct error *err)
{
	struct reading r = { .inv = inv,
		.findings = f,
		.group = s,
		.listed = mem_alloc(s->count + 1, sizeof *r.listed) };
	struct buf name = { 0 };
	int result;

	inv->repairing->overview_name(inv->store, s->name, &name);
	r.name = buf_string(&name);
	result = inv->repairing->each_overline(inv->store, s->name,
	    check_overline, &r, err);
	r.line = 0;
	for (size_t i = 0; i < s->count && result != -1; i++) {
		const struct held *h = &s->held[i];

		if (!r.listed[i] && held_stays(h) && !h->nameless)
			note_overview(&r, h->number, "is not listed");
	}
	free(r.listed);
	buf_free(&name);
	return result == -1 ? -1 : 0;
}

static void
count_held(struct held_group *s, struct audit_tally *tally)
{
	for (struct held *h = s->held; s->count > 0 && h < s->held + s->count;
	     h++) {
		if (h->state == HELD_UNSEEN) {
			h->state = HELD_ABSENT;
			continue;
		}
		tally->files++;
		if (h->number > s->top)
			s->top = h->number;
	}
}

static void
check_marks(const struct inventory *inv, struct findings *f,
    const struct active *active)
{
	const struct dir *ctl = &inv->site->ctl;
	const struct group *g;
	size_t cursor = 0;

	while ((g = active_next(active, &cursor)) != NULL) {
		const struct held_group *s = table_get(&inv->by_name, g->name);
		const uint32_t high =
		    s != NULL && s->top > g->high ? s->top : g->high;
		const uint32_t low = held_low(s, high);

		if (high > g->high)
			findings_add(f, DAMAGE_HIGH_MARK, ctl, "active", 0,
			    "the high mark of %.*s is %" PRIu32 ", but %" PRIu32
			    " is in use",
			    SLICE_ARGS(g->name), g->high, high);
		if (g->low > low)
			findings_add(f, DAMAGE_LOW_MARK, ctl, "active", 0,
			    "the low mark of %.*s is %" PRIu32
			    ", which hides article %" PRIu32,
			    SLICE_ARGS(g->name), g->low, low);
	}
}

int
check_groups(struct inventory *inv, struct findings *f, struct idset *ids,
    const struct active *active, struct error *err)
{
	if (check_leftovers(&(struct leftovers){ .inv = inv,
				.findings = f,
				.ids = ids },
		err) == -1)
		return -1;
	for (size_t i = 0; i < inv->group_count; i++) {
		progress_show("checking groups", i, inv->group_count);
		count_held(inv->groups[i], &f->tally);
		if (check_overview(inv, f, inv->groups[i], err) == -1)
			return -1;
	}
	check_marks(inv, f, active);
	return 0;
}
