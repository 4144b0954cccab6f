/*
 * faulty - run a command, and make one of its changes to the disk go wrong.
 *
 *	faulty [-f fault -n number] [-s number] root trace command ...
 *
 * Calls that change or sync something below root are numbered from 1, across
 * all threads and libraries; those of other programs that it runs are not.
 * Each adds "NUMBER CALL PATH [DETAIL]" to trace, with a ! before CALL if it
 * was not carried out.  -s has that call, a sync, succeed without being made.
 * The exit status is the command's, as a shell gives it, or one of those below.
 *
 * The kernel hands us each call before it is made: see seccomp_unotify(2).
 */
#undef _XOPEN_SOURCE
#define _GNU_SOURCE

#include <stdio.h>

#include "config.h"

enum {
	EXIT_HUNG = 123,
	EXIT_NOT_FIRED = 124,
	EXIT_TROUBLE = 125
};

#if defined(__linux__) && !NEWS_PORTABLE && __has_include(<linux/seccomp.h>)
#include <sys/syscall.h>

#include <linux/seccomp.h>
#endif

#if defined(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV) && defined(SYS_pidfd_getfd)

#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "news/base/buf.h"
#include "news/base/file.h"
#include "news/base/mem.h"

#define PATIENCE 120000 /* milliseconds with no call, before it has hung */
#define SHOWN 2048	/* bytes of a write that go in the trace */
#define NONE (-1)

enum kind {
	OPEN,
	MAKE,
	REMOVE,
	RENAME,
	WRITE,
	ALTER,
	SYNC
};

/* Which arguments name a file: a descriptor, a path, or both. */
struct place {
	int fd, path;
};

static const struct call_type {
	const char *name;
	unsigned number;
	enum kind kind;
	struct place file, source;
} call_types[] = {
	{ "create", SYS_openat, OPEN, { 0, 1 }, { NONE, NONE } },
	{ "mkdir", SYS_mkdirat, MAKE, { 0, 1 }, { NONE, NONE } },
	{ "link", SYS_linkat, MAKE, { 2, 3 }, { 0, 1 } },
	{ "remove", SYS_unlinkat, REMOVE, { 0, 1 }, { NONE, NONE } },
	{ "rename", SYS_renameat2, RENAME, { 2, 3 }, { 0, 1 } },
	{ "write", SYS_write, WRITE, { 0, NONE }, { NONE, NONE } },
	{ "write", SYS_writev, WRITE, { 0, NONE }, { NONE, NONE } },
	{ "pwrite", SYS_pwrite64, WRITE, { 0, NONE }, { NONE, NONE } },
	{ "truncate", SYS_ftruncate, ALTER, { 0, NONE }, { NONE, NONE } },
	{ "chmod", SYS_fchmod, ALTER, { 0, NONE }, { NONE, NONE } },
	{ "chown", SYS_fchown, ALTER, { 0, NONE }, { NONE, NONE } },
	{ "fsync", SYS_fsync, SYNC, { 0, NONE }, { NONE, NONE } },
	{ "fsync", SYS_fdatasync, SYNC, { 0, NONE }, { NONE, NONE } },
	{ "syncfs", SYS_syncfs, SYNC, { 0, NONE }, { NONE, NONE } },
	{ "sync", SYS_sync, SYNC, { NONE, NONE }, { NONE, NONE } },
#ifdef SYS_renameat
	{ "rename", SYS_renameat, RENAME, { 2, 3 }, { 0, 1 } },
#endif
#ifdef SYS_open
	{ "create", SYS_open, OPEN, { NONE, 0 }, { NONE, NONE } },
	{ "mkdir", SYS_mkdir, MAKE, { NONE, 0 }, { NONE, NONE } },
	{ "link", SYS_link, MAKE, { NONE, 1 }, { NONE, 0 } },
	{ "remove", SYS_unlink, REMOVE, { NONE, 0 }, { NONE, NONE } },
	{ "remove", SYS_rmdir, REMOVE, { NONE, 0 }, { NONE, NONE } },
	{ "rename", SYS_rename, RENAME, { NONE, 1 }, { NONE, 0 } },
#endif
};

