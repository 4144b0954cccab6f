/* Keeping what could not be filed. */
#include "news/incoming/bad.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>

#include "../../lib/site.h"

/* The name is good until the next call. */
static const char *
path_of(const struct bad_part *p, const char *suffix)
{
	static char path[sizeof p->name + 40];

	(void)snprintf(path, sizeof path, "arts/" BAD_DIR "/%s%s", p->name,
	    suffix);
	return path;
}

static void
an_article_is_kept_as_a_batch_until_it_is_old(void **state)
{
	struct bad_part p = { 0 };
	uint64_t removed = 0;
	struct error err;
	struct site site;

	(void)state;
	open_new_site(&site, "");
	p.bad = bad_new(&site);
	assert_ok(bad_keep_article(&p, S("text\n"), S("<1@x>"), "no Date",
		      &err),
	    &err);
	assert_ok(bad_finish(&p, 0, &err), &err);
	assert_file(path_of(&p, ""), "#! rnews 5\ntext\n");
	assert_file(path_of(&p, WHY_SUFFIX), "tidings-why 1\n<1@x> no Date\n");

	assert_ok(bad_clear(&site, time(NULL) - 600, &removed, &err), &err);
	assert_int_equal(removed, 0);
	assert_ok(bad_clear(&site, time(NULL) + 600, &removed, &err), &err);
	assert_false(exists(path_of(&p, "")));
	assert_false(exists(path_of(&p, WHY_SUFFIX)));
	bad_free(p.bad);
	site_close(&site);
}

static void
a_user_may_fill_half_and_a_failure_leaves_nothing(void **state)
{
	struct bad_part p = { .from_user = true };
	struct buf data = { 0 };
	struct error err;
	struct site site;

	(void)state;
	open_new_site(&site, "");
	site.conf.max_bad = 1000;
	p.bad = bad_new(&site);
	add_repeated(&data, "x", 400);
	assert_ok(bad_write(&p, buf_slice(&data), &err), &err);
	assert_true(exists(path_of(&p, "")));
	assert_fails(bad_write(&p, buf_slice(&data), &err), &err, ERROR_SYSTEM,
	    "max-bad");
	assert_int_equal(err.cause, EDQUOT);
	assert_int_equal(bad_finish(&p, -1, &err), -1);
	assert_false(exists(path_of(&p, "")));

	p.from_user = false;
	assert_ok(bad_write(&p, buf_slice(&data), &err), &err);
	assert_ok(bad_write(&p, buf_slice(&data), &err), &err);
	assert_ok(bad_finish(&p, 0, &err), &err);
	buf_free(&data);
	bad_free(p.bad);
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(an_article_is_kept_as_a_batch_until_it_is_old);
	ADD_FILE_TEST(a_user_may_fill_half_and_a_failure_leaves_nothing);
	return run_added_tests();
}
