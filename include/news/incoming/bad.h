/*
 * bad.h - in.coming/bad: input that we took but could not file.
 *
 * Each part is kept in a form that rnews can be given again, and NAME.why
 * beside it has the reasons.  When the directory is full, adding fails with the
 * cause EDQUOT.  A part is locked for as long as it is being written.
 */
#ifndef NEWS_BAD_H
#define NEWS_BAD_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/base/stream.h"
#include "news/site/site.h"

#define WHY_SUFFIX ".why"
/* Ends the reason for an article's damaged file. */
#define WHY_FROM_SPOOL ", and was taken out of the spool"
#define POST_SUFFIX ".post"
#define BAD_DIR "in.coming/bad"

/* The directory.  Threads may share it, each with parts of its own. */
struct bad;

/* Opens nothing until something is kept. */
struct bad *bad_new(const struct site *site);
void bad_free(struct bad *bad);

/* One file in it.  Zeroed but for bad, it is ready; it is made on first use. */
struct bad_part {
	struct bad *bad;
	/* Set for what any user can cause: it may fill only half of max-bad. */
	bool from_user;
	/* Set for a post that a feed refused: its name ends in POST_SUFFIX. */
	bool is_post;
	char name[UNIQUE_NAME_SIZE + sizeof POST_SUFFIX];
	struct file data, why;
};

/* Add a line to the reasons.  id may be empty. */
int bad_explain(struct bad_part *p, struct slice id, const char *reason,
    struct error *err);
int bad_write(struct bad_part *p, struct slice data, struct error *err);
/* Write all that is left of s. */
int bad_copy(struct bad_part *p, struct stream *s, struct error *err);
/* Keep a refused article, after a count line, with the reason. */
int bad_keep_article(struct bad_part *p, struct slice text, struct slice id,
    const char *reason, struct error *err);
/*
 * If result is 0, make the part durable.  If not, the sender still has the
 * input and will try again, so remove it and return -1.  It may then be used
 * again.
 */
int bad_finish(struct bad_part *p, int result, struct error *err);

/* Does text start as a .why file does?  rnews passes those over. */
bool bad_is_reasons(struct slice text);
/* Do these reasons say that it came out of the store?  Returns 1, 0 or -1. */
int bad_is_from_store(const struct dir *d, const char *why, struct error *err);
/* Remove the files last written before a time, posts aside, counting them. */
int bad_clear(const struct site *site, int64_t before, uint64_t *removed,
    struct error *err);

#endif
