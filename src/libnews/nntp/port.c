/* port.c - the sockets on which a server takes connections. */
#include "news/nntp/port.h"

#include <sys/socket.h>

#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "news/base/mem.h"
#include "news/nntp/syntax.h"

struct addrinfo *
port_look_up(const char *where, uint16_t usual_port, struct error *err)
{
	const struct addrinfo hints = { .ai_socktype = SOCK_STREAM };
	char *name, service[sizeof "65535"];
	uint16_t port = usual_port;
	struct addrinfo *list;
	struct slice host;
	int result;

	if (!nntp_endpoint(slice_of(where), &host, &port) ||
	    slice_number(host, UINT64_MAX, &(uint64_t){ 0 })) {
		error_set(err, ERROR_DATA,
		    "bad address `%s'; write it as 127.0.0.1:%u, 0.0.0.0:%u or [::]:%u",
		    where, usual_port + (usual_port < 1024 ? 1000U : 0),
		    usual_port, usual_port);
		return NULL;
	}
	name = mem_string(host);
	(void)snprintf(service, sizeof service, "%u", port);
	result = getaddrinfo(name, service, &hints, &list);
	free(name);
	if (result == 0)
		return list;
	error_set(err, ERROR_SYSTEM, "look up %s: %s", where,
	    gai_strerror(result));
	return NULL;
}

int
port_open(const struct addrinfo *a, const char *where, struct error *err)
{
	const int on = 1, fd = socket(a->ai_family, SOCK_STREAM, 0);

	if (fd == -1)
		return error_sys(err, "listen on %s", where);
	/* Systems differ on whether [::] takes IPv4 too; here it never does. */
	if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == -1 ||
	    (a->ai_family == AF_INET6 &&
		setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on) ==
		    -1) ||
	    fcntl(fd, F_SETFL, O_NONBLOCK) == -1 ||
	    bind(fd, a->ai_addr, a->ai_addrlen) == -1 ||
	    listen(fd, SOMAXCONN) == -1) {
		error_sys(err, "listen on %s", where);
		(void)close(fd);
		return -1;
	}
	return fd;
}

int
port_name(int fd, struct buf *name, struct error *err)
{
	struct sockaddr_storage own;
	socklen_t len = sizeof own;
	char host[64], port[8];

	if (getsockname(fd, (struct sockaddr *)&own, &len) == -1 ||
	    getnameinfo((struct sockaddr *)&own, len, host, sizeof host, port,
		sizeof port, NI_NUMERICHOST | NI_NUMERICSERV) != 0)
		return error_sys(err, "find the address of a port");
	buf_printf(name, own.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host,
	    port);
	return 0;
}

bool
port_is_loopback(struct slice name)
{
	return slice_starts(name, "127.") || slice_starts(name, "[::1]");
}
