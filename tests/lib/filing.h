/* filing.h - a site that holds articles, in either store. */
#ifndef TESTS_FILING_H
#define TESTS_FILING_H

#include <string.h>
#include <time.h>

#include "news/relay/relay.h"
#include "news/store/store.h"
#include "site.h"

/* Open a new site that has the groups a and b. */
static inline void
open_site_with(struct site *site, const char *conf)
{
	put_file("ctl/news.conf", conf);
	open_new_site(site, "a 00000 00001 y\nb 00000 00001 y\n");
}

/* Offer <NAME@test>, whose body is "The text of NAME.", and make it in text. */
static inline enum verdict
offer_to(struct relay *r, struct buf *text, const char *name,
    const char *groups)
{
	const struct origin origin = { .taken = time(NULL) };
	enum verdict verdict;
	struct article a;
	struct error err;

	buf_printf(text,
	    "Path: up!jo\nFrom: jo@example.org\nNewsgroups: %s\n"
	    "Subject: About %s\nMessage-ID: <%s@test>\n"
	    "Date: 1 Jan 2020 00:00:00 +0000\n\nThe text of %s.\n",
	    groups, name, name, name);
	assert_ok(article_parse(&a, buf_slice(text), text->len, &err), &err);
	assert_ok(relay_offer(r, &a, NULL, &origin, &verdict, &err), &err);
	return verdict;
}

/* Import it, in one commit. */
static inline enum verdict
offer_article(const struct site *site, const char *name, const char *groups)
{
	struct buf text = { 0 };
	enum verdict verdict;
	struct error err;
	struct relay *r =
	    relay_open(site, (struct relay_options){ .import = true }, &err);

	assert_ok(r != NULL ? 0 : -1, &err);
	verdict = offer_to(r, &text, name, groups);
	assert_ok(relay_commit(r, &err), &err);
	relay_close(r);
	buf_free(&text);
	return verdict;
}

/* File one in a, both in a and b, and two in b. */
static inline void
file_three(const struct site *site)
{
	assert_int_equal(offer_article(site, "one", "a"), VERDICT_FILED);
	assert_int_equal(offer_article(site, "both", "a,b"), VERDICT_FILED);
	assert_int_equal(offer_article(site, "two", "b"), VERDICT_FILED);
}

static inline struct store *
open_store(const struct site *site, enum store_use use)
{
	struct error err;
	struct store *s = store_open(site, use, &err);

	assert_ok(s != NULL ? 0 : -1, &err);
	return s;
}

/* The link holds an article with this body; or with NULL, it holds none. */
static inline void
assert_holds(const struct site *site, const char *group, uint32_t number,
    const char *want)
{
	struct store *s = open_store(site, STORE_ANY_ORDER);
	struct buf text = { 0 };
	struct slice head, body;
	struct error err;
	const int result = store_read(s,
	    (struct link){ slice_of(group), number }, SIZE_MAX, &text, &err);

	assert_ok(result, &err);
	assert_int_equal(result, want != NULL ? 0 : FILE_ABSENT);
	if (want != NULL) {
		assert_true(article_split(buf_slice(&text), &head, &body));
		assert_slice(body, want);
	}
	buf_free(&text);
	store_close(s);
}

static inline int
note_listed(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	(void)fields;
	(void)err;
	buf_printf(context, "%u ", (unsigned)number);
	return 0;
}

/* The group's overview has these numbers, each with a space after it. */
static inline void
assert_lists(const struct site *site, const char *group, const char *want)
{
	struct store *s = open_store(site, STORE_ANY_ORDER);
	struct buf got = { 0 };
	struct error err;

	assert_ok(store_overview(s, slice_of(group), 0, NUMBER_MAX, note_listed,
		      &got, &err),
	    &err);
	assert_buf(&got, want);
	buf_free(&got);
	store_close(s);
}

static inline struct expire_lock *
take_expire_lock(const struct site *site)
{
	struct error err;
	struct expire_lock *lock = expire_lock_take(site, false, &err);

	assert_ok(lock != NULL ? 0 : -1, &err);
	return lock;
}

/* Does the file have these words, before any NUL? */
static inline bool
file_says(const char *name, const char *words)
{
	struct buf text = { 0 };
	struct error err;
	bool found;

	assert_ok(file_load(NULL, name, &text, &err), &err);
	found = strstr(buf_string(&text), words) != NULL;
	buf_free(&text);
	return found;
}

#endif
