/* address.c - IPv4 and IPv6 addresses. */
#include "news/nntp/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <string.h>

#define V4_AT 12

static const struct address v4_block = { .bytes = { [10] = 0xff, 0xff } };

bool
address_parse(struct slice text, struct address *a)
{
	char string[ADDRESS_TEXT_SIZE] = "";

	if (text.len >= sizeof string || !slice_made_of(text, ".:"))
		return false;
	memcpy(string, text.p, text.len);
	*a = v4_block;
	return inet_pton(AF_INET, string, a->bytes + V4_AT) == 1 ||
	    inet_pton(AF_INET6, string, a->bytes) == 1;
}

bool
address_from_socket(const struct sockaddr *from, struct address *a)
{
	const struct sockaddr_in *v4 = (const void *)from;
	const struct sockaddr_in6 *v6 = (const void *)from;

	*a = v4_block;
	if (from->sa_family == AF_INET)
		memcpy(a->bytes + V4_AT, &v4->sin_addr, sizeof v4->sin_addr);
	else if (from->sa_family == AF_INET6)
		memcpy(a->bytes, &v6->sin6_addr, sizeof a->bytes);
	else
		return false;
	return true;
}

void
address_format(struct address a, char text[ADDRESS_TEXT_SIZE])
{
	/* It fails only for want of room. */
	if (address_is_v4(a))
		(void)inet_ntop(AF_INET, a.bytes + V4_AT, text,
		    ADDRESS_TEXT_SIZE);
	else
		(void)inet_ntop(AF_INET6, a.bytes, text, ADDRESS_TEXT_SIZE);
}

bool
address_equal(struct address a, struct address b)
{
	return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

bool
address_is_v4(struct address a)
{
	return memcmp(a.bytes, v4_block.bytes, V4_AT) == 0;
}

struct address
address_prefix(struct address a, unsigned bits)
{
	for (unsigned i = bits; i < ADDRESS_BITS; i++)
		a.bytes[i / 8] &= (uint8_t) ~(0x80U >> i % 8);
	return a;
}

struct address
address_subscriber(struct address a)
{
	return address_is_v4(a) ? a : address_prefix(a, 64);
}

int
address_of_host(struct address a, const char *host)
{
	const struct addrinfo hints = { .ai_socktype = SOCK_STREAM };
	struct addrinfo *list;
	struct address found;
	bool among = false;
	const int code = getaddrinfo(host, NULL, &hints, &list);

	if (code != 0) {
		const bool passing = code == EAI_AGAIN || code == EAI_FAIL ||
		    code == EAI_MEMORY || code == EAI_SYSTEM;

		errno = passing ? EAGAIN : ENOENT;
		return -1;
	}
	for (const struct addrinfo *i = list; i != NULL; i = i->ai_next)
		among |= address_from_socket(i->ai_addr, &found) &&
		    address_equal(a, found);
	freeaddrinfo(list);
	return among;
}
