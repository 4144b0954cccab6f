/* The rules, their expressions, and what they read: a form feed parts the two.
 */
#include "fuzz.h"
#include "news/rules/ruleset.h"

static void
fuzz(struct slice text)
{
	const struct slice file = slice_cut(&text, '\f');
	struct ruleset set;
	struct error err;
	struct article a;

	if (ruleset_parse(&set, "file", file, &err) == -1) {
		REQUIRE(names_a_line(&err, file));
	} else {
		const struct rule_line *r =
		    ruleset_refuses_overview(&set, slice_of("a.b"), text);
		struct finding first, again;

		REQUIRE(r == NULL || r->action == RULE_REFUSE);
		(void)article_parse(&a, text, text.len, &err);
		/* What the expressions have learnt changes no answer. */
		first = ruleset_examine(&set, &a, slice_of(""));
		again = ruleset_examine(&set, &a, slice_of(""));
		REQUIRE(first.line == again.line && first.body == again.body);
		r = ruleset_decide(&first, &a, text.len % 5);
		REQUIRE(!first.refused || r->action == RULE_REFUSE);
	}
	ruleset_free(&set);
}

FUZZ_TARGET(
    "refuse all,!a.b binary\nhold all copies 3\nrefuse all body ^(a|b+){1,3}[[:digit:]x-z]\\b$\n\f"
    "Newsgroups: a.b,c\n\nab1 and then some more of it, so that copies are counted\n",
    "accept a header From x\\.y\nrefuse ~a.* crossposts 1\nrefuse all size 1K\n\f"
    "1\ts\tf\td\t<i>\t\t2000\t9\tXref: h a.b:1 c:2\n")
