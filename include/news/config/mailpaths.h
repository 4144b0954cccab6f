/* mailpaths.h - the moderators' addresses.  See mailpaths(5). */
#ifndef NEWS_MAILPATHS_H
#define NEWS_MAILPATHS_H

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"

#define MAILPATHS_FILE "mailpaths"

typedef void mailpaths_visit(void *context, unsigned line,
    struct slice patterns, struct slice form);
/* Check and visit each line of text, which came from `name'. */
int mailpaths_each(const char *name, struct slice text, mailpaths_visit *visit,
    void *context, struct error *err);

/*
 * Set address to that of group's moderator, or to nothing if no line gives one.
 * It is one word, which a mailer cannot take for an option, a file or a
 * command.  Every line is checked.
 */
int mailpaths_find(const char *name, struct slice text, struct slice group,
    struct buf *address, struct error *err);

#endif
