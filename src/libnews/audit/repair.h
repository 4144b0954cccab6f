/* repair.h - acting on an inventory that has been checked. */
#ifndef REPAIR_H
#define REPAIR_H

#include "check.h"
#include "news/history/newhistory.h"

struct repair {
	const struct expire_lock *lock;
	const struct turn *turn;
	struct inventory *inv;
	const struct checked_history *history;
	struct audit_tally *tally; /* has the damage, and gets what is done */
};

/* repair.c: as audit_repair(). */
int repair_all(const struct repair *r, struct active *active, bool anew,
    struct error *err);
/* The part of audit_renew() that needs a turn. */
int repair_renew(const struct repair *r, struct active *active,
    struct newhistory *history, struct error *err);
/* repairhistory.c: write history again, ready to install.  It needs no turn. */
struct newhistory *repair_draft_history(const struct repair *r,
    struct error *err);

#endif
