/*
 * obeyed.h - NEWSCTL/control.obeyed: the latest message obeyed for each group
 * and scope, so that an earlier one cannot undo it.
 *
 * A scope is only what its sender claimed, so an entry for one counts against
 * that signer's messages alone.  Load and save it within one turn.
 */
#ifndef NEWSCONTROL_OBEYED_H
#define NEWSCONTROL_OBEYED_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/base/table.h"
#include "news/site/site.h"

/* A line of the file. */
struct obeyed_entry {
	bool is_scope;
	struct slice name;   /* of the group; or the scope */
	struct slice signer; /* a fingerprint; empty if there is none */
	struct slice serial; /* may be empty */
	struct slice id;
	int64_t date;
	struct obeyed_entry *next;
};

/* Zeroed, it is empty. */
struct obeyed {
	struct buf text;
	struct table groups; /* lists of entries, by name */
	struct obeyed_entry *scopes;
	struct arena arena;
};

/* Takes over text, leaving it empty.  Free o even after a failure. */
int obeyed_parse(struct obeyed *o, const char *name, struct buf *text,
    struct error *err);
int obeyed_load(struct obeyed *o, const struct site *site, struct error *err);
void obeyed_free(struct obeyed *o);

/* Why e may not be done to a group, or NULL. */
const char *obeyed_objection(const struct obeyed *o,
    const struct obeyed_entry *e, struct slice group);
/* Add the text of o, with e in place of the entries that it outdates, to b. */
void obeyed_format(struct buf *b, const struct obeyed *o,
    const struct obeyed_entry *e);
/* Durably replace the file by that. */
int obeyed_save(const struct obeyed *o, const struct obeyed_entry *e,
    const struct site *site, struct error *err);

#endif
