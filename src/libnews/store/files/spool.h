/*
 * spool.h - the files and directories of the spool.
 *
 * Article 7 of comp.lang.c is the file NEWSARTS/comp/lang/c/7, and a cross-post
 * is a hard link.  Group names must pass group_name_valid().  Nothing here is
 * synced, but changes can be noted in a barrier.  Safe from several threads.
 */
#ifndef SPOOL_H
#define SPOOL_H

#include "news/format/queueline.h"
#include "news/store/adding.h"

enum spool_slot {
	SLOT_FREE,
	SLOT_TAKEN,
	SLOT_IMPOSSIBLE /* the group can have no directory */
};

/* As link_name() and group_file_name(), but as the site has them on disk. */
const char *spool_name(const struct site *site, struct link_name *n,
    struct link link);
const char *spool_group_name(const struct site *site, struct link_name *n,
    struct slice group, const char *file);

int spool_probe(const struct site *site, struct link link,
    enum spool_slot *slot, struct error *err);
/*
 * Store an article under each of its links, none of which may exist.  Where a
 * hard link cannot be made, as across file systems, a copy is.
 */
int spool_store(const struct site *site, const struct new_article *a,
    struct error *err);
/* As store_link_out(). */
int spool_link_out(const struct site *site, struct link link,
    const struct dir *d, const char *name, struct error *err);
/* May return FILE_ABSENT. */
int spool_remove(const struct site *site, struct link link, struct error *err);
/* If the link is symbolic, durably put a copy of its article there. */
int spool_detach(const struct site *site, struct link link, struct error *err);
/* Note that link was stored (CHANGE_NEW_FILE) or removed (CHANGE_NAME). */
void spool_note(const struct site *site, struct barrier *barrier,
    struct link link, enum change change);

/* The file for a name that a queue gives, which may be absolute. */
struct slice spool_queued_name(const struct site *site, struct link_name *n,
    struct slice name);
/* Open an article by such a name.  May return FILE_ABSENT. */
int spool_open(const struct site *site, struct slice name, struct file *f,
    struct stored *stored, struct error *err);
/* Replace text by such an article, or by its first `most' bytes. */
int spool_load(const struct site *site, struct slice name, size_t most,
    struct buf *text, struct stored *stored, struct error *err);
/*
 * The same, if it can be read and has just that size, which is not 0.  It is
 * quicker, but does not say why it failed.
 */
bool spool_load_exactly(const struct site *site, struct slice name, size_t size,
    struct buf *text);
/* May return FILE_ABSENT. */
int spool_stat(const struct site *site, struct link link, struct stat *st,
    struct error *err);

/* Replace *numbers by those of a group's articles, in order.  Free its v. */
int spool_numbers(const struct site *site, struct slice group,
    struct numbers *numbers, struct error *err);
/* The highest number that is taken in a group, by anything; 0 if none is. */
int spool_highest(const struct site *site, struct slice group,
    uint32_t *highest, struct error *err);
/*
 * Call visit with the name of each group that has a directory, active or not.
 */
int spool_each_group(const struct site *site,
    int (*visit)(void *context, struct slice group, struct error *err),
    void *context, struct error *err);
int spool_make_group(const struct site *site, struct slice group,
    struct error *err);
/* Remove a group's directory, if it is empty. */
int spool_remove_group(const struct site *site, struct slice group,
    struct error *err);

#endif
