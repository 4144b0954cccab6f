/* progress.c - a line that shows a long run's progress. */
#include "news/base/progress.h"

#include <inttypes.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "news/base/os.h"

static atomic_bool started, terminal;
static _Atomic uint32_t due; /* the low bits of os_millis() */
static atomic_int width;     /* of the line on the screen */

/* One that is stopped, as by ^S, must not stop us: we may hold a lock. */
static bool
terminal_is_ready(void)
{
	return poll(&(struct pollfd){ .fd = STDERR_FILENO, .events = POLLOUT },
		   1, 0) == 1;
}

void
progress_show(const char *task, uint64_t done, uint64_t total)
{
	if (!started) {
		started = true;
		terminal = isatty(STDERR_FILENO);
		due = (uint32_t)os_millis() + 1000;
	}
	if (!terminal || due - (uint32_t)os_millis() <= 1000)
		return;
	due = (uint32_t)os_millis() + 200;
	progress_clear();
	if (!terminal_is_ready())
		return;
	if (total > 0)
		width = fprintf(stderr, "%s: %" PRIu64 "%%", task,
		    done * 100 / total);
	else
		width = fprintf(stderr, "%s: %" PRIu64, task, done);
}

void
progress_clear(void)
{
	if (width > 0 && terminal_is_ready())
		(void)fprintf(stderr, "\r%*s\r", width, "");
	width = 0;
}
