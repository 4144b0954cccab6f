/*
 * store.h - where articles and their overview are kept.
 *
 * An article is known by a link: its number in one group.  How it lies on disk
 * is the business of the folders below store/, and of nothing else.  A struct
 * store belongs to one thread.  It shows whatever is on disk, committed or not;
 * a reader with no lock should use view.h.  Each kind of store changes itself
 * through three tables: see adding.h, removing.h and repairing.h.
 */
#ifndef NEWS_STORE_H
#define NEWS_STORE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/barrier.h"
#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/format/histline.h"
#include "news/format/idlist.h"
#include "news/format/names.h"
#include "news/site/appends.h"
#include "news/site/lock.h"
#include "news/site/site.h"
#include "news/store/due.h"

enum store_use {
	STORE_ANY_ORDER,
	/*
	 * For articles that were committed before it was opened, mostly in the
	 * order in which they came.  It may read ahead, and so be a little
	 * late to learn of a removal.
	 */
	STORE_IN_ORDER,
	/* The same, for an audit: it relies on nothing that is derived. */
	STORE_CHECKING
};

/* In NEWSCTL.  While it is there, only newsconvert can open a store. */
#define STORE_CONVERTING "converting"

struct store;

/* Fails unless the disk holds the site's store, and no other. */
struct store *store_open(const struct site *site, enum store_use use,
    struct error *err);
void store_close(struct store *s);
/* Which store the disk holds, whatever news.conf says; files, if neither. */
int store_on_disk(const struct site *site, enum store_choice *choice,
    struct error *err);

/*
 * Reading.  Those that name an article may return FILE_ABSENT, with no text.
 * That never rests on overview alone, so it can take a search of the store.  An
 * article that is there but fails its check is an error, with the cause below.
 * Any damage that is met is logged.
 */

#define STORE_DAMAGED EBADMSG

/*
 * For those who only show or count articles: from now on, one that overview
 * does not lead to, or that is damaged, is simply absent.
 */
void store_trust_overview(struct store *s);
/*
 * For a server, whenever more requests have come.  From the first call on, the
 * store keeps more open and in core, and a read may miss a removal that had not
 * ended by the last call.  Such a store must not be used for writing.
 */
void store_new_requests(struct store *s);
/* Call this now and then: a removed file keeps its room while it is open. */
void store_close_files(struct store *s);
/* Tell errlog, and so newsstat, of what newscheck -r can mend. */
void store_log_damage(const struct site *site, const char *format, ...)
    PRINTF_LIKE(2, 3);
/* Log damage if a committed link can be read, though overview lacks it. */
void store_check_listed(struct store *s, struct link link);

/* Replace text by an article, or by its first `most' bytes. */
int store_read(struct store *s, struct link link, size_t most, struct buf *text,
    struct error *err);
/* The same by a history line's links: from the first live one that is there. */
int store_read_any(struct store *s, struct slice links, size_t most,
    struct buf *text, struct error *err);
/*
 * Just after store_read() has succeeded: say that all which it saw was
 * committed, or ask whether it went only by what was so vouched for.
 */
void store_vouch(struct store *s);
bool store_was_vouched(const struct store *s);
/* The whole article that a line of a queue names (queueline.h). */
int store_read_queued(struct store *s, struct slice line, struct buf *text,
    struct error *err);

struct stored {
	uint64_t size;
	int64_t arrival;
};

int store_stat(struct store *s, struct link link, struct stored *stored,
    struct error *err);
/* store_read() and store_stat() at once. */
int store_examine(struct store *s, struct link link, size_t most,
    struct buf *text, struct stored *stored, struct error *err);

/* Returned by a visit that has seen enough.  The walk then returns 0. */
#define STORE_STOP 1

/* fields is all that follows the number, from its tab to the newline. */
typedef int overview_visit(void *context, uint32_t number, struct slice fields,
    struct error *err);
/*
 * Visit a group's overview from one number to another, in order.  Finding the
 * first takes a few reads, however large the group is.
 */
int store_overview(struct store *s, struct slice group, uint32_t first,
    uint32_t last, overview_visit *visit, void *context, struct error *err);

struct numbers {
	uint32_t *v;
	size_t count, room;
};

/* Replace *numbers by those of a group's articles, in order.  Free its v. */
int store_numbers(struct store *s, struct slice group, struct numbers *numbers,
    struct error *err);

/* Visit each group that has a place in the store, active or not. */
typedef int group_visit(void *context, struct slice group, struct error *err);
int store_each_group(struct store *s, group_visit *visit, void *context,
    struct error *err);
/* Visit every link, in the order in which they are quickest to read. */
typedef int link_visit(void *context, struct link link, struct error *err);
int store_each_link(struct store *s, link_visit *visit, void *context,
    struct error *err);

/* Are less than news.conf's min-free of the blocks, or the inodes, free? */
int store_nearly_full(const struct store *s, bool *full, struct error *err);

/* About how much disk an article takes, with its overview and history. */
uint64_t store_room_for(const struct site *site, uint64_t size, size_t links);

/* Exporting. */

#define STORE_MUST_COPY 1
/*
 * Give an article a name outside the store, without copying it.  Returns 0, or
 * STORE_MUST_COPY where that cannot be done, or -1.
 */
int store_link_out(struct store *s, struct link link, const struct dir *d,
    const char *name, struct error *err);

/* An article as a real file, for another program.  Zeroed, there is none. */
struct article_file {
	struct file file;
	char *name; /* absolute, or relative to NEWSARTS */
	bool copied;
};

/*
 * Open the article that a queue names.  If it is no file by itself it is copied
 * to `spare', in NEWSARTS.  May return FILE_ABSENT.  Close f in any case.
 */
int store_open_file(struct store *s, struct slice name, const char *spare,
    struct article_file *f, struct error *err);
/* Removes a copy.  result is as for file_close(). */
int article_file_close(struct article_file *f, int result, struct error *err);

/* Groups.  Neither call syncs. */

int store_make_group(struct store *s, struct slice group, struct error *err);
/* Remove what is left of a group that has left active, if it has no article. */
int store_retire_group(struct store *s, const struct turn *turn,
    struct slice group, struct error *err);

/* Durably remove what is left of a store whose articles have all gone. */
int store_dismantle(struct store *s, const struct turn *turn,
    struct error *err);

/*
 * During a removal, and after one that was cut short, history and overview list
 * articles that have gone.  Those who take no lock can tell by the size of
 * LOCKexpire, which needs neither room nor the right to open it.
 */
void store_set_removing(const struct expire_lock *lock, enum link_state state,
    bool removing);
bool store_is_removing(const struct site *site);

/*
 * Add a stored article's overview fields to a buffer.  False if it has no ID.
 */
bool store_describe(struct buf *fields, const struct site *site,
    struct link link, struct slice text);

/* Would either store keep such a file?  parent is as in "comp/lang/". */
bool store_owns_name(struct slice parent, struct slice entry);

#endif
