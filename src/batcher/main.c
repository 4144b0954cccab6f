/* batcher - send each site's queue as batches.  See batcher(8). */
#include <inttypes.h>
#include <stdlib.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "batcher.h"
#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/config/sys.h"
#include "news/format/date.h"
#include "news/site/clock.h"
#include "news/site/lock.h"
#include "news/site/log.h"

static const char help[] =
    "usage: batcher [-v] [-w n] [site ...]\n"
    "       batcher -d site ...\n"
    "       batcher -r from [-u until] site ...\n"
    "\n"
    "Send what is queued for each site, or for all, as batchparms says.\n"
    "  -v        say what went, how large it was, and what is left\n"
    "  -w n      stay for n seconds, and send news as it is queued\n"
    "  -d        drop the site's queue instead\n"
    "  -r from   refill its queue with what has arrived since then instead\n"
    "  -u until  ... and no later than this\n"
    "A time is a date, seconds since 1970, or an age such as 36h or 7d.\n";

struct moment {
	int64_t when;
	bool is_age; /* so it is only as right as the clock */
};

struct options {
	bool verbose, drop, refill;
	struct moment from, until;
	uint64_t stay; /* seconds */
};

static bool
read_age(struct slice text, int64_t *seconds)
{
	const bool days = slice_ends(text, "d");
	uint64_t n;

	if ((!days && !slice_ends(text, "h")) ||
	    !slice_number(slice_head(text, text.len - 1), 100000, &n))
		return false;
	*seconds = (int64_t)n * (days ? DAY : 3600);
	return true;
}

static struct moment
read_time(const char *text)
{
	const struct slice all = slice_of(text);
	uint64_t n;
	int64_t when;

	if (read_age(all, &when))
		return (struct moment){ time(NULL) - when, true };
	/* Eight digits are meant as a date, not as a time in 1970. */
	if (all.len != 8 && slice_number(all, INT64_MAX, &n))
		return (struct moment){ (int64_t)n, false };
	if (date_parse(all, &when))
		return (struct moment){ when, false };
	program_warn("`%s' is not a time; write 2026-01-31, 36h or 7d", text);
	program_usage();
}

static struct options
read_options(int argc, char **argv)
{
	struct options o = { .until.when = INT64_MAX };
	int c;

	while ((c = getopt(argc, argv, "dr:u:vw:")) != -1)
		if (c == 'd') {
			o.drop = true;
		} else if (c == 'r') {
			o.refill = true;
			o.from = read_time(optarg);
		} else if (c == 'u') {
			o.until = read_time(optarg);
		} else if (c == 'v') {
			o.verbose = true;
		} else if (c != 'w' ||
		    !slice_number(slice_of(optarg), UINT32_MAX, &o.stay)) {
			program_usage();
		}
	if ((o.drop && o.refill) || (o.until.when != INT64_MAX && !o.refill) ||
	    ((o.drop || o.refill) && (optind == argc || o.stay > 0)))
		program_usage();
	if (o.from.when > o.until.when) {
		program_warn("the time after -u is earlier than that after -r");
		program_usage();
	}
	for (int i = optind; i < argc; i++)
		if (!site_name_valid(slice_of(argv[i]))) {
			program_warn("`%s' is not a site's name", argv[i]);
			program_usage();
		}
	return o;
}

/* To batchlog, and if asked to stdout.  Frees text. */
static int
tell(const struct site *site, bool aloud, struct buf *text, struct error *err)
{
	int result = log_line(site, LOG_BATCHES, buf_slice(text), err);

	if (aloud)
		program_print("%s", buf_string(text));
	buf_free(text);
	return result;
}

