/* newsindex - bring the word index up to date. */
#include <inttypes.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/cli/program.h"
#include "news/search/wordindex.h"

static const char help[] =
    "usage: newsindex [-ev] [-s articles]\n"
    "\n"
    "Bring up to date the index that newsfind and newsweb use, making it if need be.\n"
    "  -e           also erase the words of what was cancelled, and check every page\n"
    "  -s articles  put at most so many in a stretch, which is erased as a whole\n"
    "  -v           say what was done\n";

static int
report(const struct site *site, const struct indexing *job, bool verbose)
{
	struct error err;

	if (job->remade)
		program_warn("%s/" WORDS_FILE
			     " was damaged, and has been made again",
		    site->arts.path);
	if (verbose)
		program_print("%" PRIu64 " article%s indexed, %" PRIu64
			      " dropped",
		    job->added, plural(job->added), job->dropped);
	if (job->unread == 0)
		return EX_OK;
	error_set(&err, ERROR_DATA,
	    "%" PRIu64 " article%s of history could not be read; run newscheck",
	    job->unread, plural(job->unread));
	return program_report(site, &err);
}

int
main(int argc, char *argv[])
{
	struct indexing job = { .stretch = STRETCH_MOST };
	bool verbose = false;
	struct error err;
	struct site site;
	int letter, status;
	uint64_t n;

	program_start("newsindex", help, argc, argv);
	while ((letter = getopt(argc, argv, "es:v")) != -1)
		if (letter == 'e')
			job.erase = true;
		else if (letter == 's' &&
		    slice_number(slice_of(optarg), STRETCH_MOST, &n) && n > 0)
			job.stretch = (uint32_t)n;
		else if (letter == 'v')
			verbose = true;
		else
			program_usage();
	if (optind < argc)
		program_usage();
	if (site_open_as_owner(&site, &err) == -1 ||
	    wordindex_update(&site, &job, &err) == -1)
		status = program_report(&site, &err);
	else
		status = report(&site, &job, verbose);
	site_close(&site);
	return program_finish(status);
}
