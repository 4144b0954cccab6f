/*
 * records.c - numbered records in a Berkeley DB queue.
 *
 * A queue's pages hold no pointers, so damage can mislead Berkeley DB only on
 * the first page, which gives the sizes.  The unused end of that page has a
 * CRC, as has each record.  Berkeley DB's own checksums would make a read five
 * times as costly.
 */

/* db.h needs the BSD types, which strict POSIX would hide. */
#undef _XOPEN_SOURCE
#define _DEFAULT_SOURCE

#include "records.h"

#include <db.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "news/base/mem.h"
#include "news/format/record.h"

#define CACHE_BYTES (128 * KIB)
#define PAGE_BYTES 2048
#define CRC_BYTES 4
/*
 * On a full disk, Berkeley DB can wait for ever to free a dirty page.  So we
 * flush after this many, well before the cache is full.
 */
#define DIRTY_PAGES 16

struct records {
	DB *db;
	char *path;
	struct file file; /* open only for writing */
	unsigned puts;
};

/*
 * Berkeley DB crashes if close fails on a file that it is making.  Any loss is
 * reported when we sync our own descriptor.
 */
static int
close_quietly(int fd)
{
	(void)close(fd);
	return 0;
}

/*
 * Berkeley DB syncs a file several times, and retries a sync that fails, which
 * can then pass with the data lost.  We sync it once, ourselves.
 */
static int
skip_sync(int fd)
{
	(void)fd;
	return 0;
}

static void
keep_quiet(const DB_ENV *env, const char *prefix, const char *message)
{
	(void)env;
	(void)prefix;
	(void)message;
}

static int
failed(const struct records *r, const char *operation, int code,
    struct error *err)
{
	if (code < 0)
		return error_set(err, ERROR_SYSTEM, "%s %s: %s", operation,
		    r->path, db_strerror(code));
	errno = code;
	return error_sys(err, "%s %s", operation, r->path);
}

static void
put_crc(uint8_t crc[CRC_BYTES], const uint8_t *data, size_t len, uint32_t seed)
{
	uint32_t n =
	    record_crc(seed, (struct slice){ (const char *)data, len });

	for (size_t i = CRC_BYTES; i > 0; i--, n >>= 8)
		crc[i - 1] = (uint8_t)n;
}

/* Are these bytes followed by their CRC? */
static bool
is_sound(const uint8_t *data, size_t len, uint32_t seed)
{
	uint8_t crc[CRC_BYTES];

	put_crc(crc, data, len, seed);
	return memcmp(crc, data + len, CRC_BYTES) == 0;
}

static int
damaged(const char *path, struct error *err)
{
	return error_set(err, ERROR_SYSTEM, "read %s: it is damaged", path);
}

static int
seal_first_page(const struct file *f, struct error *err)
{
	uint8_t page[PAGE_BYTES - CRC_BYTES] = { 0 }, crc[CRC_BYTES];

	if (file_read_at(f, page, sizeof page, 0, err) == -1)
		return -1;
	put_crc(crc, page, sizeof page, 0);
	return file_write_at(f, (struct slice){ (const char *)crc, sizeof crc },
	    sizeof page, err);
}

static int
check_first_page(const struct dir *d, const char *name, struct error *err)
{
	uint8_t page[PAGE_BYTES] = { 0 };
	struct file f;
	int result = 0;

	if (file_open(&f, d, name, O_RDONLY, err) == -1)
		return -1;
	if (file_read_at(&f, page, sizeof page, 0, err) == -1)
		result = -1;
	else if (!is_sound(page, sizeof page - CRC_BYTES, 0))
		result = damaged(f.path, err);
	file_drop(&f);
	return result;
}

