/* Which calls are watched, and what each would do to which file. */
#include "faulty.h"

#ifdef HAVE_NOTIFY

#include <sys/prctl.h>
#include <sys/uio.h>

#include <fcntl.h>
#include <linux/filter.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "news/base/mem.h"

static const struct call_type call_types[] = {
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

int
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

uint64_t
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
bool
is_from_command(struct run *r, const struct call *c)
{
	struct stat st;

	return (r->program.st_ino != 0 || find_program(r->pid, &r->program)) &&
	    find_program((pid_t)c->request.pid, &st) &&
	    st.st_dev == r->program.st_dev && st.st_ino == r->program.st_ino;
}

bool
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

#endif
