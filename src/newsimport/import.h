/* import.h - from the paths to the sorter, and from there to the batch. */
#ifndef NEWSIMPORT_IMPORT_H
#define NEWSIMPORT_IMPORT_H

#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/repair/repair.h"
#include "sorter.h"
#include "split.h"
#include "tally.h"

/*
 * The Message-IDs that come with more than one date.  The batch is written by
 * date, so only these need be remembered all through.  A sort of their own
 * finds them in bounded memory.  Zeroed but for the sorter, it is ready.
 */
struct repeats {
	struct sorter *sorter;
	struct table by_hash;
	struct arena arena;
	int64_t last_hash, last_date; /* while sorting */
};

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

/* Tell output.c of each article that goes to the sorter. */
int repeats_add(struct repeats *r, const struct dated *a, struct error *err);
void repeats_free(struct repeats *r);

/*
 * Finish the sorter into a batch on `to'.  Of the copies of an article with the
 * same date, the first is written, unless it is only the start of another.
 */
int output_batch(struct import *im, const struct file *to, struct error *err);

#endif
