/* What group messages ask. */
#include "news/format/groupmsg.h"

#include <iconv.h>
#include <string.h>

#include "../../lib/unit.h"

#define QUOTED_PRINTABLE "Content-Transfer-Encoding: Quoted-Printable\n\n"
#define CHARSET(name) "Content-Type: text/plain; charset=" name "\n\n"

/* The body may start with MIME headers. */
static int
parse(struct groupmsg *m, const char *control, const char *body,
    struct error *err)
{
	struct article a = { .body = slice_of(body) };

	if (slice_starts(a.body, "Content-")) {
		a.head = slice_head(a.body,
		    (size_t)(strstr(body, "\n\n") - body) + 1);
		a.body = slice_from(a.body, a.head.len + 1);
	}
	a.value[HEADER_CONTROL] = slice_of(control);
	return groupmsg_parse(m, &a, err);
}

static const struct meaning {
	const char *name, *control, *body, *want;
} meanings[] = {
	{ "bare", "newgroup a.b", "", "n  # a.b:y:" },
	{ "folded", "NewGroup\r\n a.b\tModerated", "", "n  # a.b:m:" },
	{ "C News's flag", "newgroup a.b unmoderated", "", "n  # a.b:y:" },
	{ "prose", "newgroup a.b", "a.b is new.\n", "n  # a.b:y:" },
	{ "heading", "newgroup a.b",
	    "a.b\tNo.\nFor your newsgroups file:\r\n\r\na.b  Yes.\r\n",
	    "n  # a.b:y:Yes." },
	{ "tab", "newgroup a.b", "a.bc\tNo.\na.b\tYes. (Moderated)",
	    "n  # a.b:y:Yes. (Moderated)" },
	{ "rmgroup", "rmgroup alt.2600", "alt.2600\tNo.", "r  # alt.2600:y:" },
	{ "implied scope", "checkgroups", "b.c\tC. (Moderated)\n\na.b\n",
	    "c a,b # b.c:m:C. (Moderated) a.b:y:" },
	{ "serial alone", "checkgroups #07", "a\tTop.", "c a #07 a:y:Top." },
	{ "scope", "checkgroups de !de.alt de #1",
	    "de.alt.x X\nden.y Y\nde.z Z", "c !de.alt,de #1 de.z:y:Z" },
	{ "listed twice", "checkgroups", "a.b 1\na.b 2\na.c 3",
	    "c a # a.b:y:1 a.c:y:3" },
	{ "signature", "checkgroups", "a.b B\n-- \nThe Boss", "c a # a.b:y:B" },
	{ "quoted-printable", "newgroup a.b",
	    QUOTED_PRINTABLE "a.b=09caf=\n=C3=A9\n", "n  # a.b:y:caf\303\251" },
	{ "garbled", "newgroup a.b", QUOTED_PRINTABLE "a.b\t1=1 is true",
	    "n  # a.b:y:1=1 is true" },
	{ "soft break", "checkgroups",
	    QUOTED_PRINTABLE "a.b\tB (Mod=\nerated)\n",
	    "c a # a.b:m:B (Moderated)" },
	{ "base64", "checkgroups",
	    "Content-Transfer-Encoding: base64\n\nYS5iCUIK\n",
	    "c a # a.b:y:B" },
	{ "charset", "checkgroups",
	    CHARSET("\"KOI8-R\"") "a.b\t\301\na.c\t\303\251",
	    "c a # a.b:y:\320\260 a.c:y:\303\251" },
	{ "unknown charset", "checkgroups", CHARSET("none") "a.b\t\301",
	    "c a # a.b:y:\301" },
	{ "wide charset", "checkgroups",
	    CHARSET("UTF-16") "a.b\t\301 (Moderated)\n",
	    "c a # a.b:m:\301 (Moderated)" },
	{ "a part's charset", "newgroup a.b",
	    "--x\nContent-Type: application/news-groupinfo; charset=ISO-8859-15\n\na.b\t\244\n--x--\n",
	    "n  # a.b:y:\342\202\254" },
};

/* A cross compiler's C library comes without iconv's modules. */
static void
need_charset(const char *body, const char *charset)
{
	iconv_t converter;

	if (strstr(body, charset) == NULL)
		return;
	converter = iconv_open("UTF-8", charset);
	if ((intptr_t)converter == -1)
		skip();
	assert_int_equal(iconv_close(converter), 0);
}

