/*
 * pattern.h - C News's newsgroup patterns, such as "comp,!comp.os,all.misc".
 *
 * A pattern applies to a group if each of its words equals the group's or is
 * "all".  The group matches if the most specific pattern that applies is not
 * negated.  Order does not matter, and a tie is no match.
 */
#ifndef NEWS_PATTERN_H
#define NEWS_PATTERN_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/slice.h"

bool pattern_match(struct slice patterns, struct slice group);

/*
 * Fail, saying what to write instead, on a list that cannot mean what it says.
 */
int pattern_check(struct slice patterns, struct error *err);

#endif
