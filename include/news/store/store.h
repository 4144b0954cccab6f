/*
 * store.h - where articles and their overview are kept.
 *
 * An article is known by a link: its number in one group.  How it lies on disk
 * is the business of the folders below store/, and of nothing else.  A struct
 * store belongs to one thread.  It shows whatever is on disk, committed or not;
 * a reader with no lock should use view.h.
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

/*
 * Adding: the store's part in a commit (commit.h).  It may add lines to the
 * commit's appends, and notes in the barrier what else it writes.
 */

struct addition;

struct addition_options {
	bool
	    out_of_order; /* numbers below a group's highest may be asked for */
	bool warm; /* since this store's last, only small commits have come */
	bool follows; /* and none of those has been applied */
};

struct addition *store_begin(struct store *s, const struct turn *turn,
    struct addition_options options, struct appends *appends,
    struct barrier *barrier);
/* Before all else: a commit that is not yet applied writes a file up to `end'.
 */
void addition_follow(struct addition *a, struct slice name, uint64_t end);
/* Waits for any writing that has begun. */
void addition_free(struct addition *a);

/* As commit_prepare_group(). */
int addition_prepare_group(struct addition *a, struct slice group,
    struct error *err);
/*
 * Is a link free?  Returns 1, 0 or -1; an ERROR_DATA says that the store can
 * hold no such group.  `held' is roughly how many articles the group has.
 */
int addition_is_free(struct addition *a, struct link link, uint32_t held,
    struct error *err);

struct new_article {
	const struct link *links; /* each is free; the names must last */
	size_t count;
	struct slice head;
	struct slice body;     /* not copied: it must last through two writes */
	struct slice overview; /* its line, after the number */
	int64_t arrival;
	bool moved; /* it came long ago, and its Xref may name other links */
};

void addition_add(struct addition *a, const struct new_article *article);
/* How much memory it holds that a write would not free, appends aside. */
size_t addition_weight(const struct addition *a);

/*
 * Before each write, add to `notes' any lines for store_undo().  Returns 1 if
 * the journal must be durable before the write, 0 if it can wait, or -1.
 */
int addition_prepare(struct addition *a, bool last, struct buf *notes,
    struct error *err);
/* Write the articles so far: in the background, unless this is the last. */
int addition_write(struct addition *a, bool last, struct error *err);

/* A small commit has its writes described, and then makes them itself. */
struct store_write {
	enum {
		WRITE_ARTICLE, /* a new file */
		WRITE_ALSO,    /* another name for that, with no bytes */
		WRITE_PART,    /* bytes that are new to a file */
		WRITE_OVER     /* bytes that the next commit will write over */
	} kind;
	const char *name; /* relative to NEWSARTS */
	uint64_t offset;
	size_t size;
};

/* Returns room for the bytes, which is good until the next call. */
typedef char *write_room(void *context, struct store_write w);
/* Can it be described?  Ask before the last addition_prepare(). */
bool addition_is_small(const struct addition *a);
/* In place of addition_write(). */
void addition_describe(struct addition *a, write_room *room, void *context);

/* After the commit point, do what could not have been undone. */
int addition_committed(struct addition *a, struct error *err);

/* Undoing.  These need no free space, and can be done twice. */

/* Remove what a commit may have written under a run of numbers. */
int store_undo_links(struct store *s, const struct turn *turn,
    struct slice group, uint32_t first, uint32_t last, struct barrier *barrier,
    struct error *err);
/* Act on one of the store's own notes. */
int store_undo(struct store *s, const struct turn *turn, struct slice note,
    struct barrier *barrier, struct error *err);

/* Removing: the store's part in a removal (removal.h). */

/*
 * Durably make a link able to outlive its article's others, as one that C News
 * made symbolic is not.  The caller holds LOCKexpire.
 */
int store_detach(struct store *s, struct link link, struct error *err);

