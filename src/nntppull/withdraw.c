/* withdraw.c - removing what the primary has cancelled or taken down. */
#include <inttypes.h>
#include <time.h>

#include "news/base/child.h"
#include "news/format/date.h"
#include "news/nntp/syntax.h"
#include "news/removal/cancel.h"
#include "news/removal/hide.h"
#include "replica.h"

/* So many bytes of IDs are dealt with at once. */
#define ROUND_BYTES (4 * MIB)
/* What expire exits with if history lacks one of the IDs. */
#define UNKNOWN_ID 1
/* Our newest articles are those in so much of history's end. */
#define NEWEST_BYTES (16 * KIB)
/* Fewer than so many may all have been removed on purpose. */
#define LEAST_LOST 10

static void
add_cancel(struct buf *entries, struct slice id)
{
	buf_printf(entries, "%.*s all\n", SLICE_ARGS(id));
}

/* entries are as in a NoCeM notice. */
static int
cancel(struct replica *r, struct buf *entries, struct error *err)
{
	const struct notice n = { .entries = buf_slice(entries) };
	struct hidden_counts counts = { 0 };
	struct expire_lock *lock;
	int result;

	if (entries->len == 0)
		return 0;
	if ((lock = expire_lock_take(r->site, true, err)) == NULL)
		return -1;
	result =
	    hide_articles(lock, slice_of(""), &n, slice_of(""), &counts, err);
	r->withdrawn += counts.removed;
	entries->len = 0;
	return cancel_release(lock, result, err);
}

/* Only expire knows every place where a copy may be. */
static int
take_down(struct replica *r, struct buf *ids, struct error *err)
{
	struct file list = { 0 };
	int result = -1;

	if (ids->len == 0)
		return 0;
	if (file_scratch(&list, &r->site->ctl, true, err) == 0 &&
	    file_write(&list, buf_slice(ids), err) == 0 &&
	    file_seek(&list, 0, err) == 0)
		result =
		    child_run_ours((struct command){ .argv =
							 (const char *[]){
							     "expire", "-x",
							     "-", NULL },
				       .path = r->site->conf.path,
				       .in = &list,
				       .also_good = UNKNOWN_ID },
			err);
	r->withdrawn += slice_count(buf_slice(ids), '\n');
	ids->len = 0;
	file_drop(&list);
	return result;
}

int
withdraw_listed(struct replica *r, struct error *err)
{
	struct record_of_primary *p = &r->record;
	struct buf cancels = { 0 }, takedowns = { 0 };
	uint64_t key = p->key, offset = p->offset;
	struct slice line;
	int result = client_ask(&r->client, err, "XGONE %" PRIu64 " %" PRIu64,
	    key, offset);

	if (result != -1 && result != 291)
		result = client_unexpected(&r->client, "XGONE", err);
	while (result != -1 &&
	    (result = client_line(&r->client, UINT64_MAX, &line, err)) == 1) {
		const struct slice how = slice_word(&line);
		const struct slice word = slice_word(&line);

		if (slice_is(how, "cancel") && msgid_valid(word))
			add_cancel(&cancels, word);
		else if (slice_is(how, "takedown") && msgid_valid(word))
			buf_printf(&takedowns, "%.*s\n", SLICE_ARGS(word));
		else if (!slice_is(how, "next") ||
		    !slice_number(word, INT64_MAX, &key) ||
		    !slice_number(slice_word(&line), INT64_MAX, &offset))
			result = client_unexpected(&r->client, "XGONE", err);
		if (result != -1 && cancels.len > ROUND_BYTES)
			result = cancel(r, &cancels, err);
	}
	if (result == 0 && (result = take_down(r, &takedowns, err)) == 0 &&
	    (result = cancel(r, &cancels, err)) == 0) {
		p->key = key;
		p->offset = offset;
	}
	buf_free(&cancels);
	buf_free(&takedowns);
	return result;
}

