/* import.h - from the paths to the sorter, and from there to the batch. */
#ifndef NEWSIMPORT_IMPORT_H
#define NEWSIMPORT_IMPORT_H

#include "news/base/file.h"
#include "repair.h"
#include "repeats.h"
#include "sorter.h"
#include "tally.h"

struct import {
	size_t memory;
	bool quiet, verbose;
	struct repair_rules rules;
	const char *scratch; /* a directory */
	const char *rejects_path;
	struct file rejects; /* for what is skipped, if it is open */
	struct sorter *sorter;
	uint64_t sorted;
	struct repeats repeats;
	struct tally tally;
};

/* A damaged file is reported and counted, and is no failure. */
int import_path(struct import *im, const char *path, struct error *err);

/* Count something about the article with this Message-ID. */
void import_note_id(struct import *im, enum note note, struct slice id);
/* Add an article to the rejects, which are open. */
int import_reject(struct import *im, struct slice text, int64_t date,
    struct error *err);

/*
 * Finish the sorter into a batch on `to'.  Of the copies of an article with the
 * same date, the first is written, unless it is only the start of another.
 */
int output_batch(struct import *im, const struct file *to, struct error *err);

#endif
