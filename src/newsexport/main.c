/* newsexport - write a site's articles out, or search them. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "config.h"
#include "news/base/mem.h"
#include "news/cli/program.h"
#include "news/format/date.h"
#include "news/format/pattern.h"
#include "newsexport.h"
#include "search.h"

static const char help[] =
    "usage: newsexport [-av] [-f form] [-g patterns] [-s date] [-u date]\n"
    "                  [-m header:regex] ... [-b regex] ... [maildir]\n"
    "\n"
    "Write each article once, as stored, in the order of arrival: all of them, or\n"
    "those that meet every condition.  Regexes are extended, and ignore case.\n"
    "\n"
    "  -a               let -s and -u go by arrival, not by the Date header\n"
    "  -b regex         a line of the body matches\n"
    "  -f form          batch (the default), mbox or ids on stdout; or maildir\n"
    "  -g patterns      it is in one of these groups, as in comp,!comp.os\n"
    "  -m header:regex  this header matches, as in 'From:nasa\\.gov'\n"
    "  -s date          it is of this date or later, as in 1993-04-15\n"
    "  -u date          it is from before this date\n"
    "  -v               say how many were written\n";

struct request {
	struct choice choice;
	struct output output;
	const char *maildir;
	bool verbose;
};

static _Noreturn void
refuse(int letter, const char *text, const char *why)
{
	program_warn("-%c %s: %s", letter, text, why);
	program_usage();
}

static enum form
form_option(const char *text)
{
	static const char *const names[] = { [FORM_BATCH] = "batch",
		[FORM_MBOX] = "mbox",
		[FORM_MAILDIR] = "maildir",
		[FORM_IDS] = "ids" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (slice_is_nocase(slice_of(text), names[i]))
			return (enum form)i;
	refuse('f', text, "give batch, mbox, maildir or ids");
}

static int64_t
date_option(int letter, const char *text)
{
	int64_t when;

	if (!date_parse(slice_of(text), &when) ||
	    date_is_ambiguous(slice_of(text)))
		refuse(letter, text,
		    "give a date such as 1993-04-15 or `1993-04-15 12:00 -0500'");
	return when;
}

static void
groups_option(struct choice *choice, const char *text)
{
	struct error err;

	if (choice->groups != NULL)
		refuse('g', text, "give one list, with commas");
	if (pattern_check(slice_of(text), &err) == -1)
		refuse('g', text, err.text);
	if (!pattern_can_match(slice_of(text)))
		refuse('g', text,
		    "no group can match; start the list with all");
	choice->groups = text;
}

static void
condition_option(struct choice *choice, int letter, const char *text)
{
	struct condition c = { .expression = text };
	struct search *trial;
	struct error err;

	if (letter == 'm') {
		c.header = slice_head(slice_of(text), strcspn(text, ":"));
		if (text[c.header.len] != ':' ||
		    !slice_made_of(c.header, "-_."))
			refuse(letter, text,
			    "give a header's name, a colon and a regular expression");
		/*
		 * A value starts after the blanks, as one is used to typing it.
		 */
		c.expression += c.header.len + 1;
		c.expression += strspn(c.expression, " \t");
	}
	if ((trial = search_new(c.expression, &err)) == NULL)
		refuse(letter, text, err.text);
	search_free(trial);
	choice->conditions = mem_grow(choice->conditions, choice->count,
	    &choice->room, sizeof c);
	choice->conditions[choice->count++] = c;
}

static void
read_options(struct request *r, int argc, char *argv[])
{
	int letter;

	while ((letter = getopt(argc, argv, "ab:f:g:m:s:u:v")) != -1)
		switch (letter) {
		case 'a':
			r->choice.by_arrival = true;
			break;
		case 'b':
		case 'm':
			condition_option(&r->choice, letter, optarg);
			break;
		case 'f':
			r->output.form = form_option(optarg);
			break;
		case 'g':
			groups_option(&r->choice, optarg);
			break;
		case 's':
			r->choice.since = date_option(letter, optarg);
			break;
		case 'u':
			r->choice.until = date_option(letter, optarg);
			break;
		case 'v':
			r->verbose = true;
			break;
		default:
			program_usage();
		}
	if (argc - optind != (r->output.form == FORM_MAILDIR)) {
		program_warn(
		    "name a directory with -f maildir, and nothing otherwise");
		program_usage();
	}
	r->maildir = argv[optind];
}

static void
tell_of_damage(const struct site *site, struct buf *what)
{
	program_warn("%s; run newscheck", buf_string(what));
	store_log_damage(site, "%s", what->p);
	what->len = 0;
}

static int
report(const struct site *site, const struct totals *t, bool verbose)
{
	struct buf what = { 0 };

	if (verbose)
		program_warn("%" PRIu64 " article%s written", t->written,
		    plural(t->written));
	if (t->absent > 0) {
		buf_printf(&what,
		    "%" PRIu64 " article%s of history could not be found",
		    t->absent, plural(t->absent));
		tell_of_damage(site, &what);
	}
	if (t->cut_off > 0) {
		buf_printf(&what, "%" PRIu64 " article%s written cut off",
		    t->cut_off, plural(t->cut_off));
		tell_of_damage(site, &what);
	}
	if (t->garbled > 0) {
		buf_printf(&what,
		    "%" PRIu64 " garbled line%s of history passed over",
		    t->garbled, plural(t->garbled));
		tell_of_damage(site, &what);
	}
	if (t->unlisted.len > 0) {
		buf_printf(&what,
		    "articles that history lacks, such as %.*s, were left out",
		    SLICE_ARGS(buf_slice(&t->unlisted)));
		tell_of_damage(site, &what);
	}
	buf_free(&what);
	return t->absent + t->cut_off + t->garbled + t->unlisted.len > 0 ?
	    EX_DATAERR :
	    EX_OK;
}

static int
run(struct request *r)
{
	struct totals totals = { 0 };
	struct site site;
	struct error err;
	int status = EX_IOERR; /* whoever closed the pipe has seen enough */
	int result = site_open(&site, &err);

	if (result == 0)
		result = output_open(&r->output, r->maildir, &err);
	if (result == 0)
		result = export_articles(&site, &r->choice, &r->output, &totals,
		    &err);
	result = output_close(&r->output, result, &err);
	if (result == 0)
		status = report(&site, &totals, r->verbose);
	else if (err.cause != EPIPE)
		status = program_report(NULL, &err);
	site_close(&site);
	buf_free(&totals.unlisted);
	return status;
}

/* Debian's core package is built without GMime; tidings-search has the rest. */
static void
hand_over_search(char *argv[])
{
	struct buf name = { 0 };

	buf_printf(&name, "%s-mime", argv[0]);
	(void)execvp(buf_string(&name), argv);
	program_warn(
	    "this build decodes no MIME, and may miss articles (%s: %s)",
	    name.p, strerror(errno));
	buf_free(&name);
}

int
main(int argc, char *argv[])
{
	struct request r = { .choice = {
				 .since = INT64_MIN, .until = INT64_MAX } };
	int status = EX_USAGE;

	program_start("newsexport", help, argc, argv);
	read_options(&r, argc, argv);
	if (!NEWS_SEARCH && r.choice.count > 0)
		hand_over_search(argv);
	if ((r.output.form == FORM_BATCH || r.output.form == FORM_MBOX) &&
	    isatty(STDOUT_FILENO))
		program_warn(
		    "the articles would go to the terminal; add `> FILE' or `| less', or use -f ids");
	else
		status = run(&r);
	free(r.choice.conditions);
	return program_finish(status);
}
