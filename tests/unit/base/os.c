/* What differs between systems. */
#include "news/base/os.h"

#include <sys/wait.h>

#include <errno.h>
#include <unistd.h>

#include "../../lib/unit.h"

static void
lock_excludes_until_released_or_closed(void **state)
{
	struct file a, b;
	struct error err;

	assert_ok(file_create(&a, *state, "LOCK", O_RDWR, &err), &err);
	assert_ok(file_create(&b, *state, "LOCK", O_RDWR, &err), &err);
	assert_int_equal(os_lock(a.fd, true), 0);
	assert_int_equal(os_lock(b.fd, false), -1);
	assert_int_equal(errno, EWOULDBLOCK);
	assert_int_equal(os_unlock(a.fd), 0);
	assert_int_equal(os_lock(b.fd, false), 0);
	file_drop(&b);
	assert_int_equal(os_lock(a.fd, false), 0);
	file_drop(&a);
}

static void
mtime_is_in_nanoseconds(void **state)
{
	const struct timespec times[] = { { 1, 0 }, { 1000000000, 0 } };
	struct stat st;
	struct error err;

	put_file("f", "");
	assert_int_equal(utimensat(AT_FDCWD, "f", times, 0), 0);
	assert_ok(dir_stat(*state, "f", &st, &err), &err);
	assert_int_equal(os_mtime(&st), UINT64_C(1000000000000000000));
}

static void
clock_and_chance_move_on(void **state)
{
	const uint64_t start = os_millis();
	char a[16] = { 0 }, b[16] = { 0 };

	(void)state;
	os_pause(20000);
	assert_in_range(os_millis() - start, 19, 10000);
	os_random(a, sizeof a);
	os_random(b, sizeof b);
	assert_memory_not_equal(a, b, sizeof a);
}

static void
becoming_a_user_is_for_good(void **state)
{
	const uid_t stranger = 54321;
	int status = 1;
	pid_t pid;

	(void)state;
	if (geteuid() != 0)
		skip();
	if ((pid = fork()) == 0)
		_exit(os_become(stranger, 54322) == -1 ||
		    geteuid() != stranger || getegid() != 54322 ||
		    setuid(0) == 0);
	assert_true(pid > 0 && waitpid(pid, &status, 0) == pid);
	assert_int_equal(status, 0);
}

int
main(void)
{
	ADD_FILE_TEST(lock_excludes_until_released_or_closed);
	ADD_FILE_TEST(mtime_is_in_nanoseconds);
	ADD_TEST(clock_and_chance_move_on);
	ADD_TEST(becoming_a_user_is_for_good);
	return run_added_tests();
}
