/* repair.c - making an article that rnews will take out of what was found. */
#include "steps.h"

#include <inttypes.h>

#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "news/format/repair/opening.h"

/* What rnews takes unless it is told otherwise. */
#define MAX_HEAD MIB

/* An article that is being repaired. */
struct mending {
	const struct repair_rules *rules;
	struct found *found;
	const struct article *article;
};

/*
 * Add to `value' a stand-in for a header that is missing or unusable,
 * and return the note that says so.  Adding nothing gives the article up.
 */
typedef enum note stand_in(struct buf *value, const struct mending *m);

static enum note
make_date(struct buf *value, const struct mending *m)
{
	int64_t when;
	const enum note note =
	    dating_choose(m->article, m->found, m->rules, &when);

	if (note != NOTE_NO_DATE)
		date_format(value, when);
	return note;
}

static enum note
make_from(struct buf *value, const struct mending *m)
{
	(void)m;
	buf_add_string(value, "unknown@unknown.invalid");
	return NOTE_FROM;
}

/*
 * Deja News cut long articles into parts, and wrote "#2/3" after the ID.  Parts
 * after the first need IDs of their own, or they would be lost as duplicates.
 */
static bool
add_id_without_part(struct buf *value, struct slice text)
{
	struct slice id = slice_head(text, slice_find(text, '>') + 1);
	struct slice suffix = slice_trim(slice_from(text, id.len));
	struct slice parts = slice_from(suffix, 1);
	uint64_t part, count;

	if (!msgid_valid(id) || !slice_starts(suffix, "#") ||
	    !slice_number(slice_cut(&parts, '/'), UINT32_MAX, &part) ||
	    !slice_number(parts, UINT32_MAX, &count))
		return false;
	buf_add_char(value, '<');
	if (part != 1)
		buf_printf(value, "part%" PRIu64 "of%" PRIu64 ".", part, count);
	buf_add(value, slice_from(id, 1));
	return true;
}

/* Keep value if it is a Message-ID; if not, empty it for another try. */
static bool
keep_id(struct buf *value)
{
	if (!msgid_valid(buf_slice(value)))
		value->len = 0;
	return value->len > 0;
}

/* Of what a cross-post's copies share, which leaves out Path and Xref. */
static uint64_t
fingerprint(const struct article *a, uint64_t salt)
{
	static const enum header shared[] = { HEADER_DATE, HEADER_FROM,
		HEADER_MESSAGE_ID, HEADER_NEWSGROUPS, HEADER_SUBJECT };
	struct hash_key key = { salt, 0 };

	for (size_t i = 0; i < COUNT_OF(shared); i++)
		key.k1 = hash_slice(key, a->value[shared[i]]);
	key.k1 = hash_slice(key, header_find(a->head, "Posted"));
	return hash_slice(key, a->body);
}

static enum note
make_id(struct buf *value, const struct mending *m)
{
	const struct article *a = m->article;
	const struct slice given = a->value[HEADER_MESSAGE_ID];
	const struct slice old = header_find(a->head, "Article-I.D.");
	const struct slice opened = slice_from(given, slice_find(given, '<'));

	if (add_id_without_part(value, given) && keep_id(value))
		return NOTE_ID_SUFFIX;
	/* An ID among other words, or one that has lost its brackets. */
	if (opened.len > 0)
		buf_add(value, slice_head(opened, slice_find(opened, '>') + 1));
	else if (slice_has(given, '@'))
		buf_printf(value, "<%.*s>", SLICE_ARGS(given));
	if (keep_id(value))
		return NOTE_ID;
	anews_add_id(value, old);
	if (keep_id(value))
		return NOTE_OLD_NAMES;
	buf_printf(value, "<%016" PRIx64 "%016" PRIx64 "@newsimport.invalid>",
	    fingerprint(a, 0),
	    fingerprint(a, (uint64_t)m->found->postmark + 1));
	return NOTE_ID;
}

static enum note
make_path(struct buf *value, const struct mending *m)
{
	const struct article *a = m->article;
	struct slice from = a->value[HEADER_FROM];
	const struct slice address = slice_word(&from);

	/* Until there was a Path, From held the route. */
	buf_add(value,
	    slice_has(address, '!') && !slice_has(address, '@') &&
		    header_find(a->head, "Article-I.D.").p != NULL ?
		address :
		slice_of("not-for-mail"));
	return NOTE_PATH;
}

static enum note
make_subject(struct buf *value, const struct mending *m)
{
	/* Early B News had this instead. */
	header_unfold(value, header_find(m->article->head, "Title"));
	if (value->len > 0)
		return NOTE_OLD_NAMES;
	buf_add_string(value, "(no subject)");
	return NOTE_SUBJECT;
}

static enum note
make_groups(struct buf *value, const struct mending *m)
{
	const struct slice head = m->article->head;
	struct outline outline;

	outline_read(head, &outline);
	/* Pine and UW IMAP keep their own data in a folder's first message. */
	if (m->rules->groups == NULL || !outline_is_message(&outline) ||
	    header_find(head, "X-IMAP").p != NULL)
		return NOTE_NO_GROUPS;
	buf_add_string(value, m->rules->groups);
	return NOTE_GROUPS;
}

static bool
is_date(struct slice value)
{
	int64_t when;

	return date_parse(value, &when);
}

