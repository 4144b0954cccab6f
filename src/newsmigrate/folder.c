/* folder.c - INN's settings files, and their lines. */
#include "folder.h"

#include "news/base/file.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define MOST_FILES 1000

/* Rewrite b in place with plain line ends and blanks.  at counts the lines. */
static int
normalize(struct buf *b, struct line *at, struct error *err)
{
	struct slice rest = buf_slice(b);

	if (slice_starts(rest, "\xff\xfe") || slice_starts(rest, "\xfe\xff"))
		return line_refuse(err, at,
		    "the file is in UTF-16; save it as UTF-8");
	for (b->len = 0; rest.len > 0;) {
		const char c = rest.p[0];

		if (slice_take(&rest, BYTE_ORDER_MARK))
			continue;
		if (slice_starts(rest, NO_BREAK_SPACE)) {
			rest = slice_from(rest, sizeof NO_BREAK_SPACE - 1);
			b->p[b->len++] = ' ';
			continue;
		}
		rest = slice_from(rest, 1);
		if (c == '\r' &&
		    (slice_starts(rest, "\n") || slice_starts(rest, "\r\n")))
			continue;
		if (is_control(c) && !is_blank(c))
			return line_refuse(err, at,
			    "control byte 0x%02x; save the file as plain text",
			    (unsigned)c);
		at->number += c == '\r' || c == '\n';
		b->p[b->len++] = (char)(c == '\r' ? '\n' : c);
	}
	return 0;
}

struct sought {
	const char *name;
	const struct sought *earlier;
};

const char *
folder_name(const struct folder *f, const char *path)
{
	struct slice home = f->moved_from;

	while (slice_ends(home, "/"))
		home.len--;
	if (home.len > 0 &&
	    slice_equal(slice_head(slice_of(path), home.len), home) &&
	    path[home.len] == '/')
		return path + home.len + strspn(path + home.len, "/");
	return path;
}

bool
folder_has_read(const struct folder *f, const char *name)
{
	const struct sought *s = f->sought;

	while (s != NULL && strcmp(s->name, name) != 0)
		s = s->earlier;
	return s != NULL;
}

int
folder_read(struct folder *f, const char *name, struct line *all,
    struct error *err)
{
	struct buf text = { 0 };
	struct line at = { arena_copy(&f->arena, slice_of(name)).p, 1, { 0 } };
	int result = f->load(f->context, folder_name(f, name), &text, err);

	if (result != FILE_ABSENT) {
		struct sought *s = arena_alloc(&f->arena, sizeof *s);

		*s = (struct sought){ folder_name(f, at.file), f->sought };
		f->sought = s;
	}
	*all = at;
	f->files += result == 0;
	f->bytes += text.len;
	if (result == 0 && (f->bytes > FOLDER_MAX || f->files > MOST_FILES))
		result = line_refuse(err, &at,
		    "the settings come to more than %zu MB or %d files",
		    FOLDER_MAX / MIB, MOST_FILES);
	if (result == 0 && (result = normalize(&text, &at, err)) == 0)
		all->text = arena_copy(&f->arena, buf_slice(&text));
	buf_free(&text);
	return result;
}

static struct line
take_line(struct line *rest)
{
	return (struct line){ rest->file, rest->number++,
		slice_trim(slice_cut(&rest->text, '\n')) };
}

static bool
says_something(struct slice text)
{
	return text.len > 0 && text.p[0] != '#';
}

bool
line_next(struct line *rest, struct line *line)
{
	while (rest->text.len > 0)
		if (says_something((*line = take_line(rest)).text))
			return true;
	return false;
}

bool
line_next_joined(struct folder *f, struct line *rest, struct line *line)
{
	struct buf joined = { 0 };

	while (rest->text.len > 0 && !says_something(buf_slice(&joined))) {
		struct slice piece = (*line = take_line(rest)).text;

		joined.len = 0;
		for (; slice_ends(piece, "\\"); piece = take_line(rest).text)
			buf_add(&joined, slice_head(piece, piece.len - 1));
		buf_add(&joined, piece);
	}
	line->text = arena_copy(&f->arena, buf_slice(&joined));
	buf_free(&joined);
	return says_something(line->text);
}

size_t
line_fields(struct slice text, struct slice *fields, size_t most)
{
	const size_t count = slice_count(text, ':') + 1;

	for (size_t i = 0; i < most; i++)
		fields[i] =
		    slice_trim(i + 1 < most ? slice_cut(&text, ':') : text);
	return count;
}
