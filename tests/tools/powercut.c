/*
 * powercut - stop a loop-mounted ext4 as a power cut would.
 *
 *	powercut directory image
 *
 * What has not reached the image never will.  Nothing is done unless the
 * directory lies on a loop device that is backed by that very image.
 */
#include <stdio.h>

#include "config.h"

#if defined(__linux__) && !NEWS_PORTABLE

#include <sys/ioctl.h>
#include <sys/sysmacros.h>

#include <stdint.h>

#include "news/base/file.h"

#define SHUT_DOWN _IOR('X', 125, uint32_t)
#define FLUSH_NOTHING 2

static int
check_backing(const struct dir *d, const char *image, struct error *err)
{
	struct stat top, given, backing;
	struct buf name = { 0 }, text = { 0 };
	bool same = false;

	if (dir_stat(d, ".", &top, err) == -1)
		return -1;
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

int
main(int argc, char **argv)
{
	uint32_t how = FLUSH_NOTHING;
	struct dir d = { 0 };
	struct error err;
	int result = -1;

	if (argc != 3)
		error_set(&err, ERROR_DATA, "usage: powercut directory image");
	else if ((result = dir_open(&d, NULL, argv[1], &err)) == 0)
		result = check_backing(&d, argv[2], &err);
	if (result == 0 && ioctl(d.fd, SHUT_DOWN, &how) == -1)
		result = error_sys(&err, "shut down %s", d.path);
	if (result == -1)
		(void)fprintf(stderr, "powercut: %s\n", err.text);
	dir_close(&d);
	return result == -1;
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
