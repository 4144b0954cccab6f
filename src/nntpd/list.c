/* list.c - lists of groups and of new articles.  None shows what is hidden. */
#include <inttypes.h>
#include <time.h>

#include "news/config/mailpaths.h"
#include "news/format/settings.h"
#include "news/format/wildmat.h"
#include "news/groups/groupedit.h"
#include "news/site/settingsfile.h"
#include "session.h"

struct listing {
	struct session *s;
	struct slice wildmat; /* empty for all */
	int64_t since;
	const struct active *active;
	active_visit *by_group;
	struct settings_file mailpaths;
};

typedef int line_visit(void *context, struct slice line, struct error *err);

static bool
is_wanted(const struct listing *l, struct slice group)
{
	return may(l->s, RIGHT_READ, group) &&
	    (l->wildmat.len == 0 || wildmat_match(l->wildmat, group));
}

int
send_marks(struct session *s, const struct group *g, bool with_count,
    struct error *err)
{
	const struct marks m = marks_of(s, g);

	s->line.len = 0;
	buf_printf(&s->line, "%.*s %" PRIu32 " %" PRIu32 " ",
	    SLICE_ARGS(g->name), m.high, m.low);
	if (with_count)
		buf_printf(&s->line, "%" PRIu32 " ", m.count);
	buf_add_char(&s->line, (char)g->flag);
	if (g->alias != NULL && may(s, RIGHT_READ, slice_of(g->alias)))
		buf_add_string(&s->line, g->alias);
	else if (g->alias != NULL)
		s->line.p[s->line.len - 1] = GROUP_NO_POSTING;
	return add_lines(s, buf_slice(&s->line), err);
}

static int
send_active(void *context, const struct group *g, struct error *err)
{
	const struct listing *l = context;

	return is_wanted(l, g->name) ? send_marks(l->s, g, false, err) : 0;
}

static int
send_counts(void *context, const struct group *g, struct error *err)
{
	const struct listing *l = context;

	return is_wanted(l, g->name) ? send_marks(l->s, g, true, err) : 0;
}

/* A line for each group, since not every pattern of ours is a wildmat. */
static int
send_moderator(void *context, const struct group *g, struct error *err)
{
	const struct listing *l = context;
	struct buf *address = &l->s->text, *line = &l->s->line;

	if (g->flag != GROUP_MODERATED || !is_wanted(l, g->name))
		return 0;
	if (mailpaths_find(l->mailpaths.path, buf_slice(&l->mailpaths.text),
		g->name, address, err) == -1)
		return -1;
	line->len = 0;
	buf_printf(line, "%.*s:", SLICE_ARGS(g->name));
	for (size_t i = 0; i < address->len; i++) {
		buf_add_char(line, address->p[i]);
		if (address->p[i] == '%')
			buf_add_char(line, '%');
	}
	return address->len > 0 ? add_lines(l->s, buf_slice(line), err) : 0;
}

static int
send_text(void *context, struct slice line, struct error *err)
{
	const struct listing *l = context;

	return add_lines(l->s, line.len > 0 ? line : slice_of("\n"), err);
}

static int
send_entry(void *context, struct slice line, struct error *err)
{
	line = slice_trim(line);
	if (line.len == 0 || line.p[0] == '#')
		return 0;
	return send_text(context, line, err);
}

/* For a file whose lines start with a group's name. */
static int
send_if_wanted(void *context, struct slice line, struct error *err)
{
	struct slice rest = line;

	return is_wanted(context, slice_word(&rest)) ?
	    send_entry(context, line, err) :
	    0;
}

static int
send_subscription(void *context, struct slice line, struct error *err)
{
	return send_if_wanted(context, slice_word(&line), err);
}

struct coverage {
	const struct session *s;
	struct slice wildmat;
	bool any;
};

/* Returns 1 for a group that is covered and can be read. */
static int
note_covered(void *context, const struct group *g, struct error *err)
{
	struct coverage *c = context;

	(void)err;
	if (!wildmat_match(c->wildmat, g->name))
		return 0;
	c->any = true;
	return may(c->s, RIGHT_READ, g->name);
}

