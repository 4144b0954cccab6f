/* ruling.c - which line of the rules fits an article. */
#include "news/format/mime.h"
#include "news/format/names.h"
#include "news/format/pattern.h"
#include "news/rules/body.h"
#include "news/rules/ruleset.h"

/* So much of an article is decoded, since that takes memory. */
#define MOST_DECODED MIB

/* An article, or what its overview tells of it. */
struct subject {
	const struct article *article;
	uint64_t size;
	struct slice moderated;
	bool decoded; /* its body, into the set's buffer */
};

/* Is there a group in the list that the line's patterns match, or miss? */
static bool
has_group(const struct rule_line *r, struct slice groups, bool matched)
{
	for (struct slice name; group_list_next(&groups, &name);)
		if (pattern_match(r->patterns, name) == matched)
			return true;
	return false;
}

/* A cancel that waited, or was taken for a copy, would leave its target up. */
static bool
applies(const struct rule_line *r, const struct article *a)
{
	struct slice control = a->value[HEADER_CONTROL];

	if ((r->action == RULE_HOLD || r->test == TEST_NEW_POSTER) &&
	    slice_is_nocase(slice_word(&control), "cancel"))
		return false;
	return has_group(r, a->value[HEADER_NEWSGROUPS], true);
}

static bool
has_more_groups(struct slice groups, uint64_t limit)
{
	uint64_t count = 0;

	/* Most articles are in one group, which this shows sooner. */
	if (!slice_has(groups, ',') && !slice_has(groups, ' ') &&
	    !slice_has(groups, '\t'))
		return false;
	for (struct slice name;
	     count <= limit && group_list_next(&groups, &name);)
		count++;
	return count > limit;
}

static bool
value_fits(struct ruleset *set, const struct rule_line *r, struct slice value)
{
	set->unfolded.len = 0;
	header_unfold(&set->unfolded, value);
	if (expression_finds(r->expression, buf_slice(&set->unfolded)))
		return true;
	set->unfolded.len = 0;
	return slice_search(value, "=?") < value.len &&
	    mime_decode_words(&set->unfolded, value) &&
	    expression_finds(r->expression, buf_slice(&set->unfolded));
}

static bool
body_fits(struct ruleset *set, const struct rule_line *r, struct subject *s)
{
	if (expression_finds(r->expression, s->article->body))
		return true;
	if (!s->decoded) {
		set->decoded.len = 0;
		mime_add_encoded_text(&set->decoded,
		    slice_head(s->article->text, MOST_DECODED));
		s->decoded = true;
	}
	return set->decoded.len > 0 &&
	    expression_finds(r->expression, buf_slice(&set->decoded));
}

static bool
header_fits(struct ruleset *set, const struct rule_line *r,
    const struct article *a)
{
	struct slice rest = a->head;

	if (r->header != HEADER_COUNT)
		return a->value[r->header].p != NULL &&
		    value_fits(set, r, a->value[r->header]);
	for (struct field f; header_next(&rest, &f);)
		if (slice_equal_nocase(f.name, r->field) &&
		    value_fits(set, r, f.value))
			return true;
	return false;
}

/* Most tests are cheaper than the groups, and fail, so they come first. */
static bool
fits(struct ruleset *set, const struct rule_line *r, struct subject *s)
{
	const struct article *a = s->article;

	switch (r->test) {
	case TEST_ALWAYS:
		return applies(r, a);
	case TEST_BINARY:
		return body_is_binary(a) && applies(r, a);
	case TEST_BODY:
		return applies(r, a) && body_fits(set, r, s);
	case TEST_CROSSPOSTS:
		return has_more_groups(a->value[HEADER_NEWSGROUPS], r->limit) &&
		    applies(r, a);
	case TEST_HEADER:
		return header_fits(set, r, a) && applies(r, a);
	case TEST_SIZE:
		return s->size > r->limit && applies(r, a);
	case TEST_UNAPPROVED:
		/* One Approved would speak for all the moderators. */
		return s->moderated.len > 0 &&
		    !has_group(r, s->moderated, false);
	default:
		return false;
	}
}

static bool
needs_count(const struct rule_line *r)
{
	return r->test == TEST_COPIES || r->test == TEST_NEW_POSTER;
}

