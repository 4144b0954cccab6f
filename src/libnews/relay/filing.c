/* filing.c - all that is written for an article that has been accepted. */
#include <time.h>

#include "news/format/date.h"
#include "news/format/overline.h"
#include "relaying.h"

/* The most IDs that one cancel is taken to name. */
#define MOST_TARGETS 32

/* The article being filed. */
struct filing {
	const struct article *article;
	struct slice id, from;
	struct link first; /* by which queues name it */
	uint64_t size;	   /* as stored */
};

static void
add_links(struct buf *b, const struct relay *r, char sep)
{
	for (size_t i = 0; i < r->place_count; i++) {
		if (i > 0)
			buf_add_char(b, ' ');
		link_format(b,
		    (struct link){
			r->places[i].group->name, r->places[i].number },
		    sep);
	}
}

static void
store(struct relay *r, struct filing *f)
{
	const struct article *a = f->article;
	const struct slice rest = slice_from(a->text, a->head.len);
	const struct slice site = slice_of(r->site->name);

	r->xref.len = r->head.len = r->overview.len = 0;
	buf_add(&r->xref, site);
	buf_add_char(&r->xref, ' ');
	add_links(&r->xref, r, ':');

	buf_add_string(&r->head, "Xref: ");
	buf_add(&r->head, buf_slice(&r->xref));
	buf_add_char(&r->head, '\n');
	article_relay_head(&r->head, a, site);

	f->size = r->head.len + rest.len;
	overline_format(&r->overview, a, f->size, buf_slice(&r->xref));
	commit_article(r->commit, r->places, r->place_count,
	    buf_slice(&r->head), rest, buf_slice(&r->overview));
}

static void
remember(struct relay *r, const struct filing *f)
{
	struct histline h = { .id = f->id,
		.arrival = time(NULL),
		.size = f->size,
		.note = slice_of(r->options.import ? NOTE_IMPORTED : "") };

	if (!date_parse_expires(f->article->value[HEADER_EXPIRES],
		f->article->date, &h.expires))
		h.expires = 0;
	else if (h.expires < 1)
		h.expires = 1;
	r->line.len = 0;
	add_links(&r->line, r, '/');
	h.links = buf_slice(&r->line);
	commit_remember(r->commit, &h);
}

static void
enqueue(struct relay *r, const struct filing *f, const char *queue,
    enum queue_form form)
{
	r->line.len = 0;
	queue_format(&r->line, form, f->first, f->size, f->id);
	commit_enqueue(r->commit, queue, buf_slice(&r->line));
}

static void
feed(struct relay *r, const struct filing *f)
{
	const struct feed *const *feeds = NULL;
	size_t count = r->options.import ?
	    0 :
	    router_route(r->router, f->article, r->moderated, &feeds);

	for (size_t i = 0; i < count; i++)
		enqueue(r, f, feeds[i]->queue, feeds[i]->form);
	r->line.len = 0;
	for (size_t i = 0; i < count; i++) {
		if (i > 0)
			buf_add_char(&r->line, ' ');
		buf_add(&r->line, feeds[i]->site);
	}
	log_add(&r->log, f->from, LOG_ACCEPTED, f->id, buf_slice(&r->line));
}

static void
log_declined(struct relay *r, const struct filing *f, const char *verb,
    struct slice what, const char *reason)
{
	r->line.len = 0;
	buf_printf(&r->line, "%s %.*s not obeyed: %s", verb,
	    SLICE_ARGS(slice_head(what, MSGID_MAX)), reason);
	log_add(&r->log, f->from, LOG_CONTROL, f->id, buf_slice(&r->line));
}

static void
request_cancels(struct relay *r, const struct filing *f, struct slice targets)
{
	size_t count = 0;

	do {
		const struct slice target = slice_word(&targets);
		const char *objection;

		r->line.len = 0;
		objection =
		    cancel_request(&r->line, r->site, f->article, target);
		if (objection == NULL)
			commit_enqueue(r->commit, QUEUE_CANCELS,
			    buf_slice(&r->line));
		else
			log_declined(r, f, "cancel", target, objection);
	} while (targets.len > 0 && ++count < MOST_TARGETS);
}

/* Nothing is acted on within a commit: it is queued, to be done afterwards. */
static void
note_control(struct relay *r, const struct filing *f)
{
	const struct slice *value = f->article->value;
	struct slice arguments = value[HEADER_CONTROL];
	const struct slice verb = slice_word(&arguments);

	if (slice_is_nocase(verb, "cancel"))
		request_cancels(r, f, arguments);
	else if (slice_is_nocase(verb, "newgroup") ||
	    slice_is_nocase(verb, "rmgroup") ||
	    slice_is_nocase(verb, "checkgroups"))
		enqueue(r, f, QUEUE_CONTROL, QUEUE_NAME_ID);
	else if (verb.len > 0)
		log_declined(r, f, "control message", verb,
		    "this kind is only relayed");
	else if (value[HEADER_SUPERSEDES].len > 0)
		request_cancels(r, f, value[HEADER_SUPERSEDES]);
	else if (slice_starts(value[HEADER_SUBJECT], "cmsg "))
		log_declined(r, f, "subject", value[HEADER_SUBJECT],
		    "only a Control header counts");
}

void
file_article(struct relay *r, const struct article *a, struct slice from)
{
	struct filing f = { .article = a,
		.id = a->value[HEADER_MESSAGE_ID],
		.from = from,
		.first = { r->places[0].group->name, r->places[0].number } };

	store(r, &f);
	remember(r, &f);
	feed(r, &f);
	if (!r->options.import)
		note_control(r, &f);
}