static void
means(void **state)
{
	const struct meaning *r = *state;
	struct buf got = { 0 };
	struct groupmsg m;
	struct error err;

	need_charset(r->body, "KOI8-R");
	need_charset(r->body, "ISO-8859-15");
	assert_ok(parse(&m, r->control, r->body, &err), &err);
	buf_printf(&got, "%c %.*s #%.*s", m.verb, SLICE_ARGS(m.scope),
	    SLICE_ARGS(m.serial));
	for (size_t i = 0; i < m.count; i++)
		buf_printf(&got, " %.*s:%c:%.*s", SLICE_ARGS(m.groups[i].name),
		    m.groups[i].moderated ? 'm' : 'y',
		    SLICE_ARGS(m.groups[i].description));
	assert_buf(&got, r->want);
	buf_free(&got);
	groupmsg_free(&m);
}

static const struct fault {
	const char *control, *body, *words;
} faults[] = {
	{ "sendsys", "", "not a group message" },
	{ "newgroup a/b", "", "bad group name" },
	{ "rmgroup a.\xe9", "", "bad group name" },
	{ "rmgroup a.b a.c", "", "unknown flag" },
	{ "newgroup a.b moderated x", "", "unknown flag" },
	{ "checkgroups a #1 #2", "a.b B", "bad scope or serial" },
	{ "checkgroups a #", "a.b B", "bad scope or serial" },
	{ "checkgroups a,b", "a.b B", "bad scope or serial" },
	{ "checkgroups !", "a.b B", "bad scope or serial" },
	{ "checkgroups a", "Here it is\na.b B", "not a group's line" },
	{ "checkgroups", QUOTED_PRINTABLE "a.b B=\na.c C\n",
	    "changes which groups" },
	{ "checkgroups b", "a.b B", "lists no group" },
	{ "checkgroups !b", "a.b B", "lists no group" },
	{ "checkgroups", "", "lists no group" },
};

static void
is_refused(void **state)
{
	const struct fault *r = *state;
	struct groupmsg m;
	struct error err;

	assert_fails(parse(&m, r->control, r->body, &err), &err, ERROR_DATA,
	    r->words);
	groupmsg_free(&m);
}

static void
scope_is_bounded(void **state)
{
	struct buf body = { 0 };
	struct groupmsg m;
	struct error err;

	(void)state;
	for (int i = 0; i < 64; i++)
		buf_printf(&body, "h%d.x\n", i);
	assert_ok(parse(&m, "checkgroups", buf_string(&body), &err), &err);
	groupmsg_free(&m);
	buf_add_string(&body, "more.x\n");
	assert_fails(parse(&m, "checkgroups", buf_string(&body), &err), &err,
	    ERROR_DATA, "more than 64");
	groupmsg_free(&m);
	buf_free(&body);
}

static const struct author {
	const char *from, *address;
} authors[] = {
	{ "a@b", "a@b" },
	{ "a@b (A <c@d> B)", "a@b" },
	{ "\"c@d <e@f>\" <a@b>", "a@b" },
	{ "A (the) B <a@b>", "a@b" },
	{ "A B <a@b> (the (real) one)", "a@b" },
	{ "(A B) a@b", "a@b" },
	{ "\"A \\\" <c@d>\" <a@b>", "a@b" },
	{ "(only a comment", "" },
};

static void
has_author(void **state)
{
	const struct author *r = *state;
	struct article a = { 0 };
	struct groupmsg m;
	struct error err;

	a.value[HEADER_CONTROL] = S("rmgroup a.b");
	a.value[HEADER_FROM] = slice_of(r->from);
	assert_ok(groupmsg_parse(&m, &a, &err), &err);
	assert_slice(m.author, r->address);
	groupmsg_free(&m);
}

static void
exclusions_win(void **state)
{
	(void)state;
	assert_true(scope_covers(S("de,!de.alt"), S("de.altes")));
	assert_false(scope_covers(S("de,!de.alt"), S("de.alt")));
	assert_false(scope_covers(S("!de.alt,de.alt.x"), S("de.alt.x.y")));
	assert_false(scope_covers(S("all"), S("de.x")));
}

static void
serials_compare_by_value(void **state)
{
	(void)state;
	assert_true(serial_compare(S("9"), S("10")) < 0);
	assert_true(serial_compare(S("0010"), S("10")) == 0);
	assert_true(serial_compare(S(""), S("0")) < 0);
	assert_true(serial_compare(S("100000000000000000000002"),
			S("100000000000000000000001")) > 0);
}

int
main(void)
{
	ADD_ROWS(means, meanings);
	ADD_ROWS(is_refused, faults);
	ADD_ROWS(has_author, authors);
	ADD_TEST(scope_is_bounded);
	ADD_TEST(exclusions_win);
	ADD_TEST(serials_compare_by_value);
	return run_added_tests();
}
