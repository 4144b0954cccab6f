/*
 * peers.c - nntp.peers.  After the version, each line is
 * "send|pull name offered taken refused deferred last-success".
 */
#include "news/nntp/peers.h"

#include <inttypes.h>
#include <stdlib.h>

#include "news/site/lock.h"
#include "news/site/statefile.h"

#define PEERS_FILE "nntp.peers"
#define PEERS_LOCK "LOCKpeers"

static const struct state_format format = { "tidings-peers", 1, STATE_DERIVED,
	NULL };

const char *const peer_count_names[PEER_COUNTS] = {
	[PEER_OFFERED] = "offered",
	[PEER_TAKEN] = "taken",
	[PEER_REFUSED] = "refused",
	[PEER_DEFERRED] = "deferred",
};

/* Find a peer, or add it with no counts. */
static struct peer *
provide(struct peers *list, struct slice name, bool pulled)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->v[i].pulled == pulled &&
		    slice_is(name, list->v[i].name))
			return &list->v[i];
	list->v = mem_grow(list->v, list->count, &list->room, sizeof *list->v);
	list->v[list->count] =
	    (struct peer){ .name = arena_copy(&list->strings, name).p,
		    .pulled = pulled };
	return &list->v[list->count++];
}

/* A damaged line is dropped: statistics must not stop the news. */
static int
read_line(void *list, struct slice line, unsigned number, struct error *err)
{
	const struct slice way = slice_word(&line), name = slice_word(&line);
	uint64_t numbers[PEER_COUNTS + 1];
	struct peer *p;

	(void)number;
	(void)err;
	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		if (!slice_number(slice_word(&line), INT64_MAX, &numbers[i]))
			return 0;
	p = provide(list, name, slice_is(way, "pull"));
	memcpy(p->count, numbers, sizeof p->count);
	p->last_success = (int64_t)numbers[PEER_COUNTS];
	return 0;
}

int
peers_load(struct peers *list, const struct site *site, struct error *err)
{
	*list = (struct peers){ 0 };
	return state_each_line(&format, &site->ctl, PEERS_FILE, read_line, list,
		   err) == -1 ?
	    -1 :
	    0;
}

void
peers_free(struct peers *list)
{
	free(list->v);
	arena_free(&list->strings);
	*list = (struct peers){ 0 };
}

static int
save(const struct peers *list, const struct site *site, struct error *err)
{
	struct buf text = { 0 };
	int result;

	for (size_t i = 0; i < list->count; i++) {
		const struct peer *p = &list->v[i];

		buf_printf(&text, "%s %s", p->pulled ? "pull" : "send",
		    p->name);
		for (size_t k = 0; k < PEER_COUNTS; k++)
			buf_printf(&text, " %" PRIu64, p->count[k]);
		buf_printf(&text, " %" PRId64 "\n", p->last_success);
	}
	result = state_replace(&format, &site->ctl, PEERS_FILE, err, "\n%s",
	    buf_string(&text));
	buf_free(&text);
	return result;
}

int
peers_record(const struct site *site, const struct peer *run, struct error *err)
{
	struct peers list = { 0 };
	struct file lock = { 0 };
	int result = lock_take(&lock, &site->ctl, PEERS_LOCK, true, err);

	if (result == 0 && (result = peers_load(&list, site, err)) == 0) {
		struct peer *p =
		    provide(&list, slice_of(run->name), run->pulled);

		for (size_t k = 0; k < PEER_COUNTS; k++)
			p->count[k] += run->count[k];
		if (run->last_success != 0)
			p->last_success = run->last_success;
		result = save(&list, site, err);
	}
	lock_release(&lock);
	peers_free(&list);
	return result;
}

void
peer_describe(struct buf *b, const struct peer *p)
{
	for (size_t k = 0; k < PEER_COUNTS; k++)
		buf_printf(b, "%s%" PRIu64 " %s", k > 0 ? ", " : "",
		    p->count[k], peer_count_names[k]);
}
