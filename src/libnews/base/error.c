/* error.c - how the library says what went wrong. */
#include "news/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

/* Set the text to "MESSAGE: tail".  If they do not fit, the message is cut. */
PRINTF_LIKE(3, 0)
static void
compose(struct error *err, const char *tail, const char *format, va_list args)
{
	size_t kept = strnlen(tail, sizeof err->text - 200);
	size_t used;

	(void)vsnprintf(err->text, sizeof err->text - kept - 2, format, args);
	used = strlen(err->text);
	if (kept > 0)
		(void)snprintf(err->text + used, sizeof err->text - used,
		    ": %.*s", (int)kept, tail);
}

struct error *
error_from_errno(struct error *err, const char *format, ...)
{
	char reason[128];
	va_list args;

	err->kind = ERROR_SYSTEM;
	err->cause = errno;
	if (strerror_r(err->cause, reason, sizeof reason) != 0)
		(void)snprintf(reason, sizeof reason, "error %d", err->cause);
	va_start(args, format);
	compose(err, reason, format, args);
	va_end(args);
	return err;
}

struct error *
error_from_text(
    struct error *err, enum error_kind kind, const char *format, ...)
{
	va_list args;

	err->kind = kind;
	err->cause = 0;
	va_start(args, format);
	compose(err, "", format, args);
	va_end(args);
	return err;
}

struct error *
error_with_context(struct error *err, const char *format, ...)
{
	const struct error inner = *err;
	va_list args;

	va_start(args, format);
	compose(err, inner.text, format, args);
	va_end(args);
	return err;
}

void
error_fatal(const char *what)
{
	/* This is a crash like any other, and the next run finishes it. */
	(void)fprintf(stderr, "fatal: %s\n", what);
	_exit(EX_TEMPFAIL);
}
