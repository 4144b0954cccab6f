/* session.c - reading commands, checking them and handing them out. */
#include "session.h"

#include <errno.h>

#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/cli/program.h"

/* So much of an overlong line is read, to see whether an article follows it. */
#define LINE_READ (16 * KIB)
#define MOST_NONSENSE 100
/* An article's buffer is given back once it has grown past this. */
#define KEPT_ROOM (256 * KIB)
#define ANYONE RIGHT_COUNT
#define MANY NNTP_LINE_MAX

enum transit_role {
	TRANSIT_NONE,
	TRANSIT_SINGLE, /* it files an article, and is answered at once */
	TRANSIT_CHECK,	/* its reply may be held until a commit */
	TRANSIT_TAKE	/* the same, and an article follows it unasked */
};

/* CAPABILITIES lists them in this order. */
static const struct verb {
	const char *name, *synopsis;
	command_fn *run;
	size_t least, most; /* arguments */
	enum right needs;
	int variant;
	enum transit_role transit;
	const char *capability; /* listed for a client with that right ... */
	offer_fn *offered;	/* ... unless this says no */
} verbs[] = {
	{ "MODE", "READER|STREAM", do_mode, 1, 1, .needs = ANYONE,
	    .capability = "READER", .offered = offers_reader },
	{ "GROUP", "group", do_group, 1, 1, .needs = RIGHT_READ },
	{ "LISTGROUP", "[group [range]]", do_listgroup, 0, 2,
	    .needs = RIGHT_READ },
	{ "ARTICLE", "[<id>|number]", do_article, 0, 1, .needs = RIGHT_READ,
	    .variant = PART_ARTICLE },
	{ "HEAD", "[<id>|number]", do_article, 0, 1, .needs = RIGHT_READ,
	    .variant = PART_HEAD },
	{ "BODY", "[<id>|number]", do_article, 0, 1, .needs = RIGHT_READ,
	    .variant = PART_BODY },
	{ "STAT", "[<id>|number]", do_article, 0, 1, .needs = RIGHT_READ,
	    .variant = PART_STAT },
	{ "NEXT", "", do_next, 0, 0, .needs = RIGHT_READ },
	{ "LAST", "", do_last, 0, 0, .needs = RIGHT_READ },
	{ "HDR", "header [<id>|range]", do_hdr, 1, 2, .needs = RIGHT_READ,
	    .variant = false, .capability = "HDR" },
	{ "XHDR", "header [<id>|range]", do_hdr, 1, 2, .needs = RIGHT_READ,
	    .variant = true },
	{ "NEWGROUPS", "yyyymmdd hhmmss [GMT]", do_newgroups, 2, 3,
	    .needs = RIGHT_READ },
	{ "NEWNEWS", "wildmat yyyymmdd hhmmss [GMT]", do_newnews, 3, 4,
	    .needs = RIGHT_READ, .capability = "NEWNEWS",
	    .offered = offers_newnews },
	{ "OVER", "[<id>|range]", do_over, 0, 1, .needs = RIGHT_READ,
	    .variant = false, .capability = "OVER MSGID" },
	{ "XOVER", "[range]", do_over, 0, 1, .needs = RIGHT_READ,
	    .variant = true },
	{ "XPAT", "header <id>|range pattern", do_xpat, 3, MANY,
	    .needs = RIGHT_READ, .variant = true, .capability = "XPAT" },
	{ "LIST", "[keyword [wildmat]]", do_list, 0, 2, .needs = RIGHT_READ,
	    .capability = "LIST", .offered = offers_list },
	{ "XGTITLE", "[wildmat]", do_xgtitle, 0, 1, .needs = RIGHT_READ },
	{ "POST", "", do_post, 0, 0, .needs = RIGHT_POST,
	    .capability = "POST" },
	{ "XGROUPS", "[<id> date]", do_xgroups, 0, 2, .needs = RIGHT_READ },
	{ "XGONE", "key offset", do_xgone, 2, 2, .needs = RIGHT_READ },
	{ "XCOPY", "<id> group:number", do_xcopy, 2, 2, .needs = RIGHT_READ,
	    .variant = PART_ARTICLE },
	{ "XPOST", "address|- [person]", do_xpost, 1, 2, .needs = ANYONE },
	{ "IHAVE", "<id>", do_ihave, 1, 1, .needs = RIGHT_PEER,
	    .transit = TRANSIT_SINGLE, .capability = "IHAVE" },
	{ "CHECK", "<id>", do_check, 1, 1, .needs = RIGHT_PEER,
	    .transit = TRANSIT_CHECK, .capability = "STREAMING" },
	{ "TAKETHIS", "<id>", do_takethis, 1, 1, .needs = RIGHT_PEER,
	    .transit = TRANSIT_TAKE },
	{ "STARTTLS", "", do_starttls, 0, 0, .needs = ANYONE,
	    .capability = "STARTTLS", .offered = offers_tls },
	{ "AUTHINFO", "USER name|PASS password", do_authinfo, 1, MANY,
	    .needs = ANYONE, .capability = "AUTHINFO",
	    .offered = offers_login },
	{ "COMPRESS", "DEFLATE", do_compress, 1, 1, .needs = ANYONE,
	    .capability = "COMPRESS DEFLATE", .offered = offers_compress },
	{ "CAPABILITIES", "[keyword]", do_capabilities, 0, 1, .needs = ANYONE },
	{ "DATE", "", do_date, 0, 0, .needs = ANYONE },
	{ "HELP", "", do_help, 0, 0, .needs = ANYONE },
	{ "QUIT", "", do_quit, 0, 0, .needs = ANYONE },
};

