/* blocks.c - the syntax of inn.conf, readers.conf and their like. */
#include "blocks.h"

#include "news/base/file.h"

#define MOST_ENTRIES 10000
#define MOST_DEPTH 16

struct reading {
	struct folder *folder;
	struct line inputs[MOST_DEPTH]; /* a file, and those that it includes */
	size_t input_count, depth, entries;
	struct block *top, *open;
	/*
	 * INN reads two of the files with older parsers, which copy a group's
	 * values when a block opens, and let a string run over several lines.
	 */
	bool older;
};

static void
advance(struct line *in, size_t n)
{
	in->number += (unsigned)slice_count(slice_head(in->text, n), '\n');
	in->text = slice_from(in->text, n);
}

/* Pass over the bytes of a set, and over comments if LF is among them. */
static void
skip(struct line *in, const char *set)
{
	while (in->text.len > 0)
		if (strchr(set, in->text.p[0]) != NULL)
			advance(in, 1);
		else if (in->text.p[0] == '#' && strchr(set, '\n') != NULL)
			advance(in, slice_find(in->text, '\n'));
		else
			break;
}

/* Take a quoted string, or else all up to one of the bytes in `ends'. */
static int
take_word(struct reading *r, struct line *in, const char *ends,
    struct line *word, struct error *err)
{
	const bool quoted = slice_starts(in->text, "\"");
	const char *const closers = r->older ? "\"" : "\"\n";
	struct buf text = { 0 };

	*word = *in;
	advance(in, quoted);
	while (in->text.len > 0 &&
	    strchr(quoted ? closers : ends, in->text.p[0]) == NULL) {
		/* Any other backslash belongs to a pattern. */
		if (in->text.len > 1 && in->text.p[0] == '\\' &&
		    strchr("\"#\\\n", in->text.p[1]) != NULL)
			advance(in, 1);
		else if (in->text.p[0] == '\n')
			buf_add_char(&text, ' ');
		if (in->text.p[0] != '\n')
			buf_add_char(&text, in->text.p[0]);
		advance(in, 1);
	}
	word->text = arena_copy(&r->folder->arena, buf_slice(&text));
	buf_free(&text);
	if (quoted && !slice_starts(in->text, "\""))
		return line_refuse(err, word, "a \" is not closed");
	advance(in, quoted);
	if (word->text.len > LINE_LONGEST)
		return line_refuse(err, word, "a value of more than %zu KB",
		    LINE_LONGEST / KIB);
	return 0;
}

static int
read_value(struct reading *r, struct line *in, struct slice key,
    struct error *err)
{
	struct value *v = arena_alloc(&r->folder->arena, sizeof *v);
	bool is_list;

	*v = (struct value){ .key = key, .earlier = r->open->last };
	r->open->last = v;
	skip(in, " \t");
	is_list = slice_starts(in->text, "[ ") || slice_starts(in->text, "[]");
	if (take_word(r, in, is_list ? "]" : " \t\n#;", &v->line, err) == -1)
		return -1;
	advance(in, is_list);
	return 0;
}

static int
open_block(struct reading *r, struct line *in, struct slice type,
    struct error *err)
{
	struct block *b = arena_alloc(&r->folder->arena, sizeof *b);

	*b = (struct block){ .type = type, .parent = r->open };
	if (r->older)
		b->inherited = b->last = r->open->last;
	else
		b->defaults = r->open;
	if (take_word(r, in, " \t\n#{}", &b->line, err) == -1)
		return -1;
	skip(in, " \t\n");
	if (!slice_starts(in->text, "{"))
		return line_refuse(err, &b->line,
		    "this is neither `key: value' nor `type name {'; put a value that has blanks in double quotes");
	if (++r->depth > MOST_DEPTH)
		return line_refuse(err, in, "blocks are more than %d deep",
		    MOST_DEPTH);
	advance(in, 1);
	b->earlier = r->top->earlier;
	(b->earlier != NULL ? b->earlier : r->top)->next = b;
	r->top->earlier = r->open = b;
	return 0;
}

static int
include(struct reading *r, struct line *in, struct error *err)
{
	struct line name;
	int result;

	if (take_word(r, in, " \t\n#", &name, err) == -1)
		return -1;
	if (r->input_count == MOST_DEPTH)
		return line_refuse(err, &name,
		    "files include one another more than %d deep", MOST_DEPTH);
	result = folder_read(r->folder, name.text.p,
	    &r->inputs[r->input_count++], err);
	if (result == FILE_ABSENT)
		return line_refuse(err, &name, "there is no file %s",
		    name.text.p);
	return result;
}

static int
read_entry(struct reading *r, struct line *in, struct error *err)
{
	struct line word;

	if (slice_starts(in->text, "}")) {
		if (r->depth-- == 0)
			return line_refuse(err, in, "a } closes nothing");
		r->open = r->open->parent;
		advance(in, 1);
		return 0;
	}
	if (++r->entries > MOST_ENTRIES)
		return line_refuse(err, in, "more than %d keys and blocks",
		    MOST_ENTRIES);
	if (take_word(r, in, " \t\n#{}:", &word, err) == -1)
		return -1;
	if (!slice_made_of(word.text, "-_$"))
		return line_refuse(err, &word, "`%.40s' is not a key",
		    word.text.p);
	skip(in, " \t");
	if (slice_starts(in->text, ":")) {
		advance(in, 1);
		return read_value(r, in, word.text, err);
	}
	if (slice_is(word.text, "include") || slice_is(word.text, "$INCLUDE"))
		return include(r, in, err);
	return open_block(r, in, word.text, err);
}

int
blocks_read(struct folder *f, const char *name, const struct block **top,
    struct error *err)
{
	struct reading r = { .folder = f,
		.input_count = 1,
		.older = strcmp(name, "readers.conf") == 0 ||
		    strcmp(name, "incoming.conf") == 0 };
	int result = folder_read(f, name, &r.inputs[0], err);

	*top = r.top = r.open = arena_alloc(&f->arena, sizeof *r.top);
	*r.top = (struct block){ .line = { r.inputs[0].file, 1, { 0 } } };
	while (result == 0 && r.input_count > 0) {
		struct line *in = &r.inputs[r.input_count - 1];

		skip(in, " \t\n;");
		if (in->text.len == 0)
			r.input_count--;
		else
			result = read_entry(&r, in, err);
	}
	if (result == 0 && r.depth > 0)
		return line_refuse(err, &r.open->line, "a { is not closed");
	return result;
}

const struct value *
block_find(const struct block *b, const char *key)
{
	for (; b != NULL; b = b->defaults)
		for (const struct value *v = b->last; v != NULL; v = v->earlier)
			if (slice_is_nocase(v->key, key))
				return v;
	return NULL;
}

struct slice
block_text(const struct block *b, const char *key, const char *otherwise)
{
	const struct value *v = block_find(b, key);

	return v != NULL ? v->line.text : slice_of(otherwise);
}

bool
block_truth(const struct block *b, const char *key, bool otherwise,
    bool unclear)
{
	static const char *const words[] = { "false", "true", "no", "yes",
		"off", "on" };
	const struct slice text = block_text(b, key, words[otherwise]);

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (slice_is_nocase(text, words[i]))
			return i % 2 == 1;
	return unclear;
}

const struct value *
block_other_key(const struct block *b, const char *keys)
{
	const struct value *v = b->last;

	while (v != NULL && slice_is_one_of(v->key, keys))
		v = v->earlier;
	return v;
}
