/* proxy.c - learning from a proxy who the client is. */
#include "news/nntp/proxy.h"

#include <poll.h>
#include <unistd.h>

#include "news/base/os.h"
#include "session.h"

/* A proxy sends its header at once. */
#define HEADER_MILLIS 5000

/* Not by the wire, which would read on into the handshake of TLS. */
static bool
read_some(int fd, struct buf *header, size_t most, uint64_t deadline)
{
	struct pollfd in = { .fd = fd, .events = POLLIN };
	const uint64_t now = os_millis();
	const ssize_t got =
	    now < deadline && poll(&in, 1, (int)(deadline - now)) == 1 ?
	    read(fd, buf_reserve(header, most), most) :
	    0;

	header->len += got > 0 ? (size_t)got : 0;
	return got > 0;
}

const char *
proxy_identify(const struct site *site, struct connection *c)
{
	const uint64_t deadline = os_millis() + HEADER_MILLIS;
	struct buf header = { 0 };
	bool in_doubt = false;
	const struct caller caller = { .address = c->address,
		.is_host = who_ask_dns,
		.context = &in_doubt };
	int wanted;

	/* In doubt, a proxy's clients might be given the proxy's own rights. */
	if (c->local ||
	    !who_includes(slice_of(site->conf.nntp_proxies), &caller))
		return in_doubt ? "A proxy cannot be looked up" : NULL;
	do
		wanted = proxy_parse(buf_slice(&header), &c->address);
	while (wanted > 0 &&
	    read_some(c->in, &header, (size_t)wanted, deadline));
	buf_free(&header);
	return wanted == 0 ? NULL :
			     "No sound PROXY header came from this proxy";
}
