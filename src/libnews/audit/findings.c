/* findings.c - counting damage, and telling of it. */
#include "findings.h"

#include <inttypes.h>
#include <stdarg.h>

#include "news/base/stop.h"

int
findings_go_on(const struct findings *f, struct error *err)
{
	if (f->any && f->first_only)
		return error_set(err, ERROR_DATA, "the site may be damaged");
	return stop_check(err);
}

void
findings_add(struct findings *f, enum damage kind, const struct dir *d,
    const char *name, uint64_t line, const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;

	f->tally.damage[kind]++;
	f->any = true;
	if (f->report == NULL)
		return;
	buf_printf(&text, "%s/%s", d->path, name);
	if (line > 0)
		buf_printf(&text, ":%" PRIu64, line);
	buf_add_string(&text, ": ");
	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	f->report(f->context, kind, buf_string(&text));
	buf_free(&text);
}
