/*
 * timer - run a command, and print its wall time; the peak resident size of the
 * largest process in it; and, to explain a slow run, its processor time, the
 * time of the final sync, and what it had to read from disk.  Times are in
 * seconds, and sizes in kilobytes.
 *
 * The file system that holds dir is synced before the clock starts and again
 * before it stops, so a command pays for all its own writes and no others.
 * The command's stdout goes to stderr.  If it fails, so does timer.
 */
#define _GNU_SOURCE /* NOLINT: for syncfs */

#include <sys/resource.h>
#include <sys/wait.h>

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

static double
seconds(void)
{
	struct timespec t;

	if (clock_gettime(CLOCK_MONOTONIC, &t) == -1)
		die("read", "the clock");
	return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

static void
sync_file_system(const char *dir)
{
	int fd = open(dir, O_RDONLY | O_DIRECTORY);

	if (fd == -1)
		die("open", dir);
#ifdef __linux__
	if (syncfs(fd) == -1)
		die("sync", dir);
#else
	sync();
#endif
	if (close(fd) == -1)
		die("close", dir);
}

/* Returns the wait status. */
static int
run(char **argv)
{
	int status;
	pid_t pid = fork();

	if (pid == -1)
		die("fork for", argv[0]);
	if (pid == 0) {
		if (dup2(STDERR_FILENO, STDOUT_FILENO) != -1)
			(void)execvp(argv[0], argv);
		die("run", argv[0]);
	}
	if (waitpid(pid, &status, 0) == -1)
		die("wait for", argv[0]);
	return status;
}

static double
in_seconds(struct timeval t)
{
	return (double)t.tv_sec + (double)t.tv_usec / 1e6;
}

static void
report(double elapsed, double syncing)
{
	struct rusage used;

	if (getrusage(RUSAGE_CHILDREN, &used) == -1)
		die("read", "resource usage");
#ifdef __APPLE__
	used.ru_maxrss /= 1024;
#endif
	(void)printf("%.6f %ld %.6f %.6f %ld\n", elapsed, used.ru_maxrss,
	    in_seconds(used.ru_utime) + in_seconds(used.ru_stime), syncing,
	    used.ru_inblock / 2);
	close_file(stdout, "stdout");
}

int
main(int argc, char **argv)
{
	if (argc < 3)
		usage("timer dir command [argument ...]");
	sync_file_system(argv[1]);

	double start = seconds();
	int status = run(argv + 2);
	double exited = seconds();
	sync_file_system(argv[1]);
	double end = seconds();

	if (status != 0) {
		(void)fprintf(stderr, "bench: %s %s %d\n", argv[2],
		    WIFEXITED(status) ? "exited with" : "died of signal",
		    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
		return EXIT_FAILURE;
	}
	report(end - start, end - exited);
	return 0;
}
