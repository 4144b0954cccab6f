/* A file in in.coming/posts: whatever passes is injected as its owner's. */
#include "fuzz.h"
#include "news/format/path.h"
#include "news/post/dropdir.h"
#include "news/post/inject.h"
#include "news/post/postcheck.h"

#define NOW INT64_C(1798189200) /* 25 Dec 2026 09:00 GMT */

static size_t
count_fields(struct slice head, const char *name)
{
	struct field f;
	size_t count = 0;

	while (header_next(&head, &f))
		count += slice_is_nocase(f.name, name);
	return count;
}

static void
check_injection(const struct post *post)
{
	const struct injection how = { .site = slice_of("elm"),
		.complaints = slice_of("abuse@elm"),
		.person = slice_of("jo"),
		.secret = slice_of("secret"),
		.id = post->id,
		.written = NOW,
		.now = NOW };
	struct buf text = { 0 }, mail = { 0 };
	struct article a, proto;
	struct slice path, site;
	struct error err;

	inject_article(&text, post->text, &how);
	REQUIRE(article_parse(&a, buf_slice(&text), SIZE_MAX, &err) == 0);
	(void)article_parse(&proto, post->text, SIZE_MAX, &err);
	REQUIRE(slice_equal(a.body, proto.body));
	REQUIRE(slice_starts(header_find(a.head, "Injection-Info"),
	    "elm; posting-account="));
	REQUIRE(count_fields(a.head, "Cancel-Lock") <= 1);
	REQUIRE(count_fields(a.head, "Injection-Date") <= 1);
	path = a.value[HEADER_PATH];
	REQUIRE(!path_next(&path, &site));

	inject_mail(&mail, post->text, &how, slice_of("mod@x"));
	REQUIRE(count_fields(buf_slice(&mail), "To") == 1);
	REQUIRE(postcheck(buf_slice(&mail), NOW, 0, &err) == 0);
	buf_free(&text);
	buf_free(&mail);
}

static void
fuzz(struct slice contents)
{
	struct article a;
	struct error err;
	struct post post;

	if (!dropdir_parse(contents, &post))
		return;
	REQUIRE(article_parse(&a, contents, SIZE_MAX, &err) == -1);
	if (postcheck(post.text, NOW, 0, &err) == 0)
		check_injection(&post);
}

FUZZ_TARGET("#! post 1 <a@b>\n\nFrom: a@b\nNewsgroups: a.b,\n c\nSubject: s\n"
	    "Path: a!b\nDate: Fri, 25 Dec 2026 09:00:00 +0000\nCc: x\n\ntext\n",
    "#! post 1 <a@b>\n\nFrom: a@b\nNewsgroups: a\nSubject: s\n"
    "Control: cancel <c@d>\nCancel-Key: sha1:x\nMessage-ID: <e@f>\n\n")
