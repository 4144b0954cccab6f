/*
 * checked.c - a checksum for each page of a database.
 *
 * The file is the system VFS's own, with two of its methods replaced.  Pages in
 * the write-ahead log get their sums when they move to the database.
 */
#include "checked.h"

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "news/base/error.h"
#include "news/format/record.h"

#define SUMMED (CHECKED_PAGE - CHECKED_RESERVE)
/* SQLite takes its locks on the page here, and never writes it. */
#define LOCK_PAGE_OFFSET 0x40000000

/* It lies after the system's file. */
struct addition {
	sqlite3_io_methods ours; /* first, so that pMethods leads here */
	const sqlite3_io_methods *system;
};

static sqlite3_vfs vfs, *system_vfs;
static size_t addition_offset;

static const sqlite3_io_methods *
system_methods(const sqlite3_file *f)
{
	return ((const struct addition *)f->pMethods)->system;
}

/* The page's number counts, so that one in the wrong place fails too. */
static void
sum(unsigned char *to, const unsigned char *page, sqlite3_int64 offset)
{
	uint32_t crc = record_crc((uint32_t)(offset / CHECKED_PAGE),
	    (struct slice){ (const char *)page, SUMMED });

	for (size_t i = 0; i < CHECKED_RESERVE; i++, crc >>= 8)
		to[i] = (unsigned char)crc;
}

static int
read_checked(sqlite3_file *f, void *to, int len, sqlite3_int64 offset)
{
	const int code = system_methods(f)->xRead(f, to, len, offset);
	unsigned char *page = to, right[CHECKED_RESERVE];

	/* Smaller reads are of the header, which is then read again as a page.
	 */
	if (len != CHECKED_PAGE)
		return code;
	if (code != SQLITE_OK)
		return code == SQLITE_IOERR_SHORT_READ ? SQLITE_IOERR_DATA :
							 code;
	sum(right, page, offset);
	return memcmp(right, page + SUMMED, sizeof right) == 0 ?
	    SQLITE_OK :
	    SQLITE_IOERR_DATA;
}

static int
write_checked(sqlite3_file *f, const void *from, int len, sqlite3_int64 offset)
{
	unsigned char page[CHECKED_PAGE];

	if (len != CHECKED_PAGE)
		return SQLITE_IOERR_DATA;
	memcpy(page, from, SUMMED);
	sum(page + SUMMED, page, offset);
	return system_methods(f)->xWrite(f, page, len, offset);
}

static int
open_checked(sqlite3_vfs *unused, const char *name, sqlite3_file *f, int flags,
    int *granted)
{
	const int code = system_vfs->xOpen(system_vfs, name, f, flags, granted);
	struct addition *a = (void *)((char *)f + addition_offset);

	(void)unused;
	if (code == SQLITE_OK && (flags & SQLITE_OPEN_MAIN_DB) != 0) {
		*a = (struct addition){ *f->pMethods, f->pMethods };
		a->ours.xRead = read_checked;
		a->ours.xWrite = write_checked;
		/* Version 3 could map pages, and so pass us by. */
		if (a->ours.iVersion > 2)
			a->ours.iVersion = 2;
		f->pMethods = &a->ours;
	}
	return code;
}

static void
install(void)
{
	const size_t unit = _Alignof(struct addition);

	/* Its statistics cost a lock, which all threads share, for each
	 * malloc(). */
	(void)sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	if ((system_vfs = sqlite3_vfs_find(NULL)) == NULL)
		error_fatal("cannot start SQLite");
	addition_offset =
	    ((size_t)system_vfs->szOsFile + unit - 1) / unit * unit;
	vfs = *system_vfs;
	vfs.zName = "tidings-checked";
	vfs.szOsFile = (int)(addition_offset + sizeof(struct addition));
	vfs.xOpen = open_checked;
	if (sqlite3_vfs_register(&vfs, 0) != SQLITE_OK)
		error_fatal("cannot start SQLite");
}

const char *
checked_vfs(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (pthread_once(&once, install) != 0)
		error_fatal("cannot start SQLite");
	return vfs.zName;
}

int
checked_verify(sqlite3 *sql, sqlite3_int64 pages)
{
	unsigned char page[CHECKED_PAGE];
	sqlite3_file *f = NULL;
	int code =
	    sqlite3_file_control(sql, "main", SQLITE_FCNTL_FILE_POINTER, &f);

	for (sqlite3_int64 i = 0; i < pages && code == SQLITE_OK; i++)
		if (i * CHECKED_PAGE != LOCK_PAGE_OFFSET)
			code = read_checked(f, page, sizeof page,
			    i * CHECKED_PAGE);
	return code;
}
