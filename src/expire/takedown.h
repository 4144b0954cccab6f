/* takedown.h - taking articles down on the admin's word. */
#ifndef TAKEDOWN_H
#define TAKEDOWN_H

#include <stdbool.h>

#include "copies.h"
#include "news/base/error.h"
#include "news/format/idlist.h"
#include "news/site/lock.h"

/* Returned for an ID that history does not have; newshist exits so too. */
#define UNKNOWN_ID 1

/* Add an ID as a person typed it; or, for "-", those on stdin. */
int id_list_read(struct id_list *ids, const char *given, struct error *err);

/*
 * An unknown ID is reported, and recorded like the others (takedowns.h).  A
 * step that fails is reported too, and does not stop the rest.  Returns the
 * exit code.
 */
int take_down(const struct expire_lock *lock, struct copy_search search);

#endif
