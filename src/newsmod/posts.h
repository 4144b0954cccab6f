/* posts.h - finding posts and their posters in postlog. */
#ifndef NEWSMOD_POSTS_H
#define NEWSMOD_POSTS_H

#include "news/base/table.h"
#include "news/post/postlog.h"

/* Zeroed, it is empty. */
struct posts {
	/* Of one that the log lacks, only the ID is set. */
	struct postlog_entry **v;
	size_t count, room;
	struct table by_id;
	struct arena arena;
};

/* Find these IDs, as they were typed. */
int posts_find(struct posts *list, const struct site *site, char *const ids[],
    size_t count, struct error *err);
/* Find a poster's.  An address stands for those there who gave no name. */
int posts_find_by(struct posts *list, const struct site *site,
    struct slice poster, struct error *err);
void posts_free(struct posts *list);

/* Add to b the name, as in bans.h, of a poster that the operator has typed. */
int posts_name_poster(struct buf *b, const struct site *site, const char *typed,
    struct error *err);

#endif