static int
compare_names(const void *a, const void *b)
{
	return strcmp(((const struct verb *)a)->name,
	    ((const struct verb *)b)->name);
}

void
add_synopses(struct session *s)
{
	struct verb sorted[COUNT_OF(verbs)];

	mem_sort(memcpy(sorted, verbs, sizeof verbs), COUNT_OF(verbs),
	    sizeof *verbs, compare_names);
	for (const struct verb *v = sorted; v < sorted + COUNT_OF(verbs); v++)
		wire_printf(&s->wire, "  %s%s%s", v->name,
		    v->synopsis[0] != '\0' ? " " : "", v->synopsis);
}

static bool
has_right(const struct session *s, const struct verb *v)
{
	return v->needs == ANYONE || right_of(s, v->needs).len > 0;
}

/* A reader is also told of what it could use after a login. */
void
add_capabilities(struct session *s, struct buf *b)
{
	for (const struct verb *v = verbs; v < verbs + COUNT_OF(verbs); v++) {
		const size_t before = b->len;

		if (v->capability == NULL ||
		    !(v->needs == RIGHT_READ ?
			    has_or_could_have(s, RIGHT_READ) :
			    has_right(s, v)))
			continue;
		buf_add_string(b, v->capability);
		if (v->offered == NULL || v->offered(s, b))
			buf_add_char(b, '\n');
		else
			b->len = before;
	}
}

/* NULL if the command is unknown. */
static const struct verb *
parse(struct slice line, struct request *r)
{
	struct slice rest = line, word;
	const struct slice name = slice_word(&rest);

	*r = (struct request){ .line = line };
	for (; (word = slice_word(&rest)).len > 0; r->count++)
		if (r->count < MOST_ARGUMENTS)
			r->v[r->count] = word;
	for (const struct verb *v = verbs; v < verbs + COUNT_OF(verbs); v++)
		if (slice_is_nocase(name, v->name)) {
			r->variant = v->variant;
			return v;
		}
	return NULL;
}

static int
refuse_nonsense(struct session *s)
{
	if (++s->nonsense < MOST_NONSENSE)
		return reply(s, "500 Unknown command");
	s->end = "too many unknown commands";
	return reply(s, "400 Too many unknown commands");
}

/*
 * What the view has checked may serve all the articles that had been asked for
 * by then.  Any other command may itself remove one.
 */
static void
renew_view(struct session *s, const struct verb *v, uint64_t now)
{
	if (s->asked != s->wire.unpacked)
		view_new_requests(s->view);
	s->asked =
	    v->run == do_article || v->run == do_xcopy || v->run == do_group ?
	    s->wire.unpacked :
	    0;
	if (now - s->files_closed > IDLE_SECONDS * UINT64_C(1000)) {
		view_close_files(s->view);
		s->files_closed = now;
	}
}

