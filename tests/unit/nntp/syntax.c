/* Status lines and the arguments of commands. */
#include "news/nntp/syntax.h"

#include <stdlib.h>

#include "../../lib/unit.h"
#include "news/format/names.h"

#define NOW INT64_C(1798000000) /* in 2026 */

static const struct range_row {
	const char *text;
	bool valid;
	struct range want;
} ranges[] = {
	{ "7", true, { 7, 7 } },
	{ "7-", true, { 7, NUMBER_MAX } },
	{ "4-2", true, { 4, 2 } },
	{ "0000000000000001-9999999999999999", true, { 1, NUMBER_MAX + 1 } },
	{ "00000000000000001", false, { 0, 0 } },
	{ "-7", false, { 0, 0 } },
	{ "1-2-3", false, { 0, 0 } },
	{ "+1", false, { 0, 0 } },
};

static void
reads_range(void **state)
{
	const struct range_row *r = *state;
	struct range got;

	assert_int_equal(nntp_range(slice_of(r->text), &got), r->valid);
	if (r->valid)
		assert_memory_equal(&got, &r->want, sizeof got);
}

static const struct time_row {
	const char *date, *time;
	int64_t want; /* -1 if it is refused */
} times[] = {
	{ "19700102", "000001", 86401 },
	{ "700101", "000000", 0 },
	{ "260101", "000000", 1767225600 },
	{ "270101", "000000", -1356998400 },
	{ "20240229", "120000", 1709208000 },
	{ "20990101", "000000", 4070908800 },
	{ "20230229", "120000", -1 },
	{ "20241301", "120000", -1 },
	{ "20240100", "120000", -1 },
	{ "20240101", "240000", -1 },
	{ "2024011", "120000", -1 },
	{ "18991231", "120000", -1 },
};

static void
reads_time(void **state)
{
	const struct time_row *r = *state;
	int64_t got;

	if (!nntp_time(slice_of(r->date), slice_of(r->time), true, NOW, &got))
		got = -1;
	assert_int_equal(got, r->want);
}

static int64_t
in_tokyo(const char *date, const char *time)
{
	int64_t got;

	assert_int_equal(setenv("TZ", "JST-9", 1), 0);
	assert_true(nntp_time(slice_of(date), slice_of(time), false, NOW,
	    &got));
	return got;
}

static void
reads_local_time(void **state)
{
	(void)state;
	assert_int_equal(in_tokyo("20240229", "210000"), 1709208000);
	assert_int_equal(in_tokyo("19700101", "085959"), -1);
	/* These are beyond a time_t of 32 bits. */
	assert_true(in_tokyo("20990102", "000000") > 4070908800);
	assert_true(in_tokyo("19000101", "000000") <= -2208988800);
}

static const struct endpoint_row {
	const char *text, *host; /* NULL if it is refused */
	uint16_t port;
} endpoints[] = {
	{ "oak.example", "oak.example", 119 },
	{ "127.0.0.1:1119", "127.0.0.1", 1119 },
	{ "[::1]", "::1", 119 },
	{ "[::]:563", "::", 563 },
	{ "::1", NULL, 0 },
	{ "oak:", NULL, 0 },
	{ "oak:65536", NULL, 0 },
	{ "[::1]119", NULL, 0 },
	{ "ann@oak", NULL, 0 },
};

static void
reads_endpoint(void **state)
{
	const struct endpoint_row *r = *state;
	struct slice host;
	uint16_t port = 119;

	assert_int_equal(nntp_endpoint(slice_of(r->text), &host, &port),
	    r->host != NULL);
	if (r->host == NULL)
		return;
	assert_slice(host, r->host);
	assert_int_equal(port, r->port);
}

static void
reads_replies_and_ids(void **state)
{
	struct reply r;

	(void)state;
	assert_true(reply_parse(S("238 <a@b> "), &r));
	assert_int_equal(r.code, 238);
	assert_slice(r.text, "<a@b>");
	assert_true(reply_parse(S("501"), &r));
	assert_false(reply_parse(S("2000 ok"), &r));
	assert_false(reply_parse(S("099 ok"), &r));
	assert_false(reply_parse(S("20"), &r));
	assert_true(nntp_msgid(S("<a>")));
	assert_false(nntp_msgid(S("<a>b>")));
	assert_false(nntp_msgid(S("<\xe9@b>")));
}

int
main(void)
{
	ADD_ROWS(reads_range, ranges);
	ADD_ROWS(reads_time, times);
	ADD_TEST(reads_local_time);
	ADD_ROWS(reads_endpoint, endpoints);
	ADD_TEST(reads_replies_and_ids);
	return run_added_tests();
}
