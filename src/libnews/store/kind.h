/*
 * kind.h - what each kind of store must provide.  For store/ alone.
 *
 * A member has the contract of the function of its name in store.h.
 */
#ifndef KIND_H
#define KIND_H

#include "news/store/adding.h"
#include "news/store/removing.h"
#include "news/store/repairing.h"

/* Each kind has a larger structure of its own, which starts with this. */
struct store {
	const struct store_kind *kind;
	const struct site *site;
	enum store_use use;
	bool trusting;	   /* see store_trust_overview() */
	bool met_damage;   /* and has logged it */
	uint64_t requests; /* the calls of store_new_requests() */
	bool vouched;	   /* see store_vouch(): of the last read */
	bool *unvouched;   /* what that would set; or NULL */
};

struct store_kind {
	size_t size; /* of the kind's own structure */
	/* Its directory in NEWSARTS, perhaps on another disk. */
	const char *top;

	/* These three may be NULL. */
	int (*open)(struct store *s, struct error *err);
	void (*close)(struct store *s);
	void (*close_files)(struct store *s);
	/* Is there any sign of it?  Returns 1, 0 or -1. */
	int (*is_on_disk)(const struct site *site, struct error *err);
	bool (*owns_name)(struct slice parent, struct slice entry);
	int (*dismantle)(struct store *s, struct error *err);

	int (*examine)(struct store *s, struct link link, size_t most,
	    struct buf *text, struct stored *stored, struct error *err);
	int (*stat)(struct store *s, struct link link, struct stored *stored,
	    struct error *err);
	int (*read_queued)(struct store *s, struct slice line, struct buf *text,
	    struct error *err);
	int (*overview)(struct store *s, struct slice group, uint32_t first,
	    uint32_t last, overview_visit *visit, void *context,
	    struct error *err);
	int (*numbers)(struct store *s, struct slice group,
	    struct numbers *numbers, struct error *err);
	int (*each_group)(struct store *s, group_visit *visit, void *context,
	    struct error *err);
	int (*each_link)(struct store *s, link_visit *visit, void *context,
	    struct error *err);

	int (*open_file)(struct store *s, struct slice name, const char *spare,
	    struct article_file *f, struct error *err);

	int (*retire_group)(struct store *s, struct slice group,
	    struct error *err);

	/* These are NULL where the kind has no use for them. */
	int (*link_out)(struct store *s, struct link link, const struct dir *d,
	    const char *name, struct error *err);
	int (*make_group)(struct store *s, struct slice group,
	    struct error *err);

	const struct adding *adding;
	const struct removing *removing;
	const struct repairing *repairing;
};

extern const struct store_kind files_store, packs_store;

/* absent.c */

/* Fails unless the site's directories are in place, and hold its store. */
int store_confirm(const struct site *site, struct error *err);
/* Pass on the result of reading a link, once any absence is understood. */
int store_confirm_read(struct store *s, struct link link, int result,
    struct error *err);
/* True once for each store, so that no reader can flood errlog. */
bool store_first_damage(struct store *s);

/* due.c */

/* Is a number there, and not spared? */
bool due_goes(struct due_group *g, uint32_t number);

#endif
