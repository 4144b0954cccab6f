/* hosts.c - a list of hosts in readers.conf, as clients in nntp.access. */
#include "clients.h"
#include "news/nntp/access.h"

#define V4_BITS 32
#define MOST_LISTS 16

/* The length of a block, which may be given as a mask such as 255.255.0.0. */
static bool
read_length(struct slice text, bool v4, unsigned *bits)
{
	const unsigned most = v4 ? V4_BITS : ADDRESS_BITS;
	struct address mask, ones;
	uint64_t n;

	if (slice_number(text, most, &n)) {
		*bits = (unsigned)n;
		return true;
	}
	if (!v4 || !address_parse(text, &mask) ||
	    !address_parse(slice_of("255.255.255.255"), &ones))
		return false;
	for (*bits = 0; *bits <= most; ++*bits)
		if (address_equal(mask,
			address_prefix(ones, ADDRESS_BITS - most + *bits)))
			return true;
	return false;
}

/* INN takes any address of a block as its name; we take only the first. */
static bool
convert_block(struct buf *b, struct slice length)
{
	const struct slice text = slice_cut(&length, '/');
	const bool v4 = !slice_has(text, ':');
	char first[ADDRESS_TEXT_SIZE];
	struct address a, any_v4;
	unsigned bits;

	if (!address_parse(text, &a) || !read_length(length, v4, &bits) ||
	    !address_parse(slice_of("0.0.0.0"), &any_v4))
		return false;
	a = address_prefix(a, v4 ? ADDRESS_BITS - V4_BITS + bits : bits);
	/* To us IPv4 is a part of IPv6, but to INN no such block covers it. */
	if (!v4 &&
	    (address_is_v4(a) ||
		address_equal(a, address_prefix(any_v4, bits))))
		return false;
	address_format(a, first);
	buf_printf(b, "%s/%u", first, bits);
	return true;
}

/* Add one host to b, which is empty.  False if we have no way to write it. */
static bool
convert_host(struct buf *b, struct slice host)
{
	struct slice fixed = host;
	char text[ADDRESS_TEXT_SIZE];
	struct error ignored;
	struct address a;

	if (slice_is(host, "*")) {
		buf_add_string(b, "any");
		return true;
	}
	if (slice_has(host, '/'))
		return convert_block(b, host);
	/* "192.0.2.*" is a block; "*.example.org" needs reverse DNS. */
	while (slice_ends(fixed, ".*") && slice_count(host, '.') <= 3)
		fixed.len -= 2;
	buf_add(b, fixed);
	if (fixed.len < host.len) {
		const size_t parts = slice_count(fixed, '.') + 1;

		buf_printf(b, "%.*s/%zu", (int)(4 - parts) * 2, ".0.0.0",
		    parts * 8);
	}
	/* INN compares an address as text, so no other spelling of it fits. */
	if (address_parse(host, &a)) {
		address_format(a, text);
		return slice_is_nocase(host, text);
	}
	/* These would mean more to us than they did to INN. */
	return slice_made_of(fixed, ".-_") &&
	    !slice_is_one_of(host, "any stdin") &&
	    who_check(buf_slice(b), &ignored) == 0;
}

/* Add each host after a comma, in our form.  False if some are left out. */
static bool
convert_hosts(struct buf *b, struct slice hosts)
{
	struct buf ours = { 0 };
	struct slice host;
	bool exact = true, local = false, by_stdin = false;

	while (slice_item(&hosts, ',', &host)) {
		const bool barred = slice_take(&host, "!");

		ours.len = 0;
		if (convert_host(&ours, host)) {
			buf_printf(b, ",%s%s", barred ? "!" : "",
			    buf_string(&ours));
			local |= !barred &&
			    slice_is_one_of(host, "* localhost 127.0.0.1");
		} else if (!barred && slice_is(host, "stdin")) {
			by_stdin = true;
		} else {
			exact = false;
			/* It may bar any of those before it. */
			b->len = barred ? 0 : b->len;
		}
	}
	buf_free(&ours);
	/* A client on stdin counts as one on loopback here. */
	return exact && (local || !by_stdin);
}

static void
add_bars(struct buf *b, struct slice hosts)
{
	struct slice host;

	while (slice_item(&hosts, ',', &host))
		if (host.p[0] == '!')
			buf_printf(b, ",%.*s", SLICE_ARGS(host));
}

/* For INN a later entry lifts a bar; for us none does, so it starts a list. */
bool
add_hosts(struct buf *b, struct slice hosts)
{
	struct buf ours = { 0 };
	const bool exact = convert_hosts(&ours, hosts);
	struct slice rest = buf_slice(&ours), host;
	size_t lists = 0;
	bool open = false;

	while (lists < MOST_LISTS && slice_item(&rest, ',', &host)) {
		if (host.p[0] != '!') {
			buf_printf(b, "%s%.*s", open ? "," : "",
			    SLICE_ARGS(host));
		} else if (open) {
			add_bars(b, host);
			add_bars(b, rest);
			buf_add_char(b, ' ');
			lists++;
		}
		open = host.p[0] != '!';
	}
	if (open)
		buf_add_char(b, ' ');
	buf_free(&ours);
	return exact && rest.len == 0;
}

/* Without DNS we know one name.  For any other, set the flag in context. */
static int
is_host(void *context, struct address a, const char *host)
{
	char text[ADDRESS_TEXT_SIZE];

	if (slice_is_nocase(slice_of(host), "localhost")) {
		address_format(a, text);
		return slice_is_one_of(slice_of(text), "127.0.0.1 ::1");
	}
	*(bool *)context = true;
	return -1;
}

enum admission
admission(struct slice who, struct slice host)
{
	bool unsure = false;
	struct caller client = { .is_host = is_host, .context = &unsure };
	const bool bars = slice_has(who, '!');
	struct slice item;

	if (address_parse(host, &client.address)) {
		if (who_includes(who, &client))
			return ADMITTED;
		return unsure ? PERHAPS_ADMITTED : NOT_ADMITTED;
	}
	while (!bars && slice_item(&who, ',', &item))
		if (slice_is(item, "any") || slice_equal_nocase(item, host))
			return ADMITTED;
	return PERHAPS_ADMITTED;
}
