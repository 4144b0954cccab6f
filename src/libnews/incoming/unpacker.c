/* unpacker.c - undoing compression through gzip, bzip2, xz or zstd. */
#include "news/incoming/unpacker.h"

#include <string.h>

#include "news/base/stop.h"

/*
 * An exit status does not tell data that is cut short, which is good as far as
 * it goes, from data that is corrupt.  The program's words do; if they change,
 * we only trust less.
 */
static const struct {
	const char *argv[3];
	const char *cut_short;
} unpackers[] = {
	[COMPRESSION_GZIP] = { { "gzip", "-dc" }, "unexpected end" },
	[COMPRESSION_COMPRESS] = { { "gzip", "-dc" }, "unexpected end" },
	[COMPRESSION_BZIP2] = { { "bzip2", "-dc" }, "ends unexpectedly" },
	[COMPRESSION_XZ] = { { "xz", "-dc" }, "Unexpected end" },
	[COMPRESSION_ZSTD] = { { "zstd", "-dc" }, "premature end" },
};

const char *
unpacker_name(enum compression compression)
{
	return unpackers[compression].argv[0];
}

int
unpacker_start(struct unpacker *u, const struct file *f, uint64_t offset,
    struct error *err)
{
	/* No options from our caller. */
	const char *const env[] = { "LC_ALL=C",
		"GZIP=", "BZIP=", "BZIP2=", "XZ_DEFAULTS=",
		u->from_stranger ? "XZ_OPT=--memlimit-decompress=160MiB" :
				   "XZ_OPT=",
		NULL };

	u->outcome = UNPACKED_TROUBLE;
	if (file_seek(f, offset, err) == -1)
		return -1;
	return child_start(&u->child,
	    &(struct command){ .argv = unpackers[u->compression].argv,
		.path = u->path,
		.env = env,
		.timeout = u->timeout,
		.in = f,
		.pipe_out = true },
	    err);
}

static enum unpacked
await_outcome(struct child *c, enum compression compression, struct error *err)
{
	const int result = child_wait(c, err);

	/* Bad data gives 1 or 2.  zstd has many codes for its own trouble. */
	if (result == -1 && (c->exit_code == -1 || c->exit_code > 2))
		return UNPACKED_TROUBLE;
	/* bzip2 drops what follows its data, and still exits 0. */
	if (strstr(c->said, "trailing garbage") != NULL &&
	    strstr(c->said, "error") == NULL) {
		error_set(err, ERROR_DATA, "rubbish follows the data");
		return UNPACKED_WITH_RUBBISH;
	}
	if (result == 0)
		return UNPACKED_WHOLE;
	err->kind = ERROR_DATA;
	return strstr(c->said, unpackers[compression].cut_short) != NULL &&
		strstr(c->said, "crc error") == NULL ?
	    UNPACKED_CUT_SHORT :
	    UNPACKED_CORRUPT;
}

ssize_t
unpacker_read(struct unpacker *u, char *to, size_t room, struct error *err)
{
	ssize_t n;

	/* Output that never pauses would never bring child_read() to look. */
	if (stop_check(err) == -1)
		return -1;
	if ((n = child_read(&u->child, to, room, err)) != 0)
		return n;
	u->outcome = await_outcome(&u->child, u->compression, err);
	return u->outcome == UNPACKED_TROUBLE ? -1 : 0;
}
