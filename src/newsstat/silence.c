/* silence.c - noticing that a neighbour no longer sends. */
#include "news/format/date.h"
#include "news/nntp/access.h"
#include "newsstat.h"

/* When the logs last tell of a neighbour; 0 if they never do. */
static int64_t
last_heard(struct report *r, const char *name)
{
	const struct row *sent = tally_find(&r->traffic.neighbours, name);
	const struct client_totals *called =
	    clients_find_peer(&r->clients, name);
	int64_t last = 0, call;

	for (size_t i = 0; i < r->roster.count; i++)
		if (strcmp(r->roster.v[i].peer, name) == 0)
			return r->now;
	if (sent != NULL)
		last = calendar_time(&r->traffic.daily.calendar, sent->last);
	if (called != NULL &&
	    (call = calendar_time(&r->clients.daily.calendar, called->last)) >
		last)
		last = call;
	return last / 1000;
}

static void
judge_since(struct report *r, const char *name, int64_t since, int64_t limit,
    const char *hedge)
{
	struct buf *b;

	if (r->now - since < limit)
		return;
	b = concern(r, CONCERN_SILENCE);
	buf_printf(b, "nothing has come from %s for %s", name, hedge);
	add_age(b, r->now - since);
	buf_add_char(b, '\n');
}

/* A peer that may feed us is meant to, once it has had time to start. */
static void
judge_feeder(struct report *r, const char *name, int64_t limit)
{
	const int64_t last = last_heard(r, name);
	struct error err;
	struct stat st;

	if (last != 0)
		judge_since(r, name, last, limit, "");
	else if (dir_stat(&r->site.ctl, ACCESS_FILE, &st, &err) == -1)
		complain(r, &err);
	else if (r->now - st.st_mtime >= limit)
		judge_since(r, name, r->now - limit, limit, "at least ");
}

/* A site that we feed may be a leaf, which sends only now and then. */
static void
judge_fed(struct report *r, const char *name, int64_t limit)
{
	const struct row *sent = tally_find(&r->traffic.neighbours, name);
	unsigned days = 0;

	for (int i = 0; sent != NULL && i < WEEK; i++)
		days += sent->days >> i & 1;
	if (days >= WEEK - 1 && !is_feeder(r, name))
		judge_since(r, name, last_heard(r, name), limit, "");
}

void
judge_silence(struct report *r, int64_t limit)
{
	if (limit == AGE_OFF)
		return;
	for (size_t i = 0; i < r->feeders.count; i++)
		judge_feeder(r, r->feeders.v[i], limit);
	for (size_t i = 0; i < r->backlog_count; i++)
		judge_fed(r, r->backlogs[i].feed, limit);
}
