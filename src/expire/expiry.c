/* expiry.c - one run of expiry. */
#include "expiry.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "archive.h"
#include "compacthistory.h"
#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/format/date.h"
#include "news/history/history.h"
#include "news/incoming/bad.h"
#include "news/post/postlog.h"
#include "news/site/clock.h"
#include "scan.h"
#include "spare.h"

struct rule_tally {
	uint64_t links, bytes;
	uint64_t held; /* could not be archived, and so stay */
};

struct expiry {
	const struct site *site;
	const struct expire_lock *lock;
	struct store *store;
	struct rules *rules;
	struct expiry_options options;

	struct scan scan;
	struct feeds feeds;
	struct rule_tally *tallies; /* for each rule */
	bool making_room;	    /* in silence, since a whole run follows */
	int status;
};

static void
report(struct expiry *e, const struct error *err)
{
	if (!e->making_room)
		e->status =
		    program_report(e->options.dry_run ? NULL : e->site, err);
}

static void
list_due(const struct expiry *e, const struct removal *due)
{
	struct buf line = { 0 };

	for (size_t i = 0; i < due->group_count; i++) {
		const struct due_group *g = due->groups[i];
		const char *archive =
		    rules_archive(e->rules, rules_known(e->rules, g->name));

		for (size_t k = 0; k < g->count; k++) {
			if (g->links[k].spared)
				continue;
			line.len = 0;
			scan_describe(&line, e->site, g->name, &g->links[k]);
			if (archive != NULL)
				buf_printf(&line, " (archived in %s)", archive);
			program_print("remove %s", buf_string(&line));
		}
	}
	buf_free(&line);
}

