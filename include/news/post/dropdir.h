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
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/post/post.h"
#include "news/relay/intake.h"
#include "news/site/site.h"

#define POSTS_DIR "in.coming/posts"
/* Only a name that starts with a digit is taken, so these are left alone. */
#define REFUSED_PREFIX "refused."

/* May return FILE_ABSENT.  It must be the site owner's, and no link. */
int dropdir_open(struct dir *d, const struct site *site, struct error *err);
/* Durably leave a post, unless its poster would then have over `most' bytes. */
int dropdir_leave(const struct dir *d, const struct post *post, uint64_t most,
    struct error *err);

/* Add the words that start the reason for refusing this user's post. */
void dropdir_add_blame(struct buf *b, uid_t poster);

/* Set post's id and text from a file's contents.  False if it is no post. */
bool dropdir_parse(struct slice contents, struct post *post);

/*
 * Check, inject and deliver each post that waits, and count it in verdicts. One
 * that is refused is kept in in.coming/bad.  One for a moderator waits unless
 * in->unattended.  Otherwise as incoming_each().
 */
bool dropdir_deliver(struct intake *in, const struct dir *incoming,
    post_delivery *delivery, uint64_t verdicts[VERDICT_COUNT]);

#endif
