/* Queues. */
#include "news/feed/queue.h"

#include "../../lib/site.h"
#include "news/site/lock.h"

#define TOGO "out.going/oak/togo"

/* Open the queue, finish at most so many lines, and check which they were. */
static void
take(struct site *site, size_t most, const char *want)
{
	struct buf got = { 0 };
	struct slice line;
	struct error err;
	struct queue q;

	assert_ok(queue_open(&q, site, TOGO, false, &err), &err);
	while (most > 0 && queue_claim(&q, &err) == 1)
		for (; most > 0 && stream_line(&q.lines, &line, &err) == 1;
		     most--) {
			buf_add(&got, line);
			assert_ok(queue_advance(&q, q.lines.offset, &err),
			    &err);
		}
	assert_ok(queue_close(&q, 0, &err), &err);
	assert_buf(&got, want);
	buf_free(&got);
}

static uint64_t
length(const struct site *site)
{
	struct error err;
	uint64_t lines;

	assert_ok(queue_length(site, TOGO, &lines, &err), &err);
	return lines;
}

static void
formats(void **state)
{
	struct buf b = { 0 };

	(void)state;
	for (const char *form = "FfnI"; *form != '\0'; form++)
		queue_format(&b, (enum queue_form) * form,
		    (struct link){ S("a.b"), 7 }, 123, S("<i@d>"));
	assert_buf(&b, "a/b/7\na/b/7 123\na/b/7 <i@d>\n<i@d>\n");
	buf_free(&b);
}

static void
lines_come_once_and_oldest_first(void **state)
{
	struct error err;
	struct site site;

	(void)state;
	open_new_site(&site, "");
	assert_int_equal(queue_has_work(&site, TOGO, &err), 0);
	put_file("arts/" TOGO, "5\n6\n");
	put_file("arts/" TOGO ".more", "4\n");
	put_file("arts/" TOGO ".next", "3\n");
	put_file("arts/" TOGO ".2", "1\n2\n");
	take(&site, 1, "1\n");
	assert_int_equal(length(&site), 5);
	take(&site, 4, "2\n3\n4\n5\n");
	append_file("arts/" TOGO, "7\n");
	assert_int_equal(length(&site), 2);
	assert_int_equal(queue_has_work(&site, TOGO, &err), 1);
	take(&site, SIZE_MAX, "6\n7\n");
	assert_int_equal(queue_has_work(&site, TOGO, &err), 0);
	site_close(&site);
}

static void
a_place_that_is_in_doubt_loses_no_line(void **state)
{
	static const char *const doubtful[] = { "", "rubbish\n",
		"tidings-sent 1 999\n" };
	struct site site;

	(void)state;
	open_new_site(&site, "");
	for (size_t i = 0; i < COUNT_OF(doubtful); i++) {
		put_file("arts/" TOGO ".work", "1\n2\n");
		put_file("arts/" TOGO ".sent", doubtful[i]);
		take(&site, SIZE_MAX, "1\n2\n");
	}
	site_close(&site);
}

static void
one_reader_whose_additions_wait_for_the_next(void **state)
{
	struct queue q, other;
	struct error err;
	struct site site;

	(void)state;
	open_new_site(&site, "");
	put_file("arts/" TOGO, "1\n");
	assert_ok(queue_open(&q, &site, TOGO, false, &err), &err);
	assert_int_equal(queue_open(&other, &site, TOGO, false, &err),
	    LOCK_BUSY);
	assert_ok(queue_close(&other, 0, &err), &err);
	assert_int_equal(queue_claim(&q, &err), 1);
	assert_ok(queue_add(q.site, q.name, S("2\n"), &err), &err);
	assert_ok(queue_advance(&q, 2, &err), &err);
	assert_int_equal(queue_claim(&q, &err), 0);
	assert_ok(queue_close(&q, 0, &err), &err);
	take(&site, SIZE_MAX, "2\n");
	site_close(&site);
}

int
main(void)
{
	ADD_TEST(formats);
	ADD_FILE_TEST(lines_come_once_and_oldest_first);
	ADD_FILE_TEST(a_place_that_is_in_doubt_loses_no_line);
	ADD_FILE_TEST(one_reader_whose_additions_wait_for_the_next);
	return run_added_tests();
}
