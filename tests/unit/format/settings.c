/* Settings as people type and save them. */
#include "news/format/settings.h"

#include "../../lib/unit.h"

#define REFUSED (-1)

static const struct text {
	const char *name, *text;
	const char *lines; /* each as "number[line]"; NULL if it is refused */
	const char *why;
} texts[] = {
	{ "empty", "", "", NULL },
	{ "clean", "a b\nc\n", "1[a b]2[c]", NULL },
	{ "no final newline", "a b\nc", "1[a b]2[c]", NULL },
	{ "CRLF", "a b\r\nc\r\n", "1[a b]2[c]", NULL },
	{ "CRLF converted twice", "a \\\r\r\nb\r\r\nc\r\r\n", "1[a b]3[c]",
	    NULL },
	{ "CR", "a b\r\rc\r", "1[a b]3[c]", NULL },
	{ "CR, then a line added by echo", "# x\ra\rb\n", "2[a]3[b]", NULL },
	{ "BOMs", "\357\273\277a\n\357\273\277# x\n", "1[a]", NULL },
	{ "blanks and comments", "\n \t\n  # x\n\ta\tb \n", "4[a\tb]", NULL },
	{ "continued", "a,\\\n\tb,\\ \n c\nd\n", "1[a,b,c]4[d]", NULL },
	{ "continued into nothing", "a\\", "1[a]", NULL },
	{ "a backslash alone", "\\\n\na\n", "3[a]", NULL },
	{ "a part commented out", "a,\\\n#b,\\\nc\n", "1[a,c]", NULL },
	{ "the last part commented out", "a \\\n#b\nc\n", "1[a]3[c]", NULL },
	{ "a comment that may end it or not", "a,\\\n# b\nc\n", NULL,
	    "conf:1: a backslash leads on to a comment" },
	{ "comments do not continue", "# x\\\na\n", "2[a]", NULL },
	{ "UTF-8", "caf\xc3\xa9\n", "1[caf\xc3\xa9]", NULL },
	{ "UTF-16", "\xff\xfe", NULL, "conf:1: the file is in UTF-16" },
	{ "control byte", "a\n\x1a", NULL, "conf:2: control byte 0x1a" },
	{ "no-break space", "a\xc2\xa0z", NULL, "conf:1: a no-break space" },
	{ "one within a Message-ID", "<a\xc2\xa0z>", "1[<a\xc2\xa0z>]", NULL },
	{ "refused by the reader", "a\\\nb\nba\\\nd\nbad\n", NULL,
	    "conf:3: write good" },
};

static int
note_line(void *context, struct slice line, unsigned number, struct error *err)
{
	if (slice_is(line, "bad"))
		return settings_refuse(err, "write good");
	buf_printf(context, "%u[%.*s]", number, SLICE_ARGS(line));
	return 0;
}

static void
has_lines(void **state)
{
	const struct text *r = *state;
	struct buf b = { 0 };
	struct error err;
	int result =
	    settings_parse("conf", slice_of(r->text), note_line, &b, &err);

	if (r->lines == NULL) {
		assert_fails(result, &err, ERROR_SETTINGS, r->why);
	} else {
		assert_ok(result, &err);
		assert_buf(&b, r->lines);
	}
	buf_free(&b);
}

struct amount {
	const char *text;
	int64_t value;
};

static const struct amount sizes[] = { { "0", 0 }, { "500000", 500000 },
	{ "7b", 7 }, { "2k", 2048 }, { "16 MB", 16777216 },
	{ "5GiB", 5368709120 }, { "", REFUSED }, { "K", REFUSED },
	{ "-1", REFUSED }, { "1.5M", REFUSED }, { "1T", REFUSED },
	{ "17179869184G", REFUSED } };

static const struct amount days[] = { { "0", 0 }, { "14", 1209600 },
	{ "0.5", 43200 }, { ".25", 21600 }, { "1.", 86400 },
	{ "0.5000000000000000000000001", 43200 }, { "", REFUSED },
	{ ".", REFUSED }, { "-1", REFUSED }, { "1,5", REFUSED },
	{ "1.2.3", REFUSED }, { "7d", REFUSED }, { "1000001", REFUSED } };

static void
reads_size(void **state)
{
	const struct amount *r = *state;
	uint64_t bytes;

	assert_int_equal(settings_size(slice_of(r->text), &bytes) ?
		(int64_t)bytes :
		REFUSED,
	    r->value);
}

static void
reads_days(void **state)
{
	const struct amount *r = *state;
	int64_t seconds;

	assert_int_equal(settings_days(slice_of(r->text), &seconds) ? seconds :
								      REFUSED,
	    r->value);
}

static void
remarks_and_lists(void **state)
{
	struct slice rest = S(" a, b ,c , d  x 7,");

	(void)state;
	assert_slice(settings_uncomment(S("a b\t# why # not")), "a b");
	assert_slice(settings_uncomment(S("lang.c#")), "lang.c#");
	assert_slice(settings_list(&rest), "a, b ,c , d");
	assert_slice(settings_list(&rest), "x");
	assert_slice(settings_list(&rest), "7,");
	assert_slice(settings_list(&rest), "");
}

int
main(void)
{
	ADD_ROWS(has_lines, texts);
	ADD_ROWS(reads_size, sizes);
	ADD_ROWS(reads_days, days);
	ADD_TEST(remarks_and_lists);
	return run_added_tests();
}
