/* Settings files, and the values in them. */
#include "news/format/settings.h"

#include "fuzz.h"

static int
note_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct slice rest = line, list;
	uint64_t bytes;
	int64_t seconds;

	(void)err;
	REQUIRE(line.len > 0 && slice_trim(line).len == line.len);
	for (size_t i = 0; i < line.len; i++)
		REQUIRE(!is_control(line.p[i]) || line.p[i] == '\t');
	REQUIRE(lies_within(settings_uncomment(line), line));
	while ((list = settings_list(&rest)).len > 0) {
		REQUIRE(lies_within(list, line));
		REQUIRE(!settings_size(list, &bytes) || bytes <= INT64_MAX / 4);
		REQUIRE(!settings_days(list, &seconds) || seconds >= 0);
	}
	REQUIRE(rest.len == 0 || slice_trim(rest).len == 0);
	buf_printf(context, "%u %.*s\n", number, SLICE_ARGS(line));
	return 0;
}

static void
fuzz(struct slice text)
{
	struct buf lines = { 0 }, crlf = { 0 }, again = { 0 };
	struct error err;
	const int result =
	    settings_parse("file", text, note_line, &lines, &err);

	REQUIRE(result == 0 || names_a_line(&err, text));
	/* Saved with CRLF, it says the same. */
	if (!slice_has(text, '\r')) {
		for (size_t i = 0; i < text.len; i++) {
			if (text.p[i] == '\n')
				buf_add_char(&crlf, '\r');
			buf_add_char(&crlf, text.p[i]);
		}
		REQUIRE(settings_parse("file", buf_slice(&crlf), note_line,
			    &again, &err) == result);
		REQUIRE(slice_equal(buf_slice(&again), buf_slice(&lines)));
	}
	buf_free(&lines);
	buf_free(&crlf);
	buf_free(&again);
}

FUZZ_TARGET("\xef\xbb\xbf# x\na, b ,c \\\n\t16MiB 0.5 # why\n",
    "a\rb\r\n1 G\xc2\xa0")
