/* newscontrol.h - what the parts of newscontrol share. */
#ifndef NEWSCONTROL_H
#define NEWSCONTROL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ledger.h"
#include "news/config/controlperm.h"
#include "news/config/sys.h"
#include "news/format/article.h"
#include "news/format/groupmsg.h"
#include "news/format/pgpsig.h"
#include "news/groups/active.h"
#include "news/site/site.h"

struct control {
	struct site site;
	struct controlperm perm;
	struct sys sys;
	bool pretending; /* that each message came at `now' */
	int64_t now;
};

/* What came of checking a signature. */
struct proof {
	enum {
		PROOF_UNCHECKED,
		PROOF_GOOD,
		PROOF_BAD
	} state;
	struct error fault; /* if bad */
	struct signer signer;
	int64_t date;
	struct buf status; /* signer points into this */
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
    const struct active *active, const struct ledger *ledger);
/* m as the ledger would have it. */
struct deed plan_deed(const struct message *m);

/* obey.c */

/*
 * Plan m, and durably take the steps that meet no objection.  Outside a turn.
 */
int obey(struct control *c, struct message *m, struct error *err);

/* verify.c */

/*
 * Fill in the proof.  Fails only for local trouble.  Call it outside a turn,
 * as the reader of QUEUE_CONTROL.
 */
int verify(const struct site *site, const struct article *a,
    struct proof *proof, struct error *err);

/* report.c */

/* Log and print what became of m's steps. */
int report_steps(const struct control *c, const struct message *m,
    struct error *err);
/* The same for a message that could not be read or understood. */
int report_fault(const struct control *c, const struct message *m,
    const char *fault, struct error *err);

#endif
