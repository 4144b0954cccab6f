/* copies.h - finding the copies that we made of articles being taken down. */
#ifndef COPIES_H
#define COPIES_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/format/idlist.h"
#include "news/site/site.h"

struct copy_search {
	const struct site *site;
	const struct id_list *ids;
	const char *archive; /* for the rules that say `@', or NULL */
	bool dry_run, verbose;
	bool in_doubt; /* as in a struct erasure */
};

/* Say, if asked to, that a copy is being removed from a file. */
void copies_announce(const struct copy_search *s, const char *path,
    struct slice id);
/* Report that a copy may remain, and why.  Returns the exit code. */
int copies_report(const struct copy_search *s, struct error *err);

/*
 * Remove the copies that are outside the store.  One place that fails does not
 * stop the others; each failure is reported, and the exit code is returned.
 */
int copies_pursue(const struct copy_search *s);

#endif
