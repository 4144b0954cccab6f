/*
 * restore.h - judging an article that history knows, but that has expired.
 *
 * It is filed in those of its groups that lack it.  Its new line of history
 * takes over the old one's live links, and the same commit strikes out the old
 * one.
 */
#ifndef RESTORE_H
#define RESTORE_H

#include "judge.h"

/* Set the part of j that is for restoring.  hit may be NULL. */
int restore_begin(const struct criteria *c, struct judgement *j,
    const struct article *a, const struct index_hit *hit, struct error *err);

/* The rest change nothing for an article that is not being restored. */

/* Drop the places where it still is.  False if it is missing from none. */
bool restore_where_missing(struct judgement *j);
/* Ask for the numbers of the expired links that its line still shows. */
void restore_numbers(struct judgement *j);
/* Were the numbers in its Xref given to it here? */
bool restore_trusts_xref(const struct criteria *c, const struct judgement *j,
    const struct article *a);

#endif
