/* relay.c - taking articles in, a turn and a commit at a time. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "filing.h"
#include "news/base/os.h"
#include "news/commit/committer.h"
#include "news/commit/turn.h"
#include "news/config/explist.h"
#include "news/feed/commands.h"
#include "news/format/path.h"
#include "news/history/history.h"
#include "news/removal/oldlists.h"
#include "news/rules/copies.h"
#include "news/rules/held.h"
#include "news/site/clock.h"

/* A commit ends when the lines that it holds, and active's, come to this. */
#define COMMIT_MEMORY_MOST (15 * MIB)
/* But however large active is, a commit has this much. */
#define COMMIT_MEMORY_LEAST (2 * MIB)
/*
 * NNCP knows a sender only by an ID of this length, which tells people nothing.
 */
#define NNCP_ID_LENGTH 52
/* A server looks this often for work that others have left. */
#define FOLLOW_UP_MILLIS 2000

struct relay {
	const struct site *site;
	struct sys sys;
	struct ruleset rules;
	struct copies *copies;	 /* NULL unless a rule counts them */
	struct barrier *holding; /* NULL until this commit holds an article */
	struct refusals refusals;
	bool lists_moved; /* by oldlists_move() */
	struct cancelwait *waiting;
	struct log log;
	uint64_t renumbered, turns;
	bool committed; /* the last commit got past its commit point */
	uint64_t history_scanned; /* by scan_for_live_news() */

	int64_t cutoff; /* by explist */
	/* The latest date from outside in this turn, if the clock is in doubt.
	 */
	int64_t latest, doubt;

	time_t clock_read;

	struct committer *committer; /* NULL unless we stay */
	bool left_work;		     /* a commit has, for relay_follow_up() */
	uint64_t followed_up;	     /* when, by os_millis() */

	struct turn *turn; /* NULL between turns */
	struct criteria criteria;
	struct judgement judgement;
	struct filer filer;
};

struct relay *
relay_open(const struct site *site, struct relay_options options,
    struct error *err)
{
	struct relay *r = mem_alloc(1, sizeof *r);

	r->site = site;
	r->criteria.options = options;
	if (sys_load(&r->sys, site, err) == -1 ||
	    explist_cutoff(site, &r->cutoff, err) == -1 ||
	    (!options.import && !options.replica && !options.moderator &&
		ruleset_load(&r->rules, site, err) == -1)) {
		relay_close(r);
		return NULL;
	}
	r->committer = options.stays ? committer_new(site) : NULL;
	if (r->rules.counts_copies)
		r->copies = copies_new(&site->ctl);
	r->criteria.router = router_new(&r->sys);
	if (options.source != NULL)
		router_leave_out(r->criteria.router, slice_of(options.source));
	r->criteria.index = r->refusals.index = index_new(site);
	r->criteria.refusals = &r->refusals;
	r->criteria.waiting = r->waiting = cancelwait_new(site);
	r->filer = (struct filer){ .site = site,
		.router = r->criteria.router,
		.log = &r->log,
		.source = options.source,
		.import = options.import || options.replica,
		.exact = options.replica,
		.restore = options.restore };
	return r;
}

struct ruleset *
relay_rules(struct relay *r)
{
	return &r->rules;
}

/* End the turn, undoing the commit unless it finished.  Returns result. */
static int
end_turn(struct relay *r, int result)
{
	commit_free(r->criteria.commit);
	groupedit_close(r->judgement.new_groups);
	copies_forget(r->copies);
	if (r->holding != NULL)
		barrier_free(r->holding);
	r->holding = NULL;
	r->criteria.commit = NULL;
	r->judgement.new_groups = NULL;
	if (result == -1)
		r->log.lines.len = 0;
	if (result == -1 && r->committer != NULL)
		committer_cool(r->committer);
	turn_end(r->turn);
	r->turn = NULL;
	r->turns++;
	return result;
}

void
relay_abandon(struct relay *r)
{
	(void)end_turn(r, -1);
}

