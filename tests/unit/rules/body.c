/* Copies and binaries. */
#include "news/rules/body.h"

#include "../../lib/unit.h"

static void
hash_ignores_only_case_and_blanks(void **state)
{
	(void)state;
	for (int round = 0; round < 300; round++) {
		struct buf plain = { 0 }, loose = { 0 };
		uint64_t hash;
		size_t at;

		add_random(&plain, S("az@[`{!\x7f\x80\xc1\xff"),
		    40 + random_below(9000));
		for (size_t i = 0; i < plain.len; i++) {
			const char c = plain.p[i];

			add_random(&loose, S(" \t\r\n"), random_below(9) / 7);
			buf_add_char(&loose,
			    (char)(is_letter(c) && random_below(2) ? c - 32 :
								     c));
		}
		hash = body_hash(buf_slice(&plain));
		assert_true(hash != 0 && hash == body_hash(buf_slice(&loose)));
		at = random_below(plain.len);
		plain.p[at] =
		    (char)(plain.p[at] ^ (is_letter(plain.p[at]) ? 1 : 32));
		assert_true(hash != body_hash(buf_slice(&plain)));
		buf_free(&plain);
		buf_free(&loose);
	}
	assert_int_equal(
	    body_hash(S(
		"This is a test.\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n")),
	    0);
}

#define UUENCODED \
	"M_]C_X  02D9)1@ ! 0   0 !  #_VP!#  @&!@<&!0@'!P<)\"0@*#!0-# L+\n"
#define PICTURE \
	"/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkS\n"
#define PROSE \
	"VGhpcyBpcyBvbmx5IHNvbWUgcGxhaW4gdGV4dCwgYW5kIG5vdGhpbmcgbW9yZS4K\n"
#define GENES \
	"AAAAGATTACAGATTACAGATTACAGATTACAGATTACAGATTACAGATTACAGATTACAGATT\n"

static const struct sample {
	const char *name, *head, *start, *line;
	size_t lines;
	bool binary;
} samples[] = {
	{ "uuencode", "", "", UUENCODED, 100, true },
	{ "a little uuencode", "", "begin 644 a\n", UUENCODED, 40, false },
	{ "yEnc", "", "=ybegin line=128 size=9999 name=a\n",
	    "\x8f*\xf3 =}\xa1zzz\n", 900, true },
	{ "text after yEnc", "", "=ybegin line=128\n*\n=yend size=1\n",
	    "Some text.\n", 900, false },
	{ "bare base64", "", "", PICTURE, 100, true },
	{ "a picture called text", "Content-Type: text/plain\n", "", PICTURE,
	    100, true },
	{ "text in base64", "Content-Type: text/plain\n", "", PROSE, 900,
	    false },
	{ "an attachment", "", "content-type: Image/gif; a=b\n\n", PROSE, 100,
	    true },
	{ "a whole article", "Content-Type: application/zip\n", "", GENES, 100,
	    true },
	{ "genes", "", "", GENES, 900, false },
	{ "a signature", "", "Content-Type: application/pkcs7-signature; a=b\n",
	    PICTURE, 120, false },
	{ "a key", "", "-----BEGIN PGP PUBLIC KEY BLOCK-----\n", PICTURE, 120,
	    false },
	{ "no signature", "", "-----BEGIN PGP SIGNATURE-----\n", PICTURE, 300,
	    true },
};

static void
tells_binaries(void **state)
{
	const struct sample *s = *state;
	struct buf body = { 0 };

	buf_add_string(&body, s->start);
	add_repeated(&body, s->line, s->lines);
	assert_int_equal(body_is_binary(&(struct article){
			     .head = slice_of(s->head),
			     .body = buf_slice(&body) }),
	    s->binary);
	buf_free(&body);
}

int
main(void)
{
	ADD_TEST(hash_ignores_only_case_and_blanks);
	ADD_ROWS(tells_binaries, samples);
	return run_added_tests();
}
