/* newsexport.h - what the parts of newsexport share. */
#ifndef NEWSEXPORT_H
#define NEWSEXPORT_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/table.h"
#include "news/format/histline.h"
#include "news/view/view.h"

/* choice.c: which articles are wanted. */

struct condition {
	struct slice header; /* empty for the body */
	const char *expression;
};

struct choice {
	const char *groups; /* patterns, or NULL */
	int64_t since, until;
	bool by_arrival;
	struct condition *conditions;
	size_t count, room;
};

enum answer {
	ANSWER_UNKNOWN,
	ANSWER_NO,
	ANSWER_YES
};

/* A choice made ready for use, by one thread. */
struct chooser;

struct chooser *chooser_new(const struct choice *choice, struct error *err);
void chooser_free(struct chooser *c);
/* Answer from history and, if they can help, the view's overviews. */
int chooser_foresee(struct chooser *c, struct view *view,
    const struct histline *h, enum answer *answer, struct error *err);
/* Settle an ANSWER_UNKNOWN by the article's text. */
bool chooser_wants(struct chooser *c, struct slice text);

/* form.c: how they are written. */

enum form {
	FORM_BATCH,
	FORM_MBOX,
	FORM_MAILDIR,
	FORM_IDS
};

struct output {
	enum form form;
	struct dir maildir;
};

/* path is that of a Maildir, for that form.  Close it even after a failure. */
int output_open(struct output *o, const char *path, struct error *err);
/*
 * Deliver an article, or add it to what is bound for stdout.  Any thread may.
 */
int output_add(const struct output *o, struct buf *bound,
    const struct histline *h, struct slice text, struct error *err);
/* result is as for file_close(). */
int output_close(struct output *o, int result, struct error *err);

/* unlisted.c: articles that history has lost.  Zeroed, none is noted. */

struct listed {
	struct table by_group;
	struct listed_group *groups;
	struct arena arena;
};

/* Note the live links of a line of history. */
void listed_add(struct listed *l, struct slice links);
/*
 * Has the store an article, in one of these groups and within its high mark,
 * that history does not know?  Returns 1, with its ID, or 0 or -1.
 */
int listed_find_other(const struct listed *l, const struct site *site,
    const struct active *active, const char *patterns, struct buf *id,
    struct error *err);
void listed_free(struct listed *l);

/* export.c: reading them, on every core. */

struct totals {
	uint64_t written;
	uint64_t absent;     /* in history, but not in the store */
	uint64_t cut_off;    /* written, but shorter than history says */
	uint64_t garbled;    /* lines of history */
	struct buf unlisted; /* the ID of one that history lacks; or empty */
};

int export_articles(const struct site *site, const struct choice *choice,
    const struct output *output, struct totals *totals, struct error *err);

#endif
