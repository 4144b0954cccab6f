/*
 * sys.c - the sys file: "site/exclusions:groups/distributions:flags:command".
 */
#include "news/config/sys.h"

#include <stdlib.h>

#include "news/format/pattern.h"
#include "news/format/settings.h"
#include "news/site/settingsfile.h"

struct reading {
	struct sys *sys;
	struct slice whoami;
	struct buf text; /* for building strings */
};

/* Keep r->text, and empty it. */
static struct slice
keep_text(struct reading *r)
{
	struct slice kept = arena_copy(&r->sys->strings, buf_slice(&r->text));

	r->text.len = 0;
	return kept;
}

static int
read_lists(struct reading *r, struct feed *f, struct slice field,
    struct error *err)
{
	struct slice groups = slice_trim(slice_cut(&field, '/'));

	field = slice_trim(field);
	if (pattern_check(groups, err) == -1 || pattern_check(field, err) == -1)
		return -1;
	f->groups = arena_copy(&r->sys->strings, groups);
	f->default_distributions = field.len == 0;
	if (f->default_distributions)
		field = groups;
	for (size_t i = 0; i < field.len; i++)
		buf_add_char(&r->text, to_lower(field.p[i]));
	f->distributions = keep_text(r);
	return 0;
}

/* Take the number after a flag; 0 if there is none. */
static size_t
take_count(struct slice *flags)
{
	const struct slice digits = slice_digits(*flags);
	uint64_t n = 0;

	*flags = slice_from(*flags, digits.len);
	return digits.len == 0 || slice_number(digits, SIZE_MAX, &n) ?
	    (size_t)n :
	    SIZE_MAX;
}

static bool
take_size(struct slice *flags, uint64_t *size)
{
	const struct slice text = *flags;
	size_t len = slice_digits(text).len;
	const struct slice after = slice_from(text, len);

	/* In <1000G8, the G is a flag.  In <1m, there is no telling. */
	if (after.len > 0 && slice_has(slice_of("KkMG"), after.p[0]) &&
	    slice_digits(slice_from(after, 1)).len == 0)
		len++;
	*flags = slice_from(text, len);
	return !slice_starts(after, "m") &&
	    settings_size(slice_head(text, len), size);
}

/* Leaves f->form 0 if no flag asks for a queue. */
static int
read_flags(struct feed *f, struct slice flags, struct error *err)
{
	/* When they are combined, the later of these wins. */
	static const enum queue_form forms[] = { QUEUE_NAME, QUEUE_NAME_SIZE,
		QUEUE_NAME_ID, QUEUE_ID };

	for (size_t i = 0; i < COUNT_OF(forms); i++)
		if (slice_has(flags, (char)forms[i]))
			f->form = forms[i];
	f->moderated = slice_has(flags, 'm') || !slice_has(flags, 'u');
	f->unmoderated = slice_has(flags, 'u') || !slice_has(flags, 'm');
	f->as_inn = slice_has(flags, 'X');
	f->max_hops = f->max_groups = f->max_followups = f->max_spread =
	    SIZE_MAX;
	f->size_below = UINT64_MAX;

	while (flags.len > 0) {
		const char flag = flags.p[0];

		flags = slice_from(flags, 1);
		if (flag == 'L') {
			f->max_hops = take_count(&flags);
		} else if (flag == 'G') {
			if ((f->max_groups = take_count(&flags)) == 0)
				return settings_refuse(err,
				    "flag G needs a number of groups, as in G8");
		} else if (flag == 'U' && slice_digits(flags).len > 0) {
			f->max_followups = take_count(&flags);
		} else if (flag == 'C') {
			if ((f->max_spread = take_count(&flags)) == 0)
				return settings_refuse(err,
				    "flag C needs a number, as in C30");
		} else if (flag == '<' || flag == '>') {
			if (!take_size(&flags,
				flag == '<' ? &f->size_below : &f->size_above))
				return settings_refuse(err,
				    "flag %c needs a size, as in %c128K or %c1M",
				    flag, flag, flag);
		} else if (!slice_has(slice_of("FfnImuXBU, \t"), flag)) {
			return settings_refuse(err,
			    "unknown flag `%c'; the flags are F, f, n, I, L, m, u, G, U, C, X, < and >",
			    flag);
		}
	}
	if (f->size_below <= f->size_above + 1)
		return settings_refuse(err,
		    "no article has a size that the flags < and > allow");
	return 0;
}

/* An entry may end in more colons than it has fields. */
static struct slice
without_last_colons(struct slice field)
{
	while (slice_ends(field, ":"))
		field = slice_trim(slice_head(field, field.len - 1));
	return field;
}

static int
set_queue(struct reading *r, struct feed *f, struct slice file,
    struct error *err)
{
	file = without_last_colons(file);
	if (slice_has(file, ':') || slice_has(file, ' ') ||
	    slice_has(file, '\t') || slice_ends(file, "/"))
		return settings_refuse(err,
		    "with flag %c the last field names a file, not `%.*s'; leave it empty, or drop the flag to run a command",
		    (char)f->form, SLICE_ARGS(file));
	if (file.len == 0)
		queue_name_for(&r->text, f->site);
	else if (file.p[0] != '/')
		buf_add_string(&r->text, QUEUE_DIR "/");
	buf_add(&r->text, file);
	f->queue = keep_text(r).p;
	return 0;
}

