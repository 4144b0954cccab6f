/* expire - remove and archive old articles.  See expire(8). */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "expire.h"
#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/history/history.h"
#include "news/incoming/bad.h"
#include "news/removal/cancel.h"
#include "news/site/lock.h"
#include "news/site/log.h"

/* The exit code for an ID that history does not have, as from newshist. */
#define UNKNOWN_ID 1

static const char help[] =
    "usage: expire [-t] [-c] [-v] [-C] [-a dir] [-n time] [explist]\n"
    "       expire -x message-id\n"
    "\n"
    "Remove and archive old articles, by default by NEWSCTL/explist.\n"
    "  -t       only list what would go\n"
    "  -c       only check the rules\n"
    "  -v       sum up articles and bytes by rule\n"
    "  -C       compact history, however little of it is dead\n"
    "  -a dir   the archive for rules that say @\n"
    "  -n time  pretend that it is this time, in seconds since 1970\n"
    "  -x id    take down this one article instead\n";

struct options {
	bool check_only, must_compact;
	const char *take_down;
	const char *rules; /* NULL for the site's own */
};

static struct options
read_options(struct expiry *e, int argc, char **argv)
{
	struct options o = { 0 };
	unsigned take_downs = 0;
	uint64_t now;
	int c;

	while ((c = getopt(argc, argv, "a:cCn:tvx:")) != -1)
		if (c == 'a')
			e->archive = optarg;
		else if (c == 'c')
			o.check_only = true;
		else if (c == 'C')
			o.must_compact = true;
		else if (c == 'n' &&
		    slice_number(slice_of(optarg), INT64_MAX / 4, &now))
			e->now = (int64_t)now;
		else if (c == 't')
			e->dry_run = true;
		else if (c == 'v')
			e->verbose = true;
		else if (c == 'x' && take_downs++ == 0)
			o.take_down = optarg;
		else
			program_usage();
	if (argc - optind > (o.take_down == NULL) ||
	    (o.take_down != NULL && (e->dry_run || o.check_only)))
		program_usage();
	o.rules = optind < argc ? argv[optind] : NULL;
	return o;
}

static void
sum_up(const struct expiry *e)
{
	const char *gone = e->dry_run ? "would go" : "removed";
	struct rule_tally all = { 0 };

	for (size_t i = 0; i < e->rules.count; i++) {
		const struct rule_tally *t = &e->tallies[i];

		program_print("line %u, %s: %" PRIu64 " article%s, %" PRIu64
			      " bytes",
		    e->rules.rules[i].line, e->rules.rules[i].patterns.p,
		    t->links, plural(t->links), t->bytes);
		all.links += t->links;
		all.bytes += t->bytes;
	}
	program_print("%s: %" PRIu64 " article%s, %" PRIu64
		      " bytes, counting a cross-post in each group",
	    gone, all.links, plural(all.links), all.bytes);
}

static void
report_feeds(const struct expiry *e)
{
	for (size_t i = 0; e->feeds != NULL && i < e->queues.count; i++) {
		const struct feed_tally *t = &e->feeds[i];
		struct error loss;

		if (t->spared > 0 && (e->verbose || e->dry_run))
			program_print("%" PRIu64 " spared, still queued for %s",
			    t->spared, e->queues.v[i].feed);
		if (t->lost == 0 || e->dry_run)
			continue;
		error_set(&loss, ERROR_DATA,
		    "%s lost %" PRIu64 " queued article%s", e->queues.v[i].feed,
		    t->lost, plural(t->lost));
		(void)program_report(&e->site, &loss);
	}
}

