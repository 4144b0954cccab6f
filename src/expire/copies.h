/* copies.h - finding the copies that we made of articles being taken down. */
#ifndef COPIES_H
#define COPIES_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/site/site.h"
#include "takedown.h"

struct copy_search {
	const struct site *site;
	const struct id_list *ids;
	const char *archive; /* for the rules that say `@', or NULL */
	bool dry_run, verbose;
};

/*
 * Remove the copies in the archives that explist names, and warn of those that
 * lie among other articles.  One place that fails does not stop the others;
 * each failure is reported, and the exit code is returned.
 */
int copies_pursue(const struct copy_search *s);

#endif
