/* notice.c - a NoCeM notice. */
#include "news/format/notice.h"

#include "news/base/mem.h"
#include "news/format/names.h"

#define FIELD_MAX 254

enum notice_field {
	VERSION,
	ISSUER,
	TYPE,
	ACTION,
	NOTICE_ID,
	FIELD_COUNT
};

static const char *const field_names[FIELD_COUNT] = { "Version", "Issuer",
	"Type", "Action", "Notice-ID" };

bool
article_is_notice(const struct article *a)
{
	const struct slice subject = a->value[HEADER_SUBJECT];

	return slice_starts(subject, "@@") &&
	    slice_made_of(slice_head(slice_from(subject, 2), 1), "_") &&
	    a->value[HEADER_REFERENCES].len == 0 &&
	    a->value[HEADER_CONTROL].len == 0;
}

/* Take what comes before the line `delimiter', and the line itself. */
static int
take_section(struct slice *rest, const char *delimiter, struct slice *section,
    struct error *err)
{
	*section = slice_head(*rest, 0);
	while (rest->len > 0) {
		const struct slice line = slice_cut(rest, '\n');

		if (slice_is(slice_trim_end(line), delimiter))
			return 0;
		section->len += line.len + 1;
	}
	return error_set(err, ERROR_DATA, "its signed text has no line %s",
	    delimiter);
}

static int
read_fields(struct slice value[FIELD_COUNT], struct slice lines,
    struct error *err)
{
	while (lines.len > 0) {
		struct slice line = slice_cut(&lines, '\n');
		const struct slice name = slice_trim(slice_cut(&line, ':'));

		for (size_t i = 0; i < FIELD_COUNT; i++) {
			if (!slice_is_nocase(name, field_names[i]))
				continue;
			if (value[i].len > 0)
				return error_set(err, ERROR_DATA,
				    "its %s field is repeated", field_names[i]);
			value[i] = slice_trim(line);
		}
	}
	for (size_t i = 0; i < FIELD_COUNT; i++)
		if (value[i].len == 0 || value[i].len > FIELD_MAX)
			return error_set(err, ERROR_DATA,
			    "its %s field is missing or overlong",
			    field_names[i]);
	return 0;
}

/* 0.9, with one more digit at most. */
static bool
known_version(struct slice version)
{
	return slice_starts(version, "0.9") &&
	    (version.len == 3 || (version.len == 4 && is_digit(version.p[3])));
}

/* From "address", "address (Name)" or "Name <address>". */
static struct slice
bare_address(struct slice field)
{
	if (!slice_has(field, '<'))
		return slice_word(&field);
	(void)slice_cut(&field, '<');
	return slice_cut(&field, '>');
}

int
notice_parse(struct notice *n, struct slice text, struct error *err)
{
	struct slice value[FIELD_COUNT] = { 0 }, prose, fields, id;

	*n = (struct notice){ 0 };
	if (take_section(&text, "@@BEGIN NCM HEADERS", &prose, err) == -1 ||
	    take_section(&text, "@@BEGIN NCM BODY", &fields, err) == -1 ||
	    take_section(&text, "@@END NCM BODY", &n->entries, err) == -1 ||
	    read_fields(value, fields, err) == -1)
		return -1;
	n->issuer = bare_address(value[ISSUER]);
	n->type = value[TYPE];
	n->serial = value[NOTICE_ID];
	if (!known_version(value[VERSION]))
		return error_set(err, ERROR_DATA, "unknown version `%.*s'",
		    SLICE_ARGS(value[VERSION]));
	if (!slice_is_nocase(value[ACTION], "hide"))
		return error_set(err, ERROR_DATA, "unknown action `%.*s'",
		    SLICE_ARGS(value[ACTION]));
	for (text = n->entries; notice_next(&text, &id);)
		if (++n->count > NOTICE_MOST_IDS)
			return error_set(err, ERROR_DATA,
			    "it lists more than %d articles", NOTICE_MOST_IDS);
	return 0;
}

bool
notice_next(struct slice *rest, struct slice *id)
{
	while (rest->len > 0) {
		struct slice line = slice_cut(rest, '\n');

		if (!slice_starts(line, "<"))
			continue;
		*id = slice_word(&line);
		/* An entry names a group too. */
		if (msgid_valid(*id) && slice_word(&line).len > 0)
			return true;
	}
	return false;
}
