/* NoCeM notices, and the file of their issuers. */
#include "news/format/notice.h"

#include "fuzz.h"
#include "news/config/nocem.h"
#include "news/format/names.h"
#include "news/format/pgpsig.h"

static void
check_notice(struct slice text)
{
	struct notice n;
	struct error err;
	struct slice id;
	size_t count = 0;

	if (notice_parse(&n, text, &err) == -1)
		return;
	REQUIRE(lies_within(n.issuer, text) && lies_within(n.entries, text));
	for (struct slice rest = n.entries; notice_next(&rest, &id); count++)
		REQUIRE(msgid_valid(id) && lies_within(id, n.entries));
	REQUIRE(count == n.count);
}

static void
check_issuers(struct slice text)
{
	struct nocem list;
	struct error err;

	if (nocem_parse(&list, "file", text, &err) == -1)
		REQUIRE(names_a_line(&err, text));
	for (size_t i = 0; i < list.count; i++)
		REQUIRE(fingerprint_valid(list.issuers[i].fingerprint));
	nocem_free(&list);
}

static void
fuzz(struct slice text)
{
	struct pgpsig sig;
	struct error err;

	check_issuers(text);
	check_notice(text);
	if (pgpsig_parse_clear(&sig, text, &err) == 0)
		check_notice(buf_slice(&sig.text));
	pgpsig_free(&sig);
}

FUZZ_TARGET(
    "a@b spam,site 0123456789ABCDEF0123456789ABCDEF01234567\n/spare/ a,!a.b\n",
    "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n- -x\n"
    "@@BEGIN NCM HEADERS\nVersion: 0.93\nIssuer: A <a@b>\nType: spam\n"
    "Action: hide\nNotice-ID: 1\n@@BEGIN NCM BODY\n<1@c>\ta.b\n\tc.d\n"
    "@@END NCM BODY\n-----BEGIN PGP SIGNATURE-----\n\niAEE\n"
    "-----END PGP SIGNATURE-----\n")
