/* Searches, counts and lists against a plain scan of invented articles. */
#include "news/search/catalog.h"

#include <stdlib.h>

#include "../../lib/filing.h"
#include "news/format/date.h"
#include "news/search/wordindex.h"

#define ARTICLES 1500
#define WORDS 6 /* in each; the first two are its subject */
#define YEAR_1993 INT64_C(725846400)

/* As written in quoted-printable Latin-1, as typed, and as compared. */
static const struct word {
	const char *written, *typed, *plain;
} vocabulary[] = { { "Gr=F6=DFe", "GRÖSSE", "grosse" },
	{ "gro=DF", "groß", "gross" }, { "caf=E9", "cafe", "cafe" },
	{ "the", "The", "the" }, { "THE", "the", "the" },
	{ "then", "then", "then" }, { "null", "null", "null" },
	{ "c89", "C89", "c89" } };

static struct model {
	const struct word *words[WORDS];
	int64_t date;
	bool in_a, in_b, unarchived;
	size_t parent; /* its own number if it has none */
} models[ARTICLES];

struct set {
	bool has[ARTICLES];
};

static void
invent(struct buf *text, size_t n)
{
	struct model *m = &models[n];

	*m =
	    (struct model){ .date = YEAR_1993 + (int64_t)random_below(90) * DAY,
		    .in_a = random_below(3) > 0,
		    .unarchived = random_below(10) == 0,
		    .parent = random_below(2) ? n : random_below(n + 1) };
	m->in_b = !m->in_a || random_below(4) == 0;
	for (size_t i = 0; i < WORDS; i++)
		m->words[i] = &RANDOM_OF(vocabulary);
	buf_printf(text,
	    "Path: up\nFrom: jo@x\nNewsgroups: %s\nMessage-ID: <%zu@x>\nReferences: <%zu@x>\n"
	    "Subject: =?iso-8859-1?q?%s_%s?=\nX-No-Archive: %s\n"
	    "Content-Transfer-Encoding: quoted-printable\nDate: ",
	    !m->in_b	? "a" :
		m->in_a ? "a,b" :
			  "b",
	    n, m->parent, m->words[0]->written, m->words[1]->written,
	    m->unarchived ? "Yes" : "no");
	date_format(text, m->date);
	buf_add_string(text, "\n\n");
	for (size_t i = 2; i < WORDS; i++)
		buf_printf(text, "%s,\n", m->words[i]->written);
}

static void
file_some(const struct site *site, size_t from, size_t to)
{
	const struct origin origin = { .taken = time(NULL) };
	struct buf *texts = mem_alloc(to, sizeof *texts);
	enum verdict verdict;
	struct error err;
	struct article a;
	struct relay *r =
	    relay_open(site, (struct relay_options){ .import = true }, &err);

	assert_non_null(r);
	for (size_t n = from; n < to; n++) {
		invent(&texts[n], n);
		assert_ok(article_parse(&a, buf_slice(&texts[n]), texts[n].len,
			      &err),
		    &err);
		assert_ok(relay_offer(r, &a, NULL, &origin, &verdict, &err),
		    &err);
	}
	assert_ok(relay_commit(r, &err), &err);
	relay_close(r);
	for (size_t n = from; n < to; n++)
		buf_free(&texts[n]);
	free(texts);
}

static bool
has_words(const struct model *m, size_t end, const char *first, bool prefix,
    const char *second)
{
	for (size_t i = 0; i < end; i++)
		if ((prefix ? slice_starts :
			      slice_is)(slice_of(m->words[i]->plain), first) &&
		    (second == NULL ||
			(i != 1 && i + 1 < end &&
			    strcmp(m->words[i + 1]->plain, second) == 0)))
			return true;
	return false;
}

/* Add a term to a query, and return the articles that fit it. */
static struct set
invent_term(struct buf *q, bool b_is_seen)
{
	const struct word *w = &RANDOM_OF(vocabulary),
			  *next = &RANDOM_OF(vocabulary);
	const size_t kind = random_below(7), id = random_below(ARTICLES);
	struct set s;

	if (kind < 3)
		buf_printf(q, "%s%s%s", kind == 1 ? "subject:" : "", w->typed,
		    kind == 2 ? "*" : "");
	else if (kind == 3)
		buf_printf(q, "\"%s %s\"", w->typed, next->typed);
	else if (kind == 4)
		buf_printf(q, "id:%zu@X", id);
	else
		buf_add_string(q, kind == 5 ? "group:b" : "date:..1993-01");
	for (size_t n = 0; n < ARTICLES; n++) {
		const struct model *m = &models[n];

		if (kind < 4)
			s.has[n] = has_words(m, kind == 1 ? 2 : WORDS, w->plain,
			    kind == 2, kind == 3 ? next->plain : NULL);
		else if (kind == 4)
			s.has[n] = n == id;
		else
			s.has[n] = kind == 5 ? m->in_b && b_is_seen :
					       m->date < YEAR_1993 + 31 * DAY;
	}
	return s;
}

