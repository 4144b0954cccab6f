/* screen.c - the report as pairs of panels, within 80 columns. */
#include <inttypes.h>
#include <time.h>

#include "newsstat.h"

/* A panel is a buf of ASCII lines, none wider than its side of the screen. */
#define LEFT 38
#define RIGHT 38
#define GAP 3
#define NUMBER 7 /* with the space before it */
#define BAR 23
#define PEER_NAME 24
#define ADDRESS 39

/* Fill exactly `width' columns.  Other than ASCII, we cannot tell a width. */
static void
add_name(struct buf *b, const char *name, size_t width)
{
	const struct slice s = slice_of(name);

	for (size_t i = 0; i < width; i++)
		if (i >= s.len)
			buf_add_char(b, ' ');
		else if (i == width - 1 && s.len > width)
			buf_add_char(b, '>');
		else if (is_control(s.p[i]) || (unsigned char)s.p[i] > 0x7f)
			buf_add_char(b, '?');
		else
			buf_add_char(b, s.p[i]);
}

/* In NUMBER columns; from `limit' on, in thousands, millions and so on. */
static void
add_scaled(struct buf *b, uint64_t n, uint64_t limit)
{
	const char *unit = " kMGTPE";

	for (; n >= limit; limit = 10000, unit++)
		n /= 1000;
	if (*unit == ' ')
		buf_printf(b, "%*" PRIu64, NUMBER, n);
	else
		buf_printf(b, "%*" PRIu64 "%c", NUMBER - 1, n, *unit);
}

static void
add_count(struct buf *b, uint64_t n)
{
	add_scaled(b, n, 1000000);
}

static void
add_neighbour(struct buf *b, const char *name, const struct counts *c)
{
	add_name(b, name, LEFT - 3 * NUMBER);
	add_count(b, c->of[EVENT_FILED]);
	add_count(b, c->of[EVENT_DUPLICATE]);
	add_count(b, c->of[EVENT_REFUSED]);
	buf_add_char(b, '\n');
}

static void
add_counted(struct buf *b, const char *name, uint64_t n)
{
	add_name(b, name, RIGHT - NUMBER);
	add_count(b, n);
	buf_add_char(b, '\n');
}

static void
add_reason(struct buf *b, const char *name, const struct counts *c)
{
	add_counted(b, name, counts_declined(c));
}

/* If they do not all fit, the last row sums up the rest. */
static void
add_rows(struct buf *b, const struct tally *t, size_t rows,
    void (*add)(struct buf *b, const char *name, const struct counts *c))
{
	const size_t named = t->count <= rows ? t->count : rows - 1;
	struct counts rest = t->others;

	for (size_t i = 0; i < t->count; i++)
		if (i < named)
			add(b, t->rows[i]->name, &t->rows[i]->counts);
		else
			counts_add(&rest, &t->rows[i]->counts);
	if (named < t->count)
		add(b, "(all others)", &rest);
	if (t->count == 0)
		buf_add_string(b, "none\n");
}

/* The rest of a row: how many, their size, and an age. */
static void
add_pile(struct buf *b, const struct pile *p, int64_t age)
{
	struct buf text = { 0 };

	if (p->hidden) {
		buf_printf(b, "%*s\n", 3 * NUMBER, "(not readable)");
		return;
	}
	add_count(b, p->count);
	if (p->count > 0) {
		add_scaled(b, p->bytes, 10000);
		add_age(&text, age);
		buf_printf(b, "%*s%c", NUMBER, buf_string(&text),
		    p->needs_attention ? '!' : ' ');
	}
	buf_add_char(b, '\n');
	buf_free(&text);
}

static void
add_backlogs(struct buf *b, const struct report *r)
{
	const size_t named =
	    r->backlog_count <= r->rows ? r->backlog_count : r->rows - 1;
	struct pile rest = { 0 };

	buf_printf(b, "BACKLOG%*s\n", LEFT - 7, "queued  bytes oldest");
	for (size_t i = 0; i < r->backlog_count; i++) {
		const struct pile *p = &r->backlogs[i].pile;

		if (i < named) {
			add_name(b, r->backlogs[i].feed, LEFT - 3 * NUMBER);
			add_pile(b, p, r->now - p->oldest);
		} else if (i == named) {
			rest = *p;
		} else {
			rest.count += p->count;
			rest.bytes += p->bytes;
		}
	}
	if (named < r->backlog_count) {
		add_name(b, "(all others)", LEFT - 3 * NUMBER);
		add_pile(b, &rest, r->now - rest.oldest);
	}
	if (r->backlog_count == 0)
		buf_add_string(b, "no feeds\n");
}

