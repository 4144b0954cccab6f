/*
 * wildmat.h - shell-like patterns, as in RFC 3977 and INN: "comp.*,!*.vms".
 *
 * A pattern covers the whole text, and case counts.  * is any run of
 * characters, ? is one, [a-z] and [^a-z] are sets, and \ makes the next
 * character plain.  A character is a UTF-8 sequence, or else one byte.  A
 * malformed pattern matches nothing.  No input takes longer than the length of
 * the text times that of the longest run between two stars.
 */
#ifndef NEWS_WILDMAT_H
#define NEWS_WILDMAT_H

#include <stdbool.h>

#include "news/base/slice.h"

/* One pattern, in which comma and ! are plain: for XPAT and for addresses. */
bool wildmat_simple(struct slice pattern, struct slice text);

/* Patterns with commas between.  The last that fits decides, and ! negates. */
bool wildmat_match(struct slice list, struct slice text);

/*
 * Take the next trimmed, non-empty pattern of a list; false when none is left.
 * A comma in a set or after a backslash does not part patterns.
 */
bool wildmat_next(struct slice *rest, struct slice *pattern);

/* Is each set closed, and each backslash followed by something? */
bool wildmat_valid(struct slice pattern);

#endif
