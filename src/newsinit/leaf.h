/* leaf.h - newsinit -p: making a site the leaf of a provider. */
#ifndef LEAF_H
#define LEAF_H

#include <stdbool.h>

#include "news/nntp/catalogue.h"
#include "news/nntp/providers.h"

#define LEAF_EXPLIST                                                              \
	"# See explist(5).  Nothing older than the first line says is fetched.\n" \
	"/expired/\tx\t90\t\t-\n"                                                 \
	"junk,control\tx\t3\t\t-\n"                                               \
	"all\t\tx\t1-30-90\t\t-\n"

struct leaf {
	bool chosen;
	struct provider provider;
	struct buf name; /* the provider's */
	struct catalogue groups;
	struct buf login; /* a line for nntp.logins, if one was typed */
};

int leaf_choose(struct leaf *l, const char *url, struct error *err);
/* Get the provider's groups, which proves the login too.  Writes nothing. */
int leaf_call(struct leaf *l, struct error *err);
/*
 * Add what the settings lack, with `providers' last; so a run that was cut
 * short can be repeated.  With `create', add the groups too.
 */
int leaf_install(struct leaf *l, const struct site *site, bool create,
    struct error *err);
void leaf_free(struct leaf *l);

#endif
