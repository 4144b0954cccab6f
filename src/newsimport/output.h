/* output.h - writing the batch, with one copy of each article. */
#ifndef NEWSIMPORT_OUTPUT_H
#define NEWSIMPORT_OUTPUT_H

#include "news/base/error.h"
#include "news/base/file.h"
#include "sorter.h"
#include "tally.h"

/*
 * Finish the sorter, which holds `count' articles, into a batch on `to'.  Of
 * those with the same date and Message-ID, the first is written.
 */
int output_batch(struct sorter *sorter, uint64_t count, const struct file *to,
    struct tally *tally, struct error *err);

#endif
