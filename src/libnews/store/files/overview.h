/* overview.h - each group's .overview, beside its articles. */
#ifndef OVERVIEW_H
#define OVERVIEW_H

#include "news/format/queueline.h"
#include "news/store/store.h"

#define OVERVIEW_FILE ".overview"

/* Its name, relative to NEWSARTS. */
const char *overview_name(const struct site *site, struct link_name *n,
    struct slice group);
/* As store_rebuild_overviews(). */
int overview_rebuild(struct store *s, const struct slice *groups, size_t count,
    struct error *err);
/* As store_retire_group(). */
int overview_retire(struct store *s, struct slice group, struct error *err);

#endif
