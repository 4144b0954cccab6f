/* mailpaths.c - the moderators' addresses. */
#include "news/config/mailpaths.h"

#include "news/format/pattern.h"
#include "news/format/settings.h"

struct reading {
	mailpaths_visit *visit;
	void *context;
};

struct search {
	struct slice group;
	struct buf *address;
};

static bool
is_plain(struct slice address)
{
	return slice_made_of(address, "@!%.+-_=") && address.p[0] != '-';
}

static void
expand(struct buf *b, struct slice form, struct slice group)
{
	while (form.len > 0) {
		const bool name = slice_starts(form, "%s");

		for (size_t i = 0; name && i < group.len; i++)
			buf_add_char(b,
			    (char)(group.p[i] == '.' ? '-' : group.p[i]));
		if (!name)
			buf_add_char(b, form.p[0]);
		form =
		    slice_from(form, name || slice_starts(form, "%%") ? 2 : 1);
	}
}

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	const struct reading *r = context;
	struct slice rest = settings_uncomment(line);
	struct slice patterns = settings_list(&rest);
	const struct slice form = slice_word(&rest);

	if (form.len == 0 || slice_trim(rest).len > 0)
		return settings_refuse(err,
		    "write a pattern and an address, as in `all %%s@host'");
	/* C News's route for replies by mail, which is not our business. */
	if (slice_is(patterns, "internet"))
		return 0;
	if (slice_is(patterns, "backbone"))
		patterns = slice_of("all");
	if (pattern_check(patterns, err) == -1)
		return -1;
	if (!is_plain(form))
		return settings_refuse(err,
		    "bad address `%.*s'; use letters, digits and @!%%.+_=-, and no - first",
		    SLICE_ARGS(form));
	r->visit(r->context, number, patterns, form);
	return 0;
}

int
mailpaths_each(const char *name, struct slice text, mailpaths_visit *visit,
    void *context, struct error *err)
{
	return settings_parse(name, text, read_line,
	    &(struct reading){ visit, context }, err);
}

static void
try_line(void *context, unsigned line, struct slice patterns, struct slice form)
{
	const struct search *s = context;

	(void)line;
	if (s->address->len > 0 || !pattern_match(patterns, s->group))
		return;
	expand(s->address, form, s->group);
	if (!is_plain(buf_slice(s->address)))
		s->address->len = 0;
}

int
mailpaths_find(const char *name, struct slice text, struct slice group,
    struct buf *address, struct error *err)
{
	struct search s = { group, address };

	address->len = 0;
	return mailpaths_each(name, text, try_line, &s, err);
}
