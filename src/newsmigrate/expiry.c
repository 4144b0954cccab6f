/* expiry.c - expire.ctl into explist. */
#include <stdlib.h>

#include "convert.h"
#include "news/base/file.h"
#include "news/config/explist.h"
#include "news/format/settings.h"
#include "news/format/wildmat.h"

#define FOR_EVER "never-never-never"
#define DEFAULT_CUTOFF "10"

struct days {
	struct slice text;
	int64_t seconds;
};

static bool
read_days(struct slice text, struct days *d)
{
	*d = (struct days){ text, NEVER };
	return slice_is_nocase(text, "never") ||
	    settings_days(text, &d->seconds);
}

static void
raise_to(struct days *d, struct days least)
{
	if (d->seconds < least.seconds)
		*d = least;
}

/*
 * Raise each of "min", "default" and "max" to its field, and to the one before.
 */
static bool
read_lifetime(const struct slice *field, struct days life[3])
{
	struct days d;

	for (size_t i = 0; i < 3; i++) {
		if (!read_days(field[i], &d))
			return false;
		if (life[i].text.len == 0)
			life[i] = d;
		raise_to(&life[i], d);
		if (i > 0)
			raise_to(&life[i], life[i - 1]);
	}
	return true;
}

static bool
add_rule(struct output *o, const struct line *line, struct slice patterns,
    char kind, const struct days life[3])
{
	struct buf ours = { 0 };
	bool added;

	add_patterns(&ours, patterns);
	added = output_line(o, line, "%s\t%c\t%.*s-%.*s-%.*s\t-",
	    buf_string(&ours), kind, SLICE_ARGS(life[0].text),
	    SLICE_ARGS(life[1].text), SLICE_ARGS(life[2].text));
	buf_free(&ours);
	return added;
}

/* A rule that we cannot read may be the one that kept some group longer. */
static void
keep_the_rest(struct output *o, const struct line *line)
{
	output_note(o, line,
	    "unreadable, so groups that no later line names are kept for ever; write the rule in explist");
	(void)output_line(o, line, "all\tx\t" FOR_EVER "\t-");
}

/* Our letter for INN's, or 0. */
static char
kind_of(struct slice flags)
{
	char kind = 0;

	for (size_t i = 0; i < flags.len; i++) {
		const char c = to_lower(flags.p[i]);

		if (c == 'x')
			continue;
		if (kind != 0 || strchr("mua", c) == NULL)
			return 0;
		kind = (char)(c == 'a' ? 'x' : c);
	}
	return kind;
}

/* INN applies a rule to each pattern alone, and !x is every group but x. */
static bool
add_rules(struct output *o, const struct line *line, struct slice patterns,
    char kind, const struct days life[3])
{
	struct buf plain = { 0 }, others = { 0 };
	struct slice pattern;
	bool added = true;

	while (added && wildmat_next(&patterns, &pattern)) {
		if (pattern.p[0] != '!') {
			buf_printf(&plain, "%.*s,", SLICE_ARGS(pattern));
			continue;
		}
		if (others.len == 0)
			output_note(o, line,
			    "INN applied this rule to every group that is not %.*s, and so does explist; see that this is meant",
			    SLICE_ARGS(slice_from(pattern, 1)));
		others.len = 0;
		buf_printf(&others, "*,%.*s", SLICE_ARGS(pattern));
		added = add_rule(o, line, buf_slice(&others), kind, life);
	}
	if (added && plain.len > 0)
		added = add_rule(o, line, buf_slice(&plain), kind, life);
	buf_free(&plain);
	buf_free(&others);
	return added;
}

/* "patterns:flags:min:default:max" */
static void
convert_rule(struct output *o, const struct line *line)
{
	struct slice field[5];
	struct days life[3] = { 0 };

	if (line_fields(line->text, field, 5) != 5 || field[0].len == 0 ||
	    kind_of(field[1]) == 0 || !read_lifetime(field + 2, life) ||
	    !add_rules(o, line, field[0], kind_of(field[1]), life))
		keep_the_rest(o, line);
	else if (field[1].len > 1)
		output_note(o, line,
		    "explist has no X; a cross-post stays in its other groups until their own rules remove it");
	else if (life[1].text.p != field[3].p || life[2].text.p != field[4].p)
		output_note(o, line,
		    "the three times must rise, so the later ones were raised; see that they suit");
}

