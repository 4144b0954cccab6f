/* ruleset.c - reading the rules: "action groups test argument". */
#include "news/rules/ruleset.h"

#include <stdlib.h>

#include "news/format/pattern.h"
#include "news/format/settings.h"
#include "news/site/settingsfile.h"

/* Below what the store of copies can count. */
#define MOST_COUNT 60000

static const char *const actions[] = {
	[RULE_ACCEPT] = "accept", [RULE_REFUSE] = "refuse", [RULE_HOLD] = "hold"
};

static const char *const tests[] = { [TEST_ALWAYS] = "always",
	[TEST_BINARY] = "binary",
	[TEST_BODY] = "body",
	[TEST_COPIES] = "copies",
	[TEST_CROSSPOSTS] = "crossposts",
	[TEST_HEADER] = "header",
	[TEST_NEW_POSTER] = "new-poster",
	[TEST_SIZE] = "size",
	[TEST_UNAPPROVED] = "unapproved" };

/* Returns count if it is none of them. */
static size_t
find_word(struct slice word, const char *const *words, size_t count)
{
	size_t i = 0;

	while (i < count && !slice_is_nocase(word, words[i]))
		i++;
	return i;
}

/* remark is what was cut from the line after it. */
static int
read_expression(struct rule_line *r, struct slice text, struct slice remark,
    struct error *err)
{
	if (text.len == 0)
		return settings_refuse(err,
		    "an expression must follow; as in %s",
		    r->test == TEST_BODY ? "`body cheap +watches'" :
					   "`header Subject cheap +watches'");
	if (remark.len > 1 && !is_blank(remark.p[1]))
		return settings_refuse(err,
		    "write \\# for a # in the expression, or put a blank after it for a comment");
	if (slice_starts(text, "\xe2\x80") ||
	    (text.len > 2 && slice_has(slice_of("\"'/"), text.p[0]) &&
		(text.p[text.len - 1] == text.p[0] || slice_ends(text, "/i"))))
		return settings_refuse(err,
		    "write the expression without quotes or slashes; to match them, put it in ( )");
	r->expression = expression_compile(text, err);
	return r->expression != NULL ? 0 : -1;
}

static int
read_field(struct rule_line *r, struct slice *rest, struct error *err)
{
	r->field = slice_word(rest);
	r->field.len -= slice_ends(r->field, ":");
	r->header = header_named(r->field);
	if (!slice_made_of(r->field, "-_."))
		return settings_refuse(err,
		    "write the header's name, a blank and the expression, as in `header Subject cheap +watches'");
	return 0;
}

static int
read_argument(struct rule_line *r, struct slice text, struct slice remark,
    struct error *err)
{
	switch (r->test) {
	case TEST_HEADER:
		if (read_field(r, &text, err) == -1)
			return -1;
		return read_expression(r, slice_trim(text), remark, err);
	case TEST_BODY:
		return read_expression(r, text, remark, err);
	case TEST_SIZE:
		if (settings_size(text, &r->limit))
			return 0;
		return settings_refuse(err, "write a size, as in `size 200K'");
	case TEST_COPIES:
	case TEST_CROSSPOSTS:
	case TEST_NEW_POSTER:
		if (slice_number(text, MOST_COUNT, &r->limit) && r->limit > 0)
			return 0;
		return settings_refuse(err,
		    "write a number from 1 to %d, as in `%s 3'", MOST_COUNT,
		    tests[r->test]);
	default:
		if (text.len == 0)
			return 0;
		return settings_refuse(err, "nothing may follow `%s'",
		    tests[r->test]);
	}
}

static const char *
make_reason(struct ruleset *set, const struct rule_line *r)
{
	struct buf text = { 0 };
	const char *reason;

	/* The argument is left out, since a spammer is told this too. */
	buf_printf(&text, "%s by line %u of " RULES_FILE " `%s'",
	    r->action == RULE_HOLD ? "held" : "refused", r->number,
	    tests[r->test]);
	reason = arena_copy(&set->strings, buf_slice(&text)).p;
	buf_free(&text);
	return reason;
}

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct ruleset *set = context;
	struct slice rest = arena_copy(&set->strings, settings_uncomment(line));
	const struct slice remark = slice_trim(slice_from(line, rest.len));
	const size_t action =
	    find_word(slice_word(&rest), actions, COUNT_OF(actions));
	const struct slice patterns = settings_list(&rest);
	const size_t test =
	    find_word(slice_word(&rest), tests, COUNT_OF(tests));
	struct rule_line r = { .number = number,
		.action = (enum rule_action)action,
		.patterns = patterns,
		.test = (enum rule_test)test };

	if (action == COUNT_OF(actions))
		return settings_refuse(err,
		    "start the line with accept, refuse or hold, or with # for a comment");
	if (test == COUNT_OF(tests))
		return settings_refuse(err,
		    "after the action write the groups, such as `all', and then always, binary, body, copies, crossposts, header, new-poster, size or unapproved");
	if (pattern_check(patterns, err) == -1)
		return -1;
	if (!pattern_can_match(patterns))
		return settings_refuse(err,
		    "`%.*s' matches no group; to leave some out, start with `all,'",
		    SLICE_ARGS(patterns));
	if (read_argument(&r, slice_trim(rest), remark, err) == -1)
		return -1;
	r.reason = make_reason(set, &r);
	set->counts_copies |= r.test == TEST_COPIES;
	set->counts_posts |= r.test == TEST_NEW_POSTER;
	set->v = mem_grow(set->v, set->count, &set->room, sizeof r);
	set->v[set->count++] = r;
	return 0;
}

int
ruleset_parse(struct ruleset *set, const char *name, struct slice text,
    struct error *err)
{
	*set = (struct ruleset){ 0 };
	return settings_parse(name, text, read_line, set, err);
}

int
ruleset_load(struct ruleset *set, const struct site *site, struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &site->ctl, RULES_FILE, err);

	*set = (struct ruleset){ 0 };
	if (result != -1)
		result = ruleset_parse(set, f.path, buf_slice(&f.text), err);
	settings_file_free(&f);
	return result;
}

void
ruleset_free(struct ruleset *set)
{
	for (size_t i = 0; i < set->count; i++)
		expression_free(set->v[i].expression);
	free(set->v);
	arena_free(&set->strings);
	buf_free(&set->unfolded);
	buf_free(&set->decoded);
	*set = (struct ruleset){ 0 };
}
