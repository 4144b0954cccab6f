/* The faults, and the trace of what became of each call. */
#include "faulty.h"

#ifdef HAVE_NOTIFY

#include <sys/ioctl.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "news/base/file.h"
#include "news/base/mem.h"

#define SHOWN 2048 /* bytes of a write that go in the trace */

static const struct fault faults[] = {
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

const struct fault *
fault_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(faults); i++)
		if (strcmp(name, faults[i].name) == 0)
			return &faults[i];
	return NULL;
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
	if (c->kind == WRITE)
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
	if (c->kind == OPEN)
		return c->st.st_nlink == 0;
	if (c->type->number == SYS_fallocate)
		return !(argument(c, 1) & FALLOC_FL_PUNCH_HOLE);
	return c->kind == MAKE || c->kind == WRITE;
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

/* Files with appends that no sync or close has yet vouched for. */
static struct unsaved {
	ino_t inode;
	off_t length; /* before them */
} unsaved[256];

static struct unsaved *
find_unsaved(ino_t inode)
{
	for (size_t i = 0; i < COUNT_OF(unsaved); i++)
		if (unsaved[i].inode == inode)
			return &unsaved[i];
	return NULL;
}

static void
follow_appends(const struct call *c)
{
	struct unsaved *u = find_unsaved(c->st.st_ino);

	if (c->type->number == SYS_syncfs || c->type->number == SYS_sync)
		memset(unsaved, 0, sizeof unsaved);
	else if (u != NULL && (c->kind == SYNC || c->kind == CLOSE))
		u->inode = 0;
	else if (u == NULL && c->kind == WRITE && (u = find_unsaved(0)) != NULL)
		*u = (struct unsaved){ c->st.st_ino, c->st.st_size };
}

/* As on NFS, the file is closed all the same, and its appends are lost. */
static void
fail_close(const struct run *r, const struct call *c)
{
	const struct unsaved *u = find_unsaved(c->st.st_ino);
	const int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
	struct seccomp_notif_addfd replacement = { c->request.id,
		SECCOMP_ADDFD_FLAG_SETFD, (unsigned)null,
		(unsigned)argument(c, 0), O_CLOEXEC };

	must(null != -1 &&
		ioctl(r->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &replacement) !=
		    -1 &&
		close(null) == 0,
	    "close a file for the command");
	if (u != NULL && u->length < c->st.st_size)
		must(truncate(c->path, u->length) == 0, c->path);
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

void
decide(struct run *r, const struct call *c, struct seccomp_notif_resp *answer)
{
	bool made = true;

	if (++r->count == r->fault_at) {
		made = fire(r, c, answer);
	} else if (r->count == r->skip_at && c->kind == SYNC) {
		made = false;
	} else if (r->fired && r->fault->lasting &&
	    (r->fault->error == EIO || needs_space(c))) {
		answer->error = -r->fault->error;
		made = false;
	}
	if (made && c->type->number == SYS_sync)
		sync_root(r);
	if (!made && c->kind == CLOSE && !r->dead) {
		fail_close(r, c);
		digest_add(r, c, 0);
	}
	if (made && r->all)
		follow_appends(c);
	if (made && c->kind < SYNC)
		digest_add(r, c,
		    answer->val > 0 ? (size_t)answer->val : c->data.len);
	if (!made || answer->val > 0 || c->type->number == SYS_sync)
		answer->flags = 0;
	record(r, c, made);
}

#endif
