/* db.c - the index's database. */
#include "db.h"

#include <stdlib.h>

#include "checked.h"
#include "news/base/os.h"
#include "news/base/table.h"
#include "news/search/wordindex.h"

/* An index of any other version is made again. */
#define DB_VERSION 2
#define WRITER_PATIENCE 60000 /* milliseconds */
#define READER_PATIENCE 2000
/* Of SQLite's instructions, between looks at the clock. */
#define CLOCK_STEPS 500

/*
 * No table here holds an article's own words, so none needs erasing.  Those are
 * in an FTS5 table for each stretch, words_ID, which has no copy of the text.
 */
static const char schema[] =
    /* How far into which history it has come: see lag.h. */
    "CREATE TABLE position (covered, mark);"
    "INSERT INTO position VALUES (0, 0);"
    "CREATE TABLE stretch (id INTEGER PRIMARY KEY, used, bytes, oldest, newest);"
    /* See card.h. */
    "CREATE TABLE article (serial INTEGER PRIMARY KEY, key, date, unarchived,"
    "  digest, refs, links);"
    "CREATE INDEX by_date ON article (serial >> 16, date);"
    /* Each article under its own key, and under each that it refers to. */
    "CREATE TABLE mention (key, serial, PRIMARY KEY (key, serial)) WITHOUT ROWID;"
    "CREATE TABLE link (name, date, key, serial,"
    "  PRIMARY KEY (name, date, key, serial)) WITHOUT ROWID;"
    /* A group's articles in a month such as 199304; in month 0, all. */
    "CREATE TABLE tally (name, month, unarchived, articles,"
    "  PRIMARY KEY (name, month, unarchived)) WITHOUT ROWID;"
    "CREATE INDEX totals ON tally (name, unarchived, articles) WHERE month = 0;"
    /* Articles that have gone, but whose words are still in a stretch. */
    "CREATE TABLE gone (serial INTEGER PRIMARY KEY, key);";

struct prepared {
	sqlite3_stmt *statement;
	struct prepared *next;
};

struct db {
	sqlite3 *sql;
	char *path;
	int code; /* of the last failure */
	uint64_t deadline;
	struct table by_text;
	struct prepared *prepared;
	struct arena arena;
};

static int
damaged(const struct db *db, const char *how, struct error *err)
{
	error_set(err, ERROR_SYSTEM,
	    "%s is damaged (%s); newsindex makes it again", db->path, how);
	err->cause = DB_DAMAGED;
	return -1;
}

static int
fail(struct db *db, int code, struct error *err)
{
	const int kind = code & 0xff, cause = sqlite3_system_errno(db->sql);

	db->code = code;
	if (code == SQLITE_IOERR_DATA)
		return damaged(db, "a page fails its checksum", err);
	if (kind == SQLITE_CORRUPT || kind == SQLITE_NOTADB ||
	    kind == SQLITE_ERROR)
		return damaged(db, sqlite3_errmsg(db->sql), err);
	errno = kind == SQLITE_FULL ? ENOSPC : cause;
	if (errno != 0 &&
	    (kind == SQLITE_FULL || kind == SQLITE_IOERR ||
		kind == SQLITE_CANTOPEN))
		return error_sys(err, "use %s", db->path);
	return error_set(err, ERROR_SYSTEM, "use %s: %s", db->path,
	    sqlite3_errstr(code));
}

static int
check(struct db *db, int code, struct error *err)
{
	return code == SQLITE_OK ? 0 : fail(db, code, err);
}

static int
is_late(void *db)
{
	return os_millis() >= ((const struct db *)db)->deadline;
}

void
db_set_deadline(struct db *db, uint64_t deadline)
{
	db->deadline = deadline;
	sqlite3_progress_handler(db->sql, CLOCK_STEPS,
	    deadline > 0 ? is_late : NULL, db);
}

/* A reset only repeats the last step's code. */
static void
end_rows(struct db *db)
{
	for (struct prepared *p = db->prepared; p != NULL; p = p->next)
		(void)sqlite3_reset(p->statement);
}