/*
 * During a removal, and after one that was cut short, history and overview list
 * articles that have gone.  Those who take no lock can tell by the size of
 * LOCKexpire, which needs neither room nor the right to open it.
 */
void store_set_removing(const struct expire_lock *lock, bool removing);
bool store_is_removing(const struct site *site);

struct store_removal;

/* Trouble in one group, here and below, is left in that group's `fault'. */
struct store_removal *store_removal_begin(struct store *s,
    const struct turn *turn, struct due_group *const *groups, size_t count,
    enum link_state state, struct error *err);
/* Durably remove the articles, between turns.  It works on a full disk. */
int store_remove(struct store_removal *r, const struct expire_lock *lock,
    struct error *err);
/*
 * Take the lines of one of the groups out of its overview.  It may rename a
 * file that commits append to, and the turn must not end before the barrier.
 */
void store_unlist(struct store_removal *r, const struct turn *turn, size_t i,
    struct barrier *barrier);
void store_removal_free(struct store_removal *r);

/* Articles of which nothing may be left, dead or damaged records included. */
struct erasure {
	const struct id_list *ids;
	/* One was not found whole, so any damage may hide it, and is an error.
	 */
	bool in_doubt;
};

struct tidy_rule {
	int64_t cold_before; /* compress what came before this time */
	bool thorough;	     /* erase all that has expired, however small */
	const struct erasure *erase; /* or NULL; all packs are read for it */
};

/*
 * Erase what has been cancelled, give back the room of what has expired, and
 * compress.  Seal first, so that commits keep away.
 */
int store_seal(struct store *s, const struct turn *turn, struct tidy_rule rule,
    struct error *err);
int store_tidy(struct store *s, const struct expire_lock *lock,
    struct tidy_rule rule, struct error *err);
/* Durably remove what is left of a store whose articles have all gone. */
int store_dismantle(struct store *s, const struct turn *turn,
    struct error *err);

/* Checking and repairing (audit.h).  These need STORE_CHECKING. */

/* A part of the store that is no article's, or that is missing. */
struct store_damage {
	const char *file; /* relative to NEWSARTS */
	const char *what;
	struct slice text; /* what is there instead; it may be nothing */
	uint64_t offset;   /* of that */
};

typedef int damage_visit(void *context, const struct store_damage *d,
    struct error *err);
int store_each_damage(struct store *s, damage_visit *visit, void *context,
    struct error *err);
/* Durably be rid of it. */
int store_drop_damage(struct store *s, const struct turn *turn,
    struct error *err);
/*
 * Add a stored article's overview fields to a buffer.  False if it has no ID.
 */
bool store_describe(struct buf *fields, const struct site *site,
    struct link link, struct slice text);

/* Visit each line of a group's overview, torn or not; a dead one is empty. */
int store_each_overline(struct store *s, struct slice group,
    int (*visit)(void *context, struct slice line, struct error *err),
    void *context, struct error *err);
/* Would either store keep such a file?  parent is as in "comp/lang/". */
bool store_owns_name(struct slice parent, struct slice entry);
/* Add the name, relative to NEWSARTS, of the file that holds those lines. */
void store_overview_name(const struct store *s, struct slice group,
    struct buf *name);
/*
 * Durably make these groups' overviews again from their articles.  It renames
 * files that commits append to.
 */
int store_rebuild_overviews(struct store *s, const struct turn *turn,
    const struct slice *groups, size_t count, struct error *err);
/* Durably put text under one link, where links can differ. */
int store_replace(struct store *s, const struct turn *turn, struct link link,
    struct slice text, struct error *err);
/* Durably remove links, under LOCKexpire.  Overview may go on listing them. */
int store_discard(struct store *s, const struct turn *turn,
    const struct link *links, size_t count, struct error *err);
/* Note a link, there or gone, that a killed run may not have made durable. */
void store_note(struct store *s, struct link link, bool there,
    struct barrier *barrier);

#endif
