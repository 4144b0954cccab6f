/* The parts of a multipart body. */
#include "news/format/mime.h"

#include "../../lib/unit.h"

#define TYPE "Content-Type: a/b"
#define ENCODED(how) TYPE "\nContent-Transfer-Encoding: " how "\n\n"

static const struct row {
	const char *name, *body;
	const char *words; /* of the parts, or of the error */
	int count;
} rows[] = {
	{ "among others",
	    "pre\n--x\n\nprose\n--x\n" TYPE "\n\none\n--x--\npost\n", "one ",
	    1 },
	{ "two", "--x\n" TYPE "\n\none\n--x\n" TYPE "\n\ntwo\n--x--\n",
	    "one two ", 2 },
	{ "none", "--x\nContent-Type: a/bc\n\none\n--x--\n", "", 0 },
	{ "case, folding and CRLF",
	    "--x \r\ncontent-type: A/B;\r\n\tcharset=x\r\n\r\none\r\n--x--\r\n",
	    "one ", 1 },
	{ "a longer line is no delimiter", "--x\n" TYPE "\n\n--xy\n--x--",
	    "--xy ", 1 },
	{ "base64", "--x\n" ENCODED("BASE64") "b25lIHR3\nbw==\n--x--\n",
	    "one two ", 1 },
	{ "quoted-printable",
	    "--x\n" ENCODED(
		"quoted-printable") "o=6Ee t=\nw=6f= \n\nend\n--x--\n",
	    "one two end ", 1 },
	{ "bad base64", "--x\n" ENCODED("base64") "a.b\n--x--\n", "garbled",
	    -1 },
	{ "bad quoted-printable",
	    "--x\n" ENCODED("quoted-printable") "a=b\n--x--\n", "garbled", -1 },
	{ "no empty line after the header",
	    "--x\n" TYPE "\none\n\ntwo\n--x--\n", "garbled", -1 },
	{ "cut short", "--x\n" TYPE "\n\none\n--x\n", "cut short", -1 },
};

static void
collects(void **state)
{
	const struct row *r = *state;
	struct buf parts = { 0 }, words = { 0 };
	struct error err;
	const int count =
	    multipart_collect(&parts, slice_of(r->body), "a/b", &err);
	struct slice rest = buf_slice(&parts), word;

	while ((word = slice_word(&rest)).len > 0)
		buf_printf(&words, "%.*s ", SLICE_ARGS(word));
	assert_int_equal(count, r->count);
	if (count == -1)
		assert_fails(count, &err, ERROR_DATA, r->words);
	else
		assert_buf(&words, r->words);
	buf_free(&parts);
	buf_free(&words);
}

static void
a_signature_is_no_delimiter(void **state)
{
	(void)state;
	assert_slice(multipart_delimiter(S("a\n-- \n--x\n--x--\n")), "");
	assert_slice(multipart_delimiter(S("a\nb\n")), "");
}

int
main(void)
{
	ADD_ROWS(collects, rows);
	ADD_TEST(a_signature_is_no_delimiter);
	return run_added_tests();
}
