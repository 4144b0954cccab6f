/* json.c - the report as JSON.  newsstat(1) lists its members. */

#include "newsstat.h"

/* Raised when a member goes or changes its meaning, but not when one comes. */
#define FORMAT_VERSION 1

const char *const event_names[EVENT_COUNT] = {
	[EVENT_FILED] = "filed",
	[EVENT_JUNKED] = "junked",
	[EVENT_DUPLICATE] = "duplicate",
	[EVENT_REFUSED] = "refused",
	[EVENT_DAMAGED] = "damaged",
};

/* Start a member, or with a NULL name an element of an array. */
static void
begin(struct buf *b, const char *name)
{
	if (!slice_ends(buf_slice(b), "{") && !slice_ends(buf_slice(b), "["))
		buf_add_char(b, ',');
	if (name != NULL)
		buf_printf(b, "\"%s\":", name);
}

/* A member or an element whose value is, or starts with, this text. */
static void
add_raw(struct buf *b, const char *name, const char *text)
{
	begin(b, name);
	buf_add_string(b, text);
}

static void
add_number(struct buf *b, const char *name, uint64_t n)
{
	begin(b, name);
	buf_add_number(b, n);
}

static void
add_text(struct buf *b, const char *name, struct slice text)
{
	begin(b, name);
	buf_add_json(b, text);
}

static void
add_text_or_null(struct buf *b, const char *name, const char *text)
{
	if (text[0] != '\0')
		add_text(b, name, slice_of(text));
	else
		add_raw(b, name, "null");
}

/* Start an object in an array, with its name as the first member. */
static void
begin_named(struct buf *b, const char *key, const char *name)
{
	add_raw(b, NULL, "{");
	add_text(b, key, slice_of(name));
}

static void
end_with_counts(struct buf *b, const struct counts *c)
{
	for (size_t i = 0; i < EVENT_COUNT; i++)
		add_number(b, event_names[i], c->of[i]);
	buf_add_char(b, '}');
}

static void
end_with_articles(struct buf *b, uint64_t n)
{
	add_number(b, "articles", n);
	buf_add_char(b, '}');
}

static void
add_seconds(struct buf *b, const char *name, bool known, int64_t seconds)
{
	if (known)
		add_number(b, name, seconds > 0 ? (uint64_t)seconds : 0);
	else
		add_raw(b, name, "null");
}

static void
end_with_pile(struct buf *b, const struct pile *p, int64_t now)
{
	add_raw(b, "readable", p->hidden ? "false" : "true");
	add_number(b, "count", p->count);
	add_number(b, "bytes", p->bytes);
	add_seconds(b, "oldest_age", p->count > 0, now - p->oldest);
	add_seconds(b, "newest_age", p->count > 0, now - p->newest);
	add_raw(b, "attention", p->needs_attention ? "true" : "false");
	buf_add_char(b, '}');
}

static void
add_tallies(struct buf *b, const struct traffic *t)
{
	add_raw(b, "neighbours", "[");
	for (size_t i = 0; i < t->neighbours.count; i++) {
		begin_named(b, "name", t->neighbours.rows[i]->name);
		end_with_counts(b, &t->neighbours.rows[i]->counts);
	}
	buf_add_char(b, ']');
	add_raw(b, "other_neighbours", "{");
	end_with_counts(b, &t->neighbours.others);
	add_raw(b, "refusals", "[");
	for (size_t i = 0; i < t->reasons.count; i++) {
		begin_named(b, "reason", t->reasons.rows[i]->name);
		end_with_articles(b,
		    counts_declined(&t->reasons.rows[i]->counts));
	}
	buf_add_char(b, ']');
	add_number(b, "other_refusals", counts_declined(&t->reasons.others));
}

static void
add_traffic(struct buf *b, const struct report *r)
{
	const struct traffic *t = &r->traffic;

	add_raw(b, "log", "{");
	add_text_or_null(b, "since", t->daily.calendar.since);
	add_number(b, "unreadable_lines", t->daily.calendar.unreadable);
	end_with_counts(b, &t->all);
	add_tallies(b, t);
	add_raw(b, "days", "[");
	for (const struct tm *tm = r->dates; tm < r->dates + r->days; tm++) {
		const struct day *d = daily_find(&t->daily, tm);

		if (d == NULL)
			continue;
		add_raw(b, NULL, "{");
		buf_printf(b, "\"date\":\"%04d-%02d-%02d\"", tm->tm_year + 1900,
		    tm->tm_mon + 1, tm->tm_mday);
		end_with_counts(b, &d->counts);
	}
	buf_add_char(b, ']');
}

