/* scan.c - deciding from history alone what is due. */
#include <inttypes.h>

#include "expire.h"
#include "news/base/progress.h"
#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/format/date.h"
#include "news/history/history.h"
#include "news/store/store.h"

/* Links in a round.  It bounds memory; each round rewrites its overviews. */
#define ROUND 600000
/* How many lines or groups are complained of by name. */
#define MOST_COMPLAINTS 10

struct scan {
	struct expiry *e;
	struct lifetime shortest; /* no rule removes sooner */
	uint64_t line, garbled, uncovered;
	uint64_t dying; /* bytes that this round's links would add to e->dead */
};

/* Stands in the table for a group that no rule covers. */
static const struct rule no_rule = { .lifetime = { NEVER, NEVER, NEVER } };

const struct rule *
rule_of(const struct expiry *e, struct slice group)
{
	return table_get(&e->rules_by_group, group);
}

static const struct rule *
find_rule(struct scan *s, struct slice group, struct error *err)
{
	struct expiry *e = s->e;
	const struct rule *rule = rule_of(e, group);

	const struct group *g;

	if (rule != NULL)
		return rule;
	if (e->active == NULL &&
	    (e->active = active_load(&e->site.ctl, err)) == NULL)
		return NULL;
	g = active_find(e->active, group);
	rule = explist_rule(&e->rules, group,
	    g != NULL && g->flag == GROUP_MODERATED);
	if (rule == NULL && s->uncovered++ < MOST_COMPLAINTS)
		program_warn(
		    "%s: no rule covers %.*s, so it is kept; end the file with one for `all'",
		    e->rules_path, SLICE_ARGS(group));
	if (rule == NULL)
		rule = &no_rule;
	(void)table_add(&e->rules_by_group, arena_copy(&e->arena, group),
	    (void *)rule);
	return rule;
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
describe(struct buf *b, const struct expiry *e, const struct due_group *g,
    const struct due_link *v)
{
	struct error ignored; /* the name alone will do */
	struct link_name n;

	buf_printf(b, "%s ",
	    link_name(&n, (struct link){ g->name, v->number }));
	(void)history_each(&e->site, v->offset - v->column, v->offset, add_id,
	    b, &ignored);
}

bool
forgettable(const struct expiry *e, int64_t arrival)
{
	/* A day more than the cutoff: it may have been dated a day ahead. */
	return e->rules.cutoff != NEVER &&
	    e->now - arrival > e->rules.cutoff + DAY;
}

static void
list_due(const struct expiry *e)
{
	struct buf line = { 0 };

	for (size_t i = 0; i < e->due.group_count; i++) {
		const struct due_group *g = e->due.groups[i];
		const char *archive = archive_of(e, rule_of(e, g->name));

		for (size_t k = 0; k < g->count; k++) {
			if (g->links[k].spared)
				continue;
			line.len = 0;
			describe(&line, e, g, &g->links[k]);
			if (archive != NULL)
				buf_printf(&line, " (archived in %s)", archive);
			program_print("remove %s", buf_string(&line));
		}
	}
	buf_free(&line);
}

/* Add what has gone to each rule's tally, and return how many links that is. */
static uint64_t
count_removed(struct expiry *e)
{
	uint64_t removed = 0;

	for (size_t i = 0; i < e->due.group_count; i++) {
		const struct due_group *g = e->due.groups[i];
		struct rule_tally *tally =
		    &e->tallies[rule_of(e, g->name) - e->rules.rules];

		for (size_t k = 0; k < g->count; k++)
			if (!g->links[k].spared) {
				tally->links++;
				tally->bytes += g->links[k].size;
				removed++;
			}
	}
	return removed;
}

static void
finish_round(struct scan *s)
{
	struct expiry *e = s->e;
	struct error err;
	bool losing;

	if (e->due.count == 0)
		return;
	losing = spare_queued(e);
	if (!e->dry_run)
		archive_due(e);
	if (losing)
		tell_losses(e);
	/* After trouble, go on: the next round may free the space we lacked. */
	if (e->dry_run)
		list_due(e);
	else if (removal_run(&e->due, e->lock, LINK_EXPIRED, &err) == -1)
		e->status = program_report(&e->site, &err);
	e->dead += s->dying * count_removed(e) / e->due.count;
	s->dying = 0;
	removal_free(&e->due);
}

/* The line being judged. */
struct line {
	struct slice text;
	uint64_t offset;
	struct histline entry;
};

/* Add a live link to the round, if it is due.  Returns 1 if so, 0 or -1. */
static int
judge_link(struct scan *s, const struct line *line, struct link link,
    struct error *err)
{
	const struct histline *h = &line->entry;
	const size_t column = (size_t)(link.group.p - line->text.p);
	struct expiry *e = s->e;
	const int64_t age = e->now - h->arrival;
	const struct rule *rule = find_rule(s, link.group, err);
	uint64_t size = h->size;
	struct due_link *v;
	struct stored stored;

	if (rule == NULL)
		return -1;
	if (!lifetime_over(&rule->lifetime, h->arrival, h->expires, e->now))
		return 0;
	if (size == 0 && e->verbose &&
	    store_stat(e->store, link, &stored, err) == 0)
		size = stored.size;
	v = removal_add(&e->due, link, line->offset + column);
	v->urgent = age >= rule->lifetime.purge || age >= e->site.conf.spare;
	v->size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
	v->column = (uint32_t)column;
	return 1;
}

static int
judge_links(struct scan *s, const struct line *line, bool may_be_due,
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
			due = judge_link(s, line, l.link, err);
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
	if (staying == 0 && forgettable(s->e, h->arrival)) {
		if (dying > 0)
			dying = line->text.len - dead;
		else
			dead = line->text.len;
	}
	s->e->dead += dead;
	s->dying += dying;
	return 0;
}

static int
judge_line(void *context, struct slice text, uint64_t offset, struct error *err)
{
	struct scan *s = context;
	struct line line = { .text = text, .offset = offset };
	const struct histline *h = &line.entry;
	bool may_be_due;

	if (++s->line % 1024 == 0)
		progress_show("reading history", offset, s->e->length);
	if (!histline_parse(text, &line.entry)) {
		if (s->garbled++ < MOST_COMPLAINTS)
			program_warn(
			    "%s/%s:%" PRIu64
			    ": garbled line, kept; newscheck -r sets it aside",
			    s->e->site.ctl.path, HISTORY_FILE, s->line);
		return 0;
	}
	/* Most lines, on most nights, need no more than this. */
	may_be_due =
	    lifetime_over(&s->shortest, h->arrival, h->expires, s->e->now);
	if (!may_be_due && h->links.len > 0 &&
	    !slice_has(h->links, LINK_EXPIRED) &&
	    !slice_has(h->links, LINK_CANCELLED))
		return 0;
	if (judge_links(s, &line, may_be_due, err) == -1)
		return -1;
	if (s->e->due.count >= ROUND)
		finish_round(s);
	return 0;
}

static int64_t
least(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

int
scan(struct expiry *e, struct error *err)
{
	struct scan s = { .e = e, .shortest = no_rule.lifetime };

	for (size_t i = 0; i < e->rules.count; i++) {
		const struct lifetime *life = &e->rules.rules[i].lifetime;

		s.shortest =
		    (struct lifetime){ least(s.shortest.retain, life->retain),
			    least(s.shortest.usual, life->usual),
			    least(s.shortest.purge, life->purge) };
	}
	if (turn_settled_history(e->lock, &e->length, err) == -1 ||
	    history_each(&e->site, 0, e->length, judge_line, &s, err) == -1)
		return -1;
	finish_round(&s);
	if (s.garbled > MOST_COMPLAINTS)
		program_warn("%" PRIu64 " garbled lines in all", s.garbled);
	if (s.uncovered > MOST_COMPLAINTS)
		program_warn("%" PRIu64 " groups in all that no rule covers",
		    s.uncovered);
	return 0;
}
