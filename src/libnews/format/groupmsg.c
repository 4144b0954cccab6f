/* groupmsg.c - what a newgroup, rmgroup or checkgroups asks. */
#include "news/format/groupmsg.h"

#include <stdlib.h>

#include "news/base/mem.h"
#include "news/format/mime.h"
#include "news/format/names.h"

/* How much of a bad value an error quotes. */
#define QUOTED 80
/* Each group is compared with each hierarchy of a scope. */
#define MOST_HIERARCHIES 64

struct hierarchies {
	struct slice v[MOST_HIERARCHIES];
	size_t count;
};

static int
refuse(const char *reason, struct slice text, struct error *err)
{
	return error_set(err, ERROR_DATA, "%s `%.*s'", reason,
	    SLICE_ARGS(slice_head(text, QUOTED)));
}

/* The syntax of RFC 5536, 3.1.4. */
static bool
well_formed(struct slice name)
{
	return slice_made_of(name, ".+-_") && group_name_valid(name);
}

static bool
is_within(struct slice group, struct slice hierarchy)
{
	return slice_equal(slice_head(group, hierarchy.len), hierarchy) &&
	    (group.len == hierarchy.len || group.p[hierarchy.len] == '.');
}

bool
group_name_reserved(struct slice name)
{
	static const char *const reserved[] = { "control", "example", "junk",
		"to" };

	for (size_t i = 0; i < COUNT_OF(reserved); i++)
		if (is_within(name, slice_of(reserved[i])))
			return true;
	return slice_is(name, "poster");
}

bool
scope_covers(struct slice scope, struct slice group)
{
	struct slice item;
	bool covered = false;

	while (slice_item(&scope, ',', &item)) {
		if (item.p[0] != '!')
			covered |= is_within(group, item);
		else if (is_within(group, slice_from(item, 1)))
			return false;
	}
	return covered;
}

static struct slice
without_leading_zeros(struct slice digits)
{
	while (digits.len > 1 && digits.p[0] == '0')
		digits = slice_from(digits, 1);
	return digits;
}

int
serial_compare(struct slice a, struct slice b)
{
	a = without_leading_zeros(a);
	b = without_leading_zeros(b);
	return a.len != b.len ? COMPARE(a.len, b.len) : slice_compare(a, b);
}

/* How long the comment or quoted string that starts text is; else 0. */
static size_t
aside_length(struct slice text)
{
	const bool quoted = text.p[0] == '"';
	size_t depth = 1, i = 1;

	if (!quoted && text.p[0] != '(')
		return 0;
	for (; i < text.len && depth > 0; i++)
		if (text.p[i] == '\\')
			i++;
		else if (text.p[i] == (quoted ? '"' : ')'))
			depth--;
		else if (text.p[i] == '(' && !quoted)
			depth++;
	return i;
}

/* From "Name <address>" or "address (Name)". */
static struct slice
address_in(struct slice from)
{
	struct slice first_word = { 0 };

	while (from.len > 0) {
		const size_t aside = aside_length(from);
		struct slice rest = from;

		if (from.p[0] == '<') {
			rest = slice_from(from, 1);
			return slice_cut(&rest, '>');
		}
		if (aside == 0 && first_word.len == 0 && !is_blank(from.p[0]))
			first_word = slice_word(&rest);
		from = slice_from(from, aside > 0 ? aside : 1);
	}
	return slice_cut(&first_word, '(');
}

static void
add_group(struct groupmsg *m, struct listing group)
{
	m->groups = mem_grow(m->groups, m->count, &m->room, sizeof group);
	m->groups[m->count++] = group;
}

/*
 * The group's line follows a customary heading, or has a tab after the name, as
 * in an application/news-groupinfo part.  Prose may start with the name too.
 */
static struct slice
find_description(struct slice body, struct slice name)
{
	struct slice unheaded = { 0 };
	bool after_heading = false;

	while (body.len > 0) {
		const struct slice line = slice_trim(slice_cut(&body, '\n'));
		struct slice rest = line;

		if (slice_equal(slice_word(&rest), name)) {
			if (after_heading)
				return slice_trim(rest);
			if (unheaded.len == 0 &&
			    slice_starts(slice_from(line, name.len), "\t"))
				unheaded = slice_trim(rest);
		}
		if (line.len > 0)
			after_heading =
			    slice_is_nocase(line, "For your newsgroups file:");
	}
	return unheaded;
}