void
relay_close(struct relay *r)
{
	if (r == NULL)
		return;
	relay_abandon(r);
	committer_free(r->committer);
	router_free(r->criteria.router);
	sys_free(&r->sys);
	ruleset_free(&r->rules);
	copies_free(r->copies);
	index_free(r->criteria.index);
	refusals_free(&r->refusals);
	cancelwait_free(r->waiting);
	log_free(&r->log);
	free(r->judgement.places);
	buf_free(&r->judgement.only);
	filer_free(&r->filer);
	free(r);
}

static int
note_live_news(void *context, struct slice line, uint64_t offset,
    struct error *err)
{
	struct relay *r = context;
	struct histline h;

	(void)offset;
	(void)err;
	r->criteria.had_live_news |= histline_parse(line, &h) ?
	    !slice_is(h.note, NOTE_IMPORTED) :
	    !histline_is_replaced(line);
	return 0;
}

/* Has the site had anything but imports?  Reads what history has gained. */
static int
scan_for_live_news(struct relay *r, struct error *err)
{
	uint64_t from = r->history_scanned;

	/* Once IDs have been dropped, history no longer shows what came. */
	r->criteria.had_live_news |= r->criteria.reach != INT64_MIN;
	if (r->criteria.had_live_news)
		return 0;
	if (history_length(r->site, &r->history_scanned, err) == -1)
		return -1;
	if (from > r->history_scanned) /* it has been compacted */
		from = 0;
	return history_each(r->site, from, r->history_scanned, note_live_news,
	    r, err);
}

static int
read_clock(struct relay *r, struct error *err)
{
	const time_t now = time(NULL);

	r->latest = 0;
	if (now == r->clock_read && r->doubt == 0)
		return 0;
	if (clock_accept(r->site, err) == -1 ||
	    clock_doubt(r->site, &r->doubt, err) == -1)
		return -1;
	r->criteria.cutoff = r->cutoff == NEVER ? NEVER : r->cutoff + r->doubt;
	r->clock_read = now;
	return 0;
}

/* Read what only another kind of turn can have changed. */
static int
read_removals(struct relay *r, struct error *err)
{
	if (r->committer != NULL && committer_is_warm(r->committer))
		return 0;
	if (history_reach(r->site, &r->criteria.reach, err) == -1)
		return -1;
	return cancelwait_update(r->waiting, err);
}

static int
begin_turn(struct relay *r, struct error *err)
{
	struct criteria *c = &r->criteria;

	if (conf_is_replica(&r->site->conf) && !c->options.replica) {
		error_set(err, ERROR_SYSTEM,
		    "this site is a replica, and takes news only from %s; give it there, or promote this site with nntppull -P",
		    r->site->conf.primary);
		return end_turn(r, -1);
	}
	if (!r->lists_moved && oldlists_move(r->site, err) == -1)
		return end_turn(r, -1);
	r->lists_moved = true;
	c->turn = r->turn = r->committer != NULL ?
	    committer_turn(r->committer, err) :
	    turn_begin_filing(r->site, err);
	if (r->turn == NULL || read_removals(r, err) == -1 ||
	    read_clock(r, err) == -1 ||
	    (c->active = turn_active(r->turn, err)) == NULL ||
	    index_update(c->index, r->turn, err) == -1 ||
	    refusals_update(&r->refusals, r->site, r->turn, err) == -1 ||
	    (c->options.keep_numbers && scan_for_live_news(r, err) == -1) ||
	    (c->commit = commit_begin(r->turn, c->options.keep_numbers, err)) ==
		NULL)
		return end_turn(r, -1);
	return 0;
}

/* The neighbour that an article came from, for the log.  a may be NULL. */
static struct slice
neighbour(const struct article *a, const struct origin *origin)
{
	struct slice path, site;

	if (origin->sender != NULL && strlen(origin->sender) != NNCP_ID_LENGTH)
		return slice_of(origin->sender);
	if (a == NULL || (path = a->value[HEADER_PATH]).len == 0)
		return slice_of("?");
	return path_next(&path, &site) ? site : slice_of("(local)");
}

int
relay_is_taken_down(struct relay *r, struct slice id, struct error *err)
{
	struct takedowns *t = &r->refusals.taken_down;

	if (takedowns_update(t, r->site, r->turn, err) == -1)
		return -1;
	return takedowns_has(t, id, err);
}

