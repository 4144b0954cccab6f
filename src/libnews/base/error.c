/* error.c - how the library says what went wrong. */
#include "news/base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

/*
 * Set the text to "MESSAGE: tail", either of which may quote the old text.  If
 * that is too long it loses its middle, since the cause comes last.
 */
PRINTF_LIKE(3, 0)
static void
compose(struct error *err, const char *tail, const char *format, va_list args)
{
	const size_t room = sizeof err->text, half = room / 2;
	char whole[2 * sizeof err->text + 2];
	size_t len;

	(void)vsnprintf(whole, room, format, args);
	len = strlen(whole);
	if (tail[0] != '\0')
		(void)snprintf(whole + len, sizeof whole - len, ": %s", tail);
	len = strlen(whole);
	if (len >= room) {
		memset(whole + half - 3, '.', 3);
		memmove(whole + half, whole + len + 1 - half, half);
		len = room - 1;
	}
	memcpy(err->text, whole, len + 1);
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
error_from_text(struct error *err, enum error_kind kind, const char *format,
    ...)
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
	va_list args;

	va_start(args, format);
	compose(err, err->text, format, args);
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
