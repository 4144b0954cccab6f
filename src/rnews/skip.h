/*
 * skip.h - moving text that cannot be filed from the input to in.coming/bad.
 *
 * split.c decides what is damaged or too large.  The text is never held all at
 * once.  -1 is local trouble; the damage itself is no error.
 */
#ifndef SKIP_H
#define SKIP_H

#include <stdbool.h>
#include <stdint.h>

#include "badparts.h"
#include "news/base/error.h"
#include "news/format/batch.h"
#include "unpack.h"

/* Zeroed but for the first two fields, it is ready. */
struct skipper {
	struct unpacking *input;
	struct bad_parts *parts;
	bool resumed;	  /* after damage */
	uint64_t crlfs;	  /* in what was last skipped */
	char reason[256]; /* why that was skipped */
};

/* The next so many bytes are damaged. */
int skip_bytes(struct skipper *s, uint64_t bytes, const char *what,
    struct error *err);
/* All that is left is damaged. */
int skip_rest(struct skipper *s, const char *what, struct error *err);
/* The same, but resume at a sound chain of counts (resync.h), once an input. */
int skip_until_sound(struct skipper *s, const char *what, struct error *err);

/* The next so many bytes are an oversize article, with any count line. */
int skip_oversize(struct skipper *s, uint64_t bytes, struct slice id,
    struct error *err);
/* Then skip what remains of it, if its count left out the CRs. */
int skip_uncounted(struct skipper *s, const struct count *count,
    struct error *err);

#endif
