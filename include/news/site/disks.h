/*
 * disks.h - telling a disk that is away from articles that have gone.
 *
 * A bare mount point looks like a directory whose files have all been removed.
 * So NEWSARTS, and each directory below it that leads to another disk, holds a
 * marker, and NEWSCTL/disks lists the directories that have one.
 */
#ifndef NEWS_DISKS_H
#define NEWS_DISKS_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/site/site.h"

#define DISK_MARKER ".mounted"

/* Fails, with cause DISK_AWAY, if one of the spool's disks is not there. */
int disks_check(const struct site *site, struct error *err);
/* Has this site ever had a spool?  Needs only site->ctl. */
bool disks_expected(const struct site *site);

/*
 * Durably mark and list a directory, "." for NEWSARTS itself, before anything
 * is stored in it.  The caller holds LOCK, and has called disks_check().
 */
int disks_add(const struct site *site, const char *directory,
    struct error *err);

#endif
