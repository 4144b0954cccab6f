/* What a person gives inews. */
#include "../../src/inews/compose.h"

#include "fuzz.h"
#include "news/format/article.h"
#include "news/post/mend.h"

static void
mend(struct buf *draft)
{
	struct buf groups = { 0 }, mended = { 0 };
	struct active *active;
	struct error err;

	buf_add_string(&groups, "a 0 1 y\n");
	REQUIRE((active = active_parse("active", &groups, &err)) != NULL);
	mend_header(&mended, buf_slice(draft), active, slice_of("local"));
	active_free(active);
	buf_free(draft);
	*draft = mended;
}

static void
fuzz(struct slice input)
{
	struct slice rest = input;
	struct buf draft = { 0 };
	struct field f;

	if (mend_sees_header(input))
		while (header_next(&rest, &f))
			REQUIRE(lies_within(f.whole, input));
	compose(&draft,
	    &(struct ingredients){ .fields = slice_of("Keywords: k\n"),
		.input = input,
		.has_header = mend_sees_header(input) });
	compose_default(&draft, "From", slice_of("jo@x"));
	mend(&draft);

	/* No tidying ends the header early, or touches the body. */
	REQUIRE(slice_is(header_find(buf_slice(&draft), "Keywords"), "k"));
	REQUIRE(slice_ends(buf_slice(&draft), "\n"));
	if (mend_sees_header(input))
		(void)slice_cut(&rest, '\n');
	draft.len -= rest.len > 0 && !slice_ends(rest, "\n");
	REQUIRE(draft.len >= rest.len &&
	    slice_equal(slice_from(buf_slice(&draft), draft.len - rest.len),
		rest));
	buf_free(&draft);
}

FUZZ_TARGET("From: \"Zo\xc3\xab\" <z@x>\nNewsgroups: a, b\nSubject:\xc3\xbc\n"
	    "References: <a@b>\n <c@d>\nKeywords:\n\ntext\n-- \nsig",
    "only text")
