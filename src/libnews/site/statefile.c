/* statefile.c - the one way to read and write a small file of our own. */
#include "news/site/statefile.h"

#include "news/base/draft.h"

/* Far above any time or offset, and safe to add to another. */
#define NUMBER_MOST (INT64_MAX / 4)

static int
damaged(const struct state_format *sf, const char *path, struct error *err)
{
	return sf->class != STATE_TRUTH ?
	    0 :
	    settings_refuse(err, "%s:1: it must read %s", path, sf->wanted);
}

int
state_check(const struct state_format *sf, const char *path, struct slice *text,
    struct error *err)
{
	struct slice rest = *text, line, name;
	uint64_t version;

	do {
		line = settings_take_line(&rest);
		name = slice_word(&line);
	} while (rest.len > 0 && !slice_is(name, sf->name) &&
	    (name.len == 0 || name.p[0] == '#'));
	if (!slice_is(name, sf->name) ||
	    !slice_number(slice_word(&line), UINT64_MAX, &version) ||
	    (version > sf->version && sf->class == STATE_DERIVED)) {
		if (sf->class != STATE_EDITED)
			text->len = 0;
		return damaged(sf, path, err);
	}
	if (version > sf->version)
		return settings_refuse(err,
		    "%s:1: it is from a later Tidings; use that version", path);
	*text = slice_from(*text, (size_t)(line.p - text->p));
	return 0;
}

int
state_load(struct settings_file *f, const struct state_format *sf,
    const struct dir *d, const char *name, struct error *err)
{
	const int result = settings_file_load(f, d, name, err);
	struct slice rest = buf_slice(&f->text);

	if (result == 0 && state_check(sf, f->path, &rest, err) == -1)
		return -1;
	/* The newlines stay, so that an error names the right line. */
	for (size_t i = 0; i < f->text.len - rest.len; i++)
		if (!is_blank(f->text.p[i]))
			f->text.p[i] = ' ';
	return result;
}

int
state_each_line(const struct state_format *sf, const struct dir *d,
    const char *name, settings_visit *visit, void *context, struct error *err)
{
	struct settings_file f;
	int result = state_load(&f, sf, d, name, err);

	if (result == 0 &&
	    settings_parse(f.path, buf_slice(&f.text), visit, context, err) ==
		-1)
		result = sf->class >= STATE_CURSOR ? 0 : -1;
	settings_file_free(&f);
	return result;
}

int
state_numbers(const struct state_format *sf, const struct dir *d,
    const char *name, uint64_t *v, size_t count, struct error *err)
{
	struct settings_file f;
	int result = state_load(&f, sf, d, name, err);
	struct slice rest =
	    slice_head(buf_slice(&f.text), result == 0 ? SIZE_MAX : 0);
	bool sound = true;

	for (size_t i = 0; i < count; i++)
		if (!slice_number(slice_word(&rest), NUMBER_MOST, &v[i])) {
			v[i] = 0;
			sound = false;
		}
	if (result == 0 && (!sound || slice_trim(rest).len > 0))
		result = damaged(sf, f.path, err);
	settings_file_free(&f);
	return result;
}

void
state_heading(struct buf *b, const struct state_format *sf)
{
	buf_printf(b, "%s %u", sf->name, sf->version);
}

int
state_replace(const struct state_format *sf, const struct dir *d,
    const char *name, struct error *err, const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;
	int result;

	state_heading(&text, sf);
	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	result = file_replace(d, name, buf_slice(&text), err);
	buf_free(&text);
	return result;
}

int
state_overwrite(const struct state_format *sf, const struct file *f,
    struct error *err, const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;
	int result;

	state_heading(&text, sf);
	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	result = file_write_at(f, buf_slice(&text), 0, err);
	buf_free(&text);
	return result;
}