/* NOLINTBEGIN(misc-no-recursion): a query has few terms. */
static struct set
invent_query(struct buf *q, unsigned depth, bool b_is_seen)
{
	const bool either = random_below(2), negated = random_below(4) == 0;
	struct set a, b;

	if (depth == 0)
		return invent_term(q, b_is_seen);
	buf_add_char(q, '(');
	a = invent_query(q, depth - 1, b_is_seen);
	buf_printf(q, " %s%s", either ? "OR " : "", negated ? "NOT " : "");
	b = invent_query(q, (unsigned)random_below(depth), b_is_seen);
	buf_add_char(q, ')');
	for (size_t n = 0; n < ARTICLES; n++)
		a.has[n] = either ? a.has[n] || b.has[n] != negated :
				    a.has[n] && b.has[n] != negated;
	return a;
}
/* NOLINTEND(misc-no-recursion) */

static bool
is_seen(size_t n, struct scope scope)
{
	return !scope.public || (models[n].in_a && !models[n].unarchived);
}

static size_t
number_of(const struct summary *s)
{
	return strtoul(s->id.p + 1, NULL, 10);
}

static void
check_search(struct catalog *c, struct scope scope)
{
	struct buf text = { 0 };
	struct set want =
	    invent_query(&text, (unsigned)random_below(4), !scope.public);
	struct place below = PLACE_TOP;
	struct page page = { .more = true };
	struct error err;
	struct query q;
	size_t where;

	assert_ok(query_parse(&q, buf_slice(&text), &where, &err), &err);
	for (size_t most = 3; page.more; most *= 8) {
		assert_ok(catalog_search(c, &q, below, most, &page, &err),
		    &err);
		for (size_t i = 0; i < page.count; i++) {
			const size_t n = number_of(&page.v[i].article);

			if (!want.has[n] || !is_seen(n, scope) ||
			    models[n].date > below.date)
				fail_msg("%s: %zu is wrong", buf_string(&text),
				    n);
			want.has[n] = false;
			below = page.v[i].place;
		}
	}
	for (size_t n = 0; n < ARTICLES; n++)
		if (want.has[n] && is_seen(n, scope))
			fail_msg("%s: %zu is missed", buf_string(&text), n);
	query_free(&q);
	buf_free(&text);
}

/* The ID that holds a thread together may be that of an article out of sight.
 */
static size_t
root_of(size_t n, struct scope scope)
{
	while (is_seen(n, scope) && models[n].parent != n)
		n = models[n].parent;
	return n;
}

static void
check_group(struct catalog *c, struct scope scope)
{
	size_t sizes[ARTICLES] = { 0 }, in_a = 0, count;
	struct page page = { .more = true };
	const struct month_count *months;
	const struct group_count *groups;
	struct place below = PLACE_TOP;
	struct set due = { 0 };
	struct error err;

	for (size_t n = 0; n < ARTICLES; n++)
		if (is_seen(n, scope)) {
			sizes[root_of(n, scope)]++;
			due.has[root_of(n, scope)] |= models[n].in_a;
			in_a += models[n].in_a;
		}
	assert_ok(catalog_groups(c, &groups, &count, &err), &err);
	assert_int_equal(count, scope.public ? 1 : 2);
	assert_int_equal(groups[0].articles, in_a);
	assert_ok(catalog_months(c, S("a"), &months, &count, &err), &err);
	assert_int_equal(count, 3);
	assert_int_equal(months[0].articles + months[1].articles +
		months[2].articles,
	    in_a);
	while (page.more) {
		assert_ok(catalog_threads(c, S("a"), below, 50, &page, &err),
		    &err);
		for (size_t i = 0; i < page.count; i++) {
			const size_t root =
			    root_of(number_of(&page.v[i].article), scope);

			assert_true(due.has[root]);
			assert_int_equal(page.v[i].articles, sizes[root]);
			due.has[root] = false;
			below = page.v[i].place;
		}
	}
	assert_memory_equal(&due, &(struct set){ 0 }, sizeof due);
}

/* Two stretches are in the index, and the last articles are not. */
static void
answers_agree_with_a_scan(void **state)
{
	const struct scope scopes[] = { { 0 }, { "a", true, 600000 } };
	struct error err;
	struct site site;

	(void)state;
	open_site_with(&site, "store packs\n");
	file_some(&site, 0, ARTICLES - 200);
	assert_ok(wordindex_update(&site, &(struct indexing){ .stretch = 900 },
		      &err),
	    &err);
	file_some(&site, ARTICLES - 200, ARTICLES);
	for (size_t i = 0; i < COUNT_OF(scopes); i++) {
		struct catalog *c = catalog_open(&site, scopes[i], &err);

		assert_non_null(c);
		for (size_t k = 0; k < 100; k++) {
			assert_int_equal(catalog_begin(c, &err), 0);
			(k == 0 ? check_group : check_search)(c, scopes[i]);
			catalog_end(c);
		}
		catalog_close(c);
	}
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(answers_agree_with_a_scan);
	return run_added_tests();
}
