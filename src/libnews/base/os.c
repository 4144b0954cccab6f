/* os.c - all that POSIX.1-2008 lacks or that differs between systems. */

/* Ask for the system's own interfaces, which strict POSIX would hide. */
#undef _XOPEN_SOURCE
#define _GNU_SOURCE

#include "news/base/os.h"

#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#ifdef __APPLE__
#include <sys/mount.h>
#include <sys/random.h>
#endif

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pwd.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "config.h"
#include "news/base/error.h"

#if defined(__linux__) && !NEWS_PORTABLE

static bool
ask_for_syncfs(void)
{
	struct utsname system;
	unsigned long major, minor;
	char *rest;

	if (uname(&system) == -1)
		return false;
	major = strtoul(system.release, &rest, 10);
	minor = *rest == '.' ? strtoul(rest + 1, NULL, 10) : 0;
	/* Before Linux 5.8 it returned 0 whatever became of the data. */
	return major > 5 || (major == 5 && minor >= 8);
}

bool
os_has_syncfs(void)
{
	static atomic_int known = -1;

	if (known == -1)
		known = ask_for_syncfs();
	return known == 1;
}

int
os_syncfs(int fd)
{
	return syncfs(fd);
}

void
os_start_writing(int fd)
{
	(void)sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

void
os_ack(int fd)
{
	const int on = 1;

	(void)setsockopt(fd, IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
}

int
os_no_atime(void)
{
	return O_NOATIME;
}

int
os_memory_file(void)
{
	return memfd_create("scratch", MFD_CLOEXEC);
}

#else

bool
os_has_syncfs(void)
{
	return false;
}

int
os_syncfs(int fd)
{
	(void)fd;
	errno = ENOSYS;
	return -1;
}

void
os_start_writing(int fd)
{
	(void)fd;
}

void
os_ack(int fd)
{
	(void)fd;
}

int
os_no_atime(void)
{
	return 0;
}

int
os_memory_file(void)
{
	errno = ENOSYS;
	return -1;
}

#endif

int
os_fsync(int fd)
{
#ifdef F_FULLFSYNC
	/* On macOS, plain fsync() leaves the data in the drive's cache. */
	int result = fcntl(fd, F_FULLFSYNC);

	if (result != -1 || (errno != ENOTSUP && errno != EINVAL))
		return result;
#endif
	return fsync(fd);
}

bool
os_fsync_leaves_cache(void)
{
#ifdef F_FULLFSYNC
	return true;
#else
	return false;
#endif
}

int
os_fdatasync(int fd)
{
#ifdef F_FULLFSYNC
	return os_fsync(fd);
#else
	return fdatasync(fd);
#endif
}

/* FreeBSD's count goes below 0 in root's reserve, though it has no sign. */
static uint64_t
available(uint64_t count)
{
	return count > INT64_MAX ? 0 : count;
}

int
os_space(const char *path, struct os_space *space)
{
#ifdef __APPLE__
	/* Its statvfs() cuts each count to 32 bits. */
	struct statfs fs = { 0 };
	const int result = statfs(path, &fs);
	const uint64_t block = fs.f_bsize, free_files = fs.f_ffree;
#else
	struct statvfs fs = { 0 };
	const int result = statvfs(path, &fs);
	const uint64_t block = fs.f_frsize, free_files = fs.f_favail;
#endif

	*space = (struct os_space){ .bytes = fs.f_blocks * block,
		.used_bytes = (fs.f_blocks - fs.f_bfree) * block,
		.free_bytes = available(fs.f_bavail) * block,
		.files = fs.f_files,
		.free_files = available(free_files) };
	return result;
}

int
os_lock(int fd, bool wait)
{
	return flock(fd, wait ? LOCK_EX : LOCK_EX | LOCK_NB);
}

int
os_unlock(int fd)
{
	return flock(fd, LOCK_UN);
}

int
os_become(uid_t uid, gid_t fallback_gid)
{
	const struct passwd *user = getpwuid(uid);
	gid_t gid = user != NULL ? user->pw_gid : fallback_gid;
#ifdef __APPLE__
	const int group = (int)gid;
#else
	const gid_t group = gid;
#endif

	if (user != NULL && initgroups(user->pw_name, group) == -1)
		return -1;
	if (user == NULL && setgroups(1, &gid) == -1)
		return -1;
	return setgid(gid) == -1 ? -1 : setuid(uid);
}

bool
os_find_group(const char *name, gid_t *gid)
{
	const struct group *group = getgrnam(name);

	if (group != NULL)
		*gid = group->gr_gid;
	return group != NULL;
}

void
os_release_memory(void)
{
#if defined(__GLIBC__) && !NEWS_PORTABLE
	(void)malloc_trim(0);
#endif
}

void
os_random(void *to, size_t len)
{
	if (getentropy(to, len) == -1)
		error_fatal("the system gives no random bytes");
}

size_t
os_cores(void)
{
	long cores = sysconf(_SC_NPROCESSORS_ONLN);

	return cores > 1 ? (size_t)cores : 1;
}

static uint64_t
nanoseconds(struct timespec t)
{
	return (uint64_t)t.tv_sec * 1000000000 + (uint64_t)t.tv_nsec;
}

uint64_t
os_mtime(const struct stat *st)
{
#ifdef __APPLE__
	return nanoseconds(st->st_mtimespec);
#else
	return nanoseconds(st->st_mtim);
#endif
}

uint64_t
os_ctime(const struct stat *st)
{
#ifdef __APPLE__
	return nanoseconds(st->st_ctimespec);
#else
	return nanoseconds(st->st_ctim);
#endif
}

uint64_t
os_millis(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_MONOTONIC, &now) == -1)
		error_fatal("the system has no monotonic clock");
	return nanoseconds(now) / 1000000;
}

void
os_pause(unsigned microseconds)
{
	const struct timespec span = { (time_t)(microseconds / 1000000),
		(long)(microseconds % 1000000) * 1000 };

	(void)nanosleep(&span, NULL);
}
