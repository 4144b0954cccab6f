/*
 * rnews - file batches of news.  See rnews(8), and rnews.h for the way through.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/history/withdrawals.h"
#include "news/incoming/incoming.h"
#include "news/removal/cancel.h"
#include "news/site/clock.h"
#include "news/site/disks.h"
#include "rnews.h"

/* How many descriptors are left for filing when inputs are opened early. */
#define SPARE_DESCRIPTORS 40

static const char help[] =
    "usage: rnews [-v] [-i [-c] [-k] [-r]] [-U] [-h site] [file ...]\n"
    "\n"
    "File the batches or articles in the files, or on stdin; then what waits\n"
    "in in.coming.\n"
    "  -v       print a summary, as on a terminal\n"
    "  -U       file only what waits in in.coming\n"
    "  -h site  the input comes from this site, as UU_MACHINE would say\n"
    "  -i       import: no cutoff, feeds, moderation check or control actions\n"
    "  -c       with -i, make the groups that the articles name\n"
    "  -k       with -i, keep the article numbers in Xref\n"
    "  -r       with -i, restore articles that have expired\n";

struct options {
	struct relay_options relay;
	bool verbose, drain_only, restore;
	const char *sender; /* not NULL under a transport */
	char **names;
	size_t count; /* of inputs: the names, or else stdin */
	struct file *inputs;
};

static const char *
transport_sender(void)
{
	const char *sender = getenv("UU_MACHINE");

	return sender != NULL ? sender : getenv("NNCP_SENDER");
}

static void
read_options(struct options *o, int argc, char **argv)
{
	int c;

	while ((c = getopt(argc, argv, "ch:ikrUv")) != -1)
		switch (c) {
		case 'c':
			o->relay.create_groups = true;
			break;
		case 'h':
			o->sender = optarg;
			break;
		case 'i':
			o->relay.import = true;
			break;
		case 'k':
			o->relay.keep_numbers = true;
			break;
		case 'r':
			o->restore = true;
			break;
		case 'U':
			o->drain_only = o->relay.unattended = true;
			break;
		case 'v':
			o->verbose = true;
			break;
		default:
			program_usage();
		}
	if ((!o->relay.import &&
		(o->relay.create_groups || o->relay.keep_numbers ||
		    o->restore)) ||
	    (o->drain_only && (optind < argc || o->relay.import)))
		program_usage();
	o->verbose |= isatty(STDOUT_FILENO) == 1;
	o->names = optind < argc ? argv + optind : NULL;
	o->count = o->names != NULL ? (size_t)(argc - optind) : !o->drain_only;
	o->inputs = mem_alloc(o->count, sizeof *o->inputs);
}

/* Stdin is used as given: under uuxqt we may have no right to open it again. */
static int
open_input(struct options *o, size_t i, struct error *err)
{
	struct file *f = &o->inputs[i];

	if (file_is_open(f))
		return 0;
	return file_open_input(f, o->names != NULL ? o->names[i] : "-", err);
}

struct queued {
	struct stream input;
	uint64_t most;
};

static int
check_size(void *context, struct error *err)
{
	const struct queued *q = context;

	if (q->input.offset <= q->most)
		return 0;
	return error_set(err, ERROR_SYSTEM,
	    "the input is too large to queue; raise max-batch in news.conf");
}

static int
queue_input(struct rnews *r, const struct options *o, const struct file *f,
    struct error *err)
{
	const bool limited = !r->site.ours || o->sender != NULL;
	struct queued q = { .most =
				limited ? r->site.conf.max_batch : UINT64_MAX };
	int result;

	if (o->relay.import)
		return error_set(err, ERROR_SYSTEM,
		    "an import cannot be queued; run it as the site's owner, with no in.coming/stop");
	stream_from_pipe(&q.input, f);
	q.input.tick = check_size;
	q.input.tick_context = &q;
	result = incoming_queue(&r->incoming, &q.input, o->sender, err);
	stream_free(&q.input);
	r->queued += result == 0;
	return result;
}

/* While the intake is closed, they are only queued.  Returns the exit code. */
static int
take_inputs(struct rnews *r, struct options *o)
{
	int status = EX_OK;

	for (size_t i = 0;
	     i < o->count && !(stop_requested() && status == EX_TEMPFAIL);
	     i++) {
		const struct origin origin = { .sender = o->sender,
			.taken = time(NULL) };
		struct error err;
		int result = open_input(o, i, &err);

		if (result == 0 && r->intake.relay != NULL)
			result = input_file(r, &o->inputs[i], &origin,
			    o->sender != NULL, &err);
		else if (result == 0)
			result = queue_input(r, o, &o->inputs[i], &err);
		file_drop(&o->inputs[i]);
		if (result == -1) {
			(void)program_report(&r->site, &err);
			status = EX_TEMPFAIL;
		}
		/* A transport would discard the batch, or retry it for ever. */
		if (result == INPUT_DAMAGED && o->sender == NULL &&
		    status == EX_OK)
			status = EX_DATAERR;
	}
	return status;
}

static int
local_trouble(const struct rnews *r, const struct error *err)
{
	(void)program_report(&r->site, err);
	return EX_TEMPFAIL;
}

/*
 * As a user who may write only to in.coming, and perhaps not read the settings.
 */
