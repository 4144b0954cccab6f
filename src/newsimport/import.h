/* import.h - from the paths to the sorter, and from there to the batch. */
#ifndef NEWSIMPORT_IMPORT_H
#define NEWSIMPORT_IMPORT_H

#include "news/base/file.h"
#include "repair.h"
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
	struct tally tally;
};

/* A damaged file is reported and counted, and is no failure. */
int import_path(struct import *im, const char *path, struct error *err);

/*
 * Finish the sorter, which holds `count' articles, into a batch on `to'.  Of
 * those with the same date and Message-ID, the first is written.
 */
int output_batch(struct sorter *sorter, uint64_t count, const struct file *to,
    struct tally *tally, struct error *err);

#endif
