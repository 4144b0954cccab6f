/* watch.h - noticing that a file has changed, come or gone. */
#ifndef WATCH_H
#define WATCH_H

#include <stdbool.h>

#include "news/base/file.h"

/* Zeroed, it has seen no file. */
struct watch {
	struct stat seen;
};

/* Does it differ from the last call's?  Call this before reading the file. */
static inline bool
watch_changed(struct watch *w, const struct dir *d, const char *name)
{
	const struct stat before = w->seen;
	struct error ignored; /* reading it will say what is wrong */

	if (dir_stat(d, name, &w->seen, &ignored) == -1)
		w->seen = (struct stat){ 0 };
	return !file_unchanged(&before, &w->seen) ||
	    before.st_mode != w->seen.st_mode ||
	    before.st_uid != w->seen.st_uid || before.st_gid != w->seen.st_gid;
}

#endif
