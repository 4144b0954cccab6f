/* print.h - the forms in which newsfind shows what it found. */
#ifndef NEWSFIND_PRINT_H
#define NEWSFIND_PRINT_H

#include "news/search/catalog.h"

enum form {
	FORM_LIST,
	FORM_IDS,
	FORM_JSON,
	FORM_MBOX
};

/* Zeroed but for the form, it is ready. */
struct printer {
	enum form form;
	uint64_t count; /* of articles */
	struct buf out, text;
};

/* An article, in its thread if threads are shown. */
struct find {
	const struct summary *article;
	size_t depth;
	bool starts_thread;
};

int print_find(struct printer *p, struct catalog *c, const struct find *f,
    struct error *err);
/* result is as for file_close(). */
int print_finish(struct printer *p, int result, struct error *err);

#endif
