/* over.c - overview, and one header of many articles. */
#include "news/format/article.h"
#include "news/format/wildmat.h"
#include "session.h"

/* In a shorter line of overview no field has been cut. */
#define NEVER_CUT 1000
/* XPAT's time goes with this times the pattern's length, for each article. */
#define MOST_SEARCHED (16 * KIB)

static const char *const overview_fields[] = { "Subject", "From", "Date",
	"Message-ID", "References", ":bytes", ":lines", "Xref" };

struct listing {
	struct session *s;
	struct selection found;
	const char *status; /* sent before the first line */
	bool old;	    /* XOVER, XHDR or XPAT */
	struct slice header, pattern;
	char name[NNTP_LINE_MAX]; /* the header, with a NUL after it */
	size_t field;		  /* of overview; or past the last */
};

static void
begin_line(const struct listing *l, uint32_t number, bool id_first)
{
	struct buf *out = &l->s->wire.output;

	if (l->found.id.len == 0)
		buf_add_number(out, number);
	else
		buf_add(out, id_first ? l->found.id : slice_of("0"));
}

/* The line starts with a digit or `<', and its text has no CR or LF. */
static int
end_line(struct session *s, struct slice text, struct error *err)
{
	buf_add(&s->wire.output, text);
	buf_add_string(&s->wire.output, "\r\n");
	s->counts[NNTPLOG_OVERVIEWS]++;
	return send_if_full(s, err);
}

static void
begin_once(const struct listing *l)
{
	if (!l->s->in_block)
		begin_block(l->s, "%s", l->status);
}

/* Over a range that is empty, the older commands succeed. */
static int
list(struct listing *l, struct slice argument, overview_visit *visit,
    struct error *err)
{
	const struct selection *found = &l->found;
	struct session *s = l->s;
	int result = select_articles(s, argument, true, &l->found, err);

	if (result == 0 && found->range.first <= found->range.last)
		result = visible_overview(s, found->group, found->range, visit,
		    l, err);
	if (result != 0)
		return result;
	if (!s->in_block && (!l->old || found->current || found->id.len > 0))
		return refuse_absent(s, found);
	begin_once(l);
	return end_block(s, 0);
}

static int
send_overview(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	const struct listing *l = context;
	const struct slice line = slice_head(fields, fields.len - 1);
	struct slice last = line;

	begin_once(l);
	begin_line(l, number, false);
	if (reads_all(l->s))
		return end_line(l->s, line, err);
	while (slice_has(last, '\t'))
		(void)slice_cut(&last, '\t');
	(void)slice_take(&last, "Xref: ");
	buf_add(&l->s->wire.output, slice_head(line, line.len - last.len));
	return end_line(l->s, visible_xref(l->s, last), err);
}

int
do_over(struct session *s, const struct request *r, struct error *err)
{
	struct listing l = {
		.s = s, .status = "224 Overview follows", .old = r->variant
	};

	return list(&l, r->v[0], send_overview, err);
}

/* It is empty if the article lacks the header.  May return FILE_ABSENT. */
static int
find_value(const struct listing *l, uint32_t number, struct slice fields,
    struct slice *value, struct error *err)
{
	struct session *s = l->s;
	int result;

	if (l->field < COUNT_OF(overview_fields) &&
	    (fields.len < NEVER_CUT || l->header.p[0] == ':')) {
		fields = slice_head(fields, fields.len - 1);
		for (size_t i = 0; i <= l->field + 1; i++)
			*value = slice_cut(&fields, '\t');
		if (slice_is_nocase(l->header, "Xref"))
			*value = slice_from(*value, strlen("Xref: "));
		return 0;
	}
	result = read_header(s, (struct link){ l->found.group, number }, err);
	s->line.len = 0;
	if (result == 0)
		header_unfold(&s->line,
		    header_find(buf_slice(&s->text), l->name));
	*value = buf_slice(&s->line);
	return result;
}

static int
send_header(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	const struct listing *l = context;
	struct slice value;
	int result;

	if (check_client(l->s, err) == -1)
		return -1;
	if ((result = find_value(l, number, fields, &value, err)) != 0)
		return result == -1 ? -1 : 0;
	if (slice_is_nocase(l->header, "Xref"))
		value = visible_xref(l->s, value);
	begin_once(l);
	if ((l->old && value.len == 0) ||
	    (l->pattern.len > 0 &&
		!wildmat_simple(l->pattern, slice_head(value, MOST_SEARCHED))))
		return 0;
	begin_line(l, number, l->old);
	buf_add_char(&l->s->wire.output, ' ');
	return end_line(l->s, value, err);
}

static int
list_header(struct session *s, const struct request *r, struct slice pattern,
    struct error *err)
{
	struct listing l = { .s = s,
		.status =
		    r->variant ? "221 Headers follow" : "225 Headers follow",
		.old = r->variant,
		.header = r->v[0],
		.pattern = pattern };

	memcpy(l.name, l.header.p, l.header.len);
	while (l.field < COUNT_OF(overview_fields) &&
	    !slice_is_nocase(l.header, overview_fields[l.field]))
		l.field++;
	if (l.field == COUNT_OF(overview_fields) && l.name[0] == ':')
		return reply(s, "503 No such item; see LIST HEADERS");
	return list(&l, r->v[1], send_header, err);
}

int
do_hdr(struct session *s, const struct request *r, struct error *err)
{
	return list_header(s, r, slice_of(""), err);
}

int
do_xpat(struct session *s, const struct request *r, struct error *err)
{
	return list_header(s, r, slice_trim(request_from(r, 2)), err);
}
