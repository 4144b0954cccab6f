/* descriptions.h - what NEWSCTL/newsgroups says of each group. */
#ifndef NEWSWEB_DESCRIPTIONS_H
#define NEWSWEB_DESCRIPTIONS_H

#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/site/site.h"

/* Zeroed, it is empty. */
struct descriptions {
	struct stat seen;
	struct table by_group;
	struct arena arena;
};

/* Read the file again if it has changed. */
int descriptions_update(struct descriptions *d, const struct site *site,
    struct error *err);
/* Empty if there is none. */
struct slice descriptions_find(const struct descriptions *d,
    struct slice group);
void descriptions_free(struct descriptions *d);

#endif
