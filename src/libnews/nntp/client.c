/* client.c - calling another server. */
#include "news/nntp/client.h"

#include <sys/socket.h>

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "news/base/stop.h"
#include "news/nntp/block.h"

#define MOST_SILENCE 300 /* seconds */
#define MOST_CONNECTING 30
/* Lines of overview have no limit in NNTP, and real ones pass 2 KB. */
#define MOST_LINE (4 * MIB)
/* Ten times the list of groups of the largest provider. */
#define MOST_LIST (256 * MIB)
#define MOST_CAPABILITIES 1000 /* lines */

static unsigned
patience(const struct client *c, unsigned most)
{
	const unsigned timeout = c->site->conf.timeout;

	return timeout > 0 && timeout < most ? timeout : most;
}

/* Make err a failure of the connection. */
static int
lose(struct client *c, struct error *err)
{
	c->lost = true;
	err->kind = ERROR_SYSTEM;
	return error_wrap(err, "%s", c->remote->name);
}

/* Pass on a result of the wire's, with its end as a failure. */
static enum wire_result
checked(struct client *c, enum wire_result result, struct error *err)
{
	if (result == WIRE_ENDED)
		error_set(err, ERROR_SYSTEM, "the server hung up");
	if (result == WIRE_ENDED || result == WIRE_ERROR)
		return lose(c, err);
	return result;
}

/* The same for the result of reading a line. */
static int
checked_line(struct client *c, enum wire_result result, struct error *err)
{
	result = checked(c, result, err);
	if (result != WIRE_TOO_LONG)
		return result;
	error_set(err, ERROR_SYSTEM, "a line of over %zu bytes", MOST_LINE);
	return lose(c, err);
}

int
client_reply(struct client *c, struct error *err)
{
	struct slice line;

	if (checked_line(c, wire_line(&c->wire, MOST_LINE, &line, err), err) ==
	    -1)
		return -1;
	c->list_lines = c->list_bytes = 0;
	c->status.len = 0;
	buf_add(&c->status, slice_head(line, NNTP_LINE_MAX));
	if (reply_parse(buf_slice(&c->status), &c->reply) &&
	    c->reply.code != 400)
		return (int)c->reply.code;
	error_set(err, ERROR_SYSTEM, "the server says `%s'",
	    buf_string(&c->status));
	return lose(c, err);
}

int
client_ask(struct client *c, struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	wire_vprintf(&c->wire, format, args);
	va_end(args);
	return client_reply(c, err);
}

const char *
client_advice(const struct client *c)
{
	if (c->reply.code == 480)
		return "; put a login in " LOGINS_FILE;
	return c->reply.code == 483 ? "; use nntps://, or -s" : "";
}

int
client_unexpected(struct client *c, const char *command, struct error *err)
{
	error_set(err, ERROR_SYSTEM, "%s got `%.*s'%s", command,
	    SLICE_ARGS(buf_slice(&c->status)), client_advice(c));
	return lose(c, err);
}

int
client_line(struct client *c, uint64_t most, struct slice *line,
    struct error *err)
{
	if (checked_line(c, wire_block_line(&c->wire, MOST_LINE, line, err),
		err) == -1)
		return -1;
	if (!block_line(line))
		return 0;
	c->list_bytes += line->len + strlen("\r\n");
	if (++c->list_lines <= most && c->list_bytes <= MOST_LIST)
		return 1;
	error_set(err, ERROR_SYSTEM, "the list after `%s' is too long",
	    buf_string(&c->status));
	return lose(c, err);
}

enum wire_result
client_block(struct client *c, uint64_t most, struct buf *text,
    struct error *err)
{
	return checked(c, wire_block(&c->wire, most, text, err), err);
}

