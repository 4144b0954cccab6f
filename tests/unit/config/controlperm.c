/* The controlperm file. */
#include "news/config/controlperm.h"

#include "../../lib/unit.h"

static const char sample[] = "art, zoo boss@elm n yv\r\n"
			     "# a remark\n"
			     "comp,!comp.ours any nrc y The Key <k@e> # why\n"
			     "all any nr qn\n"
			     "w *@B.example, a?c@d,!bad@* c y\n"
			     "s sender:robot@* c y\n"
			     "t sender:boss@elm c y\n";

static const struct lookup {
	const char *name, *group, *author;
	enum group_verb verb;
	unsigned line; /* 0 for none */
} lookups[] = {
	{ "named author", "zoo.x", "Boss@Elm", VERB_NEWGROUP, 1 },
	{ "other author", "zoo.x", "boss@elm.org", VERB_NEWGROUP, 4 },
	{ "other verb", "zoo.x", "boss@elm", VERB_RMGROUP, 4 },
	{ "any author", "comp.x", "", VERB_CHECKGROUPS, 3 },
	{ "pattern", "w", "Ann@b.Example", VERB_CHECKGROUPS, 5 },
	{ "second pattern", "w", "abc@d", VERB_CHECKGROUPS, 5 },
	{ "negated pattern", "w", "bad@b.example", VERB_CHECKGROUPS, 0 },
	{ "pattern covers the whole", "w", "a@b.example.org", VERB_CHECKGROUPS,
	    0 },
	{ "sender", "s", "boss@elm", VERB_CHECKGROUPS, 6 },
	{ "sender hides author", "t", "boss@elm", VERB_CHECKGROUPS, 0 },
	{ "no line", "comp.ours.x", "a@b", VERB_CHECKGROUPS, 0 },
};

static void
finds_first_line(void **state)
{
	const struct lookup *r = *state;
	const struct groupmsg m = { .verb = r->verb,
		.author = slice_of(r->author),
		.sender = slice_of("robot@elm") };
	const struct permit *p;
	struct controlperm perm;
	struct error err;

	assert_ok(controlperm_parse(&perm, "f", S(sample), &err), &err);
	p = controlperm_find(&perm, &m, slice_of(r->group));
	assert_int_equal(p != NULL ? p->line : 0, r->line);
	controlperm_free(&perm);
}

static void
reads_actions_and_keys(void **state)
{
	const struct permit *p;
	struct controlperm perm;
	struct error err;

	(void)state;
	assert_ok(controlperm_parse(&perm, "f", S(sample), &err), &err);
	assert_int_equal(perm.count, 6);
	p = perm.permits;
	assert_true(p[0].obey && p[0].verbose && !p[0].quiet);
	assert_slice(p[0].key, "");
	assert_slice(p[1].key, "The Key <k@e>");
	assert_true(!p[2].obey && !p[2].verbose && p[2].quiet);
	controlperm_free(&perm);
}

static const struct fault {
	const char *text, *words;
} faults[] = {
	{ "all any n", "f:1: too few fields" },
	{ "newgroup:*:comp.*:doit", "f:1: too few fields" },
	{ "comp.* any n y", "f:1: bad pattern" },
	{ "all any newgroup y", "f:1: bad messages" },
	{ "/changes/ many", "f:1: write one number" },
	{ "all any n yn", "f:1: bad action" },
	{ "all any n q", "f:1: bad action" },
	{ "all any n yqv", "f:1: bad action" },
	{ "all any n no", "f:1: bad action" },
};

static void
is_refused(void **state)
{
	const struct fault *r = *state;
	struct controlperm perm;
	struct error err;

	assert_fails(controlperm_parse(&perm, "f", slice_of(r->text), &err),
	    &err, ERROR_SETTINGS, r->words);
	controlperm_free(&perm);
}

static void
check_wants_a_keyring_only_for_a_key(void **state)
{
	const struct site site = { .ctl = *(const struct dir *)*state,
		.conf.keyring = "ring" };
	struct error err;

	assert_ok(controlperm_check(&site, &err), &err);
	put_file("controlperm", "a any n y\nb any n n key\n");
	assert_ok(controlperm_check(&site, &err), &err);
	put_file("controlperm", "a any n y key\n");
	assert_fails(controlperm_check(&site, &err), &err, ERROR_SYSTEM,
	    "keyring");
	put_file("ring", "");
	assert_fails(controlperm_check(&site, &err), &err, ERROR_SYSTEM,
	    "is empty");
	put_file("ring", "\x99");
	assert_fails(controlperm_check(&site, &err), &err, ERROR_SYSTEM,
	    "ring: ");
	put_file("ring", "\x98\x02\x04K");
	assert_ok(controlperm_check(&site, &err), &err);
}

int
main(void)
{
	ADD_ROWS(finds_first_line, lookups);
	ADD_TEST(reads_actions_and_keys);
	ADD_ROWS(is_refused, faults);
	ADD_FILE_TEST(check_wants_a_keyring_only_for_a_key);
	return run_added_tests();
}
