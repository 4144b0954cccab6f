/* NNTP's blocks, lines and files.  The input is tried as each. */
#include "fuzz.h"
#include "news/format/wildmat.h"
#include "news/nntp/access.h"
#include "news/nntp/block.h"
#include "news/nntp/nntplog.h"
#include "news/nntp/passwd.h"
#include "news/nntp/syntax.h"

#define NOW INT64_C(1798189200)

/* Returns how much was used, when it comes `step' bytes at a time. */
static size_t
read_block(struct block_reader *r, struct slice wire, size_t step,
    struct buf *text)
{
	size_t used = 0;

	for (size_t come = 0; come < wire.len && !r->ended;) {
		come = come + step < wire.len ? come + step : wire.len;
		used += block_read(r, slice_from(slice_head(wire, come), used),
		    text);
		REQUIRE(r->ended || come - used <= 2);
	}
	return used;
}

static void
check_reading(struct slice wire)
{
	struct block_reader whole = { .most = UINT64_MAX }, drips = whole;
	struct block_reader bounded = { .most = 20 };
	struct buf a = { 0 }, b = { 0 };
	const size_t used = read_block(&whole, wire, wire.len, &a);

	REQUIRE(read_block(&drips, wire, 1 + wire.len % 3, &b) == used);
	REQUIRE(drips.ended == whole.ended &&
	    slice_equal(buf_slice(&a), buf_slice(&b)));
	REQUIRE(!whole.ended || used == 3 ||
	    slice_ends(slice_head(wire, used), "\r\n.\r\n"));
	b.len = 0;
	REQUIRE(read_block(&bounded, wire, 7, &b) == used && b.len <= 20);
	buf_free(&a);
	buf_free(&b);
}

/* No text can end its block early, and text without a CR comes back whole. */
static void
check_writing(struct slice text)
{
	struct block_reader r = { .most = UINT64_MAX };
	struct buf wire = { 0 }, back = { 0 };

	block_add(&wire, text);
	block_end(&wire);
	REQUIRE(block_read(&r, buf_slice(&wire), &back) == wire.len && r.ended);
	if (slice_ends(text, "\n") && !slice_has(text, '\r'))
		REQUIRE(slice_equal(buf_slice(&back), text));
	buf_free(&wire);
	buf_free(&back);
}

static void
check_line(struct slice line)
{
	struct slice rest = line, host;
	const struct slice first = slice_word(&rest),
			   second = slice_word(&rest);
	struct nntplog_entry entry;
	struct reply reply;
	struct range range;
	uint16_t port = 0;
	int64_t when;

	if (reply_parse(line, &reply))
		REQUIRE(reply.code >= 100 && reply.code <= 599 &&
		    lies_within(reply.text, line));
	if (nntp_range(first, &range))
		REQUIRE(slice_made_of(first, "-"));
	if (nntp_msgid(first))
		REQUIRE(slice_starts(first, "<") && slice_ends(first, ">"));
	if (nntp_time(first, second, true, NOW, &when) && first.len == 6)
		REQUIRE(when < NOW + INT64_C(366) * 86400);
	if (nntp_endpoint(first, &host, &port))
		REQUIRE(lies_within(host, first));
	if (nntplog_parse(line, &entry))
		REQUIRE(lies_within(entry.end, line));
	if (wildmat_valid(first))
		(void)wildmat_match(first, second);
}

static int
no_host(void *context, struct address a, const char *host)
{
	(void)context;
	(void)a;
	return host[0] == 'x' ? -1 : 0;
}

static void
check_files(struct slice text)
{
	const struct caller c = { .user = slice_of("ann"), .is_host = no_host };
	struct passwords passwords;
	struct access rules;
	struct error err;

	if (access_parse(&rules, "file", text, &err) == -1)
		REQUIRE(names_a_line(&err, text));
	else
		REQUIRE(access_find(&rules, &c) <= rules.count);
	access_free(&rules);
	if (passwd_parse(&passwords, "file", text, &err) == -1)
		REQUIRE(names_a_line(&err, text));
	passwd_free(&passwords);
}

static void
fuzz(struct slice text)
{
	check_reading(text);
	check_writing(text);
	check_line(slice_head(text, NNTP_LINE_MAX));
	check_files(text);
}

FUZZ_TARGET("a\r\n..\r\nb\n.\nc\r\r\n.\r\nQUIT\r\n", "211 3 1 3 a.b", "4-9",
    "261225 090000", "[::1]:119", "a.*,!*.[b-d] a.c",
    "::1 ann - tls=1 posts=2 : quit", "ann:$6$a$b\n",
    "user:ann,x.org all all - a.b\n10.0.0.0/8,!10.0.0.1,::/0 ~a.* - oak\n")
