/* Group messages. */
#include "news/format/groupmsg.h"

#include "fuzz.h"
#include "news/format/names.h"

static void
check_message(const struct groupmsg *m, struct slice text)
{
	const struct slice scope = buf_slice(&m->scope);
	const bool lists = m->verb == VERB_CHECKGROUPS;

	REQUIRE(lists ? m->count > 0 : m->count == 1);
	REQUIRE(lies_within(m->author, text) && lies_within(m->serial, text));
	for (size_t i = 0; i < scope.len; i++)
		REQUIRE(!is_blank(scope.p[i]));
	for (size_t i = 0; i < m->count; i++) {
		const struct listing *g = &m->groups[i];

		REQUIRE(group_name_valid(g->name));
		REQUIRE((lies_within(g->description, text) ||
			    lies_within(g->description,
				buf_slice(&m->decoded))) &&
		    !slice_has(g->description, '\n'));
		REQUIRE(!lists ||
		    (scope_covers(scope, g->name) &&
			groupmsg_lists(m, g->name)));
	}
}

static void
fuzz(struct slice text)
{
	struct article a;
	struct groupmsg m;
	struct error err;

	/* The other headers are no concern of this parser's. */
	(void)article_parse(&a, text, SIZE_MAX, &err);
	if (groupmsg_parse(&m, &a, &err) == -1)
		REQUIRE(err.kind == ERROR_DATA);
	else
		check_message(&m, text);
	groupmsg_free(&m);
}

FUZZ_TARGET("From: \"A\" <a@b> (c)\nControl: newgroup a.b moderated\n\n"
	    "For your newsgroups file:\na.b\tB. (Moderated)\n",
    "From: a@b (A)\nControl: rmgroup a.b\n\n",
    "Control: checkgroups a !a.c #12\n\na.b\tB.\na.c\tC. (Moderated)\n-- \nx\n",
    "Control: checkgroups\n\n--b\n\nx\n--b\nContent-Type: application/news-checkgroups\n"
    "Content-Transfer-Encoding: quoted-printable\n\na.b=09B=\n.\n--b--\n")