void
relay_refuse(struct relay *r, const struct article *a,
    const struct origin *origin, const char *reason)
{
	log_add(&r->log, neighbour(a, origin), LOG_REFUSED,
	    a->value[HEADER_MESSAGE_ID], slice_of(reason));
}

void
relay_note_damage(struct relay *r, const struct origin *origin,
    const char *what)
{
	log_add(&r->log, neighbour(NULL, origin), LOG_BAD_INPUT, slice_of(""),
	    slice_of(what));
}

/* A date that our own clock gave is no proof that the clock is right. */
static bool
was_dated_elsewhere(const struct relay *r, const struct article *a)
{
	struct slice path = a->value[HEADER_PATH], site;

	return path_next(&path, &site) &&
	    !slice_is(article_injector(a->head), r->site->name);
}

static void
accept_article(struct relay *r, const struct article *a,
    const struct origin *origin, enum verdict verdict)
{
	const struct slice from = neighbour(a, origin);
	struct buf text = { 0 };

	if (r->doubt > 0 && a->date > r->latest &&
	    !r->criteria.options.import && was_dated_elsewhere(r, a))
		r->latest = a->date;
	r->left_work |= a->value[HEADER_CONTROL].len > 0 ||
	    a->value[HEADER_SUPERSEDES].len > 0;
	r->filer.active = r->criteria.active;
	file_article(&r->filer, r->criteria.commit, a, &r->judgement, from);
	if (verdict != VERDICT_JUNKED)
		return;
	buf_printf(&text, "junked due to groups `%.*s'",
	    SLICE_ARGS(slice_head(a->value[HEADER_NEWSGROUPS], 200)));
	log_add(&r->log, from, LOG_JUNKED, a->value[HEADER_MESSAGE_ID],
	    buf_slice(&text));
	buf_free(&text);
}

/* Only to what would be filed, so that a duplicate is not counted as a copy. */
static int
apply_rules(struct relay *r, const struct article *a, const struct finding *f,
    struct error *err)
{
	struct judgement *j = &r->judgement;
	const struct rule_line *line;
	int copies = 0;

	if (r->rules.count == 0 || f == NULL || !verdict_takes(j->verdict))
		return 0;
	if (f->body != 0 &&
	    (copies = copies_add(r->copies, f->body, time(NULL), err)) == -1)
		return -1;
	if ((line = ruleset_decide(f, a, (uint64_t)copies)) == NULL)
		return 0;
	j->verdict =
	    line->action == RULE_HOLD ? VERDICT_HELD : VERDICT_UNWANTED;
	/* A newsreader sends a post that has been mended under the same ID. */
	if (j->verdict == VERDICT_HELD || !(j->local || f->has_poster))
		j->note = NOTE_REFUSED;
	error_set(err, ERROR_DATA, "%s", line->reason);
	return 0;
}

static struct slice
or_empty(const char *string)
{
	return slice_of(string != NULL ? string : "");
}

/* err has the reason. */
static int
hold_article(struct relay *r, const struct article *a,
    const struct origin *origin, struct error *err)
{
	const struct slice id = a->value[HEADER_MESSAGE_ID];
	const struct error reason = *err;

	if (r->holding == NULL)
		r->holding = site_barrier(r->site);
	log_add(&r->log, neighbour(a, origin), LOG_HELD, id,
	    slice_of(reason.text));
	return held_add(r->turn, id,
	    &(struct held){ .text = a->text,
		.reason = slice_of(reason.text),
		.sender = or_empty(origin->sender),
		.source = or_empty(r->criteria.options.source),
		.groups = origin->groups,
		.time = time(NULL),
		.awaits_approval = origin->awaits_approval },
	    r->holding, err);
}

static bool
commit_is_full(const struct relay *r)
{
	size_t weight = r->log.lines.len;

	if (r->turn == NULL)
		return weight > COMMIT_MEMORY_MOST;
	weight += commit_weight(r->criteria.commit);
	return weight > COMMIT_MEMORY_LEAST &&
	    weight + active_weight(r->criteria.active) > COMMIT_MEMORY_MOST;
}

