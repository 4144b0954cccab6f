/* lookup.c - seeking IDs in history, the queues and the waiting cancels. */
#include <stdlib.h>

#include "news/base/os.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/feed/queue.h"
#include "news/history/history.h"
#include "news/history/index.h"
#include "news/post/outbox.h"
#include "news/post/submissions.h"
#include "news/removal/cancel.h"
#include "news/removal/hide.h"
#include "news/rules/held.h"
#include "newshist.h"

/* IDs sought in one turn; then the microseconds left for whoever waits. */
#define ROUND 5000
#define BETWEEN_TURNS 1000

static struct query *
find_query(const struct inquiry *in, struct slice id)
{
	char folded[MSGID_MAX];

	return table_get(&in->by_id, msgid_fold(id, folded));
}

void
ask(struct inquiry *in, struct slice given)
{
	char folded[MSGID_MAX];
	struct query *q;

	in->text.len = 0;
	msgid_add_bracketed(&in->text, given);
	if ((q = find_query(in, buf_slice(&in->text))) == NULL) {
		q = arena_alloc(&in->arena, sizeof *q);
		*q = (struct query){ 0 };
		q->id = arena_copy(&in->arena, buf_slice(&in->text));
		(void)table_add(&in->by_id,
		    arena_copy(&in->arena, msgid_fold(q->id, folded)), q);
	}
	in->asked =
	    mem_grow(in->asked, in->count, &in->room, sizeof(struct query *));
	in->asked[in->count++] = q;
}

static struct slice
link_key(struct inquiry *in, struct link link)
{
	in->text.len = 0;
	link_format(&in->text, link, '/');
	return buf_slice(&in->text);
}

static bool
is_held(const struct site *site, struct slice id)
{
	char name[HELD_NAME_SIZE];
	struct stat st;

	held_name(name, id);
	return fstatat(site->arts.fd, name, &st, 0) == 0;
}

static void
answer(struct inquiry *in, struct query *q, struct slice line)
{
	struct histlink l;

	q->known = histline_parse(arena_copy(&in->arena, line), &q->entry);
	q->held = q->known && slice_is(q->entry.note, NOTE_REFUSED) &&
	    is_held(&in->site, q->id);
	for (struct slice rest = q->entry.links;
	     q->known && histline_next(&rest, &l);)
		if (l.state == LINK_LIVE)
			(void)table_add(&in->by_link,
			    arena_copy(&in->arena, link_key(in, l.link)), q);
}

/* In one turn, seek the IDs from *next on for which there is time. */
static int
seek_some(struct inquiry *in, struct index *x, size_t *next, struct error *err)
{
	struct turn *turn = turn_begin_filing(&in->site, err);
	int result = turn != NULL ? index_update(x, turn, err) : -1;

	for (size_t n = 0; n < ROUND && *next < in->count && result != -1;
	     n++) {
		struct query *q = in->asked[(*next)++];
		struct index_hit hit;

		if (!q->known &&
		    (result = index_find(x, turn, q->id, &hit, err)) == 1)
			answer(in, q, hit.line);
	}
	turn_end(turn);
	return result;
}

static int
seek_in_index(struct inquiry *in, struct error *err)
{
	struct index *x = index_new(&in->site);
	int result = 0;

	for (size_t next = 0; next < in->count && result != -1;) {
		if (next > 0)
			os_pause(BETWEEN_TURNS);
		result = seek_some(in, x, &next, err);
	}
	index_free(x);
	return result;
}

static int
look_at_history(void *context, struct slice line, uint64_t offset,
    struct error *err)
{
	struct inquiry *in = context;
	struct query *q =
	    find_query(in, slice_head(line, slice_find(line, '\t')));

	(void)err;
	progress_show("reading history", offset, in->length);
	if (q != NULL && !q->known)
		answer(in, q, line);
	return 0;
}

