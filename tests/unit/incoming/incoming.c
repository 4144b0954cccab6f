/* Input that waits in in.coming. */
#include "news/incoming/incoming.h"

#include <time.h>
#include <unistd.h>

#include "../../lib/site.h"

#define WAITING "arts/" INCOMING_DIR "/"

static struct site site;
static struct dir incoming;
static unsigned reports;

static void
open_incoming(void)
{
	struct error err;

	open_new_site(&site, "");
	assert_ok(incoming_open(&incoming, &site.arts, &err), &err);
	reports = 0;
}

static void
close_incoming(void)
{
	dir_close(&incoming);
	site_close(&site);
}

static int
count_report(const struct site *s, const struct error *err)
{
	(void)s;
	(void)err;
	reports++;
	return 0;
}

/* Add "SENDER:INPUT;" to a buffer. */
static int
take(void *context, const char *name, struct error *err)
{
	struct waiting_input input;
	char text[100];
	ssize_t got;

	if (incoming_claim(&incoming, name, &input, err) == -1)
		return -1;
	got = file_read_at(&input.file, text, sizeof text, input.start, err);
	assert_ok(got, err);
	assert_in_range(input.taken, time(NULL) - 600, time(NULL) + 1);
	buf_printf(context, "%s:%.*s;", input.sender, (int)got, text);
	file_drop(&input.file);
	return 0;
}

static void
assert_takes(const char *want)
{
	struct buf got = { 0 };

	assert_true(incoming_each(&site, &incoming, &incoming, take, &got,
	    count_report));
	assert_buf(&got, want);
	buf_free(&got);
}

static void
queue(const char *text, const char *sender)
{
	struct stream input;
	struct error err;
	struct file f;

	put_file("input", text);
	assert_ok(file_open(&f, NULL, "input", O_RDONLY, &err), &err);
	stream_from_range(&input, &f, 0, STREAM_NO_END);
	assert_ok(incoming_queue(&incoming, &input, sender, &err), &err);
	stream_free(&input);
	file_drop(&f);
}

static void
queued_input_comes_back_with_its_sender(void **state)
{
	(void)state;
	open_incoming();
	queue("news\n", "oak");
	assert_takes("oak:news\n;");
	close_incoming();
}

static void
a_sender_cannot_add_a_line(void **state)
{
	(void)state;
	open_incoming();
	queue("news\n", "oak\n#! rnews 1");
	assert_takes("?:news\n;");
	close_incoming();
}

static void
whole_inputs_are_taken_in_order_unless_paused(void **state)
{
	(void)state;
	open_incoming();
	put_file(WAITING "2", "second");
	put_file(WAITING "1", "first");
	put_file(WAITING ".part.3", "unfinished");
	assert_takes(":first;:second;");
	assert_true(exists(WAITING ".part.3"));
	put_file(WAITING "stop", "");
	assert_takes("");
	close_incoming();
}

static void
a_link_is_reported_and_holds_up_nothing(void **state)
{
	(void)state;
	open_incoming();
	put_file("private", "secret");
	assert_int_equal(symlink("../../private", WAITING "1"), 0);
	assert_int_equal(link("private", WAITING "2"), 0);
	put_file(WAITING "3", "news");
	assert_takes(":news;");
	assert_int_equal(reports, 2);
	close_incoming();
}

static void
an_input_has_one_taker_at_a_time(void **state)
{
	struct waiting_input first, second;
	struct error err;

	(void)state;
	open_incoming();
	put_file(WAITING "1", "news");
	assert_int_equal(incoming_claim(&incoming, "1", &first, &err), 0);
	assert_int_equal(incoming_claim(&incoming, "1", &second, &err),
	    FILE_ABSENT);
	file_drop(&first.file);
	assert_takes(":news;");
	close_incoming();
}

int
main(void)
{
	ADD_FILE_TEST(queued_input_comes_back_with_its_sender);
	ADD_FILE_TEST(a_sender_cannot_add_a_line);
	ADD_FILE_TEST(whole_inputs_are_taken_in_order_unless_paused);
	ADD_FILE_TEST(a_link_is_reported_and_holds_up_nothing);
	ADD_FILE_TEST(an_input_has_one_taker_at_a_time);
	return run_added_tests();
}
