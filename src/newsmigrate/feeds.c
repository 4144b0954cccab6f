/* feeds.c - newsfeeds into sys. */
#include <inttypes.h>

#include "convert.h"
#include "news/base/file.h"
#include "news/base/table.h"
#include "news/format/pattern.h"

#define MOST_FEEDS 10000
#define MOST_DISTRIBUTIONS 100

/* "site/exclusions:patterns/distributions:flags:parameter" */
struct entry {
	struct line line;
	struct slice site, exclusions, patterns, distributions;
	struct slice flags, parameter;
	char type; /* the letter after T */
	struct entry *next;
};

struct feeds {
	struct folder *folder;
	struct output *sys;
	struct table variables; /* of struct slice */
	struct table by_site;
	struct entry me, *first, *last;
	size_t count, bytes; /* of entries, with their variables filled in */
	bool wants_trash;
};

static struct slice
variable_name(struct slice text)
{
	size_t len = 0;

	while (len < text.len &&
	    (is_letter(text.p[len]) || is_digit(text.p[len]) ||
		text.p[len] == '_'))
		len++;
	return slice_head(text, len);
}

/* A ! or @ before a variable goes to each of its items. */
static void
add_value(struct buf *b, struct slice value)
{
	const bool prefixed =
	    slice_ends(buf_slice(b), "!") || slice_ends(buf_slice(b), "@");
	const char prefix = (char)(prefixed ? b->p[b->len - 1] : '\0');

	for (size_t i = 0; i < value.len; i++) {
		buf_add_char(b, value.p[i]);
		if (prefixed && value.p[i] == ',')
			buf_add_char(b, prefix);
	}
}

/* Fill the variables of *text in.  Returns NULL, or what is wrong. */
static const char *
expand(struct feeds *f, struct slice *text)
{
	struct buf b = { 0 };
	struct slice rest = *text;
	const char *fault = NULL;

	while (rest.len > 0 && fault == NULL) {
		struct slice name;
		const struct slice *value;

		buf_add(&b, slice_head(rest, slice_find(rest, '$')));
		rest = slice_from(rest, slice_find(rest, '$'));
		name = variable_name(slice_from(rest, 1));
		if (name.len == 0)
			buf_add(&b, slice_head(rest, 1));
		else if ((value = table_get(&f->variables, name)) != NULL)
			add_value(&b, *value);
		else
			fault = "a variable in it is not set above";
		rest = slice_from(rest, name.len + 1);
		if (b.len > LINE_LONGEST)
			fault = "it is too long";
	}
	f->bytes += b.len;
	if (fault == NULL)
		*text = arena_copy(&f->folder->arena, buf_slice(&b));
	buf_free(&b);
	return fault;
}

static const char *
set_variable(struct feeds *f, struct slice text)
{
	struct slice *value = arena_alloc(&f->folder->arena, sizeof *value);
	const struct slice name = variable_name(slice_from(text, 1));
	const char *fault;

	text = slice_trim(slice_from(text, name.len + 1));
	if (name.len == 0 || !slice_starts(text, "="))
		return "write a variable as $NAME=value";
	*value = slice_trim(slice_from(text, 1));
	if ((fault = expand(f, value)) != NULL)
		return fault;
	return table_add(&f->variables, name, value) == NULL ?
	    NULL :
	    "that variable is set above, and keeps its first value";
}

static const char *
read_entry(struct feeds *f, const struct line *line)
{
	struct entry *e = arena_alloc(&f->folder->arena, sizeof *e);
	struct slice text = line->text, field[4], flag;
	const char *fault = expand(f, &text);

	if (fault != NULL)
		return fault;
	if (line_fields(text, field, 4) < 4)
		return "an entry has four fields, with colons between";
	*e = (struct entry){ .line = *line, .type = 'f' };
	e->site = slice_trim(slice_cut(&field[0], '/'));
	e->exclusions = field[0];
	e->patterns = slice_cut(&field[1], '/');
	e->distributions = field[1];
	e->flags = field[2];
	e->parameter = field[3];
	/* A note quotes the line for all to read, and a command may have a
	 * secret. */
	if (slice_has(e->parameter, ' '))
		e->line.text =
		    slice_head(text, (size_t)(e->parameter.p - text.p));
	while (slice_item(&field[2], ',', &flag))
		if (flag.p[0] == 'T' && flag.len > 1)
			e->type = flag.p[1];
	if (slice_count(e->distributions, ',') >= MOST_DISTRIBUTIONS)
		return "it has too many distributions";
	for (size_t i = 0; i < e->distributions.len; i++)
		if (strchr("?[]\\@", e->distributions.p[i]) != NULL)
			return "a distribution is not a plain word";
	if (slice_is_nocase(e->site, "ME")) {
		if (f->me.site.len > 0)
			return "there is an ME above";
		f->me = *e;
		return NULL;
	}
	(void)table_add(&f->by_site, e->site, e);
	*(f->last != NULL ? &f->last->next : &f->first) = e;
	f->last = e;
	f->count++;
	return NULL;
}

