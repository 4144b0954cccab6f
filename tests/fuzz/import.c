/* newsimport's readers and repairs. */
#include "../../src/newsimport/repair.h"
#include "../../src/newsimport/split.h"
#include "fuzz.h"
#include "news/format/batch.h"

#define MAX_SIZE 2000

/* Add each article that can be repaired to a batch. */
static int
add_article(void *batch, struct found *found, struct error *err)
{
	struct article a, again;

	REQUIRE(found->text.len <= 2 * MAX_SIZE);
	if (!repair_article(found, MAX_SIZE, &a)) {
		REQUIRE(found->notes >= NOTE_BIT(NOTE_COPY));
		REQUIRE((found->notes & (found->notes - 1)) == 0);
		return 0;
	}
	REQUIRE(found->notes < NOTE_BIT(NOTE_COPY) && a.text.len <= MAX_SIZE);
	REQUIRE(article_parse(&again, a.text, MIB, err) == 0 &&
	    again.date == a.date);
	batch_add_count(batch, a.text.len);
	buf_add(batch, a.text);
	return 0;
}

static int
import(struct buf *batch, struct slice text, size_t step)
{
	struct drip drip = { text, step };
	struct stream s = drip_stream(&drip);
	struct error err;
	const int result =
	    split_archive(&s, 2 * MAX_SIZE, add_article, batch, &err);

	REQUIRE(result != -1 || err.kind == ERROR_DATA);
	REQUIRE(result != 0 || s.offset == text.len);
	stream_free(&s);
	return result;
}

static void
fuzz(struct slice text)
{
	struct buf once = { 0 }, slowly = { 0 };

	REQUIRE(import(&once, text, SIZE_MAX) ==
	    import(&slowly, text, 1 + text.len / 16));
	REQUIRE(slice_equal(buf_slice(&once), buf_slice(&slowly)));
	buf_free(&once);
	buf_free(&slowly);
}

FUZZ_TARGET("From -1234567890123\nFrom: f\nSubject: s\nNewsgroups: g\n"
	    "Message-ID: <1@b>#2/3\nDate: 1996/09/12\n\n>From x\n\n"
	    "From 5\nNewsgroups: g\nDate: 1 Jan 99\nDate: x\n",
    "From a b Thu Apr 15 12:00:00 1993\r\nNewsgroups: g\r\nMessage-ID: a@b\r\n\r\n",
    "Path: a!b\r\nFrom: f\r\nNewsgroups: g\r\nSubject: s\r\nMessage-ID: <1>\r\n"
    "Date: 5/1/93\r\n\r\n..\r\n.\r\n",
    "Aelm.157\nnet.games\noak!elm!pat\nWed May  5 22:33:48 1982\nTitle\nText\n",
    "From: a!b\nNewsgroups: g\nTitle: t\nArticle-I.D.: a.1\nPosted: 1 Jan 83\n",
    "#! rnews 27\nNewsgroups: g\nDate: 5/1/93\n\n#! rnews 2\na:")
