/* commands.h - the entries of sys that run a command for each article. */
#ifndef NEWS_COMMANDS_H
#define NEWS_COMMANDS_H

#include "news/base/error.h"
#include "news/config/sys.h"
#include "news/site/site.h"

/*
 * Run feed's command for each article in its queue, outside a turn.  A line
 * stays until the command has exited 0 for it, and a failure stops this feed.
 * Does nothing if another process is at it.
 */
int commands_run(const struct site *site, const struct feed *feed,
    struct error *err);

#endif
