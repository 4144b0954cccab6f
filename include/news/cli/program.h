/*
 * program.h - how every program starts, complains and ends.
 *
 * It prints only when a program asks.  What it prints is safe for a terminal,
 * whoever wrote it.
 */
#ifndef NEWS_PROGRAM_H
#define NEWS_PROGRAM_H

#include <stdint.h>

#include "news/base/error.h"

struct site;

/*
 * Call first.  Secures descriptors 0-2, the umask and the signals, and answers
 * --help and --version.  help starts with the synopsis, "usage: ...", which
 * ends at the first empty line.
 */
void program_start(const char *name, const char *help, int argc,
    char *const argv[]);
/* Print the synopsis and exit with EX_USAGE. */
_Noreturn void program_usage(void);

/* The ending of a regular noun of which there are so many. */
static inline const char *
plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

/* A line on stdout; the newline is added. */
void program_print(const char *format, ...) PRINTF_LIKE(1, 2);
/* A line on stderr, after the program's name. */
void program_warn(const char *format, ...) PRINTF_LIKE(1, 2);
/*
 * Report an error on stderr and, if site is open and ours, in its errlog; site
 * may be NULL.  Returns the exit code for that kind of error.
 */
int program_report(const struct site *site, const struct error *err);

/*
 * Flush stdout.  Returns status, or EX_IOERR if it was 0 and output was lost.
 */
int program_finish(int status);

#endif
