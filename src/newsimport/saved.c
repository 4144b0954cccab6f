/*
 * saved.c - mbox files, newsreaders' saves and plain articles.
 *
 * Nothing in these forms keeps a body from holding what looks like the start of
 * an article.  So each such place is judged by the evidence, and reported where
 * the evidence is not firm.
 */
#include "news/format/copy.h"
#include "news/format/mbox.h"
#include "splitter.h"

/* How far we look for the end that a header gives its body. */
#define MOST_BYTES_AHEAD MIB
#define MOST_LINES_AHEAD 5000
/* How far we look for a sign that the file's writer quoted nothing. */
#define SURVEY_SIZE (4 * MIB)
/* Signatures and footers were often added after the lines had been counted. */
#define UNCOUNTED_LINES 8

enum ruling {
	IS_TEXT,
	SEEMS_TEXT,
	SEEMS_NEW,
	IS_NEW
};

enum quoting {
	QUOTING_UNKNOWN,
	QUOTING_ASSUMED,
	QUOTING_NONE /* a body had a "From " line without ">" */
};

/* The article that is being read. */
struct message {
	struct opening opening;
	bool in_body, mid_line, after_blank;
	bool quoted;	    /* it has a ">From " line */
	bool measured;	    /* its end has been sought by its header's counts */
	uint64_t body_at;   /* offset */
	uint64_t lines;	    /* of the body so far */
	uint64_t in_header; /* a header in the body reaches to this offset */
	/* Where Content-Length and Lines put its end, if that fits the file. */
	uint64_t end_by_bytes, end_by_lines;
};

struct saved {
	struct splitter *sp;
	enum opener style; /* that of its first article */
	bool tight;	   /* plain articles have followed with no empty line */
	enum quoting quoting;
	struct message now;
	struct opening next;
};

static void
guess(const struct saved *f, enum note note, uint64_t line)
{
	f->sp->job->guess(f->sp->job->context, note, line);
}

static bool
is_in_style(const struct saved *f, const struct opening *o)
{
	return o->kind >= f->style || (o->reader && f->now.opening.reader);
}

/* Would the file go on properly, were the article to end `at' bytes on? */
static int
can_end_at(const struct saved *f, size_t at, struct error *err)
{
	struct stream *s = f->sp->stream;
	struct slice rest, line;
	struct opening next;

	if (stream_fill(s, at + 2 * OPENING_VIEW, err) == -1)
		return -1;
	if (stream_view(s).len < at)
		return 0;
	rest = slice_head(slice_from(stream_view(s), at), 2 * OPENING_VIEW);
	for (int i = 0; i < 2; i++) {
		line = slice_head(rest, slice_find(rest, '\n') + 1);
		if (is_empty_line(line))
			rest = slice_from(rest, line.len);
	}
	return rest.len == 0 ||
	    (opening_possible(rest, true) && opening_read(rest, true, &next) &&
		is_in_style(f, &next));
}

/* Set *at to the length of the next `count' lines, or SIZE_MAX. */
static int
measure_lines(struct stream *s, uint64_t count, size_t *at, struct error *err)
{
	struct slice ahead, rest;

	if (stream_fill(s, MOST_BYTES_AHEAD, err) == -1)
		return -1;
	rest = ahead = slice_head(stream_view(s), MOST_BYTES_AHEAD);
	for (; count > 0 && rest.len > 0; count--)
		(void)slice_cut(&rest, '\n');
	*at = count == 0 ? ahead.len - rest.len : SIZE_MAX;
	return 0;
}

/* Find out whether Content-Length or Lines puts the body's end further on. */
static int
measure(struct saved *f, struct error *err)
{
	struct message *m = &f->now;
	struct stream *s = f->sp->stream;
	const uint64_t bytes = m->opening.header.bytes;
	const uint64_t lines = m->opening.header.lines;
	const uint64_t so_far = s->offset - m->body_at;
	size_t at = SIZE_MAX;
	int fits = 0;

	m->measured = true;
	if (bytes > so_far && bytes - so_far <= MOST_BYTES_AHEAD &&
	    (fits = can_end_at(f, at = (size_t)(bytes - so_far), err)) == 1)
		m->end_by_bytes = s->offset + at;
	if (fits == 0 && lines > m->lines &&
	    lines - m->lines <= MOST_LINES_AHEAD) {
		if (measure_lines(s, lines - m->lines, &at, err) == -1)
			return -1;
		/* A count that is a little too high ends in the next header. */
		if (at != SIZE_MAX && at > f->next.len + f->next.header.len &&
		    (fits = can_end_at(f, at, err)) == 1)
			m->end_by_lines = s->offset + at;
	}
	return fits == -1 ? -1 : 0;
}

