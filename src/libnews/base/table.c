/* table.c - SipHash, and a hash table with linear probing. */
#include "news/base/table.h"

#include <pthread.h>
#include <stdlib.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/os.h"

#define SHORT_KEY 128

struct table_slot {
	const char *key;
	uint32_t len, hash;
	void *value; /* NULL if the slot is free */
};

static inline uint64_t
rotate(uint64_t x, int bits)
{
	return x << bits | x >> (64 - bits);
}

static inline void
sip_round(uint64_t v[4])
{
	v[0] += v[1];
	v[1] = rotate(v[1], 13) ^ v[0];
	v[0] = rotate(v[0], 32);
	v[2] += v[3];
	v[3] = rotate(v[3], 16) ^ v[2];
	v[0] += v[3];
	v[3] = rotate(v[3], 21) ^ v[0];
	v[2] += v[1];
	v[1] = rotate(v[1], 17) ^ v[2];
	v[2] = rotate(v[2], 32);
}

static inline void
sip_absorb(uint64_t v[4], uint64_t word)
{
	v[3] ^= word;
	sip_round(v);
	v[0] ^= word;
}

/* Compilers make one load of this where the byte order allows. */
static inline uint64_t
little_endian(const unsigned char *p)
{
	return (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 |
	    (uint64_t)p[3] << 24 | (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 |
	    (uint64_t)p[6] << 48 | (uint64_t)p[7] << 56;
}

/* The bytes that follow the last whole word of eight. */
static inline uint64_t
last_bytes(struct slice s)
{
	const unsigned char *p = (const unsigned char *)s.p;
	uint64_t last = 0;

	if (s.len > 8 && s.len % 8 != 0)
		return little_endian(p + s.len - 8) >> (8 - s.len % 8) * 8;
	for (size_t i = s.len % 8; i > 0; i--)
		last = last << 8 | p[i - 1];
	return last;
}

uint64_t
hash_slice(struct hash_key key, struct slice s)
{
	const unsigned char *p = (const unsigned char *)s.p;
	uint64_t v[4] = { key.k0 ^ 0x736f6d6570736575,
		key.k1 ^ 0x646f72616e646f6d, key.k0 ^ 0x6c7967656e657261,
		key.k1 ^ 0x7465646279746573 };

	for (size_t i = 0; s.len - i >= 8; i += 8)
		sip_absorb(v, little_endian(p + i));
	sip_absorb(v, (uint64_t)s.len << 56 | last_bytes(s));
	v[2] ^= 0xff;
	sip_round(v);
	sip_round(v);
	sip_round(v);
	return v[0] ^ v[1] ^ v[2] ^ v[3];
}

/* All the tables of a process share it, so that a new one costs no call. */
static struct {
	struct hash_key key;
	uint64_t for_length, for_word[SHORT_KEY / 8 + 1][2];
} secret;

static uint64_t
secret_number(uint64_t i)
{
	return hash_slice(secret.key, (struct slice){ (char *)&i, sizeof i });
}

static void
draw_secret(void)
{
	os_random(&secret.key, sizeof secret.key);
	secret.for_length = secret_number(0);
	for (size_t i = 0; i < COUNT_OF(secret.for_word); i++) {
		secret.for_word[i][0] = secret_number(2 * i + 1);
		secret.for_word[i][1] = secret_number(2 * i + 2);
	}
}

static inline uint64_t
pair_product(uint64_t word, const uint64_t with[2])
{
	return ((word >> 32) + with[0]) * ((word & UINT32_MAX) + with[1]);
}

/*
 * For a short key, pair-multiply-shift (Thorup, "High speed hashing for
 * integers and strings") takes a third of SipHash's time.  Whichever two keys
 * are chosen, their sums agree for about one secret in 2^32 at most.  The sum
 * is then mixed, so that keys in a series do not get slots in a series.
 */
static inline uint32_t
hash_for_table(struct slice s)
{
	const unsigned char *p = (const unsigned char *)s.p;
	uint64_t sum = s.len * secret.for_length;
	size_t i = 0;

	if (s.len > SHORT_KEY)
		return (uint32_t)hash_slice(secret.key, s);
	for (; i < s.len / 8; i++)
		sum +=
		    pair_product(little_endian(p + 8 * i), secret.for_word[i]);
	sum += pair_product(last_bytes(s), secret.for_word[i]);
	return (uint32_t)((sum ^ sum >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

/* The slot that holds key, or the free one where it belongs. */
static inline struct table_slot *
find_slot(const struct table *t, struct slice key, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct table_slot *slot = &t->slots[i & (t->room - 1)];

		if (slot->value == NULL)
			return slot;
		if (slot->hash == hash &&
		    slice_equal(key, (struct slice){ slot->key, slot->len }))
			return slot;
	}
}

static struct table_slot *
free_slot(const struct table *t, size_t i)
{
	while (t->slots[i & (t->room - 1)].value != NULL)
		i++;
	return &t->slots[i & (t->room - 1)];
}

void
table_reserve(struct table *t, size_t count)
{
	struct table old = *t;

	if (t->slots != NULL && count <= t->room / 5 * 4)
		return;
	if (t->slots == NULL) {
		static pthread_once_t once = PTHREAD_ONCE_INIT;

		if (pthread_once(&once, draw_secret) != 0)
			error_fatal("cannot draw a key for hashing");
		t->room = 16;
	}
	while (count > t->room / 5 * 4)
		t->room *= 2;
	/*
	 * Not calloc(): a page that is read before it is written faults twice.
	 */
	t->slots = mem_resize(NULL, t->room, sizeof *t->slots);
	memset(t->slots, 0, t->room * sizeof *t->slots);
	for (size_t i = 0; old.slots != NULL && i < old.room; i++) {
		struct table_slot slot = old.slots[i];

		if (slot.value != NULL)
			*free_slot(t, slot.hash) = slot;
	}
	free(old.slots);
}

void
table_expect(const struct table *t, struct slice key)
{
#ifdef __GNUC__
	if (t->slots != NULL)
		__builtin_prefetch(
		    &t->slots[hash_for_table(key) & (t->room - 1)]);
#else
	(void)t;
	(void)key;
#endif
}

void *
table_get(const struct table *t, struct slice key)
{
	if (t->count == 0)
		return NULL;
	return find_slot(t, key, hash_for_table(key))->value;
}

void *
table_add(struct table *t, struct slice key, void *value)
{
	struct table_slot *slot;
	uint32_t hash;

	if (t->count >= t->room / 5 * 4)
		table_reserve(t, t->count + 1);
	hash = hash_for_table(key);
	slot = find_slot(t, key, hash);
	if (slot->value != NULL)
		return slot->value;
	*slot = (struct table_slot){ key.p, (uint32_t)key.len, hash, value };
	t->count++;
	return NULL;
}

void
table_free(struct table *t)
{
	free(t->slots);
	*t = (struct table){ 0 };
}
