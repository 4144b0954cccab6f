/*
 * nntpmock - a small NNTP server that misbehaves to order.
 *
 * It listens on loopback, serves one call at a time, and works in the current
 * directory:
 *
 *	port		written once it listens
 *	groups/NAME/N	the articles that it has
 *	commands	gets "call" for each call, then each command
 *	received	gets each article that it takes, as a batch
 *	cert, key	for STARTTLS, or with the argument "tls" for all
 *	script		"wildmat => action" lines, read for each command
 *
 * The first line whose wildmat fits "NUMBER COMMAND" decides, where NUMBER
 * counts the call's commands.  The call itself is "0 call", and an article that
 * has come is ". <id>".  An action is `close', `hang', or a reply, in which %
 * stands for the command's argument and | ends a line.  After a reply that
 * ends in `...', its last line is sent without end; with `~~~', ten a second.
 */
#include <sys/socket.h>

#include <arpa/inet.h>
#include <inttypes.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "news/base/draft.h"
#include "news/base/mem.h"
#include "news/format/article.h"
#include "news/format/batch.h"
#include "news/format/wildmat.h"
#include "news/nntp/block.h"
#include "news/nntp/syntax.h"
#include "news/nntp/wire.h"

/* Should its test be killed, it stays only so long after a call. */
#define LIFETIME 120

static struct error err;
static struct wire wire;
static bool over;
static unsigned heard;
static struct buf group, text;
static uint32_t *numbers; /* of the group, in order */
static size_t count, room, current;

static void
must(bool ok)
{
	if (!ok) {
		(void)fprintf(stderr, "nntpmock: %s\n", err.text);
		exit(1);
	}
}

static void
append(const char *name, struct slice data)
{
	must(file_append(NULL, name, data, "\n", &err) == 0);
}

static void
repeat(struct slice line, bool slowly)
{
	do {
		for (int i = 0; i < (slowly ? 1 : 1000); i++)
			wire_printf(&wire, "%.*s", SLICE_ARGS(line));
		if (slowly)
			(void)poll(NULL, 0, 100);
	} while (wire_flush(&wire, &err) == 0);
	over = true;
}

static void
act(struct slice action, struct slice argument)
{
	struct slice line;

	while (slice_is(action, "hang") &&
	    wire_line(&wire, MIB, &line, &err) == WIRE_OK)
		continue;
	over = slice_is(action, "hang") || slice_is(action, "close") ||
	    slice_starts(action, "400");
	if (over && !is_digit(action.p[0]))
		return;
	for (size_t i = 0; i < action.len; i++)
		if (action.p[i] == '%')
			buf_add(&wire.output, argument);
		else if (action.p[i] == '|')
			buf_add_string(&wire.output, "\r\n");
		else
			buf_add_char(&wire.output, action.p[i]);
	buf_add_string(&wire.output, "\r\n");
	if (slice_ends(action, "...") || slice_ends(action, "~~~")) {
		while (action.len > 0)
			line = slice_cut(&action, '|');
		repeat(line, slice_ends(line, "~~~"));
	}
}

/* Do what the script says for this event.  False if it says nothing. */
static bool
scripted(struct slice verb, struct slice argument)
{
	struct buf script = { 0 }, event = { 0 };
	struct slice rest, line;
	bool found = false;

	must(file_load(NULL, "script", &script, &err) != -1);
	buf_printf(&event, "%u %.*s %.*s", heard, SLICE_ARGS(verb),
	    SLICE_ARGS(argument));
	rest = buf_slice(&script);
	while (!found && slice_item(&rest, '\n', &line))
		if ((found = wildmat_simple(slice_trim(slice_cut(&line, '=')),
			 slice_trim(buf_slice(&event)))))
			act(slice_trim(slice_from(line, 1)), argument);
	buf_free(&script);
	buf_free(&event);
	return found;
}

