/* The controlperm file. */
#include "news/config/controlperm.h"

#include "fuzz.h"
#include "news/format/pattern.h"

static void
check_permits(const struct controlperm *perm)
{
	const struct groupmsg m = { .verb = VERB_RMGROUP,
		.author = slice_of("boss@elm") };
	const struct permit *found =
	    controlperm_find(perm, &m, slice_of("a.b"));
	struct error err;

	REQUIRE(found == NULL ||
	    (slice_has(found->verbs, 'r') &&
		pattern_match(found->patterns, slice_of("a.b"))));
	for (size_t i = 0; i < perm->count; i++) {
		const struct permit *p = &perm->permits[i];

		REQUIRE(pattern_check(p->patterns, &err) == 0);
		REQUIRE((p->author.len > 0 || p->fits_nobody) &&
		    p->verbs.len > 0);
		REQUIRE(!p->quiet || !p->verbose);
	}
}

static void
fuzz(struct slice text)
{
	struct controlperm perm;
	struct error err;

	if (controlperm_parse(&perm, "file", text, &err) == -1)
		REQUIRE(names_a_line(&err, text));
	else
		check_permits(&perm);
	controlperm_free(&perm);
}

FUZZ_TARGET("a, zoo boss@elm nr yv\nall any nr nq\n",
    "a,!a.c any nrc y The Key <k@e> # why\n",
    "/changes/ 3\n~a.* sender:*@e?m,!x@* c y a * | b\n")
