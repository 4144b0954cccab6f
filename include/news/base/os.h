/*
 * os.h - all that POSIX.1-2008 lacks or that differs between systems.
 *
 * Those that can fail return -1 with errno set, as system calls do.
 */
#ifndef NEWS_OS_H
#define NEWS_OS_H

#include <sys/stat.h>
#include <sys/types.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Does os_syncfs() exist, and does it report write errors? */
bool os_has_syncfs(void);
int os_syncfs(int fd);
/*
 * Have the disk begin on a file, where it can be told to.  It promises nothing.
 */
void os_start_writing(int fd);
/* Make a file or directory durable, through the drive's own cache. */
int os_fsync(int fd);
/* The same, but a file's times need not be. */
int os_fdatasync(int fd);
/*
 * Does plain fsync(2) stop at that cache, as on macOS?  If so, one os_fsync()
 * also saves all that fsync(2) has given the same drive.
 */
bool os_fsync_leaves_cache(void);

/* A file system's room.  What only root may use is neither used nor free. */
struct os_space {
	uint64_t bytes, used_bytes, free_bytes;
	uint64_t files, free_files;
};
int os_space(const char *path, struct os_space *space);

/* An exclusive flock(2).  Without wait, fails with EWOULDBLOCK if held. */
int os_lock(int fd, bool wait);
int os_unlock(int fd);

/*
 * The flag for open(2) that spares a file's access time, and so a write for
 * each read; or 0.  It fails with EPERM on another user's file.
 */
int os_no_atime(void);
/* A nameless file held in memory; fails where there is no such thing. */
int os_memory_file(void);

/*
 * Have TCP acknowledge what has come at once, where it can be told to.  Under
 * Nagle's rule the sender may be holding the rest back until we do.
 */
void os_ack(int fd);

/* Take on a user's identity and groups, for good. */
int os_become(uid_t uid, gid_t fallback_gid);

/* The number of a group of users.  (grp.h has a struct group of its own.) */
bool os_find_group(const char *name, gid_t *gid);

/* Return freed memory to the system, where free() does not see to that. */
void os_release_memory(void);
/* Unguessable bytes, at most 256.  Ends the process if there are none. */
void os_random(void *to, size_t len);
/* How many threads can run at once; at least 1. */
size_t os_cores(void);
/* When a file was last written, in nanoseconds since 1970. */
uint64_t os_mtime(const struct stat *st);
/* The same for any change to it.  No program can set this time. */
uint64_t os_ctime(const struct stat *st);
/* Milliseconds on a clock that is never set. */
uint64_t os_millis(void);
/* Sleep, or less if a signal comes. */
void os_pause(unsigned microseconds);

#endif
