/* Errors. */
#include "news/base/error.h"

#include <errno.h>

#include "../../lib/unit.h"

static void
context_keeps_kind_and_cause(void **state)
{
	struct error err;

	(void)state;
	errno = ENOSPC;
	assert_fails(error_sys(&err, "write %s", "f"), &err, ERROR_SYSTEM,
	    strerror(ENOSPC));
	assert_fails(error_wrap(&err, "batch %d", 7), &err, ERROR_SYSTEM,
	    "batch 7: write f: ");
	assert_int_equal(err.cause, ENOSPC);
	assert_int_equal(error_set(&err, ERROR_DATA, "100%%"), -1);
	assert_string_equal(err.text, "100%");
	assert_int_equal(err.kind, ERROR_DATA);
	assert_int_equal(err.cause, 0);
}

static void
cause_survives_a_long_name(void **state)
{
	struct buf name = { 0 };
	struct error err;

	(void)state;
	add_repeated(&name, "x", 5000);
	errno = EIO;
	error_sys(&err, "read %s", buf_string(&name));
	assert_true(slice_ends(slice_of(err.text), strerror(EIO)));
	error_wrap(&err, "import");
	assert_true(slice_starts(slice_of(err.text), "import: read x"));
	assert_true(slice_ends(slice_of(err.text), strerror(EIO)));
	error_set(&err, ERROR_DATA, "why");
	error_wrap(&err, "%s", name.p);
	assert_true(slice_ends(slice_of(err.text), "x: why"));
	buf_free(&name);
}

static void
may_quote_its_own_text(void **state)
{
	struct error err;

	(void)state;
	error_set(&err, ERROR_SYSTEM, "inner");
	error_set(&err, ERROR_DATA, "outer (%s)", err.text);
	assert_string_equal(err.text, "outer (inner)");
}

int
main(void)
{
	ADD_TEST(context_keeps_kind_and_cause);
	ADD_TEST(cause_survives_a_long_name);
	ADD_TEST(may_quote_its_own_text);
	return run_added_tests();
}