int
relay_offer(struct relay *r, const struct article *a,
    const struct finding *finding, const struct origin *origin,
    enum verdict *verdict, struct error *err)
{
	if ((commit_is_full(r) && relay_commit(r, err) == -1) ||
	    (r->turn == NULL && begin_turn(r, err) == -1))
		return -1;
	if (judge(&r->criteria, a, origin, &r->judgement, err) == -1 ||
	    apply_rules(r, a, finding, err) == -1)
		return end_turn(r, -1);
	*verdict = r->judgement.verdict;
	r->renumbered += r->judgement.renumbered;
	if (*verdict == VERDICT_FILED || *verdict == VERDICT_JUNKED) {
		accept_article(r, a, origin, *verdict);
		return 0;
	}
	/* An import may be run again, once sys or active has been mended. */
	if (r->judgement.note != NULL && !r->criteria.options.import)
		commit_remember(r->criteria.commit,
		    &(struct histline){ .id = a->value[HEADER_MESSAGE_ID],
			.arrival = time(NULL),
			.note = slice_of(r->judgement.note) });
	if (*verdict != VERDICT_HELD)
		relay_refuse(r, a, origin, err->text);
	else if (hold_article(r, a, origin, err) == -1)
		return end_turn(r, -1);
	return 0;
}

/* Groups are not undone with the commit, and must be there before it. */
static int
save_groups(struct relay *r, struct error *err)
{
	if (r->judgement.new_groups != NULL &&
	    groupedit_save(r->judgement.new_groups, err) == -1)
		return -1;
	groupedit_close(r->judgement.new_groups);
	r->judgement.new_groups = NULL;
	return 0;
}

int
relay_start_write(struct relay *r, struct error *err)
{
	if (r->turn == NULL || commit_is_full(r))
		return relay_commit(r, err);
	if (save_groups(r, err) == -1 ||
	    commit_write(r->criteria.commit, err) == -1)
		return end_turn(r, -1);
	return 0;
}

int
relay_commit(struct relay *r, struct error *err)
{
	r->committed = r->turn == NULL;
	if (r->turn == NULL)
		return log_flush(&r->log, r->site, err);
	/*
	 * The log follows the commit, so that it never tells of what was
	 * undone.
	 */
	if (save_groups(r, err) == -1 ||
	    (r->holding != NULL && barrier_wait(r->holding, err) == -1) ||
	    commit_finish(r->criteria.commit, err) == -1)
		return end_turn(r, -1);
	r->committed = true;
	clock_bear_out(r->site, r->latest);
	/* One who stays brings the index up to date in its next turn. */
	if (log_flush(&r->log, r->site, err) == -1 ||
	    copies_save(r->copies, err) == -1 ||
	    (r->committer == NULL &&
		index_update(r->criteria.index, r->turn, err) == -1))
		return end_turn(r, -1);
	return end_turn(r, 0);
}

bool
relay_committed(const struct relay *r)
{
	return r->committed;
}

void
relay_follow_up(struct relay *r,
    int (*report)(const struct site *site, const struct error *err))
{
	struct error err;

	if (r->committer == NULL || r->left_work || r->followed_up == 0 ||
	    os_millis() - r->followed_up > FOLLOW_UP_MILLIS) {
		r->left_work = false;
		r->followed_up = os_millis();
		if (cancel_try_settle(r->site, &err) == -1)
			(void)report(r->site, &err);
	}
	for (size_t i = 0; i < r->sys.count; i++)
		if (r->sys.feeds[i].command != NULL &&
		    commands_run(r->site, &r->sys.feeds[i],
			r->criteria.options.unattended, &err) == -1)
			(void)report(r->site, &err);
}

int
relay_rest(struct relay *r, struct error *err)
{
	return r->committer != NULL ? committer_rest(r->committer, err) : 0;
}

uint64_t
relay_renumbered(const struct relay *r)
{
	return r->renumbered;
}

uint64_t
relay_turns(const struct relay *r)
{
	return r->turns;
}
