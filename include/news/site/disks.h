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
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/site/lock.h"
#include "news/site/site.h"

#define DISK_MARKER ".mounted"

/* Fails, with cause DISK_AWAY, if one of the spool's disks is not there. */
int disks_check(const struct site *site, struct error *err);
/*
 * The same, and strike from the list any whose link or mount point the admin
 * has removed, before a plain directory can be made in its place.  Unless
 * `known' is NULL, it keeps the list from call to call, to spare the reading.
 */
int disks_update(const struct turn *turn, struct buf *known, struct error *err);
/* Has this site ever had a spool?  Needs only site->ctl. */
bool disks_expected(const struct site *site);

/*
 * Are less than news.conf's min-free of the blocks, or the inodes, free on the
 * disk that a name in NEWSARTS is on, or would be?  Returns 1, 0 or -1.
 */
int disk_nearly_full(const struct site *site, struct slice name,
    struct error *err);
/* The same for any of the spool's disks. */
int disks_nearly_full(const struct site *site, struct error *err);

/* In bytes.  What only root may use is in neither. */
struct disk_space {
	uint64_t used, free;
};

/* The sums over the spool's file systems, whatever else they hold. */
int disks_space(const struct site *site, struct disk_space *space,
    struct error *err);

/* The directories that have been looked at.  Zeroed, there are none. */
struct disk_survey {
	struct table seen;
	struct arena arena;
};

/*
 * Before anything is stored under a name in NEWSARTS, durably label and list
 * each disk on the way to it.  The caller holds LOCK, or is making the site.
 */
int disks_note(struct disk_survey *s, const struct site *site, const char *name,
    struct error *err);
/* Of S_IRGRP and S_IROTH, those who cannot pass a directory of this mode. */
mode_t shut_out_by(mode_t mode);
/* The same for all the directories that were noted on the way to a name. */
mode_t disks_shut_out(const struct disk_survey *s, struct slice name);
void disk_survey_free(struct disk_survey *s);

#endif
