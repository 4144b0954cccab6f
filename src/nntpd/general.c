/* general.c - the commands that concern the connection itself. */
#include <time.h>

#include "config.h"
#include "session.h"

/* A stranger must not hold a process for long without saying a word. */
#define HANDSHAKE_SECONDS 60

bool
has_or_could_have(const struct session *s, enum right right)
{
	return right_of(s, right).len > 0 ||
	    login_helps(s, right, slice_of(""));
}

/* Programs that only post send MODE READER too. */
static bool
is_reader(const struct session *s)
{
	return has_or_could_have(s, RIGHT_READ) ||
	    has_or_could_have(s, RIGHT_POST);
}

/* Clients that were once told 201 never ask again, so a login counts. */
int
greet(struct session *s)
{
	const bool posting = has_or_could_have(s, RIGHT_POST);

	return reply(s, "%d %s Tidings ready, %s", posting ? 200 : 201,
	    s->site->name, posting ? "posting allowed" : "no posting");
}

/* RFC 4642 and RFC 8054 fix the order: TLS, then login, then compression. */
static bool
is_too_late_for_tls(const struct session *s)
{
	return s->wire.tls != NULL || s->login.user.len > 0 ||
	    s->wire.deflation != NULL;
}

bool
offers_reader(struct session *s, struct buf *line)
{
	(void)line;
	return is_reader(s);
}

bool
offers_newnews(struct session *s, struct buf *line)
{
	(void)line;
	return may_use_newnews(s);
}

bool
offers_tls(struct session *s, struct buf *line)
{
	(void)line;
	return s->connection->tls != NULL && !is_too_late_for_tls(s);
}

bool
offers_login(struct session *s, struct buf *line)
{
	if (s->login.user.len > 0 || s->wire.deflation != NULL)
		return false;
	buf_add_string(line, login_may_begin(s) ? " USER" : "");
	return true;
}

bool
offers_compress(struct session *s, struct buf *line)
{
	(void)line;
	return s->wire.deflation == NULL;
}

int
do_capabilities(struct session *s, const struct request *r, struct error *err)
{
	struct buf *b = &s->line;

	(void)r;
	b->len = 0;
	buf_add_string(b,
	    "VERSION 2\nIMPLEMENTATION Tidings " NEWS_VERSION "\n");
	add_capabilities(s, b);
	begin_block(s, "101 Capabilities follow");
	return end_block(s, add_lines(s, buf_slice(b), err));
}

/* RFC 3977 5.3.2: without the READER capability, refuse and close. */
static int
mode_reader(struct session *s)
{
	if (is_reader(s))
		return greet(s);
	s->end = "may not read";
	return deny(s, RIGHT_READ);
}

int
do_mode(struct session *s, const struct request *r, struct error *err)
{
	(void)err;
	if (slice_is_nocase(r->v[0], "READER"))
		return mode_reader(s);
	if (!slice_is_nocase(r->v[0], "STREAM"))
		return reply(s, "501 Usage: MODE READER|STREAM");
	if (right_of(s, RIGHT_PEER).len == 0)
		return deny(s, RIGHT_PEER);
	return reply(s, "203 Streaming permitted");
}

int
do_help(struct session *s, const struct request *r, struct error *err)
{
	(void)r;
	(void)err;
	begin_block(s, "100 Commands follow");
	add_synopses(s);
	return end_block(s, 0);
}

int
do_date(struct session *s, const struct request *r, struct error *err)
{
	const time_t now = time(NULL);
	char text[sizeof "yyyymmddhhmmss"];
	struct tm tm;

	(void)r;
	if (gmtime_r(&now, &tm) == NULL ||
	    strftime(text, sizeof text, "%Y%m%d%H%M%S", &tm) == 0)
		return error_set(err, ERROR_SYSTEM,
		    "the clock is out of range");
	return reply(s, "111 %s", text);
}

int
do_quit(struct session *s, const struct request *r, struct error *err)
{
	(void)r;
	(void)err;
	s->end = "quit";
	return reply(s, "205 Goodbye");
}

int
start_tls(struct session *s, struct error *err)
{
	const unsigned timeout = s->wire.timeout;

	if (timeout > HANDSHAKE_SECONDS)
		s->wire.timeout = HANDSHAKE_SECONDS;
	if (wire_start_tls(&s->wire, s->connection->tls, NULL, err) == -1) {
		s->wire_failed = true;
		return -1;
	}
	s->wire.timeout = timeout;
	s->counts[NNTPLOG_TLS] = 1;
	return 0;
}

int
do_starttls(struct session *s, const struct request *r, struct error *err)
{
	(void)r;
	if (is_too_late_for_tls(s))
		return reply(s, "502 TLS must come first, and only once");
	if (s->connection->tls == NULL)
		return reply(s, "580 This server has no TLS");
	/* What was said in clear text may have been forged. */
	s->group.len = s->login.claimed.len = 0;
	s->current = 0;
	(void)reply(s, "382 Begin TLS");
	return start_tls(s, err);
}

int
do_compress(struct session *s, const struct request *r, struct error *err)
{
	(void)err;
	if (s->wire.deflation != NULL)
		return reply(s, "502 Compression is already on");
	if (!slice_is_nocase(r->v[0], "DEFLATE"))
		return reply(s, "503 Only DEFLATE is supported");
	(void)reply(s, "206 Compression is on");
	wire_start_deflate(&s->wire);
	return 0;
}
