/*
 * newscheck.h - what the parts of newscheck share.
 *
 * A check prints what it finds and returns 0.  It returns -1 only if it could
 * not look.
 */
#ifndef NEWSCHECK_H
#define NEWSCHECK_H

#include <stdbool.h>
#include <stdint.h>

#include "news/audit/audit.h"
#include "news/base/error.h"
#include "news/groups/active.h"
#include "news/site/lock.h"
#include "news/site/site.h"

struct check {
	struct site site;
	bool repair, verbose;
	struct expire_lock *lock; /* these two are held for a repair */
	struct turn *turn;
	struct audit *sound_store; /* if check_unlocked() could vouch for it */
	bool sound_index, sound_queues; /* likewise */
	uint64_t damaged;		/* findings that stand unrepaired */
	uint64_t repaired, warnings;
};

/* findings.c: each prints a line, which starts with the file. */

void found_damage(struct check *c, const char *format, ...) PRINTF_LIKE(2, 3);
/* Harmless debris, or advice. */
void found_warning(struct check *c, const char *format, ...) PRINTF_LIKE(2, 3);
/*
 * Take the result of reading a settings file.  A fault in the file is damage,
 * and gives 0; a sound or absent file gives 1; any other failure, -1.
 */
int settings_sound(struct check *c, int result, const struct error *err);

/* settings.c.  active is NULL if it could not be read. */
int check_settings(struct check *c, const struct active *active,
    struct error *err);
/* nntp.c */
int check_nntpd(struct check *c, const struct active *active,
    struct error *err);
/* commands.c.  It waits for children, so LOCK must not be held. */
void check_commands(struct check *c);
/* lists.c */
int check_lists(struct check *c, const struct active *active,
    struct error *err);
/* patterns.c.  Here too, active may be NULL. */
void check_spelling(struct check *c, const char *file, unsigned line,
    struct slice patterns, const struct active *active);
/* A line of a file in which the first that matches a group counts. */
struct choice {
	unsigned line;
	struct slice patterns;
	bool moderated, unmoderated; /* to which groups it applies */
};
void check_choices(struct check *c, const char *file,
    const struct choice *lines, size_t count, const struct active *active);

/* feeds.c */
int check_feeds(struct check *c, const struct active *active,
    struct error *err);
int check_queues(struct check *c, struct error *err);
/* Would that find nothing?  It says nothing, and needs no LOCK. */
bool queues_are_sound(struct check *c);
/* debris.c */
int check_debris(struct check *c, struct error *err);
/*
 * store.c: what can be found sound before LOCK is taken, while filing goes on.
 */
void check_unlocked(struct check *c);
/* Store, history, overview and marks; then the index. */
int check_store(struct check *c, struct active *active, struct error *err);
int check_index(struct check *c, struct error *err);

#endif
