/* nntppull - fetch news from a server.  See nntppull(8), and pull.h. */
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "news/cli/program.h"
#include "news/config/batchparms.h"
#include "news/format/date.h"
#include "news/format/pattern.h"
#include "news/format/settings.h"
#include "news/site/lock.h"
#include "pull.h"
#include "replica.h"

static const char help[] =
    "usage: nntppull [-vZ] [-f group]\n"
    "       nntppull [-vZ] [-w seconds | -P]\n"
    "       nntppull [-cisvZ] [-g patterns] [-h site] [-n count | -d days] URL\n"
    "       nntppull -l [-sZ] [-g patterns] URL\n"
    "\n"
    "With no URL, do all that a leaf needs: send its posts to its providers,\n"
    "fetch the groups that are read, and expire.\n"
    "  -f group     only fetch this group, as nntpd does for a reader\n"
    "At a replica, copy what has changed at its primary.\n"
    "  -w seconds   stay, and do so again after this long\n"
    "  -P           promote the replica instead, so that it takes news itself\n"
    "With nntp://host[:port] or nntps://host[:port], fetch and file what is new\n"
    "in our groups there.\n"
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
	uint64_t seconds;

	switch (letter) {
	case 'c':
		o->create = true;
		break;
	case 'd':
		if (!settings_days(slice_of(argument), &age))
			refuse("-d takes days, such as 7 or 0.5");
		o->since = age < time(NULL) ? time(NULL) - age : 1;
		break;
	case 'f':
		o->visited = argument;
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
	case 'P':
		o->promote = true;
		break;
	case 's':
		o->remote.starttls = true;
		break;
	case 'v':
		o->verbose = true;
		break;
	case 'w':
		if (!slice_number(slice_of(argument), DAY, &seconds) ||
		    seconds == 0)
			refuse("-w takes whole seconds, from 1 to a day's");
		o->wait = (unsigned)seconds;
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
	bool needs_url = false;
	int c;

	*o = (struct options){ .patterns = slice_of("all"),
		.last = NO_LIMIT,
		.most = NO_LIMIT,
		.verbose = isatty(STDOUT_FILENO) };
	while ((c = getopt(argc, argv, "cd:f:g:h:iln:Psvw:Z")) != -1) {
		read_option(o, c, optarg);
		needs_url |= strchr("fPvwZ", c) == NULL;
	}
	if ((o->wait > 0) + o->promote + (o->visited != NULL) +
		(optind < argc) >
	    1)
		program_usage();
	if (optind == argc && !needs_url)
		return;
	if (optind != argc - 1 || (o->last != NO_LIMIT && o->since != 0) ||
	    (o->list && (o->create || o->import)))
		program_usage();
	if (remote_parse(&o->remote, slice_of(argv[optind]), &err) == -1 ||
	    pattern_check(o->patterns, &err) == -1)
		refuse(err.text);
}

static int
pull_server(struct site *site, struct options *o, struct error *err)
{
	struct batchparms parms = { 0 };
	struct pull p = { 0 };
	int result = o->peer == NULL ? batchparms_load(&parms, site, err) : 0;
	const char *name;

	/* A fault in one site's line is for batcher to report. */
	if (parms.usable)
		result = 0;
	if (result == 0 && o->peer == NULL)
		o->peer = provider_site_at(&parms, &o->remote);
	name = o->peer != NULL ? o->peer : o->remote.name;
	if (o->peer == NULL)
		o->peer = o->remote.host;
	if (result == 0)
		result = pull_open(&p, site, o, err);
	p.run.name = name;
	if (result == LOCK_BUSY && o->verbose)
		program_print("%s: another nntppull is at it", name);
	if (result == 0)
		result = pull(&p, err);
	pull_close(&p);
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
	else if ((result = site_open_as_owner(&site, &err)) == 0 &&
	    optind < argc)
		result = pull_server(&site, &o, &err);
	else if (result == 0 && o.promote)
		result = replica_promote(&site, &err);
	else if (result == 0 && (o.wait > 0 || conf_is_replica(&site.conf)))
		result = replica_follow(&site,
		    (struct follow_options){
			o.wait, o.remote.no_deflate, o.verbose },
		    &err);
	else if (result == 0)
		status = leaf_run(&site, &o);
	if (result == -1)
		status = program_report(&site, &err);
	site_close(&site);
	return program_finish(status);
}
