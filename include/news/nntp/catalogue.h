/* catalogue.h - a server's list of groups, with their descriptions. */
#ifndef NEWS_CATALOGUE_H
#define NEWS_CATALOGUE_H

#include <stdbool.h>

#include "news/base/table.h"
#include "news/nntp/client.h"
#include "news/nntp/providers.h"

/* What has become of a group since a provider's last list. */
enum group_change {
	CHANGE_NEW,
	CHANGE_NONE,
	CHANGE_FLAG,
	CHANGE_DROPPED,
	CHANGE_FORGOTTEN /* dropped, and to leave our copy of the list too */
};

struct remote_group {
	struct slice name, description;
	bool moderated;
	enum group_change change;
};

/* Zeroed, it is empty. */
struct catalogue {
	struct remote_group **v;
	size_t count, room;
	struct table by_name;
	struct arena arena;
};

/* Do the patterns choose it?  They must spell out control and junk. */
bool catalogue_chooses(struct slice patterns, struct slice name);
/* Ask for the groups that they choose, dialling if need be. */
int catalogue_fetch(struct catalogue *all, struct client *c,
    struct slice patterns, struct error *err);
void catalogue_free(struct catalogue *all);
/* Add a group's description to b, as the newsgroups file would have it. */
void catalogue_describe(struct buf *b, const struct remote_group *g);

/* tin will not enter a group whose high mark is 0, so a leaf's start above it.
 */
#define LEAF_SPENT 1

typedef void catalogue_declined(struct slice name, const char *why);
/*
 * Add to active the groups that it lacks, and leave no high mark below `spent'.
 * declined, if it is not NULL, is told of each whose name is unfit.
 */
int catalogue_create(const struct catalogue *all, const struct site *site,
    uint32_t spent, catalogue_declined *declined, struct error *err);

/*
 * Bring a provider's list up to date, under provider_lock().  With `follow',
 * first make the same changes in active.  Dropped groups are added to `all'.
 */
int catalogue_record(struct catalogue *all, const struct provider *p,
    const struct site *site, const struct dir *marks, bool follow,
    struct error *err);

#endif
