/* newsinit.h - the site that is to be made. */
#ifndef NEWSINIT_H
#define NEWSINIT_H

#include "leaf.h"
#include "news/groups/active.h"
#include "news/site/site.h"

#define NOBODY (-1) /* as chown(2) takes it */

struct plan {
	char name[256];
	uid_t owner;
	gid_t owner_group, transport;
	struct active *active;
	size_t groups;
	struct buf descriptions;
	enum store_choice store;
	bool store_chosen;
	struct leaf leaf;
	const char *primary; /* NULL unless it is to be a replica */
	struct site site;    /* only its directories and settings */
};

/* groups.c */

/* Add the groups in an active or newsgroups file, with their descriptions. */
int groups_carry(struct plan *p, const char *name, struct error *err);
/* Take all descriptions from this newsgroups file instead. */
int groups_describe(struct plan *p, const char *name, struct error *err);
/* Add the groups that leaf_call() has fetched. */
void groups_from_provider(struct plan *p);

/* make.c */

/* If we are root, this makes us the site's owner. */
int make_site(struct plan *p, struct error *err);

#endif
