/*
 * faulty - run a command, and make one of its changes to the disk go wrong.
 *
 *	faulty [-a] [-d file] [-f fault -n number] [-s number] root trace
 *	    command ...
 *
 * Calls that change or sync something below root are numbered from 1, across
 * all threads and libraries; those of other programs that it runs are not.
 * Each adds "NUMBER CALL PATH [DETAIL]" to trace, with a ! before CALL if it
 * was not carried out.  -s has that call, a sync, succeed without being made.
 * -a also numbers those that read, below root or from stdin, and each close of
 * a file that is open for writing.  -d puts in the file a digest of the changes
 * that were made, and the number of calls.
 * The exit status is the command's, as a shell gives it, or one of those below.
 *
 * The kernel hands us each call before it is made: see seccomp_unotify(2).
 */
#include "faulty.h"

#ifdef HAVE_NOTIFY

#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE 120000 /* milliseconds with no call, before it has hung */
#define SET_FLAGS SECCOMP_IOW(4, uint64_t)
#define WAKE_UP_HERE 1UL

void
must(bool done, const char *what)
{
	if (done)
		return;
	(void)fprintf(stderr, "faulty: %s: %s\n", what, strerror(errno));
	_exit(EXIT_TROUBLE);
}

/*
 * A filter binds one thread and its offspring, so the command has a thread of
 * its own for a parent.  When that ends, the listener hangs up.
 */
static void *
be_parent(void *argument)
{
	struct run *r = argument;
	int status;
	pid_t pid;

	must((r->listener = install_filter(r->all)) != -1, "install a filter");
	/* From Linux 6.6, we and the caller then take turns on one core. */
	(void)ioctl(r->listener, SET_FLAGS, WAKE_UP_HERE);
	if (posix_spawnp(&r->pid, r->command[0], NULL, NULL, r->command,
		environ) != 0)
		r->pid = -1;
	(void)pthread_barrier_wait(&r->started);
	while ((pid = wait(&status)) != -1)
		if (pid == r->pid)
			r->status = WIFEXITED(status) ? WEXITSTATUS(status) :
							128 + WTERMSIG(status);
	return NULL;
}

static void
serve_call(struct run *r)
{
	struct seccomp_notif_resp answer = {
		.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE
	};
	struct call c = { 0 };

	/* With ENOENT, here and below, the caller has died meanwhile. */
	if (ioctl(r->listener, SECCOMP_IOCTL_NOTIF_RECV, &c.request) == -1) {
		must(errno == ENOENT, "receive a call");
		return;
	}
	if (!r->dead && examine(r, &c))
		decide(r, &c, &answer);
	buf_free(&c.data);
	/* A thread that is yet to die must change nothing more. */
	if (r->dead && is_from_command(r, &c))
		answer = (struct seccomp_notif_resp){ .error = -EIO };
	answer.id = c.request.id;
	must(ioctl(r->listener, SECCOMP_IOCTL_NOTIF_SEND, &answer) == 0 ||
		errno == ENOENT,
	    "answer a call");
}

/* Returns false if the command hangs. */
static bool
serve(struct run *r)
{
	struct pollfd p = { r->listener, POLLIN, 0 };
	int ready;

	while ((ready = poll(&p, 1, PATIENCE)) == 1 && !(p.revents & POLLHUP))
		if (p.revents & POLLIN)
			serve_call(r);
	must(ready != -1, "wait for a call");
	return ready == 1;
}

static bool
read_options(struct run *r, int argc, char **argv)
{
	int c;

	while ((c = getopt(argc, argv, "+ad:f:n:s:")) != -1) {
		if (c == 'a')
			r->all = true;
		else if (c == 'd')
			r->digest_file = optarg;
		else if (c == 'n' || c == 's')
			*(c == 'n' ? &r->fault_at : &r->skip_at) =
			    strtoul(optarg, NULL, 10);
		else if (c != 'f' || (r->fault = fault_named(optarg)) == NULL)
			return false;
	}
	return argc - optind > 2 && (r->fault != NULL) == (r->fault_at > 0);
}

static void
write_digest(const struct run *r)
{
	FILE *f = fopen(r->digest_file, "we");

	must(f != NULL &&
		fprintf(f, "%" PRIx64 " %lu\n", r->digest, r->count) > 0 &&
		fclose(f) == 0,
	    r->digest_file);
}

int
main(int argc, char **argv)
{
	static struct run r;
	pthread_t parent;

	errno = EINVAL;
	must(read_options(&r, argc, argv),
	    "usage: faulty [-a] [-d file] [-f fault -n number] [-s number] root trace command ...");
	must((r.root = realpath(argv[optind], NULL)) != NULL, argv[optind]);
	must((r.trace = fopen(argv[optind + 1], "ae")) != NULL,
	    argv[optind + 1]);
	r.command = argv + optind + 2;
	/* A shell has what it runs in the background ignore SIGINT. */
	must(signal(SIGINT, SIG_DFL) != SIG_ERR &&
		prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0 &&
		(errno = pthread_barrier_init(&r.started, NULL, 2)) == 0 &&
		(errno = pthread_create(&parent, NULL, be_parent, &r)) == 0,
	    "start");
	(void)pthread_barrier_wait(&r.started);
	errno = ENOENT;
	must(r.pid != -1, r.command[0]);
	if (!serve(&r)) {
		must(kill(r.pid, SIGKILL) == 0, "end a command that hangs");
		return EXIT_HUNG;
	}
	must((errno = pthread_join(parent, NULL)) == 0, "wait");
	(void)fprintf(r.trace, "- exit %d\n", r.status);
	must(fclose(r.trace) == 0, "write the trace");
	if (r.digest_file != NULL)
		write_digest(&r);
	return r.fault != NULL && !r.fired ? EXIT_NOT_FIRED : r.status;
}

#else

int
main(void)
{
	(void)fputs("faulty: needs Linux 5.19, and a build without PORTABLE\n",
	    stderr);
	return EXIT_TROUBLE;
}

#endif
