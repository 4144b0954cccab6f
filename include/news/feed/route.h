/*
 * route.h - which feeds get an article.
 *
 * Patterns are matched once for each group or distribution, on its first use,
 * and the answer is kept as a bit set with a bit for each feed.
 */
#ifndef NEWS_ROUTE_H
#define NEWS_ROUTE_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/slice.h"
#include "news/config/sys.h"
#include "news/format/article.h"
#include "news/format/pattern.h"
#include "news/groups/active.h"

struct router;

/* sys must outlive the router. */
struct router *router_new(const struct sys *sys);
void router_free(struct router *r);

/* Until the next call, choose no feed that has this name or exclusion. */
void router_leave_out(struct router *r, struct slice site);
/* Until the next call, choose a feed only for these groups; empty for all. */
void router_hold_to(struct router *r, struct slice groups);

/* What does the ME entry make of this group? */
enum pattern_verdict router_accepts(struct router *r, struct slice group);
/* Has the article come through a site that the ME entry excludes? */
bool router_shuns(const struct router *r, const struct article *a);
/* Has it no distribution, or one that the ME entry takes? */
bool router_takes_distribution(struct router *r, const struct article *a);

/*
 * Set *feeds to the feeds that get a, in the order of sys and with no queue
 * twice, and return how many.  Good until the next call.  a is as we received
 * it, and so is size, but for any Xref; moderated says whether any of its
 * groups is.  A post made here goes only by the groups that active has, so that
 * a slip cannot publish a private one.
 */
size_t router_route(struct router *r, const struct article *a, uint64_t size,
    const struct active *active, bool moderated,
    const struct feed *const **feeds);
/* A feed's place in sys, from 0. */
size_t router_number(const struct router *r, const struct feed *f);

#endif
