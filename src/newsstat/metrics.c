/*
 * metrics.c - the report in Prometheus's text format.
 *
 * What is counted from the log starts again at midnight, and not when the log
 * is rotated: Prometheus allows for a counter's going back to 0, but not for
 * its losing a part.  No sender can add a label's value; the admin's files and
 * our own reasons give them all.
 */
#include <inttypes.h>

#include "newsstat.h"

static const char *const concern_names[CONCERN_COUNT] = {
	[CONCERN_SERVER] = "server",
	[CONCERN_SILENCE] = "silence",
	[CONCERN_CERTIFICATE] = "certificate",
	[CONCERN_DAMAGE] = "damage",
	[CONCERN_ERRLOG] = "errlog",
	[CONCERN_BAD] = "bad",
	[CONCERN_INPUT] = "input",
	[CONCERN_HELD] = "held",
	[CONCERN_BACKLOG] = "backlog",
	[CONCERN_DISK] = "disk",
	[CONCERN_CLOCK] = "clock",
};

/* The events that befall an article, each ruling out the others. */
static const enum event outcomes[] = { EVENT_FILED, EVENT_DUPLICATE,
	EVENT_REFUSED };

#define OTHERS "(others)"

struct metrics {
	struct buf *out;
	const char *name;  /* of the family in hand */
	struct buf labels; /* of the next sample */
	struct table written;
	struct arena arena;
};

static void
family(struct metrics *m, const char *name, const char *help)
{
	m->name = name;
	table_free(&m->written);
	buf_printf(m->out, "# HELP tidings_%s %s\n# TYPE tidings_%s %s\n", name,
	    help, name,
	    slice_ends(slice_of(name), "_total") ? "counter" : "gauge");
}

static void
label(struct metrics *m, const char *name, const char *value)
{
	buf_printf(&m->labels, "%c%s=", m->labels.len > 0 ? ',' : '{', name);
	buf_add_json(&m->labels, slice_of(value));
}

/* Two names can be one when escaped, and a repeated series spoils a scrape. */
static void
sample(struct metrics *m, uint64_t value)
{
	struct slice labels;

	buf_add_string(&m->labels, m->labels.len > 0 ? "} " : " ");
	labels = arena_copy(&m->arena, buf_slice(&m->labels));
	m->labels.len = 0;
	if (table_get(&m->written, labels) != NULL)
		return;
	(void)table_add(&m->written, labels, m);
	buf_printf(m->out, "tidings_%s%s%" PRIu64 "\n", m->name, labels.p,
	    value);
}

static void
labelled(struct metrics *m, const char *name, const char *text, uint64_t value)
{
	label(m, name, text);
	sample(m, value);
}

/* What is shown under the neighbour's name is taken out of *rest. */
static void
add_neighbour(struct metrics *m, const struct day *today, const char *name,
    struct tally *shown, struct counts *rest)
{
	const struct row *row = tally_find(&today->neighbours, name);
	const struct counts c =
	    row != NULL ? row->counts : (struct counts){ 0 };

	if (tally_find(shown, name) != NULL)
		return;
	(void)tally_add(shown, slice_of(name), &c);
	for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
		label(m, "neighbour", name);
		labelled(m, "outcome", event_names[outcomes[i]],
		    c.of[outcomes[i]]);
		rest->of[outcomes[i]] -= c.of[outcomes[i]];
	}
}

static void
add_traffic(struct metrics *m, const struct report *r, const struct day *today)
{
	struct counts rest = today->counts;
	struct tally shown = { 0 };

	family(m, "articles_total",
	    "Articles received since local midnight, by neighbour and outcome.");
	for (size_t i = 0; i < r->feeders.count; i++)
		add_neighbour(m, today, r->feeders.v[i], &shown, &rest);
	for (size_t i = 0; i < r->backlog_count; i++)
		add_neighbour(m, today, r->backlogs[i].feed, &shown, &rest);
	for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
		label(m, "neighbour", OTHERS);
		labelled(m, "outcome", event_names[outcomes[i]],
		    rest.of[outcomes[i]]);
	}
	tally_free(&shown);

	family(m, "refusals_total",
	    "Articles refused since local midnight, duplicates aside.");
	for (size_t i = 0; i < today->reasons.count; i++)
		labelled(m, "reason", today->reasons.rows[i]->name,
		    today->reasons.rows[i]->counts.of[EVENT_REFUSED]);
	labelled(m, "reason", OTHERS, today->reasons.others.of[EVENT_REFUSED]);
	family(m, "damaged_inputs_total",
	    "Damaged batches received since local midnight.");
	sample(m, today->counts.of[EVENT_DAMAGED]);
}

