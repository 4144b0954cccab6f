/*
 * site.h - a site's two directories, its name and its settings.
 *
 * To change a site, take a turn at it (turn.h).  Locks are taken in the order
 * LOCKexpire, a queue's own, LOCK.
 */
#ifndef NEWS_SITE_H
#define NEWS_SITE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/barrier.h"
#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/site/conf.h"

struct site {
	struct dir ctl, arts; /* with absolute paths, and no link in them */
	char *ctl_name, *arts_name; /* as they were given */
	char *name;
	struct conf conf;
	bool ours;	   /* we are its owner, and may change it */
	bool escaped;	   /* see escapes.h */
	bool trusts_cache; /* see journal_inherit_trust() */
	bool converting;   /* we are newsconvert, and choose conf.store */
};

/* From the environment, or else as compiled in. */
const char *site_ctl_path(void);
const char *site_arts_path(void);
/* Would site_open() leave us a mere user of the site? */
bool site_is_foreign(void);

/*
 * Root becomes the owner of NEWSCTL, for good.  Sets the umask, and NEWSCTL and
 * NEWSARTS for our children.  Fails if a disk is away (disks.h).  Close the
 * site even after a failure.
 */
int site_open(struct site *site, struct error *err);
/* The same for a program that changes the site, which only its owner may. */
int site_open_as_owner(struct site *site, struct error *err);
void site_close(struct site *site);

/*
 * The cause of an error that only opening the site afresh can cure.  A server
 * must hang up, so that its client calls again.
 */
#define SITE_OUTDATED DIR_MOVED
/* Fails so if a restore, say, has put other directories in the place of ours.
 */
int site_check_unmoved(const struct site *site, struct error *err);

/*
 * Open NEWSCTL and read news.conf, with the rights that we have.  False, with
 * the defaults, if that fails.  Close and free the two in any case.
 */
bool site_peek_conf(struct dir *ctl, struct conf *conf);

/* Read a one-word file such as whoami into word.  May return FILE_ABSENT. */
int site_read_word(const struct site *site, const char *name, struct buf *word,
    struct error *err);
/* A barrier of the kind that news.conf asks for. */
struct barrier *site_barrier(const struct site *site);
/*
 * Make the names in NEWSCTL durable.  A killed run may have replaced a file in
 * the cache alone, so call this before building on one that needed no change.
 */
int site_sync_names(const struct site *site, struct error *err);
/* Make one change durable, by a barrier of its own.  See barrier_note(). */
int site_sync(const struct site *site, const struct dir *d, const char *name,
    enum change change, struct error *err);

#endif
