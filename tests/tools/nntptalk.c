/*
 * nntptalk - say a script to an NNTP server, and print what it says.
 *
 * usage: nntptalk [-f from-address] [-c trusted.pem] 127.0.0.1:port <script
 *
 * Each line is sent with CRLF, in as few writes as can be, except for these:
 *
 *	@wait TEXT	print replies, up to one that starts with TEXT
 *	@tls		shake hands
 *	@deflate	start compressing
 *	@raw TEXT	send no line end; \r, \n and \0 stand for those bytes
 *	@repeat N TEXT	the same, N times
 *	@run COMMAND	send what is waiting, and give COMMAND to the shell
 *	@closed		print replies until the server closes
 *
 * At the script's end we close our half, and print the rest.
 */
#include <sys/socket.h>

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "news/base/child.h"
#include "news/base/mem.h"
#include "news/base/stop.h"
#include "news/nntp/syntax.h"
#include "news/nntp/wire.h"

static struct wire wire;
static struct error err;
static const char *trusted;
static char *host;

static _Noreturn void
die(const char *why)
{
	(void)fprintf(stderr, "nntptalk: %s\n", why);
	exit(1);
}

static struct addrinfo *
resolve(const char *address, uint16_t port)
{
	const struct addrinfo hints = { .ai_flags = AI_NUMERICHOST,
		.ai_socktype = SOCK_STREAM };
	struct addrinfo *a;
	char service[8];

	(void)snprintf(service, sizeof service, "%u", port);
	if (getaddrinfo(address, service, &hints, &a) != 0)
		die("bad address");
	return a;
}

static int
dial(const char *where, const char *from)
{
	struct addrinfo *to, *own;
	struct slice name;
	uint16_t port = 0;
	int fd;

	if (!nntp_endpoint(slice_of(where), &name, &port) || port == 0)
		die("give an address and a port");
	to = resolve(host = mem_string(name), port);
	own = resolve(from != NULL ? from : host, 0);
	if ((fd = socket(to->ai_family, SOCK_STREAM, 0)) == -1 ||
	    bind(fd, own->ai_addr, own->ai_addrlen) == -1 ||
	    connect(fd, to->ai_addr, to->ai_addrlen) == -1)
		die("cannot connect");
	freeaddrinfo(to);
	freeaddrinfo(own);
	return fd;
}

/* False if the server has gone. */
static bool
print_reply(struct slice *line)
{
	if (wire_line(&wire, 64 * MIB, line, &err) != WIRE_OK)
		return false;
	(void)fwrite(line->p, 1, line->len, stdout);
	(void)putchar('\n');
	return true;
}

/* Send until little is left.  False if the server has gone. */
static bool
push(size_t most)
{
	struct slice line;
	int result = 0;

	while (wire_unsent(&wire) > most &&
	    (result = wire_wait(&wire, 1, &err)) != -1)
		if (result == 1 && !print_reply(&line))
			return false;
	return result != -1;
}

static void
await(struct slice start)
{
	struct slice line;

	do
		if (!print_reply(&line))
			die("the reply never came");
	while (!slice_equal(slice_head(line, start.len), start));
}

static void
send_raw(struct slice text, uint64_t times)
{
	struct buf raw = { 0 };

	for (size_t i = 0; i < text.len; i++) {
		char c = text.p[i];

		if (c == '\\' && ++i < text.len)
			c = "\r\n"[slice_find(slice_of("rn"), text.p[i])];
		buf_add_char(&raw, c);
	}
	while (times-- > 0 && push(MIB))
		buf_add(&wire.output, buf_slice(&raw));
	buf_free(&raw);
}

static void
start_tls(void)
{
	struct tls_context *c = tls_client(trusted, &err);

	if (c == NULL || wire_start_tls(&wire, c, host, &err) == -1)
		die(err.text);
	tls_context_free(c);
}

static void
run(struct slice command)
{
	char *string = mem_string(command);

	(void)fflush(stdout);
	if (wire_flush(&wire, &err) == -1 ||
	    child_run(&(struct command){ .shell = string,
			  .path = getenv("PATH") },
		NULL, &err) == -1)
		die(err.text);
	free(string);
}

static void
obey(struct slice line)
{
	struct slice rest = line;
	const struct slice word = slice_cut(&rest, ' ');
	uint64_t times;

	if (slice_is(word, "@wait")) {
		await(rest);
	} else if (slice_is(word, "@tls")) {
		start_tls();
	} else if (slice_is(word, "@deflate")) {
		wire_start_deflate(&wire);
	} else if (slice_is(word, "@raw")) {
		send_raw(rest, 1);
	} else if (slice_is(word, "@repeat")) {
		if (!slice_number(slice_cut(&rest, ' '), UINT64_MAX, &times))
			die("bad count");
		send_raw(rest, times);
	} else if (slice_is(word, "@run")) {
		run(rest);
	} else if (slice_is(word, "@closed")) {
		while (print_reply(&rest))
			continue;
		if (!wire.ended)
			die(err.text);
	} else if (push(MIB)) {
		buf_add(&wire.output, line);
		buf_add_string(&wire.output, "\r\n");
	}
}

int
main(int argc, char *argv[])
{
	const char *from = NULL;
	struct slice line;
	char *text = NULL;
	size_t room = 0;
	ssize_t len;
	int option, fd;

	while ((option = getopt(argc, argv, "c:f:")) == 'c' || option == 'f')
		*(option == 'c' ? &trusted : &from) = optarg;
	if (option != -1 || optind != argc - 1)
		die("usage: nntptalk [-f address] [-c file] address:port");
	fd = dial(argv[optind], from);
	if (stop_install(&err) == -1 ||
	    wire_open(&wire, fd, fd, 30, &err) == -1)
		die(err.text);
	while ((len = getline(&text, &room, stdin)) > 0)
		obey((struct slice){
		    text, (size_t)len - (text[len - 1] == '\n') });
	if (push(0))
		(void)shutdown(fd, SHUT_WR);
	while (print_reply(&line))
		continue;
	wire_close(&wire);
	free(text);
	return fflush(stdout) == EOF;
}
