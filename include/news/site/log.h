/*
 * log.h - the logs in NEWSCTL.  Each line starts with the local time, as in
 * "Jan  7 12:26:40.123", and holds only printable text.  None is synced.
 */
#ifndef NEWS_LOG_H
#define NEWS_LOG_H

#include <time.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/site/site.h"

#define LOG_NEWS "log"
#define LOG_ERRORS "errlog"
#define LOG_BATCHES "batchlog"

/* newsstat reports such a line of errlog until batchlog has the next. */
#define LOG_DAMAGE "damage: "
#define LOG_REPAIRED "(newscheck) no damage is left"

enum log_code {
	LOG_ACCEPTED = '+', /* the sites fed follow */
	/* The reason follows; what varies in it is `quoted'. */
	LOG_REFUSED = '-',
	LOG_JUNKED = 'j',
	LOG_HELD = 'h',
	LOG_BAD_INPUT = 'b',
	LOG_CONTROL = 'c'
};

/* Lines for LOG_NEWS that are not yet written.  Zeroed, there are none. */
struct log {
	struct buf lines;
	time_t second;
	char stamp[32];	  /* that second, formatted */
	ino_t inode;	  /* of the file that our last lines went to, whole */
	struct file file; /* that one, from the second write on */
};

/* "TIME from code id text"; from and id are made one word each. */
void log_add(struct log *log, struct slice from, enum log_code code,
    struct slice id, struct slice text);
/* Write the lines and forget them, even on failure. */
int log_flush(struct log *log, const struct site *site, struct error *err);
void log_free(struct log *log);

/* Write one line, "TIME text", to any of the logs at once. */
int log_line(const struct site *site, const char *name, struct slice text,
    struct error *err);

#endif
