/* Small commits, compiled here with a sync that a second writer can overtake.
 */
#define file_sync spy_sync
#define os_millis still_millis
/* NOLINTNEXTLINE(bugprone-suspicious-include) */
#include "../../../src/libnews/commit/committer.c"

#include <errno.h>

#include "../../lib/filing.h"

/* It commits during the next sync, which then fails. */
static struct relay *overtaking;

/* No checkpoint falls due, however slow the machine. */
uint64_t
still_millis(void)
{
	return 1;
}

static int
commit_one(struct relay *r, const char *name)
{
	struct buf text = { 0 };
	struct error err;
	int result;

	assert_int_equal(offer_to(r, &text, name, "a"), VERDICT_FILED);
	result = relay_commit(r, &err);
	buf_free(&text);
	return result;
}

int
spy_sync(const struct file *f, struct error *err)
{
	struct relay *other = overtaking;

	if (other == NULL)
		return 0;
	overtaking = NULL;
	assert_int_equal(commit_one(other, "overtaking"), 0);
	errno = EIO;
	return error_sys(err, "sync %s", f->path);
}

static struct relay *
open_peer(const struct site *site)
{
	struct error err;
	struct relay *r = relay_open(site,
	    (struct relay_options){ .import = true, .stays = true }, &err);

	assert_ok(r != NULL ? 0 : -1, &err);
	return r;
}

/* The disk may lack the failed record, and a replay would stop at the gap. */
static void
a_failed_sync_has_what_came_after_it_made_safe(void **state)
{
	struct relay *first, *second;
	struct site site;

	(void)state;
	open_site_with(&site, "store packs\nmin-free 0\n");
	assert_int_equal(offer_article(&site, "old", "a"), VERDICT_FILED);
	site.trusts_cache = true;
	first = open_peer(&site);
	second = open_peer(&site);
	assert_int_equal(commit_one(second, "early"), 0);
	assert_true(file_says("ctl/journal", "tidings-journal 2 C"));

	overtaking = second;
	assert_int_equal(commit_one(first, "failed"), -1);
	assert_true(file_says("ctl/journal", "tidings-journal 1 I"));
	assert_lists(&site, "a", "1 2 3 4 ");
	assert_holds(&site, "a", 4, "The text of overtaking.\n");
	relay_close(first);
	relay_close(second);
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(a_failed_sync_has_what_came_after_it_made_safe);
	return run_added_tests();
}