static int
read_entries(struct feeds *f, struct line rest, struct error *err)
{
	struct line line;

	while (line_next_joined(f->folder, &rest, &line)) {
		const char *fault = line.text.p[0] == '$' ?
		    set_variable(f, line.text) :
		    read_entry(f, &line);

		if (fault != NULL)
			output_note(f->sys, &line, "left out: %s", fault);
		/* Without its patterns, every feed would get more. */
		if (fault != NULL && f->me.site.len == 0 &&
		    (slice_starts(line.text, "ME:") ||
			slice_starts(line.text, "ME/")))
			return line_refuse(err, &line, "ME is unreadable: %s",
			    fault);
		if (f->count > MOST_FEEDS || f->bytes > FOLDER_MAX)
			return line_refuse(err, &line,
			    "more than %d entries, or %zu MB of them",
			    MOST_FEEDS, FOLDER_MAX / MIB);
	}
	return 0;
}

/* By INN's rules.  An empty name stands for all that the list does not have. */
static bool
takes_distribution(struct slice list, struct slice name)
{
	struct slice item;
	bool others = slice_trim(list).len == 0;

	while (slice_item(&list, ',', &item)) {
		const bool negated = item.p[0] == '!';

		if (name.len > 0 &&
		    slice_equal_nocase(slice_from(item, negated), name))
			return !negated;
		others |= negated;
	}
	return others;
}

/* What is posted here passes ME, so a feed must hold back what ME refused. */
static bool
passes(const struct entry *me, const struct entry *e, struct slice name)
{
	return takes_distribution(me->distributions, name) &&
	    takes_distribution(e->distributions, name);
}

/* Add to a list of ours each of the names that it would treat wrongly. */
static void
add_exceptions(struct buf *list, const struct entry *me, const struct entry *e,
    struct slice names)
{
	struct buf lower = { 0 };
	struct slice name;

	while (slice_item(&names, ',', &name)) {
		bool passed;

		(void)slice_take(&name, "!");
		passed = passes(me, e, name);
		lower.len = 0;
		for (size_t i = 0; i < name.len; i++)
			buf_add_char(&lower, to_lower(name.p[i]));
		/* To INN, "all" and "*" are words like any other. */
		if (passed !=
			pattern_match(buf_slice(list), buf_slice(&lower)) &&
		    !slice_is_nocase(name, "all") && !slice_has(name, '*'))
			buf_printf(list, ",%s%s", passed ? "" : "!",
			    buf_string(&lower));
	}
	buf_free(&lower);
}

/* As wildmats, for otherwise de would cover de.north too. */
static void
add_distributions(struct buf *b, const struct entry *me, const struct entry *e)
{
	const bool others = passes(me, e, slice_of(""));
	struct buf list = { 0 };

	buf_add_string(&list, others ? "~*" : "~!*");
	if (others && e != me && passes(me, e, slice_of("local")))
		buf_add_string(&list, ",local");
	add_exceptions(&list, me, e, me->distributions);
	add_exceptions(&list, me, e, e->distributions);
	buf_printf(b, "/%s", buf_string(&list));
	buf_free(&list);
}

/* Add our form of a flag, if it needs one.  False if we have none. */
static bool
add_flag(struct buf *b, struct slice flag)
{
	const struct slice value = slice_from(flag, 1);
	uint64_t n = 1;

	switch (flag.p[0]) {
	case '<':
	case '>':
	case 'C':
	case 'G':
	case 'U':
	case 'H':
		if (value.len > 0 && !slice_number(value, INT32_MAX, &n))
			return false;
		/* INN counts the poster's name at the end of Path as a site. */
		if (n > 0 && flag.p[0] == 'H')
			buf_printf(b, ",L%" PRIu64, n - 1);
		else if (n > 0)
			buf_printf(b, ",%c%" PRIu64, flag.p[0], n);
		return true;
	case 'N':
		if (!slice_is(value, "m") && !slice_is(value, "u"))
			return false;
		buf_printf(b, ",%c", value.p[0]);
		return true;
	case 'A':
		for (size_t i = 0; i < value.len; i++)
			if (strchr("fjoOp", value.p[i]) == NULL)
				return false;
		return true;
	default:
		return strchr("BFIPSTW", flag.p[0]) != NULL;
	}
}

/* Add an entry's patterns, after those of ME, in our form. */
static void
add_groups(struct buf *b, const struct feeds *f, const struct entry *e)
{
	struct buf patterns = { 0 };

	buf_printf(&patterns, "%.*s,%.*s", SLICE_ARGS(f->me.patterns),
	    SLICE_ARGS(e->patterns));
	add_patterns(b, buf_slice(&patterns));
	buf_free(&patterns);
}

