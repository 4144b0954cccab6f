/* takedown.h - taking articles down on the admin's word. */
#ifndef TAKEDOWN_H
#define TAKEDOWN_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/site/lock.h"

/* Returned for an ID that history does not have; newshist exits so too. */
#define UNKNOWN_ID 1

/* Message-IDs, each once, in the order given.  Zeroed, there are none. */
struct id_list {
	struct slice *v;
	size_t count, room;
	struct table folded;
	struct arena arena;
};

/* Add an ID as a person typed it; or, for "-", those on stdin. */
int id_list_read(struct id_list *ids, const char *given, struct error *err);
bool id_list_has(const struct id_list *ids, struct slice id);
void id_list_free(struct id_list *ids);

/* An unknown ID is reported, and recorded like the others (takedowns.h). */
int take_down(const struct expire_lock *lock, const struct id_list *ids,
    bool dry_run, bool verbose, struct error *err);

#endif
