/* Signals that ask us to stop.  A request is for good, so there is one test. */
#include "news/base/stop.h"

#include <errno.h>
#include <signal.h>

#include "../../lib/unit.h"
#include "news/base/child.h"

static void
signal_is_noted_unless_ignored(void **state)
{
	const struct command slow = { .shell = "sleep 30",
		.path = "/usr/bin:/bin" };
	struct error err;

	(void)state;
	assert_true(signal(SIGINT, SIG_IGN) != SIG_ERR);
	assert_true(signal(SIGTERM, SIG_DFL) != SIG_ERR);
	assert_ok(stop_install(&err), &err);
	assert_int_equal(raise(SIGINT), 0);
	assert_int_equal(raise(SIGPIPE), 0);
	assert_int_equal(raise(SIGXFSZ), 0);
	assert_ok(stop_check(&err), &err);

	assert_int_equal(raise(SIGTERM), 0);
	assert_true(stop_requested());
	assert_fails(stop_check(&err), &err, ERROR_SYSTEM, "signal");
	assert_int_equal(err.cause, EINTR);
	assert_fails(child_run(&slow, NULL, &err), &err, ERROR_SYSTEM,
	    "stopped by a signal");
}

int
main(void)
{
	ADD_TEST(signal_is_noted_unless_ignored);
	return run_added_tests();
}
