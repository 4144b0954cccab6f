/* Cancel-Lock and Cancel-Key. */
#include "news/format/canlock.h"

#include "../../lib/unit.h"

/*
 * Worked out with OpenSSL, for the user "pat", <1@b> and the secret "secret".
 */
#define KEY "EV9MGNB7Z1g/9ll9e5LRHJ2RKrw81Ft0uFvF6KJoRuQ="
#define LOCK "E8uw682suSr24C53gNZGdWEA1bwyqzj05nXMR8ny6i4="
#define SHA1_LOCK "oRVMBmQwh8dMu1A8yfxp+RfAI3M="

#define FOUR(text) text " " text " " text " " text

static const struct list {
	const char *value, *items;
} lists[] = {
	{ "", "" },
	{ " sha1:a=\r\n\tSHA512:+/ ", "sha1:a= SHA512:+/" },
	{ "(sha1:x (nested) \\) sha1:y)sha1:a(z)sha1:b (open sha1:c",
	    "sha1:a sha1:b" },
	{ "word new:a sha1:\xe9 sha1:\1 sha1:b", "sha1:b" },
	{ ":A : sha1 sha1: sha1::a sha1:a:b", "" },
	{ "(\\", "" },
	{ FOUR(FOUR("sha1:a")) " sha1:b", FOUR(FOUR("sha1:a")) },
};

static void
has_items(void **state)
{
	const struct list *r = *state;
	struct buf b = { 0 };

	canlock_items(&b, slice_of(r->value));
	assert_buf(&b, r->items);
	buf_free(&b);
}

static const struct pair {
	const char *name, *keys, *locks;
	bool opens;
} pairs[] = {
	{ "its own key", "sha256:" KEY, "sha256:" LOCK, true },
	{ "sha1", "sha1:" KEY, "sha1:" SHA1_LOCK, true },
	{ "scheme in any case", "SHA256:" KEY, "Sha256:" LOCK, true },
	{ "among others", "new:x sha256:AAAA (c) sha256:" KEY,
	    "new:x sha1:AAAA\n sha256:" LOCK, true },
	{ "another scheme", "sha1:" KEY, "sha256:" LOCK, false },
	{ "the lock as key", "sha256:" LOCK, "sha256:" LOCK, false },
	{ "the start of the lock", "sha256:" KEY, "sha256:E8uw", false },
	{ "an empty lock", "sha256:" KEY, "sha256:", false },
	{ "an unknown scheme", "new:x", "new:x", false },
	{ "no scheme", ":A", ":A", false },
	{ "no key", "", "sha256:" LOCK, false },
	{ "no lock", "sha256:" KEY, "", false },
};

static void
opens(void **state)
{
	const struct pair *r = *state;

	assert_int_equal(canlock_opens(slice_of(r->keys), slice_of(r->locks)),
	    r->opens && canlock_available());
}

static void
makes_key_and_lock(void **state)
{
	struct buf b = { 0 };

	(void)state;
	if (!canlock_available())
		skip();
	assert_true(canlock_make_key(&b, S("secret"), S("pat"), S("<1@b>")));
	assert_true(canlock_make_lock(&b, S("secret"), S("pat"), S("<1@b>")));
	assert_buf(&b, "sha256:" KEY "sha256:" LOCK);
	buf_free(&b);
}

int
main(void)
{
	ADD_ROWS(has_items, lists);
	ADD_ROWS(opens, pairs);
	ADD_TEST(makes_key_and_lock);
	return run_added_tests();
}
