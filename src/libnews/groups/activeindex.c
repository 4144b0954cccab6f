/* activeindex.c - a hash table on disk: a header, then buckets of slots. */
#include "activeindex.h"

#include <stddef.h>
#include <stdlib.h>

#include "news/base/draft.h"
#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/format/settings.h"
#include "news/groups/active.h"

#define FORMAT "tidings-active-index 1\n"
#define SLOTS 15
#define USUAL_SLOTS 10
/* A writer that has not finished by then is taken to have died. */
#define MOST_WITHDRAWN_MS 1000

/* A full bucket overflows into the next.  The header has the first place. */
struct bucket {
	struct slot {
		uint32_t tag; /* 0 if the slot is free */
		uint32_t offset;
	} slots[SLOTS];
	uint64_t checksum;
};

static struct activeindex_stamp
stamp_of(const struct stat *st)
{
	return (struct activeindex_stamp){ (uint64_t)st->st_ino,
		(uint64_t)st->st_size, os_mtime(st), os_ctime(st) };
}

static uint64_t
header_checksum(const struct activeindex_header *h)
{
	return hash_slice(h->key,
	    (struct slice){ (const char *)h,
		offsetof(struct activeindex_header, checksum) });
}

/* It also tells a bucket from one of another place, or of an older index. */
static uint64_t
bucket_checksum(struct hash_key key, const struct bucket *b, uint64_t number)
{
	key.k0 += number;
	return hash_slice(key,
	    (struct slice){ (const char *)b->slots, sizeof b->slots });
}

static uint32_t
tag_of(uint64_t hash)
{
	return (uint32_t)(hash >> 32) | 1;
}

static bool
read_block(const struct activeindex *x, void *to, size_t len, uint64_t place)
{
	struct error ignored;

	return file_read_at(&x->file, to, len, place * sizeof(struct bucket),
		   &ignored) == (ssize_t)len;
}

static bool
read_bucket(const struct activeindex *x, struct bucket *b, uint64_t number)
{
	return read_block(x, b, sizeof *b, number + 1) &&
	    b->checksum == bucket_checksum(x->header.key, b, number);
}

static enum activeindex_answer
read_header(struct activeindex *x, struct activeindex_stamp stamp)
{
	struct activeindex_header *h = &x->header;

	if (!read_block(x, h, sizeof *h, 0) ||
	    memcmp(h->format, FORMAT, sizeof FORMAT) != 0 ||
	    h->checksum != header_checksum(h) || h->buckets == 0)
		return ACTIVEINDEX_NO;
	if (h->withdrawn != 0)
		return os_millis() - h->withdrawn < MOST_WITHDRAWN_MS ?
		    ACTIVEINDEX_DOUBT :
		    ACTIVEINDEX_NO;
	return memcmp(&h->stamp, &stamp, sizeof stamp) == 0 ? ACTIVEINDEX_YES :
							      ACTIVEINDEX_NO;
}

enum activeindex_answer
activeindex_open(struct activeindex *x, const struct dir *ctl, int flags,
    const struct stat *active)
{
	enum activeindex_answer answer = ACTIVEINDEX_NO;
	struct error ignored;

	if (file_open(&x->file, ctl, ACTIVE_INDEX_FILE, flags, &ignored) == 0)
		answer = read_header(x, stamp_of(active));
	if (answer != ACTIVEINDEX_YES)
		activeindex_close(x);
	return answer;
}

void
activeindex_close(struct activeindex *x)
{
	file_drop(&x->file);
}

enum activeindex_answer
activeindex_find(const struct activeindex *x, struct slice name,
    uint32_t *offset)
{
	const uint64_t hash = hash_slice(x->header.key, name);
	const uint64_t buckets = x->header.buckets;
	struct bucket b;

	for (uint64_t tried = 0; tried < buckets &&
	     read_bucket(x, &b, ((uint32_t)hash + tried) % buckets);
	     tried++)
		for (size_t i = 0; i < SLOTS; i++) {
			if (b.slots[i].tag == 0)
				return ACTIVEINDEX_NO;
			if (b.slots[i].tag == tag_of(hash)) {
				*offset = b.slots[i].offset;
				return ACTIVEINDEX_YES;
			}
		}
	return ACTIVEINDEX_DOUBT;
}

bool
activeindex_is_whole(const struct activeindex *x)
{
	struct bucket b;

	for (uint64_t i = 0; i < x->header.buckets; i++)
		if (!read_bucket(x, &b, i))
			return false;
	return true;
}

static void
write_header(struct activeindex *x)
{
	struct error ignored; /* an old or a torn header vouches for nothing */

	x->header.checksum = header_checksum(&x->header);
	if (file_is_open(&x->file))
		(void)file_write_at(&x->file,
		    (struct slice){
			(const char *)&x->header, sizeof x->header },
		    0, &ignored);
}

void
activeindex_withdraw(struct activeindex *x)
{
	x->header.withdrawn = os_millis();
	write_header(x);
}

void
activeindex_vouch(struct activeindex *x, const struct stat *active)
{
	x->header.stamp = stamp_of(active);
	x->header.withdrawn = 0;
	write_header(x);
}

struct making {
	const char *text;
	struct activeindex_header header;
	struct bucket *buckets;
};

static int
add_line(void *context, struct slice line, unsigned number, struct error *err)
{
	const struct making *m = context;
	const uint32_t offset = (uint32_t)(line.p - m->text);
	const uint64_t hash = hash_slice(m->header.key, slice_word(&line));

	(void)number;
	(void)err;
	for (uint64_t at = (uint32_t)hash;; at++) {
		struct slot *slots = m->buckets[at % m->header.buckets].slots;

		for (size_t i = 0; i < SLOTS; i++)
			if (slots[i].tag == 0) {
				slots[i] =
				    (struct slot){ tag_of(hash), offset };
				return 0;
			}
	}
}

bool
activeindex_make(const struct dir *ctl, struct slice text, size_t groups,
    const struct stat *active)
{
	const size_t count = groups / USUAL_SLOTS + 1;
	struct bucket *blocks = mem_alloc(count + 1, sizeof *blocks);
	struct making m = { text.p,
		{ FORMAT, .buckets = count, .stamp = stamp_of(active) },
		blocks + 1 };
	struct error ignored;
	int result;

	os_random(&m.header.key, sizeof m.header.key);
	m.header.checksum = header_checksum(&m.header);
	memcpy(blocks, &m.header, sizeof m.header);
	(void)settings_parse("", text, add_line, &m, &ignored);
	for (size_t i = 0; i < count; i++)
		m.buckets[i].checksum =
		    bucket_checksum(m.header.key, &m.buckets[i], i);
	result = file_replace(ctl, ACTIVE_INDEX_FILE,
	    (struct slice){
		(const char *)blocks, (count + 1) * sizeof *blocks },
	    &ignored);
	free(blocks);
	return result == 0;
}