int
read_history(struct inquiry *in, struct error *err)
{
	if ((in->view = view_open(&in->site, STORE_ANY_ORDER, err)) == NULL ||
	    history_length(&in->site, &in->length, err) == -1)
		return -1;
	if (in->length == 0 || (in->site.ours && seek_in_index(in, err) != -1))
		return 0;
	/* The text is the truth, and reading it needs no lock and no space. */
	return view_history(in->view, 0, UINT64_MAX, look_at_history, in, err);
}

static void
note_feed(const struct inquiry *in, struct query *q)
{
	if (q != NULL && q->last_feed != in->feed) {
		buf_printf(&q->feeds, " %s", in->feed);
		q->last_feed = in->feed;
	}
}

static void
look_at_submission(void *context, const struct waiting_post *post)
{
	struct query *q = find_query(context, post->id);

	if (q != NULL)
		q->submitted = true;
	note_feed(context, q);
}

static int
look_at_post(void *context, const struct outgoing *post, struct error *err)
{
	struct inquiry *in = context;
	struct query *q = find_query(in, post->id);

	(void)err;
	if (q != NULL && post->provider != NULL)
		buf_printf(&q->takers, " %s", post->provider);
	else if (q != NULL)
		q->refusal = arena_copy(&in->arena, post->reason);
	return 0;
}

static int
look_at_queue(void *context, struct slice line, struct error *err)
{
	struct inquiry *in = context;
	const struct slice word = slice_word(&line);
	struct query *q = NULL;
	struct link_name n;
	struct link link;

	if (slice_starts(word, "<"))
		q = find_query(in, word);
	else if (link_name_parse(in->site.arts.path, word, &n, &link))
		q = table_get(&in->by_link, link_key(in, link));
	note_feed(in, q);
	return stop_check(err);
}

void
read_what_waits(struct inquiry *in)
{
	struct cancelwait *cancels = cancelwait_new(&in->site);
	struct queue_list queues;
	struct error err;
	int waits;

	if (queue_list(&in->site, &queues, &err) == -1)
		in->status = program_report(NULL, &err);
	for (size_t i = 0; i < queues.count && !stop_requested(); i++) {
		in->feed = arena_copy(&in->arena, slice_of(queues.v[i].feed)).p;
		if (queue_each(&in->site, queues.v[i].name, look_at_queue, in,
			&err) == -1 ||
		    submissions_each(&in->site, in->feed, look_at_submission,
			in, &err) == -1)
			in->status = program_report(NULL, &err);
	}
	if (outbox_each_sent(&in->site, look_at_post, in, &err) == -1 ||
	    outbox_each_refused(&in->site, look_at_post, in, &err) == -1)
		in->status = program_report(NULL, &err);
	waits = cancelwait_update(cancels, &err);
	for (size_t i = 0; i < in->count && waits != -1; i++) {
		waits = cancelwait_names(cancels, in->asked[i]->id, &err);
		in->asked[i]->cancel_waits = waits == 1;
	}
	if (waits == -1)
		in->status = program_report(NULL, &err);
	queue_list_free(&queues);
	cancelwait_free(cancels);
}

bool
is_cancelled(const struct query *q)
{
	return q->known && histline_is_cancelled(&q->entry);
}

static void
look_at_hidden(void *context, struct slice article, struct slice notice)
{
	struct inquiry *in = context;
	struct query *q = find_query(in, article);

	if (q != NULL && is_cancelled(q))
		q->notice = arena_copy(&in->arena, notice);
}

void
read_notices(struct inquiry *in)
{
	struct error err;
	bool wanted = false;

	for (size_t i = 0; i < in->count; i++)
		wanted |= is_cancelled(in->asked[i]);
	if (wanted && hidden_each(&in->site, look_at_hidden, in, &err) == -1)
		in->status = program_report(NULL, &err);
}

void
inquiry_free(struct inquiry *in)
{
	for (size_t i = 0; i < in->count; i++) {
		buf_free(&in->asked[i]->feeds);
		buf_free(&in->asked[i]->takers);
	}
	free(in->asked);
	table_free(&in->by_id);
	table_free(&in->by_link);
	arena_free(&in->arena);
	buf_free(&in->text);
	view_close(in->view);
	site_close(&in->site);
}