/* A line, weight:wildmat:distribution, is hidden if all its groups are. */
static int
send_distribution_pattern(void *context, struct slice line, struct error *err)
{
	const struct listing *l = context;
	struct coverage c = { .s = l->s, .wildmat = line };
	int readable;

	(void)slice_cut(&c.wildmat, ':');
	c.wildmat = slice_head(c.wildmat, slice_find(c.wildmat, ':'));
	readable =
	    reads_all(l->s) ? 1 : active_each(l->active, note_covered, &c, err);
	if (readable == -1 || (!readable && c.any))
		return readable;
	return send_entry(context, line, err);
}

static int
send_if_new(void *context, struct slice line, struct error *err)
{
	const struct listing *l = context;
	const struct slice name = slice_word(&line);
	const struct group *g;
	uint64_t made;

	if (!slice_number(slice_word(&line), INT64_MAX, &made) ||
	    (int64_t)made < l->since || !is_wanted(l, name) ||
	    (g = active_find(l->active, name)) == NULL)
		return 0;
	return send_marks(l->s, g, false, err);
}

static const struct list {
	const char *keyword;
	bool takes_argument;
	bool optional;	     /* without its file there is no such list */
	const char *file;    /* in NEWSCTL */
	line_visit *by_line; /* of that file */
	active_visit *by_group;
	const char *text;
} lists[] = {
	{ "ACTIVE", true, .by_group = send_active },
	{ "ACTIVE.TIMES", true, .file = TIMES_FILE, .by_line = send_if_wanted },
	{ "COUNTS", true, .by_group = send_counts },
	{ "DISTRIB.PATS", .optional = true, "distrib.pats",
	    send_distribution_pattern },
	{ "DISTRIBUTIONS", .optional = true, "distributions", send_entry },
	{ "HEADERS", true, .text = ":\n:bytes\n:lines\n" },
	{ "MODERATORS", .optional = true, MAILPATHS_FILE,
	    .by_group = send_moderator },
	{ "MOTD", .optional = true, "motd", send_text },
	{ "NEWSGROUPS", true, .file = DESCRIPTIONS_FILE,
	    .by_line = send_if_wanted },
	/* With :bytes and :lines here, slrn would give up overview. */
	{ "OVERVIEW.FMT",
	    .text = "Subject:\nFrom:\nDate:\nMessage-ID:\nReferences:\n"
		    "Bytes:\nLines:\nXref:full\n" },
	{ "SUBSCRIPTIONS", true, true, "subscriptions",
	    .by_line = send_subscription },
};

static bool
is_kept(const struct session *s, const struct list *list)
{
	struct error ignored;
	struct stat st;

	return !list->optional ||
	    dir_stat(&s->site->ctl, list->file, &st, &ignored) == 0;
}

bool
offers_list(struct session *s, struct buf *line)
{
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		if (is_kept(s, &lists[i]))
			buf_printf(line, " %s", lists[i].keyword);
	return true;
}

/* Reply with the status line, and what visit makes of each line of a file. */
static int
send_file(struct listing *l, const char *status, const char *file,
    line_visit *visit, struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &l->s->site->ctl, file, err);
	struct slice rest = buf_slice(&f.text);

	if (result != -1 &&
	    (result = settings_check_encoding(f.path, rest, err)) == 0)
		begin_block(l->s, "%s", status);
	while (result == 0 && rest.len > 0) {
		const struct slice line = settings_cut_line(&rest);

		/* NNTP cannot carry a NUL. */
		if ((result = check_client(l->s, err)) == 0)
			result = visit(l,
			    slice_head(line, slice_find(line, '\0')), err);
	}
	settings_file_free(&f);
	return end_block(l->s, result);
}

static int
visit_group(void *context, const struct group *g, struct error *err)
{
	const struct listing *l = context;

	return check_client(l->s, err) == -1 ? -1 :
					       l->by_group(context, g, err);
}

/* Gnus asks for its groups one by one, which must not cost a pass for each. */
static int
each_group(struct listing *l, struct error *err)
{
	const struct group *g;

	if (!slice_made_of(l->wildmat, ".+-_"))
		return active_each(l->active, visit_group, l, err);
	g = active_find(l->active, l->wildmat);
	return g != NULL ? l->by_group(l, g, err) : 0;
}