/* The text in which a newgroup's description is sought. */
static struct slice
find_groupinfo(struct groupmsg *m, const struct article *a)
{
	struct error ignored; /* a description is not worth a refusal */

	if (multipart_collect(&m->decoded, a->body,
		"application/news-groupinfo", &ignored) > 0)
		return buf_slice(&m->decoded);
	m->decoded.len = 0;
	return mime_decode(&m->decoded, a->head, a->body) ?
	    buf_slice(&m->decoded) :
	    a->body;
}

static int
parse_one_group(struct groupmsg *m, struct slice arguments,
    const struct article *a, struct error *err)
{
	struct listing group = { .name = slice_word(&arguments) };
	const struct slice flag = slice_trim(arguments);

	if (!well_formed(group.name))
		return refuse("bad group name", group.name, err);
	if (m->verb == VERB_NEWGROUP) {
		group.moderated = slice_is_nocase(flag, "moderated");
		group.description =
		    find_description(find_groupinfo(m, a), group.name);
	}
	add_group(m, group);
	if (flag.len == 0 || group.moderated ||
	    (m->verb == VERB_NEWGROUP && slice_is_nocase(flag, "unmoderated")))
		return 0;
	return refuse("unknown flag", flag, err);
}

static int
add_hierarchy(struct hierarchies *h, struct slice item, struct error *err)
{
	for (size_t i = 0; i < h->count; i++)
		if (slice_equal(h->v[i], item))
			return 0;
	if (h->count == MOST_HIERARCHIES)
		return error_set(err, ERROR_DATA,
		    "a scope of more than %d hierarchies", MOST_HIERARCHIES);
	h->v[h->count++] = item;
	return 0;
}

static int
read_scope(struct groupmsg *m, struct slice arguments, struct hierarchies *h,
    struct error *err)
{
	struct slice word;

	while ((word = slice_word(&arguments)).len > 0) {
		if (m->serial.len == 0 && word.p[0] == '#' &&
		    slice_is_digits(slice_from(word, 1)))
			m->serial = slice_from(word, 1);
		else if (!well_formed(slice_from(word, word.p[0] == '!')))
			return refuse("bad scope or serial", word, err);
		else if (add_hierarchy(h, word, err) == -1)
			return -1;
	}
	return 0;
}

/* A line that we passed over could be a group that we then removed. */
static int
read_list(struct groupmsg *m, struct slice body, struct error *err)
{
	while (body.len > 0) {
		const struct slice line = slice_trim(slice_cut(&body, '\n'));
		struct slice rest = line;
		const struct slice name = slice_word(&rest);

		if (slice_is(line, "--"))
			break;
		if (line.len == 0)
			continue;
		if (!well_formed(name) ||
		    (!slice_has(name, '.') &&
			!slice_starts(slice_from(line, name.len), "\t")))
			return refuse("not a group's line", line, err);
		add_group(m,
		    (struct listing){ name, slice_trim(rest),
			slice_ends(line, "(Moderated)") });
	}
	return 0;
}

/* With no scope given, it is every hierarchy that the list touches. */
static int
imply_scope(const struct groupmsg *m, struct hierarchies *h, struct error *err)
{
	for (size_t i = 0; i < m->count; i++) {
		struct slice name = m->groups[i].name;

		if (add_hierarchy(h, slice_cut(&name, '.'), err) == -1)
			return -1;
	}
	return 0;
}

static int
compare_slices(const void *a, const void *b)
{
	return slice_compare(*(const struct slice *)a,
	    *(const struct slice *)b);
}

