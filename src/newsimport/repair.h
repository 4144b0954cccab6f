/* repair.h - making an article that rnews will take out of what was found. */
#ifndef NEWSIMPORT_REPAIR_H
#define NEWSIMPORT_REPAIR_H

#include <stdbool.h>
#include <stddef.h>

#include "news/format/article.h"
#include "split.h"

/*
 * Change found->text as little as will do, note how in found->notes, and parse
 * it into *a.  The result depends on *found alone, so a second import makes the
 * same Message-IDs.  False if it is past repair or longer than max_size; the
 * one note is then the reason.
 */
bool repair_article(struct found *found, size_t max_size, struct article *a);

#endif