static int
obey(struct session *s, struct slice line, struct error *err)
{
	struct request r;
	const struct verb *v = parse(line, &r);
	const bool legible = line.len <= NNTP_LINE_MAX && !slice_has(line, 0);
	const bool sound =
	    v != NULL && legible && r.count >= v->least && r.count <= v->most;
	const bool allowed = sound && has_right(s, v);
	uint64_t now;

	/* All other replies must wait their turn behind those that are held. */
	if (!(allowed &&
		(v->transit == TRANSIT_CHECK || v->transit == TRANSIT_TAKE)) &&
	    (transit_commit(s, err) == -1 ||
		(allowed && v->transit == TRANSIT_NONE &&
		    transit_finish(s, err) == -1)))
		return -1;
	if (v == NULL && line.len <= NNTP_LINE_MAX)
		return refuse_nonsense(s);
	s->nonsense = 0;
	now = os_millis();
	s->deadline = now + s->wire.timeout * UINT64_C(1000);
	if (allowed) {
		renew_view(s, v, now);
		return v->run(s, &r, err);
	}
	/* Its article comes unasked, and must not be taken for commands. */
	if (v != NULL && v->transit == TRANSIT_TAKE &&
	    receive_article(s, 0, err) == -1)
		return -1;
	if (v == NULL || !legible)
		return reply(s, "501 The line is too long, or has a NUL");
	if (!sound)
		return reply(s, "501 Usage: %s %s", v->name, v->synopsis);
	return deny(s, v->needs);
}

/* A server has many readers, mostly idle, and a view can hold megabytes. */
static int
shrink_if_idle(struct session *s, struct error *err)
{
	const int idle = s->wire.timeout > IDLE_SECONDS ?
	    is_silent(s, IDLE_SECONDS * 1000, err) :
	    0;

	if (idle == 1) {
		transit_rest(s);
		view_shrink(s->view);
		buf_free(&s->text);
		os_release_memory();
	}
	return idle == -1 ? -1 : 0;
}

static int
next_command(struct session *s, struct error *err)
{
	char copy[NNTP_LINE_MAX + 1];
	struct slice line;

	if (s->text.room > KEPT_ROOM)
		buf_free(&s->text);
	s->deadline = 0;
	if (check_client(s, err) == -1 || send_if_full(s, err) == -1 ||
	    transit_pause(s, err) == -1 || shrink_if_idle(s, err) == -1)
		return -1;
	switch (wire_line(&s->wire, LINE_READ, &line, err)) {
	case WIRE_OK:
		break;
	case WIRE_TOO_LONG:
		if (right_of(s, RIGHT_PEER).len == 0)
			return reply(s, "501 The line is too long");
		/* It may have been a TAKETHIS, so we have lost our place. */
		error_set(err, ERROR_DATA, "a line is far too long");
		/* FALLTHROUGH */
	case WIRE_ERROR:
		s->wire_failed = true;
		return -1;
	case WIRE_ENDED:
		s->end = "hung up";
		return 0;
	}
	login_refresh(s);
	/* Reading an article would overwrite the line. */
	line = slice_head(line, sizeof copy);
	line.p = memcpy(copy, line.p, line.len);
	return obey(s, line, err);
}

/* Tell the admin of our own trouble, and the client what it can use. */
static void
answer_failure(struct session *s, const struct error *err)
{
	const bool stopping = err->cause == EINTR && stop_requested();
	const bool streaming = s->transit.held.len > 0;

	if (!s->wire_failed && !stopping)
		(void)program_report(s->site, err);
	if (!s->wire_failed && !stopping && !streaming && !s->in_block &&
	    err->cause != SITE_OUTDATED) {
		(void)reply(s, "403 Local trouble; try again later");
		return;
	}
	s->end = err->text;
	/* A block that is cut short must not look whole. */
	if (s->in_block)
		return;
	if (stopping)
		(void)reply(s, "400 The server is stopping");
	else if (!s->wire_failed)
		(void)reply(s, "400 Local trouble; try again later");
	else if (err->kind == ERROR_DATA)
		(void)reply(s, "400 Closing: %s", err->text);
}