static void
add_groups(struct buf *b, const struct report *r)
{
	buf_printf(b, "LARGEST GROUPS%*s\n", RIGHT - 14, "articles");
	for (size_t i = 0; i < r->largest_count; i++)
		add_counted(b, r->largest[i].name, r->largest[i].articles);
	if (r->largest_count == 0)
		buf_add_string(b, "none\n");
}

static void
add_days(struct buf *b, const struct report *r)
{
	const struct daily *log = &r->traffic.daily;
	const struct tm *const end = r->dates + r->days;
	const struct tm *first = r->dates;
	uint64_t most = 1;

	buf_add_string(b, "DAY      filed\n");
	while (first < end && daily_find(log, first) == NULL)
		first++;
	for (const struct tm *tm = first; tm < end; tm++)
		if (daily_find(log, tm)->counts.of[EVENT_FILED] > most)
			most = daily_find(log, tm)->counts.of[EVENT_FILED];
	for (const struct tm *tm = first; tm < end; tm++) {
		const uint64_t filed =
		    daily_find(log, tm)->counts.of[EVENT_FILED];
		char date[16];

		buf_add(b,
		    (struct slice){
			date, strftime(date, sizeof date, "%b %e ", tm) });
		add_count(b, filed);
		buf_add_char(b, ' ');
		/*
		 * Rounded up, so that a thin day does not pass for a dead one.
		 */
		for (uint64_t n = (filed * BAR + most - 1) / most; n > 0; n--)
			buf_add_char(b, '#');
		buf_add_char(b, '\n');
	}
	if (first == end)
		buf_add_string(b, "none\n");
}

static void
add_waiting(struct buf *b, const struct report *r)
{
	const size_t width = RIGHT - 3 * NUMBER;

	buf_printf(b, "WAITING%*s\n", RIGHT - 7, "files  bytes oldest");
	add_name(b, r->paused ? "input (paused)" : "input", width);
	add_pile(b, &r->input, r->now - r->input.oldest);
	add_name(b, "users' posts", width);
	add_pile(b, &r->posts, r->now - r->posts.oldest);
	if (r->held.count > 0) {
		add_name(b, "held articles", width);
		add_pile(b, &r->held, r->now - r->held.oldest);
	}
	buf_printf(b, "\nTROUBLE%*s\n", RIGHT - 7, "files  bytes newest");
	add_name(b, "in.coming/bad", width);
	add_pile(b, &r->bad, r->now - r->bad.newest);
	add_name(b, "errlog", width);
	add_pile(b, &r->errlog, r->now - r->errlog.newest);
	if (r->nearly_full)
		buf_add_string(b, "the spool is nearly full!\n");
	if (r->attention.len > 0)
		buf_add_string(b, "! needs attention; see newsstat -m\n");
}

/* Add two panels side by side, and empty them. */
static void
add_panels(struct buf *b, struct buf *left, struct buf *right)
{
	struct slice l = buf_slice(left), r = buf_slice(right);

	while (l.len > 0 || r.len > 0) {
		const struct slice first = slice_cut(&l, '\n');
		const struct slice second = slice_cut(&r, '\n');

		buf_printf(b, "%-*.*s%.*s", LEFT + GAP, SLICE_ARGS(first),
		    SLICE_ARGS(second));
		while (slice_ends(buf_slice(b), " "))
			b->len--;
		buf_add_char(b, '\n');
	}
	left->len = right->len = 0;
}

/* The tables from here on have the width of both panels. */
static void
add_peers(struct buf *b, const struct peers *peers)
{
	buf_printf(b, "\n%-*s%s\n", PEER_NAME + 5, "NNTP PEER",
	    "offered  taken  refused deferred  last success");
	for (size_t i = 0; i < peers->count; i++) {
		static const char *const gaps[PEER_COUNTS] = { " ", "", "  ",
			"  " };
		const struct peer *p = &peers->v[i];
		const time_t when = (time_t)p->last_success;
		char date[32] = "never";
		struct tm tm;

		add_name(b, p->name, PEER_NAME - 1);
		buf_add_string(b, p->pulled ? " pull" : " send");
		for (size_t k = 0; k < PEER_COUNTS; k++) {
			buf_add_string(b, gaps[k]);
			add_count(b, p->count[k]);
		}
		if (when != 0 && localtime_r(&when, &tm) != NULL)
			(void)strftime(date, sizeof date, "%Y-%m-%d %H:%M",
			    &tm);
		buf_printf(b, "  %s\n", date);
	}
}

