/* listen.c - taking connections, and giving each a process. */
#include <sys/socket.h>
#include <sys/wait.h>

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/nntp/port.h"
#include "server.h"
#include "session.h"

struct servants {
	pid_t *v;
	size_t count, room;
};

/* Set by SIGUSR1: stop listening, but let the connections go on. */
static volatile sig_atomic_t retiring;

static int
open_port(struct server *s, const char *where, const struct addrinfo *a,
    bool tls_first, struct error *err)
{
	const int fd = port_open(a, where, err);

	if (fd == -1)
		return -1;
	s->ports =
	    mem_grow(s->ports, s->port_count, &s->port_room, sizeof *s->ports);
	s->ports[s->port_count++] = (struct port){ fd, tls_first };
	return 0;
}

/* Did it fail for want of IPv6 or IPv4?  With IPv6 switched off, ::1 is gone.
 */
static bool
lacks_protocol(const struct addrinfo *a, int cause)
{
	const struct sockaddr_in6 *v6 = (const void *)a->ai_addr;

	return cause == EAFNOSUPPORT || cause == EPROTONOSUPPORT ||
	    (cause == EADDRNOTAVAIL && a->ai_family == AF_INET6 &&
		IN6_IS_ADDR_LOOPBACK(&v6->sin6_addr));
}

int
listen_on(struct server *s, const char *where, bool tls_first,
    struct error *err)
{
	struct addrinfo *list = port_look_up(where, tls_first ? 563 : 119, err);
	int result = 0;

	if (list == NULL)
		return -1;
	for (struct addrinfo *a = list; a != NULL && result == 0;
	     a = a->ai_next)
		if ((result = open_port(s, where, a, tls_first, err)) == -1 &&
		    lacks_protocol(a, err->cause)) {
			program_warn("%s; going on without it", err->text);
			result = 0;
		}
	freeaddrinfo(list);
	return result;
}

static int
announce(const struct port *p, struct error *err)
{
	struct buf name = { 0 };

	if (port_name(p->fd, &name, err) == -1)
		return -1;
	program_print("listening on %s://%s", p->tls_first ? "nntps" : "nntp",
	    buf_string(&name));
	if (geteuid() == 0 && !port_is_loopback(buf_slice(&name)))
		program_warn(
		    "callers to %s are served as root, who owns the site; chown -R both its directories to a user such as news",
		    buf_string(&name));
	buf_free(&name);
	return 0;
}

static void
reap(struct servants *all, const struct site *site, int flags)
{
	struct error err;
	int status;
	pid_t pid;

	while (all->count > 0 && (pid = waitpid(-1, &status, flags)) > 0) {
		for (size_t i = 0; i < all->count; i++)
			if (all->v[i] == pid)
				all->v[i] = all->v[--all->count];
		if (!WIFSIGNALED(status))
			continue;
		error_set(&err, ERROR_SYSTEM,
		    "a connection's process was killed by signal %d",
		    WTERMSIG(status));
		(void)program_report(site, &err);
	}
}

/* Each process applies the limits itself; this is for when they cannot. */
static bool
is_swamped(const struct servants *all, const struct conf *conf)
{
	return all->count / 3 >= (size_t)conf->nntp_connections + MOST_WAITING;
}

/* A new socket's buffer is empty, so the write cannot block. */
static void
turn_away(const struct site *site, const struct connection *c, const char *why)
{
	const struct nntplog_entry e = { .address = c->address,
		.end = slice_of(why) };
	struct error ignored;

	if (!c->tls_first)
		(void)dprintf(c->out, "400 %s; try again later\r\n", why);
	if (site->ours)
		(void)nntplog_write(site, &e, &ignored);
}

/* Returns true in the new process, once it has served its client. */
static bool
admit(struct server *s, struct servants *all, struct connection *c)
{
	const char *why = "Local trouble";
	struct error err;
	pid_t pid;

	if (server_refresh(s, &err) == -1) {
		(void)program_report(&s->site, &err);
	} else if ((c->tls = s->tls) == NULL && c->tls_first) {
		why = "No certificate";
	} else if (is_swamped(all, &s->site.conf)) {
		why = "Too many connections";
	} else if ((pid = fork()) == 0) {
		server_close_ports(s);
		session_run(&s->site, c);
		return true;
	} else if (pid == -1) {
		error_sys(&err, "start a process");
		(void)program_report(&s->site, &err);
	} else {
		all->v =
		    mem_grow(all->v, all->count, &all->room, sizeof *all->v);
		all->v[all->count++] = pid;
		why = NULL;
		/* The file may have been removed or restored.  If this fails,
		 * the child says so. */
		if (s->site.ours)
			(void)roster_listen(&s->roster, &s->site.ctl,
			    tls_ending_from(s->tls), &err);
	}
	if (why != NULL)
		turn_away(&s->site, c, why);
	return false;
}

