/* newsimport - turn archives of news into one batch, in date order. */
#include <stdlib.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "import.h"
#include "news/base/mem.h"
#include "news/cli/program.h"
#include "news/format/names.h"
#include "news/format/settings.h"

static const char help[] =
    "usage: newsimport [-qtv] [-g group] [-m memory] [-r file] [-s size] path ...\n"
    "\n"
    "Turn mailboxes, saved articles, directories, batches, and zip and tar files\n"
    "of them into one batch on stdout, in date order, for `rnews -i'.  A path of\n"
    "- is stdin.\n"
    "\n"
    "  -g group   the group for articles that name none\n"
    "  -m memory  sort this much at a time (48M); the rest goes in $TMPDIR\n"
    "  -q         print no counts\n"
    "  -r file    write the articles that are skipped to this new mbox\n"
    "  -s size    skip articles larger than this (16M)\n"
    "  -t         date an article that has no date by its file's time\n"
    "  -v         name each thing that is repaired, guessed or skipped\n";

/* Keeps sums of sizes within a 32-bit size_t. */
#define LARGEST_OPTION (1024 * MIB)
/* For sorting the Message-IDs. */
#define IDS_MEMORY (4 * MIB)

static int
import_all(struct import *im, char *const paths[], struct error *err)
{
	int result = 0;

	im->scratch = getenv("TMPDIR");
	/* Not /tmp, which is often memory by another name. */
	if (im->scratch == NULL || im->scratch[0] == '\0')
		im->scratch = "/var/tmp";
	im->sorter = sorter_new(im->memory, im->scratch);
	im->repeats.sorter = sorter_new(IDS_MEMORY, im->scratch);
	for (; *paths != NULL && result == 0; paths++)
		result = import_path(im, *paths, err);
	if (result == 0)
		result = output_batch(im, &file_stdout, err);
	if (file_is_open(&im->rejects))
		result = file_close(&im->rejects, result, err);
	repeats_free(&im->repeats);
	sorter_free(im->sorter);
	return result;
}

/* Learn of a mistyped name now, not after hours spent on those before it. */
static int
check_paths(char *const paths[], struct error *err)
{
	for (; *paths != NULL; paths++)
		if (strcmp(*paths, "-") != 0 && access(*paths, R_OK) == -1)
			return error_sys(err, "open %s", *paths);
	return 0;
}

static size_t
size_option(int letter, const char *text)
{
	uint64_t bytes;

	if (settings_size(slice_of(text), &bytes) && bytes > 0 &&
	    bytes <= LARGEST_OPTION)
		return (size_t)bytes;
	program_warn("-%c %s: give a size from 1 to 1G, such as 32M", letter,
	    text);
	program_usage();
}

static const char *
groups_option(const char *text)
{
	struct slice rest = slice_of(text);

	do {
		if (!group_name_valid(slice_cut(&rest, ','))) {
			program_warn(
			    "-g %s: give a group's name, or several with commas between",
			    text);
			program_usage();
		}
	} while (rest.len > 0);
	return text;
}

static void
read_options(struct import *im, int argc, char *argv[])
{
	int letter;

	while ((letter = getopt(argc, argv, "g:m:qr:s:tv")) != -1)
		switch (letter) {
		case 'g':
			im->rules.groups = groups_option(optarg);
			break;
		case 'm':
			im->memory = size_option(letter, optarg);
			break;
		case 'q':
			im->quiet = true;
			break;
		case 'r':
			im->rejects_path = optarg;
			break;
		case 's':
			im->rules.max_size = size_option(letter, optarg);
			break;
		case 't':
			im->rules.use_file_time = true;
			break;
		case 'v':
			im->verbose = true;
			break;
		default:
			program_usage();
		}
	if (optind == argc)
		program_usage();
}

int
main(int argc, char *argv[])
{
	struct import im = { .memory = 48 * MIB,
		.rules = { .max_size = 16 * MIB, .now = time(NULL) } };
	struct error err;
	uint64_t damaged;

	program_start("newsimport", help, argc, argv);
	read_options(&im, argc, argv);
	if (check_paths(argv + optind, &err) == -1) {
		program_warn("%s", err.text);
		return EX_NOINPUT;
	}
	if (isatty(STDOUT_FILENO)) {
		program_warn(
		    "the batch would go to the terminal; add `| rnews -i' or `> FILE'");
		return EX_USAGE;
	}
	/*
	 * Never over a file: the last run's may be half mended, or be our
	 * input.
	 */
	if (im.rejects_path != NULL &&
	    file_open(&im.rejects, NULL, im.rejects_path,
		O_WRONLY | O_CREAT | O_EXCL, &err) == -1) {
		program_warn("%s", err.text);
		return EX_CANTCREAT;
	}
	if (import_all(&im, argv + optind, &err) == -1)
		return program_report(NULL, &err);
	if (!im.quiet)
		tally_report(&im.tally);
	damaged =
	    im.tally.notes[NOTE_BAD_FILE] + im.tally.notes[NOTE_CUT_SHORT];
	return program_finish(damaged > 0 ? EX_DATAERR : EX_OK);
}