/* Read an article, and say `taken' unless the script objects. */
static void
receive(const char *taken)
{
	struct buf framed = { 0 };
	struct slice id;

	text.len = 0;
	if ((over = wire_block(&wire, 64 * MIB, &text, &err) != WIRE_OK))
		return;
	id = header_find(buf_slice(&text), "Message-ID");
	if (scripted(slice_of("."), id))
		return;
	batch_add_count(&framed, text.len);
	buf_add(&framed, buf_slice(&text));
	append("received", buf_slice(&framed));
	buf_free(&framed);
	act(slice_of(taken), id);
}

static int
add_number(void *context, const char *entry, struct error *unused)
{
	(void)context;
	(void)unused;
	numbers = mem_grow(numbers, count, &room, sizeof *numbers);
	count += nntp_number(slice_of(entry), &numbers[count]);
	return 0;
}

static int
compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void
select_group(struct slice name)
{
	struct buf path = { 0 };

	buf_printf(&path, "groups/%.*s", SLICE_ARGS(name));
	if (access(buf_string(&path), F_OK) == -1) {
		buf_free(&path);
		wire_printf(&wire, "411 no such group");
		return;
	}
	buf_free(&group);
	group = path;
	count = current = 0;
	must(dir_each(NULL, group.p, add_number, NULL, &err) == 0);
	mem_sort(numbers, count, sizeof *numbers, compare_numbers);
	wire_printf(&wire, "211 %zu %" PRIu32 " %" PRIu32 " %.*s", count,
	    count > 0 ? numbers[0] : 1, count > 0 ? numbers[count - 1] : 0,
	    SLICE_ARGS(name));
}

/* Put the group's article at this index in text, and return its ID. */
static struct slice
load(size_t index)
{
	struct buf path = { 0 };

	buf_printf(&path, "%s/%" PRIu32, group.p, numbers[index]);
	text.len = 0;
	must(file_load(NULL, buf_string(&path), &text, &err) == 0);
	buf_free(&path);
	return header_find(buf_slice(&text), "Message-ID");
}

static void
show(unsigned code, struct slice argument)
{
	const uint32_t *found = current < count ? &numbers[current] : NULL;
	struct slice id;
	uint32_t number;

	if (argument.len > 0)
		found = nntp_number(argument, &number) && count > 0 ?
		    bsearch(&number, numbers, count, sizeof number,
			compare_numbers) :
		    NULL;
	if (found == NULL) {
		wire_printf(&wire, "%d no such article",
		    slice_starts(argument, "<") ? 430 : 423);
		return;
	}
	id = load(current = (size_t)(found - numbers));
	wire_printf(&wire, "%u %" PRIu32 " %.*s", code, *found, SLICE_ARGS(id));
	if (code == 220) {
		block_add(&wire.output, buf_slice(&text));
		block_end(&wire.output);
	}
}

static void
list(bool overview, struct slice argument)
{
	struct range range;

	if (!overview)
		(void)slice_word(&argument);
	must(nntp_range(slice_trim(argument), &range));
	wire_printf(&wire, "%d here it is", overview ? 224 : 221);
	for (size_t i = 0; i < count; i++) {
		struct slice id, date;

		if (numbers[i] < range.first || numbers[i] > range.last)
			continue;
		id = load(i);
		date = header_find(buf_slice(&text), "Date");
		buf_add_number(&wire.output, numbers[i]);
		/* Its References are longer than many clients allow a line. */
		if (overview)
			buf_printf(&wire.output,
			    "\ts\tf\t%.*s\t%.*s\t%3000s\t1\t1\r\n",
			    SLICE_ARGS(date), SLICE_ARGS(id), "<r@test>");
		else
			buf_printf(&wire.output, " %.*s\r\n", SLICE_ARGS(id));
	}
	block_end(&wire.output);
}

static void
start_tls(void)
{
	struct tls_context *context = tls_server("cert", "key", &err);

	must(context != NULL);
	over = wire_start_tls(&wire, context, NULL, &err) == -1;
	tls_context_free(context);
	if (!over)
		append("commands", slice_of("under TLS\n"));
}

