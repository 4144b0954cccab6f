/* silence.c - noticing that a neighbour no longer sends. */
#include "news/format/date.h"
#include "news/nntp/access.h"
#include "news/nntp/providers.h"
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

/* A leaf is often off line, and its groups may be quiet. */
static void
judge_outage(struct report *r, const struct provider *p, int64_t limit)
{
	struct error err;
	struct outage o;

	if (provider_outage(p, &r->site, &o, &err) == -1)
		complain(r, &err);
	if (o.since == 0)
		return;
	for (size_t i = 0; i < r->backlog_count; i++)
		r->backlogs[i].off_line |=
		    strcmp(r->backlogs[i].feed, p->name) == 0;
	if (limit == AGE_OFF ||
	    r->now - o.since < r->site.conf.offline_days.seconds)
		return;
	buf_printf(concern(r, CONCERN_SILENCE), "%s has been out of reach for ",
	    p->name);
	add_age(&r->attention, r->now - o.since);
	buf_add_char(&r->attention, '\n');
}

void
judge_silence(struct report *r, int64_t limit)
{
	struct providers providers;
	struct error err;

	if (providers_load(&providers, &r->site, &err) == -1)
		complain(r, &err);
	for (size_t i = 0; i < providers.count; i++)
		judge_outage(r, &providers.v[i], limit);
	for (size_t i = 0; limit != AGE_OFF && i < r->feeders.count; i++)
		judge_feeder(r, r->feeders.v[i], limit);
	for (size_t i = 0; limit != AGE_OFF && i < r->backlog_count; i++)
		if (providers_find(&providers, r->backlogs[i].feed) == NULL)
			judge_fed(r, r->backlogs[i].feed, limit);
	providers_free(&providers);
}