/* As connect(2), but for so many seconds at most. */
static int
connect_within(int fd, const struct addrinfo *a, unsigned seconds)
{
	struct pollfd done = { .fd = fd, .events = POLLOUT };
	int failure = ETIMEDOUT, ready;
	socklen_t len = sizeof failure;

	if (fcntl(fd, F_SETFD, FD_CLOEXEC) == -1 ||
	    fcntl(fd, F_SETFL, O_NONBLOCK) == -1 ||
	    (connect(fd, a->ai_addr, a->ai_addrlen) == -1 &&
		errno != EINPROGRESS) ||
	    (ready = poll(&done, 1, (int)seconds * 1000)) == -1 ||
	    (ready > 0 &&
		getsockopt(fd, SOL_SOCKET, SO_ERROR, &failure, &len) == -1))
		return -1;
	errno = failure;
	return failure == 0 ? 0 : -1;
}

static int
connect_to(struct client *c, const struct addrinfo *a, struct error *err)
{
	const int fd = socket(a->ai_family, a->ai_socktype, a->ai_protocol);

	if (fd == -1)
		return error_sys(err, "make a socket");
	if (connect_within(fd, a, patience(c, MOST_CONNECTING)) == -1) {
		error_sys(err, "connect");
	} else if (wire_open(&c->wire, fd, fd, patience(c, MOST_SILENCE),
		       err) == 0) {
		/* nnrpd holds back the end of a reply until it has our ACK. */
		c->wire.ack_at_once = true;
		c->socket = fd;
		c->connected = true;
		return 0;
	}
	(void)close(fd);
	return -1;
}

static int
connect_to_any(struct client *c, struct error *err)
{
	const struct addrinfo hints = { .ai_socktype = SOCK_STREAM };
	struct addrinfo *all;
	char port[sizeof "65535"];
	int result;

	(void)snprintf(port, sizeof port, "%u", (unsigned)c->remote->port);
	if ((result = getaddrinfo(c->remote->host, port, &hints, &all)) != 0) {
		error_set(err, ERROR_SYSTEM, "find the address: %s",
		    gai_strerror(result));
		return lose(c, err);
	}
	for (const struct addrinfo *a = all; a != NULL; a = a->ai_next)
		if (stop_check(err) == -1 || connect_to(c, a, err) == 0)
			break;
	freeaddrinfo(all);
	return c->connected ? 0 : lose(c, err);
}

/* Set *context, unless this connection is to be in clear text. */
static int
prepare_tls(const struct client *c, const struct login *login,
    struct tls_context **context, struct error *err)
{
	struct buf path = { 0 };
	struct stat st;
	int result = FILE_ABSENT;

	if (c->site->ctl.path != NULL) {
		buf_printf(&path, "%s/" TRUST_DIR "/%s.pem", c->site->ctl.path,
		    c->remote->host);
		result = dir_stat(NULL, buf_string(&path), &st, err);
	}
	if (result != -1 &&
	    (c->remote->tls || c->remote->starttls ||
		(login->user != NULL && !login->clear)) &&
	    (*context = tls_client(result == 0 ? path.p : NULL, err)) == NULL)
		result = -1;
	buf_free(&path);
	return result == -1 ? -1 : 0;
}

static int
shake_hands(struct client *c, struct tls_context *context, struct error *err)
{
	return wire_start_tls(&c->wire, context, c->remote->host, err) == -1 ?
	    lose(c, err) :
	    0;
}

/* It is tried whether offered or not: anyone could strike out the offer. */
static int
start_tls(struct client *c, struct tls_context *context, struct error *err)
{
	const int code = client_ask(c, err, "STARTTLS");

	if (code == -1 || code == 382)
		return code == -1 ? -1 : shake_hands(c, context, err);
	(void)client_unexpected(c, "STARTTLS", err);
	if (!c->remote->starttls)
		error_wrap(err,
		    "a password needs TLS, or `clear' in " LOGINS_FILE);
	return -1;
}

static int
log_in(struct client *c, const struct login *login, struct error *err)
{
	int code = client_ask(c, err, "AUTHINFO USER %s", login->user);

	if (code == 381)
		code = client_ask(c, err, "AUTHINFO PASS %s", login->password);
	if (code == 281)
		return 0;
	if (code != -1)
		(void)client_unexpected(c, "the login", err);
	if (strstr(buf_string(&c->status), login->password) == NULL)
		return -1;
	/* The server's words would put the password in our log. */
	error_set(err, ERROR_SYSTEM, "the login got %u", c->reply.code);
	return lose(c, err);
}

