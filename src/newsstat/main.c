/* newsstat - show how a site is doing.  See newsstat(1). */
#include <stdlib.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "news/cli/program.h"
#include "news/format/date.h"
#include "news/format/settings.h"
#include "newsstat.h"

#define EX_ATTENTION 1
#define MOST_ROWS 1000

static const char help[] =
    "usage: newsstat [-j] [-m] [-d days] [-n rows] [-b age] [-e age] [-i age]\n"
    "                [-q age] [log ...]\n"
    "\n"
    "Show what came, what was refused and what waits, by default from NEWSCTL/log.\n"
    "  -j       print JSON\n"
    "  -m       monitor: say only what needs attention, and then exit 1\n"
    "  -d days  days of traffic to show (7)\n"
    "  -n rows  rows in each table (5)\n"
    "These need attention.  An age is like 90s, 30m, 12h or 2d, or is `off'.\n"
    "  -b age   in.coming/bad, for this long after it is added to (1d)\n"
    "  -e age   errlog, likewise (1d)\n"
    "  -i age   input that has waited this long (1h)\n"
    "  -q age   an article that has been queued this long (2d)\n";

struct options {
	bool json, monitor;
	struct limits limits;
};

static size_t
read_count(int option, const char *text, uint64_t most)
{
	uint64_t n;

	if (slice_number(slice_of(text), most, &n) && n > 0)
		return (size_t)n;
	program_warn("-%c is `%s'; it must be from 1 to %u", option, text,
	    (unsigned)most);
	exit(EX_USAGE);
}

static int64_t
read_age(int option, const char *text)
{
	static const struct {
		const char *suffix;
		int64_t in_a_day;
	} units[] = { { "s", DAY }, { "m", 1440 }, { "h", 24 }, { "d", 1 } };
	const struct slice age = slice_of(text);
	int64_t seconds;

	if (slice_is(age, "off"))
		return AGE_OFF;
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (slice_ends(age, units[i].suffix) &&
		    settings_days(slice_head(age, age.len - 1), &seconds))
			return seconds / units[i].in_a_day;
	program_warn("-%c is `%s'; write an age such as 30m, 12h or 2d, or off",
	    option, text);
	exit(EX_USAGE);
}

static struct options
read_options(struct report *r, int argc, char **argv)
{
	struct options o = { .limits = { .errlog = DAY,
				 .bad = DAY,
				 .input = DAY / 24,
				 .backlog = 2 * DAY } };
	int c;

	while ((c = getopt(argc, argv, "b:d:e:i:jmn:q:")) != -1)
		if (c == 'b')
			o.limits.bad = read_age(c, optarg);
		else if (c == 'd')
			r->days = read_count(c, optarg, MOST_DAYS);
		else if (c == 'e')
			o.limits.errlog = read_age(c, optarg);
		else if (c == 'i')
			o.limits.input = read_age(c, optarg);
		else if (c == 'j')
			o.json = true;
		else if (c == 'm')
			o.monitor = true;
		else if (c == 'n')
			r->rows = read_count(c, optarg, MOST_ROWS);
		else if (c == 'q')
			o.limits.backlog = read_age(c, optarg);
		else
			program_usage();
	return o;
}

static int
report(struct report *r, const struct options *o, char *const *logs,
    struct error *err)
{
	const bool brief = o->monitor && !o->json;

	if (site_open(&r->site, err) == -1 ||
	    (r->store = store_open(&r->site, STORE_IN_ORDER, err)) == NULL ||
	    (!brief &&
		(read_traffic(r, logs, err) == -1 ||
		    read_clients(&r->clients, &r->site, err) == -1)))
		return -1;
	store_trust_overview(r->store);
	if (!brief)
		survey_groups(r);
	survey_waiting(r);
	judge(r, &o->limits);
	if (o->json)
		print_json(r);
	else if (!brief)
		print_screen(r);
	for (struct slice rest = buf_slice(&r->attention);
	     brief && rest.len > 0;) {
		const struct slice line = slice_cut(&rest, '\n');

		program_print("%.*s", SLICE_ARGS(line));
	}
	if (o->monitor && r->attention.len > 0 && r->status == EX_OK)
		r->status = EX_ATTENTION;
	return 0;
}

int
main(int argc, char **argv)
{
	struct report r = { .now = time(NULL), .rows = 5, .days = 7 };
	struct options o;
	struct error err;

	program_start("newsstat", help, argc, argv);
	o = read_options(&r, argc, argv);
	if (report(&r, &o, argv + optind, &err) == -1)
		r.status = program_report(NULL, &err);

	tally_free(&r.traffic.neighbours);
	tally_free(&r.traffic.reasons);
	free(r.backlogs);
	free(r.largest);
	peers_free(&r.peers);
	clients_free(&r.clients);
	buf_free(&r.attention);
	arena_free(&r.arena);
	store_close(r.store);
	site_close(&r.site);
	return program_finish(r.status);
}
