/* What each class of state file makes of damage and of other versions. */
#include "news/site/statefile.h"

#include "../../lib/unit.h"

static const struct row {
	enum state_class class;
	const char *text;
	uint64_t number;
	const char *refusal;
} rows[] = {
	{ STATE_TRUTH, "x 2 7\n", 7, NULL },
	{ STATE_TRUTH, "x 1 7\n", 7, NULL },
	{ STATE_TRUTH, BYTE_ORDER_MARK "# mine\r\n\r\nx 2 7\r\n", 7, NULL },
	{ STATE_TRUTH, "", 0, "f:1: it must read so" },
	{ STATE_TRUTH, "x 2 7 8\n", 0, "f:1: it must read so" },
	{ STATE_TRUTH, "x 2 seven\n", 0, "f:1: it must read so" },
	{ STATE_TRUTH, "x 3 7\n", 0, "later Tidings" },
	{ STATE_EDITED, "7\n", 7, NULL },
	{ STATE_EDITED, "x 3\n7\n", 0, "later Tidings" },
	{ STATE_CURSOR, "7\n", 0, NULL },
	{ STATE_CURSOR, "xy 2 7\n", 0, NULL },
	{ STATE_CURSOR, "x 3 7\n", 0, "later Tidings" },
	{ STATE_DERIVED, "x 3 7\n", 0, NULL },
};

static void
each_class(void **state)
{
	for (const struct row *r = rows; r < rows + COUNT_OF(rows); r++) {
		const struct state_format sf = { "x", 2, r->class, "so" };
		struct error err;
		uint64_t n;
		int result;

		put_file("f", r->text);
		result = state_numbers(&sf, *state, "f", &n, 1, &err);
		assert_int_equal(result, r->refusal != NULL ? -1 : 0);
		if (r->refusal != NULL)
			assert_non_null(strstr(err.text, r->refusal));
		else
			assert_int_equal(n, r->number);
	}
}

int
main(void)
{
	ADD_FILE_TEST(each_class);
	return run_added_tests();
}
