/* proxy.c - the header of the PROXY protocol. */
#include "news/nntp/proxy.h"

#define LINE_START "PROXY "
#define LINE_MOST 107

/* In version 2, the signature is followed by a command, a family and a length.
 */
#define SIGNATURE "\r\n\r\n\0\r\nQUIT\n"
#define FIXED_SIZE 16
#define COMMAND_LOCAL 0x20
#define COMMAND_PROXY 0x21
#define TCP_OVER_IPV4 0x11
#define TCP_OVER_IPV6 0x21
#define FAMILY_MOST 0x32

static bool
may_start(struct slice text, struct slice start)
{
	return slice_equal(slice_head(text, start.len),
	    slice_head(start, text.len));
}

static bool
take_address(struct slice *rest, bool v6, struct address *a)
{
	const struct slice word = slice_cut(rest, ' ');

	return slice_has(word, ':') == v6 && address_parse(word, a);
}

static int
parse_line(struct slice text, struct address *client)
{
	struct slice rest = slice_from(text, strlen(LINE_START)), family;
	struct address from = { { 0 } }, to;
	uint64_t port;
	bool v6;

	if (!slice_has(text, '\n'))
		return text.len < LINE_MOST ? 1 : -1;
	if (!slice_ends(rest, "\r\n"))
		return -1;
	rest.len -= strlen("\r\n");
	family = slice_cut(&rest, ' ');
	v6 = slice_is(family, "TCP6");
	if (!slice_is(family, "UNKNOWN") &&
	    !((v6 || slice_is(family, "TCP4")) &&
		take_address(&rest, v6, &from) &&
		take_address(&rest, v6, &to) &&
		slice_number(slice_cut(&rest, ' '), UINT16_MAX, &port) &&
		slice_number(rest, UINT16_MAX, &port)))
		return -1;
	*client = from;
	return 0;
}

static int
parse_binary(struct slice text, struct address *client)
{
	const unsigned char *p = (const unsigned char *)text.p;
	struct address from = { { 0 } };
	size_t length, size = 0;

	if (text.len < FIXED_SIZE)
		return (int)(FIXED_SIZE - text.len);
	length = (size_t)p[14] << 8 | p[15];
	if (p[12] != COMMAND_LOCAL && p[12] != COMMAND_PROXY)
		return -1;
	if (text.len < FIXED_SIZE + length)
		return (int)(FIXED_SIZE + length - text.len);
	if (p[12] == COMMAND_LOCAL)
		return 0;
	if (p[13] == TCP_OVER_IPV4) {
		size = 4;
		from.bytes[10] = from.bytes[11] = 0xff;
	} else if (p[13] == TCP_OVER_IPV6) {
		size = sizeof from.bytes;
	}
	/* Two addresses, and two ports. */
	if (p[13] > FAMILY_MOST || (size > 0 && length < 2 * size + 4))
		return -1;
	memcpy(from.bytes + sizeof from.bytes - size, p + FIXED_SIZE, size);
	*client = from;
	return 0;
}

int
proxy_parse(struct slice text, struct address *client)
{
	if (may_start(text, slice_of(LINE_START)))
		return parse_line(text, client);
	if (may_start(text, (struct slice){ SIGNATURE, sizeof SIGNATURE - 1 }))
		return parse_binary(text, client);
	return -1;
}
