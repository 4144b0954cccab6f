/*
 * rnews's splitter, on input that has no envelope.  Every byte must end up in
 * an article or in in.coming/bad, whether it comes from a file or a pipe.
 */
#include "../../src/rnews/split.h"

#include "fuzz.h"
#include "news/format/batch.h"
#include "site.h"

/* Few enough articles for one list. */
#define MOST_INPUT 20000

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

/* left[i] is how much input the splitter had not come to after item i. */
static void
account(struct slice input, const struct arrivals *list, const size_t *left,
    struct slice kept[PART_COUNT])
{
	for (size_t i = 0; i < list->count; i++) {
		const struct arrival *item = &list->v[i];
		const struct slice text = item->article.text;
		struct count count;
		bool counted;

		input = slice_from(input, batch_gap(input));
		counted = batch_count(input, &count);
		if (item->kind == ARRIVAL_DAMAGE) {
			take_kept(&input,
			    &kept[kept[PART_DAMAGE].len > 0 ? PART_DAMAGE :
							      PART_REST],
			    input.len - left[i]);
		} else if (item->kind == ARRIVAL_START) {
			const size_t len = input.len - left[i];

			/* Its count may have left out the CRs. */
			REQUIRE(counted ? len >= count.line_len + count.bytes :
					  left[i] == 0);
			take_kept(&input, &kept[PART_OVERSIZE], len);
		} else {
			REQUIRE(counted || list->count == 1);
			input = slice_from(input, counted ? count.line_len : 0);
			REQUIRE(slice_equal(text, slice_head(input, text.len)));
			input = slice_from(input, text.len);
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
	/* Kept from run to run: ASan is slow to hand out so many megabytes. */
	static struct arrivals list;
	static size_t left[MOST_INPUT];
	struct bad *bad = bad_new(&site);
	struct bad_parts parts;
	struct splitter s;
	struct buf texts[PART_COUNT] = { { 0 } };
	struct slice kept[PART_COUNT];
	struct piece p;
	struct error err;
	size_t items;
	int result;

	bad_parts_init(&parts, bad, &in);
	split_init(&s, &in, &parts);
	while ((result = split_next(&s, &p, &err)) == 1) {
		/* Offsets start afresh once a pipe is copied to a file. */
		const uint64_t end =
		    in.text.end == STREAM_NO_END ? input.len : in.text.end;

		left[list.count] = (size_t)(end - in.text.offset);
		arrivals_add(&list, p.text)->kind = p.kind;
	}
	REQUIRE(result == 0);
	for (size_t i = 0; i < PART_COUNT; i++) {
		const struct file *f = &parts.v[i].data;

		REQUIRE(!file_is_open(f) ||
		    file_load(NULL, f->path, &texts[i], &err) == 0);
		kept[i] = buf_slice(&texts[i]);
	}
	account(input, &list, left, kept);
	items = list.count;

	/* Calling it a failure removes the parts, and spares the syncs. */
	(void)bad_parts_finish(&parts, "", -1, &err);
	for (size_t i = 0; i < PART_COUNT; i++)
		buf_free(&texts[i]);
	arrivals_clear(&list);
	split_free(&s);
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
    "b\n\n#! rnews 4\r\na:\r\n#", "Path: x\r\n\r\nText\r\n",
    FIFTY FIFTY FIFTY FIFTY FIFTY)
