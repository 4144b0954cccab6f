/* newsimport - turn archives of news into one batch, in date order. */
#include <inttypes.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/base/mem.h"
#include "news/base/progress.h"
#include "news/cli/program.h"
#include "news/format/settings.h"
#include "output.h"
#include "repair.h"
#include "source.h"
#include "walk.h"

static const char help[] =
    "usage: newsimport [-qv] [-m memory] [-s size] path ...\n"
    "\n"
    "Turn mbox files, directories of articles and batches into one batch on\n"
    "stdout, in date order, for `rnews -i'.  A path of - is stdin.\n"
    "\n"
    "  -m memory  sort this much at a time (64M); the rest goes in $TMPDIR\n"
    "  -q         print no counts\n"
    "  -s size    skip articles larger than this (16M)\n"
    "  -v         name each article that is repaired or skipped\n";

/* Keeps sums of sizes within a 32-bit size_t. */
#define LARGEST_OPTION (1024 * MIB)

struct import {
	size_t memory, max_size;
	bool quiet, verbose;
	struct sorter *sorter;
	uint64_t sorted;
	struct tally tally;
	const char *path; /* of the file being read */
};

/*
 * Count notes on the current file, or on an article in it if found is not NULL.
 */
static void
take_notes(struct import *im, note_set notes, const struct found *found)
{
	for (enum note n = 0; n < NOTE_COUNT; n++) {
		if (!(notes & NOTE_BIT(n)))
			continue;
		im->tally.notes[n]++;
		if (im->verbose && found != NULL && !found->alone)
			program_warn("%s: byte %" PRIu64 ": %s", im->path,
			    found->offset, note_text(n));
		else if (im->verbose)
			program_warn("%s: %s", im->path, note_text(n));
	}
}

static int
import_article(void *context, struct found *found, struct error *err)
{
	struct import *im = context;
	struct article a;
	const bool usable = repair_article(found, im->max_size, &a);

	progress_show("articles read", ++im->tally.read, 0);
	take_notes(im, found->notes, found);
	if (!usable)
		return 0;
	im->sorted++;
	return sorter_add(im->sorter,
	    &(struct dated){ a.date, a.value[HEADER_MESSAGE_ID], a.text }, err);
}

/*
 * A damaged file is reported, and the others are still read.  So is one that
 * holds no news, if the user named it; a directory may hold anything.
 */
static int
import_file(struct import *im, const struct file *f, bool named,
    struct error *err)
{
	struct source source;
	int result = source_open(&source, f, err);

	im->path = f->path;
	/* Twice the limit, since taking out CRs can halve an article. */
	if (result == 0)
		result = split_archive(&source.stream, 2 * im->max_size,
		    import_article, im, err);
	if (result == SPLIT_NO_NEWS && named &&
	    stream_view(&source.stream).len > 0)
		result = error_set(err, ERROR_DATA,
		    "not an mbox, a batch or an article");
	source_close(&source);
	if (result == SPLIT_NO_NEWS)
		take_notes(im, NOTE_BIT(NOTE_OTHER_FILE), NULL);
	if (result != -1)
		return 0;
	if (err->kind != ERROR_DATA)
		return -1;
	program_warn("%s: %s", f->path, err->text);
	im->tally.notes[NOTE_BAD_FILE]++;
	return 0;
}

static int
import_entry(void *context, const char *path, bool regular, struct error *err)
{
	struct import *im = context;
	struct file f;
	/* The spool may be live, and expire may have been here first. */
	int result = regular ?
	    file_open_optional(&f, NULL, path, O_RDONLY, err) :
	    FILE_ABSENT;

	if (result == FILE_ABSENT) {
		im->path = path;
		take_notes(im, NOTE_BIT(NOTE_OTHER_FILE), NULL);
		return 0;
	}
	if (result == 0)
		result = import_file(im, &f, false, err);
	file_drop(&f);
	return result;
}

static int
import_path(struct import *im, const char *path, struct error *err)
{
	static char stdin_name[] = "standard input";
	struct file f;
	struct stat st;
	int result;

	if (strcmp(path, "-") == 0)
		return import_file(im,
		    &(struct file){ STDIN_FILENO, stdin_name }, true, err);
	if (dir_stat(NULL, path, &st, err) == -1)
		return -1;
	if (S_ISDIR(st.st_mode))
		return walk_tree(path, import_entry, im, err);
	if ((result = file_open(&f, NULL, path, O_RDONLY, err)) == 0)
		result = import_file(im, &f, true, err);
	file_drop(&f);
	return result;
}

static int
import_all(struct import *im, char *const paths[], struct error *err)
{
	char stdout_name[] = "standard output";
	const struct file to = { STDOUT_FILENO, stdout_name };
	const char *scratch = getenv("TMPDIR");
	int result = 0;

	/* Not /tmp, which is often memory by another name. */
	if (scratch == NULL || scratch[0] == '\0')
		scratch = "/var/tmp";
	im->sorter = sorter_new(im->memory, scratch);
	for (; *paths != NULL && result == 0; paths++)
		result = import_path(im, *paths, err);
	if (result == 0)
		result =
		    output_batch(im->sorter, im->sorted, &to, &im->tally, err);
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

static void
read_options(struct import *im, int argc, char *argv[])
{
	int letter;

	while ((letter = getopt(argc, argv, "m:qs:v")) != -1)
		switch (letter) {
		case 'm':
			im->memory = size_option(letter, optarg);
			break;
		case 'q':
			im->quiet = true;
			break;
		case 's':
			im->max_size = size_option(letter, optarg);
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
	struct import im = { .memory = 64 * MIB, .max_size = 16 * MIB };
	struct error err;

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
	if (import_all(&im, argv + optind, &err) == -1)
		return program_report(NULL, &err);
	if (!im.quiet)
		tally_report(&im.tally);
	return program_finish(im.tally.notes[NOTE_BAD_FILE] > 0 ? EX_DATAERR :
								  EX_OK);
}
