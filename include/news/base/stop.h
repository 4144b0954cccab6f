/* stop.h - SIGTERM and SIGINT ask us to stop; we do at the next safe point. */
#ifndef NEWS_STOP_H
#define NEWS_STOP_H

#include <stdbool.h>

#include "news/base/error.h"

/*
 * Catch the two, unless our parent ignores them.  Also make a closed pipe and
 * a file size limit plain errors rather than deaths.
 */
int stop_install(struct error *err);
bool stop_requested(void);
/* A safe point: fails, with cause EINTR, once a stop has been requested. */
int stop_check(struct error *err);

#endif
