/* server.h - what nntpd has before there is a connection. */
#ifndef SERVER_H
#define SERVER_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/error.h"
#include "news/nntp/roster.h"
#include "news/nntp/tls.h"
#include "news/site/site.h"
#include "watch.h"

struct port {
	int fd;
	bool tls_first;
};

struct server {
	struct site site;
	struct port *ports;
	size_t port_count, port_room;
	struct roster roster; /* where we say that we listen */
	struct tls_context *tls;
	struct watch certificate_file, key_file;
	bool tls_outdated; /* the files could not be used when last tried */
};

/* server.c */
/* Read the key, which may be root's alone, and only then open the site. */
int server_open(struct server *s, bool needs_tls, struct error *err);
/* Read news.conf again, and the certificate if it has changed. */
int server_refresh(struct server *s, struct error *err);
void server_close_ports(struct server *s);
void server_close(struct server *s);

/* listen.c */
/* Listen on each address of "host:port", but those that the system has no
 * protocol for. */
int listen_on(struct server *s, const char *where, bool tls_first,
    struct error *err);
/*
 * Give each connection a process, until a stop signal or SIGUSR1.  Returns in
 * each, too.
 */
int listen_run(struct server *s, struct error *err);

#endif
