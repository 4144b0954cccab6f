/* clients.c - totals from nntplog, for each of nntpd's readers and peers. */
#include <stdlib.h>
#include <string.h>

#include "news/base/stream.h"
#include "newsstat.h"

/* Strangers choose their addresses. */
#define MOST_CLIENTS 10000

void
client_totals_add(struct client_totals *to, const struct client_totals *from)
{
	to->connections += from->connections;
	for (size_t i = 0; i < NNTPLOG_COUNTS; i++)
		to->counts[i] += from->counts[i];
}

static struct client_totals *
totals_for(struct clients *all, const struct nntplog_entry *e)
{
	char address[ADDRESS_TEXT_SIZE];
	struct client_totals *c;
	struct buf *key = &all->key;

	address_format(e->address, address);
	key->len = 0;
	buf_add_char(key, e->peer.len > 0 ? 'p' : 'r');
	if (e->peer.len > 0 || e->user.len > 0)
		buf_add(key, e->peer.len > 0 ? e->peer : e->user);
	else
		buf_add_string(key, address);
	if ((c = table_get(&all->by_name, buf_slice(key))) != NULL)
		return c;
	if (all->count == MOST_CLIENTS)
		return &all->others;

	const struct slice copy = arena_copy(&all->arena, buf_slice(key));

	c = arena_alloc(&all->arena, sizeof *c);
	*c = (struct client_totals){ .name = copy.p + 1,
		.is_peer = e->peer.len > 0 };
	(void)table_add(&all->by_name, copy, c);
	all->v = mem_grow(all->v, all->count, &all->room,
	    sizeof(struct client_totals *));
	return all->v[all->count++] = c;
}

static int
read_line(void *context, struct slice line, struct error *err)
{
	struct client_totals one = { .connections = 1 };
	struct nntplog_entry e;

	(void)err;
	for (int i = 0; i < 3; i++)
		(void)slice_word(&line); /* the time */
	if (nntplog_parse(line, &e)) {
		memcpy(one.counts, e.counts, sizeof one.counts);
		client_totals_add(totals_for(context, &e), &one);
	}
	return 0;
}

static uint64_t
bytes_moved(const struct client_totals *c)
{
	return c->counts[NNTPLOG_BYTES_IN] + c->counts[NNTPLOG_BYTES_OUT];
}

static int
compare_clients(const void *a, const void *b)
{
	const struct client_totals *x = *(struct client_totals *const *)a;
	const struct client_totals *y = *(struct client_totals *const *)b;
	const int order = COMPARE(bytes_moved(y), bytes_moved(x));

	return order != 0 ? order : strcmp(x->name, y->name);
}

int
read_clients(struct clients *all, const struct site *site, struct error *err)
{
	/* Who has called is for the owner alone to see. */
	if (!site->ours)
		return 0;
	if (file_each_line(&site->ctl, LOG_NNTP ".1", read_line, all, err) ==
		-1 ||
	    file_each_line(&site->ctl, LOG_NNTP, read_line, all, err) == -1)
		return -1;
	mem_sort(all->v, all->count, sizeof(struct client_totals *),
	    compare_clients);
	return 0;
}

void
clients_free(struct clients *all)
{
	free(all->v);
	table_free(&all->by_name);
	arena_free(&all->arena);
	buf_free(&all->key);
}
