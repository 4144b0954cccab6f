/*
 * error.h - how the library says what went wrong.
 *
 * A function that can fail takes a struct error last and returns -1 (or NULL)
 * after filling it in.  The text names the operation, the file and the cause.
 * A program reports the error once: the library itself prints only progress,
 * and the last words of error_fatal().
 */
#ifndef NEWS_ERROR_H
#define NEWS_ERROR_H

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>

#ifdef __GNUC__
#define PRINTF_LIKE(string, first) \
	__attribute__((format(printf, string, first)))
#else
#define PRINTF_LIKE(string, first)
#endif

/* Whose fault it was, which decides the exit code. */
enum error_kind {
	ERROR_SYSTEM,	/* may pass: try again */
	ERROR_SETTINGS, /* the admin must change a file */
	ERROR_DATA	/* the input is at fault */
};

struct error {
	enum error_kind kind;
	int cause; /* an errno value, or 0 */
	char text[1024];
};

/* Each is an expression worth -1, so that `return error_sys(...)' works. */

/* A system call failed: add errno's text to the message. */
#define error_sys(err, ...) error_failure(error_from_errno(err, __VA_ARGS__))
/* Any other failure. */
#define error_set(err, kind, ...) \
	error_failure(error_from_text(err, kind, __VA_ARGS__))
/* Put "context: " in front of an error on its way up. */
#define error_wrap(err, ...) error_failure(error_with_context(err, __VA_ARGS__))

struct error *error_from_errno(struct error *err, const char *format, ...)
    PRINTF_LIKE(2, 3);
struct error *error_from_text(struct error *err, enum error_kind kind,
    const char *format, ...) PRINTF_LIKE(3, 4);
struct error *error_with_context(struct error *err, const char *format, ...)
    PRINTF_LIKE(2, 3);

/* Inline, so that compilers and analysers can see the -1. */
static inline int
error_failure(const struct error *err)
{
	(void)err;
	return -1;
}

/* Was it a full disk, or a quota? */
static inline bool
error_lacks_room(const struct error *err)
{
	return err->cause == ENOSPC || err->cause == EDQUOT;
}

/* End the process with "try again": only for want of memory or the like. */
_Noreturn void error_fatal(const char *what);

#endif
