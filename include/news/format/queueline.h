/*
 * queueline.h - the names of queues, and their lines.
 *
 * A line names article 7 of comp.lang.c as "comp/lang/c/7", in any store.
 */
#ifndef NEWS_QUEUELINE_H
#define NEWS_QUEUELINE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"
#include "news/format/names.h"

#define QUEUE_DIR "out.going"

/* Room for any name that these functions make or take. */
struct link_name {
	char text[1024 + 32];
};

/* "comp/lang/c/7". */
const char *link_name(struct link_name *n, struct link link);
/* "comp/lang/c/FILE"; with a NULL file, "comp/lang/c". */
const char *group_file_name(struct link_name *n, struct slice group,
    const char *file);
/* A name without the path of NEWSARTS, if it starts with that. */
struct slice name_within(const char *arts, struct slice name);
/*
 * The reverse of link_name(), also from an absolute path.  *link points to n.
 */
bool link_name_parse(const char *arts, struct slice name, struct link_name *n,
    struct link *link);

/* What a line holds.  The values are the flags of sys. */
enum queue_form {
	QUEUE_NAME = 'F',
	QUEUE_NAME_SIZE = 'f',
	QUEUE_NAME_ID = 'n',
	QUEUE_ID = 'I'
};

/* Add the line for an article to b. */
void queue_format(struct buf *b, enum queue_form form, struct link link,
    uint64_t size, struct slice id);
/* Add the name of the queue that the batcher serves for a site to b. */
void queue_name_for(struct buf *b, struct slice site);

#endif
