/* Articles, decoded for people to read. */
#include "news/search/text.h"

#include "fuzz.h"

static void
require_text(struct slice s)
{
	REQUIRE(is_utf8(s) && !slice_has(s, '\0'));
}

static void
fuzz(struct slice article)
{
	struct buf from = { 0 };
	struct text t = { 0 };

	text_header(&from, article, "From");
	require_text(buf_slice(&from));
	require_text(text_author(buf_slice(&from)));
	REQUIRE(!slice_has(buf_slice(&from), '\n'));
	text_decode(&t, article);
	require_text(buf_slice(&t.body));
	for (size_t i = 0; i < t.count; i++)
		require_text(t.attachments[i].name);
	text_free(&t);
	buf_free(&from);
}

FUZZ_TARGET(
    "From: =?iso-8859-1?q?J=F6?= <jo@example.org>\n"
    "Content-Type: multipart/mixed; boundary=b\n\n--b\n"
    "Content-Type: text/html; charset=koi8-r\n\n<p>&ouml;&#65;<style>a</style>\n--b\n"
    "Content-Type: image/png; name=a.png\nContent-Transfer-Encoding: base64\n\nYWJj\n--b--\n")