/* Does the header say that the body ends about here? */
static bool
end_is_due(const struct saved *f)
{
	const struct message *m = &f->now;
	const struct outline *h = &m->opening.header;
	const uint64_t so_far = f->sp->stream->offset - m->body_at;

	return m->in_body &&
	    ((h->lines <= m->lines && m->lines - h->lines <= UNCOUNTED_LINES) ||
		(h->bytes <= so_far && so_far - h->bytes <= strlen("\r\n")));
}

/* Does the text end as in "Here it is:" or "--- Forwarded message ---"? */
static bool
announces_quotation(struct slice text)
{
	struct slice line, word;

	text = slice_trim(slice_from(text, text.len > 80 ? text.len - 80 : 0));
	do
		line = slice_cut(&text, '\n');
	while (text.len > 0);
	if (slice_ends(line, ":"))
		return true;
	while ((word = slice_word(&line)).len > 0)
		if (slice_is_nocase(word, "forwarded"))
			return true;
	return false;
}

/* Rule on an opening that the header's counts do not put within the body. */
static enum ruling
weigh(const struct saved *f)
{
	const struct opening *now = &f->now.opening, *next = &f->next;
	const unsigned lacks = now->header.has & ~next->header.has;
	const bool due = end_is_due(f), mail = f->sp->job->mail;
	const bool wanted = outline_is_news(&next->header) ||
	    (mail && (next->header.has & HAS_ID));
	const bool unfinished =
	    now->header.lines != NO_COUNT && now->header.lines > f->now.lines;
	const bool announced =
	    !due && announces_quotation(buf_slice(&f->sp->found.text));

	if (next->header.len == 0)
		return SEEMS_TEXT;
	if (!is_in_style(f, next))
		return due && wanted ? SEEMS_NEW : SEEMS_TEXT;
	if (f->style == OPENER_HEADER && f->sp->job->single)
		return SEEMS_TEXT;
	if (now->kind == OPENER_HEADER && !outline_is_message(&now->header))
		return SEEMS_NEW;
	/* People who quote an article mostly leave its Path out. */
	if (next->kind == OPENER_HEADER ||
	    (next->kind != now->kind && !(next->reader && now->reader)))
		return (due && (wanted || next->dated)) ||
			(wanted && !announced && !(lacks & HAS_PATH)) ?
		    SEEMS_NEW :
		    SEEMS_TEXT;
	if (due || outline_is_news(&next->header) ||
	    !outline_is_news(&now->header))
		return announced ? SEEMS_NEW : IS_NEW;
	/* Mail after news: was it saved in the same folder, or is it quoted? */
	return !announced && !unfinished &&
		(wanted || (next->header.has & HAS_DELIVERY)) ?
	    SEEMS_NEW :
	    SEEMS_TEXT;
}

static int
rule(struct saved *f, enum ruling *ruling, struct error *err)
{
	struct message *m = &f->now;
	const struct opening *next = &f->next;
	const uint64_t offset = f->sp->stream->offset;

	*ruling = IS_TEXT;
	if (m->opening.exact) {
		if (next->kind >= OPENER_POSTMARK && !next->has_bom)
			*ruling = IS_NEW;
		return 0;
	}
	if (next->sure && m->opening.kind != OPENER_HEADER) {
		*ruling = IS_NEW;
		return 0;
	}
	if (next->patch && !m->opening.patch)
		return 0;
	if (m->in_body && !m->measured && measure(f, err) == -1)
		return -1;
	if (offset < m->end_by_bytes)
		return 0;
	*ruling = weigh(f);
	/* Lines is wrong too often for it to overrule the rest in silence. */
	if (offset < m->end_by_lines)
		*ruling = *ruling >= SEEMS_NEW ? SEEMS_TEXT : IS_TEXT;
	return 0;
}

