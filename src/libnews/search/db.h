/* db.h - the index's database: its tables, and running statements on it. */
#ifndef SEARCH_DB_H
#define SEARCH_DB_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/site/site.h"

/* The cause of an error that only making the index again can cure. */
#define DB_DAMAGED EILSEQ

enum db_use {
	DB_READING,
	DB_WRITING, /* made if need be */
	DB_PRIVATE  /* new, nameless and gone once closed */
};

struct db;

/* For reading, may return FILE_ABSENT.  *opened is NULL unless it returns 0. */
int db_open(struct db **opened, const struct site *site, enum db_use use,
    struct error *err);
void db_close(struct db *db);
/* Does its name no longer lead to it? */
bool db_has_moved(const struct db *db);

/* Make statements fail once os_millis() has come so far; 0 for never. */
void db_set_deadline(struct db *db, uint64_t deadline);

/* Statements that have no arguments.  Any rows that are being read end. */
int db_script(struct db *db, const char *sql, struct error *err);
/* End all rows, and the transaction. */
int db_end_reading(struct db *db, struct error *err);
/* Move the log's pages into the file, and empty it.  Waits for readers. */
int db_empty_log(struct db *db, struct error *err);
/* The same, and then check every page. */
int db_verify(struct db *db, struct error *err);

/* What a ? stands for. */
struct argument {
	int64_t number;
	const struct slice *text; /* instead, unless NULL */
};
#define NUMBER(n)                  \
	{                          \
		(int64_t)(n), NULL \
	}
#define TEXT(s)         \
	{               \
		0, &(s) \
	}
#define ARGUMENTS(...)                            \
	(const struct argument[]){ __VA_ARGS__ }, \
	    COUNT_OF(((const struct argument[]){ __VA_ARGS__ }))
#define NO_ARGUMENTS NULL, 0

/* A statement's rows.  They end when the same text is run again. */
struct rows {
	struct db *db;
	sqlite3_stmt *statement;
	int code;
};

/* Any failure shows at the first rows_next(). */
struct rows db_select(struct db *db, const char *sql,
    const struct argument *arguments, size_t count);
/* Returns 1, 0 at the end, or -1. */
int rows_next(struct rows *r, struct error *err);
int64_t rows_number(const struct rows *r, int column);
/* Good until the next row. */
struct slice rows_text(const struct rows *r, int column);

int db_run(struct db *db, const char *sql, const struct argument *arguments,
    size_t count, struct error *err);
/* Did the last statement that could? */
bool db_changed_rows(const struct db *db);
/* The one number that a statement gives. */
int db_number(struct db *db, const char *sql, int64_t *number,
    struct error *err);

#endif