static bool
is_welcome(const struct session *s)
{
	for (enum right r = RIGHT_READ; r <= RIGHT_PEER; r++)
		if (right_of(s, r).len > 0 || login_helps(s, r, slice_of("")))
			return true;
	return false;
}

static void
begin(struct session *s, struct error *err)
{
	const bool tls_first = s->connection->tls_first;
	const int opened = login_open(s, err);

	/* Before the handshake, which a client can drag out. */
	if ((s->end = limits_admit(s)) != NULL) {
		if (!tls_first)
			(void)reply(s, "400 %s; try again later", s->end);
	} else if (tls_first && start_tls(s, err) == -1) {
		s->end = err->text;
	} else if (opened == -1 ||
	    (s->view = view_open(s->site, STORE_ANY_ORDER, err)) == NULL) {
		(void)program_report(s->site, err);
		(void)reply(s, "400 Local trouble; try again later");
		s->end = err->text;
	} else if (is_welcome(s)) {
		(void)greet(s);
	} else if (s->login.in_doubt) {
		(void)refuse_in_doubt(s);
	} else {
		(void)reply(s, "502 You may not use this server");
		s->end = "no access";
	}
}

static void
write_log(struct session *s, uint64_t began)
{
	struct nntplog_entry e = { .address = s->connection->address,
		.user = buf_slice(&s->login.user),
		.peer = right_of(s, RIGHT_PEER),
		.end = slice_of(s->end) };
	struct error err;

	s->counts[NNTPLOG_SECONDS] = (os_millis() - began) / 1000;
	s->counts[NNTPLOG_BYTES_IN] = s->wire.received;
	s->counts[NNTPLOG_BYTES_OUT] = s->wire.sent + wire_unsent(&s->wire);
	memcpy(e.counts, s->counts, sizeof e.counts);
	if (s->site->ours && nntplog_write(s->site, &e, &err) == -1)
		(void)program_report(s->site, &err);
}

/*
 * A client that has read our last word may call again at once, so its room is
 * given up first.  One that is slow to read must be counted again.
 */
static void
send_the_rest(struct session *s)
{
	struct error err;

	roster_leave(&s->roster);
	s->wire.timeout = 1;
	if (s->wire_failed || wire_flush(&s->wire, &err) == 0 ||
	    err.cause != ETIMEDOUT)
		return;
	if (limits_apply(s) == NULL)
		(void)wire_flush(&s->wire, &err);
	roster_leave(&s->roster);
}

void
session_run(struct site *site, struct connection *c)
{
	const char *unknown = proxy_identify(site, c);
	const uint64_t began = os_millis();
	struct session s = { .site = site, .connection = c, .probed = began };
	struct error err, ignored;

	if (wire_open(&s.wire, c->in, c->out, site->conf.nntp_timeout, &err) ==
	    -1) {
		(void)program_report(site, &err);
		return;
	}
	if ((s.end = unknown) == NULL)
		begin(&s, &err);
	else if (!c->tls_first)
		(void)reply(&s, "400 %s", unknown);
	while (s.end == NULL) {
		int result = next_command(&s, &err);

		/* One who only stopped sending still waits for its answers. */
		if (result != -1 && s.end != NULL)
			result = transit_commit(&s, &err);
		/* So does one whose last article was cut off. */
		if (result == -1 && s.wire_failed && err.kind == ERROR_DATA)
			(void)transit_commit(&s, &ignored);
		if (result == -1)
			answer_failure(&s, &err);
	}
	write_log(&s, began);
	send_the_rest(&s);
	wire_linger(&s.wire);
	wire_close(&s.wire);
	transit_close(&s.transit);
	view_close(s.view);
	login_close(&s.login);
	table_free(&s.told.by_name);
	arena_free(&s.told.arena);
	buf_free(&s.group);
	buf_free(&s.text);
	buf_free(&s.place);
	buf_free(&s.line);
	buf_free(&s.xref);
}