static int
send_list(struct listing *l, const struct list *list, struct error *err)
{
	static const char status[] = "215 The list follows";
	struct session *s = l->s;

	if (list->text != NULL) {
		begin_block(s, status);
		return end_block(s, add_lines(s, slice_of(list->text), err));
	}
	if ((l->active = view_active(s->view, err)) == NULL)
		return -1;
	if (list->by_line != NULL)
		return send_file(l, status, list->file, list->by_line, err);
	if (list->file != NULL &&
	    settings_file_load(&l->mailpaths, &s->site->ctl, list->file, err) ==
		-1)
		return -1;
	l->by_group = list->by_group;
	begin_block(s, status);
	return end_block(s, each_group(l, err));
}

int
do_list(struct session *s, const struct request *r, struct error *err)
{
	struct listing l = { .s = s, .wildmat = r->v[1] };
	const struct list *list = lists;
	int result;

	while (r->count > 0 && !slice_is_nocase(r->v[0], list->keyword))
		if (++list == lists + COUNT_OF(lists))
			return reply(s, "501 No such list; see CAPABILITIES");
	if (r->count > 1 &&
	    (!list->takes_argument || !wildmat_valid(r->v[1]) ||
		(list->text != NULL && !slice_is_nocase(r->v[1], "MSGID") &&
		    !slice_is_nocase(r->v[1], "RANGE"))))
		return reply(s, "501 Bad argument for LIST %s", list->keyword);
	if (!is_kept(s, list))
		return reply(s, "503 This site keeps no such list");
	result = send_list(&l, list, err);
	settings_file_free(&l.mailpaths);
	return result;
}

int
do_xgtitle(struct session *s, const struct request *r, struct error *err)
{
	struct listing l = { .s = s,
		.wildmat = r->count > 0 ? r->v[0] : buf_slice(&s->group) };

	if (l.wildmat.len == 0)
		return reply(s, "412 No group is selected");
	return send_file(&l, "282 Descriptions follow", DESCRIPTIONS_FILE,
	    send_if_wanted, err);
}

/* words are a date, a time, and GMT or nothing. */
static bool
read_since(const struct slice words[3], int64_t *since)
{
	const bool utc = slice_is_nocase(words[2], "GMT") ||
	    slice_is_nocase(words[2], "UTC");

	return (utc || words[2].len == 0) &&
	    nntp_time(words[0], words[1], utc, time(NULL), since);
}

int
do_newgroups(struct session *s, const struct request *r, struct error *err)
{
	struct listing l = { .s = s };

	if (!read_since(r->v, &l.since))
		return reply(s, "501 Bad date or time");
	if ((l.active = view_active(s->view, err)) == NULL)
		return -1;
	return send_file(&l, "231 New groups follow", TIMES_FILE, send_if_new,
	    err);
}

static int
send_if_recent(void *context, struct slice line, uint64_t offset,
    struct error *err)
{
	const struct listing *l = context;
	struct histline h;
	struct histlink link;
	int result = FILE_ABSENT;

	(void)offset;
	if (check_client(l->s, err) == -1)
		return -1;
	if (!histline_parse(line, &h) || h.arrival < l->since)
		return 0;
	while (result == FILE_ABSENT && histline_next(&h.links, &link))
		if (link.state == LINK_LIVE && is_wanted(l, link.link.group))
			result = check_visible(l->s, link.link, err);
	if (result != 0)
		return result == -1 ? -1 : 0;
	return add_lines(l->s, h.id, err);
}

/* All of history is read: imports and rebuilds leave it out of order. */
int
do_newnews(struct session *s, const struct request *r, struct error *err)
{
	struct listing l = { .s = s, .wildmat = r->v[0] };
	uint64_t length;

	if (!may_use_newnews(s))
		return reply(s, "502 You may not use NEWNEWS");
	if (!wildmat_valid(l.wildmat) || !read_since(r->v + 1, &l.since))
		return reply(s, "501 Bad wildmat, date or time");
	if (view_history_length(s->view, &length, err) == -1)
		return -1;
	begin_block(s, "230 New articles follow");
	return end_block(s,
	    view_history(s->view, 0, length, send_if_recent, &l, err));
}
