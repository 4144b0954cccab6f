/* MD5, at each length where the padding changes its shape. */
#include "news/base/md5.h"

#include "../../lib/unit.h"

/* md5sum(1) gave these for so many letters a. */
static const struct row {
	const char *hash;
	size_t len;
} rows[] = {
	{ "d41d8cd98f00b204e9800998ecf8427e", 0 },
	{ "0cc175b9c0f1b6a831c399e269772661", 1 },
	{ "ef1772b6dff9a122358552954ad0df65", 55 },
	{ "3b0c8ac703f828b04c6c197006d17218", 56 },
	{ "b06521f39153d618550606be297466d5", 63 },
	{ "014842d480b571495a4a0363793f7367", 64 },
	{ "8a7bd0732ed6a28ce75f6dabc90e1613", 119 },
	{ "5f61c0ccad4cac44c75ff505e1f1e537", 120 },
	{ "1bdbdf1c9087c796394bcda5789f7206", 250 },
};

static void
hashes_to(void **state)
{
	const struct row *r = *state;
	struct buf b = { 0 };
	struct md5 hash;

	add_repeated(&b, "a", r->len);
	hash = md5_of(buf_slice(&b));
	b.len = 0;
	for (size_t i = 0; i < MD5_SIZE; i++)
		buf_printf(&b, "%02x", hash.bytes[i]);
	assert_buf(&b, r->hash);
	buf_free(&b);
}

int
main(void)
{
	ADD_ROWS(hashes_to, rows);
	return run_added_tests();
}
