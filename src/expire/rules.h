/* rules.h - the explist for this run, and the rule for each group. */
#ifndef RULES_H
#define RULES_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/table.h"
#include "news/config/explist.h"
#include "news/groups/active.h"
#include "news/site/site.h"
#include "spooldirs.h"

/* How many lines or groups are complained of by name. */
#define MOST_COMPLAINTS 10

struct rules {
	struct explist list;
	char *path;
	const char *archive; /* for `@', or NULL */
	uint64_t uncovered;  /* groups met that no rule covers */

	const struct site *site;
	struct active *active;	 /* NULL until it is needed */
	struct spool_dirs spool; /* after rules_check_archives(), if any */
	struct table by_group;
	struct arena arena;
};

/*
 * Read path, or with NULL the site's own, which may be FILE_ABSENT.  Free r
 * even after a failure.
 */
int rules_read(struct rules *r, const struct site *site, const char *path,
    const char *archive, struct error *err);
void rules_free(struct rules *r);

/* A missing archive only holds its own articles back, unless must_exist. */
int rules_check_archives(struct rules *r, bool must_exist, struct error *err);
/* Warn of each rule that an earlier one makes useless. */
void rules_check_order(const struct rules *r);

/* A group's rule.  If none covers it, warn, and give one that keeps all. */
const struct rule *rules_find(struct rules *r, struct slice group,
    struct error *err);
/* The same for a group that rules_find() has been asked about. */
const struct rule *rules_known(const struct rules *r, struct slice group);
/* No rule removes sooner than this. */
struct lifetime rules_shortest(const struct rules *r);
/* Where a rule archives to, or NULL if it does not. */
const char *rules_archive(const struct rules *r, const struct rule *rule);

#endif
