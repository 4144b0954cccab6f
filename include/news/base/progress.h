/* progress.h - a line that shows a long run's progress, on a terminal only. */
#ifndef NEWS_PROGRESS_H
#define NEWS_PROGRESS_H

#include <stdint.h>

/*
 * Show how far a task has come; total is 0 if unknown.  Cheap enough to call
 * for every article, from the main thread.  The first second is silent.
 */
void progress_show(const char *task, uint64_t done, uint64_t total);
/* Take the line away, before other output. */
void progress_clear(void);

#endif
