/* Articles: parsing, relaying and overview. */
#include "news/format/article.h"

#include "fuzz.h"
#include "news/format/names.h"
#include "news/format/overline.h"

#define XREF "me g:1"

/* What is filed must parse as what came, but for Path and Xref. */
static void
check_relay(const struct article *a)
{
	struct slice rest = a->head;
	struct buf text = { 0 };
	struct article filed;
	struct error err;
	struct field f;
	size_t dropped = 0;

	while (header_next(&rest, &f))
		dropped += slice_is_nocase(f.name, "Xref") ? f.whole.len : 0;
	buf_add_string(&text, "Xref: " XREF "\n");
	article_relay_head(&text, a, slice_of("me"));
	REQUIRE(text.len ==
	    a->head.len - dropped + strlen("Xref: " XREF "\nme!"));
	buf_add(&text, slice_from(a->text, a->head.len));

	REQUIRE(article_parse(&filed, buf_slice(&text), SIZE_MAX, &err) == 0);
	REQUIRE(slice_is(filed.value[HEADER_XREF], XREF));
	REQUIRE(slice_is(slice_cut(&filed.value[HEADER_PATH], '!'), "me"));
	for (enum header h = 0; h < HEADER_COUNT; h++)
		REQUIRE(h == HEADER_XREF ||
		    slice_equal(filed.value[h], a->value[h]));
	REQUIRE(slice_equal(filed.body, a->body) && filed.date == a->date);
	buf_free(&text);
}

static void
check_overview(const struct article *a)
{
	struct buf line = { 0 };

	overline_format(&line, a, a->text.len, a->body);
	REQUIRE(line.len < 16000 && slice_count(buf_slice(&line), '\t') == 8);
	REQUIRE(slice_find(buf_slice(&line), '\n') == line.len - 1);
	REQUIRE(!slice_has(buf_slice(&line), '\r') &&
	    !slice_has(buf_slice(&line), '\0'));
	buf_free(&line);
}

static void
check_crs(struct slice text)
{
	char *copy = mem_string(text);
	const struct slice stripped = { copy,
		article_strip_crs(copy, text.len) };

	REQUIRE(slice_equal(stripped, text) ||
	    stripped.len == text.len - slice_count(text, '\n'));
	REQUIRE(slice_count(stripped, '\n') == slice_count(text, '\n'));
	free(copy);
}

static void
fuzz(struct slice text)
{
	struct article a;
	struct error err;
	const int result = article_parse(&a, text, MIB, &err);

	REQUIRE(lies_within(a.head, text) && lies_within(a.body, text));
	REQUIRE(text.len - a.head.len - a.body.len <= strlen("\r\n"));
	for (enum header h = 0; h < HEADER_COUNT; h++)
		REQUIRE(lies_within(a.value[h], a.head));
	check_overview(&a);
	check_crs(text);
	if (result == -1) {
		REQUIRE(err.kind == ERROR_DATA);
		return;
	}
	REQUIRE(msgid_valid(a.value[HEADER_MESSAGE_ID]));
	check_relay(&a);
}

FUZZ_TARGET("Path: a!b\nFrom: f\nNewsgroups: g,\n h\nSubject: s\n"
	    "Message-ID: <1@b>\nDate: 1 Jan 99\nXref: a g:2\n\nText\n",
    "Xref: a\r\n\tg:2\r\nPath:\r\n a\r\nFrom: f\r\nNewsgroups: g\r\nSubject: s\r\n"
    "References: <a> <b>\r\nMessage-ID: <1>\r\nDate: 5/1/93\r\n"
    "Injection-Date: 2 Jan 2000 10:00 +0100\r\n\r\n")
