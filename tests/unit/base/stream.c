/* Buffered reading. */
#include "news/base/stream.h"

#include <unistd.h>

#include "../../lib/unit.h"

/* Hand out a slice a few bytes at a time, as a slow pipe would. */
static ssize_t
trickle(struct stream *s, char *to, size_t room, struct error *err)
{
	struct slice *rest = s->source;
	struct slice piece =
	    slice_head(slice_head(*rest, room), 1 + random_below(9));

	if (slice_has(piece, '!'))
		return error_set(err, ERROR_DATA, "broken");
	memcpy(to, piece.p, piece.len);
	*rest = slice_from(*rest, piece.len);
	return (ssize_t)piece.len;
}

static void
lines_do_not_depend_on_reads(void **state)
{
	(void)state;
	for (size_t len = 1; len < 300; len++) {
		struct buf text = { 0 };
		struct slice source, rest, line;
		struct stream s = {
			.read = trickle, .source = &source, .end = STREAM_NO_END
		};
		struct error err;

		add_random(&text, S("abcd\0\r\n"), len);
		source = rest = buf_slice(&text);
		while (rest.len > 0) {
			const size_t ahead = random_below(20);

			assert_ok(stream_fill(&s, ahead, &err), &err);
			assert_slices(slice_head(stream_view(&s), ahead),
			    slice_head(rest, ahead));
			assert_int_equal(stream_line(&s, &line, &err), 1);
			assert_slices(line,
			    slice_head(rest, slice_find(rest, '\n') + 1));
			rest = slice_from(rest, line.len);
			assert_int_equal(s.offset, len - rest.len);
		}
		assert_int_equal(stream_line(&s, &line, &err), 0);
		stream_free(&s);
		buf_free(&text);
	}
}

static void
failure_is_not_the_end(void **state)
{
	struct slice source = S("no newline yet!"), line;
	struct stream s = {
		.read = trickle, .source = &source, .end = STREAM_NO_END
	};
	struct error err;

	(void)state;
	assert_fails(stream_line(&s, &line, &err), &err, ERROR_DATA, "broken");
	assert_false(s.ended);
	stream_free(&s);
}

static void
range_is_kept_to(void **state)
{
	struct file from, to;
	struct stream s;
	struct error err;

	put_file("from", "0123456789");
	assert_ok(file_open(&from, *state, "from", O_RDONLY, &err), &err);
	assert_ok(file_create(&to, *state, "to", O_WRONLY, &err), &err);
	stream_from_range(&s, &from, 2, 8);
	assert_ok(stream_copy(&s, &to, 4, &err), &err);
	assert_file("to", "2345");
	assert_int_equal(s.offset, 6);
	assert_ok(stream_copy(&s, &to, STREAM_NO_END, &err), &err);
	assert_file("to", "234567");
	assert_int_equal(lseek(from.fd, 0, SEEK_CUR), 0);
	stream_free(&s);
	file_drop(&from);
	file_drop(&to);
}

static int
fail_if_set(void *flag, struct error *err)
{
	return *(const bool *)flag ? error_set(err, ERROR_SYSTEM, "abandoned") :
				     0;
}

static void
wait_on_a_pipe_can_be_abandoned(void **state)
{
	char name[] = "the pipe";
	bool abandon = false;
	struct file f = { -1, name };
	struct stream s;
	struct slice line;
	struct error err;
	int ends[2];

	(void)state;
	assert_int_equal(pipe(ends), 0);
	assert_int_equal(write(ends[1], "one\ntw", 6), 6);
	f.fd = ends[0];
	stream_from_pipe(&s, &f);
	s.tick = fail_if_set;
	s.tick_context = &abandon;
	assert_int_equal(stream_line(&s, &line, &err), 1);
	assert_slice(line, "one\n");
	abandon = true;
	assert_fails(stream_line(&s, &line, &err), &err, ERROR_SYSTEM,
	    "abandoned");
	abandon = false;
	assert_int_equal(close(ends[1]), 0);
	assert_int_equal(stream_line(&s, &line, &err), 1);
	assert_slice(line, "tw");
	assert_int_equal(close(ends[0]), 0);
	stream_free(&s);
}

static int
measure_line(void *context, struct slice line, struct error *err)
{
	if (slice_is(line, "stop\n"))
		return error_set(err, ERROR_DATA, "stopped");
	assert_true(line.len < 9 * MIB);
	*(size_t *)context += line.len;
	return 0;
}

static void
endless_line_comes_in_pieces(void **state)
{
	struct file f;
	struct error err;
	size_t total = 0;

	assert_int_equal(file_each_line(*state, "f", measure_line, &total,
			     &err),
	    FILE_ABSENT);
	assert_ok(file_create(&f, *state, "f", O_WRONLY, &err), &err);
	assert_ok(file_close(&f, file_truncate(&f, 20 * MIB, &err), &err),
	    &err);
	assert_int_equal(file_each_line(*state, "f", measure_line, &total,
			     &err),
	    0);
	assert_int_equal(total, 20 * MIB);
	put_file("f", "1\nstop\n2\n");
	assert_fails(file_each_line(*state, "f", measure_line, &total, &err),
	    &err, ERROR_DATA, "stopped");
	assert_int_equal(total, 20 * MIB + 2);
}

int
main(void)
{
	ADD_TEST(lines_do_not_depend_on_reads);
	ADD_TEST(failure_is_not_the_end);
	ADD_FILE_TEST(range_is_kept_to);
	ADD_TEST(wait_on_a_pipe_can_be_abandoned);
	ADD_FILE_TEST(endless_line_comes_in_pieces);
	return run_added_tests();
}
