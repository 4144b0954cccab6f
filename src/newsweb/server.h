/* server.h - HTTP, by libmicrohttpd. */
#ifndef NEWSWEB_SERVER_H
#define NEWSWEB_SERVER_H

#include <stdatomic.h>

#include "workers.h"

struct server {
	const char *title, *groups;
	struct workers *workers;
	atomic_size_t unsent; /* bytes of the large replies under way */
};

/* Serve a listening socket, which is then ours, until asked to stop. */
int server_run(struct server *s, int fd, struct error *err);

#endif