/* Returns as admit() does. */
static bool
take_connection(struct server *s, struct servants *all, struct port port)
{
	struct sockaddr_storage from;
	socklen_t len = sizeof from;
	const int fd = accept(port.fd, (struct sockaddr *)&from, &len);
	struct connection c = { .in = fd,
		.out = fd,
		.tls_first = port.tls_first,
		.by_listener = true };
	struct error err;
	bool served = false;

	if (fd == -1) {
		if (errno == EAGAIN || errno == EINTR || errno == ECONNABORTED)
			return false;
		error_sys(&err, "accept a connection");
		(void)program_report(&s->site, &err);
		os_pause(1000000); /* what ran out may come back */
		return false;
	}
	if (fcntl(fd, F_SETFD, FD_CLOEXEC) != -1 &&
	    address_from_socket((struct sockaddr *)&from, &c.address))
		served = admit(s, all, &c);
	(void)close(fd);
	return served;
}

static bool
is_servant(const struct servants *all, pid_t pid)
{
	for (size_t i = 0; i < all->count; i++)
		if (all->v[i] == pid)
			return true;
	return false;
}

/* The last listener to stop ends what earlier ones have left running. */
static void
stop_orphans(const struct site *site, const struct servants *all)
{
	struct roster_list list = { 0 };
	struct error err;

	if (site->ours && roster_list(&list, &site->ctl, &err) == -1)
		(void)program_report(site, &err);
	for (size_t i = 0; i < list.count && list.listener != LISTENER_UP; i++)
		if (list.v[i].by_listener && list.v[i].pid > 1 &&
		    !is_servant(all, list.v[i].pid))
			(void)kill(list.v[i].pid, SIGTERM);
	free(list.v);
}

static void
stop_servants(struct server *s, struct servants *all)
{
	server_close_ports(s);
	stop_orphans(&s->site, all);
	for (size_t i = 0; i < all->count; i++)
		(void)kill(all->v[i], SIGTERM);
	do
		reap(all, &s->site, 0);
	while (all->count > 0 && errno == EINTR);
}

static void
note_retiring(int number)
{
	(void)number;
	retiring = 1;
}

static int
begin_listening(struct server *s, struct error *err)
{
	struct sigaction action = { .sa_handler = note_retiring,
		.sa_flags = SA_RESTART };

	if (sigemptyset(&action.sa_mask) == -1 ||
	    sigaction(SIGUSR1, &action, NULL) == -1)
		return error_sys(err, "handle SIGUSR1");
	if (s->site.ours &&
	    roster_listen(&s->roster, &s->site.ctl, tls_ending_from(s->tls),
		err) == -1)
		(void)program_report(&s->site, err);
	return 0;
}

int
listen_run(struct server *s, struct error *err)
{
	const size_t count = s->port_count;
	struct pollfd *fds = mem_alloc(count, sizeof *fds);
	struct servants all = { 0 };
	unsigned late = 0;
	bool served = false;
	int result = begin_listening(s, err);

	for (size_t i = 0; i < count && result == 0; i++) {
		fds[i] = (struct pollfd){ s->ports[i].fd, POLLIN, 0 };
		result = announce(&s->ports[i], err);
	}
	(void)fflush(stdout);
	while (result == 0 && !served && !stop_requested()) {
		/* Callers that the system has queued are served first. */
		const int ready = poll(fds, (nfds_t)count, retiring ? 0 : 1000);

		if (retiring && (ready == 0 || ++late > SOMAXCONN))
			break;
		if (ready == -1 && errno != EINTR)
			result = error_sys(err, "wait for a connection");
		reap(&all, &s->site, WNOHANG);
		for (size_t i = 0; ready > 0 && i < count && !served; i++)
			if (fds[i].revents != 0)
				served = take_connection(s, &all, s->ports[i]);
	}
	if (!served && (!retiring || stop_requested()))
		stop_servants(s, &all);
	free(all.v);
	free(fds);
	return result;
}
