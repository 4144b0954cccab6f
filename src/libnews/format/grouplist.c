/* grouplist.c - lists of groups, as servers give them and people save them. */
#include "news/format/grouplist.h"

#include "news/base/mem.h"
#include "news/format/names.h"
#include "news/format/settings.h"

/* A description may start with numbers too, but it goes on. */
static bool
read_marks(struct slice rest, struct listed *e)
{
	const struct slice high = slice_word(&rest);
	struct slice flag;

	if (!slice_is_digits(high) || !slice_is_digits(slice_word(&rest)))
		return false;
	if (slice_is_digits(flag = slice_word(&rest))) /* LIST COUNTS */
		flag = slice_word(&rest);
	if (flag.len == 0 || slice_trim(rest).len > 0)
		return false;
	if (!slice_number(high, UINT64_MAX / 10, &e->high))
		e->high = UINT64_MAX;
	e->flag = flag;
	return true;
}

/* What active.times has: a time since 1973, and who made the group. */
static bool
is_creation(struct slice rest)
{
	const struct slice time = slice_word(&rest);

	return slice_is_digits(time) && time.len >= 9 &&
	    slice_word(&rest).len > 0 && slice_trim(rest).len == 0;
}

/* What a .newsrc has: "name:" or "name!", and the numbers that were read. */
static bool
is_newsrc(struct slice name, struct slice rest)
{
	rest = slice_trim(rest);
	return (slice_ends(name, ":") || slice_ends(name, "!")) &&
	    slice_has(name, '.') &&
	    (rest.len == 0 ||
		(is_digit(rest.p[0]) && slice_made_of(rest, ",- ")));
}

/* Few groups have no dot.  At the top, a tab must set off their description. */
static bool
is_title(struct slice name, struct slice rest, bool begun)
{
	static const char *const headings[] = { "group", "groups", "name",
		"newsgroup", "newsgroups" };

	for (size_t i = 0; i < COUNT_OF(headings); i++)
		if (!begun && slice_is(name, headings[i]))
			return true;
	if (slice_has(name, '.') || slice_is(name, "control") ||
	    slice_is(name, "junk"))
		return false;
	return name.p[0] < 'a' || name.p[0] > 'z' ||
	    (!begun && slice_starts(rest, " "));
}

/* A spreadsheet may have put the description in quotes, and columns after it.
 */
static bool
says_moderated(struct slice description)
{
	const char *const suffix = "(Moderated)";
	struct slice cell;

	while (slice_item(&description, '\t', &cell)) {
		cell.len -= slice_ends(cell, "\"");
		if (cell.len >= strlen(suffix) &&
		    slice_is_nocase(slice_from(cell, cell.len - strlen(suffix)),
			suffix))
			return true;
	}
	return false;
}

/* False for a line that says nothing. */
static bool
read_line(struct grouplist *list, struct slice rest, struct listed *e)
{
	const struct slice name = slice_word(&rest);

	*e = (struct listed){
		.line = list->line, .name = name, .flag = slice_of("y")
	};
	if (name.len == 0 || name.p[0] == '#' || slice_is(name, ".") ||
	    slice_starts(name, "```") || slice_starts(name, "~~~"))
		return false;
	if (is_newsrc(name, rest)) {
		e->name.len--;
	} else if (!read_marks(settings_uncomment(rest), e) &&
	    !is_creation(rest)) {
		if (name.len == 3 && slice_is_digits(name))
			return false;
		if (is_title(name, rest, list->begun))
			e->kind = LISTED_TITLE;
		else if (group_name_is_doubtful(name))
			e->kind = LISTED_BAD_NAME;
		e->description = slice_trim(rest);
		if (says_moderated(e->description))
			e->flag = slice_of("m");
	}
	/* They exist elsewhere, so the rules for new names do not apply. */
	if (e->kind == LISTED_GROUP &&
	    (!group_name_valid(e->name) || group_name_is_marked_up(e->name)))
		e->kind = LISTED_BAD_NAME;
	list->begun |= e->kind == LISTED_GROUP;
	return true;
}

/* Not settings_parse(): descriptions come in every charset. */
bool
grouplist_next(struct grouplist *list, struct listed *entry)
{
	while (list->text.len > 0) {
		list->line++;
		if (read_line(list, settings_take_line(&list->text), entry))
			return true;
	}
	return false;
}

bool
grouplist_describe(struct buf *b, struct slice name, struct slice description)
{
	const bool utf8 = is_utf8(description);

	buf_add(b, name);
	buf_add_char(b, '\t');
	for (size_t i = 0; i < description.len; i++) {
		const unsigned char c = (unsigned char)description.p[i];

		if (is_control((char)c))
			buf_add_char(b, ' ');
		else if (utf8 || c < 0x80)
			buf_add_char(b, (char)c);
		else /* its code is the byte's value */
			buf_printf(b, "%c%c", 0xc0 | c >> 6, 0x80 | (c & 0x3f));
	}
	return utf8;
}
