/*
 * view.h - reading a site with no lock and no write access.
 *
 * A view shows only what is committed, and never rebuilds anything.  Each call
 * sees the site as it is then, or fails with SITE_OUTDATED after a conversion
 * or a restore.  It trusts overview (store.h).  A view belongs to one thread.
 */
#ifndef NEWS_VIEW_H
#define NEWS_VIEW_H

#include <stdbool.h>
#include <stdint.h>

#include "news/groups/active.h"
#include "news/history/history.h"
#include "news/history/index.h"
#include "news/site/site.h"
#include "news/store/store.h"

struct view;

/* It reads nothing until it is asked. */
struct view *view_open(const struct site *site, enum store_use use,
    struct error *err);
void view_close(struct view *v);
/* Give back all that it has read. */
void view_shrink(struct view *v);
/* As store_new_requests() and store_close_files(). */
void view_new_requests(struct view *v);
void view_close_files(struct view *v);

/*
 * Active, with no high mark above what is committed.  It is good until the next
 * call of this function.
 */
const struct active *view_active(struct view *v, struct error *err);

/*
 * A large active is read as it is asked for, and may then show a later commit.
 * Lower the marks in a copy of a group to what is committed, and durably so.
 */
int view_settle_marks(struct view *v, struct group *g, struct error *err);

/*
 * As index_find().  After view_new_requests(), a compaction of history may let
 * a line through early, so show only what view_read() or view_overview() gives.
 */
int view_find(struct view *v, struct slice id, struct index_hit *hit,
    struct error *err);
/* Would filing refuse this ID (refusal.h)?  Returns 1, 0 or -1. */
int view_refuses(struct view *v, struct slice id, bool import,
    struct error *err);
/*
 * The same, for telling a peer that we have an article: what it finds will
 * outlast a power cut.  Returns 1, 0 or -1, and may wait for one sync.
 */
int view_has_for_good(struct view *v, struct slice id, struct error *err);
/* As history_length() and history_each(). */
int view_history_length(struct view *v, uint64_t *length, struct error *err);
int view_history(struct view *v, uint64_t from, uint64_t to,
    history_visit *visit, void *context, struct error *err);

/* As store_read() and store_read_any(). */
int view_read(struct view *v, struct link link, size_t most, struct buf *text,
    struct error *err);
int view_read_any(struct view *v, struct slice links, size_t most,
    struct buf *text, struct error *err);
/* As store_check_listed(). */
void view_check_listed(struct view *v, struct link link);
/* As store_overview(). */
int view_overview(struct view *v, struct slice group, uint32_t first,
    uint32_t last, overview_visit *visit, void *context, struct error *err);

#endif
