/*
 * oldlists.h - moving NEWSCTL/cancelled and NEWSCTL/forgotten into history.
 *
 * An earlier release listed in them the IDs that compacting had dropped, but
 * that were still to be refused.
 */
#ifndef NEWS_OLDLISTS_H
#define NEWS_OLDLISTS_H

#include "news/base/error.h"
#include "news/site/site.h"

/*
 * Give each ID a line, and then remove the lists.  It takes turns of its own,
 * if there is a list.  Call it before trusting that history lacks an ID.
 */
int oldlists_move(const struct site *site, struct error *err);

#endif
