/* print.c - an answer in words, in fields, or as the article itself. */
#include <inttypes.h>
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/base/progress.h"
#include "news/cli/program.h"
#include "news/format/date.h"
#include "news/groups/active.h"
#include "newshist.h"

static const char *
state_of(const struct query *q)
{
	const struct histline *h = &q->entry;

	if (!q->known && q->submitted)
		return "submitted";
	if (!q->known)
		return q->cancel_waits ? "cancel-waits" : "unknown";
	if (histline_has(h, LINK_LIVE))
		return "filed";
	if (is_cancelled(q))
		return "cancelled";
	if (slice_is(h->note, NOTE_REFUSED))
		return q->held ? "held" : "refused";
	/* C News gave no size to what it never filed, and once to nothing. */
	return h->links.len > 0 || h->size > 0 ? "expired" : "seen";
}

/* A dead link has lost its first byte.  Restore it, if just one group fits. */
static void
restore_initial(struct view *view, char *name, size_t len)
{
	struct error ignored; /* the question mark will do */
	const struct active *active = view_active(view, &ignored);
	unsigned fits = 0;
	char initial = '?';

	for (char c = '!'; active != NULL && c <= '~'; c++) {
		name[0] = c;
		if (active_find(active, (struct slice){ name, len }) != NULL) {
			initial = c;
			fits++;
		}
	}
	name[0] = (char)(fits == 1 ? initial : '?');
}

/* Set in->text to the links in a state, each after a space; are there any? */
static bool
list_links(struct inquiry *in, const struct query *q, enum link_state state)
{
	struct slice rest = q->entry.links;
	struct histlink l;

	in->text.len = 0;
	while (q->known && histline_next(&rest, &l)) {
		const size_t start = in->text.len + 1;

		if (l.state != state)
			continue;
		buf_add_char(&in->text, ' ');
		link_format(&in->text, l.link, '/');
		if (state != LINK_LIVE)
			restore_initial(in->view, in->text.p + start,
			    l.link.group.len);
	}
	return buf_string(&in->text)[0] != '\0';
}

static void
print_date(struct inquiry *in, const char *label, int64_t when)
{
	in->text.len = 0;
	date_format(&in->text, when);
	program_print("  %s %s", label, buf_string(&in->text));
}

static void
print_outcome(struct query *q)
{
	if (q->takers.len > 0)
		program_print("  sent to%s", buf_string(&q->takers));
	if (q->refusal.len > 0)
		program_print("  not sent: %s", q->refusal.p);
}

void
print_words(struct inquiry *in, struct query *q)
{
	const struct histline *h = &q->entry;
	const struct slice state = slice_of(state_of(q));
	const char *remark = "";

	if (!q->known) {
		program_print("%s: not in history%s", q->id.p,
		    q->cancel_waits ? "; a cancel waits for it" : "");
		if (q->submitted)
			program_print(
			    "  waits to go to a moderator by way of%s",
			    buf_string(&q->feeds));
		print_outcome(q);
		return;
	}
	if (slice_is(state, "refused"))
		remark = ", as not wanted here";
	else if (slice_is(state, "held"))
		remark = ", until the moderator decides";
	else if (slice_is(state, "seen"))
		remark = ", but not in the spool";
	program_print("%.*s: %s%s", SLICE_ARGS(h->id), state.p, remark);
	print_date(in,
	    slice_is(h->note, NOTE_IMPORTED) ? "imported" : "arrived",
	    h->arrival);
	if (h->expires != 0)
		print_date(in, "asks to expire", h->expires);
	if (h->size > 0)
		program_print("  %" PRIu64 " bytes", h->size);
	if (list_links(in, q, LINK_LIVE))
		program_print("  filed as%s", in->text.p);
	if (list_links(in, q, LINK_EXPIRED))
		program_print("  expired from%s", in->text.p);
	if (list_links(in, q, LINK_CANCELLED))
		program_print("  cancelled from%s", in->text.p);
	if (q->notice.len > 0)
		program_print("  by the NoCeM notice %s", q->notice.p);
	if (q->feeds.len > 0)
		program_print("  still queued for%s", buf_string(&q->feeds));
	print_outcome(q);
}

/* program_finish() notices a failure. */
static void
put(struct slice text)
{
	progress_clear();
	if (text.len > 0)
		(void)fwrite(text.p, 1, text.len, stdout);
}

static void
add_field(struct buf *line, struct slice field, char end)
{
	field = slice_trim(field);
	buf_add_printable(line, field.len > 0 ? field : slice_of("-"));
	buf_add_char(line, end);
}

void
print_terse(struct inquiry *in, struct query *q)
{
	struct buf line = { 0 };

	add_field(&line, q->known ? q->entry.id : q->id, '\t');
	add_field(&line, slice_of(state_of(q)), '\t');
	if (q->known)
		buf_printf(&line, "%" PRId64 "\t", q->entry.arrival);
	else
		buf_add_string(&line, "-\t");
	(void)list_links(in, q, LINK_LIVE);
	add_field(&line, buf_slice(&in->text), '\t');
	add_field(&line, buf_slice(&q->feeds), '\n');
	put(buf_slice(&line));
	buf_free(&line);
}

/* Of the control characters, only tabs and newlines reach a terminal. */
static void
put_safely(struct slice text)
{
	struct buf safe = { 0 };

	while (text.len > 0) {
		size_t n = 0;

		while (n < text.len && text.p[n] != '\t' && text.p[n] != '\n')
			n++;
		buf_add_printable(&safe, slice_head(text, n));
		buf_add(&safe, slice_head(slice_from(text, n), 1));
		text = slice_from(text, n + 1);
	}
	put(buf_slice(&safe));
	buf_free(&safe);
}

void
print_article(struct inquiry *in, struct query *q)
{
	struct error err;
	int result = FILE_ABSENT;

	if (q->known)
		result = view_read_any(in->view, q->entry.links, SIZE_MAX,
		    &in->text, &err);
	if (result == 0 && isatty(STDOUT_FILENO)) {
		put_safely(buf_slice(&in->text));
	} else if (result == 0) {
		put(buf_slice(&in->text));
	} else if (result == -1) {
		in->status = program_report(NULL, &err);
	} else {
		program_warn("%s has no text here: %s", q->id.p,
		    slice_is(slice_of(state_of(q)), "filed") ?
			"its file is missing; run newscheck" :
			state_of(q));
		if (in->status == EX_OK)
			in->status = EX_UNKNOWN;
	}
}