static const struct fault {
	const char *name;
	int signal, error;
	bool halves;  /* the call is a write, and half of it is done */
	bool lasting; /* the error comes back on later calls */
} faults[] = {
	{ "kill", SIGKILL, 0, false, false },
	{ "term", SIGTERM, 0, false, false },
	{ "int", SIGINT, 0, false, false },
	{ "enospc", 0, ENOSPC, false, false },
	{ "enospc+", 0, ENOSPC, false, true },
	{ "eio", 0, EIO, false, false },
	{ "eio+", 0, EIO, false, true },
	{ "short", 0, 0, true, false },
	{ "short+", 0, ENOSPC, true, true },
	{ "torn", SIGKILL, 0, true, false },
};

struct run {
	const struct fault *fault;
	unsigned long fault_at, skip_at, count;
	bool fired, dead;
	const char *root;
	FILE *trace;
	char **command;
	struct stat program;

	pthread_barrier_t started; /* after it, the next two are set */
	int listener;
	pid_t pid;
	int status;
};

struct call {
	struct seccomp_notif request;
	const struct call_type *type;
	const char *name;
	char path[PATH_MAX], source[PATH_MAX];
	struct stat st; /* of path, or zeroed */
	struct buf data;
};

static void
must(bool done, const char *what)
{
	if (done)
		return;
	(void)fprintf(stderr, "faulty: %s: %s\n", what, strerror(errno));
	_exit(EXIT_TROUBLE);
}

static int
install_filter(void)
{
	struct sock_filter code[2 * COUNT_OF(call_types) + 2] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
		    offsetof(struct seccomp_data, nr))
	};
	struct sock_fprog program = { 1, code };

	for (size_t i = 0; i < COUNT_OF(call_types); i++) {
		code[program.len++] =
		    (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K,
			call_types[i].number, 0, 1);
		code[program.len++] =
		    (struct sock_filter)BPF_STMT(BPF_RET | BPF_K,
			SECCOMP_RET_USER_NOTIF);
	}
	code[program.len++] =
	    (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == -1)
		return -1;
	return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
	    SECCOMP_FILTER_FLAG_NEW_LISTENER |
		SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
	    &program);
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

	must((r->listener = install_filter()) != -1, "install a filter");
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

static uint64_t
argument(const struct call *c, int i)
{
	return c->request.data.args[i];
}

/* Add up to len bytes of the caller's memory to b. */
static void
peek(const struct call *c, uint64_t address, size_t len, struct buf *b)
{
	const struct iovec to = { buf_reserve(b, len), len };
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const struct iovec from = { (void *)(uintptr_t)address, len };
	ssize_t got =
	    process_vm_readv((pid_t)c->request.pid, &to, 1, &from, 1, 0);

	b->len += got > 0 ? (size_t)got : 0;
}

static void
peek_data(struct call *c)
{
	struct buf vector = { 0 };
	struct iovec piece;

	if (c->type->number != SYS_writev) {
		peek(c, argument(c, 1), (size_t)argument(c, 2), &c->data);
		return;
	}
	peek(c, argument(c, 1), (size_t)argument(c, 2) * sizeof piece, &vector);
	for (size_t at = 0; at < vector.len; at += sizeof piece) {
		memcpy(&piece, vector.p + at, sizeof piece);
		peek(c, (uintptr_t)piece.iov_base, piece.iov_len, &c->data);
	}
	buf_free(&vector);
}

