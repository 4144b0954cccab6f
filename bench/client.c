/*
 * client - say a script to an NNTP server on 127.0.0.1, with so many commands
 * unanswered at once, and print the number of replies and of lines in their
 * blocks.  The script is as it goes on the wire.  Any refusal is a failure.
 * IHAVE and POST need a window of 1, so that the article waits to be asked for.
 *
 * With -n it does so on that many connections, one after another.  Given a
 * command, it keeps them all open, and then runs that.
 */
#define _DEFAULT_SOURCE /* NOLINT: for TCP_QUICKACK */

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdbool.h>
#include <unistd.h>

#include "bench.h"

#define SYNOPSIS "client [-n connections] [-w window] port script [command ...]"

enum {
	PATIENCE = 120000, /* milliseconds */
	INPUT_SIZE = 256 * 1024
};

struct talk {
	int fd;
	const char *sent, *allowed, *end; /* places in the script */
	size_t unanswered;
	bool in_block;
	bool invited; /* an article is to be sent next */
	size_t kept;  /* the start of a line, in input */
};

static char input[INPUT_SIZE];
static size_t replies, block_lines;

static _Noreturn void
give_up(const char *why, const char *text, size_t len)
{
	(void)fprintf(stderr, "bench: %s%.*s\n", why, (int)len, text);
	exit(EXIT_FAILURE);
}

static int
dial(size_t port)
{
	const struct sockaddr_in to = { .sin_family = AF_INET,
		.sin_port = htons((uint16_t)port),
		.sin_addr.s_addr = inet_addr("127.0.0.1") };
	const int on = 1, fd = socket(AF_INET, SOCK_STREAM, 0);

	if (fd == -1 ||
	    connect(fd, (const struct sockaddr *)&to, sizeof to) == -1 ||
	    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == -1 ||
	    fcntl(fd, F_SETFL, O_NONBLOCK) == -1)
		die("connect to", "the server");
	return fd;
}

static const char *
next_line(const char *at, const char *end)
{
	const char *newline = memchr(at, '\n', (size_t)(end - at));

	return newline != NULL ? newline + 1 : NULL;
}

static bool
is_dot(const char *line, const char *next)
{
	return next - line == 3 && line[0] == '.';
}

/* Let one more command go, with its article if it has one. */
static void
allow_command(struct talk *t)
{
	const bool article = t->invited || *t->allowed == 'T';
	const char *line;

	do {
		line = t->allowed;
		if ((t->allowed = next_line(line, t->end)) == NULL)
			give_up("the script is cut short", "", 0);
	} while (article && !is_dot(line, t->allowed));
	t->invited = false;
	t->unanswered++;
}

static void
take_line(struct talk *t, const char *line, const char *next)
{
	if (t->in_block) {
		t->in_block = !is_dot(line, next);
		block_lines += t->in_block;
	} else if (line[0] == '2') {
		t->in_block = (line[1] == '2' && line[2] != '3') ||
		    strncmp(line, "215", 3) == 0;
		replies++;
	} else if (line[0] == '3') {
		t->invited = true;
	} else {
		give_up("the server says ", line, (size_t)(next - line));
	}
	t->unanswered -= !t->in_block;
}

static void
receive(struct talk *t)
{
	const ssize_t got = read(t->fd, input + t->kept, INPUT_SIZE - t->kept);
	const char *line = input, *next, *end;

	if (got == -1)
		die("read from", "the server");
	if (got == 0)
		give_up("the server hung up", "", 0);
#ifdef TCP_QUICKACK
	/* Or nnrpd would wait 40 ms for our delayed ACK, on each article. */
	if (setsockopt(t->fd, IPPROTO_TCP, TCP_QUICKACK, &(int){ 1 },
		sizeof(int)) == -1)
		die("acknowledge", "the server");
#endif
	end = input + t->kept + got;
	for (; (next = next_line(line, end)) != NULL; line = next)
		take_line(t, line, next);
	memmove(input, line, t->kept = (size_t)(end - line));
}

/* Until every command is answered; a window of 0 sends none. */
static void
converse(struct talk *t, size_t window)
{
	for (;;) {
		struct pollfd p = { .fd = t->fd, .events = POLLIN };
		ssize_t put = 0;

		while (t->unanswered < window && t->allowed < t->end)
			allow_command(t);
		if (t->unanswered == 0)
			return;
		if (t->sent < t->allowed)
			put = write(t->fd, t->sent,
			    (size_t)(t->allowed - t->sent));
		if (put == -1 && errno != EAGAIN)
			die("write to", "the server");
		if ((t->sent += put > 0 ? put : 0) < t->allowed)
			p.events |= POLLOUT;
		if (poll(&p, 1, PATIENCE) != 1)
			give_up("the server is silent", "", 0);
		if (p.revents & ~POLLOUT)
			receive(t);
	}
}

static struct talk
read_script(const char *path)
{
	const int fd = open(path, O_RDONLY);
	struct stat st;
	const char *text;

	if (fd == -1 || fstat(fd, &st) == -1 ||
	    (text = mmap(NULL, (size_t)st.st_size, PROT_READ, MAP_SHARED, fd,
		 0)) == MAP_FAILED ||
	    close(fd) == -1)
		die("read", path);
	return (struct talk){ .sent = text,
		.allowed = text,
		.end = text + st.st_size,
		.unanswered = 1 }; /* the greeting */
}

int
main(int argc, char **argv)
{
	size_t connections = 1, window = 1;
	int option;

	while ((option = getopt(argc, argv, "+n:w:")) == 'n' || option == 'w')
		*(option == 'n' ? &connections : &window) = number(optarg);
	if (option != -1 || argc - optind < 2)
		usage(SYNOPSIS);

	const struct talk start = read_script(argv[optind + 1]);
	char **command = argv + optind + 2;

	for (size_t i = 0; i < connections; i++) {
		struct talk t = start;

		t.fd = dial(number(argv[optind]));
		converse(&t, 0);
		converse(&t, window);
		if (*command == NULL && close(t.fd) == -1)
			die("close", "the connection");
	}
	if (*command != NULL) {
		(void)execvp(*command, command);
		die("run", *command);
	}
	(void)printf("%zu %zu\n", replies - connections, block_lines);
	close_file(stdout, "stdout");
	return 0;
}
