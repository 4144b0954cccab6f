/* program.c - how every program starts, complains and ends. */
#include "news/cli/program.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "config.h"
#include "news/base/buf.h"
#include "news/base/child.h"
#include "news/base/parallel.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/format/canlock.h"
#include "news/site/lock.h"
#include "news/site/log.h"
#include "news/site/site.h"

static const char *program_name = "tidings";
static const char *program_help = "";

/* A pipe with any room takes this much at once (_POSIX_PIPE_BUF). */
#define SAFE_WRITE 512

/* What stdout and stderr have not taken yet. */
static struct backlog {
	struct buf text;
	size_t written;
	int cause; /* the errno of a write that failed, or 0 */
} backlogs[2];
static pthread_mutex_t printing = PTHREAD_MUTEX_INITIALIZER;

/* Were stderr closed, our next file would become it, and get our messages. */
static void
secure_descriptors(void)
{
	for (int fd = 0; fd <= 2; fd++)
		if (fcntl(fd, F_GETFD) == -1 && open("/dev/null", O_RDWR) != fd)
			error_fatal("cannot open /dev/null");
}

static void
print_version(void)
{
	program_print("%s (Tidings) %s", program_name, NEWS_VERSION);
	program_print("built for NEWSCTL=%s NEWSARTS=%s, %s Cancel-Lock",
	    NEWS_CTL, NEWS_ARTS, canlock_available() ? "with" : "without");
}

void
program_start(const char *name, const char *help, int argc, char *const argv[])
{
	struct error err;

	program_name = name;
	program_help = help;
	if (argc > 0)
		child_note_self(argv[0]);
	secure_descriptors();
	(void)umask(022);
	tzset();
	if (stop_install(&err) == -1)
		exit(program_report(NULL, &err));
	if (argc > 1 && strcmp(argv[1], "--help") == 0)
		(void)fputs(help, stdout);
	else if (argc > 1 && strcmp(argv[1], "--version") == 0)
		print_version();
	else
		return;
	exit(program_finish(EX_OK));
}

void
program_usage(void)
{
	const char *end = strstr(program_help, "\n\n");

	(void)fprintf(stderr, "%.*s\nSee `%s --help'.\n",
	    (int)(end != NULL ? (size_t)(end - program_help) :
				strlen(program_help)),
	    program_help, program_name);
	exit(EX_USAGE);
}

static bool
has_room(FILE *to)
{
	return poll(&(struct pollfd){ .fd = fileno(to), .events = POLLOUT }, 1,
		   0) == 1;
}

/*
 * Print what is owed to a stream, and then text.  Unless we may wait, what its
 * reader has no room for stays in memory: a pager must not stop the site.
 */
static void
put(FILE *to, struct slice text, bool may_wait)
{
	struct backlog *b = &backlogs[to == stderr];

	mutex_lock(&printing);
	buf_add(&b->text, text);
	while (b->written < b->text.len && (may_wait || has_room(to))) {
		const struct slice piece =
		    slice_head(slice_from(buf_slice(&b->text), b->written),
			SAFE_WRITE);

		if (fwrite(piece.p, 1, piece.len, to) < piece.len ||
		    (!may_wait && fflush(to) == EOF))
			b->cause = errno;
		b->written += piece.len;
	}
	if (b->written == b->text.len)
		b->written = b->text.len = 0;
	mutex_unlock(&printing);
}

PRINTF_LIKE(2, 0)
static void
print_line(FILE *to, const char *format, va_list args)
{
	struct buf raw = { 0 }, safe = { 0 };

	if (to == stderr)
		buf_printf(&raw, "%s: ", program_name);
	buf_vprintf(&raw, format, args);
	buf_add_printable(&safe, buf_slice(&raw));
	buf_add_char(&safe, '\n');
	progress_clear();
	put(to, buf_slice(&safe), !lock_any_held());
	buf_free(&raw);
	buf_free(&safe);
}

void
program_print(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_line(stdout, format, args);
	va_end(args);
}

void
program_warn(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_line(stderr, format, args);
	va_end(args);
}

int
program_report(const struct site *site, const struct error *err)
{
	program_warn("%s", err->text);
	if (site != NULL && site->ours) {
		struct buf line = { 0 };
		struct error ignored; /* there is nowhere left to report it */

		buf_printf(&line, "%s: %s", program_name, err->text);
		(void)log_line(site, LOG_ERRORS, buf_slice(&line), &ignored);
		buf_free(&line);
	}
	if (err->kind == ERROR_SETTINGS)
		return EX_CONFIG;
	if (err->kind == ERROR_DATA)
		return EX_DATAERR;
	return err->cause == EPERM ? EX_NOPERM : EX_TEMPFAIL;
}

int
program_finish(int status)
{
	progress_clear();
	put(stderr, slice_of(""), true);
	put(stdout, slice_of(""), true);
	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;
	if (backlogs[0].cause != 0)
		errno = backlogs[0].cause;
	if (errno != EPIPE)
		program_warn("write standard output: %s", strerror(errno));
	return status == EX_OK ? EX_IOERR : status;
}