static int
compact_if_due(struct expiry *e, bool asked, struct error *err)
{
	struct compaction done;

	if (!asked &&
	    (e->dead == 0 || e->dead * 100 < e->length * e->site.conf.compact))
		return 0;
	if (compact(e, &done, err) == -1) {
		if (asked || (err->cause != ENOSPC && err->cause != EDQUOT))
			return -1;
		program_warn(
		    "history is left to be compacted when there is room: %s",
		    err->text);
	} else if (e->verbose) {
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

	if (e->site.conf.keep_bad > 0 &&
	    bad_clear(&e->site, e->now - e->site.conf.keep_bad, &removed,
		err) == -1)
		return -1;
	if (e->verbose && removed > 0)
		program_print("%" PRIu64 " files cleared from " BAD_DIR,
		    removed);
	return 0;
}

static int
expire(struct expiry *e, const struct options *o, struct error *err)
{
	struct error trouble;
	int result;

	/* First, since on a full disk it may be what there is to free. */
	if (!e->dry_run && clear_bad(e, &trouble) == -1)
		e->status = program_report(&e->site, &trouble);
	result = scan(e, err);
	if (e->verbose)
		sum_up(e);
	report_feeds(e);
	if (result == -1 || e->dry_run)
		return result;
	/* Nothing may have been due because a killed run had marked it. */
	if (history_sync(e->lock, err) == -1)
		return -1;
	return compact_if_due(e, o->must_compact, err);
}

static int
take_down(struct expiry *e, const char *given, struct error *err)
{
	struct index *index = index_new(&e->site);
	struct index_hit hit;
	struct buf id = { 0 };
	struct log log = { 0 };
	struct turn *turn = turn_begin(&e->site, err);
	int found = -1;

	msgid_add_bracketed(&id, slice_of(given));
	if (turn != NULL && index_update(index, turn, err) == 0 &&
	    (found = index_find(index, turn, buf_slice(&id), &hit, err)) == 1)
		removal_add_article(&e->due, &hit);
	turn_end(turn);
	if (found == 0) {
		program_warn("%s is not in history", buf_string(&id));
		e->status = UNKNOWN_ID;
	}
	if (e->due.count > 0)
		log_add(&log, slice_of(e->site.name), LOG_CONTROL,
		    buf_slice(&id), slice_of("taken down by the admin"));
	if (found == 1 &&
	    (removal_run(&e->due, e->lock, LINK_CANCELLED, err) == -1 ||
		log_flush(&log, &e->site, err) == -1))
		found = -1;
	if (found == 1 && e->verbose)
		program_print("%s: %zu removed", buf_string(&id), e->due.count);
	index_free(index);
	log_free(&log);
	buf_free(&id);
	return found == -1 ? -1 : 0;
}

static int
run(struct expiry *e, const struct options *o, struct error *err)
{

	int result;

	if (o->check_only) {
		if (site_open(&e->site, err) == -1)
			return -1;
		return read_rules(e, o->rules, true, err);
	}
	if (site_open_as_owner(&e->site, err) == -1 ||
	    (o->take_down == NULL &&
		read_rules(e, o->rules, false, err) == -1) ||
	    (e->store = store_open(&e->site, STORE_ANY_ORDER, err)) == NULL ||
	    (e->lock = expire_lock_take(&e->site, true, err)) == NULL)
		return -1;
	result = o->take_down != NULL ? take_down(e, o->take_down, err) :
					expire(e, o, err);
	/* Cancels that came while we held the lock have been left to us. */
	if (result == 0 && !e->dry_run)
		return cancel_settle(e->lock, err);
	expire_lock_release(e->lock);
	return result;
}

int
main(int argc, char **argv)
{
	struct expiry e = { .now = time(NULL) };
	struct options o;
	struct error err;

	program_start("expire", help, argc, argv);
	o = read_options(&e, argc, argv);
	if (run(&e, &o, &err) == -1)
		e.status =
		    program_report(o.check_only || e.dry_run ? NULL : &e.site,
			&err);

	removal_free(&e.due);
	queue_list_free(&e.queues);
	explist_free(&e.rules);
	table_free(&e.rules_by_group);
	arena_free(&e.arena);
	free(e.feeds);
	free(e.tallies);
	free(e.rules_path);
	active_free(e.active);
	store_close(e.store);
	site_close(&e.site);
	return program_finish(e.status);
}
