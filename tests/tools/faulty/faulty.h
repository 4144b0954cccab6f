/* faulty.h - what the parts of faulty share.  Include it first. */
#ifndef FAULTY_H
#define FAULTY_H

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
#define HAVE_NOTIFY

#include <sys/stat.h>

#include <limits.h>
#include <pthread.h>

#include "news/base/buf.h"

#define NONE (-1)

enum kind {
	OPEN,
	MAKE,
	REMOVE,
	RENAME,
	WRITE,
	ALTER,
	SYNC,
	READ, /* this and the next are watched only with -a */
	CLOSE
};

/* Which arguments name a file: a descriptor, a path, or both. */
struct place {
	int fd, path;
};

struct call_type {
	const char *name;
	unsigned number;
	enum kind kind;
	struct place file, source;
};

struct fault {
	const char *name;
	int signal, error;
	bool halves;  /* the call is a write, and half of it is done */
	bool lasting; /* the error comes back on later calls */
};

struct run {
	const struct fault *fault;
	unsigned long fault_at, skip_at, count;
	bool all, fired, dead;
	uint64_t digest; /* of the changes that were made */
	const char *digest_file;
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
	enum kind kind;
	char path[PATH_MAX], source[PATH_MAX];
	struct stat st; /* of path, or zeroed */
	struct buf data;
};

/* End faulty, with errno's text, unless done. */
void must(bool done, const char *what);

/* Have the kernel hand us this thread's calls.  Returns the listener, or -1. */
int install_filter(bool all);
uint64_t argument(const struct call *c, int i);
bool is_from_command(struct run *r, const struct call *c);
/* Fill in c.  False if the call is not one to be numbered. */
bool examine(struct run *r, struct call *c);

/* NULL if there is none of that name. */
const struct fault *fault_named(const char *name);
/* Number the call, make it go wrong if its turn has come, and trace it. */
void decide(struct run *r, const struct call *c,
    struct seccomp_notif_resp *answer);

/* Add to r's digest a change that was made; done bytes of it, if a write. */
void digest_add(struct run *r, const struct call *c, size_t done);

#endif
#endif
