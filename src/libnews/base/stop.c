/* stop.c - signals that ask us to stop. */
#include "news/base/stop.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_bool requested;

static void
note_signal(int number)
{
	(void)number;
	requested = true;
}

/* No SA_RESTART: a signal must end a wait for a lock. */
static int
handle(int number, void (*handler)(int), struct error *err)
{
	struct sigaction action = { .sa_handler = handler }, before;

	if (sigemptyset(&action.sa_mask) == -1 ||
	    sigaction(number, NULL, &before) == -1)
		return error_sys(err, "examine signal %d", number);
	if (handler == note_signal && before.sa_handler == SIG_IGN)
		return 0;
	if (sigaction(number, &action, NULL) == -1)
		return error_sys(err, "handle signal %d", number);
	return 0;
}

int
stop_install(struct error *err)
{
	if (handle(SIGTERM, note_signal, err) == -1 ||
	    handle(SIGINT, note_signal, err) == -1 ||
	    handle(SIGPIPE, SIG_IGN, err) == -1 ||
	    handle(SIGXFSZ, SIG_IGN, err) == -1)
		return -1;
	/* If it were inherited as ignored, no exit status would reach us. */
	return handle(SIGCHLD, SIG_DFL, err);
}

bool
stop_requested(void)
{
	return requested;
}

int
stop_check(struct error *err)
{
	if (!requested)
		return 0;
	error_set(err, ERROR_SYSTEM, "stopped by a signal");
	err->cause = EINTR;
	return -1;
}
