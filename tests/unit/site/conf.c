/* news.conf. */
#include "news/site/conf.h"

#include "../../lib/unit.h"
#include "news/format/date.h"

static void
defaults(void **state)
{
	struct error err;
	struct conf c;

	assert_ok(conf_load(&c, *state, &err), &err);
	assert_int_equal(c.max_article, 16 * MIB);
	assert_int_equal(c.max_header, MIB);
	assert_int_equal(c.max_batch, 1024 * MIB);
	assert_int_equal(c.max_bad, 1024 * MIB);
	assert_int_equal(c.bad_days.seconds, 0);
	assert_int_equal(c.umask, 022);
	assert_int_equal(c.cancels, CANCELS_KEY);
	assert_int_equal(c.barrier, BARRIER_AUTO);
	assert_string_equal(c.filter, "");
	assert_string_equal(c.complaints, "");
	assert_string_equal(c.sendmail, "sendmail -oi");
	assert_int_equal(c.max_post, 512 * MIB);
	assert_int_equal(c.idle_days.seconds, 35 * DAY);
	assert_int_equal(c.compact, 50);
	assert_int_equal(c.nntp_timeout, 1800);
	conf_free(&c);
}

static void
each_kind_of_value(void **state)
{
	struct error err;
	struct conf c;

	put_file("news.conf",
	    "version 1\nMax-Article = 2 MB # small\nmax-batch: 5G\n"
	    "bad-days 0.5\nmin-free 7 %\ntimeout\t30\numask 0027\n"
	    "barrier FSYNC\ncancels none\npath \"/a b:/c\"\n"
	    "filter grep -v ' #x'\n");
	assert_ok(conf_load(&c, *state, &err), &err);
	assert_int_equal(c.max_article, 2 * MIB);
	assert_true(c.max_batch == UINT64_C(5) << 30);
	assert_int_equal(c.bad_days.seconds, DAY / 2);
	assert_int_equal(c.min_free, 7);
	assert_int_equal(c.timeout, 30);
	assert_int_equal(c.umask, 027);
	assert_int_equal(c.barrier, BARRIER_FSYNC);
	assert_int_equal(c.cancels, CANCELS_NONE);
	assert_string_equal(c.path, "/a b:/c");
	assert_string_equal(c.filter, "grep -v ' #x'");
	conf_free(&c);
}

static const struct row {
	const char *text, *words;
} refusals[] = {
	{ "\nmax-articel 1M", "news.conf:2: unknown setting `max-articel'" },
	{ "sendmail # the usual", "a command" },
	{ "filter # none", "a command" },
	{ "version 2", "it must be 1" },
	{ "max-article 0", "a size" },
	{ "max-article 513M", "up to 512M" },
	{ "max-batch 1,000", "a size" },
	{ "max-bad 1.5G", "a size" },
	{ "bad-days 0,5", "days" },
	{ "min-free 101", "percentage" },
	{ "timeout -1", "whole seconds" },
	{ "umask 8", "octal" },
	{ "umask 0222", "octal" },
	{ "barrier none", "auto or fsync" },
	{ "cancels yes", "key, all or none" },
	{ "path", "directories" },
};

static void
refuses(void **state)
{
	const struct row *row = *state;
	struct error err;
	struct conf c;

	assert_fails(conf_parse(&c, "news.conf", slice_of(row->text), &err),
	    &err, ERROR_SETTINGS, row->words);
	conf_free(&c);
}

int
main(void)
{
	ADD_FILE_TEST(defaults);
	ADD_FILE_TEST(each_kind_of_value);
	ADD_ROWS(refuses, refusals);
	return run_added_tests();
}
