/* btree.c - a sorted set of keys in Berkeley DB. */

/* db.h needs the BSD types, which strict POSIX would hide. */
#undef _XOPEN_SOURCE
#define _DEFAULT_SOURCE

#include "btree.h"

#include <db.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "news/base/mem.h"

#define CACHE_BYTES (4 * MIB)
#define PAGE_BYTES 2048

struct btree {
	DB *db;
	DBC *cursor;
	enum btree_mode mode;
	/*
	 * Berkeley DB retries a failed fsync, and the retry can pass with the
	 * data lost.  This descriptor of our own is told of the failure still.
	 */
	struct file file;
};

/*
 * Berkeley DB takes a page that starts with zeros for a hole, and does not
 * check its sum; a search then misses keys, or never ends.  We leave no holes,
 * so make such a page one that is checked, and fails.
 */
static ssize_t
read_page(int fd, void *page, size_t len, off_t offset)
{
	static const char blank[12] = { 0 }; /* log position, page number */
	const ssize_t got = pread(fd, page, len, offset);

	if (got >= (ssize_t)sizeof blank &&
	    memcmp(page, blank, sizeof blank) == 0)
		*(char *)page = 1;
	return got;
}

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

static void
keep_quiet(const DB_ENV *env, const char *prefix, const char *message)
{
	(void)env;
	(void)prefix;
	(void)message;
}

static int
failed(const struct btree *t, const char *operation, int code,
    struct error *err)
{
	if (code < 0)
		return error_set(err, ERROR_SYSTEM, "%s %s: %s", operation,
		    t->file.path, db_strerror(code));
	errno = code;
	return error_sys(err, "%s %s", operation, t->file.path);
}

static int
open_database(struct btree *t)
{
	static const u_int32_t flags[] = { [BTREE_READ] = DB_RDONLY,
		[BTREE_UPDATE] = 0,
		[BTREE_CREATE] = DB_CREATE };
	int code = db_env_set_func_pread(read_page);

	if (code != 0 || (code = db_env_set_func_close(close_quietly)) != 0 ||
	    (code = db_create(&t->db, NULL, 0)) != 0)
		return code;
	t->db->set_errcall(t->db, keep_quiet);
	code = t->db->set_cachesize(t->db, 0, CACHE_BYTES, 1);
	if (code == 0 && t->mode == BTREE_CREATE)
		code = t->db->set_pagesize(t->db, PAGE_BYTES);
	/* Without checksums, a damaged page reads as keys that are missing. */
	if (code == 0 && t->mode == BTREE_CREATE)
		code = t->db->set_flags(t->db, DB_CHKSUM);
	if (code == 0)
		code = t->db->open(t->db, NULL, t->file.path, NULL, DB_BTREE,
		    flags[t->mode] | DB_NOMMAP, 0666);
	return code == 0 ? t->db->cursor(t->db, NULL, &t->cursor, 0) : code;
}

struct btree *
btree_open(const struct dir *d, const char *name, enum btree_mode mode,
    struct error *err)
{
	/* Given an empty file, it makes no temporary for a crash to leave. */
	static const int flags[] = { [BTREE_READ] = O_RDONLY,
		[BTREE_UPDATE] = O_RDWR,
		[BTREE_CREATE] = O_RDWR | O_CREAT | O_TRUNC };
	struct btree *t = mem_alloc(1, sizeof *t);
	int code;

	t->mode = mode;
	if (file_open(&t->file, d, name, flags[mode], err) == 0) {
		if ((code = open_database(t)) == 0)
			return t;
		failed(t, "open", code, err);
	}
	(void)btree_close(t, -1, err);
	return NULL;
}

int
btree_close(struct btree *t, int result, struct error *err)
{
	int code;

	if (t == NULL)
		return result;
	/* A bad checksum makes it panic, and then it would free nothing. */
	if (t->db != NULL && (result == -1 || t->mode == BTREE_READ)) {
		DB_ENV *env = t->db->get_env(t->db);

		(void)env->set_flags(env, DB_NOPANIC, 1);
	}
	/* This closes the cursor too. */
	code = t->db == NULL ?
	    0 :
	    t->db->close(t->db, result == -1 ? DB_NOSYNC : 0);
	/* A reader loses nothing: it is only told again of a damaged page. */
	if (result != -1 && code != 0 && t->mode != BTREE_READ)
		result = failed(t, "write", code, err);
	if (result != -1 && t->mode != BTREE_READ)
		result = file_sync(&t->file, err);
	result = file_close(&t->file, result, err);
	free(t);
	return result;
}

int
btree_put(struct btree *t, const struct btree_key *key, struct error *err)
{
	DBT k = { .data = (void *)key->bytes, .size = BTREE_KEY_SIZE };
	DBT nothing = { 0 };
	int code = t->cursor->put(t->cursor, &k, &nothing, DB_KEYLAST);

	return code != 0 ? failed(t, "add to", code, err) : 0;
}

int
btree_seek(struct btree *t, struct btree_key *key, struct error *err)
{
	DBT k = { .data = key->bytes,
		.size = BTREE_KEY_SIZE,
		.ulen = BTREE_KEY_SIZE,
		.flags = DB_DBT_USERMEM };
	DBT nothing = { .flags = DB_DBT_USERMEM };
	int code = t->cursor->get(t->cursor, &k, &nothing, DB_SET_RANGE);

	if (code == DB_NOTFOUND)
		return 0;
	return code != 0 ? failed(t, "search", code, err) : 1;
}
