/*
 * run.h - the keys of a range of history, in a file that is written once.
 *
 * Its records are a header, a Bloom filter in pieces, and buckets.  The keys
 * are in order of hash.  Each is in the bucket that its hash names or, if that
 * is full, in a later one.  Numbers have their most significant byte first.
 */
#ifndef RUN_H
#define RUN_H

#include "keys.h"
#include "records.h"

struct run_header {
	struct range range;
	uint64_t count;	 /* of keys */
	uint64_t pieces; /* of the filter */
	uint64_t homes;	 /* the buckets that a hash can name */
	uint64_t buckets;
};

struct run {
	struct run_header header;
	struct stat file;
	struct records *records;
	uint8_t **pieces; /* each is read when it is first needed */
	size_t filter_bytes;
	uint64_t held; /* the record that is in `bucket', or 0 */
	uint8_t bucket[RECORD_BYTES];
};

struct run *run_open(const struct dir *d, const char *name, struct error *err);
void run_close(struct run *r);

struct run_cursor {
	struct run *run;
	uint64_t bucket;
	size_t slot;
};

/*
 * Start at the first key whose hash is not below this.  Returns 1; 0 if the
 * filter says that no key has the hash; or -1.  *filter_bytes counts what all
 * filters hold in core; past a bound, the bucket is read instead.
 */
int run_seek(struct run *r, uint64_t hash, size_t *filter_bytes,
    struct run_cursor *c, struct error *err);
/* Returns 1, 0 at the end, or -1. */
int run_next(struct run_cursor *c, struct key *key, struct error *err);

/*
 * Durably write one run in place of several that follow each other, and of the
 * keys that follow them.  If it fails, no file is left.
 */
int run_write(const struct dir *d, const char *name, struct run *const *runs,
    size_t count, struct keys *keys, struct error *err);

#endif
