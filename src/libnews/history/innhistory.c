/* innhistory.c - the IDs that INN had seen. */
#include "news/history/innhistory.h"

#include "news/base/draft.h"
#include "news/base/mem.h"
#include "news/base/stream.h"
#include "news/format/names.h"

/* The sorted hashes follow, as bytes. */
#define FORMAT "#tidings-inn-history 1\n"
#define FORMAT_SIZE (sizeof FORMAT - 1)
#define MOST_HASHES 50000000

struct reading {
	struct inn_hashes *hashes;
	const char *path;
	uint64_t line;
};

/* "[32 hexadecimal digits] TAB ..." */
static bool
parse_hash(struct slice word, struct md5 *hash)
{
	if (word.len != 2 * MD5_SIZE + 2 || word.p[0] != '[')
		return false;
	for (size_t i = 0; i < MD5_SIZE; i++) {
		const unsigned high = hex_digit(word.p[2 * i + 1]);
		const unsigned low = hex_digit(word.p[2 * i + 2]);

		if (high > 15 || low > 15)
			return false;
		hash->bytes[i] = (uint8_t)(high << 4 | low);
	}
	return true;
}

static int
read_line(void *context, struct slice line, struct error *err)
{
	struct reading *r = context;
	struct inn_hashes *h = r->hashes;
	const struct slice word = slice_word(&line);

	r->line++;
	/* INN overwrites a line with blanks to delete it. */
	if (word.len == 0)
		return 0;
	if (slice_has(slice_trim(line), '\r'))
		return error_set(err, ERROR_DATA,
		    "%s:%ju: lines end in CR; give the file as INN wrote it",
		    r->path, (uintmax_t)r->line);
	if (h->count == MOST_HASHES)
		return error_set(err, ERROR_DATA,
		    "%s has more than %d lines; give its end alone", r->path,
		    MOST_HASHES);
	h->v = mem_grow(h->v, h->count, &h->room, sizeof *h->v);
	if (!parse_hash(word, &h->v[h->count++]))
		return error_set(err, ERROR_DATA,
		    "%s:%ju: not a line of INN's history, which starts with [hash]",
		    r->path, (uintmax_t)r->line);
	return 0;
}

int
inn_history_read(struct inn_hashes *h, const char *path, struct error *err)
{
	struct reading r = { h, path, 0 };
	const int result = file_each_line(NULL, path, read_line, &r, err);

	if (result == FILE_ABSENT)
		return error_set(err, ERROR_DATA, "there is no file %s", path);
	return result;
}

static int
compare_hashes(const void *a, const void *b)
{
	return memcmp(a, b, MD5_SIZE);
}

int
inn_history_save(struct inn_hashes *h, const struct site *site,
    struct error *err)
{
	struct draft d;

	mem_sort(h->v, h->count, sizeof *h->v, compare_hashes);
	if (draft_begin(&d, &site->ctl, INN_HISTORY_FILE, err) == -1)
		return -1;
	return draft_finish(&d,
	    file_write_pair(&d.file, slice_of(FORMAT),
		(struct slice){ (const char *)h->v, h->count * MD5_SIZE }, err),
	    err);
}

int
inn_history_open(struct inn_history *h, const struct site *site,
    struct error *err)
{
	char first[FORMAT_SIZE] = { 0 };
	uint64_t size;
	int result;

	*h = (struct inn_history){ 0 };
	result = file_open_optional(&h->file, &site->ctl, INN_HISTORY_FILE,
	    O_RDONLY, err);
	if (result != 0)
		return result == -1 ? -1 : 0;
	if (file_size(&h->file, &size, err) == -1 ||
	    file_read_at(&h->file, first, sizeof first, 0, err) == -1)
		return -1;
	if (memcmp(first, FORMAT, sizeof first) != 0 ||
	    (size - FORMAT_SIZE) % MD5_SIZE != 0)
		return error_set(err, ERROR_SETTINGS,
		    "%s is damaged; make it again with `newsmigrate -H', or delete it",
		    h->file.path);
	h->count = (size - FORMAT_SIZE) / MD5_SIZE;
	return 0;
}

/* INN folds case as we do, but in the whole of an ID from a postmaster. */
static struct md5
hash_id(struct slice id)
{
	char room[MSGID_MAX];
	const struct slice folded = msgid_fold(id, room);

	if (slice_has(id, '@') &&
	    slice_is_nocase(slice_head(id, 11), "<postmaster"))
		for (size_t i = 0; i < folded.len; i++)
			room[i] = to_lower(room[i]);
	return md5_of(folded);
}

int
inn_history_has(const struct inn_history *h, struct slice id, struct error *err)
{
	uint64_t low = 0, high = h->count;
	struct md5 wanted, found = { 0 };

	if (high == 0)
		return 0;
	wanted = hash_id(id);
	while (low < high) {
		const uint64_t middle = low + (high - low) / 2;
		int order;

		if (file_read_at(&h->file, &found, MD5_SIZE,
			FORMAT_SIZE + middle * MD5_SIZE, err) == -1)
			return -1;
		if ((order = compare_hashes(&wanted, &found)) == 0)
			return 1;
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return 0;
}

void
inn_history_close(struct inn_history *h)
{
	file_drop(&h->file);
	h->count = 0;
}
