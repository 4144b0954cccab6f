/* escapes.c - the names of groups, on a file system that ignores case. */
#include "news/site/escapes.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define ESCAPE ','
#define ESCAPE_SIZE 3

/* Returns 1 if the first has, or else if this is there; 0 or -1. */
static int
or_has(int first, const struct dir *d, const char *name, struct error *err)
{
	struct stat st;
	int result;

	if (first != 0)
		return first;
	result = dir_stat(d, name, &st, err);
	return result == -1 && err->cause != EACCES ? -1 : result == 0;
}

/* Those who may not write here have nothing to read yet. */
static int
begin_escaping(struct site *site, struct error *err)
{
	struct file f;

	site->escaped = true;
	if (file_open(&f, &site->arts, ESCAPES_FILE, O_WRONLY | O_CREAT, err) ==
	    -1)
		return err->cause == EACCES ? 0 : -1;
	return file_close(&f, 0, err) == -1 ? -1 : dir_sync(&site->arts, err);
}

/* To learn whether case is ignored, we ask for our own files in capitals. */
int
escapes_choose(struct site *site, struct error *err)
{
	const struct dir *ctl = &site->ctl, *arts = &site->arts;
	const int chosen = or_has(0, arts, ESCAPES_FILE, err);
	int spool_ignores, either_ignores, used;

	site->escaped = chosen == 1;
	if (chosen != 0)
		return chosen == -1 ? -1 : 0;
	spool_ignores =
	    or_has(or_has(0, arts, ".MOUNTED", err), arts, "IN.COMING", err);
	/* An empty spool cannot be asked, and is taken to be like NEWSCTL. */
	if ((either_ignores = or_has(spool_ignores, ctl, "WHOAMI", err)) != 1)
		return either_ignores;
	used = or_has(or_has(0, arts, ".mounted", err), ctl, "history", err);
	if (used != 1)
		return used == -1 ? -1 : begin_escaping(site, err);
	if (spool_ignores == 0)
		return 0;
	return error_set(err, ERROR_SETTINGS,
	    "%s ignores case, but its files were not named for that; move it to a file system that does not, or, if no group's name has ever had a capital, make the empty file " ESCAPES_FILE
	    " in it",
	    arts->path);
}

struct slice
escape_name(const struct site *site, struct slice name, struct link_name *n)
{
	char text[sizeof n->text];
	size_t len = 0;

	if (!site->escaped)
		return name;
	for (size_t i = 0; i < name.len; i++) {
		const unsigned char c = (unsigned char)name.p[i];

		if (len + ESCAPE_SIZE >= sizeof text) {
			memset(text, ESCAPE, len);
			break;
		}
		if (c > 0x7f || to_lower(name.p[i]) != name.p[i])
			len += (size_t)snprintf(text + len, ESCAPE_SIZE + 1,
			    "%c%02x", ESCAPE, c);
		else
			text[len++] = name.p[i];
	}
	memcpy(n->text, text, len);
	n->text[len] = '\0';
	return (struct slice){ n->text, len };
}

void
unescape_name(const struct site *site, struct slice name, struct buf *b)
{
	for (size_t i = 0; i < name.len; i++) {
		const char *p = name.p + i;

		if (site->escaped && *p == ESCAPE &&
		    name.len - i >= ESCAPE_SIZE && hex_digit(p[1]) < 16 &&
		    hex_digit(p[2]) < 16) {
			buf_add_char(b,
			    (char)(hex_digit(p[1]) * 16 + hex_digit(p[2])));
			i += ESCAPE_SIZE - 1;
		} else {
			buf_add_char(b, *p);
		}
	}
}
