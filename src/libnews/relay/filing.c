/* filing.c - all that is written for an article that has been accepted. */
#include "filing.h"

#include <time.h>

#include "news/feed/queue.h"
#include "news/format/notice.h"
#include "news/format/overline.h"
#include "news/format/path.h"

/* The most IDs that one cancel is taken to name. */
#define MOST_TARGETS 32

/* The article being filed. */
struct filing {
	struct commit *commit;
	const struct article *article;
	const struct judgement *judgement;
	int64_t arrival;
	struct slice id, from;
	bool has_copies; /* it is being restored, and is still in some groups */
	struct link first; /* by which queues name it */
	uint64_t size;	   /* as stored */
	size_t added;	   /* to that by our Xref and Path entry */
};

static void
add_link(struct buf *b, struct link link)
{
	link_format(b, link, ':');
	buf_add_char(b, ' ');
}

static struct link
link_of(const struct placing *p)
{
	return (struct link){ p->group->name, p->number };
}

/* Its new links, merged with any that a restored article still had. */
static void
add_links(struct buf *b, const struct judgement *j)
{
	const struct placing *p = j->places, *end = p + j->place_count;
	struct slice rest = j->former.entry.links;
	struct histlink l;

	while (rest.len > 0 && histline_next(&rest, &l)) {
		if (l.state != LINK_LIVE)
			continue;
		while (p < end &&
		    slice_compare(p->group->name, l.link.group) < 0)
			add_link(b, link_of(p++));
		add_link(b, l.link);
	}
	while (p < end)
		add_link(b, link_of(p++));
	b->len--;
}

/*
 * What goes in front of the Path.  A post of ours gets no alias: it is known
 * later, and spared, by having only one site there.
 */
static struct slice
path_entries(struct filer *w, const struct filing *f)
{
	const char *alias = w->site->conf.path_alias;
	struct slice rest = f->article->value[HEADER_PATH], site;
	bool wanted = alias[0] != '\0' && !w->import && path_next(&rest, &site);

	for (bool more = wanted; more; more = path_next(&rest, &site))
		wanted &= !slice_is_nocase(site, alias);
	if (!wanted)
		return slice_of(w->site->name);
	w->line.len = 0;
	buf_printf(&w->line, "%s!%s", w->site->name, alias);
	return buf_slice(&w->line);
}

static void
store(struct filer *w, struct filing *f)
{
	const struct article *a = f->article;
	const struct slice rest = slice_from(a->text, a->head.len);
	const struct slice site = path_entries(w, f);

	w->xref.len = w->head.len = w->overview.len = 0;
	buf_add_string(&w->xref, w->site->name);
	buf_add_char(&w->xref, ' ');
	add_links(&w->xref, f->judgement);

	if (w->exact) {
		buf_add(&w->head, a->head);
	} else {
		buf_add_string(&w->head, "Xref: ");
		buf_add(&w->head, buf_slice(&w->xref));
		buf_add_char(&w->head, '\n');
		f->added = w->head.len + site.len + 1;
		article_relay_head(&w->head, a,
		    f->judgement->own_copy ? slice_of("") : site);
	}

	f->size = w->head.len + rest.len;
	overline_format(&w->overview, a, f->size,
	    w->exact && a->value[HEADER_XREF].len > 0 ? a->value[HEADER_XREF] :
							buf_slice(&w->xref));
	commit_article(f->commit, f->judgement->places,
	    f->judgement->place_count,
	    (struct new_article){ .head = buf_slice(&w->head),
		.body = rest,
		.overview = buf_slice(&w->overview),
		.arrival = f->arrival,
		.moved = f->has_copies || w->exact });
}

/* What batcher -r cannot tell from the article. */
static struct slice
note_for(struct filer *w, const struct judgement *j)
{
	if (j->former.line.len > 0 &&
	    !slice_is(j->former.entry.note, NOTE_IMPORTED))
		return slice_of(NOTE_UNFED);
	if (w->import && !w->exact)
		return slice_of(NOTE_IMPORTED);
	if (j->only.len > 0) {
		w->line.len = 0;
		buf_printf(&w->line, NOTE_ONLY "%.*s",
		    SLICE_ARGS(buf_slice(&j->only)));
		return buf_slice(&w->line);
	}
	if (w->source != NULL && w->note.len == 0)
		buf_printf(&w->note, NOTE_PULLED "%s", w->source);
	return buf_slice(&w->note);
}

/* They are those of the Xref, but for a slash in place of each colon. */
static struct slice
links_for_history(struct filer *w)
{
	struct slice links = buf_slice(&w->xref);

	(void)slice_cut(&links, ' ');
	for (struct slice rest = links; rest.len > 0;) {
		const struct slice group = slice_cut(&rest, ':');

		w->xref.p[group.p + group.len - w->xref.p] = '/';
		(void)slice_cut(&rest, ' ');
	}
	return links;
}