/* Add our entry to b, and the flags that it cannot have to `lost'. */
static void
format_entry(struct buf *b, struct buf *lost, const struct feeds *f,
    const struct entry *e)
{
	struct slice rest = e->flags, flag;

	buf_printf(b, "%.*s%s%.*s:", SLICE_ARGS(e->site),
	    e->exclusions.len > 0 ? "/" : "", SLICE_ARGS(e->exclusions));
	add_groups(b, f, e);
	add_distributions(b, &f->me, e);
	buf_add_string(b, ":fX");
	while (slice_item(&rest, ',', &flag))
		if (!add_flag(b, flag))
			buf_printf(lost, " %.*s", SLICE_ARGS(flag));
	buf_add_char(b, ':');
}

static bool
runs(const struct entry *e, const char *program)
{
	struct slice command = e->parameter;
	struct slice name = slice_word(&command);

	while (slice_has(name, '/'))
		(void)slice_cut(&name, '/');
	return (e->type == 'c' || e->type == 'x') && slice_is(name, program);
}

static bool
is_innfeed(const struct entry *e)
{
	return e != NULL && (runs(e, "innfeed") || runs(e, "startinnfeed"));
}

/* Has it the flag A with this letter? */
static bool
has_check(const struct entry *e, char letter)
{
	struct slice rest = e->flags, flag;

	while (slice_item(&rest, ',', &flag))
		if (flag.p[0] == 'A' && slice_has(flag, letter))
			return true;
	return false;
}

static void
convert_feed(const struct feeds *f, const struct entry *e,
    struct senders *senders)
{
	const bool by_innfeed =
	    e->type == 'm' && is_innfeed(table_get(&f->by_site, e->parameter));
	struct buf ours = { 0 }, lost = { 0 };
	bool sent = true;

	format_entry(&ours, &lost, f, e);
	if (lost.len > 0) {
		output_note(f->sys, &e->line,
		    "%.*s is not fed, for sys has nothing like%s; to do without, enable its line there",
		    SLICE_ARGS(e->site), buf_string(&lost));
		output_comment(f->sys, buf_slice(&ours));
		(void)senders_add(senders, e->site, by_innfeed);
	} else if (output_line(f->sys, &e->line, "%s", buf_string(&ours))) {
		sent = senders_add(senders, e->site, by_innfeed);
	}
	if (f->wants_trash && has_check(e, 'j'))
		output_note(f->sys, &e->line,
		    "%.*s gets only the groups in active; to pass on others too, take the flag X off its line in sys",
		    SLICE_ARGS(e->site));
	if (!sent)
		output_note(f->sys, &e->line,
		    "%.*s's news is queued, but no file says how to send it; give it a line in batchparms",
		    SLICE_ARGS(e->site));
	buf_free(&ours);
	buf_free(&lost);
}

static void
convert_me(const struct feeds *f)
{
	const struct entry *me = &f->me;
	struct buf taken = { 0 };

	if (me->distributions.len > 0)
		add_distributions(&taken, me, me);
	(void)output_line(f->sys, &me->line, "ME%s%.*s:all%s",
	    me->exclusions.len > 0 ? "/" : "", SLICE_ARGS(me->exclusions),
	    buf_string(&taken));
	buf_free(&taken);
}

int
convert_feeds(const struct inn *inn, struct senders *senders,
    struct output *sys, struct channels *channels, struct error *err)
{
	struct feeds f = { .folder = inn->folder,
		.sys = sys,
		.wants_trash =
		    block_truth(inn->conf, "wanttrash", false, false) };
	const struct entry *control = NULL;
	struct buf groups = { 0 };
	struct line all;
	int result = folder_read(inn->folder, "newsfeeds", &all, err);

	channels->nocem = result == FILE_ABSENT;
	if (result == 0 && (result = read_entries(&f, all, err)) == 0)
		convert_me(&f);
	for (const struct entry *e = f.first; e != NULL && result == 0;
	     e = e->next)
		if (runs(e, "controlchan"))
			control = e;
		else if (runs(e, "perl-nocem"))
			channels->nocem = true;
		else if (e->type == 'f' || e->type == 'm')
			convert_feed(&f, e, senders);
		else if (!is_innfeed(e) && !runs(e, "overchan"))
			output_note(sys, &e->line,
			    "left out: %.*s is no queue, and INN's programs would not work here; sys(5) says how to run a command for each article",
			    SLICE_ARGS(e->site));
	if (control != NULL)
		add_groups(&groups, &f, control);
	else
		buf_add_string(&groups, result == 0 ? NO_GROUPS : "all");
	channels->control = arena_copy(&f.folder->arena, buf_slice(&groups));
	buf_free(&groups);
	table_free(&f.variables);
	table_free(&f.by_site);
	return result == -1 ? -1 : 0;
}
