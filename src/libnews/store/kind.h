/*
 * kind.h - what each kind of store must provide.  For store/ alone.
 *
 * A member has the contract of the function of its name in store.h.
 */
#ifndef KIND_H
#define KIND_H

#include "news/store/store.h"

/* Each kind has larger structures of its own, which start with these. */
struct store {
	const struct store_kind *kind;
	const struct site *site;
	enum store_use use;
	bool trusting;	       /* see store_trust_overview() */
	bool met_damage;       /* and has logged it */
	uint64_t requests;     /* the calls of store_new_requests() */
	bool vouched;	       /* see store_vouch(): of the last read */
	bool *unvouched;       /* what that would set; or NULL */
	const char *first_put; /* the turn's, while removal or sealing begins */
};

struct addition {
	struct store *store;
	struct appends *appends;
	struct barrier *barrier;
	struct addition_options options;
};

struct store_removal {
	struct store *store;
	struct due_group *const *groups;
	size_t count;
	enum link_state state;
};

struct store_kind {
	size_t size; /* of the kind's own structure, here and below */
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
	int (*seal)(struct store *s, struct tidy_rule rule, struct error *err);
	int (*tidy)(struct store *s, struct tidy_rule rule, struct error *err);

	const struct adding *adding;
	const struct removing *removing;
	const struct repairing *repairing;
};

struct adding {
	size_t size;
	void (*begin)(struct addition *a);
	void (*free)(struct addition *a);
	int (*prepare_group)(struct addition *a, struct slice group,
	    struct error *err);
	int (*is_free)(struct addition *a, struct link link, uint32_t held,
	    struct error *err);
	void (*add)(struct addition *a, const struct new_article *article);
	size_t (*weight)(const struct addition *a);
	int (*prepare)(struct addition *a, bool last, struct buf *notes,
	    struct error *err);
	int (*write)(struct addition *a, bool last, struct error *err);
	void (*follow)(struct addition *a, struct slice name, uint64_t end);
	void (*describe)(struct addition *a, write_room *room, void *context);

	/* These are NULL where there would be nothing to do. */
	bool (*is_large)(const struct addition *a);
	int (*committed)(struct addition *a, struct error *err);
	int (*undo_links)(struct store *s, struct slice group, uint32_t first,
	    uint32_t last, struct barrier *barrier, struct error *err);
	int (*undo)(struct store *s, struct slice note, struct barrier *barrier,
	    struct error *err);
};

struct removing {
	size_t size;
	int (*begin)(struct store_removal *r, struct error *err);
	int (*remove)(struct store_removal *r, struct error *err);
	void (*unlist)(struct store_removal *r, size_t i,
	    struct barrier *barrier);
	void (*free)(struct store_removal *r);
	/* NULL if no link depends on another. */
	int (*detach)(struct store *s, struct link link, struct error *err);
};

struct repairing {
	int (*each_overline)(struct store *s, struct slice group,
	    int (*visit)(void *context, struct slice line, struct error *err),
	    void *context, struct error *err);
	void (*overview_name)(struct slice group, struct buf *name);
	int (*rebuild_overviews)(struct store *s, const struct slice *groups,
	    size_t count, struct error *err);
	int (*discard)(struct store *s, const struct link *links, size_t count,
	    struct error *err);
	void (*note)(struct store *s, struct link link, bool there,
	    struct barrier *barrier);

	/* These are NULL where the kind has no use for them. */
	int (*replace)(struct store *s, struct link link, struct slice text,
	    struct error *err);
	int (*each_damage)(struct store *s, damage_visit *visit, void *context,
	    struct error *err);
	int (*drop_damage)(struct store *s, struct error *err);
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
