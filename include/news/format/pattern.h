/*
 * pattern.h - the lists of newsgroup patterns that settings files hold.
 *
 * A list is C News's, such as "comp,!comp.os,all.misc".  A pattern applies to a
 * group if each of its words equals the group's or is "all".  The group matches
 * if the most specific pattern that applies is not negated.  Order does not
 * matter, and a tie is no match.
 *
 * A list that starts with ~ is INN's, such as "~*,!comp.*,@*.binaries.*".  Its
 * patterns are wildmats, and the last that fits decides.  ! negates, and @
 * negates and poisons.
 */
#ifndef NEWS_PATTERN_H
#define NEWS_PATTERN_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/slice.h"

enum pattern_verdict {
	PATTERN_MISS,
	PATTERN_MATCH,
	PATTERN_POISON /* unwanted, and so is all that is cross-posted to it */
};

enum pattern_verdict pattern_judge(struct slice patterns, struct slice group);

static inline bool
pattern_match(struct slice patterns, struct slice group)
{
	return pattern_judge(patterns, group) == PATTERN_MATCH;
}

/* Does the list match name, and spell it out too? */
bool pattern_names(struct slice patterns, struct slice name);

/* False only if no name at all can match. */
bool pattern_can_match(struct slice patterns);

/*
 * Fail, saying what to write instead, on a list that cannot mean what it says.
 */
int pattern_check(struct slice patterns, struct error *err);
/* False if they miss every group whose name has this first component. */
bool pattern_reaches(struct slice patterns, struct slice hierarchy);

#endif