/*
 * "class:min:default:max": we have no classes, so the longest times serve all.
 */
static void
convert_classes(struct output *o, const struct line *lines, size_t count)
{
	struct days life[3] = { 0 };
	struct slice field[4];
	bool covers_all = false;

	for (size_t i = 0; i < count; i++) {
		if (line_fields(lines[i].text, field, 4) != 4 ||
		    !read_lifetime(field + 1, life)) {
			keep_the_rest(o, &lines[i]);
			return;
		}
		covers_all |= slice_is(field[0], "*");
		if (count > 1 || !covers_all)
			output_note(o, &lines[i],
			    "there are no storage classes here, so all is kept as long as any was; write rules by group in explist");
	}
	if (covers_all)
		(void)add_rule(o, lines, slice_of("*"), 'x', life);
}

/* Our one time is both INN's /remember/ and its artcutoff. */
static void
convert_remember(const struct inn *inn, struct output *o,
    const struct line *line)
{
	struct slice field[2];
	struct days days, cutoff;

	(void)line_fields(line->text, field, 2);
	if (!read_days(field[1], &days) ||
	    !read_days(block_text(inn->conf, "artcutoff", DEFAULT_CUTOFF),
		&cutoff)) {
		output_note(o, line,
		    "this or artcutoff is unreadable, so IDs are kept for ever; write an /expired/ line in explist");
	} else if (cutoff.seconds == 0) {
		output_note(o, line,
		    "IDs are kept for ever, since an /expired/ line in explist would refuse old articles, and artcutoff is 0");
	} else {
		raise_to(&days, cutoff);
		(void)output_line(o, line, "/expired/\tx\t%.*s\t-",
		    SLICE_ARGS(days.text));
	}
}

/* CNFS keeps an article until it needs the room, whatever expire.ctl says. */
static int
spare_cnfs(const struct inn *inn, struct output *o, struct error *err)
{
	const struct days never = { slice_of("never"), NEVER };
	const struct days life[3] = { never, never, never };
	const struct block *b;

	if (blocks_read(inn->folder, "storage.conf", &b, err) == -1)
		return -1;
	while ((b = b->next) != NULL) {
		if (!slice_is_nocase(b->line.text, "cnfs"))
			continue;
		output_note(o, &b->line,
		    "CNFS ignored expire.ctl, so these groups are kept for ever; give them a time in explist before the disk fills");
		if (!add_rule(o, &b->line, block_text(b, "newsgroups", "*"),
			'x', life))
			keep_the_rest(o, &b->line);
	}
	return 0;
}

int
convert_expiry(const struct inn *inn, struct output *explist, struct error *err)
{
	struct line rest, line, remember = { 0 }, *rules = NULL;
	size_t count = 0, room = 0;
	const int result = folder_read(inn->folder, "expire.ctl", &rest, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	if (spare_cnfs(inn, explist, err) == -1)
		return -1;
	while (line_next(&rest, &line)) {
		line.text = slice_trim(slice_cut(&line.text, '#'));
		if (slice_is_nocase(slice_head(line.text, 10), "/remember/")) {
			remember = line;
			continue;
		}
		rules = mem_grow(rules, count, &room, sizeof line);
		rules[count++] = line;
	}
	if (remember.text.len > 0)
		convert_remember(inn, explist, &remember);
	if (!block_truth(inn->conf, "groupbaseexpiry", true, true))
		convert_classes(explist, rules, count);
	else
		/*
		 * In expire.ctl the last match decides; in explist, the first.
		 */
		while (count > 0)
			convert_rule(explist, &rules[--count]);
	free(rules);
	return 0;
}
