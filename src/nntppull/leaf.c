/* leaf.c - nntppull with no URL: all that a leaf needs done. */
#include <inttypes.h>
#include <sysexits.h>
#include <time.h>

#include "news/base/child.h"
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/config/explist.h"
#include "news/feed/queue.h"
#include "news/format/date.h"
#include "news/format/settings.h"
#include "news/nntp/catalogue.h"
#include "news/nntp/demand.h"
#include "news/post/dropdir.h"
#include "news/post/submissions.h"
#include "news/site/clock.h"
#include "news/site/lock.h"
#include "pull.h"

/* How often a provider's list of groups is renewed. */
#define LIST_INTERVAL (7 * DAY)

struct leaf {
	struct site *site;
	struct options options; /* for the provider in hand */
	bool reached;		/* some provider was */
	uint64_t taken;
	int status; /* of the last failure */
};

/* A failure of one step stops no other. */
static void
check(struct leaf *l, int result, const struct error *err)
{
	if (result == -1)
		l->status = program_report(l->site, err);
}

/* A failure is reported here, and the program has written to errlog itself. */
static bool
run(struct leaf *l, const char *const *argv, struct error *why)
{
	const struct command command = { .argv = argv,
		.path = l->site->conf.path,
		.out = l->options.verbose ? &file_stdout : NULL };

	if (child_run_ours(command, why) == 0)
		return true;
	l->status = program_report(NULL, why);
	return false;
}

/* Other users' posts wait in the drop directory for rnews -U. */
static int
inject_posts(struct leaf *l, struct error *err)
{
	struct names names = { 0 };
	const int result = dir_list(&l->site->arts, POSTS_DIR, &names, err);
	bool waiting = false;

	for (size_t i = 0; i < names.count; i++)
		waiting |= is_digit(names.v[i][0]);
	names_free(&names);
	if (waiting && result != -1)
		(void)run(l, (const char *const[]){ "rnews", "-U", NULL }, err);
	return result;
}

static void
note_submission(void *context, const struct waiting_post *post)
{
	(void)post;
	*(bool *)context = true;
}

/* A provider may allow one connection at a time, so ours is closed first. */
static int
send_posts(struct leaf *l, struct client *c, struct error *err)
{
	const char *name = l->options.peer;
	const char *const argv[] = { "batcher",
		l->options.verbose ? "-v" : "--", name, NULL };
	struct buf queue = { 0 };
	struct error why;
	bool waiting = false;
	int result;

	queue_name_for(&queue, slice_of(name));
	if ((result = queue_has_work(l->site, buf_string(&queue), err)) == 0)
		result = submissions_each(l->site, name, note_submission,
		    &waiting, err);
	buf_free(&queue);
	if (result != 1 && !waiting)
		return result;
	client_hang_up(c);
	if (run(l, argv, &why) || stop_requested())
		return 0;
	return notices_of_delays(l->site, name, why.text, err);
}

static int
renew_groups(struct pull *p, struct error *err)
{
	const struct provider *provider = p->options->provider;
	const int64_t now = time(NULL);
	struct catalogue all = { 0 };
	int64_t listed;
	int result = provider_listed(provider, p->site, &listed, err);

	if (result == -1 || (listed <= now && now - listed < LIST_INTERVAL))
		return result;
	if ((result = catalogue_fetch(&all, &p->client, slice_of("all"),
		 err)) == 0)
		result = catalogue_record(&all, provider, p->site,
		    &p->bookmarks.dir, true, err);
	else
		client_hang_up(&p->client);
	catalogue_free(&all);
	return result;
}

/* Being off line is normal.  It is a failure after a while, and then once a
 * day. */
static int
note_outage(const struct pull *p, struct error *why)
{
	const struct provider *provider = p->options->provider;
	const int64_t now = time(NULL);
	const struct error cause = *why;
	struct outage o;
	bool begins, due;

	if (provider_outage(provider, p->site, &o, why) == -1)
		return -1;
	if ((begins = o.since == 0 || o.since > now))
		o = (struct outage){ .since = now };
	due = now - o.since >= p->site->conf.offline_days.seconds &&
	    now - o.reported >= DAY;
	if (due)
		o.reported = now;
	if ((begins || due) &&
	    provider_save_outage(provider, &p->bookmarks.dir, o, why) == -1)
		return -1;
	if (due)
		return error_set(why, ERROR_SYSTEM,
		    "out of reach for %" PRId64 " hours: %s",
		    (now - o.since) / 3600, cause.text);
	if (p->options->verbose)
		program_print("off line: %s", cause.text);
	return 0;
}

