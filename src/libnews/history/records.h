/*
 * records.h - a file of numbered records of one size, for the index alone.
 *
 * This is all that we ask of Berkeley DB.  It has no transactions here, so a
 * file is written once, and is thrown away unless that ends well.
 */
#ifndef RECORDS_H
#define RECORDS_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"

/* One fills a page. */
#define RECORD_BYTES 1984

struct records;

struct records *records_open(const struct dir *d, const char *name,
    struct error *err);
struct records *records_create(const struct dir *d, const char *name,
    struct error *err);
/* Makes what was put durable.  result is as for file_close(); r may be NULL. */
int records_close(struct records *r, int result, struct error *err);

/* Numbers start at 0. */
int records_put(struct records *r, uint64_t number,
    const uint8_t from[RECORD_BYTES], struct error *err);
/* A record that is missing is an error, as one that is damaged is. */
int records_get(struct records *r, uint64_t number, uint8_t to[RECORD_BYTES],
    struct error *err);

#endif