static int
open_database(struct records *r)
{
	const bool writing = file_is_open(&r->file);
	int code = db_env_set_func_close(close_quietly);

	if (code != 0 || (code = db_env_set_func_fsync(skip_sync)) != 0 ||
	    (code = db_create(&r->db, NULL, 0)) != 0)
		return code;
	r->db->set_errcall(r->db, keep_quiet);
	code = r->db->set_cachesize(r->db, 0, CACHE_BYTES, 1);
	if (code == 0 && writing)
		code = r->db->set_pagesize(r->db, PAGE_BYTES);
	if (code == 0 && writing)
		code = r->db->set_re_len(r->db, RECORD_BYTES + CRC_BYTES);
	if (code != 0)
		return code;
	return r->db->open(r->db, NULL, r->path, NULL, DB_QUEUE,
	    (writing ? DB_CREATE : DB_RDONLY) | DB_NOMMAP, 0666);
}

static struct records *
open_records(const struct dir *d, const char *name, struct file file,
    struct error *err)
{
	struct records *r = mem_alloc(1, sizeof *r);
	int code;

	r->path = dir_path(d, name);
	r->file = file;
	if ((code = open_database(r)) == 0)
		return r;
	(void)records_close(r, failed(r, "open", code, err), err);
	return NULL;
}

struct records *
records_open(const struct dir *d, const char *name, struct error *err)
{
	if (check_first_page(d, name, err) == -1)
		return NULL;
	return open_records(d, name, (struct file){ 0 }, err);
}

struct records *
records_create(const struct dir *d, const char *name, struct error *err)
{
	struct file f;

	/* Given an empty file, it makes no temporary for a crash to leave. */
	if (file_open(&f, d, name, O_RDWR | O_CREAT | O_TRUNC, err) == -1)
		return NULL;
	return open_records(d, name, f, err);
}

int
records_close(struct records *r, int result, struct error *err)
{
	bool keep;
	int code = 0;

	if (r == NULL)
		return result;
	keep = result != -1 && file_is_open(&r->file);
	/* A failure can make it panic, and then it would free nothing. */
	if (r->db != NULL && !keep) {
		DB_ENV *env = r->db->get_env(r->db);

		(void)env->set_flags(env, DB_NOPANIC, 1);
	}
	if (r->db != NULL)
		code = r->db->close(r->db, keep ? 0 : DB_NOSYNC);
	if (keep && code != 0)
		result = failed(r, "write", code, err);
	else if (keep && (result = seal_first_page(&r->file, err)) == 0)
		result = file_sync(&r->file, err);
	result = file_close(&r->file, result, err);
	free(r->path);
	free(r);
	return result;
}

int
records_put(struct records *r, uint64_t number,
    const uint8_t from[RECORD_BYTES], struct error *err)
{
	db_recno_t recno = (db_recno_t)number + 1;
	DBT key = { .data = &recno, .size = sizeof recno };
	uint8_t record[RECORD_BYTES + CRC_BYTES];
	DBT data = { .data = record, .size = sizeof record };
	int code;

	memcpy(record, from, RECORD_BYTES);
	put_crc(record + RECORD_BYTES, record, RECORD_BYTES, recno);
	code = r->db->put(r->db, NULL, &key, &data, 0);
	if (code == 0 && ++r->puts % DIRTY_PAGES == 0)
		code = r->db->sync(r->db, 0);
	return code != 0 ? failed(r, "add to", code, err) : 0;
}

int
records_get(struct records *r, uint64_t number, uint8_t to[RECORD_BYTES],
    struct error *err)
{
	db_recno_t recno = (db_recno_t)number + 1;
	DBT key = { .data = &recno, .size = sizeof recno };
	uint8_t record[RECORD_BYTES + CRC_BYTES] = { 0 };
	DBT data = {
		.data = record, .ulen = sizeof record, .flags = DB_DBT_USERMEM
	};
	const int code = r->db->get(r->db, NULL, &key, &data, 0);

	if (code != 0)
		return failed(r, "read", code, err);
	if (!is_sound(record, RECORD_BYTES, recno))
		return damaged(r->path, err);
	memcpy(to, record, RECORD_BYTES);
	return 0;
}