struct finding
ruleset_examine(struct ruleset *set, const struct article *a,
    struct slice moderated)
{
	struct subject s = { a, a->text.len, moderated, false };
	struct finding f = { .set = set };
	bool may_be_spared = false;

	for (size_t i = 0; i < set->count && f.line == NULL; i++) {
		const struct rule_line *r = &set->v[i];

		if (fits(set, r, &s))
			f.line = r;
		may_be_spared |= needs_count(r) && r->action != RULE_REFUSE;
	}
	if (f.line != NULL) {
		f.refused = f.line->action == RULE_REFUSE && !may_be_spared;
		f.awaits_approval =
		    f.line->action == RULE_HOLD && moderated.len > 0;
	}
	/* Programs write the same body for every control message. */
	if (set->counts_copies && a->value[HEADER_CONTROL].len == 0)
		f.body = body_hash(a->body);
	return f;
}

const struct rule_line *
ruleset_decide(const struct finding *f, const struct article *a,
    uint64_t copies)
{
	const struct rule_line *first = f->line;

	for (size_t i = 0; f->set != NULL && i < f->set->count; i++) {
		const struct rule_line *r = &f->set->v[i];

		if (r == f->line)
			break;
		if (r->action == RULE_ACCEPT && f->awaits_approval)
			continue;
		if (((r->test == TEST_COPIES && copies > r->limit) ||
			(r->test == TEST_NEW_POSTER && f->has_poster &&
			    f->passed < r->limit)) &&
		    applies(r, a)) {
			first = r;
			break;
		}
	}
	return first != NULL && first->action != RULE_ACCEPT ? first : NULL;
}

/* Xref stands in for Newsgroups: it has those that the server carries. */
static void
add_groups(struct buf *b, struct slice fields, struct slice group)
{
	for (struct slice xref, link; slice_item(&fields, '\t', &xref);) {
		if (!slice_is_nocase(slice_word(&xref), "Xref:"))
			continue;
		(void)slice_word(&xref);
		while ((link = slice_word(&xref)).len > 0)
			buf_printf(b, "%s%.*s", b->len > 0 ? "," : "",
			    (int)slice_find(link, ':'), link.p);
	}
	if (b->len == 0)
		buf_add(b, group);
}

/* Returns its size, as we would count it, or 0. */
static uint64_t
read_overview(struct article *a, struct slice *rest)
{
	static const enum header order[] = { HEADER_SUBJECT, HEADER_FROM,
		HEADER_DATE, HEADER_MESSAGE_ID, HEADER_REFERENCES };
	uint64_t bytes, lines;

	(void)slice_cut(rest, '\t');
	for (size_t i = 0; i < COUNT_OF(order); i++) {
		const struct slice value = slice_trim(slice_cut(rest, '\t'));

		if (value.len > 0)
			a->value[order[i]] = value;
	}
	if (!slice_number(slice_cut(rest, '\t'), UINT64_MAX, &bytes))
		bytes = 0;
	if (!slice_number(slice_trim(slice_cut(rest, '\t')), bytes, &lines))
		lines = 0;
	/* A server may count two bytes for the end of a line. */
	return bytes - lines;
}

/* No control message is in a group that one reads, so Control is known too. */
static bool
overview_decides(const struct rule_line *r)
{
	if (r->test != TEST_HEADER)
		return r->test != TEST_BINARY && r->test != TEST_BODY &&
		    r->test != TEST_COPIES;
	return slice_is_one_of(r->field,
	    "Subject From Date Message-ID References Control");
}

const struct rule_line *
ruleset_refuses_overview(struct ruleset *set, struct slice group,
    struct slice overview)
{
	struct article a = { 0 };
	struct subject s = { &a, .size = read_overview(&a, &overview) };
	const struct rule_line *first = NULL;
	struct buf groups = { 0 };

	add_groups(&groups, overview, group);
	a.value[HEADER_NEWSGROUPS] = buf_slice(&groups);
	for (size_t i = 0; i < set->count && first == NULL; i++) {
		const struct rule_line *r = &set->v[i];

		if (overview_decides(r) ?
			fits(set, r, &s) :
			r->action != RULE_REFUSE && applies(r, &a))
			first = r;
	}
	buf_free(&groups);
	return first != NULL && first->action == RULE_REFUSE ? first : NULL;
}
