/* strays.h - finding what history has lost track of, for a takedown. */
#ifndef STRAYS_H
#define STRAYS_H

#include "news/format/idlist.h"
#include "news/store/store.h"

/*
 * Add to `due' each link that overview lists with one of the IDs, and each that
 * it does not list but whose article has one.  A group that cannot be read does
 * not stop the others; the last error is returned.
 */
int strays_find(struct store *store, const struct site *site,
    const struct id_list *ids, struct removal *due, struct error *err);

#endif
