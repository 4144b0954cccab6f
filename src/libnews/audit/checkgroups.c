/* auditgroup.c - checking a group's stray files, its overview and its marks. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "auditing.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/format/overline.h"
#include "news/store/files/overview.h"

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
proper_size(const struct sighting *s, const struct histline *h)
{
	struct slice xref = s->article.value[HEADER_XREF], word;
	struct link link;

	while ((word = slice_word(&xref)).len > 0)
		if (link_parse(word, ':', &link))
			return line_has_link(h, link) ? h->size : 0;
	return 0;
}

static void
add_stray(struct audit *a, size_t shelf, struct holding *h, struct slice id)
{
	h->state = HOLDING_STRAY;
	h->print = audit_print(a, id) & PRINT_MASK;
	a->strays = mem_grow(a->strays, a->stray_count, &a->stray_room,
	    sizeof *a->strays);
	a->strays[a->stray_count++] =
	    (struct stray){ h->print, (uint32_t)shelf, h->number };
}

static int
judge_stray(struct audit *a, size_t shelf, struct holding *h,
    const struct sighting *s, struct error *err)
{
	struct shelf *group = a->shelves[shelf];
	const struct link link = { group->name, h->number };
	const struct dir *arts = &a->site->arts;
	struct histline line;
	const int known = idset_find(&a->ids, s->id, &line, err);
	const uint64_t size = known == 1 ? proper_size(s, &line) : 0;
	const char *ruin = sighting_ruin(s, size);
	struct spool_name n;
	const char *name = spool_name(&n, link);

	if (known == -1)
		return -1;
	if (ruin != NULL) {
		audit_note(a, DAMAGE_RUINED_FILE, arts, name, 0, "the file %s",
		    ruin);
		audit_add_ruin(a, group, h, size, ruin);
	} else if (known && line_is_cancelled(&line)) {
		audit_note(a, DAMAGE_CANCELLED_FILE, arts, name, 0,
		    "history says that %.*s was cancelled", SLICE_ARGS(s->id));
		audit_add_ruin(a, group, h, 0, "was cancelled");
	} else {
		const char *why = "is not listed under this name in history";

		if (!known)
			why = "has no line in history";
		else if (line_has_link(&line, link))
			why = "is marked as expired in history";
		audit_note(a, DAMAGE_STRAY_FILE, arts, name, 0, "%.*s %s",
		    SLICE_ARGS(s->id), why);
		add_stray(a, shelf, h, s->id);
	}
	return 0;
}

static int
check_unseen(struct audit *a, size_t shelf, struct holding *h,
    struct error *err)
{
	struct sighting s;
	int result = audit_read(a,
	    (struct link){ a->shelves[shelf]->name, h->number }, &s, err);

	if (result == FILE_ABSENT)
		h->state = HOLDING_ABSENT;
	else if (result == 0)
		result = judge_stray(a, shelf, h, &s, err);
	return result == -1 ? -1 : stop_check(err);
}

/* How far the reading of an overview has come. */
struct reading {
	struct audit *audit;
	struct shelf *shelf;
	const char *name;
	uint64_t line;
	uint32_t last;
	bool *listed; /* for each holding */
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

/* What is wrong with the line for an article, or NULL. */
static const char *
overline_fault(struct reading *r, uint32_t number, struct slice id)
{
	const struct holding *h = shelf_find(r->shelf, number);
	const uint32_t last = r->last;
	bool *listed;

	if (h == NULL || h->state == HOLDING_ABSENT)
		return "is listed, but has no file";
	listed = &r->listed[h - r->shelf->holdings];
	if (*listed)
		return "is listed twice";
	*listed = true;
	r->last = number;
	if (number < last)
		return "is out of order";
	if (holding_stays(h) && !h->nameless &&
	    h->print != audit_print(r->audit, slice_trim(id)))
		return "is listed with another article's Message-ID";
	return NULL;
}

static void
note_overview(struct reading *r, uint32_t number, const char *fault)
{
	r->shelf->stale = true;
	audit_note(r->audit, DAMAGE_OVERVIEW, &r->audit->site->arts, r->name,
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
	if (!parse_overline(line, &number, &id)) {
		r->shelf->stale = true;
		audit_note(r->audit, DAMAGE_OVERVIEW, &r->audit->site->arts,
		    r->name, r->line, "the line is torn or garbled");
	} else if ((fault = overline_fault(r, number, id)) != NULL) {
		note_overview(r, number, fault);
	}
	return stop_check(err);
}

static int
check_overview(struct audit *a, struct shelf *s, struct error *err)
{
	struct spool_name n;
	struct reading r = { .audit = a,
		.shelf = s,
		.name = overview_name(&n, s->name),
		.listed = mem_alloc(s->count + 1, sizeof *r.listed) };
	int result =
	    file_each_line(&a->site->arts, r.name, check_overline, &r, err);

	/* History may name a group that could have no directory. */
	if (result == -1 && err->cause == ENAMETOOLONG)
		result = FILE_ABSENT;
	r.line = 0;
	for (size_t i = 0; i < s->count && result != -1; i++) {
		const struct holding *h = &s->holdings[i];

		if (!r.listed[i] && holding_stays(h) && !h->nameless)
			note_overview(&r, h->number, "is not listed");
	}
	free(r.listed);
	return result == -1 ? -1 : 0;
}

int
audit_group(struct audit *a, size_t shelf, struct error *err)
{
	struct shelf *s = a->shelves[shelf];

	for (size_t i = 0; i < s->count; i++) {
		struct holding *h = &s->holdings[i];

		progress_show("checking groups", shelf, a->shelf_count);
		if (h->state == HOLDING_UNSEEN &&
		    check_unseen(a, shelf, h, err) == -1)
			return -1;
		if (h->state == HOLDING_ABSENT)
			continue;
		a->tally.files++;
		if (h->number > s->top)
			s->top = h->number;
	}
	return check_overview(a, s, err);
}

void
audit_marks(struct audit *a)
{
	const struct dir *ctl = &a->site->ctl;
	const struct group *g;
	size_t cursor = 0;

	while ((g = active_next(a->active, &cursor)) != NULL) {
		const struct shelf *s = table_get(&a->by_name, g->name);
		const uint32_t high =
		    s != NULL && s->top > g->high ? s->top : g->high;
		const uint32_t low = shelf_low(s, high);

		if (high > g->high)
			audit_note(a, DAMAGE_HIGH_MARK, ctl, "active", 0,
			    "the high mark of %.*s is %" PRIu32 ", but %" PRIu32
			    " is in use",
			    SLICE_ARGS(g->name), g->high, high);
		if (g->low > low)
			audit_note(a, DAMAGE_LOW_MARK, ctl, "active", 0,
			    "the low mark of %.*s is %" PRIu32
			    ", which hides article %" PRIu32,
			    SLICE_ARGS(g->name), g->low, low);
	}
}
