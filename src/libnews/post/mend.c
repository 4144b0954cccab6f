/* mend.c - making what was written into a sound proto-article. */
#include "news/post/mend.h"

#include "news/format/article.h"
#include "news/format/date.h"
#include "news/format/mime.h"
#include "news/format/names.h"
#include "news/post/postcheck.h"
#include "policy.h"
#include "syntax.h"

/* Of one encoded-word: it leaves room for a field's name within 76 columns. */
#define WORD_MOST 58
/* A line that grows past this is folded. */
#define FOLD_AT 900

struct mending {
	struct buf *b;
	const struct active *active;
	struct slice type; /* the whole Content-Type field, for its charset */
	bool reply;
};

void
mend_line_ends(struct buf *text)
{
	static const char bom[] = BYTE_ORDER_MARK;
	const struct slice all = buf_slice(text);
	const bool has_lf = slice_has(all, '\n');

	text->len = 0;
	for (size_t i = slice_starts(all, bom) ? strlen(bom) : 0; i < all.len;
	     i++) {
		while (all.p[i] == '\n' && text->len > 0 &&
		    text->p[text->len - 1] == '\r')
			text->len--;
		text->p[text->len++] =
		    (char)(all.p[i] == '\r' && !has_lf ? '\n' : all.p[i]);
	}
}

struct slice
mend_from_header(struct slice input)
{
	struct slice rest = input;

	while (rest.len > 0 &&
	    (slice_trim(slice_head(rest, slice_find(rest, '\n'))).len == 0 ||
		slice_starts(rest, "From ")))
		(void)slice_cut(&rest, '\n');
	return mend_sees_header(rest) ? rest : input;
}

bool
mend_sees_header(struct slice input)
{
	struct field f;

	while (header_next(&input, &f) && f.name.len > 0)
		if (slice_is_one_of(f.name, "Newsgroups Subject From"))
			return true;
	return false;
}

static bool
needs_encoding(struct slice line)
{
	for (size_t i = 0; i < line.len; i++)
		if ((unsigned char)line.p[i] > '~' || is_control(line.p[i]))
			return true;
	return false;
}

/* RFC 2047's Q encoding, in words that each end with a whole character. */
static void
add_words(struct buf *b, struct slice text)
{
	const bool utf8 = is_utf8(text);
	const char *opening = utf8 ? "=?UTF-8?Q?" : "=?UNKNOWN-8BIT?Q?";
	size_t start = b->len;

	buf_add_string(b, opening);
	for (size_t i = 0; i < text.len; i++) {
		const unsigned char c = (unsigned char)text.p[i];

		if ((!utf8 || (c & 0xc0) != 0x80) &&
		    b->len - start + (c > 0x7f ? 12 : 3) > WORD_MOST) {
			buf_add_string(b, "?=\n ");
			start = b->len;
			buf_add_string(b, opening);
		}
		if (is_letter(text.p[i]) || is_digit(text.p[i]) || c == ' ')
			buf_add_char(b, (char)(c == ' ' ? '_' : c));
		else
			buf_printf(b, "=%02X", (unsigned)c);
	}
	buf_add_string(b, "?=");
}

/* What is not UTF-8 is taken to be in the charset of the body. */
static void
add_encoded(const struct mending *m, struct slice line)
{
	struct buf text = { 0 };

	(void)mime_decode(&text, m->type, line);
	add_words(m->b, buf_slice(&text));
	buf_free(&text);
}

/* Of "Name <address>" or "address (Name)", only the name may be encoded. */
static void
add_encoded_mailbox(const struct mending *m, struct slice line)
{
	const bool commented = !slice_has(line, '<') && slice_ends(line, ")");
	const size_t opening = slice_find(line, commented ? '(' : '<');
	const struct slice before = slice_trim(slice_head(line, opening));
	const struct slice after = slice_from(line, opening);
	struct slice name = commented ? after : before;

	if (after.len == 0 || !needs_encoding(name)) {
		buf_add(m->b, line);
		return;
	}
	if (commented || (slice_starts(name, "\"") && slice_ends(name, "\"")))
		name = slice_from(slice_head(name, name.len - 1), 1);
	add_encoded(m, name);
	buf_add_string(m->b, commented ? "\n <" : "\n ");
	buf_add(m->b, commented ? before : after);
	buf_add_string(m->b, commented ? ">" : "");
}