static int
tell_outcome(const struct target *t, const char *queue,
    const struct tally *sent, const char *why_left, struct error *err)
{
	struct buf text = { 0 };
	uint64_t left;

	if (queue_length(t->site, queue, &left, err) == -1)
		return -1;
	buf_printf(&text, "%s: ", t->name);
	if (t->parms->sender == SENDER_NNTP)
		peer_describe(&text, &sent->answers);
	else
		buf_printf(&text,
		    "sent %" PRIu64 " article%s in %" PRIu64
		    " batch%s, %" PRIu64 " bytes packed to %" PRIu64,
		    sent->articles, plural(sent->articles), sent->batches,
		    sent->batches == 1 ? "" : "es", sent->bytes,
		    sent->compressed);
	buf_add_string(&text, "; ");
	if (sent->gone > 0)
		buf_printf(&text, "%" PRIu64 " skipped, gone from the spool; ",
		    sent->gone);
	if (sent->foreign > 0)
		buf_printf(&text, "%" PRIu64 " skipped, not %s; ",
		    sent->foreign,
		    t->parms->builder == BUILDER_MAIL ? "for the list" :
							"posted here");
	if (sent->uncarried > 0)
		buf_printf(&text, "%" PRIu64 " skipped, not in its groups; ",
		    sent->uncarried);
	buf_printf(&text, "%" PRIu64 " left%s", left, left > 0 ? why_left : "");
	return tell(t->site, t->verbose, &text, err);
}

static int
send_queue(struct target *t, const char *queue, struct error *err)
{
	struct tally sent = { 0 };
	struct error second;
	uint64_t room = 0;
	int result = queue_open(&t->queue, t->site, queue, false, err);

	if (result == LOCK_BUSY && t->verbose)
		program_print("%s: another batcher is at it", t->name);
	if (result == 0)
		result = send_room(t, &room, err);
	if (result == 0)
		result = t->parms->sender == SENDER_NNTP ?
		    offer_queue(t, &sent, err) :
		    serve(t, room, &sent, err);
	result = queue_close(&t->queue, result, err);
	if (result == LOCK_BUSY)
		return 0;
	t->full = sent.batches == room;
	if (result == 0)
		return tell_outcome(t, queue, &sent,
		    t->full ? " (at the queue limit)" : "", err);
	(void)tell_outcome(t, queue, &sent, " (failed; see errlog)", &second);
	return -1;
}

static int
batch_site(struct target *t, struct error *err)
{
	struct buf queue = { 0 };
	int result;

	if (t->parms == NULL)
		return error_set(err, ERROR_SETTINGS,
		    "%s/batchparms has no line for it; add one, or one for /default/",
		    t->site->ctl.path);
	if (t->parms->fault != NULL)
		return error_set(err, ERROR_SETTINGS, "%s", t->parms->fault);
	queue_name_for(&queue, slice_of(t->name));
	result = t->parms->disabled ?
	    0 :
	    queue_has_work(t->site, buf_string(&queue), err);
	if (result == 0 && t->verbose)
		program_print("%s: %s", t->name,
		    t->parms->disabled ? "disabled in batchparms" :
					 "nothing is queued");
	if (result == 1)
		result = send_queue(t, queue.p, err);
	buf_free(&queue);
	return result;
}

static int
refill_site(struct site *site, const struct options *o, const char *name,
    uint64_t *lines, struct error *err)
{
	int64_t leap;

	if (clock_leap(site, &leap, err) == -1)
		return -1;
	return refill_queue(site, name,
	    o->from.when - (o->from.is_age ? leap : 0),
	    o->until.when - (o->until.is_age ? leap : 0), lines, err);
}

static int
requeue_site(struct site *site, const struct options *o, const char *name,
    struct error *err)
{
	struct buf text = { 0 };
	uint64_t lines = 0;
	const int result = o->drop ? drop_queues(site, name, &lines, err) :
				     refill_site(site, o, name, &lines, err);

	if (result == -1)
		return -1;
	buf_printf(&text, "%s: %s %" PRIu64 " article%s", name,
	    o->drop ? "dropped" : "refilled with", lines, plural(lines));
	return tell(site, true, &text, err);
}

/* A failure stops that site alone.  Returns the exit code. */
static int
report_site(const struct site *site, const char *name, struct error *err)
{
	error_wrap(err, "%s", name);
	return program_report(site, err);
}

static int
serve_site(struct target *t)
{
	struct providers providers = { 0 };
	struct error err;
	int result = 0, status = EX_OK;

	if (t->parms != NULL && t->parms->builder == BUILDER_POST)
		result = providers_load(&providers, t->site, &err);
	if (result == 0) {
		t->provider = providers_find(&providers, t->name);
		status = send_submissions(t);
		result = batch_site(t, &err);
	}
	providers_free(&providers);
	return result == -1 ? report_site(t->site, t->name, &err) : status;
}

