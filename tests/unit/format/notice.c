/* NoCeM notices, and the clear-signed text that holds one. */
#include "news/format/notice.h"

#include "../../lib/unit.h"
#include "news/format/pgpsig.h"

#define START "prose\n@@BEGIN NCM HEADERS\n"
#define FIELDS "Issuer: a@b\nType: spam\nNotice-ID: 7\n"
#define USUAL "Version: 0.93\nAction: hide\n" FIELDS
#define BODY(entries) "@@BEGIN NCM BODY\n" entries "@@END NCM BODY\n"

static const struct row {
	const char *name, *text, *ids, *fault;
} rows[] = {
	{ "entries",
	    START USUAL
		BODY("# <0@x> a\n<1@x>\ta b\n\t<c> d\n<2@x> a\r\n") "<3@x> a\n",
	    "<1@x><2@x>", NULL },
	{ "no group, or no ID", START USUAL BODY("<1@x>\n<2@x a\n"), "", NULL },
	{ "any case, and a name",
	    START
	    "VERSION: 0.9\naction: HIDE\nissuer: A B <a@b>\nTYPE: spam\nCount: 9\nNotice-Id: 7\n" BODY(
		"<1@x> a\n"),
	    "<1@x>", NULL },
	{ "no end", START USUAL "@@BEGIN NCM BODY\n<1@x> a\n", NULL,
	    "no line @@END" },
	{ "no start", USUAL BODY(""), NULL, "no line @@BEGIN NCM HEADERS" },
	{ "two issuers", START USUAL "Issuer: c@d\n" BODY(""), NULL,
	    "Issuer field is repeated" },
	{ "no action", START "Version: 0.9\n" FIELDS BODY(""), NULL,
	    "Action field is missing" },
	{ "another action",
	    START "Version: 0.9\nAction: show\n" FIELDS BODY(""), NULL,
	    "unknown action" },
	{ "another version",
	    START "Version: 1.0\nAction: hide\n" FIELDS BODY(""), NULL,
	    "unknown version" },
};

static void
parses(void **state)
{
	const struct row *r = *state;
	struct buf ids = { 0 };
	struct notice n;
	struct error err;
	const int result = notice_parse(&n, slice_of(r->text), &err);
	struct slice id;

	if (r->fault != NULL) {
		assert_fails(result, &err, ERROR_DATA, r->fault);
		return;
	}
	assert_ok(result, &err);
	assert_slice(n.issuer, "a@b");
	assert_slice(n.type, "spam");
	while (notice_next(&n.entries, &id))
		buf_add(&ids, id);
	assert_buf(&ids, r->ids);
	assert_int_equal(n.count, slice_count(buf_slice(&ids), '<'));
	buf_free(&ids);
}

static void
has_a_limit(void **state)
{
	struct buf text = { 0 };
	struct notice n;
	struct error err;

	(void)state;
	buf_add_string(&text, START USUAL "@@BEGIN NCM BODY\n");
	add_repeated(&text, "<1@x> a\n", NOTICE_MOST_IDS + 1);
	buf_add_string(&text, "@@END NCM BODY\n");
	assert_fails(notice_parse(&n, buf_slice(&text), &err), &err, ERROR_DATA,
	    "more than");
	buf_free(&text);
}

#define SIGNED "-----BEGIN PGP SIGNED MESSAGE-----\n"
#define SIGNATURE(data)                          \
	"-----BEGIN PGP SIGNATURE-----\n\n" data \
	"\n-----END PGP SIGNATURE-----\n"

static const struct clear {
	const char *name, *body, *text, *fault;
} clears[] = {
	{ "only what is signed",
	    "before\n" SIGNED
	    "Hash: X\nunsigned\n\na \t\n- -b\n\n" SIGNATURE("iAEE") "after\n",
	    "a\r\n-b\r\n", NULL },
	{ "an escaped armour line", SIGNED "\n- " SIGNED SIGNATURE("iAEE"),
	    "-----BEGIN PGP SIGNED MESSAGE-----", NULL },
	{ "not signed", "a\n", NULL, "not signed" },
	{ "no signature", SIGNED "\na\n", NULL, "signature is missing" },
	{ "two signatures", SIGNED "\na\n" SIGNATURE("iAEEiAEE"), NULL,
	    "one signature" },
};

static void
finds_the_signed_text(void **state)
{
	const struct clear *r = *state;
	struct pgpsig sig;
	struct error err;
	const int result = pgpsig_parse_clear(&sig, slice_of(r->body), &err);

	if (r->fault != NULL) {
		assert_fails(result, &err, ERROR_DATA, r->fault);
	} else {
		assert_ok(result, &err);
		assert_buf(&sig.text, r->text);
	}
	pgpsig_free(&sig);
}

int
main(void)
{
	ADD_ROWS(parses, rows);
	ADD_TEST(has_a_limit);
	ADD_ROWS(finds_the_signed_text, clears);
	return run_added_tests();
}