/* Find a file's full name.  False if its directory does not exist. */
static bool
resolve(const struct call *c, struct place place, char path[PATH_MAX])
{
	const int fd = place.fd == NONE ? AT_FDCWD : (int)argument(c, place.fd);
	struct buf name = { 0 }, full = { 0 };
	char *last;
	bool found;

	if (place.path != NONE)
		peek(c, argument(c, place.path), PATH_MAX, &name);
	if (buf_string(&name)[0] != '/' && fd == AT_FDCWD)
		buf_printf(&full, "/proc/%u/cwd", c->request.pid);
	else if (name.p[0] != '/')
		buf_printf(&full, "/proc/%u/fd/%d", c->request.pid, fd);
	memset(path, 0, PATH_MAX);
	if (place.path == NONE) {
		found = readlink(buf_string(&full), path, PATH_MAX - 1) != -1;
	} else {
		buf_printf(&full, "/%s", name.p);
		last = strrchr(buf_string(&full), '/');
		*last++ = '\0';
		if ((found = realpath(full.p, path) != NULL))
			(void)snprintf(path + strlen(path),
			    PATH_MAX - strlen(path), "/%s", last);
	}
	buf_free(&name);
	buf_free(&full);
	return found;
}

static bool
find_program(pid_t thread, struct stat *st)
{
	char path[32];

	(void)snprintf(path, sizeof path, "/proc/%d/exe", thread);
	return stat(path, st) == 0;
}

/* The first call is the command's own; it may fork, and still be itself. */
static bool
is_from_command(struct run *r, const struct call *c)
{
	struct stat st;

	return (r->program.st_ino != 0 || find_program(r->pid, &r->program)) &&
	    find_program((pid_t)c->request.pid, &st) &&
	    st.st_dev == r->program.st_dev && st.st_ino == r->program.st_ino;
}

/* Fill in c.  False if the call would change nothing below the root. */
static bool
examine(struct run *r, struct call *c)
{
	const struct call_type *t = call_types;
	uint64_t flags = 0;
	bool exists;

	while (t->number != (unsigned)c->request.data.nr)
		t++;
	c->type = t;
	c->name = t->name;
	if (t->kind == OPEN &&
	    !((flags = argument(c, t->file.path + 1)) & (O_CREAT | O_TRUNC)))
		return false;
	if (!is_from_command(r, c))
		return false;
	if (t->number == SYS_sync)
		return snprintf(c->path, PATH_MAX, "%s/.", r->root) > 0;
	if (!resolve(c, t->file, c->path) ||
	    !slice_starts(slice_of(c->path), r->root) ||
	    c->path[strlen(r->root)] != '/' ||
	    (t->source.path != NONE && !resolve(c, t->source, c->source)))
		return false;
	exists = lstat(c->path, &c->st) == 0;
	if (t->kind == WRITE)
		peek_data(c);
	if (t->kind == OPEN && exists)
		c->name = "truncate";
	if (t->kind == OPEN)
		return (flags & (exists ? O_TRUNC : O_CREAT)) != 0;
	return t->kind == MAKE ? !exists : t->kind != REMOVE || exists;
}

static void
add_word(struct buf *line, struct slice text)
{
	buf_add_char(line, ' ');
	for (size_t i = 0; i < text.len; i++)
		buf_add_char(line,
		    (char)(text.p[i] > ' ' && text.p[i] <= '~' ? text.p[i] :
								 '_'));
}

static void
record(const struct run *r, const struct call *c, bool made)
{
	const size_t skip = strlen(r->root) + 1;
	struct buf line = { 0 };

	buf_printf(&line, "%lu %s%s", r->count, made ? "" : "!", c->name);
	add_word(&line, slice_from(slice_of(c->path), skip));
	if (c->source[0] != '\0')
		add_word(&line, slice_from(slice_of(c->source), skip));
	if (c->type->kind == WRITE)
		add_word(&line, slice_head(buf_slice(&c->data), SHOWN));
	(void)fprintf(r->trace, "%s\n", buf_string(&line));
	buf_free(&line);
}