/* Returns the code.  A server that has no modes refuses, and that is fine. */
static int
mode_reader(struct client *c, struct error *err)
{
	const int code = client_ask(c, err, "MODE READER");

	return code == 502 ? client_unexpected(c, "MODE READER", err) : code;
}

/* All up to the login. */
static int
introduce(struct client *c, const struct login *login,
    struct tls_context *context, struct error *err)
{
	int code;

	c->lost = false;
	if (connect_to_any(c, err) == -1 ||
	    (c->remote->tls && shake_hands(c, context, err) == -1) ||
	    (code = client_reply(c, err)) == -1)
		return -1;
	if (code != 200 && code != 201)
		return client_unexpected(c, "connecting", err);
	if ((c->reader && (code = mode_reader(c, err)) == -1) ||
	    (context != NULL && !c->remote->tls &&
		start_tls(c, context, err) == -1) ||
	    (login->user != NULL && log_in(c, login, err) == -1))
		return -1;
	if ((code == 480 || code == 483) && mode_reader(c, err) == -1)
		return -1;
	return 0;
}

/* Returns 1, 0 or -1. */
static int
offers_deflate(struct client *c, struct error *err)
{
	struct slice line, word;
	int result = client_ask(c, err, "CAPABILITIES"), offered = 0;

	if (result != 101)
		return result == -1 ? -1 : 0;
	while ((result = client_line(c, MOST_CAPABILITIES, &line, err)) == 1)
		if (slice_is_nocase(slice_word(&line), "COMPRESS"))
			while ((word = slice_word(&line)).len > 0)
				offered |= slice_is_nocase(word, "DEFLATE");
	return result == -1 ? -1 : offered;
}

static int
begin_session(struct client *c, const struct login *login,
    struct tls_context *context, struct error *err)
{
	int result = introduce(c, login, context, err);

	/* Under TLS, compressed lengths give secrets away: RFC 8054, part 7. */
	if (result == -1 || c->wire.tls != NULL || c->remote->no_deflate ||
	    c->no_capabilities)
		return result;
	if ((result = offers_deflate(c, err)) == 1 &&
	    (result = client_ask(c, err, "COMPRESS DEFLATE")) == 206)
		wire_start_deflate(&c->wire);
	if (result != -1 || err->cause == ETIMEDOUT || err->cause == EINTR)
		return result == -1 ? -1 : 0;
	/* Some servers hang up on a command that they do not know. */
	c->no_capabilities = true;
	client_hang_up(c);
	return introduce(c, login, context, err);
}

int
client_dial(struct client *c, struct error *err)
{
	struct tls_context *context = NULL;
	struct login stored = { 0 };
	const struct login *login = c->login != NULL ? c->login : &stored;
	int result = 0;

	if ((c->login == NULL && c->site->ctl.path != NULL &&
		login_load(&stored, c->site, c->remote, err) == -1) ||
	    prepare_tls(c, login, &context, err) == -1 ||
	    begin_session(c, login, context, err) == -1)
		result = -1;
	tls_context_free(context);
	login_free(&stored);
	return result;
}

bool
client_is_unreachable(const struct client *c, const struct error *err)
{
	return c->lost && err->cause != EINTR &&
	    (!c->connected || c->wire.ended || c->reply.code == 400 ||
		err->cause == ETIMEDOUT || err->cause == ECONNRESET);
}

void
client_hang_up(struct client *c)
{
	if (c->connected && !c->lost) {
		wire_printf(&c->wire, "QUIT");
		wire_linger(&c->wire);
	}
	if (c->connected) {
		wire_close(&c->wire);
		(void)close(c->socket);
	}
	c->connected = false;
	c->reply = (struct reply){ 0 };
	buf_free(&c->status);
}
