/*
 * powercut - stop a loop-mounted ext4 as a power cut would; mount it again.
 *
 *	powercut directory image options [saved-image]
 *
 * What has not reached the image never will.  A saved image is copied over it
 * before the mount.  Nothing is done unless the directory lies on a loop device
 * that is backed by that very image.  The device is kept throughout, which
 * makes this many times quicker than umount(8) and mount(8).
 */
#undef _XOPEN_SOURCE
#define _GNU_SOURCE

#include <stdio.h>

#include "config.h"

#if defined(__linux__) && !NEWS_PORTABLE

#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include <errno.h>
#include <stdint.h>
#include <unistd.h>

#include "news/base/file.h"

#define SHUT_DOWN _IOR('X', 125, uint32_t)
#define FLUSH_NOTHING 2

static int
check_backing(const struct dir *d, const char *image, struct buf *device,
    struct error *err)
{
	struct stat top, given, backing;
	struct buf name = { 0 }, text = { 0 };
	bool same = false;

	if (dir_stat(d, ".", &top, err) == -1)
		return -1;
	buf_printf(device, "/dev/loop%u", minor(top.st_dev));
	buf_printf(&name, "/sys/dev/block/%u:%u/loop/backing_file",
	    major(top.st_dev), minor(top.st_dev));
	if (file_load(NULL, buf_string(&name), &text, err) == 0 &&
	    text.len > 0) {
		text.len--;
		same = dir_stat(NULL, buf_string(&text), &backing, err) == 0 &&
		    dir_stat(NULL, image, &given, err) == 0 &&
		    given.st_dev == backing.st_dev &&
		    given.st_ino == backing.st_ino;
	}
	buf_free(&name);
	buf_free(&text);
	if (!same)
		return error_set(err, ERROR_DATA, "%s does not lie on %s",
		    d->path, image);
	return 0;
}

/* Most of an image is holes. */
static bool
copy_data(int from, int to)
{
	const off_t size = lseek(from, 0, SEEK_END);
	off_t in, out, end = 0;

	while ((in = out = lseek(from, end, SEEK_DATA)) != -1)
		for (end = lseek(from, in, SEEK_HOLE); in < end;)
			if (copy_file_range(from, &in, to, &out,
				(size_t)(end - in), 0) <= 0)
				return false;
	return errno == ENXIO && ftruncate(to, size) == 0;
}

static int
copy_image(const char *saved, const char *image, struct error *err)
{
	struct file from, to;
	int result = file_open(&from, NULL, saved, O_RDONLY, err);

	if (result != 0)
		return result;
	result = file_open(&to, NULL, image, O_WRONLY | O_TRUNC, err);
	if (result == 0 && !copy_data(from.fd, to.fd))
		result = error_sys(err, "copy %s", saved);
	file_drop(&from);
	return file_close(&to, result, err);
}

static int
mount_again(const char *device, char **argv, struct error *err)
{
	struct stat st, top;
	struct file held;
	int result = file_open(&held, NULL, device, O_RDONLY, err);

	if (result != 0)
		return result;
	if (fstat(held.fd, &st) == -1 || stat(argv[1], &top) == -1 ||
	    st.st_rdev != top.st_dev)
		result = error_set(err, ERROR_DATA, "%s is not on %s", argv[1],
		    device);
	else if (umount(argv[1]) == -1 || ioctl(held.fd, BLKFLSBUF, 0) == -1)
		result = error_sys(err, "unmount %s", argv[1]);
	if (result == 0 && argv[4] != NULL)
		result = copy_image(argv[4], argv[2], err);
	if (result == 0 &&
	    mount(device, argv[1], "ext4", MS_NOATIME, argv[3]) == -1)
		result = error_sys(err, "mount %s", argv[1]);
	file_drop(&held);
	return result;
}

int
main(int argc, char **argv)
{
	uint32_t how = FLUSH_NOTHING;
	struct buf device = { 0 };
	struct dir d = { 0 };
	struct error err;
	int result = -1;

	if (argc != 4 && argc != 5)
		error_set(&err, ERROR_DATA,
		    "usage: powercut directory image options [saved-image]");
	else if ((result = dir_open(&d, NULL, argv[1], &err)) == 0)
		result = check_backing(&d, argv[2], &device, &err);
	/* The ioctl() of musl takes an int, which is too small. */
	if (result == 0 && syscall(SYS_ioctl, d.fd, SHUT_DOWN, &how) == -1)
		result = error_sys(&err, "shut down %s", d.path);
	dir_close(&d);
	if (result == 0)
		result = mount_again(buf_string(&device), argv, &err);
	if (result != 0)
		(void)fprintf(stderr, "powercut: %s\n", err.text);
	buf_free(&device);
	return result != 0;
}

#else

int
main(void)
{
	(void)fputs("powercut: needs Linux, and a build without PORTABLE\n",
	    stderr);
	return 1;
}

#endif
