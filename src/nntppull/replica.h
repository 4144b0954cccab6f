/*
 * replica.h - keeping a replica of a primary.
 *
 * In each round, marks.c makes our groups the primary's, and withdraw.c removes
 * what the primary has cancelled or taken down.  Then merge.c puts what lies
 * above our high marks in an order that rises in every group, and copy.c files
 * it so.  A high mark therefore never passes an article that is still to come,
 * and is all the bookmark that a group needs.
 */
#ifndef REPLICA_H
#define REPLICA_H

#include <stdbool.h>
#include <stdint.h>

#include "news/format/idlist.h"
#include "news/nntp/client.h"
#include "news/relay/relay.h"
#include "news/view/view.h"

/* NEWSCTL/replica. */
struct record_of_primary {
	uint64_t key, offset; /* how far we are in its withdrawals */
	uint64_t behind;      /* the most by which one of our marks may lag */
	uint64_t described;   /* when its descriptions had last changed */
	uint64_t date;	      /* of the article that we copied last */
	struct buf id;	      /* and its ID */
	struct buf stopped;   /* why we follow no more; empty if we do */
	struct buf saved;     /* the file's lines */
};

/* A line of the primary's overview. */
struct listed_article {
	uint32_t number; /* 0 for none */
	uint64_t size;
	struct slice id, xref;
};

/* A group of the primary's. */
struct followed {
	struct slice name, flag;
	uint32_t high, low; /* as the primary says */
	bool exists;

	/* For a round. */
	uint32_t done;	  /* all up to this one are ours, or chosen, or gone */
	uint32_t through; /* so far has it been listed */
	uint32_t span;	  /* so many are listed ahead */
	uint32_t stride;  /* the numbers to ask for, which grow in a gap */
	uint32_t asked;	  /* the last of them, until the reply has come */
	uint32_t latest;  /* its high mark as GROUP gave it since; or 0 */
	bool checked;	  /* against what we have */
	struct buf lines; /* listed and not yet chosen */
	struct slice rest;
	struct listed_article head; /* the first of those */
};

/* An article that has been chosen. */
struct copy {
	struct slice id, links; /* as in an Xref, after the site's name */
	struct article article; /* with no text if the primary has it no more */
};

struct replica {
	struct site *site;
	struct remote primary;
	struct client client;
	struct view *view;
	struct record_of_primary record;

	/* These last for a connection. */
	bool greeted;  /* it has listed its groups */
	bool extended; /* it has Tidings's commands for replicas */
	struct followed **groups;
	size_t count, room;
	struct table by_name;
	struct arena names;
	bool settled; /* we have all that those marks cover */

	/* These last for a commit. */
	struct copy *copies;
	size_t copy_count, copy_room;
	uint64_t copy_bytes;
	struct arena texts;

	uint64_t copied, withdrawn;
};

/* replica.c */

struct follow_options {
	unsigned wait; /* seconds between rounds; 0 for one round only */
	bool no_deflate, verbose;
};

int replica_follow(struct site *site, struct follow_options o,
    struct error *err);
int replica_promote(struct site *site, struct error *err);

/* record.c */

int record_load(struct record_of_primary *p, const struct site *site,
    struct error *err);
/* Write it if it has changed. */
int record_save(struct record_of_primary *p, const struct site *site,
    struct error *err);
/* For how many seconds has it not changed? */
int record_age(const struct site *site, uint64_t *age, struct error *err);
/* Fails if the replica has been stopped. */
int record_check(const struct replica *r, struct error *err);
/* Stop it, because the primary has gone back as err says.  Returns -1. */
int record_stop(struct replica *r, struct error *err);
void record_free(struct record_of_primary *p);

/* marks.c */

/* Learn the primary's groups, and unless r->settled make ours the same. */
int marks_follow(struct replica *r, struct error *err);
/* Raise each of our high marks to its group's `done'. */
int marks_raise(struct replica *r, struct error *err);
/* The connection has ended. */
void marks_forget(struct replica *r);
/* NULL if the primary has no such group. */
struct followed *marks_find(const struct replica *r, struct slice name);

/* merge.c */

/* Copy all up to the primary's marks.  Sets r->settled if none must wait. */
int merge(struct replica *r, struct error *err);

/* copy.c */

/* Choose an article.  When enough are chosen, it does copy_flush(). */
int copy_add(struct replica *r, const struct listed_article *a,
    struct slice links, struct error *err);
/* Fetch and file those that are chosen. */
int copy_flush(struct replica *r, struct error *err);
void copy_forget(struct replica *r);

/* withdraw.c */

/* Remove what the primary lists as withdrawn. */
int withdraw_listed(struct replica *r, struct error *err);
/* For a primary with no such list: obey the copies' cancels where it has. */
int withdraw_cancelled(struct replica *r, struct error *err);
/* For such a primary too: stop the replica if all our newest are gone there. */
int withdraw_check_spool(struct replica *r, struct error *err);

#endif