int
db_script(struct db *db, const char *sql, struct error *err)
{
	end_rows(db);
	return check(db, sqlite3_exec(db->sql, sql, NULL, NULL, NULL), err);
}

int
db_end_reading(struct db *db, struct error *err)
{
	end_rows(db);
	return db_run(db, "ROLLBACK", NO_ARGUMENTS, err);
}

static int
prepare(struct db *db, const char *sql, sqlite3_stmt **statement)
{
	struct prepared *p = table_get(&db->by_text, slice_of(sql));
	int code;

	if (p != NULL) {
		(void)sqlite3_reset(*statement = p->statement);
		return SQLITE_OK;
	}
	if ((code = sqlite3_prepare_v2(db->sql, sql, -1, statement, NULL)) !=
	    SQLITE_OK)
		return code;
	p = arena_alloc(&db->arena, sizeof *p);
	*p = (struct prepared){ *statement, db->prepared };
	db->prepared = p;
	(void)table_add(&db->by_text, arena_copy(&db->arena, slice_of(sql)), p);
	return SQLITE_OK;
}

struct rows
db_select(struct db *db, const char *sql, const struct argument *arguments,
    size_t count)
{
	struct rows r = { .db = db };

	r.code = prepare(db, sql, &r.statement);
	for (size_t i = 0; i < count && r.code == SQLITE_OK; i++) {
		const struct slice *text = arguments[i].text;

		r.code = text == NULL ?
		    sqlite3_bind_int64(r.statement, (int)i + 1,
			arguments[i].number) :
		    sqlite3_bind_text64(r.statement, (int)i + 1,
			text->len > 0 ? text->p : "", text->len, SQLITE_STATIC,
			SQLITE_UTF8);
	}
	return r;
}

int
rows_next(struct rows *r, struct error *err)
{
	if (r->code == SQLITE_OK || r->code == SQLITE_ROW)
		r->code = sqlite3_step(r->statement);
	if (r->code == SQLITE_ROW || r->code == SQLITE_DONE)
		return r->code == SQLITE_ROW;
	return fail(r->db, r->code, err);
}

int64_t
rows_number(const struct rows *r, int column)
{
	return sqlite3_column_int64(r->statement, column);
}

struct slice
rows_text(const struct rows *r, int column)
{
	const char *p = sqlite3_column_blob(r->statement, column);

	return (struct slice){ p,
		(size_t)sqlite3_column_bytes(r->statement, column) };
}

int
db_run(struct db *db, const char *sql, const struct argument *arguments,
    size_t count, struct error *err)
{
	struct rows r = db_select(db, sql, arguments, count);

	return rows_next(&r, err) == -1 ? -1 : 0;
}

bool
db_changed_rows(const struct db *db)
{
	return sqlite3_changes(db->sql) > 0;
}

int
db_number(struct db *db, const char *sql, int64_t *number, struct error *err)
{
	struct rows r = db_select(db, sql, NO_ARGUMENTS);
	const int found = rows_next(&r, err);

	*number = found == 1 ? rows_number(&r, 0) : 0;
	(void)sqlite3_reset(r.statement);
	return found == -1 ? -1 : 0;
}

static int
control(struct db *db, int operation, int value, struct error *err)
{
	return check(db,
	    sqlite3_file_control(db->sql, "main", operation, &value), err);
}

/* Readers then need not wait for the writer, nor it for them. */
static int
create(struct db *db, struct error *err)
{
	char *sql =
	    sqlite3_mprintf("PRAGMA page_size = %d; PRAGMA auto_vacuum = FULL;"
			    "PRAGMA journal_mode = WAL;"
			    "BEGIN; %s PRAGMA user_version = %d; COMMIT",
		CHECKED_PAGE, schema, DB_VERSION);
	int result;

	if (sql == NULL)
		error_fatal("out of memory");
	result = control(db, SQLITE_FCNTL_RESERVE_BYTES, CHECKED_RESERVE, err);
	if (result == 0)
		result = db_script(db, sql, err);
	sqlite3_free(sql);
	return result;
}

