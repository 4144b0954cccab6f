/* findings.c - printing and counting what newscheck finds. */
#include "news/cli/program.h"
#include "newscheck.h"

PRINTF_LIKE(2, 0)
static void
print_finding(const char *kind, const char *format, va_list args)
{
	struct buf text = { 0 };

	buf_vprintf(&text, format, args);
	program_print("%s: %s", kind, buf_string(&text));
	buf_free(&text);
}

void
found_damage(struct check *c, const char *format, ...)
{
	va_list args;

	c->damaged++;
	va_start(args, format);
	print_finding("damage", format, args);
	va_end(args);
}

void
found_warning(struct check *c, const char *format, ...)
{
	va_list args;

	c->warnings++;
	va_start(args, format);
	print_finding("warning", format, args);
	va_end(args);
}

int
settings_sound(struct check *c, int result, const struct error *err)
{
	if (result != -1)
		return 1;
	if (err->kind != ERROR_SETTINGS)
		return -1;
	found_damage(c, "%s", err->text);
	return 0;
}
