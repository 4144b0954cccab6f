/* Lists of groups. */
#include "news/format/grouplist.h"

#include "../../lib/unit.h"

/* Each entry is shown as "line name flag high description;". */
static const struct row {
	const char *text, *entries;
} rows[] = {
	{ "a.b 42 7 m # old\n\n# x\nc.d\t0 1 =a.b",
	    "1 a.b m 42 ;4 c.d =a.b 0 ;" },
	{ "\xef\xbb\xbf"
	  "a.b\r\nc.d\re.f",
	    "1 a.b y 0 ;2 c.d y 0 ;3 e.f y 0 ;" },
	{ "200 ready\r\n215 list\r\na.b 5 1 y\r\n.\r\n205 bye\r\n",
	    "3 a.b y 5 ;" },
	{ "a.b 9 1 7 n", "1 a.b n 9 ;" },
	{ "a.b 30000000000 29000000000 m", "1 a.b m 30000000000 ;" },
	{ "a.b 814233600 jo@x", "1 a.b y 0 ;" },
	{ "a.b: 1-5,9\nc.d!\ne.f! 3", "1 a.b y 0 ;2 c.d y 0 ;3 e.f y 0 ;" },
	{ "a.b  News. (moderated)", "1 a.b m 0 News. (moderated);" },
	{ "a.b 1990 2000 and after", "1 a.b y 0 1990 2000 and after;" },
	{ "Groups at oak\nname high low flag\n----\na.b\ngeneral Talk",
	    "1 title;2 title;3 title;4 a.b y 0 ;5 general y 0 Talk;" },
	{ "general\tTalk", "1 general y 0 Talk;" },
	{ "junk Strays", "1 junk y 0 Strays;" },
	{ "alt.one. 0 1 y\n..a 0 1 y\na/b.c\tX", "1 bad;2 bad;3 bad;" },
};

static void
reads(void **state)
{
	const struct row *row = *state;
	struct grouplist list = { .text = slice_of(row->text) };
	struct buf got = { 0 };
	struct listed e;

	while (grouplist_next(&list, &e))
		if (e.kind == LISTED_GROUP)
			buf_printf(&got, "%u %.*s %.*s %llu %.*s;", e.line,
			    SLICE_ARGS(e.name), SLICE_ARGS(e.flag),
			    (unsigned long long)e.high,
			    SLICE_ARGS(e.description));
		else
			buf_printf(&got, "%u %s;", e.line,
			    e.kind == LISTED_TITLE ? "title" : "bad");
	assert_buf(&got, row->entries);
	buf_free(&got);
}

static void
a_description_is_one_line_of_utf8(void **state)
{
	struct buf b = { 0 };

	(void)state;
	assert_true(grouplist_describe(&b, S("a"), S("th\xc3\xa9\n\xc2\x85")));
	assert_false(grouplist_describe(&b, S(" b"), S("th\xe9")));
	assert_buf(&b, "a\tth\xc3\xa9 \xc2\x85 b\tth\xc3\xa9");
	buf_free(&b);
}

int
main(void)
{
	ADD_ROWS(reads, rows);
	ADD_TEST(a_description_is_one_line_of_utf8);
	return run_added_tests();
}
