/* newsweb - serve groups on the web.  See newsweb(8), and newsweb.h. */
#include <sys/resource.h>

#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/cli/program.h"
#include "news/format/pattern.h"
#include "news/nntp/port.h"
#include "server.h"

/* macOS allows no more, whatever its hard limit says. */
#define FILES_WANTED 10240

static const char help[] =
    "usage: newsweb -g patterns -l address:port [-t title]\n"
    "\n"
    "Serve groups on the web, read-only, until SIGTERM.  Whoever can reach the\n"
    "port may read them.  Run newsindex first, and then from cron.\n"
    "\n"
    "  -g  the groups that are public, such as 'comp,!comp.private' or all\n"
    "  -l  listen there, such as 127.0.0.1:8119\n"
    "  -t  what the pages call the site; by default, its name\n";

/* Returns the socket of the first of the addresses that works. */
static int
listen_on(const char *where, struct error *err)
{
	struct addrinfo *list = port_look_up(where, 8119, err);
	int fd = -1;

	if (list == NULL)
		return -1;
	for (struct addrinfo *a = list; a != NULL && fd == -1; a = a->ai_next)
		fd = port_open(a, where, err);
	freeaddrinfo(list);
	return fd;
}

/* The usual limit of 1,024 is too few for the connections and the packs. */
static void
allow_more_files(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == -1 ||
	    limit.rlim_cur >= FILES_WANTED)
		return;
	limit.rlim_cur =
	    limit.rlim_max < FILES_WANTED ? limit.rlim_max : FILES_WANTED;
	(void)setrlimit(RLIMIT_NOFILE, &limit); /* we can do with fewer */
}

static int
announce(int fd, struct error *err)
{
	struct buf name = { 0 };
	const int result = port_name(fd, &name, err);

	if (result == 0) {
		program_print("listening on http://%s/", buf_string(&name));
		(void)fflush(stdout);
	}
	if (result == 0 && geteuid() == 0 &&
	    !port_is_loopback(buf_slice(&name)))
		program_warn(
		    "pages are made as root, who owns the site; chown -R both its directories to a user such as news");
	buf_free(&name);
	return result;
}

static int
serve(struct server *s, int fd, struct error *err)
{
	int result;

	allow_more_files();
	if ((s->workers = workers_open(s->groups, err)) == NULL)
		return -1;
	if (s->title == NULL)
		s->title = workers_site_name(s->workers);
	result = announce(fd, err) == -1 ? -1 : server_run(s, fd, err);
	workers_close(s->workers);
	return result;
}

int
main(int argc, char *argv[])
{
	struct server server = { 0 };
	const char *where = NULL;
	struct error err;
	int option, fd;

	program_start("newsweb", help, argc, argv);
	while ((option = getopt(argc, argv, "g:l:t:")) != -1)
		if (option == 'g' && server.groups == NULL)
			server.groups = optarg;
		else if (option == 'l' && where == NULL)
			where = optarg;
		else if (option == 't')
			server.title = optarg;
		else
			program_usage();
	if (optind < argc || server.groups == NULL || where == NULL)
		program_usage();
	if (pattern_check(slice_of(server.groups), &err) == -1) {
		program_warn("-g: %s", err.text);
		return program_finish(EX_USAGE);
	}
	/* The port comes before the site, since opening that gives up root. */
	if ((fd = listen_on(where, &err)) == -1) {
		const int status = program_report(NULL, &err);

		return program_finish(err.kind == ERROR_DATA ? EX_USAGE :
							       status);
	}
	return program_finish(serve(&server, fd, &err) == -1 ?
		program_report(NULL, &err) :
		EX_OK);
}
