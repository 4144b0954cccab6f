/* The header of the PROXY protocol. */
#include "news/nntp/proxy.h"

#include "fuzz.h"

/* As nntpd reads it: no more than the parser asks for. */
static void
read_header(struct slice text)
{
	const struct address before = { { 1 } };
	struct address client = before, again = before;
	size_t len = 0;
	int wanted;

	while ((wanted = proxy_parse(slice_head(text, len), &client)) > 0) {
		REQUIRE(address_equal(client, before));
		len += (size_t)wanted;
		REQUIRE(len <= 16 + UINT16_MAX);
		if (len > text.len)
			return;
		/* A short read leads to the same end. */
		REQUIRE(proxy_parse(slice_head(text, len - 1), &again) != 0);
	}
	REQUIRE(wanted == 0 || address_equal(client, before));
	REQUIRE(wanted == -1 || len >= strlen("PROXY UNKNOWN\r\n"));
}

static void
fuzz(struct slice text)
{
	static const char signature[] = "\r\n\r\n\0\r\nQUIT\n";
	struct buf binary = { 0 };

	read_header(text);
	buf_add(&binary, (struct slice){ signature, sizeof signature - 1 });
	buf_add(&binary, text);
	read_header(buf_slice(&binary));
	buf_free(&binary);
}

FUZZ_TARGET("PROXY TCP6 2001:db8::7 ::1 50000 119\r\nQUIT\r\n")
