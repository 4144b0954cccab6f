/* prompt.h - reading a login or a password from stdin. */
#ifndef NEWS_PROMPT_H
#define NEWS_PROMPT_H

#include "news/base/buf.h"
#include "news/base/error.h"

/* Print the prompt on stderr, and add to line what precedes the newline. */
int prompt_line(const char *prompt, struct buf *line, struct error *err);
/* The same on a terminal, with no echo. */
int prompt_secret(const char *prompt, struct buf *line, struct error *err);

#endif
