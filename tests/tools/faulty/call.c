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
	{ "allocate", SYS_fallocate, ALTER, { 0, NONE }, { NONE, NONE } },
	{ "chmod", SYS_fchmod, ALTER, { 0, NONE }, { NONE, NONE } },
	{ "chown", SYS_fchown, ALTER, { 0, NONE }, { NONE, NONE } },
	{ "fsync", SYS_fsync, SYNC, { 0, NONE }, { NONE, NONE } },
	{ "fsync", SYS_fdatasync, SYNC, { 0, NONE }, { NONE, NONE } },
	{ "syncfs", SYS_syncfs, SYNC, { 0, NONE }, { NONE, NONE } },
	{ "sync", SYS_sync, SYNC, { NONE, NONE }, { NONE, NONE } },
	{ "read", SYS_read, READ, { 0, NONE }, { NONE, NONE } },
	{ "read", SYS_readv, READ, { 0, NONE }, { NONE, NONE } },
	{ "read", SYS_pread64, READ, { 0, NONE }, { NONE, NONE } },
	{ "list", SYS_getdents64, READ, { 0, NONE }, { NONE, NONE } },
	{ "stat", SYS_statx, READ, { 0, 1 }, { NONE, NONE } },
	{ "close", SYS_close, CLOSE, { 0, NONE }, { NONE, NONE } },
#ifdef SYS_newfstatat
	{ "stat", SYS_newfstatat, READ, { 0, 1 }, { NONE, NONE } },
#endif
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

/* Where the filter finds the low half of an argument. */
static unsigned
argument_offset(int i)
{
	return (unsigned)offsetof(struct seccomp_data, args) + 8 * (unsigned)i +
	    (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 4 : 0);
}

static void
emit(struct sock_fprog *p, unsigned short code, unsigned value,
    unsigned char skip_if_not)
{
	p->filter[p->len++] =
	    (struct sock_filter)BPF_JUMP(code, value, 0, skip_if_not);
}

int
install_filter(bool all)
{
	enum {
		LOAD = BPF_LD | BPF_W | BPF_ABS,
		RETURN = BPF_RET | BPF_K
	};
	struct sock_filter code[5 * COUNT_OF(call_types) + 2];
	struct sock_fprog program = { 0, code };

	emit(&program, LOAD, offsetof(struct seccomp_data, nr), 0);
	for (size_t i = 0; i < COUNT_OF(call_types); i++) {
		const struct call_type *t = &call_types[i];
		/* Most opens only read, and each that we hear of takes time. */
		const bool by_flags = t->kind == OPEN && !all;

		if (t->kind >= READ && !all)
			continue;
		emit(&program, BPF_JMP | BPF_JEQ, t->number, by_flags ? 4 : 1);
		if (by_flags) {
			emit(&program, LOAD, argument_offset(t->file.path + 1),
			    0);
			emit(&program, BPF_JMP | BPF_JSET, O_CREAT | O_TRUNC,
			    1);
		}
		emit(&program, RETURN, SECCOMP_RET_USER_NOTIF, 0);
		if (by_flags)
			emit(&program, RETURN, SECCOMP_RET_ALLOW, 0);
	}
	emit(&program, RETURN, SECCOMP_RET_ALLOW, 0);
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

/* Like realpath(3), in three calls. */
static bool
find_directory(const char *name, char path[PATH_MAX])
{
	const int fd = open(name, O_PATH | O_CLOEXEC);
	char link[32];
	bool found;

	if (fd == -1)
		return false;
	(void)snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
	found = readlink(link, path, PATH_MAX - 1) != -1;
	return close(fd) == 0 && found;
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
		if ((found = find_directory(full.p, path)))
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

/* The command may fork, and still be itself. */
bool
is_from_command(struct run *r, const struct call *c)
{
	struct stat st;

	if ((pid_t)c->request.pid == r->pid)
		return true;
	if (find_program(r->pid, &st))
		r->program = st;
	return find_program((pid_t)c->request.pid, &st) &&
	    st.st_dev == r->program.st_dev && st.st_ino == r->program.st_ino;
}

/* Does the call use a descriptor that is open for writing? */
static bool
may_write(const struct call *c)
{
	char path[64];
	struct stat st;

	(void)snprintf(path, sizeof path, "/proc/%u/fd/%d", c->request.pid,
	    (int)argument(c, 0));
	return lstat(path, &st) == 0 && (st.st_mode & S_IWUSR) != 0;
}

/* Name the call, by what it would do to a file that is below the root. */
static bool
classify(const struct run *r, struct call *c)
{
	const bool exists = lstat(c->path, &c->st) == 0;
	uint64_t flags;

	switch (c->kind) {
	case OPEN:
		flags = argument(c, c->type->file.path + 1);
		if (flags & (exists ? O_TRUNC : O_CREAT)) {
			c->name = exists ? "truncate" : "create";
			return true;
		}
		c->name = "open";
		c->kind = READ;
		return r->all;
	case WRITE:
		peek_data(c);
		return true;
	case MAKE:
		return !exists;
	case REMOVE:
		return exists;
	case CLOSE:
		return may_write(c);
	default:
		return true;
	}
}

bool
examine(struct run *r, struct call *c)
{
	const struct call_type *t = call_types;

	while (t->number != (unsigned)c->request.data.nr)
		t++;
	c->type = t;
	c->name = t->name;
	c->kind = t->kind;
	if (t->kind == READ && r->fired && !r->fault->lasting)
		return false;
	if (!is_from_command(r, c)) {
		/* A sender has run, so more may have gone out. */
		r->digest += t->kind == OPEN &&
		    (argument(c, t->file.path + 1) & O_CREAT) != 0;
		return false;
	}
	if (t->number == SYS_sync)
		return snprintf(c->path, PATH_MAX, "%s/.", r->root) > 0;
	if (t->kind == READ && t->file.path == NONE && argument(c, 0) == 0)
		return snprintf(c->path, PATH_MAX, "%s/(stdin)", r->root) > 0;
	return resolve(c, t->file, c->path) &&
	    slice_starts(slice_of(c->path), r->root) &&
	    c->path[strlen(r->root)] == '/' &&
	    (t->source.path == NONE || resolve(c, t->source, c->source)) &&
	    classify(r, c);
}

#endif
