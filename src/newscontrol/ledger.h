/*
 * ledger.h - NEWSCTL/control.obeyed: the latest message obeyed for each group
 * and scope, so that an earlier one cannot undo it.
 *
 * A scope is only what its sender claimed, so an entry for one counts against
 * that signer's messages alone.  Load and save it within one turn.
 */
#ifndef NEWSCONTROL_LEDGER_H
#define NEWSCONTROL_LEDGER_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/base/table.h"
#include "news/site/site.h"

/* A line of the file. */
struct deed {
	bool is_scope;
	struct slice name;   /* of the group; or the scope */
	struct slice signer; /* a fingerprint; empty if there is none */
	struct slice serial; /* may be empty */
	struct slice id;
	int64_t date;
	struct deed *next;
};

/* Zeroed, it is empty. */
struct ledger {
	struct buf text;
	struct table groups; /* lists of deeds, by name */
	struct deed *scopes;
	struct arena arena;
};

/* Takes over text, leaving it empty.  Free l even after a failure. */
int ledger_parse(struct ledger *l, const char *name, struct buf *text,
    struct error *err);
int ledger_load(struct ledger *l, const struct site *site, struct error *err);
void ledger_free(struct ledger *l);

/* Why d may not be done to a group, or NULL. */
const char *ledger_objection(const struct ledger *l, const struct deed *d,
    struct slice group);
/* Add the text of l, with d in place of the deeds that it outdates, to b. */
void ledger_format(struct buf *b, const struct ledger *l, const struct deed *d);
/* Durably replace the file by that. */
int ledger_save(const struct ledger *l, const struct deed *d,
    const struct site *site, struct error *err);

#endif