static void
add_peers(struct buf *b, const struct peers *peers)
{
	add_raw(b, "peers", "[");
	for (size_t i = 0; i < peers->count; i++) {
		const struct peer *p = &peers->v[i];

		begin_named(b, "name", p->name);
		add_text(b, "direction", slice_of(p->pulled ? "pull" : "send"));
		for (size_t k = 0; k < PEER_COUNTS; k++)
			add_number(b, peer_count_names[k], p->count[k]);
		add_seconds(b, "last_success", p->last_success != 0,
		    p->last_success);
		buf_add_char(b, '}');
	}
	buf_add_char(b, ']');
}

static void
end_with_totals(struct buf *b, const struct client_totals *c)
{
	add_number(b, "connections", c->connections);
	for (size_t i = 0; i < NNTPLOG_COUNTS; i++)
		add_number(b, nntplog_names[i], c->counts[i]);
	buf_add_char(b, '}');
}

static void
add_clients(struct buf *b, const struct clients *all)
{
	add_raw(b, "clients", "[");
	for (size_t i = 0; i < all->count; i++) {
		begin_named(b, "name", all->v[i]->name);
		add_raw(b, "peer", all->v[i]->is_peer ? "true" : "false");
		end_with_totals(b, all->v[i]);
	}
	buf_add_char(b, ']');
	add_raw(b, "other_clients", "{");
	end_with_totals(b, &all->others);
}

static void
add_server(struct buf *b, const struct report *r)
{
	static const char *const states[] = { [LISTENER_NONE] = "none",
		[LISTENER_UP] = "up",
		[LISTENER_DOWN] = "down" };
	char address[ADDRESS_TEXT_SIZE];

	add_text_or_null(b, "listener",
	    r->site.ours ? states[r->roster.listener] : "");
	add_raw(b, "connected", "[");
	for (size_t i = 0; i < r->roster.count; i++) {
		const struct roster_entry *e = &r->roster.v[i];

		address_format(e->address, address);
		begin_named(b, "address", address);
		add_text(b, "class", slice_of(client_class_names[e->class]));
		add_text_or_null(b, "user", e->user);
		add_text_or_null(b, "peer", e->peer);
		add_number(b, "pid", (uint64_t)e->pid);
		add_seconds(b, "since", true, e->since);
		buf_add_char(b, '}');
	}
	buf_add_char(b, ']');
}

static void
add_pile(struct buf *b, const char *name, const struct pile *p, int64_t now)
{
	add_raw(b, name, "{");
	end_with_pile(b, p, now);
}

static void
add_survey(struct buf *b, const struct report *r)
{
	add_raw(b, "feeds", "[");
	for (size_t i = 0; i < r->backlog_count; i++) {
		begin_named(b, "name", r->backlogs[i].feed);
		end_with_pile(b, &r->backlogs[i].pile, r->now);
	}
	buf_add_char(b, ']');
	add_raw(b, "groups", "[");
	for (size_t i = 0; i < r->largest_count; i++) {
		begin_named(b, "name", r->largest[i].name);
		end_with_articles(b, r->largest[i].articles);
	}
	buf_add_char(b, ']');
	add_pile(b, "input", &r->input, r->now);
	add_pile(b, "posts", &r->posts, r->now);
	add_pile(b, "held", &r->held, r->now);
	add_pile(b, "bad", &r->bad, r->now);
	add_pile(b, "errlog", &r->errlog, r->now);
	add_number(b, "disk_used", r->space.used);
	add_number(b, "disk_free", r->space.free);
	add_raw(b, "paused", r->paused ? "true" : "false");
	add_raw(b, "nearly_full", r->nearly_full ? "true" : "false");
}

void
format_json(struct buf *b, const struct report *r)
{
	buf_add_char(b, '{');
	add_number(b, "version", FORMAT_VERSION);
	add_text(b, "site", slice_of(r->site.name));
	add_seconds(b, "time", true, r->now);
	add_traffic(b, r);
	add_survey(b, r);
	add_peers(b, &r->peers);
	add_clients(b, &r->clients);
	add_server(b, r);
	add_raw(b, "attention", "[");
	for (struct slice rest = buf_slice(&r->attention); rest.len > 0;)
		add_text(b, NULL, slice_cut(&rest, '\n'));
	buf_add_string(b, "]}\n");
}
