/* The rules of expiry. */
#include "news/config/explist.h"

#include "fuzz.h"
#include "news/format/pattern.h"

static void
check_rule(const struct rule *r)
{
	const struct lifetime *life = &r->lifetime;
	const int64_t now = INT64_C(1) << 40;
	struct error err;

	REQUIRE(pattern_check(r->patterns, &err) == 0);
	REQUIRE(r->moderated || r->unmoderated);
	REQUIRE(0 <= life->retain && life->retain <= life->usual &&
	    life->usual <= life->purge);
	REQUIRE(r->archive == NULL || r->archive[0] == '/');
	/*
	 * Whatever it asks, an article stays for `retain', and not past
	 * `purge'.
	 */
	REQUIRE(life->retain == NEVER || life->retain == 0 ||
	    !lifetime_over(life, now - life->retain + 1, 1, now));
	REQUIRE(life->purge == NEVER ||
	    lifetime_over(life, now - life->purge - 1, now + 1, now));
}

static void
fuzz(struct slice text)
{
	struct explist list;
	struct error err;

	if (explist_parse(&list, "file", text, &err) == -1) {
		REQUIRE(names_a_line(&err, text));
	} else {
		const struct rule *r =
		    explist_rule(&list, slice_of("a.b"), true);

		REQUIRE(list.cutoff >= 0);
		REQUIRE(r == NULL ||
		    (r->moderated &&
			pattern_match(r->patterns, slice_of("a.b"))));
		for (size_t i = 0; i < list.count; i++)
			check_rule(&list.rules[i]);
	}
	explist_free(&list);
}

FUZZ_TARGET("/expired/ x 14 -\n/bounds/ x 0-1-90 -\na.b, !c m 2-10-30 /old\n",
    "junk u 0.5-never =/flat\nall x never @ # kept\n")
