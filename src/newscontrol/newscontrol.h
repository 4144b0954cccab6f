/* newscontrol.h - what the parts of newscontrol share. */
#ifndef NEWSCONTROL_H
#define NEWSCONTROL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/config/controlperm.h"
#include "news/config/nocem.h"
#include "news/config/sys.h"
#include "news/format/article.h"
#include "news/format/groupmsg.h"
#include "news/groups/active.h"
#include "news/site/site.h"
#include "obeyed.h"
#include "verify.h"

struct control {
	struct site site;
	struct controlperm perm;
	struct nocem issuers;
	struct sys sys;
	struct expire_lock *lock; /* NULL unless a notice has needed it */
	bool pretending;	  /* that each message came at `now' */
	int64_t now;
};

enum step_kind {
	STEP_NONE, /* the site is as the message would have it */
	STEP_DESCRIBE,
	STEP_SET,
	STEP_ADD,
	STEP_REMOVE
};

/* What a message means for one group. */
struct step {
	enum step_kind kind;
	struct listing group;
	const struct permit *permit; /* NULL if none applies */
	const char *objection;	     /* NULL if the step is to be taken */
};

struct message {
	struct slice id;
	int64_t arrival;
	struct article article;
	struct groupmsg asks;
	struct proof proof;
	int64_t signed_date; /* if the proof is good */
	struct step *steps;
	size_t count, room;
	struct arena names; /* of groups that it would remove */
};

/* plan.c */

/*
 * Set m's steps.  Returns false, leaving them unfit for use, if that needs its
 * signature checked first.
 */
bool plan(const struct control *c, struct message *m,
    const struct active *active, const struct obeyed *obeyed);
/* m as control.obeyed would have it. */
struct obeyed_entry plan_entry(const struct message *m);

/* obey.c */

/*
 * Plan m, and durably take the steps that meet no objection.  Outside a turn.
 */
int obey(struct control *c, struct message *m, struct error *err);

/* report.c */

/* Log and print what became of m's steps. */
int report_steps(const struct control *c, const struct message *m,
    struct error *err);
/* The same for a message that could not be read or understood. */
int report_fault(const struct control *c, const struct message *m,
    const char *fault, struct error *err);

#endif
