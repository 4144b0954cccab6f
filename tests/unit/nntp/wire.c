/* A connection, over a socket pair.  TLS is tried through nntpd. */
#include "news/nntp/wire.h"

#include <sys/socket.h>

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "../../lib/unit.h"
#include "news/nntp/block.h"

/* The two ends of one connection. */
static struct wire a, b;
static int fds[2];
static struct error err;

static void
connect_ends(void)
{
	assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, fds), 0);
	assert_ok(wire_open(&a, fds[0], fds[0], 5, &err), &err);
	assert_ok(wire_open(&b, fds[1], fds[1], 5, &err), &err);
}

static void
close_ends(void)
{
	wire_close(&a);
	wire_close(&b);
	(void)close(fds[0]);
	(void)close(fds[1]);
}

static void
expect(struct wire *w, const char *want)
{
	struct slice line;

	assert_int_equal(wire_line(w, 10, &line, &err), WIRE_OK);
	assert_slice(line, want);
}

static void
lines_have_a_limit_and_an_end(void **state)
{
	struct slice line;

	(void)state;
	connect_ends();
	wire_printf(&a, "a\r\n%d", 1);
	buf_add_string(&a.output, "0123456789\n0123456789x\r\n");
	add_repeated(&a.output, "x", 100000);
	buf_add_string(&a.output, "\r\nnext\r\ncut");
	assert_ok(wire_flush(&a, &err), &err);
	assert_int_equal(shutdown(fds[0], SHUT_WR), 0);
	expect(&b, "a  1");
	expect(&b, "0123456789");
	assert_int_equal(wire_line(&b, 10, &line, &err), WIRE_TOO_LONG);
	assert_int_equal(wire_line(&b, 10, &line, &err), WIRE_TOO_LONG);
	expect(&b, "next");
	assert_int_equal(wire_line(&b, 10, &line, &err), WIRE_ENDED);
	close_ends();
}

static void
silence_and_deafness_time_out(void **state)
{
	struct slice line;

	(void)state;
	connect_ends();
	assert_int_equal(wire_wait(&a, 1, &err), 0);
	a.timeout = 0;
	assert_fails(wire_line(&a, 10, &line, &err), &err, ERROR_SYSTEM,
	    "timed out");
	add_repeated(&a.output, "0123456789", MIB);
	assert_int_equal(wire_flush(&a, &err), -1);
	assert_int_equal(err.cause, ETIMEDOUT);
	close_ends();
}

static void
a_writer_hears_one_who_hung_up(void **state)
{
	(void)state;
	connect_ends();
	wire_printf(&b, "400 bye");
	assert_ok(wire_flush(&b, &err), &err);
	assert_int_equal(shutdown(fds[1], SHUT_RDWR), 0);
	add_repeated(&a.output, "0123456789", MIB);
	assert_int_equal(wire_wait(&a, 1000, &err), 1);
	expect(&a, "400 bye");
	close_ends();
}

static void
compression_starts_within_one_write(void **state)
{
	struct buf text = { 0 }, got = { 0 };

	(void)state;
	connect_ends();
	add_repeated(&text, ".a line that packs well\n", 50000);
	wire_printf(&a, "206 go");
	wire_start_deflate(&a);
	block_add(&a.output, buf_slice(&text));
	block_end(&a.output);
	assert_int_equal(wire_flush(&a, &err), 0);
	assert_true(a.sent < text.len / 20);
	expect(&b, "206 go");
	wire_start_deflate(&b);
	assert_int_equal(wire_block(&b, text.len, &got, &err), WIRE_OK);
	assert_slices(buf_slice(&got), buf_slice(&text));
	assert_int_equal(write(fds[0], "\xff\xff\xff", 3), 3);
	assert_fails(wire_wait(&b, 1000, &err), &err, ERROR_DATA, "compressed");
	buf_free(&text);
	buf_free(&got);
	close_ends();
}

int
main(void)
{
	(void)signal(SIGPIPE, SIG_IGN);
	ADD_TEST(lines_have_a_limit_and_an_end);
	ADD_TEST(silence_and_deafness_time_out);
	ADD_TEST(a_writer_hears_one_who_hung_up);
	ADD_TEST(compression_starts_within_one_write);
	return run_added_tests();
}
