/* nntp.access: which line fits a client, and which lines are refused. */
#include "news/nntp/access.h"

#include "../../lib/unit.h"

static const char rules[] = "\xef\xbb\xbfWho Read Post Peer\r\n"
			    "user:ann all all - fir\r\n"
			    "192.0.2.7, oak.example - - oak # a peer\r\n"
			    "127.0.0.0/8,!127.0.0.2,[::1] all all -\r\n"
			    "2001:db8:8000::/33,dead.example comp - -\r\n"
			    "198.51.100.0/24,!dead.example all - -\r\n"
			    "USER:all, !user:bob comp, !comp.os comp -\r\n";

static int
is_host(void *context, struct address a, const char *host)
{
	struct address oak;

	(void)context;
	assert_true(address_parse(S("203.0.113.9"), &oak));
	return strcmp(host, "oak.example") == 0 ? address_equal(a, oak) : -1;
}

static const struct client_row {
	const char *address, *user;
	unsigned line; /* 0 for none */
} clients[] = {
	{ "192.0.2.7", "ann", 2 },
	{ "192.0.2.7", "", 3 },
	{ "::ffff:192.0.2.7", "", 3 },
	{ "203.0.113.9", "", 3 },
	{ "127.9.9.9", "", 4 },
	{ "::1", "", 4 },
	{ "127.0.0.2", "", 0 },
	{ "2001:db8:ffff::1", "", 5 },
	{ "2001:db8:7fff::1", "", 0 },
	{ "198.51.100.1", "", 0 },
	{ "192.0.2.8", "Ann", 7 },
	{ "192.0.2.8", "bob", 0 },
};

static void
finds_the_line(void **state)
{
	const struct client_row *r = *state;
	struct caller c = { .user = slice_of(r->user), .is_host = is_host };
	struct access a;
	struct error err;
	size_t found;

	assert_ok(access_parse(&a, "file", S(rules), &err), &err);
	assert_true(address_parse(slice_of(r->address), &c.address));
	found = access_find(&a, &c);
	assert_int_equal(found < a.count ? a.rules[found].line : 0, r->line);
	access_free(&a);
}

static void
only_an_earlier_line_can_help(void **state)
{
	struct access a;
	struct error err;

	(void)state;
	assert_ok(access_parse(&a, "file",
		      S("::1 - - oak\nuser:all comp - -\n"), &err),
	    &err);
	assert_false(access_login_helps(&a, 0, RIGHT_READ, S("")));
	assert_true(access_login_helps(&a, 2, RIGHT_READ, S("comp.x")));
	assert_false(access_login_helps(&a, 2, RIGHT_READ, S("rec.x")));
	assert_false(access_login_helps(&a, 2, RIGHT_PEER, S("")));
	access_free(&a);
}

static void
words_of_denial_grant_nothing(void **state)
{
	struct access a;
	struct error err;

	(void)state;
	assert_ok(
	    access_parse(&a, "file",
		S("any none NONE None nOnE\nany no No NO no\n"
		  "any -- false nobody off\nany denied disabled null nil\n"),
		&err),
	    &err);
	assert_int_equal(a.count, 4);
	for (size_t i = 0; i < a.count; i++)
		for (enum right r = 0; r < RIGHT_COUNT; r++)
			assert_int_equal(a.rules[i].rights[r].len, 0);
	access_free(&a);
}

static void
a_line_may_name_its_person(void **state)
{
	struct access a;
	struct error err;

	(void)state;
	assert_ok(
	    access_parse(&a, "file",
		S("::1 all all - Person=ann\n::2 all all - a person=bob\n"),
		&err),
	    &err);
	assert_slice(a.rules[0].person, "ann");
	assert_int_equal(a.rules[0].rights[RIGHT_APPROVE].len, 0);
	assert_slice(a.rules[1].person, "bob");
	assert_slice(a.rules[1].rights[RIGHT_APPROVE], "a");
	access_free(&a);
}

static const struct bad_row {
	const char *line, *words;
} bad_lines[] = {
	{ "any all all", "write who, read, post and peer" },
	{ "any all all - - -", "write who, read, post and peer" },
	{ "any all all person=ann", "write who, read, post and peer" },
	{ "any all all - person=", "bad person" },
	{ "any all all - person=none", "bad person" },
	{ "all all - -", "write any" },
	{ "* all - -", "bad client" },
	{ "10.1 all - -", "bad client" },
	{ "10.0.0.256 all - -", "bad client" },
	{ "10.0.0.0/33 all - -", "bad client" },
	{ "10.0.0.1/8 all - -", "first address" },
	{ "*.example.org all - -", "bad client" },
	{ "!10.0.0.1 all - -", "admits nobody" },
	{ "user: all - -", "a login is" },
	{ "any comp.* - -", "bad pattern" },
	{ "any all all all", "bad peer" },
};

static void
refuses(void **state)
{
	const struct bad_row *r = *state;
	struct access a;
	struct error err;

	assert_fails(access_parse(&a, "file", slice_of(r->line), &err), &err,
	    ERROR_SETTINGS, r->words);
	access_free(&a);
}

int
main(void)
{
	ADD_ROWS(finds_the_line, clients);
	ADD_TEST(only_an_earlier_line_can_help);
	ADD_TEST(words_of_denial_grant_nothing);
	ADD_TEST(a_line_may_name_its_person);
	ADD_ROWS(refuses, bad_lines);
	return run_added_tests();
}
