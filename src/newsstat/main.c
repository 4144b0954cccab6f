/* newsstat - show how a site is doing.  See newsstat(1). */
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "news/base/draft.h"
#include "news/cli/program.h"
#include "news/format/date.h"
#include "news/format/settings.h"
#include "newsstat.h"

#define EX_ATTENTION 1
#define MOST_ROWS 1000

static const char help[] =
    "usage: newsstat [-H | -j | -p] [-m] [-d days] [-n rows] [-o file] [-b age]\n"
    "                [-e age] [-i age] [-q age] [-s age] [-w age] [log ...]\n"
    "\n"
    "Show what came, what was refused, what waits and who is connected.\n"
    "  -H       print a report with charts, as HTML\n"
    "  -j       print JSON\n"
    "  -p       print metrics for Prometheus\n"
    "  -m       monitor: say only what needs attention, and then exit 1\n"
    "  -d days  days of traffic to show (7; with -H, 56)\n"
    "  -n rows  rows in each table (5; with -H, 10)\n"
    "  -o file  replace this file, instead of printing\n"
    "These need attention.  An age is like 90s, 30m, 12h or 2d, or is `off'.\n"
    "  -b age   in.coming/bad, for this long after it is added to (1d)\n"
    "  -e age   errlog, likewise (1d)\n"
    "  -i age   input that has waited this long (1h)\n"
    "  -q age   an article that has been queued this long (2d)\n"
    "  -s age   a peer that has been silent this long (2d)\n"
    "  -w age   an article that has been held this long (2d)\n";

static void
format_attention(struct buf *b, const struct report *r)
{
	buf_add(b, buf_slice(&r->attention));
}

static const struct form {
	int option;
	void (*format)(struct buf *b, const struct report *r);
	size_t days, rows, daily_names;
} forms[] = {
	{ 0, format_screen, 7, 5, 0 },
	{ 'm', format_attention, 7, 5, 0 },
	{ 'j', format_json, 7, 5, 0 },
	{ 'p', format_metrics, 7, 5, 100 },
	{ 'H', format_page, 56, 10, 500 },
};

struct options {
	const struct form *form;
	bool monitor;
	const char *output; /* NULL for stdout */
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
	struct options o = { .form = forms,
		.limits = { .errlog = DAY,
		    .bad = DAY,
		    .input = DAY / 24,
		    .held = 2 * DAY,
		    .backlog = 2 * DAY,
		    .silence = 2 * DAY } };
	int c, form = 0;

	while ((c = getopt(argc, argv, "b:d:e:Hi:jmn:o:pq:s:w:")) != -1)
		if (c == 'b')
			o.limits.bad = read_age(c, optarg);
		else if (c == 'd')
			r->days = read_count(c, optarg, MOST_DAYS);
		else if (c == 'e')
			o.limits.errlog = read_age(c, optarg);
		else if (c == 'i')
			o.limits.input = read_age(c, optarg);
		else if ((c == 'H' || c == 'j' || c == 'p') &&
		    (form == 0 || form == c))
			form = c;
		else if (c == 'm')
			o.monitor = true;
		else if (c == 'n')
			r->rows = read_count(c, optarg, MOST_ROWS);
		else if (c == 'o')
			o.output = optarg;
		else if (c == 'q')
			o.limits.backlog = read_age(c, optarg);
		else if (c == 's')
			o.limits.silence = read_age(c, optarg);
		else if (c == 'w')
			o.limits.held = read_age(c, optarg);
		else
			program_usage();
	while (o.form->option != (form == 0 && o.monitor ? 'm' : form))
		o.form++;
	if (r->days == 0)
		r->days = o.form->days;
	if (r->rows == 0)
		r->rows = o.form->rows;
	r->daily_names = o.form->daily_names;
	return o;
}

static int
list_dates(struct report *r, int64_t silence, struct error *err)
{
	const int64_t shown = (int64_t)r->days * DAY;
	const int64_t judged = silence + (WEEK + 1) * DAY;

	r->since = r->now - (judged > shown ? judged : shown);
	for (size_t i = 0; i < r->days; i++)
		if (local_date(r->now, (int)(i + 1) - (int)r->days,
			&r->dates[i], err) == -1)
			return -1;
	return 0;
}

static int
gather(struct report *r, const struct options *o, char *const *logs,
    struct error *err)
{
	const int form = o->form->option;

	judge_certificate(r);
	if (site_open(&r->site, err) == -1 ||
	    (r->store = store_open(&r->site, STORE_IN_ORDER, err)) == NULL ||
	    list_dates(r, o->limits.silence, err) == -1)
		return -1;
	store_trust_overview(r->store);
	/* Before nntplog: a peer that hangs up must be in one or the other. */
	survey_server(r);
	if (form != 'm' || o->limits.silence != AGE_OFF) {
		if (read_traffic(r, logs, err) == -1)
			return -1;
		if (read_clients(r, err) == -1)
			complain(r, err);
	}
	if (form != 'm' && form != 'p')
		survey_groups(r);
	survey_waiting(r);
	if (form == 'H' && track_disk(r, err) == -1)
		complain(r, err);
	judge(r, &o->limits);
	return 0;
}

/* Whoever reads the file meanwhile gets all of the old text or of the new. */
static int
replace_file(const char *name, struct slice text, struct error *err)
{
	char suffix[32];
	struct draft draft;
	struct stat st;

	if (lstat(name, &st) == 0 && !S_ISREG(st.st_mode))
		return error_set(err, ERROR_SYSTEM,
		    "%s is not a plain file, so -o cannot replace it", name);
	/* No lock keeps another run away. */
	(void)snprintf(suffix, sizeof suffix, ".%ld.new", (long)getpid());
	if (draft_begin_as(&draft, NULL, name, suffix, err) == -1)
		return -1;
	return draft_finish(&draft, file_write(&draft.file, text, err), err);
}

static void
publish(struct report *r, const struct options *o)
{
	struct buf text = { 0 };
	struct error err;

	o->form->format(&text, r);
	for (struct slice rest = buf_slice(&text);
	     o->output == NULL && rest.len > 0;) {
		const struct slice line = slice_cut(&rest, '\n');

		program_print("%.*s", SLICE_ARGS(line));
	}
	if (o->output != NULL &&
	    replace_file(o->output, buf_slice(&text), &err) == -1) {
		program_warn("%s", err.text);
		r->status = EX_IOERR;
	}
	if (o->monitor && r->attention.len > 0 && r->status == EX_OK)
		r->status = EX_ATTENTION;
	buf_free(&text);
}

static void
report_free(struct report *r)
{
	tally_free(&r->traffic.neighbours);
	tally_free(&r->traffic.reasons);
	daily_free(&r->traffic.daily);
	free(r->backlogs);
	free(r->largest);
	peers_free(&r->peers);
	clients_free(&r->clients);
	free(r->roster.v);
	names_free(&r->feeders);
	buf_free(&r->attention);
	arena_free(&r->arena);
	store_close(r->store);
	site_close(&r->site);
}

int
main(int argc, char **argv)
{
	static struct report r;
	struct options o;
	struct error err;

	program_start("newsstat", help, argc, argv);
	r.now = time(NULL);
	o = read_options(&r, argc, argv);
	if (gather(&r, &o, argv + optind, &err) == -1)
		complain(&r, &err);
	else
		publish(&r, &o);
	report_free(&r);
	return program_finish(r.status);
}
