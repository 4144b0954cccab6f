/* clients.c - totals from nntplog, for each of nntpd's readers and peers. */
#include <stdlib.h>
#include <string.h>

#include "newsstat.h"

/* Strangers choose their addresses. */
#define MOST_CLIENTS 10000
#define MOST_DAILY_READERS 200000

void
client_totals_add(struct client_totals *to, const struct client_totals *from)
{
	to->connections += from->connections;
	for (size_t i = 0; i < NNTPLOG_COUNTS; i++)
		to->counts[i] += from->counts[i];
}

/* A peer, a login and an address of one name are three clients. */
static struct slice
make_key(struct clients *all, const struct nntplog_entry *e)
{
	char address[ADDRESS_TEXT_SIZE];
	struct buf *key = &all->key;

	key->len = 0;
	if (e->peer.len > 0) {
		buf_printf(key, "p%.*s", SLICE_ARGS(e->peer));
	} else if (e->user.len > 0) {
		buf_printf(key, "u%.*s", SLICE_ARGS(e->user));
	} else {
		address_format(e->address, address);
		buf_printf(key, "a%s", address);
	}
	return buf_slice(key);
}

const struct client_totals *
clients_find_peer(struct clients *all, const char *name)
{
	return table_get(&all->by_name,
	    make_key(all, &(struct nntplog_entry){ .peer = slice_of(name) }));
}

static struct client_totals *
totals_for(struct clients *all, const struct nntplog_entry *e, struct slice key)
{
	struct client_totals *c = table_get(&all->by_name, key);

	if (c != NULL)
		return c;
	/* Strangers must not crowd out a peer, which would then seem silent. */
	if (all->count >= (e->peer.len > 0 ? 2 * MOST_CLIENTS : MOST_CLIENTS))
		return &all->others;

	const struct slice copy = arena_copy(&all->arena, key);

	c = arena_alloc(&all->arena, sizeof *c);
	*c = (struct client_totals){ .name = copy.p + 1,
		.is_peer = e->peer.len > 0 };
	(void)table_add(&all->by_name, copy, c);
	all->v = mem_grow(all->v, all->count, &all->room,
	    sizeof(struct client_totals *));
	return all->v[all->count++] = c;
}

/* A port scan, or a check that we are up, is no reader. */
static void
count_reader(struct clients *all, struct stamp when,
    const struct nntplog_entry *e, struct slice key)
{
	struct day *day = daily_enter(&all->daily, when);
	const uint64_t *n = e->counts;
	size_t known;

	day->articles_read += n[NNTPLOG_ARTICLES];
	if (n[NNTPLOG_GROUPS] == 0 && n[NNTPLOG_ARTICLES] == 0 &&
	    n[NNTPLOG_POSTS] == 0)
		return;
	if (when.place != all->readers_place)
		tally_free(&all->readers);
	all->readers_place = when.place;
	all->readers.most = MOST_DAILY_READERS;
	known = all->readers.count;
	(void)tally_add(&all->readers, key, &(struct counts){ 0 });
	*(e->user.len > 0 ? &day->members : &day->guests) +=
	    all->readers.count - known;
}

static bool
read_line(void *context, struct stamp when, struct slice text)
{
	struct clients *all = context;
	struct client_totals one = { .connections = 1 }, *totals;
	struct nntplog_entry e;
	struct slice key;

	if (!nntplog_parse(text, &e))
		return false;
	key = make_key(all, &e);
	memcpy(one.counts, e.counts, sizeof one.counts);
	totals = totals_for(all, &e, key);
	client_totals_add(totals, &one);
	totals->last = when;
	count_reader(all, when, &e, key);
	return true;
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
read_clients(struct report *r, struct error *err)
{
	struct clients *all = &r->clients;
	const struct log_reader reader = { &r->site, &all->daily.calendar,
		read_line, all };
	/* Who has called is for the owner alone to see. */
	const int result =
	    r->site.ours ? log_read_own(&reader, LOG_NNTP, r->since, err) : 0;

	mem_sort(all->v, all->count, sizeof(struct client_totals *),
	    compare_clients);
	return result;
}

void
clients_free(struct clients *all)
{
	free(all->v);
	table_free(&all->by_name);
	arena_free(&all->arena);
	buf_free(&all->key);
	tally_free(&all->readers);
}
