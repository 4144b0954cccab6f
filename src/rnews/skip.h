/*
 * aside.h - passing over text that cannot be filed.
 *
 * split.c decides what is damaged or too large.  These functions put word of it
 * on the conveyor, in its place among the articles, and move the text from the
 * front of the input to in.coming/bad (keep.h), never holding it all at once.
 * -1 is local trouble; the damage itself is no error.
 */
#ifndef ASIDE_H
#define ASIDE_H

#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/format/batch.h"
#include "split.h"

/* How much of an oversize article is parsed, to name it in the log. */
#define GLIMPSE (16 * KIB)

/* Only say what is wrong; no text is moved. */
int aside_report(struct splitter *s, const char *what, struct error *err);
/* The next so many bytes are damaged. */
int aside_bytes(struct splitter *s, uint64_t bytes, const char *what,
    struct error *err);
/* All that is left is damaged. */
int aside_rest(struct splitter *s, const char *what, struct error *err);
/* The same, but resume at a sound chain of counts (resync.h), once an input. */
int aside_until_sound(struct splitter *s, const char *what, struct error *err);

/*
 * Pass an article of so many bytes, with its count line of line_len.  The
 * caller has its start in view.
 */
int aside_oversize(struct splitter *s, size_t line_len, uint64_t bytes,
    struct error *err);
/* Then pass what remains of it, if its count left out the CRs. */
int aside_uncounted(struct splitter *s, const struct count *count,
    struct error *err);

#endif
