/* nntppull - fetch news from a server.  See nntppull(8), and pull.h. */
#include <inttypes.h>
#include <stdlib.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/config/batchparms.h"
#include "news/format/pattern.h"
#include "news/format/settings.h"
#include "news/incoming/incoming.h"
#include "news/site/lock.h"
#include "news/site/log.h"
#include "pull.h"

static const char help[] =
    "usage: nntppull [-cisvZ] [-g patterns] [-h site] [-n count | -d days] URL\n"
    "       nntppull -l [-sZ] [-g patterns] URL\n"
    "\n"
    "Fetch and file what is new in our groups at nntp://host[:port] or\n"
    "nntps://host[:port].\n"
    "  -g patterns  only these groups, written as in sys\n"
    "  -c           first make those of the server's groups that we lack\n"
    "  -n count     of a group not pulled before, only the last so many articles\n"
    "  -d days      ... or only those of the last so many days\n"
    "  -i           import: no cutoff, feeds, moderation check or control actions\n"
    "  -h site      the server's name in sys; nothing pulled is queued for it\n"
    "  -l           print the server's groups instead, for newsinit -a\n"
    "  -s           insist on STARTTLS\n"
    "  -v           print a summary, as on a terminal\n"
    "  -Z           do not compress\n";

static _Noreturn void
refuse(const char *why)
{
	program_warn("%s", why);
	program_usage();
}

static void
read_option(struct options *o, int letter, const char *argument)
{
	int64_t age;

	switch (letter) {
	case 'c':
		o->create = true;
		break;
	case 'd':
		if (!settings_days(slice_of(argument), &age))
			refuse("-d takes days, such as 7 or 0.5");
		o->since = age < time(NULL) ? time(NULL) - age : 1;
		break;
	case 'g':
		o->patterns = slice_of(argument);
		break;
	case 'h':
		if (!site_name_valid(slice_of(o->peer = argument)))
			refuse("-h takes a site's name, as in sys");
		break;
	case 'i':
		o->import = true;
		break;
	case 'l':
		o->list = true;
		break;
	case 'n':
		if (!slice_number(slice_of(argument), INT64_MAX, &o->last))
			refuse("-n takes a number of articles");
		break;
	case 's':
		o->remote.starttls = true;
		break;
	case 'v':
		o->verbose = true;
		break;
	case 'Z':
		o->remote.no_deflate = true;
		break;
	default:
		program_usage();
	}
}

static void
read_options(struct options *o, int argc, char **argv)
{
	struct error err;
	int c;

	*o = (struct options){ .patterns = slice_of("all"),
		.last = NO_LIMIT,
		.verbose = isatty(STDOUT_FILENO) };
	while ((c = getopt(argc, argv, "cd:g:h:iln:svZ")) != -1)
		read_option(o, c, optarg);
	if (optind != argc - 1 || (o->last != NO_LIMIT && o->since != 0) ||
	    (o->list && (o->create || o->import)))
		program_usage();
	if (remote_parse(&o->remote, slice_of(argv[optind]), &err) == -1 ||
	    pattern_check(o->patterns, &err) == -1)
		refuse(err.text);
}

/* The site that batchparms sends to at this server; NULL if there is none. */
static const char *
site_at(const struct batchparms *parms, const struct remote *server)
{
	for (size_t i = 0; i < parms->count; i++) {
		const struct batchparm *p = &parms->v[i];
		struct error ignored; /* it is for batcher to report */
		struct remote r;

		if (p->fault == NULL && p->sender == SENDER_NNTP &&
		    p->site[0] != '/' && p == batchparms_for(parms, p->site) &&
		    remote_parse(&r, slice_of(p->argument), &ignored) == 0 &&
		    strcmp(r.name, server->name) == 0)
			return p->site;
	}
	return NULL;
}

