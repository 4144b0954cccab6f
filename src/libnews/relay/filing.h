/* filing.h - all that is written for an article that has been accepted. */
#ifndef FILING_H
#define FILING_H

#include "judge.h"
#include "news/site/log.h"

/* Zeroed but for the first seven, it is ready. */
struct filer {
	const struct site *site;
	struct router *router;
	struct log *log;
	const char *source; /* the site that we pull from, or NULL */
	bool import;
	bool exact; /* the bytes stay as they are */
	const struct expire_lock *restore;
	const struct active *active;		     /* of the turn */
	struct buf head, xref, overview, line, note; /* room to work in */
};

/* Add a, with all that follows from it, to the commit and the log. */
void file_article(struct filer *w, struct commit *commit,
    const struct article *a, const struct judgement *j, struct slice from);
void filer_free(struct filer *w);

#endif
