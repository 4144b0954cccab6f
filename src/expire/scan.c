/* scan.c - deciding from history alone what is due, a round at a time. */
#include "scan.h"

#include <inttypes.h>

#include "news/base/progress.h"
#include "news/cli/program.h"
#include "news/format/queueline.h"
#include "news/history/history.h"
#include "news/store/removing.h"

/* Links in a round.  It bounds memory; each round rewrites its overviews. */
#define ROUND 600000

struct reading {
	struct scan *scan;
	struct round *round;
	struct lifetime shortest;
	bool full; /* the walk was ended for this, and not for an error */
};

/* The line being judged. */
struct line {
	struct slice text;
	uint64_t offset;
	struct histline entry;
	bool stays; /* the article does, in some group */
	bool early; /* it goes before its time, to make room */
};

/* Returns 1 if a live link's time is up, 0 or -1. */
static int
is_due(const struct scan *s, const struct line *line, struct link link,
    const struct rule **rule, struct error *err)
{
	const struct histline *h = &line->entry;

	if ((*rule = rules_find(s->rules, link.group, err)) == NULL)
		return -1;
	return line->early ||
	    lifetime_over(&(*rule)->lifetime, h->arrival, h->expires, s->now);
}

enum tenure {
	TENURE_ERROR = -1,
	TENURE_OVER, /* it has gone or is due, in all its groups */
	TENURE_LIMITED,
	TENURE_FOR_EVER
};

static enum tenure
tenure_of(const struct scan *s, const struct line *line, struct error *err)
{
	enum tenure tenure = TENURE_OVER;
	const struct rule *rule;
	struct histlink l;
	int due;

	for (struct slice rest = line->entry.links; histline_next(&rest, &l);) {
		if (l.state != LINK_LIVE)
			continue;
		if ((due = is_due(s, line, l.link, &rule, err)) == -1)
			return TENURE_ERROR;
		if (!due && rule->lifetime.usual == NEVER)
			return TENURE_FOR_EVER;
		if (!due)
			tenure = TENURE_LIMITED;
	}
	return tenure;
}

static int64_t
room_of(const struct scan *s, const struct histline *h)
{
	return (int64_t)store_room_for(s->site, h->size,
	    slice_count(h->links, ' ') + 1);
}

static int
measure_line(void *context, struct slice text, uint64_t offset,
    struct error *err)
{
	struct scan *s = context;
	struct line line = { .text = text, .offset = offset };
	const enum tenure tenure = histline_parse(text, &line.entry) ?
	    tenure_of(s, &line, err) :
	    TENURE_OVER;

	if (tenure > TENURE_OVER)
		s->excess += room_of(s, &line.entry);
	return tenure == TENURE_ERROR ? -1 : 0;
}

int
scan_measure(struct scan *s, struct error *err)
{
	const uint64_t most = s->site->conf.max_spool;

	s->excess = -(int64_t)most;
	return most > 0 ?
	    history_each(s->site, 0, s->length, measure_line, s, err) :
	    0;
}

void
scan_count_spared(struct scan *s, const struct round *round)
{
	const struct removal *due = &round->due;

	for (size_t i = 0; s->site->conf.max_spool > 0 && i < due->group_count;
	     i++)
		for (size_t k = 0; k < due->groups[i]->count; k++)
			if (due->groups[i]->links[k].spared)
				s->excess += (int64_t)store_room_for(s->site,
				    due->groups[i]->links[k].size, 1);
}

/* History is in the order of arrival, so the oldest go first. */
static int
make_room(struct scan *s, struct line *line, struct error *err)
{
	const enum tenure tenure = tenure_of(s, line, err);

	if ((line->early = tenure == TENURE_LIMITED))
		s->excess -= room_of(s, &line->entry);
	return tenure == TENURE_ERROR ? -1 : 0;
}

/*
 * See whether a cross-post is to lose only some of its links, and have the rest
 * made safe from that.  Returns 1, 0 if none may go now, or -1.
 */
static int
prepare_cross_post(struct scan *s, struct line *line, struct error *err)
{
	const struct histline *h = &line->entry;
	const struct rule *rule;
	struct histlink l;
	bool loses = false;
	int due;

	for (struct slice rest = h->links; histline_next(&rest, &l);) {
		if (l.state != LINK_LIVE)
			continue;
		if ((due = is_due(s, line, l.link, &rule, err)) == -1)
			return -1;
		loses |= due;
		line->stays |= !due;
	}
	/*
	 * C News, which noted no size, may have made symbolic links.  Detach
	 * those even if all are due, since any may yet be spared.
	 */
	if (!loses || s->store == NULL || (!line->stays && h->size > 0))
		return loses;
	for (struct slice rest = h->links; histline_next(&rest, &l);)
		if (l.state == LINK_LIVE &&
		    store_removing(s->store)->detach != NULL &&
		    store_removing(s->store)->detach(s->store, l.link, err) ==
			-1) {
			s->why_held = *err;
			s->held++;
			return 0;
		}
	return 1;
}

