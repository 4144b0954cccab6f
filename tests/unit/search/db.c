/* The deadline by which a statement of the index's database must end. */
#include "../../../src/libnews/search/db.h"

#include "../../lib/filing.h"
#include "news/base/os.h"

#define COUNT_TO(limit)                                                           \
	"WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n " limit \
	") SELECT count(*) FROM n"

static void
a_deadline_ends_an_endless_statement(void **state)
{
	struct site site;
	struct error err;
	struct db *db;
	int64_t count;

	(void)state;
	open_site_with(&site, "");
	assert_ok(db_open(&db, &site, DB_PRIVATE, &err), &err);
	db_set_deadline(db, os_millis() + 20);
	assert_int_equal(db_number(db, COUNT_TO(""), &count, &err), -1);
	assert_int_not_equal(err.cause, DB_DAMAGED);
	db_set_deadline(db, 0);
	assert_ok(db_number(db, COUNT_TO("LIMIT 100000"), &count, &err), &err);
	assert_int_equal(count, 100000);
	db_close(db);
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(a_deadline_ends_an_endless_statement);
	return run_added_tests();
}