/* Do the first half of a write, through the command's own open file. */
static ssize_t
write_half(const struct run *r, const struct call *c)
{
	/* This fails for a thread, and those are all the first process's. */
	const long forked = syscall(SYS_pidfd_open, c->request.pid, 0);
	const int process =
	    (int)(forked != -1 ? forked : syscall(SYS_pidfd_open, r->pid, 0));
	const int fd =
	    (int)syscall(SYS_pidfd_getfd, process, (int)argument(c, 0), 0);
	const size_t len = c->data.len / 2;
	const ssize_t done = c->type->number == SYS_pwrite64 ?
	    pwrite(fd, c->data.p, len, (off_t)argument(c, 3)) :
	    write(fd, c->data.p, len);

	must(done == (ssize_t)len && close(fd) == 0 && close(process) == 0,
	    "do half a write");
	return done;
}

/* A full disk still lets one remove, shorten, sync, and write in place. */
static bool
needs_space(const struct call *c)
{
	if (c->type->number == SYS_pwrite64)
		return argument(c, 3) + c->data.len > (uint64_t)c->st.st_size;
	if (c->type->kind == OPEN)
		return c->st.st_nlink == 0;
	return c->type->kind == MAKE || c->type->kind == WRITE;
}

static int
sync_one(void *context, const char *entry, struct error *err)
{
	struct dir d;

	must(dir_open(&d, context, entry, err) == 0 && syncfs(d.fd) == 0,
	    "sync");
	dir_close(&d);
	return 0;
}

/* For sync(2): no test should flush the disks of another, or the machine's. */
static void
sync_root(const struct run *r)
{
	struct error err;
	struct dir root;

	must(dir_open(&root, NULL, r->root, &err) == 0 &&
		dir_each(&root, ".", sync_one, &root, &err) == 0,
	    r->root);
	dir_close(&root);
}

/* Returns whether the call is carried out, by the kernel or by us. */
static bool
fire(struct run *r, const struct call *c, struct seccomp_notif_resp *answer)
{
	const struct fault *f = r->fault;

	/* Threads move the numbers about, so wait for the next write. */
	if (f->halves && c->data.len < 2) {
		r->fault_at++;
		return true;
	}
	r->fired = true;
	if (f->halves)
		answer->val = write_half(r, c);
	else
		answer->error = -f->error;
	r->dead = f->signal == SIGKILL;
	if (r->dead)
		must(kill(r->pid, SIGKILL) == 0, "kill the command");
	if (f->signal != 0)
		must(kill((pid_t)c->request.pid, f->signal) == 0 || r->dead,
		    "send a signal");
	return f->halves || (f->error == 0 && !r->dead);
}

static void
decide(struct run *r, const struct call *c, struct seccomp_notif_resp *answer)
{
	bool made = true;

	if (++r->count == r->fault_at) {
		made = fire(r, c, answer);
	} else if (r->count == r->skip_at && c->type->kind == SYNC) {
		made = false;
	} else if (r->fired && r->fault->lasting &&
	    (r->fault->error == EIO || needs_space(c))) {
		answer->error = -r->fault->error;
		made = false;
	}
	if (made && c->type->number == SYS_sync)
		sync_root(r);
	if (!made || answer->val > 0 || c->type->number == SYS_sync)
		answer->flags = 0;
	record(r, c, made);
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

	while ((c = getopt(argc, argv, "+f:n:s:")) != -1) {
		if (c == 'n' || c == 's')
			*(c == 'n' ? &r->fault_at : &r->skip_at) =
			    strtoul(optarg, NULL, 10);
		else if (c != 'f')
			return false;
		for (size_t i = 0; c == 'f' && i < COUNT_OF(faults); i++)
			if (strcmp(optarg, faults[i].name) == 0)
				r->fault = &faults[i];
	}
	return argc - optind > 2 && (r->fault != NULL) == (r->fault_at > 0);
}

int
main(int argc, char **argv)
{
	static struct run r;
	pthread_t parent;

	errno = EINVAL;
	must(read_options(&r, argc, argv),
	    "usage: faulty [-f fault -n number] [-s number] root trace command ...");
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