static void
set_scope(struct groupmsg *m, struct hierarchies *h)
{
	size_t kept = 0;

	mem_sort(h->v, h->count, sizeof h->v[0], compare_slices);
	for (size_t i = 0; i < h->count; i++) {
		if (i > 0)
			buf_add_char(&m->scope, ',');
		buf_add(&m->scope, h->v[i]);
	}
	for (size_t i = 0; i < m->count; i++)
		if (scope_covers(buf_slice(&m->scope), m->groups[i].name) &&
		    table_add(&m->listed, m->groups[i].name,
			&m->groups[kept]) == NULL)
			m->groups[kept++] = m->groups[i];
	m->count = kept;
}

/*
 * Anyone can add a header that names an encoding.  So a body that is a list as
 * it stands must be the same list when decoded, descriptions aside.
 */
static int
read_single_part(struct groupmsg *m, const struct article *a, struct error *err)
{
	struct groupmsg raw = { 0 };
	const bool is_list = read_list(&raw, a->body, err) == 0;
	int result = read_list(m,
	    mime_decode(&m->decoded, a->head, a->body) ?
		buf_slice(&m->decoded) :
		a->body,
	    err);
	bool same = raw.count == m->count;

	for (size_t i = 0; i < raw.count && same; i++)
		same = slice_equal(raw.groups[i].name, m->groups[i].name) &&
		    raw.groups[i].moderated == m->groups[i].moderated;
	if (result == 0 && is_list && !same)
		result = error_set(err, ERROR_DATA,
		    "its Content-Transfer-Encoding changes which groups it lists");
	free(raw.groups);
	return result;
}

static int
read_parts(struct groupmsg *m, struct slice body, struct error *err)
{
	int found = multipart_collect(&m->decoded, body,
	    "application/news-checkgroups", err);
	if (found == 0) {
		found = multipart_collect(&m->decoded, body, "text/plain", err);
		if (found == 0 || found > 1)
			return error_set(err, ERROR_DATA,
			    "none of its parts is marked as the list of groups");
	}
	return found == -1 ? -1 : read_list(m, buf_slice(&m->decoded), err);
}

static int
parse_checkgroups(struct groupmsg *m, struct slice arguments,
    const struct article *a, struct error *err)
{
	struct hierarchies h = { 0 };

	if (read_scope(m, arguments, &h, err) == -1 ||
	    (multipart_delimiter(a->body).len > 0 ?
		    read_parts(m, a->body, err) :
		    read_single_part(m, a, err)) == -1 ||
	    (h.count == 0 && imply_scope(m, &h, err) == -1))
		return -1;
	set_scope(m, &h);
	if (m->count == 0)
		return error_set(err, ERROR_DATA,
		    "it lists no group within its scope");
	return 0;
}

static size_t
count_controls(struct slice head)
{
	struct field f;
	size_t count = 0;

	while (header_next(&head, &f))
		count += slice_is_nocase(f.name, "Control");
	return count;
}

int
groupmsg_parse(struct groupmsg *m, const struct article *a, struct error *err)
{
	struct slice arguments = a->value[HEADER_CONTROL];
	const struct slice verb = slice_word(&arguments);
	const struct slice sender = header_find(a->head, "Sender");

	*m = (struct groupmsg){ .author = address_in(a->value[HEADER_FROM]) };
	m->sender = sender.len > 0 ? address_in(sender) : m->author;
	if (slice_is_nocase(verb, "newgroup"))
		m->verb = VERB_NEWGROUP;
	else if (slice_is_nocase(verb, "rmgroup"))
		m->verb = VERB_RMGROUP;
	else if (slice_is_nocase(verb, "checkgroups"))
		m->verb = VERB_CHECKGROUPS;
	else
		return refuse("not a group message", verb, err);
	if (count_controls(a->head) > 1)
		return error_set(err, ERROR_DATA, "repeated Control header");
	return m->verb == VERB_CHECKGROUPS ?
	    parse_checkgroups(m, arguments, a, err) :
	    parse_one_group(m, arguments, a, err);
}

void
groupmsg_free(struct groupmsg *m)
{
	free(m->groups);
	buf_free(&m->scope);
	table_free(&m->listed);
	buf_free(&m->decoded);
	*m = (struct groupmsg){ 0 };
}

bool
groupmsg_lists(const struct groupmsg *m, struct slice group)
{
	return table_get(&m->listed, group) != NULL;
}
