/* Hashing and tables. */
#include "news/base/table.h"

#include "../../lib/unit.h"

/*
 * From OpenSSL's SipHash, with c-rounds:1, d-rounds:3 and the key 00 01 ... 0f.
 */
static const struct row {
	const char *text;
	uint64_t hash;
} rows[] = {
	{ "", 0xabac0158050fc4dc },
	{ "x", 0x5c583136fb900594 },
	{ "xxxxxxxx", 0x9474741b9eff2b29 },
	{ "xxxxxxxxxxxxxxxx", 0x666080b8899958e9 },
	{ "comp.lang.c\xe9", 0xb5caa5b0f01fba41 },
};

static void
hashes(void **state)
{
	const struct hash_key key = { 0x0706050403020100, 0x0f0e0d0c0b0a0908 };
	const struct row *r = *state;

	assert_int_equal(hash_slice(key, slice_of(r->text)), r->hash);
}

static void
agrees_with_an_array(void **state)
{
	static char values[5000];
	static bool held[COUNT_OF(values)];
	struct table t = { 0 };
	struct arena keys = { 0 };
	struct buf key = { 0 };
	size_t count = 0;

	(void)state;
	for (size_t round = 0; round < 20000; round++) {
		const size_t i = random_below(COUNT_OF(values));
		const void *want = held[i] ? &values[i] : NULL;

		key.len = 0;
		buf_add_number(&key, i);
		if (round == 3000)
			table_reserve(&t, 4000);
		assert_ptr_equal(table_get(&t, buf_slice(&key)), want);
		assert_ptr_equal(table_add(&t,
				     arena_copy(&keys, buf_slice(&key)),
				     held[i] ? (void *)&t : &values[i]),
		    want);
		count += !held[i];
		held[i] = true;
	}
	assert_int_equal(t.count, count);
	table_free(&t);
	assert_null(table_get(&t, buf_slice(&key)));
	assert_null(table_add(&t, (struct slice){ 0 }, values));
	assert_ptr_equal(table_get(&t, S("")), values);
	table_free(&t);
	arena_free(&keys);
	buf_free(&key);
}

int
main(void)
{
	ADD_ROWS(hashes, rows);
	ADD_TEST(agrees_with_an_array);
	return run_added_tests();
}