/* To batchlog, to the peer's totals, and if asked to stdout. */
static int
tell_outcome(const struct pull *p, struct error *err)
{
	struct buf text = { 0 };
	int result;

	buf_printf(&text, "%s: pulled %" PRIu64 " group%s: ", p->run.name,
	    p->job_count - p->absent, plural(p->job_count - p->absent));
	peer_describe(&text, &p->run);
	if (p->absent > 0)
		buf_printf(&text, "; the server lacks %" PRIu64 " of ours",
		    p->absent);
	if (p->options->verbose)
		program_print("%s", buf_string(&text));
	result = log_line(p->site, LOG_BATCHES, buf_slice(&text), err);
	buf_free(&text);
	return result == -1 ? -1 : peers_record(p->site, &p->run, err);
}

static int
pull_and_tell(struct pull *p, struct error *err)
{
	const struct options *o = p->options;
	struct error second;
	int result;

	if (incoming_paused(p->site, err) != 0 ||
	    turn_finish_pending(p->site, err) == -1 ||
	    intake_open(&p->intake, p->site,
		(struct relay_options){
		    .source = o->peer, .import = o->import, .pulled = true },
		program_report, err) == -1 ||
	    (p->view = view_open(p->site, STORE_ANY_ORDER, err)) == NULL ||
	    (o->create &&
		groups_create(&p->client, p->site, o->patterns, err) == -1) ||
	    groups_choose(p, err) == -1)
		return -1;
	if (p->job_count == 0)
		return settings_refuse(err,
		    "we carry no group that matches `%.*s'; make some with -c, or newsgroup",
		    SLICE_ARGS(o->patterns));
	result = pull(p, err);
	intake_follow_up(&p->intake);
	if (tell_outcome(p, result == -1 ? &second : err) == -1)
		return -1;
	return result;
}

static int
pull_server(struct site *site, struct options *o, struct error *err)
{
	struct pull p = { .site = site,
		.options = o,
		.client = { .site = site,
		    .remote = &o->remote,
		    .reader = true },
		.run.pulled = true };
	struct batchparms parms = { 0 };
	int result = o->peer == NULL ? batchparms_load(&parms, site, err) : 0;

	/* A fault in one site's line is for batcher to report. */
	if (parms.usable)
		result = 0;
	if (result == 0 && o->peer == NULL)
		o->peer = site_at(&parms, &o->remote);
	p.run.name = o->peer != NULL ? o->peer : o->remote.name;
	if (o->peer == NULL)
		o->peer = o->remote.host;
	if (result == 0)
		result =
		    bookmarks_open(&p.bookmarks, site, o->remote.name, err);
	if (result == LOCK_BUSY && o->verbose)
		program_print("%s: another nntppull is at it", p.run.name);
	if (result == 0)
		result = pull_and_tell(&p, err);
	client_hang_up(&p.client);
	intake_close(&p.intake);
	view_close(p.view);
	bookmarks_close(&p.bookmarks);
	arrivals_free(&p.arrivals);
	buf_free(&p.text);
	arena_free(&p.names);
	free(p.jobs);
	batchparms_free(&parms);
	return result == -1 ? -1 : 0;
}

/* The list is for making a site, so there need be none yet. */
static int
list_groups(struct site *site, const struct options *o, struct error *err)
{
	struct client c = {
		.site = site, .remote = &o->remote, .reader = true
	};
	struct stat st;
	int result;

	*site = (struct site){ 0 };
	result = dir_open(&site->ctl, NULL, site_ctl_path(), err);
	if (result == -1 && err->cause == ENOENT) {
		result = 0;
	} else if (result == 0 &&
	    (result = dir_stat(&site->ctl, "whoami", &st, err)) == 0) {
		dir_close(&site->ctl);
		result = site_open(site, err);
	}
	if (result != -1)
		result = groups_print(&c, o->patterns, err);
	client_hang_up(&c);
	return result;
}

int
main(int argc, char **argv)
{
	struct options o;
	struct error err;
	struct site site;
	int result, status = EX_OK;

	program_start("nntppull", help, argc, argv);
	read_options(&o, argc, argv);
	if (o.list)
		result = list_groups(&site, &o, &err);
	else if ((result = site_open_as_owner(&site, &err)) == 0)
		result = pull_server(&site, &o, &err);
	if (result == -1)
		status = program_report(&site, &err);
	site_close(&site);
	return program_finish(status);
}