/* Add an item to a list whose last line starts at *line. */
static void
add_item(struct buf *b, size_t *line, const char *separator, struct slice item)
{
	const bool folds = b->len - *line + item.len > FOLD_AT;

	if (b->len > *line) {
		buf_add_string(b,
		    folds && separator[0] == ' ' ? "" : separator);
		if (folds) {
			*line = b->len;
			buf_add_string(b, "\n ");
		}
	}
	buf_add(b, item);
}

/* Keep the names that fit, or all if there is no test.  Returns how many. */
static size_t
add_groups(const struct mending *m, struct slice value,
    bool (*fits)(const struct active *active, struct slice name))
{
	size_t line = m->b->len, count = 0;
	struct slice name;

	while (group_list_next(&value, &name))
		if (fits == NULL || fits(m->active, name)) {
			add_item(m->b, &line, ",", name);
			count++;
		}
	return count;
}

static bool
takes_posts(const struct active *active, struct slice name)
{
	return policy_name_fault(active, name) == NULL;
}

/* Of a reply's odd name, such as na.forsale, the start says how far it goes. */
static void
add_distributions(const struct mending *m, struct slice value)
{
	const size_t start = m->b->len;
	size_t line = start;
	struct slice name;

	if (slice_is_nocase(value, "world"))
		return;
	while (group_list_next(&value, &name)) {
		size_t sound = 0;

		while (sound < name.len && sound < FOLD_AT &&
		    slice_made_of((struct slice){ name.p + sound, 1 },
			sound > 0 ? "+-_" : ""))
			sound++;
		if (m->reply) {
			name = slice_head(name, sound);
			if (slice_is_nocase(name, "all"))
				name = slice_of("world");
		}
		if (name.len > 0)
			add_item(m->b, &line, ",", name);
	}
	if (slice_is_nocase(slice_from(buf_slice(m->b), start), "world"))
		m->b->len = start;
}

/* Take the next <...> of a word, in which IDs may have run together. */
static struct slice
take_id(struct slice *word)
{
	const struct slice rest = slice_from(*word, slice_find(*word, '<'));
	size_t end = 0;

	for (size_t i = 1; i < rest.len; i++) {
		if (rest.p[i] == '>')
			end = i + 1;
		else if (rest.p[i] == '<' && end > 0)
			break;
	}
	*word = slice_from(rest, end > 0 ? end : rest.len);
	return slice_head(rest, end);
}

bool
mend_add_ids(struct buf *b, struct slice value)
{
	const size_t start = b->len;
	size_t line = start;
	struct slice word, id;

	while ((word = slice_word(&value)).len > 0)
		while (word.len > 0)
			if (msgid_valid(id = take_id(&word)))
				add_item(b, &line, " ", id);
	return b->len > start;
}

/* Keep the folds that it has, and add one where a line would be too long. */
static void
add_folded(struct buf *b, struct slice value)
{
	size_t column = 0;

	for (size_t i = 0; i < value.len; i++) {
		const struct slice rest = slice_from(value, i + 1);

		if (value.p[i] == ' ' && i > 0 && !is_blank(value.p[i - 1]) &&
		    column + slice_find(slice_head(rest, FOLD_AT), ' ') >
			FOLD_AT &&
		    !slice_starts(rest, "\n")) {
			buf_add_char(b, '\n');
			column = 0;
		}
		buf_add_char(b, value.p[i]);
		column = value.p[i] == '\n' ? 0 : column + 1;
	}
}

