/* sys.h - the sys file: what we accept, and which feeds get what. */
#ifndef NEWS_SYS_H
#define NEWS_SYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/format/queueline.h"
#include "news/site/site.h"

/* Slices here have a NUL after them. */
struct feed {
	struct slice site;
	struct slice exclusions; /* other names of the site */
	struct slice groups;
	struct slice distributions; /* in lower case; by default, groups */
	bool default_distributions;
	size_t max_hops;		  /* SIZE_MAX without an L flag */
	size_t max_groups;		  /* SIZE_MAX without a G flag */
	size_t max_followups, max_spread; /* the same for U and C */
	uint64_t size_above, size_below;  /* an article must lie between */
	bool moderated, unmoderated;	  /* which of the two it takes */
	bool as_inn;			  /* the flag X */
	enum queue_form form;
	const char *queue;   /* its name, for queue.h */
	const char *command; /* run for each article; NULL for most feeds */
	unsigned line;
};

struct sys {
	struct slice accepted;	    /* the patterns of ME */
	struct slice shunned;	    /* its exclusions */
	struct slice distributions; /* those that it takes; empty for all */
	unsigned me_line;	    /* 0 if there is no such entry */
	unsigned idle_line; /* the first for ME with a part that does nothing */
	struct feed *feeds;
	size_t count, room;
	struct arena strings;
};

/* whoami is our name.  Free sys even after a failure. */
int sys_parse(struct sys *sys, const char *name, struct slice text,
    struct slice whoami, struct error *err);
/* With no file, we accept all and feed nobody. */
int sys_load(struct sys *sys, const struct site *site, struct error *err);
void sys_free(struct sys *sys);

#endif
