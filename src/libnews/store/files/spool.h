/*
 * spool.h - where articles are kept.
 *
 * Article 7 of comp.lang.c is the file NEWSARTS/comp/lang/c/7, and a cross-post
 * is a hard link.  Group names must pass group_name_valid().  Nothing here is
 * synced, but changes can be noted in a barrier.  Safe from several threads.
 */
#ifndef NEWS_SPOOL_H
#define NEWS_SPOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/barrier.h"
#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/format/names.h"
#include "news/site/site.h"

/* Room for any name below NEWSARTS that these functions make or take. */
struct spool_name {
	char text[1024 + 32];
};

/* "comp/lang/c/7", as queues have it. */
const char *spool_name(struct spool_name *n, struct link link);
/* "comp/lang/c/FILE"; with a NULL file, the directory itself. */
const char *spool_group_file(struct spool_name *n, struct slice group,
    const char *file);
/*
 * The reverse of spool_name(), also from an absolute path.  *link points to n.
 */
bool spool_parse_name(const struct site *site, struct slice name,
    struct spool_name *n, struct link *link);

enum spool_slot {
	SLOT_FREE,
	SLOT_TAKEN,
	SLOT_IMPOSSIBLE /* the group can have no directory */
};

int spool_probe(const struct site *site, struct link link,
    enum spool_slot *slot, struct error *err);
/*
 * Store head and body as one article under each link, none of which may exist.
 * Where a hard link cannot be made, as across file systems, a copy is.
 */
int spool_store(const struct site *site, const struct link *links, size_t count,
    struct slice head, struct slice body, struct error *err);
/* Durably put text under one link, leaving the article's other links alone. */
int spool_replace(const struct site *site, struct link link, struct slice text,
    struct error *err);
/*
 * Give an article a name outside the spool, without copying it.  Returns 0, or
 * SPOOL_MUST_COPY where that cannot be done, or -1.
 */
#define SPOOL_MUST_COPY 1
int spool_link_out(const struct site *site, struct link link,
    const struct dir *d, const char *name, struct error *err);
/* May return FILE_ABSENT. */
int spool_remove(const struct site *site, struct link link, struct error *err);
/* Note that link was stored (CHANGE_NEW_FILE) or removed (CHANGE_NAME). */
void spool_note(const struct site *site, struct barrier *barrier,
    struct link link, enum change change);

/*
 * Open an article by the name that a queue gives, which may be absolute, and
 * find its size.  May return FILE_ABSENT.
 */
int spool_open(const struct site *site, struct slice name, struct file *f,
    uint64_t *size, struct error *err);
/*
 * Add such an article to text, if it can be read and has just that size, which
 * is not 0.  It is quicker than spool_open(), but does not say why it failed.
 */
bool spool_add_exactly(const struct site *site, struct slice name, size_t size,
    struct buf *text);
/*
 * Replace text by an article, or its first `most' bytes.  May be FILE_ABSENT.
 */
int spool_load(const struct site *site, struct link link, size_t most,
    struct buf *text, struct error *err);
/*
 * The same by a history line's links: from the first that is live and has a
 * file.  FILE_ABSENT if none has.
 */
int spool_load_any(const struct site *site, struct slice links, size_t most,
    struct buf *text, struct error *err);
/* May return FILE_ABSENT. */
int spool_stat(const struct site *site, struct link link, struct stat *st,
    struct error *err);

struct numbers {
	uint32_t *v;
	size_t count, room;
};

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

/* Are less than news.conf's min-free of the blocks, or the inodes, free? */
int spool_nearly_full(const struct site *site, bool *full, struct error *err);

#endif