/* Returns 1 if the next article opens here, 0 if not, or -1. */
static int
at_opening(struct saved *f, struct error *err)
{
	struct message *m = &f->now;
	struct stream *s = f->sp->stream;
	enum ruling ruling = IS_TEXT;

	if (stream_fill(s, 64, err) == -1)
		return -1;
	if (m->mid_line ||
	    !opening_possible(stream_view(s), m->after_blank && !f->tight))
		return 0;
	/* Each line of a header would raise the same question. */
	if ((!m->in_body || s->offset < m->in_header) &&
	    !slice_starts(stream_view(s), "From "))
		return 0;
	if (stream_fill(s, OPENING_VIEW, err) == -1)
		return -1;
	if (opening_read(stream_view(s), m->after_blank, &f->next) &&
	    rule(f, &ruling, err) == -1)
		return -1;
	if (ruling == SEEMS_TEXT || ruling == SEEMS_NEW)
		guess(f, ruling == SEEMS_NEW ? NOTE_SPLIT : NOTE_NOT_SPLIT,
		    f->sp->line);
	if (ruling >= SEEMS_NEW)
		return 1;
	m->in_header = s->offset + f->next.len + f->next.header.len;
	return 0;
}

static bool
has_word(struct slice text)
{
	for (size_t i = 0; i < text.len; i++)
		if (slice_made_of(slice_head(slice_from(text, i), 1), ""))
			return true;
	return false;
}

/*
 * Where a file was cut in mid-line and another joined to it, a whole news
 * header opens within a line.  If it does in the next, take what stands before
 * it, and return 1.  Else 0, or -1.
 */
static int
at_joint(struct saved *f, struct error *err)
{
	const unsigned whole = HAS_FROM | HAS_SUBJECT | HAS_DATE | HAS_ID;
	struct stream *s = f->sp->stream;
	struct slice line;
	size_t at;

	/* These are never split within a line, whatever a body holds. */
	if (f->now.opening.exact ||
	    (f->style == OPENER_HEADER && f->sp->job->single))
		return 0;
	if (stream_fill_line(s, 0, OPENING_VIEW, err) == -1)
		return -1;
	line = slice_head(stream_view(s), OPENING_VIEW);
	line = slice_head(line, slice_find(line, '\n'));
	at = slice_search(line,
	    f->style >= OPENER_POSTMARK ? "From " : "Path: ");
	/* Neither a quoted line, nor a field such as Return-Path, is a joint.
	 */
	if (at == line.len || line.p[at - (at > 0)] == '-' ||
	    !has_word(slice_head(line, at)))
		return 0;
	if (stream_fill(s, at + OPENING_VIEW, err) == -1)
		return -1;
	if (!opening_read(slice_from(stream_view(s), at), true, &f->next) ||
	    (f->next.header.has & whole) != whole || !is_in_style(f, &f->next))
		return 0;
	if (f->now.in_body && !f->now.measured && measure(f, err) == -1)
		return -1;
	if (s->offset < f->now.end_by_bytes || s->offset < f->now.end_by_lines)
		return 0;
	splitter_add(f->sp, slice_head(stream_view(s), at));
	splitter_skip(f->sp, at);
	splitter_cut_short(f->sp);
	return 1;
}

static void
notice_line(struct saved *f, struct slice line)
{
	struct message *m = &f->now;

	m->after_blank = !m->mid_line && is_empty_line(line);
	if (!m->mid_line) {
		m->lines += m->in_body;
		m->quoted |= mbox_is_quoted(line);
	}
	if (m->in_body && !m->mid_line && slice_starts(line, "From ") &&
	    m->opening.kind == OPENER_POSTMARK) {
		if (f->quoting == QUOTING_ASSUMED)
			guess(f, NOTE_NOT_QUOTED,
			    f->sp->line - slice_ends(line, "\n"));
		f->quoting = QUOTING_NONE;
	}
	if (m->after_blank && !m->in_body) {
		m->in_body = true;
		m->body_at = f->sp->stream->offset;
	}
	m->mid_line = line.p[line.len - 1] != '\n';
}

/*
 * Read the article that f->next opens.  Returns 1 if another follows, 0 or -1.
 */
static int
read_message(struct saved *f, struct error *err)
{
	struct slice line;
	int result;

	f->now = (struct message){ .opening = f->next };
	splitter_begin(f->sp, &f->now.opening);
	while ((result = at_opening(f, err)) == 0 &&
	    (result = at_joint(f, err)) == 0 &&
	    (result = splitter_line(f->sp, &line, err)) == 1) {
		/* DOS marked the end of a file so. */
		if (slice_is(line, "\032") &&
		    slice_ends(buf_slice(&f->sp->found.text), "\r\n"))
			continue;
		notice_line(f, line);
		splitter_add(f->sp, line);
	}
	return result;
}

