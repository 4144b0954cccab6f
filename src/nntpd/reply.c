/* reply.c - what commands send and receive. */
#include <errno.h>
#include <poll.h>

#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/nntp/block.h"
#include "session.h"

#define SEND_SIZE (64 * KIB)
#define PROBE_MILLIS 100

int
reply(struct session *s, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	wire_vprintf(&s->wire, format, args);
	va_end(args);
	return 0;
}

void
begin_block(struct session *s, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	wire_vprintf(&s->wire, format, args);
	va_end(args);
	s->in_block = true;
}

int
add_lines(struct session *s, struct slice text, struct error *err)
{
	block_add(&s->wire.output, text);
	return send_if_full(s, err);
}

int
end_block(struct session *s, int result)
{
	if (result == -1)
		return -1;
	block_end(&s->wire.output);
	s->in_block = false;
	return 0;
}

/* One who stops reading must not keep removed packs open, and the disk full. */
static int
flush(struct session *s, struct error *err)
{
	const unsigned timeout = s->wire.timeout;
	int result;

	if (timeout <= IDLE_SECONDS || s->view == NULL)
		return wire_flush(&s->wire, err);
	s->wire.timeout = IDLE_SECONDS;
	result = wire_flush(&s->wire, err);
	s->wire.timeout = timeout;
	if (result == 0 || err->cause != ETIMEDOUT)
		return result;
	view_close_files(s->view);
	return wire_flush(&s->wire, err);
}

int
send_all(struct session *s, struct error *err)
{
	const uint64_t began = os_millis();

	if (flush(s, err) == -1) {
		s->wire_failed = true;
		return -1;
	}
	/* The wire has its own limit on waiting for a slow client. */
	if (s->deadline != 0)
		s->deadline += os_millis() - began;
	return 0;
}

/*
 * A client that has closed looks like one that has only finished sending, until
 * it is sent something.  So replies are not left waiting for long.
 */
int
check_client(struct session *s, struct error *err)
{
	struct pollfd out = { .fd = s->connection->out, .events = POLLOUT };
	const uint64_t now = os_millis();

	if (stop_check(err) == -1)
		return -1;
	if (now - s->probed < PROBE_MILLIS)
		return 0;
	s->probed = now;
	if (poll(&out, 1, 0) == 1 && out.revents & (POLLERR | POLLHUP))
		error_set(err, ERROR_SYSTEM, "the client has gone");
	else if (s->deadline != 0 && now > s->deadline)
		error_set(err, ERROR_DATA,
		    "a command needed more than %u seconds", s->wire.timeout);
	else
		return out.revents & POLLOUT ? send_all(s, err) : 0;
	s->wire_failed = true;
	return -1;
}

int
send_if_full(struct session *s, struct error *err)
{
	if (wire_unsent(&s->wire) < SEND_SIZE)
		return 0;
	return stop_check(err) == -1 ? -1 : send_all(s, err);
}

int
is_silent(struct session *s, unsigned millis, struct error *err)
{
	const int result = wire_wait(&s->wire, millis, err);

	s->wire_failed = result == -1;
	return result == -1 ? -1 : !result;
}

int
receive_article(struct session *s, uint64_t most, struct error *err)
{
	enum wire_result result;

	s->deadline = 0; /* the wire limits this wait */
	view_close_files(s->view);
	s->text.len = 0;
	result = wire_block(&s->wire, most, &s->text, err);
	if (result == WIRE_OK || result == WIRE_TOO_LONG)
		return result == WIRE_TOO_LONG;
	s->wire_failed = true;
	if (result == WIRE_ENDED)
		error_set(err, ERROR_DATA, "the article was cut off");
	return -1;
}
