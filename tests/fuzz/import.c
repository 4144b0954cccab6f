/* newsimport's readers and repairs. */
#include "../../src/newsimport/source.h"
#include "../../src/newsimport/split.h"
#include "fuzz.h"
#include "news/format/batch.h"
#include "news/format/mbox.h"
#include "news/format/repair/repair.h"

#define MAX_SIZE 2000

static const struct repair_rules rules = { .max_size = MAX_SIZE,
	.now = 1000000000 };

static void
add_guess(void *batch, enum note note, uint64_t line)
{
	REQUIRE(note_is_guess(note) && line > 0);
	buf_add_number(batch, line);
}

/* Add each article that can be repaired to a batch. */
static int
add_article(void *batch, struct found *found, struct error *err)
{
	struct article a, again;

	REQUIRE(found->text.len <= 2 * MAX_SIZE);
	if (!repair_article(found, &rules, &a)) {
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
	const struct split_job job = { .limit = 2 * MAX_SIZE,
		.visit = add_article,
		.guess = add_guess,
		.context = batch };
	struct recoder recoder;
	int result = recoder_open(&recoder, &s, &err);

	if (result == 0)
		result = split_archive(recoder.text, &job, &err);
	REQUIRE(result != -1 || err.kind == ERROR_DATA);
	REQUIRE(result != 0 || s.offset == text.len);
	recoder_close(&recoder);
	stream_free(&s);
	return result;
}

static int
add_text(void *all, struct found *found, struct error *err)
{
	(void)err;
	buf_add(all, buf_slice(&found->text));
	return 0;
}

/* Any bytes at all come back from the mbox that we write. */
static void
check_our_mbox(struct slice text)
{
	struct buf mbox = { 0 }, back = { 0 };
	const struct split_job job = { .limit = MIB,
		.visit = add_text,
		.guess = add_guess,
		.context = &back };
	struct drip drip = { .step = SIZE_MAX };
	struct stream s = drip_stream(&drip);
	struct error err;

	mbox_add(&mbox, slice_head(text, text.len / 2), 0);
	mbox_add(&mbox, slice_from(text, text.len / 2), 0);
	drip.rest = buf_slice(&mbox);
	REQUIRE(split_archive(&s, &job, &err) == 0);
	REQUIRE(slice_equal(buf_slice(&back), text));
	stream_free(&s);
	buf_free(&mbox);
	buf_free(&back);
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
	check_our_mbox(text);
}

FUZZ_TARGET("From -1234567890123\nFrom: f\nSubject: s\nNewsgroups: g\n"
	    "Message-ID: <1@b>#2/3\nDate: 1996/09/12\n\n>From x\n\n"
	    "From 5\nNewsgroups: g\nDate: 1 Jan 99\nDate: x\n",
    "From a b Thu Apr 15 12:00:00 1993\r\nNewsgroups: g\r\nMessage-ID: a@b\r\n\r\n",
    "Path: a!b\r\nFrom: f\r\nNewsgroups: g\r\nSubject: s\r\nMessage-ID: <1>\r\n"
    "Date: 5/1/93\r\n\r\n..\r\n.\r\n",
    "Aelm.157\nnet.games\noak!elm!pat\nWed May  5 22:33:48 1982\nTitle\nText\n",
    "From: a!b\nNewsgroups: g\nTitle: t\nArticle-I.D.: a.1\nPosted: 1 Jan 83\n",
    "Title\nArticle 7 of g:\n>From: f\nNewsgroups: =?x?B?Zw==?=\nLines: 1\n"
    "Date : 1 Jan 2096\nNNTP-Posting-Date: 1 Jan 96\n\nx\nPath: p\nFrom: f\n"
    "Subject: s\rDate: 1 Jan 96\nMessage-ID: <a\n b>\nContent-Length: 2\n\nx\n",
    "\1\1\1\1\nNewsgroups: g\nDate: 5/1/93\n\nx\n\1\1\1\1\n",
    "BABYL OPTIONS:\n\037\f\n1,,\nNewsgroups: g\nDate: 5/1/93\n\n*** EOOH ***\n"
    "Date: 5/1/93\n\nx\n\037",
    "#! rnews 27\nNewsgroups: g\nDate: 5/1/93\n\n#! rnews 2\na:")
