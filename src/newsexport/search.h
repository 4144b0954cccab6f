/*
 * search.h - extended regular expressions, without case, line by line.
 *
 * regexec() is several times slower than inflating, so a plain phrase, or a
 * choice of them such as nasa|space shuttle, is sought without it.
 */
#ifndef NEWSEXPORT_SEARCH_H
#define NEWSEXPORT_SEARCH_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/slice.h"

/* It belongs to one thread. */
struct search;

/* NULL if the expression is faulty. */
struct search *search_new(const char *expression, struct error *err);
void search_free(struct search *s);
/* Does any line of text match?  A NUL ends a line too. */
bool search_finds(struct search *s, struct slice text);

#endif
