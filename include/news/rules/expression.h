/*
 * expression.h - extended regular expressions that no text can make slow.
 *
 * regexec() may take quadratic time or worse, and stops at a NUL.  This reads
 * each byte once.  It matches within a line, by bytes, and ignores ASCII case.
 * rules(5) has the syntax.
 */
#ifndef NEWS_EXPRESSION_H
#define NEWS_EXPRESSION_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/slice.h"

struct expression;

/* The error is an ERROR_SETTINGS that says what to write instead. */
struct expression *expression_compile(struct slice source, struct error *err);
/* Does some line of text hold a match?  e learns, so it is for one thread. */
bool expression_finds(struct expression *e, struct slice text);
/* e may be NULL. */
void expression_free(struct expression *e);

#endif
