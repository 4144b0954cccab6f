/* anews.c - articles from before 1983. */
#include "steps.h"

#include "news/format/date.h"

struct anews {
	struct slice id, groups, path, title, body;
	int64_t date;
};

static struct slice
take_line(struct slice *rest)
{
	return slice_trim(slice_cut(rest, '\n'));
}

static bool
parse(struct slice text, struct anews *a)
{
	if (!slice_starts(text, "A"))
		return false;
	a->id = slice_from(take_line(&text), 1);
	a->groups = take_line(&text);
	a->path = take_line(&text);
	if (a->id.len == 0 || slice_has(a->id, ':') || slice_has(a->id, ' ') ||
	    !date_parse(take_line(&text), &a->date))
		return false;
	a->title = take_line(&text);
	a->body = text;
	return true;
}

bool
anews_is(struct slice text)
{
	struct anews a;

	return parse(text, &a);
}

/* Take from *s what follows its last sep, or all; the sep is dropped. */
static struct slice
cut_last(struct slice *s, char sep)
{
	size_t n = s->len;
	struct slice last;

	while (n > 0 && s->p[n - 1] != sep)
		n--;
	last = slice_from(*s, n);
	s->len = n > 0 ? n - 1 : 0;
	return last;
}

/* Add "local@site.UUCP", or just "local" if there is no site. */
static void
add_address(struct buf *b, struct slice local, struct slice site)
{
	buf_add(b, local);
	if (site.len == 0)
		return;
	buf_add_char(b, '@');
	buf_add(b, site);
	buf_add_string(b, ".UUCP");
}

void
anews_add_id(struct buf *b, struct slice id)
{
	const struct slice number = cut_last(&id, '.');

	buf_add_char(b, '<');
	add_address(b, number, id);
	buf_add_char(b, '>');
}

void
anews_convert(struct buf *b, struct slice text)
{
	struct anews a = { 0 };
	struct slice user;

	(void)parse(text, &a);
	buf_add_string(b, "Path: ");
	buf_add(b, a.path);
	buf_add_string(b, "\nFrom: ");
	user = cut_last(&a.path, '!');
	/* Mail from the ARPANET ends in an address already. */
	add_address(b, user,
	    slice_has(user, '@') ? slice_of("") : cut_last(&a.path, '!'));
	buf_add_string(b, "\nNewsgroups: ");
	buf_add(b, a.groups);
	buf_add_string(b, "\nSubject: ");
	buf_add(b, a.title);
	buf_add_string(b, "\nMessage-ID: ");
	anews_add_id(b, a.id);
	buf_add_string(b, "\nDate: ");
	date_format(b, a.date);
	buf_add_string(b, "\n\n");
	buf_add(b, a.body);
}
