/* replica.c - rounds of following a primary; and leaving it. */
#include "replica.h"

#include <errno.h>
#include <inttypes.h>

#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/format/settings.h"
#include "news/groups/groupedit.h"
#include "news/incoming/incoming.h"
#include "news/site/lock.h"

/* In NEWSCTL.  Held for a round, and for promotion. */
#define LOCK_REPLICA "LOCKreplica"
/* Another's round may have begun too early to bring what we are run for. */
#define LOCK_TRIES 100
/* After more seconds than this, a server may have hung up. */
#define MOST_IDLE 120
#define PAUSE 50000 /* microseconds */

static int
take_lock(struct file *lock, const struct site *site, struct error *err)
{
	int result = LOCK_BUSY;

	for (int i = 0; i < LOCK_TRIES && result == LOCK_BUSY; i++) {
		if (i > 0)
			os_pause(PAUSE);
		result = lock_take(lock, &site->ctl, LOCK_REPLICA, false, err);
	}
	return result;
}

/* Under the lock, since a promotion may have come between. */
static int
is_still_replica(const struct site *site, struct error *err)
{
	struct conf now;
	int result = conf_load(&now, &site->ctl, err);

	if (result == 0 && conf_is_replica(&now) &&
	    strcmp(now.primary, site->conf.primary) != 0)
		result = settings_refuse(err,
		    "news.conf now names another primary; start nntppull again");
	else if (result == 0)
		result = conf_is_replica(&now);
	conf_free(&now);
	return result;
}

/* Withdrawals come first, so that no trouble with an article holds them up. */
static int
catch_up(struct replica *r, struct error *err)
{
	if (record_load(&r->record, r->site, err) == -1 ||
	    record_check(r, err) == -1 || incoming_paused(r->site, err) != 0 ||
	    turn_finish_pending(r->site, err) == -1 ||
	    (!r->client.connected && client_dial(&r->client, err) == -1) ||
	    (r->view = view_open(r->site, STORE_ANY_ORDER, err)) == NULL ||
	    marks_follow(r, err) == -1 ||
	    (r->extended ? withdraw_listed(r, err) :
			   withdraw_check_spool(r, err)) == -1 ||
	    (!r->settled && (merge(r, err) == -1 || marks_raise(r, err) == -1)))
		return -1;
	return record_save(&r->record, r->site, err);
}

static void
hang_up(struct replica *r)
{
	client_hang_up(&r->client);
	marks_forget(r);
}

/* Returns 1, 0 if the site is a replica no more, or -1. */
static int
do_round(struct replica *r, bool verbose, struct error *err)
{
	struct file lock = { 0 };
	int result = take_lock(&lock, r->site, err);

	if (result == LOCK_BUSY && verbose)
		program_print("%s: another nntppull is at it", r->primary.name);
	if (result == 0 && (result = is_still_replica(r->site, err)) == 1 &&
	    catch_up(r, err) == -1)
		result = -1;
	view_close(r->view);
	r->view = NULL;
	lock_release(&lock);
	copy_forget(r);
	if (result == -1)
		hang_up(r);
	return result;
}

static void
tell(struct replica *r)
{
	program_print("%s: %" PRIu64 " copied, %" PRIu64 " withdrawn",
	    r->primary.name, r->copied, r->withdrawn);
	r->copied = r->withdrawn = 0;
}

/* Trouble that may pass is reported once, and not in every round. */
static int
stay(struct replica *r, struct follow_options o, struct error *err)
{
	bool failing = false;
	int result;

	while (!stop_requested() && (result = do_round(r, false, err)) != 0) {
		const uint64_t next = os_millis() + o.wait * UINT64_C(1000);

		if (result == -1 &&
		    (err->kind != ERROR_SYSTEM || err->cause == SITE_OUTDATED))
			return -1;
		if (result == -1 && !failing && !stop_requested())
			(void)program_report(r->site, err);
		failing = result == -1;
		if (o.verbose && r->copied + r->withdrawn > 0)
			tell(r);
		if (o.wait > MOST_IDLE)
			hang_up(r);
		while (os_millis() < next && !stop_requested())
			os_pause(PAUSE);
	}
	return 0;
}

static int
check_replica(const struct site *site, struct error *err)
{
	if (conf_is_replica(&site->conf))
		return 0;
	return settings_refuse(err,
	    "this site is no replica: %s/news.conf names no primary",
	    site->ctl.path);
}

int
replica_follow(struct site *site, struct follow_options o, struct error *err)
{
	struct replica r = { .site = site,
		.primary = { .no_deflate = o.no_deflate },
		.client = {
		    .site = site, .remote = &r.primary, .reader = true } };
	int result;

	if (check_replica(site, err) == -1 ||
	    remote_parse(&r.primary, slice_of(site->conf.primary), err) == -1)
		return -1;
	result = o.wait > 0 ? stay(&r, o, err) : do_round(&r, o.verbose, err);
	if (result == 1 && o.verbose)
		tell(&r);
	hang_up(&r);
	record_free(&r.record);
	return result == -1 ? -1 : 0;
}

static int
skip_numbers(const struct site *site, uint64_t count, struct error *err)
{
	struct turn *turn = turn_begin(site, err);
	struct active *active = turn != NULL ? turn_active(turn, err) : NULL;
	struct groupedit *edit =
	    active != NULL ? groupedit_open(turn, active, err) : NULL;
	int result = edit != NULL ? groupedit_skip(edit, count, err) : -1;

	if (result == 0)
		result = groupedit_save(edit, err);
	groupedit_close(edit);
	turn_finish(turn, result, err);
	return result;
}

/* The numbers go first: until the setting has gone, none is given out. */
int
replica_promote(struct site *site, struct error *err)
{
	struct record_of_primary p = { 0 };
	struct file lock = { 0 };
	uint64_t age = 0;
	int result = -1;

	if (check_replica(site, err) == 0 &&
	    lock_take(&lock, &site->ctl, LOCK_REPLICA, true, err) == 0 &&
	    record_load(&p, site, err) == 0 &&
	    record_age(site, &age, err) == 0 &&
	    skip_numbers(site, SKIP_LEAST + p.behind + age, err) == 0 &&
	    (result = conf_set(&site->ctl, "primary", "", err)) == 0)
		program_print(
		    "%s is a replica no more, and has skipped %" PRIu64
		    " numbers in each group; restart nntpd, and let %s take no more news",
		    site->name, SKIP_LEAST + p.behind + age,
		    site->conf.primary);
	lock_release(&lock);
	record_free(&p);
	return result;
}
