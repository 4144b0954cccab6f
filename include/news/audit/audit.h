/*
 * audit.h - checking store, history, overview and active against each other,
 * and making them agree.
 *
 * The caller holds LOCKexpire throughout.  Unless a function says otherwise, it
 * holds LOCK too, and no commit is pending.
 * Memory is 11 bytes for each line of history and 12 for each file, with 12
 * more for each file that history does not list.
 */
#ifndef NEWS_AUDIT_H
#define NEWS_AUDIT_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/groups/active.h"
#include "news/site/lock.h"
#include "news/site/site.h"

/* In NEWSCTL: the lines that repairs have taken out of history. */
#define AUDIT_REJECTS "history.rejects"

enum damage {
	DAMAGE_STORE, /* bytes that are no article's */
	DAMAGE_GARBLED_LINE,
	DAMAGE_REPEATED_ID,
	DAMAGE_MISSING_FILE,
	DAMAGE_WRONG_FILE, /* it holds another article */
	DAMAGE_REPEATED_LINK,
	DAMAGE_BROKEN_FILE, /* empty, cut off, or no article */
	DAMAGE_WRONG_SIZE,  /* longer than history says */
	DAMAGE_STRAY_FILE,  /* no live link names it */
	DAMAGE_CANCELLED_FILE,
	DAMAGE_OVERVIEW,
	DAMAGE_HIGH_MARK,
	DAMAGE_LOW_MARK,
	DAMAGE_COUNT
};

struct audit_tally {
	uint64_t lines, files;
	uint64_t damage[DAMAGE_COUNT];
	/* What audit_repair() did. */
	uint64_t lines_written, forgotten, restored, set_aside, overviews;
};

/* text starts with the file, and the line if there is one. */
typedef void audit_report(void *context, enum damage kind, const char *text);

struct audit;

/* Look at everything, and change nothing.  report may be NULL. */
struct audit *audit_run(const struct site *site, struct active *active,
    audit_report *report, void *context, struct error *err);
const struct audit_tally *audit_tally(const struct audit *a);
bool audit_found_damage(const struct audit *a);

/*
 * Put right what was found, once.  With `anew', history, its
 * index and every overview are written again even if they were sound.  No
 * article's text is lost: what leaves the store goes to in.coming/bad.  After a
 * crash or a failure, another audit and repair reach the same end.
 */
int audit_repair(struct audit *a, const struct expire_lock *lock,
    const struct turn *turn, bool anew, struct error *err);
void audit_free(struct audit *a);

/*
 * Look without LOCK, at what was committed when the look began.  Filing can
 * make a sound site seem damaged, so this can only vouch for one: any finding
 * or failure gives NULL, and audit_run() must then say what is wrong.
 */
struct audit *audit_unlocked(const struct site *site);
/*
 * Ask once, with LOCK: does history now list all that was passed over as too
 * new?  Returns 1, 0 or -1.
 */
int audit_still_holds(struct audit *a, struct error *err);
/*
 * After audit_unlocked() of a site that had no commit to undo, and without
 * LOCK: do as audit_repair() does `anew', in a turn that starts only when
 * history has been written.  Returns 1, having changed nothing, if the audit no
 * longer holds.
 */
int audit_renew(struct audit *a, const struct expire_lock *lock,
    struct error *err);

#endif
