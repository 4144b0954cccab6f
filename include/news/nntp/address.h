/* address.h - IPv4 and IPv6 addresses, as one kind of value. */
#ifndef NEWS_ADDRESS_H
#define NEWS_ADDRESS_H

#include <sys/socket.h>

#include <stdbool.h>
#include <stdint.h>

#include "news/base/slice.h"

#define ADDRESS_BITS 128
#define ADDRESS_TEXT_SIZE 46

/* An IPv4 address is held as ::ffff:a.b.c.d. */
struct address {
	uint8_t bytes[ADDRESS_BITS / 8];
};

bool address_parse(struct slice text, struct address *a);
/* False if it is not an Internet socket's. */
bool address_from_socket(const struct sockaddr *from, struct address *a);
void address_format(struct address a, char text[ADDRESS_TEXT_SIZE]);

bool address_equal(struct address a, struct address b);
bool address_is_v4(struct address a);
/* a with all but its first bits cleared. */
struct address address_prefix(struct address a, unsigned bits);
/* What limits count as one client: in IPv6, anyone has a whole /64. */
struct address address_subscriber(struct address a);

/*
 * Is a among the addresses of a host?  Returns 1, 0, or -1 with errno set: to
 * ENOENT if there is no such host, and to EAGAIN if DNS cannot say just now.
 */
int address_of_host(struct address a, const char *host);

#endif
