/* wire.c - one NNTP connection. */
#include "news/nntp/wire.h"

#include <sys/socket.h>

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "deflation.h"
#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/nntp/block.h"
#include "news/nntp/syntax.h"

#define READ_SIZE (64 * KIB)
/* A buffer that has grown past this is given back when it empties. */
#define KEPT_ROOM (256 * KIB)
/* In five minutes, a line of 9,600 baud carries a little more. */
#define LEAST_PROGRESS (256 * KIB)
#define LINE_OVERRUN MIB
#define BLOCK_OVERRUN (256 * MIB)

int
wire_open(struct wire *w, int in, int out, unsigned timeout, struct error *err)
{
	const int on = 1;

	*w = (struct wire){ .timeout = timeout,
		.in = in,
		.out = out,
		.in_flags = fcntl(in, F_GETFL),
		.out_flags = fcntl(out, F_GETFL) };
	if (w->in_flags == -1 || w->out_flags == -1 ||
	    fcntl(in, F_SETFL, w->in_flags | O_NONBLOCK) == -1 ||
	    fcntl(out, F_SETFL, w->out_flags | O_NONBLOCK) == -1)
		return error_sys(err, "set up the connection");
	/* We gather our writes ourselves.  It fails on all but TCP. */
	(void)setsockopt(out, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
	return 0;
}

void
wire_close(struct wire *w)
{
	tls_close(w->tls);
	deflation_close(w->deflation);
	/* A terminal or a pipe has other users. */
	(void)fcntl(w->in, F_SETFL, w->in_flags);
	(void)fcntl(w->out, F_SETFL, w->out_flags);
	buf_free(&w->input);
	buf_free(&w->output);
	buf_free(&w->sending);
	*w = (struct wire){ .in = -1, .out = -1 };
}

void
wire_vprintf(struct wire *w, const char *format, va_list args)
{
	struct buf *b = &w->output;
	const size_t start = b->len;

	buf_vprintf(b, format, args);
	if (b->len - start > NNTP_LINE_MAX)
		b->len = start + NNTP_LINE_MAX;
	for (size_t i = start; i < b->len; i++)
		if (is_control(b->p[i]))
			b->p[i] = ' ';
	buf_add_string(b, "\r\n");
}

void
wire_printf(struct wire *w, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	wire_vprintf(w, format, args);
	va_end(args);
}

size_t
wire_unsent(const struct wire *w)
{
	return w->output.len + w->sending.len - w->sending_used;
}

struct slice
wire_unread(const struct wire *w)
{
	return slice_from(buf_slice(&w->input), w->input_used);
}

static void
set_deadline(struct wire *w)
{
	w->deadline = os_millis() + w->timeout * UINT64_C(1000);
	w->moved_by_then = w->unpacked + w->sent;
}

static void
reward_progress(struct wire *w)
{
	if (w->unpacked + w->sent - w->moved_by_then >= LEAST_PROGRESS)
		set_deadline(w);
}

/* Wait for one of the events, if any is named; fail at the time `until'. */
static int
await(const struct wire *w, int events, uint64_t until, struct error *err)
{
	struct pollfd fds[] = {
		{ .fd = events & POLLIN ? w->in : -1, .events = POLLIN },
		{ .fd = events & POLLOUT ? w->out : -1, .events = POLLOUT },
	};
	const uint64_t now = os_millis();

	if (stop_check(err) == -1)
		return -1;
	if (now >= until) {
		error_set(err, ERROR_SYSTEM, "timed out after %u seconds",
		    w->timeout);
		err->cause = ETIMEDOUT;
		return -1;
	}
	/* A signal that comes just before poll() is seen within 2 seconds. */
	if (events != 0 &&
	    poll(fds, COUNT_OF(fds),
		until - now < 2000 ? (int)(until - now) : 2000) == -1 &&
	    errno != EINTR)
		return error_sys(err, "wait for the connection");
	return 0;
}

/* Give the result of read(2) or write(2) the form that tls_read()'s has. */
static ssize_t
moved(ssize_t n, int event, int *wait, struct error *err)
{
	if (n != -1)
		return n;
	if (errno != EAGAIN && errno != EINTR)
		return error_sys(err, "%s the connection",
		    event == POLLIN ? "read from" : "write to");
	*wait |= event;
	return 0;
}

/* Move w->output behind whatever is being sent. */
static void
stage(struct wire *w)
{
	if (w->deflation != NULL) {
		deflation_compress(w->deflation, buf_slice(&w->output),
		    &w->sending);
	} else if (w->sending.len > 0) {
		buf_add(&w->sending, buf_slice(&w->output));
	} else {
		const struct buf empty = w->sending;

		w->sending = w->output;
		w->output = empty;
	}
	w->output.len = 0;
	if (w->output.room > KEPT_ROOM)
		buf_free(&w->output);
}

/* Send what needs no wait. */
static int
send_some(struct wire *w, int *wait, struct error *err)
{
	while (wire_unsent(w) > 0) {
		struct slice data;
		ssize_t n;

		if (w->sending.len == 0)
			stage(w);
		data = slice_from(buf_slice(&w->sending), w->sending_used);
		n = w->tls != NULL ?
		    tls_write(w->tls, data, wait, err) :
		    moved(write(w->out, data.p, data.len), POLLOUT, wait, err);
		if (n <= 0)
			return (int)n;
		w->sent += (size_t)n;
		w->sending_used += (size_t)n;
		if ((size_t)n < data.len)
			continue;
		w->sending.len = w->sending_used = 0;
		if (w->sending.room > KEPT_ROOM)
			buf_free(&w->sending);
	}
	return 0;
}

static ssize_t
read_some(struct wire *w, char *to, int *wait, struct error *err)
{
	int event = 0;
	const ssize_t n = w->tls != NULL ?
	    tls_read(w->tls, to, READ_SIZE, &event, err) :
	    moved(read(w->in, to, READ_SIZE), POLLIN, &event, err);

	if (n > 0)
		w->received += (size_t)n;
	if (n > 0 && w->ack_at_once)
		w->unacked = w->sent + 1;
	w->ended = n == 0 && event == 0;
	*wait |= event;
	return n;
}

/*
 * Add to the input what needs no wait; 1 if there was some.  zlib and TLS are
 * asked before anyone polls, since they may hold what the socket no longer has.
 */
static int
receive_some(struct wire *w, int *wait, struct error *err)
{
	const struct slice left = wire_unread(w);
	ssize_t n = 0;
	char *to;

	if (w->input_used > 0)
		memmove(w->input.p, left.p, left.len);
	w->input.len = left.len;
	w->input_used = 0;
	to = buf_reserve(&w->input, READ_SIZE);
	if (w->deflation != NULL)
		n = deflation_unpack(w->deflation, to, READ_SIZE, err);
	if (n == 0 && (n = read_some(w, to, wait, err)) > 0 &&
	    w->deflation != NULL) {
		deflation_give(w->deflation, (struct slice){ to, (size_t)n });
		n = deflation_unpack(w->deflation, to, READ_SIZE, err);
		/* Do not sleep: TLS may hold more. */
		if (n == 0)
			*wait = 0;
	}
	if (n <= 0)
		return (int)n;
	w->input.len += (size_t)n;
	w->unpacked += (size_t)n;
	return 1;
}

/*
 * Send and receive once, and if nothing came, wait until there may be more to
 * do.  1 if input came or ended.
 */
static int
exchange(struct wire *w, uint64_t until, struct error *err)
{
	struct error unsendable;
	int wait = 0;
	const int sent = send_some(w, &wait, &unsendable);
	int received;

	/* Input that never pauses would never bring us to await(). */
	if (stop_check(err) == -1)
		return -1;
	received = w->ended ? 0 : receive_some(w, &wait, err);
	/*
	 * The last words of one who hung up matter more than our failed write.
	 */
	if (received != 0 || w->ended)
		return received == -1 ? -1 : 1;
	if (sent == -1) {
		*err = unsendable;
		return -1;
	}
	/* What we send acknowledges too, so this is needed only before a wait.
	 */
	if (w->unacked > w->sent)
		os_ack(w->in);
	w->unacked = 0;
	return await(w, wait, until, err);
}

int
wire_flush(struct wire *w, struct error *err)
{
	set_deadline(w);
	for (;;) {
		int wait = 0;

		if (send_some(w, &wait, err) == -1)
			return -1;
		if (wire_unsent(w) == 0)
			return 0;
		reward_progress(w);
		if (await(w, wait, w->deadline, err) == -1)
			return -1;
	}
}

int
wire_wait(struct wire *w, unsigned millis, struct error *err)
{
	const uint64_t until = os_millis() + millis;
	int result = wire_unread(w).len > 0;

	while (result == 0)
		result = exchange(w, until, err);
	return result == -1 && err->cause == ETIMEDOUT && os_millis() >= until ?
	    0 :
	    result;
}

static enum wire_result
take_line(struct wire *w, size_t most, bool in_block, struct slice *line,
    struct error *err)
{
	size_t len = 0, dropped = 0;

	while ((len += slice_find(slice_from(wire_unread(w), len), '\n')) ==
	    wire_unread(w).len) {
		if (w->ended)
			return WIRE_ENDED;
		if (len > 0 && len - 1 > most) {
			w->input_used += len;
			dropped += len;
			len = 0;
		}
		if (dropped > most && dropped - most > LINE_OVERRUN)
			return error_set(err, ERROR_DATA, "a line has no end");
		/* A client may have much to send before a reply is due. */
		if (w->deadline == 0)
			set_deadline(w);
		else if (in_block || wire_unsent(w) > 0)
			reward_progress(w);
		if (exchange(w, w->deadline, err) == -1)
			return WIRE_ERROR;
	}
	*line = slice_head(wire_unread(w), len);
	w->input_used += len + 1;
	if (len > 0 && line->p[len - 1] == '\r')
		line->len--;
	return dropped > 0 || line->len > most ? WIRE_TOO_LONG : WIRE_OK;
}

enum wire_result
wire_line(struct wire *w, size_t most, struct slice *line, struct error *err)
{
	enum wire_result result;

	w->deadline = 0;
	result = take_line(w, most, false, line, err);
	w->deadline = 0;
	return result;
}

enum wire_result
wire_block_line(struct wire *w, size_t most, struct slice *line,
    struct error *err)
{
	return take_line(w, most, true, line, err);
}

enum wire_result
wire_block(struct wire *w, uint64_t most, struct buf *text, struct error *err)
{
	struct block_reader reader = { .most = most };

	set_deadline(w);
	for (;;) {
		w->input_used += block_read(&reader, wire_unread(w), text);
		if (reader.ended)
			return reader.size > most ? WIRE_TOO_LONG : WIRE_OK;
		if (w->ended)
			return WIRE_ENDED;
		if (reader.size > most && reader.size - most > BLOCK_OVERRUN)
			return error_set(err, ERROR_DATA, "a block has no end");
		reward_progress(w);
		if (exchange(w, w->deadline, err) == -1)
			return WIRE_ERROR;
	}
}

void
wire_linger(struct wire *w)
{
	const uint64_t until = os_millis() + 1000;
	struct pollfd input = { .fd = w->in, .events = POLLIN };
	struct error ignored;
	char junk[4096];

	w->timeout = 1;
	if (wire_flush(w, &ignored) == -1)
		return;
	tls_close(w->tls);
	w->tls = NULL;
	if (shutdown(w->out, SHUT_WR) == -1)
		return;
	while (os_millis() < until && poll(&input, 1, 100) > 0 &&
	    read(w->in, junk, sizeof junk) > 0)
		continue;
}

int
wire_start_tls(struct wire *w, struct tls_context *c, const char *host,
    struct error *err)
{
	if (wire_flush(w, err) == -1 ||
	    (w->tls = tls_open(c, w->in, w->out, host, err)) == NULL)
		return -1;
	w->input.len = w->input_used = 0;
	for (;;) {
		int wait = 0;
		const int result = tls_handshake(w->tls, &wait, err);

		if (result != 0)
			return result == 1 ? 0 : -1;
		if (await(w, wait, w->deadline, err) == -1)
			return -1;
	}
}

void
wire_start_deflate(struct wire *w)
{
	stage(w);
	w->deflation = deflation_open();
	deflation_give(w->deflation, wire_unread(w));
	w->input.len = w->input_used = 0;
}