/* Add a live link to the round, if it is due.  Returns 1 if so, 0 or -1. */
static int
judge_link(const struct reading *r, const struct line *line, struct link link,
    struct error *err)
{
	const struct scan *s = r->scan;
	const struct histline *h = &line->entry;
	const size_t column = (size_t)(link.group.p - line->text.p);
	const int64_t age = s->now - h->arrival;
	const struct rule *rule;
	const int result = is_due(s, line, link, &rule, err);
	uint64_t size = h->size;
	struct due_link *due;
	struct stored stored;

	if (result != 1)
		return result;
	if (size == 0 && s->sizes != NULL &&
	    store_stat(s->sizes, link, &stored, err) == 0)
		size = stored.size;
	due = removal_add(&r->round->due, link, line->offset + column);
	due->urgent = line->early || age >= rule->lifetime.purge ||
	    age >= s->site->conf.spare_days.seconds;
	due->outlived = line->stays;
	due->size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
	due->column = (uint32_t)column;
	return 1;
}

static int
judge_links(const struct reading *r, const struct line *line, bool may_be_due,
    struct error *err)
{
	const struct histline *h = &line->entry;
	struct slice rest = h->links;
	size_t dead = 0, dying = 0, staying = 0;
	struct histlink l;

	for (size_t before = rest.len; histline_next(&rest, &l);
	     before = rest.len) {
		const size_t len = before - rest.len;
		int due = 0;

		if (l.state == LINK_LIVE && may_be_due)
			due = judge_link(r, line, l.link, err);
		if (due == -1)
			return -1;
		if (l.state != LINK_LIVE)
			dead += len;
		else if (due)
			dying += len;
		else
			staying += len;
	}
	/* With no link to stay, the whole line may go. */
	if (staying == 0 &&
	    histline_may_go(h, r->scan->forget_before, r->scan->now)) {
		if (dying > 0)
			dying = line->text.len - dead;
		else
			dead = line->text.len;
	}
	r->scan->dead += dead;
	r->round->dying += dying;
	return 0;
}

/* A line that a crash tore is no damage, and a dry run logs nothing. */
static void
report_garbled(const struct scan *s, struct slice text)
{
	program_warn("%s/%s:%" PRIu64
		     ": garbled line, kept; newscheck -r sets it aside",
	    s->site->ctl.path, HISTORY_FILE, s->lines);
	if (s->store != NULL && slice_ends(text, "\n") &&
	    !slice_ends(text, HISTORY_TORN))
		store_log_damage(s->site, "%s/%s:%" PRIu64 " is garbled",
		    s->site->ctl.path, HISTORY_FILE, s->lines);
}

static int
judge_line(void *context, struct slice text, uint64_t offset, struct error *err)
{
	struct reading *r = context;
	struct scan *s = r->scan;
	struct line line = { .text = text, .offset = offset };
	const struct histline *h = &line.entry;
	int may_be_due;

	s->offset = offset + text.len;
	if (++s->lines % 1024 == 0)
		progress_show("reading history", offset, s->length);
	if (!histline_parse(text, &line.entry)) {
		if (histline_is_replaced(text))
			s->dead += text.len;
		else if (s->garbled++ < MOST_COMPLAINTS)
			report_garbled(s, text);
		return 0;
	}
	if (s->excess > 0 && make_room(s, &line, err) == -1)
		return -1;
	/* Most lines, on most nights, need no more than this. */
	may_be_due = line.early ||
	    lifetime_over(&r->shortest, h->arrival, h->expires, s->now);
	if (!may_be_due && h->links.len > 0 &&
	    !slice_has(h->links, LINK_EXPIRED) &&
	    !slice_has(h->links, LINK_CANCELLED))
		return 0;
	if (may_be_due && slice_has(h->links, ' '))
		may_be_due = prepare_cross_post(s, &line, err);
	if (may_be_due == -1 || judge_links(r, &line, may_be_due, err) == -1)
		return -1;
	/* Whether more must go depends on what this round spares. */
	r->full =
	    r->round->due.count >= ROUND || (line.early && s->excess <= 0);
	return r->full ? -1 : 0;
}

int
scan_round(struct scan *s, struct round *round, struct error *err)
{
	struct reading r = { s, round, rules_shortest(s->rules), false };

	round->from = s->offset;
	if (history_each(s->site, s->offset, s->length, judge_line, &r, err) ==
		-1 &&
	    !r.full)
		return -1;
	round->to = s->offset;
	return round->due.count > 0;
}

void
round_free(struct round *round)
{
	removal_free(&round->due);
	*round = (struct round){ 0 };
}

static int
add_id(void *context, struct slice line, uint64_t offset, struct error *err)
{
	(void)offset;
	(void)err;
	buf_add(context, slice_cut(&line, '\t'));
	return 0;
}

void
scan_describe(struct buf *b, const struct site *site, struct slice group,
    const struct due_link *link)
{
	struct error ignored; /* the name alone will do */
	struct link_name n;

	buf_printf(b, "%s ",
	    link_name(&n, (struct link){ group, link->number }));
	(void)history_each(site, link->offset - link->column, link->offset,
	    add_id, b, &ignored);
}
