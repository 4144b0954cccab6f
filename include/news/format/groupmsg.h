/*
 * groupmsg.h - what a newgroup, rmgroup or checkgroups asks (RFC 5537, 5.2).
 *
 * Only the Control header and the body decide that, since only they are sure to
 * be signed; the MIME headers serve for descriptions.  Slices point into the
 * article, unless a comment says otherwise.
 */
#ifndef NEWS_GROUPMSG_H
#define NEWS_GROUPMSG_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/base/table.h"
#include "news/format/article.h"

/* The values are the letters of controlperm. */
enum group_verb {
	VERB_NEWGROUP = 'n',
	VERB_RMGROUP = 'r',
	VERB_CHECKGROUPS = 'c'
};

struct listing {
	struct slice name;	  /* letters, digits, dots, +, - and _ alone */
	struct slice description; /* may be empty */
	bool moderated;
};

struct groupmsg {
	enum group_verb verb;
	struct slice author; /* the bare address in From */
	struct slice sender; /* that in Sender, or else the same */
	/* The one group named; or those of a checkgroups that are in scope. */
	struct listing *groups;
	size_t count, room;
	struct buf decoded; /* the body, in UTF-8; groups point into it */

	/* For a checkgroups alone. */
	struct buf scope;    /* "!de.alt,de": equal scopes have equal text */
	struct slice serial; /* digits; empty if it has none */
	struct table listed;
};

/* Free m even after a failure, which is an ERROR_DATA. */
int groupmsg_parse(struct groupmsg *m, const struct article *a,
    struct error *err);
void groupmsg_free(struct groupmsg *m);
/* Does a checkgroups list this group? */
bool groupmsg_lists(const struct groupmsg *m, struct slice group);

/* Is the group in a hierarchy of the scope, and in none that it excludes? */
bool scope_covers(struct slice scope, struct slice group);
/* By value, however long.  An empty serial is below any other. */
int serial_compare(struct slice a, struct slice b);
/* Is it control, junk or another name that is not for ordinary groups? */
bool group_name_reserved(struct slice name);

#endif
