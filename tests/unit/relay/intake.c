/* The way in, as a server uses it: open across commits, with each verdict. */
#include "news/relay/intake.h"

#include "../../lib/site.h"
#include "news/site/lock.h"

#define NOW 1000000000
#define ARTICLE(id, groups, end)                                   \
	"Path: up!x" end "From: a@b" end "Subject: s" end          \
	"Date: 9 Sep 2001 01:00 GMT" end "Newsgroups: " groups end \
	"Message-ID: <" id "@x>" end end "Text." end

static int
unexpected(const struct site *site, const struct error *err)
{
	(void)site;
	fail_msg("%s", err->text);
	return 0;
}

static void
add(struct intake *in, struct arrivals *list, const char *text)
{
	struct error err;

	assert_ok(intake_add(in, list, slice_of(text), &err), &err);
}

static void
assert_unlocked(const struct site *site)
{
	struct file lock;
	struct error err;

	assert_int_equal(lock_take(&lock, &site->ctl, LOCK_SITE, false, &err),
	    0);
	lock_release(&lock);
}

static void
each_article_gets_its_verdict(void **state)
{
	const struct origin origin = { .sender = "up", .taken = NOW };
	struct arrivals list = { 0 };
	struct names kept;
	struct intake in;
	struct site site;
	struct error err;

	(void)state;
	open_new_site(&site,
	    "a.b 0000000000 00001 y\na.x 0000000000 00001 x\n");
	assert_ok(intake_open(&in, &site, (struct relay_options){ 0 },
		      unexpected, &err),
	    &err);
	add(&in, &list, ARTICLE("1", "a.b", "\r\n"));
	add(&in, &list, ARTICLE("2", "a.x", "\n"));
	add(&in, &list, ARTICLE("3", "a.unknown", "\n"));
	add(&in, &list, "Message-ID: <4@x>\n\nText.\n");
	assert_unlocked(&site);
	assert_ok(intake_file(&in, &list, &origin, &err), &err);
	assert_unlocked(&site);
	assert_int_equal(list.v[0].verdict, VERDICT_FILED);
	assert_null(list.v[0].reason);
	assert_int_equal(list.v[1].verdict, VERDICT_UNWANTED);
	assert_string_equal(list.v[1].reason,
	    "all groups excluded in active `a.x'");
	assert_int_equal(list.v[2].verdict, VERDICT_JUNKED);
	assert_int_equal(list.v[3].verdict, VERDICT_UNFIT);
	assert_ok(dir_list(&site.arts, BAD_DIR, &kept, &err), &err);
	assert_int_equal(kept.count, 2);

	arrivals_clear(&list);
	add(&in, &list, ARTICLE("1", "a.b", "\n"));
	add(&in, &list, ARTICLE("4", "a.b", "\n"));
	assert_ok(intake_file(&in, &list, &origin, &err), &err);
	assert_int_equal(list.v[0].verdict, VERDICT_DUPLICATE);
	assert_int_equal(list.v[1].verdict, VERDICT_FILED);
	intake_follow_up(&in);

	names_free(&kept);
	arrivals_free(&list);
	intake_close(&in);
	site_close(&site);
}

static void
a_list_holds_a_large_article_only_alone(void **state)
{
	struct arrivals list = { 0 };

	(void)state;
	assert_true(arrivals_fit(&list, 2 * ARRIVALS_BYTES));
	(void)arrivals_add(&list, S("x"));
	assert_true(arrivals_fit(&list, ARRIVALS_BYTES - 1));
	assert_false(arrivals_fit(&list, ARRIVALS_BYTES));
	arrivals_free(&list);
}

int
main(void)
{
	ADD_FILE_TEST(each_article_gets_its_verdict);
	ADD_TEST(a_list_holds_a_large_article_only_alone);
	return run_added_tests();
}
