/* Running other programs. */
#include "news/base/child.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "../../lib/unit.h"
#include "news/base/stop.h"

#define PATH "/nonexistent:/usr/bin:/bin"

static const struct row {
	const char *script, *output, *error; /* one of the two is NULL */
} rows[] = {
	{ "echo out; echo warning >&2", "out\n", NULL },
	{ "cat", "", NULL },
	{ "echo $PATH $GIVEN $INHERITED $#", PATH " new kept 0\n", NULL },
	{ "dd if=/dev/zero bs=1024 count=500 >&2; echo done", "done\n", NULL },
	{ "printf 'a\\nb\\n' >&2; exit 3", NULL, "exited with status 3: a b" },
	{ "exit 1", NULL, "`exit 1' exited with status 1" },
	{ "kill -PIPE $$", NULL, "was killed by signal 13" },
	/* Plain words, which may be run without a shell, mean the same. */
	{ " printenv  GIVEN PATH ", "new\n" PATH "\n", NULL },
	{ "GIVEN=own printenv GIVEN", "own\n", NULL },
	{ "command printenv GIVEN", "new\n", NULL },
	{ "no-such-program now", NULL, "exited with status 127" },
	{ "cat /dev/zero", NULL, "writes too much" },
};

static void
runs_script(void **state)
{
	static const char *const env[] = { "GIVEN=new", NULL };
	const struct row *r = *state;
	const struct command command = {
		.shell = r->script, .path = PATH, .env = env, .timeout = 30
	};
	struct buf out = { 0 };
	struct error err;

	if (r->error != NULL) {
		assert_fails(child_run(&command, &out, &err), &err,
		    ERROR_SYSTEM, r->error);
	} else {
		assert_ok(child_run(&command, &out, &err), &err);
		assert_buf(&out, r->output);
	}
	buf_free(&out);
}

static const struct verdict_row {
	const char *script;
	int exit_code;
} verdict_rows[] = {
	{ "echo 'xz: (stdin): Compressed data is corrupt' >&2; exit 1", 1 },
	{ "echo 'xz: (stdin): Memory usage limit reached' >&2; exit 1", 1 },
	{ "echo 'Frame requires too much memory for decoding' >&2; exit 1", 1 },
	{ "echo 'Allocation error : not enough memory' >&2; exit 1", -1 },
	{ "echo 'gzip: memory exhausted' >&2; exit 1", -1 },
	{ "echo 'gpgv: Fatal: out of core' >&2; exit 2", -1 },
	{ "echo 'gzip: stdin: Input/output error' >&2; exit 1", -1 },
};

static void
a_child_in_trouble_gives_no_verdict(void **state)
{
	const struct verdict_row *r = *state;
	const struct command command = { .shell = r->script, .path = PATH };
	struct error err;
	struct child c;

	assert_ok(child_start(&c, &command, &err), &err);
	assert_fails(child_wait(&c, &err), &err, ERROR_SYSTEM, "with status");
	assert_int_equal(c.exit_code, r->exit_code);
}

static void
arguments_meet_no_shell(void **state)
{
	const char *argv[] = { "printf", "[%s]", "a b", "$PATH;*", NULL };
	const struct command command = { .argv = argv, .path = PATH };
	struct buf out = { 0 };
	struct error err;

	(void)state;
	assert_ok(child_run(&command, &out, &err), &err);
	assert_buf(&out, "[a b][$PATH;*]");
	argv[0] = "no-such-program";
	assert_fails(child_run(&command, NULL, &err), &err, ERROR_SYSTEM,
	    "no program no-such-program in " PATH);
	argv[0] = "/nonexistent/program";
	assert_fails(child_run(&command, NULL, &err), &err, ERROR_SYSTEM,
	    "/nonexistent/program");
	buf_free(&out);
}

static void
uses_the_given_files_and_directory(void **state)
{
	struct file in, out;
	struct command command = { .shell = "cat - here; echo $#",
		.cwd = "a b",
		.path = PATH,
		.in = &in,
		.out = &out };
	struct error err;

	put_file("in", "0123\n");
	put_file("a b/here", "here\n");
	assert_ok(file_open(&in, *state, "in", O_RDONLY, &err), &err);
	assert_ok(file_seek(&in, 2, &err), &err);
	assert_ok(file_create(&out, *state, "out", O_WRONLY, &err), &err);
	assert_ok(child_run(&command, NULL, &err), &err);
	command.cwd = "missing";
	assert_fails(child_run(&command, NULL, &err), &err, ERROR_SYSTEM,
	    "missing");
	assert_file("out", "23\nhere\n0\n");
	file_drop(&in);
	file_drop(&out);
}

static void
takes_more_than_a_pipe_holds(void **state)
{
	struct command command = { .shell = "test $(wc -c) -eq 1000000",
		.path = PATH,
		.pipe_in = true };
	struct buf data = { 0 };
	struct child c;
	struct error err;

	(void)state;
	add_repeated(&data, "0123456789", 100000);
	assert_ok(child_start(&c, &command, &err), &err);
	assert_ok(child_write(&c, buf_slice(&data), &err), &err);
	assert_ok(child_wait(&c, &err), &err);

	command.shell = "exit 7";
	assert_ok(child_start(&c, &command, &err), &err);
	assert_fails(child_write(&c, buf_slice(&data), &err), &err,
	    ERROR_SYSTEM, "write to `exit 7'");
	assert_int_equal(err.cause, EPIPE);
	assert_int_equal(child_wait(&c, &err), -1);
	assert_int_equal(c.exit_code, 7);
	buf_free(&data);
}

static void
timeout_kills_the_whole_group(void **state)
{
	char name[] = "a pipe";
	struct file out = { -1, name };
	const struct command command = { .shell = "sleep 30 & sleep 30",
		.path = PATH,
		.out = &out,
		.timeout = 1 };
	struct pollfd closed = { .events = POLLIN };
	struct error err;
	int ends[2];

	(void)state;
	assert_int_equal(pipe(ends), 0);
	closed.fd = ends[0];
	out.fd = ends[1];
	assert_fails(child_run(&command, NULL, &err), &err, ERROR_SYSTEM,
	    "timed out after 1 seconds");
	/* The pipe closes only when both sleeps have gone. */
	assert_int_equal(close(ends[1]), 0);
	assert_int_equal(poll(&closed, 1, 10000), 1);
	assert_int_equal(close(ends[0]), 0);
}

static void
does_not_wait_for_what_a_child_left_running(void **state)
{
	const struct command command = { .shell = "exec 3<&0; cat <&3 &",
		.path = PATH,
		.timeout = 10,
		.pipe_in = true };
	struct child c;
	struct error err;
	int held;

	(void)state;
	assert_ok(child_start(&c, &command, &err), &err);
	held = dup(c.in); /* so that cat lives on, holding stderr */
	assert_ok(child_wait(&c, &err), &err);
	assert_int_equal(close(held), 0);
}

int
main(void)
{
	struct error err;

	if (stop_install(&err) == -1 || setenv("GIVEN", "old", 1) == -1 ||
	    setenv("INHERITED", "kept", 1) == -1)
		return 1;
	ADD_ROWS(runs_script, rows);
	ADD_ROWS(a_child_in_trouble_gives_no_verdict, verdict_rows);
	ADD_TEST(arguments_meet_no_shell);
	ADD_FILE_TEST(uses_the_given_files_and_directory);
	ADD_TEST(takes_more_than_a_pipe_holds);
	ADD_TEST(timeout_kills_the_whole_group);
	ADD_TEST(does_not_wait_for_what_a_child_left_running);
	return run_added_tests();
}
