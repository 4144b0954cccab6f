/* Reading a site with no lock. */
#include "news/view/view.h"

#include "../../lib/site.h"
#include "news/commit/journal.h"
#include "news/format/record.h"

#define ONE "<1@x>\t1~-~4\ta/1\n"

static int
add_number(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	(void)err;
	buf_printf(context, "%u%.*s", (unsigned)number, SLICE_ARGS(fields));
	return 0;
}

static void
assert_shows(struct view *v, uint32_t high, const char *overview)
{
	struct buf text = { 0 };
	struct index_hit hit;
	struct error err;

	assert_int_equal(active_find(view_active(v, &err), S("a"))->high, high);
	assert_int_equal(view_find(v, S("<1@X>"), &hit, &err), 1);
	assert_int_equal(view_find(v, S("<2@x>"), &hit, &err), high == 2);
	assert_ok(view_overview(v, S("a"), 0, NUMBER_MAX, add_number, &text,
		      &err),
	    &err);
	assert_buf(&text, overview);
	assert_int_equal(view_read(v, (struct link){ S("a"), 2 }, 9, &text,
			     &err),
	    high == 2 ? 0 : FILE_ABSENT);
	buf_free(&text);
}

static void
shows_a_commit_only_once_it_is_retired(void **state)
{
	struct journal j = { 0 };
	struct index *index;
	struct error err;
	struct site site;
	struct turn *turn;
	struct view *v;

	(void)state;
	open_new_site(&site, "a 1 1 y\n");
	put_file("ctl/history", ONE);
	put_file("arts/a/.overview", "1\tone\n");
	assert_non_null(v = view_open(&site, STORE_ANY_ORDER, &err));
	assert_shows(v, 1, "1\tone\n");
	assert_false(exists("ctl/history.db"));

	turn = take_turn(&site);
	assert_ok(index_update(index = index_new(&site), turn, &err), &err);
	journal_note_links(&j, S("a"), 2, 2);
	journal_note_history(&j, sizeof ONE - 1);
	assert_ok(journal_sync(&j, turn, &err), &err);
	put_file("arts/a/2", "two\n");
	append_file("arts/a/.overview", "2\ttwo\n");
	append_file("ctl/history", "<2@x>\t1~-~4\ta/2\n");
	put_file("ctl/active", "a 2 1 y\n");
	assert_shows(v, 1, "1\tone\n");

	assert_ok(journal_retire(&j, &err), &err);
	assert_shows(v, 2, "1\tone\n2\ttwo\n");
	journal_free(&j);
	index_free(index);
	turn_end(turn);
	view_close(v);
	site_close(&site);
}

#define PACK "0000000100000001"

/* Add a/NUMBER to the pack, and its line to the log. */
static void
add_to_pack(struct buf *pack, struct buf *log, unsigned number)
{
	const size_t start = pack->len;
	const char link[] = { 'a', ':', (char)('0' + number) };
	const struct record r = { .place = { 0x100000001, (uint32_t)start },
		.size = 5,
		.link = { link, sizeof link },
		.statuses = S("L") };

	record_format(pack, &r);
	record_set_check(pack->p + start, pack->len - start, S("te"),
	    S("xt\n"));
	buf_add_string(pack, "text\n");
	buf_printf(log, "a %u\t" PACK ":%zu\tfields\n", number, start);
	put_file("arts/packs.d/" PACK ".batch", buf_string(pack));
	put_file("arts/packs.d/overview.1/log", buf_string(log));
}

static int
read_number(struct view *v, uint32_t number)
{
	struct buf text = { 0 };
	struct error err;
	const int result =
	    view_read(v, (struct link){ S("a"), number }, 9, &text, &err);

	buf_free(&text);
	return result;
}

/* Reading one article brings in the places of its neighbours. */
static void
keeps_no_uncommitted_place_as_committed(void **state)
{
	struct buf pack = { 0 }, log = { 0 };
	struct journal j = { 0 };
	struct error err;
	struct site site;
	struct turn *turn;
	struct view *v, *late;

	(void)state;
	put_file("ctl/news.conf", "store packs\n");
	open_new_site(&site, "a 1 1 y\n");
	add_to_pack(&pack, &log, 1);
	assert_non_null(v = view_open(&site, STORE_ANY_ORDER, &err));
	assert_non_null(late = view_open(&site, STORE_ANY_ORDER, &err));
	view_new_requests(v);
	view_new_requests(late);
	assert_int_equal(read_number(v, 1), 0);

	turn = take_turn(&site);
	journal_note_links(&j, S("a"), 2, 2);
	assert_ok(journal_sync(&j, turn, &err), &err);
	add_to_pack(&pack, &log, 2);
	assert_non_null(view_active(late, &err));
	for (int i = 0; i < 2; i++) {
		assert_int_equal(read_number(late, 1), 0);
		assert_int_equal(read_number(late, 2), FILE_ABSENT);
		assert_int_equal(read_number(v, 1), 0);
		assert_int_equal(read_number(v, 2), FILE_ABSENT);
	}
	assert_ok(journal_retire(&j, &err), &err);
	assert_int_equal(read_number(v, 2), 0);
	assert_int_equal(read_number(late, 2), 0);
	journal_free(&j);
	turn_end(turn);
	view_close(v);
	view_close(late);
	site_close(&site);
	buf_free(&pack);
	buf_free(&log);
}

/* With gaps, a line that is longer than a read, and a torn one at the end. */
static void
finds_any_range_of_a_long_overview(void **state)
{
	struct buf all = { 0 }, want = { 0 }, got = { 0 };
	struct error err;
	struct site site;
	struct view *v;

	(void)state;
	open_new_site(&site, "");
	for (unsigned n = 3; n <= 3000; n += 3) {
		buf_printf(&all, "%u\t", n);
		add_repeated(&all, "x", n == 1500 ? 15000 : 100);
		buf_add_char(&all, '\n');
	}
	buf_add_string(&all, "3003\ttorn");
	put_file("arts/a/.overview", buf_string(&all));
	assert_non_null(v = view_open(&site, STORE_ANY_ORDER, &err));
	for (unsigned first = 0; first < 3010; first++) {
		want.len = got.len = 0;
		for (unsigned n = first; n <= first + 4; n++)
			if (n % 3 == 0 && n > 0 && n <= 3000) {
				buf_printf(&want, "%u\t", n);
				add_repeated(&want, "x",
				    n == 1500 ? 15000 : 100);
				buf_add_char(&want, '\n');
			}
		assert_ok(view_overview(v, S("a"), first, first + 4, add_number,
			      &got, &err),
		    &err);
		assert_buf(&got, buf_string(&want));
	}
	buf_free(&all);
	buf_free(&want);
	buf_free(&got);
	view_close(v);
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(shows_a_commit_only_once_it_is_retired);
	ADD_FILE_TEST(keeps_no_uncommitted_place_as_committed);
	ADD_FILE_TEST(finds_any_range_of_a_long_overview);
	return run_added_tests();
}