static int
exchange(struct leaf *l, struct pull *p, struct error *err)
{
	if (client_dial(&p->client, err) == -1)
		return client_is_unreachable(&p->client, err) ?
		    note_outage(p, err) :
		    -1;
	l->reached = true;
	check(l,
	    provider_save_outage(l->options.provider, &p->bookmarks.dir,
		(struct outage){ 0 }, err),
	    err);
	check(l, renew_groups(p, err), err);
	check(l, send_posts(l, &p->client, err), err);
	return pull(p, err);
}

static int
call_provider(struct leaf *l, const struct provider *provider,
    struct error *err)
{
	struct options *o = &l->options;
	const bool no_deflate = o->remote.no_deflate;
	struct pull p;
	int result;

	o->provider = provider;
	o->peer = provider->name;
	o->remote = provider->remote;
	o->remote.no_deflate = no_deflate;
	result = pull_open(&p, l->site, o, err);
	if (result == LOCK_BUSY && o->verbose)
		program_print("%s: another nntppull is at it", o->peer);
	if (result == 0)
		result =
		    o->visited != NULL ? pull(&p, err) : exchange(l, &p, err);
	/* The reader who waits is given what there is. */
	if (result == -1 && o->visited != NULL &&
	    client_is_unreachable(&p.client, err)) {
		l->status = program_report(NULL, err);
		result = 0;
	}
	l->taken += p.run.count[PEER_TAKEN];
	pull_close(&p);
	return result;
}

/* Expire runs once a day; and on a small disk, whenever news has come. */
static int
end_run(struct leaf *l, struct error *err)
{
	const int64_t now = time(NULL);
	struct error ignored; /* expiry only waits for fresh news */
	struct demand d;
	int result = demand_edit(&d, l->site, err);
	const bool due = result == 0 &&
	    (now - d.expired >= DAY ||
		(l->site->conf.max_spool > 0 && l->taken > 0)) &&
	    clock_check_gap(l->site, &ignored) == 0;

	if (due)
		d.expired = now;
	if (result == 0 && (due || demand_is_stale(&d, d.pulled))) {
		demand_pulled(&d);
		result = demand_save(&d, err);
	}
	demand_free(&d);
	if (due)
		(void)run(l, (const char *const[]){ "expire", NULL }, &ignored);
	return result;
}

static int
set_limits(struct options *o, const struct site *site, struct error *err)
{
	int64_t cutoff, doubt;

	o->last = site->conf.pull_first;
	o->most = site->conf.pull_most;
	if (explist_cutoff(site, &cutoff, err) == -1 ||
	    clock_doubt(site, &doubt, err) == -1)
		return -1;
	if (cutoff != NEVER)
		o->oldest = time(NULL) - doubt - cutoff;
	return 0;
}

int
leaf_run(struct site *site, const struct options *o)
{
	struct leaf l = { .site = site, .options = *o };
	struct providers all;
	struct error err;
	int result = providers_load(&all, site, &err);

	if (result == 0 && all.count == 0)
		result = settings_refuse(&err,
		    "this site has no provider; give a URL, or add one with newsinit -p");
	if (result == 0)
		result = set_limits(&l.options, site, &err);
	check(&l, result, &err);
	if (result == 0 && o->visited == NULL)
		check(&l, inject_posts(&l, &err), &err);
	for (size_t i = 0; result == 0 && i < all.count && !stop_requested();
	     i++)
		check(&l, call_provider(&l, &all.v[i], &err), &err);
	if (l.reached && !stop_requested()) {
		check(&l, notices_of_refusals(site, &err), &err);
		check(&l, end_run(&l, &err), &err);
	}
	if (l.status == EX_OK)
		check(&l, stop_check(&err), &err);
	providers_free(&all);
	return l.status;
}
