/*
 * child.h - the one way to run another program.
 *
 * A child has a process group of its own, default signal handling, and our
 * environment with PATH replaced.  What it writes to stderr is kept for the
 * error message.  Safe to use from several threads.
 */
#ifndef NEWS_CHILD_H
#define NEWS_CHILD_H

#include <sys/types.h>

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"

struct command {
	/* Either a program, sought on `path' unless it has a slash ... */
	const char *const *argv;
	/*
	 * ... or the admin's own words for sh(1), run in cwd if that is set.
	 * If they only name a program and its arguments, no shell is started.
	 */
	const char *shell;
	const char *cwd;

	const char *path;
	const char *const *env; /* more "NAME=value", ended by NULL; or NULL */
	/*
	 * Seconds for which we wait for it, in all; 0 for ever.  Each megabyte
	 * that we read starts them again, so that an unpacker may have any
	 * amount to do.
	 */
	unsigned timeout;

	int also_good; /* for child_run(), an exit code that counts as 0 */

	const struct file *in;	/* stdin, as it stands; NULL for none */
	const struct file *out; /* stdout; NULL to treat it as stderr */
	bool pipe_in;		/* instead, child_write() feeds stdin */
	bool pipe_out;		/* instead, child_read() takes stdout */
};

struct child {
	pid_t pid; /* 0 when there is none */
	int in, out, errors;
	unsigned timeout;
	uint64_t waited; /* milliseconds, of the time-out */
	size_t got;	 /* bytes read since that was 0 */
	unsigned pauses; /* made while waiting for it to end */
	char name[64];
	char said[512]; /* the start of its stderr */
	size_t said_len;
	/*
	 * After child_wait(), its verdict on its input: -1 if it gave none,
	 * having been killed, or having lacked memory or the like.
	 */
	int exit_code;
};

int child_start(struct child *c, const struct command *command,
    struct error *err);
/* Give a long-lived child its whole time-out again, for a new task. */
void child_renew(struct child *c);
int child_write(struct child *c, struct slice data, struct error *err);
/* Returns the bytes read, 0 at the end, or -1. */
ssize_t child_read(struct child *c, char *to, size_t room, struct error *err);
/*
 * Close its pipes and wait.  Anything but exit 0 is an error that quotes its
 * stderr.  Past the time-out (err->cause is then ETIMEDOUT), or on a stop
 * signal, its group is killed.
 */
int child_wait(struct child *c, struct error *err);
/* Kill its group and reap it, if it is still there. */
void child_kill(struct child *c);

/* Start and wait.  If output is not NULL, add up to 16 MB of stdout to it. */
int child_run(const struct command *command, struct buf *output,
    struct error *err);

/* Say by what name we were run.  The text must last. */
void child_note_self(const char *argv0);
/* Run another of our programs, which is sought first where this one was found.
 */
int child_run_ours(struct command command, struct error *err);

#endif