/* One that is right but for a zone's name, such as UTC, gets our own form. */
static void
add_date(struct buf *b, struct slice value)
{
	struct slice zoneless = value;
	struct buf trial = { 0 };
	int64_t when;

	while (zoneless.len > 0 && is_letter(zoneless.p[zoneless.len - 1]))
		zoneless.len--;
	buf_printf(&trial, "%.*sGMT", SLICE_ARGS(zoneless));
	if (!is_date(value) && is_date(buf_slice(&trial)) &&
	    date_parse(value, &when))
		date_format(b, when);
	else
		buf_add(b, value);
	buf_free(&trial);
}

/* A Subject that has no place for a fold gets some by being encoded. */
static void
add_subject(const struct mending *m, struct slice value, struct slice line)
{
	const size_t start = m->b->len;
	bool fits = true;

	add_folded(m->b, value);
	for (struct slice rest = slice_from(buf_slice(m->b), start);
	     rest.len > 0;)
		fits &= slice_cut(&rest, '\n').len <=
		    POST_LINE_MOST - strlen("Subject: ");
	if (!fits) {
		m->b->len = start;
		add_encoded(m, line);
	}
}

/* Adds nothing if the field is better left out.  line is value, unfolded. */
static void
add_value(const struct mending *m, struct slice name, struct slice value,
    struct slice line)
{
	const bool plain = !needs_encoding(line);

	if (slice_is_nocase(name, "Newsgroups")) {
		if (!m->reply || add_groups(m, value, takes_posts) == 0)
			(void)add_groups(m, value, NULL);
	} else if (slice_is_nocase(name, "Followup-To")) {
		(void)add_groups(m, value, m->reply ? policy_is_name : NULL);
	} else if (slice_is_nocase(name, "Distribution")) {
		add_distributions(m, value);
	} else if (slice_is_nocase(name, "References")) {
		if (!mend_add_ids(m->b, value))
			buf_add(m->b, value);
	} else if (slice_is_nocase(name, "In-Reply-To") && !plain) {
		(void)mend_add_ids(m->b, value);
	} else if (slice_is_one_of(name, "Date Expires")) {
		add_date(m->b, value);
	} else if (plain && slice_is_nocase(name, "Subject")) {
		add_subject(m, value, line);
	} else if (plain) {
		add_folded(m->b, value);
	} else if (slice_is_nocase(slice_head(name, 2), "X-") ||
	    slice_is_one_of(name,
		"Subject Organization Summary Comments Keywords")) {
		add_encoded(m, line);
	} else if (slice_is_one_of(name, "From Reply-To Sender To Cc")) {
		add_encoded_mailbox(m, line);
	} else {
		buf_add(m->b, value);
	}
}

static void
add_field(const struct mending *m, struct slice name, struct slice value)
{
	const size_t start = m->b->len;
	struct buf line = { 0 };

	if (value.len == 0)
		return;
	header_unfold(&line, value);
	buf_add(m->b, name);
	buf_add_string(m->b, ": ");
	add_value(m, name, value, buf_slice(&line));
	if (m->b->len == start + name.len + strlen(": "))
		m->b->len = start;
	else
		buf_add_char(m->b, '\n');
	buf_free(&line);
}

void
mend_header(struct buf *b, struct slice text, const struct active *active,
    struct slice distribution)
{
	struct mending m = { .b = b,
		.active = active,
		.reply = header_find(text, "References").len > 0 ||
		    header_find(text, "In-Reply-To").len > 0 };
	struct field f;

	for (struct slice rest = text; header_next(&rest, &f);)
		if (slice_is_nocase(f.name, "Content-Type"))
			m.type = f.whole;
	while (header_next(&text, &f)) {
		if (slice_is_nocase(f.name, "Distribution") && f.value.len > 0)
			distribution.len = 0;
		if (f.name.len > 0)
			add_field(&m, f.name, f.value);
		else if (slice_trim(f.whole).len > 0)
			buf_add(b, f.whole);
	}
	add_field(&m, slice_of("Distribution"), distribution);
	buf_add(b, text.len > 0 ? text : slice_of("\n"));
}
