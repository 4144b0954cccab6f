/* takedown.h - taking articles down on the admin's word. */
#ifndef TAKEDOWN_H
#define TAKEDOWN_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/site/lock.h"

/* Returned for an ID that history does not have; newshist exits so too. */
#define UNKNOWN_ID 1

/* The ID is as a person typed it. */
int take_down(const struct expire_lock *lock, const char *given, bool verbose,
    struct error *err);

#endif