static void
set_command(struct reading *r, struct feed *f, struct slice command)
{
	size_t earlier = 0;

	if (command.len == 0)
		buf_printf(&r->text, "uux - -r -z %s!rnews", f->site.p);
	buf_add(&r->text, command);
	f->command = keep_text(r).p;

	/*
	 * By position, not by text: a command that is mended keeps its queue.
	 */
	for (size_t i = 0; i < r->sys->count; i++)
		earlier += r->sys->feeds[i].command != NULL &&
		    slice_equal(r->sys->feeds[i].site, f->site);
	buf_printf(&r->text, QUEUE_DIR "/%s/torun", f->site.p);
	if (earlier > 0)
		buf_add_number(&r->text, earlier + 1);
	f->queue = keep_text(r).p;
	f->form = QUEUE_NAME_SIZE;
}

static int
check_names(const struct feed *f, struct error *err)
{
	struct slice rest = f->exclusions, name = f->site;

	do
		if (!site_name_valid(name))
			return settings_refuse(err,
			    "bad site name `%.*s'; write the entry as site:groups:flags:",
			    SLICE_ARGS(name));
	while (slice_item(&rest, ',', &name));
	return 0;
}

/* rest is what follows its lists. */
static void
read_me(struct sys *sys, const struct feed *f, struct slice rest)
{
	/* C News ignored such a list, and its sites must go on as they did. */
	const bool limits =
	    !f->default_distributions && slice_starts(f->distributions, "~");

	if (sys->idle_line == 0 &&
	    (sys->me_line != 0 || rest.len > 0 ||
		!(f->default_distributions || limits ||
		    slice_is(f->distributions, "all"))))
		sys->idle_line = f->line;
	if (sys->me_line != 0)
		return;
	sys->me_line = f->line;
	sys->shunned = f->exclusions;
	if (limits)
		sys->distributions = f->distributions;
	if (f->groups.len > 0)
		sys->accepted = f->groups;
}

static int
read_entry(void *context, struct slice line, unsigned number, struct error *err)
{
	struct reading *r = context;
	struct sys *sys = r->sys;
	struct slice rest = settings_uncomment(line);
	struct slice names = slice_cut(&rest, ':');
	struct feed f = { .line = number };

	f.site = arena_copy(&sys->strings, slice_trim(slice_cut(&names, '/')));
	f.exclusions = arena_copy(&sys->strings, names);
	if (check_names(&f, err) == -1 ||
	    read_lists(r, &f, slice_cut(&rest, ':'), err) == -1)
		return -1;
	if (slice_is_nocase(f.site, "ME") ||
	    slice_equal_nocase(f.site, r->whoami)) {
		read_me(sys, &f, without_last_colons(slice_trim(rest)));
		return 0;
	}
	if (f.groups.len == 0)
		return settings_refuse(err,
		    "no groups are named for %s; write %s:all:f: to send it everything",
		    f.site.p, f.site.p);
	if (read_flags(&f, slice_cut(&rest, ':'), err) == -1)
		return -1;
	if (f.form != 0 && set_queue(r, &f, slice_trim(rest), err) == -1)
		return -1;
	if (f.form == 0) {
		/* In a command, it is for the shell to say what # means. */
		if (without_last_colons(slice_trim(rest)).len > 0)
			rest = slice_from(line, (size_t)(rest.p - line.p));
		rest = without_last_colons(slice_trim(rest));
		/* The shell would do nothing, with success, and so drop the
		 * news. */
		if (slice_starts(rest, "#") || slice_starts(rest, ": "))
			return settings_refuse(err,
			    "the command `%.*s' does nothing; to stop the feed, put # before the whole entry",
			    SLICE_ARGS(rest));
		set_command(r, &f, rest);
	}
	sys->feeds =
	    mem_grow(sys->feeds, sys->count, &sys->room, sizeof *sys->feeds);
	sys->feeds[sys->count++] = f;
	return 0;
}

int
sys_parse(struct sys *sys, const char *name, struct slice text,
    struct slice whoami, struct error *err)
{
	struct reading r = { .sys = sys, .whoami = whoami };
	int result;

	*sys = (struct sys){ .accepted = slice_of("all") };
	result = settings_parse(name, text, read_entry, &r, err);
	buf_free(&r.text);
	return result;
}

int
sys_load(struct sys *sys, const struct site *site, struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &site->ctl, "sys", err);

	*sys = (struct sys){ 0 };
	if (result != -1)
		result = sys_parse(sys, f.path, buf_slice(&f.text),
		    slice_of(site->name), err);
	settings_file_free(&f);
	return result;
}

void
sys_free(struct sys *sys)
{
	free(sys->feeds);
	arena_free(&sys->strings);
	*sys = (struct sys){ 0 };
}