static int
run_as_stranger(struct rnews *r, struct options *o)
{
	struct error err;
	struct site *site = &r->site;

	if (o->drain_only) {
		error_set(&err, ERROR_SYSTEM,
		    "only root or the owner of %s may use -U", site_ctl_path());
		return local_trouble(r, &err);
	}
	(void)site_peek_conf(&site->ctl, &site->conf);
	if (dir_open(&site->arts, NULL, site_arts_path(), &err) == -1) {
		if (err.cause == ENOENT)
			error_wrap(&err,
			    "set NEWSCTL and NEWSARTS, or make a site with newsinit");
		return local_trouble(r, &err);
	}
	if ((site->ctl.path != NULL &&
		(disks_check(site, &err) == -1 ||
		    clock_check(site, &err) == -1)) ||
	    dir_open(&r->incoming, &site->arts, INCOMING_DIR, &err) == -1)
		return local_trouble(r, &err);
	return take_inputs(r, o);
}

/* While we are root: the site's owner may have no right to read them. */
static void
open_early(struct options *o)
{
	const long most = sysconf(_SC_OPEN_MAX) - SPARE_DESCRIPTORS;
	struct error ignored; /* take_inputs() meets it again, and reports it */

	for (size_t i = 0; i < o->count && (long)i < most; i++)
		(void)open_input(o, i, &ignored);
}

static int
run_as_owner(struct rnews *r, struct options *o)
{
	struct error err;
	int stopped, status;

	if (geteuid() == 0)
		open_early(o);
	if (site_open_as_owner(&r->site, &err) == -1 ||
	    clock_accept(&r->site, &err) == -1 ||
	    incoming_open(&r->incoming, &r->site.arts, &err) == -1 ||
	    (stopped = incoming_stopped(&r->incoming, &err)) == -1)
		return local_trouble(r, &err);
	if (stopped)
		return take_inputs(r, o);
	/* -r strikes lines out by their offsets, so expire must keep away. */
	if (o->restore &&
	    (o->relay.restore = r->lock =
		    expire_lock_take(&r->site, true, &err)) == NULL)
		return local_trouble(r, &err);
	if (intake_open(&r->intake, &r->site, o->relay, program_report, &err) ==
	    -1)
		return local_trouble(r, &err);

	if (o->relay.import)
		r->reuse.site = &r->site;
	status = take_inputs(r, o);
	reuse_free(&r->reuse);
	/* Cancels that came while we held the lock have been left to us. */
	if (r->lock != NULL && cancel_settle(r->lock, &err) == -1)
		(void)program_report(&r->site, &err);
	r->lock = NULL;
	/* With one input, the trouble that it met would only be met again. */
	if (status == EX_TEMPFAIL && o->count == 1)
		return status;
	if (o->relay.keep_numbers && sort_overviews(&r->site, &err) == -1)
		return local_trouble(r, &err);
	if (o->relay.import || stop_requested())
		return status;
	/* Our caller must not resend its input because another failed. */
	if (!drain(r) && o->drain_only)
		status = EX_TEMPFAIL;
	intake_follow_up(&r->intake);
	return status;
}

/* A replica's first call leaves the list of withdrawals. */
static void
warn_of_replicas(const struct site *site)
{
	struct error ignored; /* nntpd reports it */
	struct withdrawals w;

	if (withdrawals_open(&w, site, &ignored) == 0)
		program_warn(
		    "a replica does not copy what is filed under a number that it has passed; "
		    "if it lacks these articles, make it anew");
	file_drop(&w.file);
}

static void
print_summary(const struct rnews *r)
{
	const uint64_t *v = r->verdicts;
	uint64_t all = 0;

	for (size_t i = 0; i < VERDICT_COUNT; i++)
		all += v[i];
	if (all > 0 || r->queued == 0)
		program_print("%" PRIu64 " article%s: %" PRIu64
			      " filed, %" PRIu64 " junked, %" PRIu64
			      " duplicate, %" PRIu64 " unwanted, %" PRIu64
			      " set aside",
		    all, plural(all), v[VERDICT_FILED], v[VERDICT_JUNKED],
		    v[VERDICT_DUPLICATE], v[VERDICT_UNWANTED],
		    v[VERDICT_UNFIT]);
	if (v[VERDICT_HELD] > 0)
		program_print("%" PRIu64 " held by the rules, for newsmod",
		    v[VERDICT_HELD]);
	if (r->damaged + v[VERDICT_UNFIT] > 0)
		program_print("what was set aside or damaged is in %s/%s",
		    r->site.arts.path, BAD_DIR);
	if (r->queued > 0)
		program_print("%" PRIu64 " queued in %s for rnews -U",
		    r->queued, r->incoming.path);
}

int
main(int argc, char **argv)
{
	struct options o = { .sender = transport_sender() };
	struct rnews r = { 0 };
	int status;

	/*
	 * Under a transport, it was the remote site that chose the arguments.
	 */
	if (o.sender != NULL)
		argc = 1;
	program_start("rnews", help, argc, argv);
	read_options(&o, argc, argv);

	status =
	    site_is_foreign() ? run_as_stranger(&r, &o) : run_as_owner(&r, &o);
	if (o.verbose && status != EX_TEMPFAIL)
		print_summary(&r);
	if (r.intake.relay != NULL && relay_renumbered(r.intake.relay) > 0)
		program_warn(
		    "%" PRIu64
		    " article numbers could not be kept: they were taken or not in Xref, or the site is not new",
		    relay_renumbered(r.intake.relay));
	if ((o.relay.keep_numbers || o.restore) &&
	    r.verdicts[VERDICT_FILED] > 0)
		warn_of_replicas(&r.site);

	intake_close(&r.intake);
	expire_lock_release(r.lock);
	dir_close(&r.incoming);
	site_close(&r.site);
	for (size_t i = 0; i < o.count; i++)
		file_drop(&o.inputs[i]);
	free(o.inputs);
	/* A summary that nobody reads does not make the input unsafe. */
	(void)program_finish(status);
	return status;
}
