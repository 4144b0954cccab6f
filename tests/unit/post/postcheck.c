/* What a proto-article may hold, after RFC 5536 and RFC 5537 section 3.5. */
#include "news/post/postcheck.h"

#include "../../lib/unit.h"

#define NOW INT64_C(1798189200) /* 25 Dec 2026 09:00 GMT */
#define FROM "From: jo@x.example\n"
#define GROUPS "Newsgroups: a.b\n"
#define SUBJECT "Subject: s\n"
#define HEAD FROM GROUPS SUBJECT
#define BODY "\ntext\n"

static const struct row {
	const char *name;
	struct slice text;
	const char *refusal; /* NULL if it passes */
} rows[] = {
#define ROW(name, text, refusal)             \
	{                                    \
		name, LITERAL(text), refusal \
	}
#define WITH(fields, refusal) ROW(fields, HEAD fields "\n" BODY, refusal)
	ROW("the least", HEAD BODY, NULL),
	ROW("nothing", "", "no From"),
	ROW("no groups", FROM SUBJECT BODY, "no Newsgroups"),
	ROW("no subject", FROM GROUPS BODY, "no Subject"),
	ROW("no address", "From: Jo <@>\n" GROUPS SUBJECT BODY, "an address"),
	ROW("folded groups", FROM "Newsgroups: a.b ,\n\tc++\n" SUBJECT BODY,
	    NULL),
	ROW("no comma", FROM "Newsgroups: a b\n" SUBJECT BODY, "commas"),
	ROW("a path", FROM "Newsgroups: ../a\n" SUBJECT BODY, "commas"),
	ROW("cmsg", FROM GROUPS "Subject: cmsg rmgroup a\n" BODY, "cmsg"),
	ROW("no body", HEAD "\n \n", "body is empty"),
	ROW("a bare cancel", HEAD "Control: cancel <a@b>\n\n", NULL),
	ROW("no empty line", HEAD "Control: cancel <a@b>\n", "not ended"),
	ROW("CRLF as the empty line", HEAD "\r\nXref: x\n", "not ended"),
	ROW("no last newline", HEAD "\ntext", "not ended"),
	ROW("NUL", HEAD "\na\0b\n", "NUL"),
	ROW("8-bit body", HEAD "\n\xff\n", NULL),
	ROW("leading blank", " " HEAD BODY, "is no header"),
	ROW("blank fold", HEAD "X: a\n \n b\n" BODY, "nothing but blanks"),
	ROW("bare CR", HEAD "X: a\rInjection-Info: x\n" BODY, "control"),
	ROW("8-bit header", HEAD "X: \xe9\n" BODY, "not ASCII"),
	ROW("both", HEAD "Control: cancel <a@b>\nSupersedes: <a@b>\n" BODY,
	    "together"),
	ROW("old, injected now",
	    HEAD "Date: 1 Jan 2001 00:00 GMT\n"
		 "Injection-Date: 25 Dec 2026 08:00 GMT\n" BODY,
	    NULL),
	ROW("folded POSTED", HEAD "Path: a\n !.posted.h!b\n" BODY,
	    "no .POSTED"),
	WITH("some text", "`some text' is no header"),
	WITH("Injection-Info : x", "is no header"),
	WITH("X:a", "space after"),
	WITH("X: ", "is empty"),
	WITH("subject: t", "repeated Subject"),
	WITH("injection-info: x", "only a news server"),
	WITH("Xref: x a.b:1", "only a news server"),
	WITH("Also-Control: x", "obsolete"),
	WITH("Path: a!b", NULL),
	WITH("Path: a!", "Path is"),
	WITH("Path: .POSTED!b", "Path is"),
	WITH("Message-ID: <a@[192.0.2.1]>", NULL),
	WITH("Message-ID: <a>", "Message-ID is"),
	WITH("Message-ID: <a@b><c@d>", "Message-ID is"),
	WITH("Message-ID: <a@[x;y]>", NULL),
	WITH("Message-ID: <a..b@c>", "Message-ID is"),
	WITH("Message-ID: <a.@c>", "Message-ID is"),
	WITH("Message-ID: <1:2@c>", "Message-ID is"),
	WITH("Message-ID: <a@.c>", "Message-ID is"),
	WITH("Message-ID: <a@[b>c]>", "Message-ID is"),
	WITH("Supersedes: <x>", NULL),
	WITH("References: <a>\n\t<1:2@c@d> <\xe9@f>", NULL),
	WITH("References: <a@b>, <c@d>", "References is"),
	WITH("References: <a@b> <c@d", "References is"),
	WITH("References: (none)", "References is"),
	WITH("Sender: John Q. Public <\"j q\"@[192.0.2.1]> (a \\) b)", NULL),
	WITH("Sender: jo@x (Doe, Jo <other>)", NULL),
	WITH("Sender: =?UTF-8?Q?Zo=C3=AB?=\n <z@x>", NULL),
	WITH("Sender: a@b, c@d", "Sender is"),
	WITH("Sender: <<a@b", "Sender is"),
	WITH("Sender: Jo a@b", "Sender is"),
	WITH("Sender: \"Jo <a@b>", "Sender is"),
	WITH("Sender: a@b (Jo", "Sender is"),
	WITH("Sender: a@b.", "Sender is"),
	WITH("Approved: a@b, \"Doe, Jo\" <c@d>", NULL),
	WITH("Approved: Doe, Jo <c@d>", "Approved is"),
	WITH("Approved: yes", "Approved is"),
	WITH("Reply-To: Friends: a@b, C <c@d>;, Nobody:;, e@f", NULL),
	WITH("Reply-To: Friends: a@b", "Reply-To is"),
	WITH("Archive: No; reason=private", NULL),
	WITH("Archive: never", "Archive is"),
	WITH("Lines: many", "Lines is"),
	WITH("Cc: a@b\nCc: c@d", "repeated Cc"),
	WITH("Fcc: =\xe9t\xe9\nFcc: two", NULL),
	WITH("Path: !a", "Path is"),
	WITH("Distribution: comp.misc", "Distribution is"),
	WITH("Date: Fri,25 Dec 2026 09:00 +0000(UTC)", NULL),
	WITH("Date: Fri, 25 Dec 2026 00:30 +0900", NULL),
	WITH("Date: Thu, 25 Dec 2026 09:00 +0000", "weekday"),
	WITH("Date: 25 Dec 2026 09:00 +0000 (UTC) x", "a date such as"),
	WITH("Date: 25 Dec 2026 04:00 EST", "a date such as"),
	WITH("Distribution: de, ALL", "Distribution is"),
	WITH("Followup-To: poster", NULL),
	WITH("Followup-To: a,", "Followup-To is"),
	WITH("Control: cancel <a@b> <c@d>", "Control is"),
	WITH("Supersedes: a", "Supersedes is"),
	WITH("Date: Fri, 25 Dec 2026 10:00:00 +0100 (CET)", NULL),
	WITH("Date: 12/25/26", "a date such as"),
	WITH("Date: 32 Dec 2026 09:00 GMT", "a date such as"),
	WITH("Date: 26 Dec 2026 09:00:00 GMT", NULL),
	WITH("Date: 26 Dec 2026 09:00:01 GMT", "ahead"),
	WITH("Date: 11 Dec 2026 09:00:00 GMT", NULL),
	WITH("Date: 11 Dec 2026 08:59:59 GMT", "Date is over 14 days"),
	WITH("Injection-Date: 1 Jan 2027 00:00 GMT", "ahead"),
};