/* Add what has gone to each rule's tally, and return how many links that is. */
static uint64_t
count_removed(struct expiry *e, const struct removal *due)
{
	uint64_t removed = 0;

	for (size_t i = 0; i < due->group_count; i++) {
		const struct due_group *g = due->groups[i];
		struct rule_tally *tally =
		    &e->tallies[rules_known(e->rules, g->name) -
			e->rules->list.rules];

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
archive_round(struct expiry *e, struct removal *due)
{
	for (size_t i = 0; i < e->rules->list.count; i++) {
		const struct rule *rule = &e->rules->list.rules[i];
		uint64_t *held = &e->tallies[i].held;
		struct error err;

		if (rule->archiving == ARCHIVE_NONE ||
		    archive_due(e->store, e->rules, rule, due, held, &err) == 0)
			continue;
		error_wrap(&err,
		    "%s:%u: %" PRIu64 " kept, for want of an archive copy",
		    e->rules->path, rule->line, *held);
		report(e, &err);
	}
}

/* After trouble, go on: the next round may free the space that we lacked. */
static void
do_round(struct expiry *e, struct round *round)
{
	struct removal *due = &round->due;
	struct error err;

	spare_queued(&e->feeds, round);
	if (!e->options.dry_run)
		archive_round(e, due);
	if (!e->making_room)
		spare_tell_losses(&e->feeds, round);
	if (e->options.dry_run)
		list_due(e, due);
	else if (removal_run(due, e->lock, LINK_EXPIRED, &err) == -1)
		report(e, &err);
	e->scan.dead += round->dying * count_removed(e, due) / due->count;
}

static int
remove_due(struct expiry *e, struct error *err)
{
	struct round round = { 0 };
	int result = turn_settled_history(e->lock, &e->scan.length, err);

	if (result != -1)
		result = scan_measure(&e->scan, err);
	while (result != -1 &&
	    (result = scan_round(&e->scan, &round, err)) == 1) {
		do_round(e, &round);
		scan_count_spared(&e->scan, &round);
		round_free(&round);
	}
	round_free(&round);
	if (e->scan.held > 0) {
		error_wrap(&e->scan.why_held,
		    "%" PRIu64 " cross-post%s kept in all groups", e->scan.held,
		    plural(e->scan.held));
		report(e, &e->scan.why_held);
	}
	if (e->scan.garbled > MOST_COMPLAINTS)
		program_warn("%" PRIu64 " garbled lines in all",
		    e->scan.garbled);
	if (e->rules->uncovered > MOST_COMPLAINTS)
		program_warn("%" PRIu64 " groups in all that no rule covers",
		    e->rules->uncovered);
	return result;
}

static void
sum_up(const struct expiry *e)
{
	const char *gone = e->options.dry_run ? "would go" : "removed";
	struct rule_tally all = { 0 };

	for (size_t i = 0; i < e->rules->list.count; i++) {
		const struct rule_tally *t = &e->tallies[i];

		program_print("line %u, %s: %" PRIu64 " article%s, %" PRIu64
			      " bytes",
		    e->rules->list.rules[i].line,
		    e->rules->list.rules[i].patterns.p, t->links,
		    plural(t->links), t->bytes);
		all.links += t->links;
		all.bytes += t->bytes;
	}
	program_print("%s: %" PRIu64 " article%s, %" PRIu64
		      " bytes, counting a cross-post in each group",
	    gone, all.links, plural(all.links), all.bytes);
}

static void
report_feeds(struct expiry *e)
{
	if (e->feeds.unknown) {
		error_wrap(&e->feeds.why_unknown,
		    "taking every article to be queued");
		report(e, &e->feeds.why_unknown);
	}
	if (e->feeds.unread > 0) {
		error_wrap(&e->feeds.why_unread,
		    "sparing what is queued and cannot be read");
		report(e, &e->feeds.why_unread);
	}
	for (size_t i = 0; i < e->feeds.queues.count; i++) {
		const struct feed_tally *t = &e->feeds.tallies[i];
		struct error loss;

		if (t->spared > 0 && (e->options.verbose || e->options.dry_run))
			program_print("%" PRIu64 " spared, still queued for %s",
			    t->spared, e->feeds.queues.v[i].feed);
		if (t->lost == 0 || e->options.dry_run)
			continue;
		error_set(&loss, ERROR_DATA,
		    "%s lost %" PRIu64 " queued article%s",
		    e->feeds.queues.v[i].feed, t->lost, plural(t->lost));
		(void)program_report(e->site, &loss);
	}
}

static int
compact_if_due(const struct expiry *e, struct error *err)
{
	const bool asked = e->options.must_compact;
	struct compaction done;

	if (!asked &&
	    (e->scan.dead == 0 ||
		e->scan.dead * 100 < e->scan.length * e->site->conf.compact))
		return 0;
	if (compact(e->lock, e->scan.forget_before, &done, err) == -1) {
		if (asked || !error_lacks_room(err))
			return -1;
		program_warn(
		    "history is left to be compacted when there is room: %s",
		    err->text);
	} else if (e->options.verbose) {
		program_print("history compacted from %" PRIu64 " to %" PRIu64
			      " bytes; %" PRIu64 " ID%s forgotten",
		    done.before, done.after, done.forgotten,
		    plural(done.forgotten));
	}
	return 0;
}

static int
clear_bad(const struct expiry *e, struct error *err)
{
	uint64_t removed = 0;

	if (e->site->conf.bad_days.seconds > 0 &&
	    bad_clear(e->site, e->options.now - e->site->conf.bad_days.seconds,
		&removed, err) == -1)
		return -1;
	if (e->options.verbose && removed > 0)
		program_print("%" PRIu64 " files cleared from " BAD_DIR,
		    removed);
	return 0;
}

static int
expire(struct expiry *e, struct error *err)
{
	const int64_t compress = e->site->conf.compress_days.seconds;
	const int64_t keep_posters = e->site->conf.post_log_days.seconds;
	const struct tidy_rule rule = { .cold_before = compress > 0 ?
		    e->options.now - compress :
		    INT64_MIN };
	struct error trouble;
	int result;

	/* First, since on a full disk it may be what there is to free. */
	if (!e->options.dry_run && clear_bad(e, &trouble) == -1)
		report(e, &trouble);
	result = remove_due(e, err);
	if (e->making_room)
		return result == -1 ? -1 : removal_tidy(e->lock, rule, err);
	if (e->options.verbose)
		sum_up(e);
	report_feeds(e);
	if (result == -1 || e->options.dry_run)
		return result;
	/* Nothing may have been due because a killed run had struck it out. */
	if (history_sync(e->lock, err) == -1)
		return -1;
	if (removal_tidy(e->lock, rule, &trouble) == -1)
		report(e, &trouble);
	if (keep_posters > 0 &&
	    postlog_shorten(e->site, e->options.now - keep_posters, &trouble) ==
		-1)
		report(e, &trouble);
	if (queues_prune(e->site, &trouble) == -1)
		report(e, &trouble);
	return compact_if_due(e, err);
}

/*
 * A day more than the cutoff: it may have been dated a day ahead.  And none
 * that came in the `doubt' seconds that the clock may have leapt, or just
 * before.
 */
static int64_t
forget_before(int64_t cutoff, int64_t now, int64_t doubt)
{
	if (cutoff == NEVER)
		return INT64_MIN;
	return now -
	    (doubt > 0 && doubt + DAY > cutoff ? doubt + DAY : cutoff) - DAY;
}

static int
run(struct expiry e, int *status, struct error *err)
{
	const struct site *site = e.site;
	const struct expiry_options options = e.options;
	struct rules *rules = e.rules;
	int64_t doubt;
	int result;

	if (clock_check_gap(site, err) == -1 ||
	    (!options.dry_run && clock_accept(site, err) == -1) ||
	    clock_doubt(site, &doubt, err) == -1 ||
	    (e.store = store_open(site, STORE_ANY_ORDER, err)) == NULL)
		return -1;
	e.scan = (struct scan){ .site = site,
		.store = options.dry_run ? NULL : e.store,
		.sizes = options.verbose ? e.store : NULL,
		.rules = rules,
		.now = options.now,
		.forget_before =
		    forget_before(rules->list.cutoff, options.now, doubt) };
	e.feeds = (struct feeds){ .site = site,
		.store = e.store,
		.dry_run = options.dry_run,
		.verbose = options.verbose };
	e.tallies = mem_alloc(rules->list.count, sizeof *e.tallies);
	result = expire(&e, err);
	*status = e.status;
	free(e.tallies);
	feeds_free(&e.feeds);
	store_close(e.store);
	return result;
}

/*
 * After a power cut, acknowledged articles may be in the journal alone.  If the
 * disk has filled meanwhile, the old articles go first, and nothing else is
 * touched.  The whole run then finds them gone, as it would after a kill.
 */
int
expiry_run(const struct expire_lock *lock, struct rules *rules,
    struct expiry_options options, int *status, struct error *err)
{
	struct expiry e = { .site = lock->site,
		.lock = lock,
		.rules = rules,
		.options = options };

	if (!options.dry_run && turn_finish_pending(e.site, err) == -1) {
		if (!error_lacks_room(err))
			return -1;
		e.making_room = true;
		(void)run(e, status,
		    err); /* the whole run meets any trouble again */
		e.making_room = false;
	}
	return run(e, status, err);
}
