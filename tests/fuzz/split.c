/*
 * rnews's splitter, on input that has no envelope.  Every byte must end up in
 * an article or in in.coming/bad, whether it comes from a file or a pipe.
 */
#include "../../src/rnews/split.h"

#include "fuzz.h"
#include "news/format/batch.h"
#include "site.h"

/* Few enough articles for one tray, so that nothing need empty the conveyor. */
#define MOST_INPUT 20000

/* Kept from run to run: ASan is slow to hand out so many megabytes. */
static struct buf tray_room;

/* Take from *input the bytes of an article, which may have lost CRs. */
static void
take_article(struct slice *input, struct slice text)
{
	for (size_t i = 0; i < text.len; i++) {
		if (text.p[i] == '\n' && slice_starts(*input, "\r\n"))
			*input = slice_from(*input, 1);
		REQUIRE(input->len > 0 && input->p[0] == text.p[i]);
		*input = slice_from(*input, 1);
	}
}

/* Take the same bytes, at most len, from *input and from what was kept. */
static void
take_kept(struct slice *input, struct slice *kept, size_t len)
{
	const struct slice piece = slice_head(*kept, len);

	REQUIRE(piece.len > 0 &&
	    slice_equal(piece, slice_head(*input, piece.len)));
	*input = slice_from(*input, piece.len);
	*kept = slice_from(*kept, piece.len);
}

static void
account(struct slice input, const struct tray *tray,
    struct slice kept[PART_COUNT])
{
	for (size_t i = 0; tray != NULL && i < tray->count; i++) {
		const struct item *item = &tray->items[i];
		struct count count;
		bool counted;

		input = slice_from(input, batch_gap(input));
		counted = batch_count(input, &count);
		if (item->kind == ITEM_DAMAGE) {
			take_kept(&input,
			    &kept[kept[PART_DAMAGE].len > 0 ? PART_DAMAGE :
							      PART_REST],
			    SIZE_MAX);
		} else if (item->kind == ITEM_OVERSIZE) {
			take_kept(&input, &kept[PART_OVERSIZE],
			    counted ? count.line_len + (size_t)count.bytes :
				      SIZE_MAX);
			/* Its count may have left out the CRs. */
			while (kept[PART_OVERSIZE].len > 0 &&
			    !batch_count(kept[PART_OVERSIZE], &count))
				take_kept(&input, &kept[PART_OVERSIZE], 1);
		} else {
			REQUIRE(counted || tray->count == 1);
			input = slice_from(input, counted ? count.line_len : 0);
			take_article(&input, item->article.text);
		}
	}
	REQUIRE(slice_trim(input).len == 0);
	for (size_t i = 0; i < PART_COUNT; i++)
		REQUIRE(kept[i].len == 0);
}

/* Split text, which holds input.  Returns how many items it made. */
static size_t
run(struct stream text, struct slice input)
{
	struct unpacking in = { .site = &site,
		.limit = UINT64_MAX,
		.text = text,
		.seekable = text.file != NULL };
	struct filter filter = { .site = &site };
	struct bad *bad = bad_new(&site);
	struct keeping keeping;
	struct conveyor conveyor;
	struct splitter s = { .input = &in,
		.keeping = &keeping,
		.filter = &filter,
		.conveyor = &conveyor };
	struct buf parts[PART_COUNT] = { { 0 } };
	struct slice kept[PART_COUNT];
	const struct tray *tray;
	struct error err;
	size_t items;

	keeping_init(&keeping, bad, &in);
	conveyor_init(&conveyor);
	conveyor.trays[0].text = tray_room;
	REQUIRE(split(&s, &err) == 0);
	conveyor_close(&conveyor);
	for (size_t i = 0; i < PART_COUNT; i++) {
		const struct file *f = &keeping.parts[i].data;

		REQUIRE(!file_is_open(f) ||
		    file_load(NULL, f->path, &parts[i], &err) == 0);
		kept[i] = buf_slice(&parts[i]);
	}
	tray = conveyor_take(&conveyor);
	account(input, tray, kept);
	items = tray != NULL ? tray->count : 0;

	/* Calling it a failure removes the parts, and spares the syncs. */
	(void)keeping_finish(&keeping, "", -1, &err);
	for (size_t i = 0; i < PART_COUNT; i++)
		buf_free(&parts[i]);
	tray_room = conveyor.trays[0].text;
	tray_room.len = 0;
	conveyor.trays[0].text = (struct buf){ 0 };
	conveyor_free(&conveyor);
	unpack_free(&in);
	bad_free(bad);
	return items;
}

static void
fuzz(struct slice input)
{
	struct drip drip = { input, 1 + input.len / 8 };
	struct envelope envelope;
	struct stream from_file;
	struct file f;
	struct error err;

	if (input.len > MOST_INPUT || batch_envelope(input, &envelope))
		return;
	provide_site("max-article 200");
	REQUIRE(file_scratch(&f, &site.arts, true, &err) == 0 &&
	    file_write(&f, input, &err) == 0);
	stream_from_range(&from_file, &f, 0, input.len);
	REQUIRE(run(from_file, input) == run(drip_stream(&drip), input));
	file_drop(&f);
}

#define FIFTY "a: 0123456789012345678901234567890123456789012345\n"

FUZZ_TARGET("#! rnews 5\na: b\n\n#! rnews 3\r\na:\r\n#! rnews 4\r\nb:\r\n",
    "#! rnews 2\nabc\n#! rnews 12\n#! rnews 1\nx#! rnews 2\ny\n",
    "#! rnews 250\n" FIFTY FIFTY FIFTY FIFTY FIFTY "#! rnews 99\nx",
    "#! rnews 201\n\r\n" FIFTY FIFTY FIFTY FIFTY "#! rnews 2\ny\n",
    "Path: x\r\n\r\nText\r\n", FIFTY FIFTY FIFTY FIFTY FIFTY)
