/*
 * dropdir.h - in.coming/posts: where ordinary users leave posts for rnews -U.
 *
 * Anyone may write here, so only a file's owner and its change time, which the
 * system keeps, are believed.  A file is the line "#! post 1 <id>", an empty
 * line, and the proto-article.  The ID is for a post that has none: it is fixed
 * here so that a post which is taken twice, after a crash, is filed once.  The
 * empty line keeps rnews from ever taking such a file for an article.
 */
#ifndef NEWS_DROPDIR_H
#define NEWS_DROPDIR_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/post/post.h"
#include "news/site/site.h"

#define POSTS_DIR "in.coming/posts"

/* May return FILE_ABSENT.  It must be the site owner's, and no link. */
int dropdir_open(struct dir *d, const struct site *site, struct error *err);
/*
 * Durably leave a post.  incoming_list() and incoming_sweep() serve here too.
 */
int dropdir_leave(const struct dir *d, const struct post *post,
    struct error *err);

/* Set post's id and text from a file's contents.  False if it is no post. */
bool dropdir_parse(struct slice contents, struct post *post);

struct dropped_post {
	struct file file; /* locked against other takers */
	struct buf contents;
	struct post post;
};

/*
 * Returns FILE_ABSENT if another process has it or has had it.  What is not a
 * post of a fit size is an ERROR_DATA, and has been renamed, so that it is told
 * of once and yet nothing is destroyed.  Release it even after a failure.
 */
int dropdir_claim(struct dropped_post *dropped, const struct dir *d,
    const char *name, const struct site *site, struct error *err);
void dropdir_release(struct dropped_post *dropped);

#endif