static void
remember(struct filer *w, const struct filing *f)
{
	const struct index_hit *former = &f->judgement->former;
	struct histline h = { .id = f->id,
		.arrival = f->arrival,
		.expires = article_expires(f->article),
		.size = f->size,
		.note = note_for(w, f->judgement) };

	if (former->line.len > 0)
		commit_replace(f->commit, w->restore, former->offset);
	/* The copies in its several groups may differ now. */
	if (f->has_copies && former->entry.size != h.size)
		h.size = 0;
	h.links = links_for_history(w);
	commit_remember(f->commit, &h);
}

static void
format_for_queue(struct filer *w, const struct filing *f, enum queue_form form)
{
	w->line.len = 0;
	queue_format(&w->line, form, f->first, f->size, f->id);
}

static void
queue_control(struct filer *w, const struct filing *f)
{
	format_for_queue(w, f, QUEUE_NAME_ID);
	commit_enqueue(f->commit, QUEUE_CONTROL, buf_slice(&w->line));
}

static void
feed(struct filer *w, const struct filing *f)
{
	const struct feed *const *feeds = NULL;
	size_t count = 0;

	router_hold_to(w->router, buf_slice(&f->judgement->only));
	if (!w->import)
		count = router_route(w->router, f->article, f->size - f->added,
		    w->active, f->judgement->moderated, &feeds);
	/* Most feeds want the same line, so it is made once. */
	for (size_t i = 0; i < count; i++) {
		if (i == 0 || feeds[i]->form != feeds[i - 1]->form)
			format_for_queue(w, f, feeds[i]->form);
		commit_feed(f->commit, router_number(w->router, feeds[i]),
		    feeds[i]->queue, buf_slice(&w->line));
	}
	w->line.len = 0;
	for (size_t i = 0; i < count; i++) {
		if (i > 0)
			buf_add_char(&w->line, ' ');
		buf_add(&w->line, feeds[i]->site);
	}
	log_add(w->log, f->from, LOG_ACCEPTED, f->id, buf_slice(&w->line));
}

static void
log_declined(struct filer *w, const struct filing *f, const char *verb,
    struct slice what, const char *reason)
{
	w->line.len = 0;
	buf_printf(&w->line, "%s %.*s not obeyed: %s", verb,
	    SLICE_ARGS(slice_head(what, MSGID_MAX)), reason);
	log_add(w->log, f->from, LOG_CONTROL, f->id, buf_slice(&w->line));
}

static void
queue_cancels(struct filer *w, const struct filing *f, struct slice targets)
{
	size_t count = 0;

	do {
		const struct slice target = slice_word(&targets);
		const char *objection;

		w->line.len = 0;
		objection =
		    cancel_format(&w->line, w->site, f->article, target);
		if (objection == NULL)
			commit_enqueue(f->commit, QUEUE_CANCELS,
			    buf_slice(&w->line));
		else
			log_declined(w, f, "cancel", target, objection);
	} while (targets.len > 0 && ++count < MOST_TARGETS);
}

/* Nothing is acted on within a commit: it is queued, to be done afterwards. */
static void
note_control(struct filer *w, const struct filing *f)
{
	const struct slice *value = f->article->value;
	struct slice arguments = value[HEADER_CONTROL];
	const struct slice verb = slice_word(&arguments);

	if (article_is_notice(f->article))
		queue_control(w, f);
	if (slice_is_nocase(verb, "cancel"))
		queue_cancels(w, f, arguments);
	else if (slice_is_nocase(verb, "newgroup") ||
	    slice_is_nocase(verb, "rmgroup") ||
	    slice_is_nocase(verb, "checkgroups"))
		queue_control(w, f);
	else if (verb.len > 0)
		log_declined(w, f, "control message", verb,
		    "this kind is only relayed");
	else if (value[HEADER_SUPERSEDES].len > 0)
		queue_cancels(w, f, value[HEADER_SUPERSEDES]);
	else if (slice_starts(value[HEADER_SUBJECT], "cmsg "))
		log_declined(w, f, "subject", value[HEADER_SUBJECT],
		    "only a Control header counts");
}

void
file_article(struct filer *w, struct commit *commit, const struct article *a,
    const struct judgement *j, struct slice from)
{
	struct filing f = { .commit = commit,
		.article = a,
		.judgement = j,
		.arrival = time(NULL),
		.id = a->value[HEADER_MESSAGE_ID],
		.from = from,
		.has_copies = j->former.line.len > 0 &&
		    histline_has(&j->former.entry, LINK_LIVE),
		.first = link_of(&j->places[0]) };

	store(w, &f);
	remember(w, &f);
	feed(w, &f);
	if (!w->import)
		note_control(w, &f);
}

void
filer_free(struct filer *w)
{
	buf_free(&w->head);
	buf_free(&w->xref);
	buf_free(&w->overview);
	buf_free(&w->line);
	buf_free(&w->note);
}
