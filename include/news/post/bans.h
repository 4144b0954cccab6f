/*
 * bans.h - NEWSCTL/bans: who may not post.  Only the site's owner can read it.
 *
 * A poster is named as user:LOGIN, as local:ACCOUNT, or by an address or a
 * block.  A person and an address are as in struct poster.
 */
#ifndef NEWS_BANS_H
#define NEWS_BANS_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/site/site.h"

#define BANS_FILE "bans"

/*
 * Add a name to b in the one form that is compared, in which an IPv6 address
 * stands for its /64.  False if it is no name.
 */
bool poster_name_parse(struct buf *b, struct slice text);
/* Add the name of the person, or for want of one, of the address. */
void poster_name_format(struct buf *b, struct slice person,
    struct slice address);
bool poster_name_fits(struct slice name, struct slice person,
    struct slice address);

/* Returns 1, 0 or -1. */
int bans_include(const struct site *site, struct slice person,
    struct slice address, struct error *err);
/* Call visit with the name on each line. */
int bans_each(const struct site *site,
    void (*visit)(void *context, struct slice name), void *context,
    struct error *err);
/* Durably add or remove a name.  Returns 1, 0 if it was so already, or -1. */
int bans_set(const struct site *site, struct slice name, bool banned,
    struct error *err);

#endif