static int
requeue_sites(struct site *site, const struct options *o, char *const *names)
{
	int status = EX_OK;
	struct error err;

	for (; *names != NULL && !(status != EX_OK && stop_requested());
	     names++)
		if (requeue_site(site, o, *names, &err) == -1)
			status = report_site(site, *names, &err);
	return status;
}

static void
do_sites(struct site *site, const struct options *o,
    const struct batchparms *parms, struct jobs *j, char *const *names,
    size_t count)
{
	for (size_t i = 0; i < count; i++)
		jobs_start(j,
		    (struct target){ .site = site,
			.name = names[i],
			.parms = batchparms_for(parms, names[i]),
			.verbose = o->verbose },
		    i + 1 == count && o->stay == 0);
}

/* Does sys make this site's queue a list of IDs, for some other program? */
static bool
lists_ids(const struct sys *sys, const char *name)
{
	struct buf queue = { 0 };
	bool ids = false;

	queue_name_for(&queue, slice_of(name));
	for (size_t i = 0; i < sys->count; i++)
		ids |= sys->feeds[i].form == QUEUE_ID &&
		    slice_is(buf_slice(&queue), sys->feeds[i].queue);
	buf_free(&queue);
	return ids;
}

/* Every site that has a directory in out.going and is ours to serve. */
static int
find_sites(const struct site *site, const struct batchparms *parms,
    struct names *sites, struct error *err)
{
	struct error ignored; /* a slip in sys need not keep old news waiting */
	struct sys sys;
	size_t kept = 0;

	if (dir_list(&site->arts, QUEUE_DIR, sites, err) == -1)
		return -1;
	(void)sys_load(&sys, site, &ignored);
	for (size_t i = 0; i < sites->count; i++) {
		char *name = sites->v[i];
		const struct batchparm *p = batchparms_for(parms, name);

		if (site_name_valid(slice_of(name)) && p != NULL &&
		    p->fault == NULL && !lists_ids(&sys, name))
			sites->v[kept++] = name;
		else
			free(name);
	}
	sites->count = kept;
	sys_free(&sys);
	return 0;
}

/* A faulty line stops only the sites that it is for. */
static void
do_all_sites(struct site *site, const struct options *o,
    const struct batchparms *parms, struct jobs *j)
{
	struct names all = { 0 };
	struct error err;

	if (find_sites(site, parms, &all, &err) == -1)
		j->status = program_report(site, &err);
	else
		do_sites(site, o, parms, j, all.v, all.count);
	for (size_t i = 0; i < parms->count && !j->watch->again; i++)
		if (parms->v[i].fault != NULL) {
			error_set(&err, ERROR_SETTINGS, "%s",
			    parms->v[i].fault);
			j->status = program_report(site, &err);
		}
	names_free(&all);
}

/* With no names, all sites.  Returns the exit code. */
static int
do_passes(struct site *site, const struct options *o,
    const struct batchparms *parms, char *const *names, size_t count)
{
	struct watch w = { .end = os_millis() + 1000 * o->stay };
	struct jobs j = { .serve = serve_site,
		.watch = &w,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER };
	int status;

	do {
		if (count == 0)
			do_all_sites(site, o, parms, &j);
		else
			do_sites(site, o, parms, &j, names, count);
	} while (watch_wait(&w));
	status = jobs_wait(&j);
	watch_free(&w);
	return status;
}

int
main(int argc, char **argv)
{
	struct batchparms parms = { 0 };
	struct options o;
	struct error err;
	struct site site;
	int status;

	program_start("batcher", help, argc, argv);
	o = read_options(argc, argv);
	if (site_open_as_owner(&site, &err) == -1 ||
	    turn_finish_pending(&site, &err) == -1 ||
	    (!o.drop && !o.refill &&
		batchparms_load(&parms, &site, &err) == -1 && !parms.usable))
		status = program_report(&site, &err);
	else if (o.drop || o.refill)
		status = requeue_sites(&site, &o, argv + optind);
	else
		status = do_passes(&site, &o, &parms, argv + optind,
		    (size_t)(argc - optind));
	batchparms_free(&parms);
	site_close(&site);
	return program_finish(status);
}