static void
add_server(struct metrics *m, const struct report *r, const struct day *today)
{
	uint64_t connections[CLASS_COUNT] = { 0 };

	if (r->roster.listener != LISTENER_NONE) {
		family(m, "listener_up", "Whether nntpd is listening.");
		sample(m, r->roster.listener == LISTENER_UP);
	}
	family(m, "connections", "Connections to nntpd that are open now.");
	for (size_t i = 0; i < r->roster.count; i++)
		connections[r->roster.v[i].class]++;
	for (size_t i = 0; i < CLASS_COUNT; i++)
		labelled(m, "class", client_class_names[i], connections[i]);
	family(m, "readers_today",
	    "Different readers whose connections have ended since local midnight.");
	labelled(m, "login", "no", today->guests);
	labelled(m, "login", "yes", today->members);
	family(m, "articles_read_total",
	    "Articles read on connections that have ended since local midnight.");
	sample(m, today->articles_read);
}

static void
label_peer(struct metrics *m, const struct peer *p)
{
	label(m, "peer", p->name);
	label(m, "direction", p->pulled ? "pull" : "send");
}

static void
add_peers(struct metrics *m, const struct peers *peers)
{
	if (peers->count == 0)
		return;
	family(m, "peer_offers_total",
	    "Articles offered between us and a server that we call, by answer.");
	for (size_t i = 0; i < peers->count; i++)
		for (size_t k = PEER_TAKEN; k < PEER_COUNTS; k++) {
			label_peer(m, &peers->v[i]);
			labelled(m, "outcome", peer_count_names[k],
			    peers->v[i].count[k]);
		}
	family(m, "peer_last_success_timestamp_seconds",
	    "When a call to that server last succeeded; 0 for never.");
	for (size_t i = 0; i < peers->count; i++) {
		label_peer(m, &peers->v[i]);
		sample(m, (uint64_t)peers->v[i].last_success);
	}
}

enum measure {
	MEASURE_COUNT,
	MEASURE_BYTES,
	MEASURE_AGE,
	MEASURES
};

static void
add_pile(struct metrics *m, const char *key, const char *name,
    const struct pile *p, enum measure measure, int64_t now)
{
	const uint64_t values[MEASURES] = { p->count, p->bytes,
		p->count > 0 && now > p->oldest ? (uint64_t)(now - p->oldest) :
						  0 };

	if (!p->hidden)
		labelled(m, key, name, values[measure]);
}

static void
add_piles(struct metrics *m, const struct report *r)
{
	static const struct {
		const char *name, *help;
	} backlog[MEASURES] = {
		{ "backlog_articles", "Articles queued for a feed." },
		{ "backlog_bytes", "The size of the articles queued for a feed." },
		{ "backlog_age_seconds", "How long the oldest has been queued." },
	}, waiting[MEASURES] = {
		{ "waiting_files", "Input, posts, held articles and what was set aside." },
		{ "waiting_bytes", "The size of the files that wait." },
		{ "waiting_age_seconds", "How long the oldest file has waited." },
	};

	for (enum measure k = 0; k < MEASURES; k++) {
		family(m, backlog[k].name, backlog[k].help);
		for (size_t i = 0; i < r->backlog_count; i++)
			add_pile(m, "feed", r->backlogs[i].feed,
			    &r->backlogs[i].pile, k, r->now);
	}
	for (enum measure k = 0; k < MEASURES; k++) {
		family(m, waiting[k].name, waiting[k].help);
		add_pile(m, "kind", "input", &r->input, k, r->now);
		add_pile(m, "kind", "posts", &r->posts, k, r->now);
		add_pile(m, "kind", "held", &r->held, k, r->now);
		add_pile(m, "kind", "bad", &r->bad, k, r->now);
	}
}

static const struct day *
today_in(const struct daily *log, const struct report *r)
{
	static const struct day nothing;
	const struct day *day = daily_find(log, &r->dates[r->days - 1]);

	return day != NULL ? day : &nothing;
}

void
format_metrics(struct buf *b, const struct report *r)
{
	struct metrics m = { .out = b };

	family(&m, "attention",
	    "How many things newsstat -m reports, by kind.");
	for (size_t i = 0; i < CONCERN_COUNT; i++)
		labelled(&m, "kind", concern_names[i], r->concerns[i]);
	add_traffic(&m, r, today_in(&r->traffic.daily, r));
	if (r->site.ours)
		add_server(&m, r, today_in(&r->clients.daily, r));
	add_peers(&m, &r->peers);
	add_piles(&m, r);
	family(&m, "disk_used_bytes", "Room in use on the spool's disks.");
	sample(&m, r->space.used);
	family(&m, "disk_free_bytes", "Room left on the spool's disks.");
	sample(&m, r->space.free);
	buf_free(&m.labels);
	table_free(&m.written);
	arena_free(&m.arena);
}
