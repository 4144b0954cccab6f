/* nntpd - serve newsreaders and peers.  See nntpd(8), and session.h. */
#include <sys/socket.h>

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/cli/program.h"
#include "server.h"
#include "session.h"

static const char help[] =
    "usage: nntpd [-l address:port] [-t address:port] ...\n"
    "       nntpd [-T]\n"
    "\n"
    "Serve NNTP.  With neither -l nor -t, serve one connection on stdin and\n"
    "stdout, as for inetd or ssh.  NEWSCTL/nntp.access says who may do what;\n"
    "without it, this machine may read and post.\n"
    "\n"
    "  -l  listen there, such as 127.0.0.1:1119 or [::]:119\n"
    "  -t  the same, with TLS from the first byte\n"
    "  -T  TLS from the first byte, on stdin and stdout\n";

/* inetd makes the socket our stderr too, and messages would garble replies. */
static int
quieten_stderr(struct error *err)
{
	struct stat out, errors;
	int null;

	if (fstat(STDOUT_FILENO, &out) == -1 ||
	    fstat(STDERR_FILENO, &errors) == -1)
		return error_sys(err, "examine standard output");
	if (!S_ISSOCK(out.st_mode) || out.st_dev != errors.st_dev ||
	    out.st_ino != errors.st_ino)
		return 0;
	if ((null = open("/dev/null", O_WRONLY)) == -1 ||
	    dup2(null, STDERR_FILENO) == -1 || close(null) == -1)
		return error_sys(err, "close standard error");
	return 0;
}

/* A socket that has lost its other end must not pass for a local one. */
static int
identify(struct connection *c, struct error *err)
{
	struct sockaddr_storage from;
	socklen_t len = sizeof from;

	if (getpeername(c->in, (struct sockaddr *)&from, &len) == 0)
		c->local =
		    !address_from_socket((struct sockaddr *)&from, &c->address);
	else if (errno == ENOTSOCK)
		c->local = true;
	else
		return error_sys(err, "find the client's address");
	if (c->local)
		(void)address_parse(slice_of("127.0.0.1"), &c->address);
	return 0;
}

static int
serve_stdio(struct server *s, bool tls_first, struct error *err)
{
	static const char refusal[] = "400 Local trouble; try again later\r\n";
	struct connection c = { .in = STDIN_FILENO,
		.out = STDOUT_FILENO,
		.starter = geteuid(),
		.tls_first = tls_first };

	if (quieten_stderr(err) == -1 || identify(&c, err) == -1)
		return -1;
	if (server_open(s, tls_first, err) == -1) {
		if (!tls_first)
			(void)fputs(refusal, stdout);
		return -1;
	}
	c.tls = s->tls;
	session_run(&s->site, &c);
	return 0;
}

static int
serve_ports(struct server *s, struct error *err)
{
	struct access rules;
	bool needs_tls = false;
	int result;

	if (s->port_count == 0)
		return error_set(err, ERROR_SYSTEM,
		    "no address is left to listen on");
	for (size_t i = 0; i < s->port_count; i++)
		needs_tls |= s->ports[i].tls_first;
	if (server_open(s, needs_tls, err) == -1)
		return -1;
	/* Better to hear of a bad file now than from the first reader. */
	result = access_load(&rules, &s->site.ctl, err);
	access_free(&rules);
	/* Admins send it to reload, which needs no asking. */
	if (result == 0 && signal(SIGHUP, SIG_IGN) == SIG_ERR)
		result = error_sys(err, "ignore SIGHUP");
	return result == -1 ? -1 : listen_run(s, err);
}

int
main(int argc, char *argv[])
{
	struct server server = { 0 };
	int option, result = 0, status = EX_OK;
	bool tls_first = false, listening = false;
	struct error err;

	program_start("nntpd", help, argc, argv);
	while (result == 0 && (option = getopt(argc, argv, "l:Tt:")) != -1) {
		listening |= option != 'T';
		if (option == 'T')
			tls_first = true;
		else if (option == 'l' || option == 't')
			result =
			    listen_on(&server, optarg, option == 't', &err);
		else
			program_usage();
	}
	if (result == 0 && (optind < argc || (tls_first && listening)))
		program_usage();
	if (result == -1) {
		status = program_report(NULL, &err);
		status = err.kind == ERROR_DATA ? EX_USAGE : status;
	} else if ((listening ? serve_ports(&server, &err) :
				serve_stdio(&server, tls_first, &err)) == -1) {
		status = program_report(&server.site, &err);
	}
	server_close(&server);
	return program_finish(status);
}