static void
add_client(struct buf *b, const char *name, const char *kind,
    const struct client_totals *c)
{
	const uint64_t *n = c->counts;

	add_name(b, name, PEER_NAME);
	buf_printf(b, " %-6s", kind);
	add_count(b, c->connections);
	add_scaled(b, n[NNTPLOG_BYTES_IN] + n[NNTPLOG_BYTES_OUT], 10000);
	add_count(b, n[NNTPLOG_ARTICLES]);
	add_count(b, n[NNTPLOG_POSTS]);
	add_count(b, n[NNTPLOG_ACCEPTED]);
	buf_add_char(b, ' ');
	add_count(b, n[NNTPLOG_REFUSED] + n[NNTPLOG_REJECTED]);
	buf_add_char(b, '\n');
}

static void
add_clients(struct buf *b, const struct clients *all, size_t rows)
{
	const size_t named = all->count <= rows ? all->count : rows - 1;
	struct client_totals rest = all->others;

	buf_printf(b, "\n%-*s%s\n", PEER_NAME + 9, "NNTP CLIENT",
	    "calls  bytes   read posted  taken refused");
	for (size_t i = 0; i < all->count; i++)
		if (i < named)
			add_client(b, all->v[i]->name,
			    all->v[i]->is_peer ? "peer" : "reader", all->v[i]);
		else
			client_totals_add(&rest, all->v[i]);
	if (named < all->count)
		add_client(b, "(all others)", "", &rest);
}

static void
add_connected(struct buf *b, const struct report *r)
{
	const struct roster_list *all = &r->roster;
	const size_t named = all->count <= r->rows ? all->count : r->rows - 1;
	char address[ADDRESS_TEXT_SIZE];

	buf_printf(b, "\n%-*s %-7s %-*s for\n", PEER_NAME, "CONNECTED NOW",
	    "class", ADDRESS, "address");
	for (const struct roster_entry *e = all->v; e < all->v + named; e++) {
		const char *name = e->peer[0] != '\0' ? e->peer : e->user;

		add_name(b, name[0] != '\0' ? name : "-", PEER_NAME);
		address_format(e->address, address);
		buf_printf(b, " %-7s %-*s ", client_class_names[e->class],
		    ADDRESS, address);
		add_age(b, r->now - e->since);
		buf_add_char(b, '\n');
	}
	if (named < all->count)
		buf_printf(b, "(%zu others; -n shows more)\n",
		    all->count - named);
}

static void
add_title(struct buf *b, const struct report *r)
{
	const struct traffic *t = &r->traffic;
	const char *since = t->daily.calendar.since;
	struct buf line = { 0 };

	buf_printf(&line, "%.24s", r->site.name);
	if (since[0] == '\0')
		buf_add_string(&line, ": nothing is logged");
	else
		buf_printf(&line,
		    " since %s: %" PRIu64 " filed (%" PRIu64
		    " as junk), %" PRIu64 " refused",
		    since, t->all.of[EVENT_FILED], t->all.of[EVENT_JUNKED],
		    counts_declined(&t->all));
	buf_printf(b, "%.80s\n", buf_string(&line));
	buf_free(&line);
}

void
format_screen(struct buf *b, const struct report *r)
{
	struct buf left = { 0 }, right = { 0 };

	add_title(b, r);
	buf_printf(&left, "FROM%*s\n", LEFT - 4, "filed   dups  other");
	add_rows(&left, &r->traffic.neighbours, r->rows, add_neighbour);
	buf_printf(&right, "REFUSED%*s\n", RIGHT - 7, "articles");
	add_rows(&right, &r->traffic.reasons, r->rows, add_reason);
	add_panels(b, &left, &right);

	buf_add_char(b, '\n');
	add_backlogs(&left, r);
	add_groups(&right, r);
	add_panels(b, &left, &right);

	buf_add_char(b, '\n');
	add_days(&left, r);
	add_waiting(&right, r);
	add_panels(b, &left, &right);
	if (r->peers.count > 0)
		add_peers(b, &r->peers);
	if (r->clients.count > 0)
		add_clients(b, &r->clients, r->rows);
	if (r->roster.count > 0)
		add_connected(b, r);
	else if (r->roster.listener == LISTENER_UP)
		buf_add_string(b,
		    "\nnntpd is listening, and nobody is connected\n");
	buf_free(&left);
	buf_free(&right);
}