static void
is_judged(void **state)
{
	const struct row *r = *state;
	struct error err;
	const int result = postcheck(r->text, NOW, 0, &err);

	if (r->refusal == NULL)
		assert_ok(result, &err);
	else
		assert_fails(result, &err, ERROR_DATA, r->refusal);
}

static int
check_line_of(size_t len, struct error *err)
{
	struct buf text = { 0 };
	int result;

	buf_add_string(&text, HEAD "X: ");
	add_repeated(&text, "a", len - 3);
	buf_add_string(&text, "\n" BODY);
	result = postcheck(buf_slice(&text), NOW, 0, err);
	buf_free(&text);
	return result;
}

static void
a_header_line_holds_998_bytes(void **state)
{
	struct error err;

	(void)state;
	assert_ok(check_line_of(998, &err), &err);
	assert_fails(check_line_of(999, &err), &err, ERROR_DATA, "998");
}

static void
age_is_judged_by_the_time_before_a_gap(void **state)
{
	struct error err;

	(void)state;
	assert_ok(postcheck(S(HEAD "Date: 1 Nov 2026 09:00 GMT\n" BODY), NOW,
		      INT64_C(50) * 86400, &err),
	    &err);
}

static void
a_target_is_named_by_cancel_or_supersedes(void **state)
{
	(void)state;
	assert_slice(postcheck_target(S("Control: CANCEL\n <a@b>\n\n")),
	    "<a@b>");
	assert_slice(postcheck_target(S("Supersedes: <a@b>\n\n")), "<a@b>");
	assert_slice(postcheck_target(S("Control: rmgroup a\n\n")), "");
	assert_slice(postcheck_target(S("X: y\n\nSupersedes: <a@b>\n")), "");
}

int
main(void)
{
	ADD_ROWS(is_judged, rows);
	ADD_TEST(a_header_line_holds_998_bytes);
	ADD_TEST(age_is_judged_by_the_time_before_a_gap);
	ADD_TEST(a_target_is_named_by_cancel_or_supersedes);
	return run_added_tests();
}
