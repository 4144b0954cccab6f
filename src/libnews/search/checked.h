/*
 * checked.h - a layer under SQLite that gives each page a checksum.
 *
 * SQLite has none of its own, so a changed byte would be a wrong answer.
 */
#ifndef SEARCH_CHECKED_H
#define SEARCH_CHECKED_H

#include <sqlite3.h>

#define CHECKED_PAGE 4096
/* The bytes that a database must reserve at the end of each page. */
#define CHECKED_RESERVE 4

/*
 * Start SQLite, and give the name to open a database by.  A page that fails
 * gives SQLITE_IOERR_DATA.
 */
const char *checked_vfs(void);
/* Read a database's first pages from its file.  Returns SQLite's code. */
int checked_verify(sqlite3 *sql, sqlite3_int64 pages);

#endif