/* Is it here, and too new for the primary to have expired it? */
static bool
is_unexpired(const struct replica *r, struct slice links)
{
	struct histlink l;

	while (histline_next(&links, &l)) {
		const struct followed *f = marks_find(r, l.link.group);

		if (l.state == LINK_LIVE && f != NULL &&
		    l.link.number >= f->low)
			return true;
	}
	return false;
}

static void
add_targets(struct id_list *targets, const struct article *a)
{
	struct slice rest = a->value[HEADER_CONTROL], id;

	if (!slice_is_nocase(slice_word(&rest), "cancel"))
		rest = a->value[HEADER_SUPERSEDES];
	if (nntp_msgid(id = slice_word(&rest)))
		(void)id_list_add(targets, id);
}

/* Add to gone those of the targets that the primary lacks. */
static int
find_gone(struct replica *r, const struct id_list *targets,
    struct id_list *gone, struct error *err)
{
	for (size_t i = 0; i < targets->count; i++)
		wire_printf(&r->client.wire, "STAT %.*s",
		    SLICE_ARGS(targets->v[i]));
	for (size_t i = 0; i < targets->count; i++) {
		const int code = client_reply(&r->client, err);

		if (code == 430)
			(void)id_list_add(gone, targets->v[i]);
		else if (code != 223 && code != 501)
			return code == -1 ?
			    -1 :
			    client_unexpected(&r->client, "STAT", err);
	}
	return 0;
}

/* Anyone can write a cancel, so it only tells us what to ask the primary. */
int
withdraw_cancelled(struct replica *r, struct error *err)
{
	struct id_list targets = { 0 }, gone = { 0 };
	struct buf cancels = { 0 };
	struct index_hit hit;
	int result;

	for (size_t i = 0; i < r->copy_count; i++)
		add_targets(&targets, &r->copies[i].article);
	result = find_gone(r, &targets, &gone, err);
	for (size_t i = 0; i < gone.count && result != -1; i++)
		if ((result = view_find(r->view, gone.v[i], &hit, err)) == 1 &&
		    is_unexpired(r, hit.entry.links))
			add_cancel(&cancels, gone.v[i]);
	for (size_t i = 0; i < r->copy_count && gone.count > 0; i++)
		if (id_list_has(&gone, r->copies[i].id))
			r->copies[i].article.text.len = 0;
	if (result != -1)
		result = cancel(r, &cancels, err);
	id_list_free(&targets);
	id_list_free(&gone);
	buf_free(&cancels);
	return result;
}

struct sample {
	const struct replica *r;
	struct id_list ids;
};

/* Mending a lost spool raises the low marks, but none expires news in a day. */
static int
add_to_sample(void *context, struct slice line, uint64_t offset,
    struct error *err)
{
	struct sample *s = context;
	struct histline h;

	(void)offset;
	(void)err;
	if (histline_parse(line, &h) && nntp_msgid(h.id) &&
	    histline_has(&h, LINK_LIVE) &&
	    (time(NULL) - h.arrival < DAY || is_unexpired(s->r, h.links)))
		(void)id_list_add(&s->ids, h.id);
	return 0;
}

int
withdraw_check_spool(struct replica *r, struct error *err)
{
	struct sample s = { .r = r };
	struct id_list gone = { 0 };
	uint64_t end;
	int result = r->record.id.len == 0 ?
	    0 :
	    client_ask(&r->client, err, "STAT %s", buf_string(&r->record.id));

	if (result != 430)
		return result == -1 ? -1 : 0;
	if (view_history_length(r->view, &end, err) == -1 ||
	    view_history(r->view, end > NEWEST_BYTES ? end - NEWEST_BYTES : 0,
		end, add_to_sample, &s, err) == -1)
		result = -1;
	else
		result = find_gone(r, &s.ids, &gone, err);
	if (result == 0 && gone.count == s.ids.count &&
	    gone.count >= LEAST_LOST) {
		error_set(err, ERROR_DATA,
		    "it has none of our %zu newest articles", gone.count);
		result = record_stop(r, err);
	}
	id_list_free(&s.ids);
	id_list_free(&gone);
	return result;
}