static int
set_up(struct db *db, enum db_use use, struct error *err)
{
	int64_t version;

	if (use == DB_PRIVATE)
		return db_script(db,
			   "PRAGMA journal_mode = OFF; PRAGMA cache_size = -16000",
			   err) == -1 ?
		    -1 :
		    db_script(db, schema, err);
	/* A reader who may not write needs the log's files to be there. */
	if (control(db, SQLITE_FCNTL_PERSIST_WAL, 1, err) == -1 ||
	    check(db,
		sqlite3_busy_timeout(db->sql,
		    use == DB_WRITING ? WRITER_PATIENCE : READER_PATIENCE),
		err) == -1)
		return -1;
	/* There is something to roll back only if its making was cut short. */
	if (db_number(db, "PRAGMA user_version", &version, err) == -1)
		return db->code == SQLITE_READONLY_ROLLBACK ? FILE_ABSENT : -1;
	if (version != 0 && version != DB_VERSION)
		return damaged(db, "it is of another version", err);
	if (use == DB_READING)
		return version == 0 ? FILE_ABSENT : 0;
	if (version == 0 && create(db, err) == -1)
		return -1;
	/* Dropping a stretch must overwrite its words. */
	return db_script(db,
	    "PRAGMA secure_delete = ON; PRAGMA cache_size = -80000;"
	    "PRAGMA journal_size_limit = 0",
	    err);
}

int
db_open(struct db **opened, const struct site *site, enum db_use use,
    struct error *err)
{
	const int flags = SQLITE_OPEN_NOMUTEX |
	    (use == DB_READING ? SQLITE_OPEN_READONLY :
				 SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
	const char *vfs = checked_vfs();
	struct stat st;
	struct db *db;
	int result;

	*opened = NULL;
	if (use == DB_READING &&
	    (result = dir_stat(&site->arts, WORDS_FILE, &st, err)) != 0)
		return result;
	db = mem_alloc(1, sizeof *db);
	if (use == DB_PRIVATE) {
		db->path = mem_string(slice_of("a temporary index"));
		result = sqlite3_open_v2("", &db->sql, flags, NULL);
	} else {
		db->path = dir_path(&site->arts, WORDS_FILE);
		result = sqlite3_open_v2(db->path, &db->sql, flags, vfs);
	}
	if (result == SQLITE_OK)
		result = sqlite3_extended_result_codes(db->sql, 1);
	result = check(db, result, err) == -1 ? -1 : set_up(db, use, err);
	if (result == 0)
		*opened = db;
	else
		db_close(db);
	return result;
}

/* What was not committed is lost, and nothing else can be. */
void
db_close(struct db *db)
{
	if (db == NULL)
		return;
	for (struct prepared *p = db->prepared; p != NULL; p = p->next)
		(void)sqlite3_finalize(p->statement);
	(void)sqlite3_close(db->sql);
	table_free(&db->by_text);
	arena_free(&db->arena);
	free(db->path);
	free(db);
}

bool
db_has_moved(const struct db *db)
{
	int moved = 0;

	return sqlite3_file_control(db->sql, "main", SQLITE_FCNTL_HAS_MOVED,
		   &moved) != SQLITE_OK ||
	    moved != 0;
}

int
db_empty_log(struct db *db, struct error *err)
{
	return check(db,
	    sqlite3_wal_checkpoint_v2(db->sql, NULL, SQLITE_CHECKPOINT_TRUNCATE,
		NULL, NULL),
	    err);
}

int
db_verify(struct db *db, struct error *err)
{
	int64_t pages;

	if (db_number(db, "PRAGMA page_count", &pages, err) == -1 ||
	    db_empty_log(db, err) == -1)
		return -1;
	return check(db, checked_verify(db->sql, pages), err);
}