static void
ignore_guess(void *context, enum note note, uint64_t line)
{
	(void)context;
	(void)note;
	(void)line;
}

/* Settle the file's quoting by a dry run over what comes next. */
static int
survey(struct saved *f, struct error *err)
{
	struct split_job job = *f->sp->job;
	struct stream ahead;
	struct splitter sp = { .stream = &ahead, .job = &job };
	struct saved dry = { .sp = &sp, .style = f->style, .next = f->next };
	int more = 1;

	if (stream_fill(f->sp->stream, SURVEY_SIZE, err) == -1)
		return -1;
	/* A copy that has ended never reads, nor moves what it shares. */
	ahead = *f->sp->stream;
	ahead.ended = true;
	job.guess = ignore_guess;
	f->quoting = QUOTING_ASSUMED;
	if (stream_view(&ahead).len >= SURVEY_SIZE)
		ahead.data.len = ahead.used + SURVEY_SIZE;
	while (more == 1 && dry.quoting != QUOTING_NONE)
		more = read_message(&dry, err);
	/* Where the copy is cut off, a true opening may look like text. */
	if (dry.quoting == QUOTING_NONE &&
	    (more == 1 || stream_view(f->sp->stream).len < SURVEY_SIZE))
		f->quoting = QUOTING_NONE;
	buf_free(&sp.found.text);
	return more == -1 ? -1 : 0;
}

/* Take off the ">" that the file's writer put on, and no other. */
static int
unquote(struct saved *f, bool more, struct error *err)
{
	const struct message *m = &f->now;
	struct found *found = &f->sp->found;
	const uint64_t head = m->body_at - found->offset - m->opening.len;

	if (!m->opening.exact) {
		/* If Content-Length is right, nothing was added after it. */
		if (m->opening.kind != OPENER_POSTMARK ||
		    m->opening.header.bytes == found->text.len - head)
			return 0;
		if (f->quoting == QUOTING_UNKNOWN && more &&
		    survey(f, err) == -1)
			return -1;
		if (f->quoting == QUOTING_NONE)
			return 0;
		found->notes |= NOTE_BIT(NOTE_QUOTED_FROM);
	}
	mbox_unquote(&found->text);
	return 0;
}

/* An mbox ends each message with an empty line; the other forms need not. */
static void
check_end(const struct saved *f, bool more)
{
	const struct message *m = &f->now;
	const struct slice text = buf_slice(&f->sp->found.text);

	if (m->opening.kind < OPENER_POSTMARK) {
		if (copy_is_cut_short(text))
			splitter_cut_short(f->sp);
	} else if (m->mid_line || (!m->after_blank && copy_lacks_text(text))) {
		splitter_cut_short(f->sp);
	} else if (!m->after_blank && !more && !end_is_due(f)) {
		guess(f, NOTE_UNCLOSED, f->sp->found.line);
	}
}

int
split_saved(struct splitter *sp, const struct opening *first, struct error *err)
{
	struct saved f = { .sp = sp, .style = first->kind, .next = *first };
	struct found *found = &sp->found;
	const uint64_t start = sp->stream->offset;
	bool alone = first->kind == OPENER_HEADER;
	int more;

	do {
		if ((more = read_message(&f, err)) == -1)
			return -1;
		check_end(&f, more);
		found->alone = alone && !more;
		alone = false;
		/* That was only a title that looked like a field. */
		if (more && f.style == OPENER_HEADER &&
		    found->offset == start &&
		    !outline_is_message(&first->header))
			f.style = f.next.kind;
		f.tight |=
		    more && f.style == OPENER_HEADER && !f.now.after_blank;
		if (!found->alone &&
		    !(f.tight && f.now.opening.kind == OPENER_HEADER))
			splitter_trim(sp);
		if (f.now.opening.noeol &&
		    slice_ends(buf_slice(&found->text), "\n"))
			found->text.len--;
		if ((f.now.quoted && unquote(&f, more, err) == -1) ||
		    splitter_visit(sp, err) == -1)
			return -1;
	} while (more);
	return 0;
}
