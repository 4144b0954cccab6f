/* commands.h - the entries of sys that run a command for each article. */
#ifndef NEWS_COMMANDS_H
#define NEWS_COMMANDS_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/config/sys.h"
#include "news/site/site.h"

/* After a queue's name: the copy that its command is given, from packs. */
#define COMMAND_COPY ".article"

/*
 * Run feed's command for each article in its queue, outside a turn.  A line
 * stays until the command has exited 0 for it (queue_fail).  Does nothing if
 * another process is at it; nor, unless unattended, if the command has timed
 * out lately.
 */
int commands_run(const struct site *site, const struct feed *feed,
    bool unattended, struct error *err);

#endif
