/* names.c - Message-IDs, and the names of groups, sites and article files. */
#include "news/format/names.h"

#include "news/base/mem.h"
#include "news/format/histline.h"

/* Room for any real name; and no new one can be too long for a directory. */
#define GROUP_NAME_MAX 1000
#define NEW_NAME_MAX 255

bool
msgid_valid(struct slice id)
{
	if (id.len < 3 || id.len > MSGID_MAX || id.p[0] != '<' ||
	    id.p[id.len - 1] != '>')
		return false;
	if (slice_is_plain(id))
		return !slice_has(id, ' ');
	for (size_t i = 0; i < id.len; i++)
		if (id.p[i] == ' ' || is_control(id.p[i]))
			return false;
	return true;
}

struct slice
msgid_fold(struct slice id, char to[MSGID_MAX])
{
	id = slice_head(id, MSGID_MAX);
	slice_put_lower(to, id);
	(void)slice_put(to, slice_head(id, slice_find(id, '@')));
	return (struct slice){ to, id.len };
}

bool
msgid_equal(struct slice a, struct slice b)
{
	size_t at = slice_find(a, '@');

	return slice_equal(slice_head(a, at), slice_head(b, at)) &&
	    slice_equal_nocase(slice_from(a, at), slice_from(b, at));
}

void
msgid_add_bracketed(struct buf *b, struct slice given)
{
	if (!slice_starts(given, "<"))
		buf_add_char(b, '<');
	buf_add(b, given);
	if (!slice_ends(given, ">"))
		buf_add_char(b, '>');
}

/*
 * Would settings_parse() take the start of this text for a byte-order mark or a
 * no-break space?  An active file that held it could not be read again.
 */
static bool
upsets_settings(struct slice text)
{
	return slice_starts(text, "\xff\xfe") ||
	    slice_starts(text, "\xfe\xff") ||
	    slice_starts(text, BYTE_ORDER_MARK) ||
	    slice_starts(text, "\xc2\xa0");
}

static bool
may_stand_at(struct slice name, size_t i)
{
	const unsigned char c = (unsigned char)name.p[i];

	if (c == '.')
		return i > 0 && i + 1 < name.len && name.p[i - 1] != '.';
	if (c > 0x7f)
		return !upsets_settings(slice_from(name, i));
	return c > ' ' && c != ',' && c != '/' && c != ':' && c != 0x7f;
}

bool
group_name_valid(struct slice name)
{
	if (name.len == 0 || name.len > GROUP_NAME_MAX ||
	    name.p[0] == LINK_EXPIRED || name.p[0] == LINK_CANCELLED)
		return false;
	/* This runs for each line of active and of history, so letters first.
	 */
	for (size_t i = 0; i < name.len; i++)
		if ((name.p[i] < 'a' || name.p[i] > 'z') &&
		    !may_stand_at(name, i))
			return false;
	/* A final backslash, in an alias, would join two lines. */
	return name.p[name.len - 1] != '\\';
}

const char *
group_name_objection(struct slice name)
{
	if (name.len > NEW_NAME_MAX)
		return "it is longer than 255 bytes";
	if (name.len > 0 && !slice_made_of(name, ".+-_"))
		return "use only letters, digits, dots, +, - and _";
	if (!group_name_valid(name))
		return "it has an empty component";
	while (name.len > 0) {
		const struct slice word = slice_cut(&name, '.');

		if (slice_is(word, "all") || slice_is(word, "ctl"))
			return "the components `all' and `ctl' are reserved";
	}
	return NULL;
}

static bool
has_any(struct slice text, const char *these)
{
	for (; *these != '\0'; these++)
		if (slice_has(text, *these))
			return true;
	return false;
}

bool
group_name_is_marked_up(struct slice name)
{
	/* Curly quotes, dashes and bullets all start with these bytes. */
	static const char typography[] = "\xe2\x80";

	return has_any(name, "\";`") ||
	    has_any(slice_head(name, 1), "'(*-<=>[{|") ||
	    slice_starts(name, typography);
}

bool
group_name_is_doubtful(struct slice name)
{
	return group_name_is_marked_up(name) || has_any(name, "()*<>[]{|}") ||
	    slice_ends(name, "'");
}

static bool
separates_groups(char c)
{
	return (unsigned char)c <= ',' && (c == ',' || is_blank(c));
}

bool
group_list_next(struct slice *rest, struct slice *name)
{
	size_t start = 0, end;

	while (start < rest->len && separates_groups(rest->p[start]))
		start++;
	end = start;
	while (end < rest->len && !separates_groups(rest->p[end]))
		end++;
	*name = slice_from(slice_head(*rest, end), start);
	*rest = slice_from(*rest, end);
	return name->len > 0;
}

bool
site_name_valid(struct slice name)
{
	return name.len > 0 && name.len <= NEW_NAME_MAX &&
	    (is_letter(name.p[0]) || is_digit(name.p[0])) &&
	    slice_made_of(name, ".-_");
}

bool
link_parse(struct slice text, char sep, struct link *link)
{
	uint64_t number;

	link->group = slice_cut(&text, sep);
	if (!slice_number(text, NUMBER_MAX, &number))
		return false;
	link->number = (uint32_t)number;
	return group_name_valid(link->group);
}

void
link_format(struct buf *b, struct link link, char sep)
{
	buf_add(b, link.group);
	buf_add_char(b, sep);
	buf_add_number(b, link.number);
}