static bool
is_group_list(struct slice value)
{
	struct slice name;

	return group_list_next(&value, &name);
}

static bool
is_text(struct slice value)
{
	return value.len > 0;
}

static const struct required {
	const char *name;
	bool (*usable)(struct slice value);
	stand_in *make;
} required[] = {
	{ "Path", is_text, make_path },
	{ "From", is_text, make_from },
	{ "Newsgroups", is_group_list, make_groups },
	{ "Subject", is_text, make_subject },
	{ "Message-ID", msgid_valid, make_id },
	{ "Date", is_date, make_date },
};

/* The index in `required' of a field's name, or past its end. */
static size_t
required_index(struct slice name)
{
	size_t i = 0;

	while (i < COUNT_OF(required) &&
	    !slice_is_nocase(name, required[i].name))
		i++;
	return i;
}

/*
 * Add the article to b, with the first usable one of each required header left
 * as it is, and set have[] for those.  The others are renamed, so nothing is
 * lost.
 */
static void
keep_fields(struct buf *b, struct slice text, bool have[], note_set *notes)
{
	bool seen[COUNT_OF(required)] = { false };
	struct field f;

	while (header_next(&text, &f)) {
		const size_t i = required_index(f.name);

		if (i < COUNT_OF(required)) {
			if (seen[i])
				*notes |= NOTE_BIT(NOTE_REPEATED);
			seen[i] = true;
			if (f.value.len == 0)
				continue;
			if (!have[i] && required[i].usable(f.value))
				have[i] = true;
			else
				buf_add_string(b, "X-Original-");
		}
		buf_add(b, f.whole);
	}
	buf_add(b, text);
}

static void
replace_text(struct found *found, struct buf *text)
{
	buf_free(&found->text);
	found->text = *text;
}

static bool
give_up(struct found *found, enum note why)
{
	found->notes = NOTE_BIT(why);
	return false;
}

/* Rewrite the text so that it has each required header once.  Spoils *a. */
static bool
mend_header(struct found *found, const struct repair_rules *rules,
    const struct article *a)
{
	const struct mending m = { rules, found, a };
	bool have[COUNT_OF(required)] = { false }, mended = true;
	struct buf text = { 0 }, kept = { 0 }, value = { 0 };

	keep_fields(&kept, a->text, have, &found->notes);
	for (size_t i = 0; i < COUNT_OF(required) && mended; i++) {
		enum note note;

		if (have[i])
			continue;
		value.len = 0;
		note = required[i].make(&value, &m);
		found->notes |= NOTE_BIT(note);
		if (value.len == 0)
			mended = give_up(found, note);
		buf_printf(&text, "%s: %s\n", required[i].name,
		    buf_string(&value));
	}
	buf_add(&text, buf_slice(&kept));
	if (mended)
		replace_text(found, &text);
	else
		buf_free(&text);
	buf_free(&kept);
	buf_free(&value);
	return mended;
}

static void
convert_anews(struct found *found)
{
	struct buf converted = { 0 };

	if (!anews_is(buf_slice(&found->text)))
		return;
	anews_convert(&converted, buf_slice(&found->text));
	replace_text(found, &converted);
	found->notes |= NOTE_BIT(NOTE_A_NEWS);
}

static bool
parses(const struct found *found, struct article *a)
{
	struct error ignored; /* the notes say as much */

	return article_parse(a, buf_slice(&found->text), MAX_HEAD, &ignored) ==
	    0;
}

/* Undo what mail programs and editors do, even if rnews would not object. */
static void
undo_damage(struct found *found)
{
	struct buf decoded = { 0 };

	ends_mend(found);
	if (decode_header(&decoded, buf_slice(&found->text))) {
		replace_text(found, &decoded);
		found->notes |= NOTE_BIT(NOTE_DECODED);
	}
}

/* Replace a date that can be read but not believed.  Spoils *a if true. */
static bool
mend_date(struct found *found, const struct repair_rules *rules,
    const struct article *a)
{
	struct buf text = { 0 };
	int64_t when;

	if (!dating_correct(a, found, rules, &when))
		return false;
	dating_rewrite(&text, a, when);
	replace_text(found, &text);
	found->notes |= NOTE_BIT(NOTE_ABSURD_DATE);
	return true;
}

bool
repair_article(struct found *found, const struct repair_rules *rules,
    struct article *a)
{
	if (found->notes & NOTE_BIT(NOTE_TOO_LARGE))
		return give_up(found, NOTE_TOO_LARGE);
	if (found->notes & NOTE_BIT(NOTE_CUT_SHORT))
		return give_up(found, NOTE_CUT_SHORT);
	ends_convert(found);
	convert_anews(found);
	if (!found->exact || !parses(found, a))
		undo_damage(found);
	if (!parses(found, a)) {
		if (a->head.len == 0 || a->head.len > MAX_HEAD ||
		    is_blank(a->head.p[0]) || slice_has(a->head, '\0'))
			return give_up(found, NOTE_BAD_HEADER);
		if (!mend_header(found, rules, a))
			return false;
		if (!parses(found, a))
			return give_up(found, NOTE_BAD_HEADER);
	}
	if (mend_date(found, rules, a) && !parses(found, a))
		return give_up(found, NOTE_BAD_HEADER);
	found->notes |= dating_doubts(a, rules);
	return a->text.len <= rules->max_size || give_up(found, NOTE_TOO_LARGE);
}
