/*
 * removal.h - taking articles off the site, for expiry and cancels alike.
 *
 * Files go first, which needs no free space; then overview lines and low marks;
 * and history is marked last.  So it needs no journal: until the marks are
 * made, the next run finds the same work to do, and a missing file is no error.
 * The caller holds LOCKexpire, and is not in a turn.
 */
#ifndef NEWS_REMOVAL_H
#define NEWS_REMOVAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/histline.h"
#include "news/format/names.h"
#include "news/history/index.h"
#include "news/site/site.h"

struct victim {
	uint64_t offset; /* of the link in history */
	uint32_t number;
	bool spared; /* set it to leave this one after all */

	/* For the caller's own use. */
	bool urgent;
	uint32_t size, column;
};

struct victim_group {
	struct slice name;
	struct victim *victims;
	size_t count, room;
	bool sorted;
};

/* Zeroed, it is empty. */
struct removal {
	struct victim_group **groups;
	size_t group_count, group_room;
	size_t count; /* of victims */
	struct table by_name;
	struct arena arena;
};

/* The result is good until the next is added. */
struct victim *removal_add(struct removal *r, struct link link,
    uint64_t offset);
/* Add every live link of a history line. */
void removal_add_article(struct removal *r, const struct index_hit *hit);
/* NULL if the link is not a victim. */
struct victim *removal_find(struct removal *r, struct link link);

/*
 * Remove those not spared, and mark them with state.  Trouble in one group does
 * not stop the others; the first error is returned, and those whose files stay
 * are left spared.
 */
int removal_run(struct removal *r, struct site *site, enum link_state state,
    struct error *err);
/* Empty it; it may be used again. */
void removal_free(struct removal *r);

#endif
