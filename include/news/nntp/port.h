/* port.h - the sockets on which a server takes connections. */
#ifndef NEWS_PORT_H
#define NEWS_PORT_H

#include <netdb.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"

/*
 * The addresses that "host" or "host:port" stands for, to be freed with
 * freeaddrinfo().  One that is badly written is an ERROR_DATA.
 */
struct addrinfo *port_look_up(const char *where, uint16_t usual_port,
    struct error *err);
/* Listen on one of them.  Returns a descriptor that does not block, or -1. */
int port_open(const struct addrinfo *a, const char *where, struct error *err);
/*
 * Add "address:port", as a URL has it.  With port 0 the system chooses, and
 * this is how one learns of it.
 */
int port_name(int fd, struct buf *name, struct error *err);
/* Can only this machine call a port of that name? */
bool port_is_loopback(struct slice name);

#endif
