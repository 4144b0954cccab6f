/* batchparms.h - how batches are made and sent.  See batchparms(5). */
#ifndef NEWS_BATCHPARMS_H
#define NEWS_BATCHPARMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/format/batch.h"
#include "news/site/site.h"

#define NO_QUEUE_LIMIT UINT64_MAX
/* What counts while there is no file. */
#define BATCHPARMS_BUILT_IN "/default/ 500000 20 batcher gzip viauux"

enum builder {
	BUILDER_BATCH,
	BUILDER_POST, /* each local post alone, as it was before injection */
	BUILDER_MAIL /* each article alone, as a mail; SENDER_MAIL implies it */
};

enum sender_kind {
	SENDER_UUX,
	SENDER_NNCP,
	SENDER_DIR,
	SENDER_NNTP,
	SENDER_MAIL,
	SENDER_SHELL
};

struct batchparm {
	const char *site;     /* or "/default/" */
	uint64_t size;	      /* of a batch, before compression */
	uint64_t queue_limit; /* batches that may be waiting to go */
	enum builder builder;
	enum compression compression;
	const char
	    *label; /* the line that goes before compressed data, or "" */
	enum sender_kind sender;
	/* A directory, URL, address or command, or the far rnews's unpacker. */
	const char *argument;
	const char *envelope_sender; /* for mail, or NULL */
	char grade;		     /* for uux */
	bool starttls, no_deflate;   /* for NNTP */
	bool disabled;
	unsigned line;
	const char *fault; /* if not NULL, only site and line can be used */
};

struct batchparms {
	struct batchparm *v;
	size_t count, room;
	struct arena strings;
	bool usable; /* every line is known to be for some site */
};

/*
 * Fails with the first fault.  If the list is usable all the same, the sites
 * whose lines are sound can be served.  Free list even after a failure.
 */
int batchparms_parse(struct batchparms *list, const char *name,
    struct slice text, struct error *err);
/* With no file, every site gets gzip batches by uux. */
int batchparms_load(struct batchparms *list, const struct site *site,
    struct error *err);
void batchparms_free(struct batchparms *list);

/* The site's last line, or else /default/; NULL if there is neither. */
const struct batchparm *batchparms_for(const struct batchparms *list,
    const char *site);

#endif