static void
obey(struct slice verb, struct slice argument)
{
	if (slice_is(verb, "MODE")) {
		wire_printf(&wire, "%d ok",
		    slice_is(argument, "STREAM") ? 203 : 200);
	} else if (slice_is(verb, "STARTTLS") && access("cert", F_OK) == 0) {
		/* A client must not believe what came before the handshake. */
		act(slice_of("382 go on|281 forged"), argument);
		start_tls();
	} else if (slice_is(verb, "COMPRESS")) {
		wire_printf(&wire, "206 ok");
		wire_start_deflate(&wire);
	} else if (slice_is(verb, "AUTHINFO")) {
		wire_printf(&wire, "%d ok",
		    slice_starts(argument, "USER") ? 381 : 281);
	} else if (slice_is(verb, "CHECK")) {
		act(slice_of("238 %"), argument);
	} else if (slice_is(verb, "TAKETHIS")) {
		receive("239 %");
	} else if (slice_is(verb, "IHAVE")) {
		wire_printf(&wire, "335 go on");
		receive("235 thanks");
	} else if (slice_is(verb, "POST")) {
		wire_printf(&wire, "340 go on");
		receive("240 thanks");
	} else if (slice_is(verb, "GROUP")) {
		select_group(argument);
	} else if (slice_is(verb, "ARTICLE") || slice_is(verb, "STAT")) {
		show(slice_is(verb, "STAT") ? 223 : 220, argument);
	} else if (slice_is(verb, "NEXT") && current + 1 >= count) {
		wire_printf(&wire, "421 no more");
	} else if (slice_is(verb, "NEXT")) {
		current++;
		show(223, argument);
	} else if (slice_ends(verb, "OVER") || slice_ends(verb, "HDR")) {
		list(slice_ends(verb, "OVER"), argument);
	} else {
		over = slice_is(verb, "QUIT");
		wire_printf(&wire, "%s", over ? "205 bye" : "500 what?");
	}
}

static void
serve(int fd, bool tls)
{
	struct buf command = { 0 };
	struct slice line;

	must(wire_open(&wire, fd, fd, LIFETIME, &err) == 0);
	(void)alarm(LIFETIME);
	append("commands", slice_of("call\n"));
	over = false;
	heard = 0;
	count = 0;
	if (tls)
		start_tls();
	if (!over && !scripted(slice_of("call"), slice_of("")))
		wire_printf(&wire, "200 hello");
	while (!over &&
	    wire_line(&wire, NNTP_LINE_MAX, &line, &err) == WIRE_OK) {
		struct slice verb;

		command.len = 0;
		buf_printf(&command, "%.*s\n", SLICE_ARGS(line));
		append("commands", line = buf_slice(&command));
		verb = slice_word(&line);
		heard++;
		if (!scripted(verb, slice_trim(line)))
			obey(verb, slice_trim(line));
	}
	wire_linger(&wire);
	wire_close(&wire);
	buf_free(&command);
	(void)close(fd);
}

int
main(int argc, char **argv)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
		.sin_addr.s_addr = inet_addr("127.0.0.1") };
	socklen_t len = sizeof address;
	const int listener = socket(AF_INET, SOCK_STREAM, 0);
	struct dir here;
	int fd;

	(void)signal(SIGPIPE, SIG_IGN);
	(void)alarm(LIFETIME);
	if (listener == -1 ||
	    bind(listener, (struct sockaddr *)&address, len) == -1 ||
	    listen(listener, 8) == -1 ||
	    getsockname(listener, (struct sockaddr *)&address, &len) == -1)
		must(error_sys(&err, "listen") == 0);
	buf_printf(&text, "%u\n", (unsigned)ntohs(address.sin_port));
	must(dir_open(&here, NULL, ".", &err) == 0 &&
	    file_replace(&here, "port", buf_slice(&text), &err) == 0);
	dir_close(&here);
	while ((fd = accept(listener, NULL, NULL)) != -1)
		serve(fd, argc > 1 && strcmp(argv[1], "tls") == 0);
	perror("nntpmock: accept");
	return 1;
}
