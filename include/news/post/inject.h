/*
 * inject.h - making a proto-article into an article, or into mail for its
 * moderator: steps 5 to 11 of RFC 5537 section 3.5, and RFC 8315's headers.
 *
 * The text must have passed postcheck().  Its body is never changed, nor any
 * field but Path, Cancel-Lock and Cancel-Key, which are added to.
 * Nothing that is added shows the poster's name or address.
 */
#ifndef NEWS_INJECT_H
#define NEWS_INJECT_H

#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

struct injection {
	struct slice site;
	struct slice complaints; /* a mail address */
	/* The poster's name, without a <; empty for one who is not known. */
	struct slice person;
	struct slice address; /* where such a poster is */
	struct slice secret;  /* empty for no pseudonym, lock or key of ours */
	struct slice keys;    /* for Cancel-Key, besides the poster's */
	struct slice id;      /* the Message-ID, if the post has none */
	int64_t written;      /* the Date, if the post has none */
	int64_t now;
};

/* Add the article to b.  Its Path starts at .POSTED: filing adds our name. */
void inject_article(struct buf *b, struct slice proto,
    const struct injection *how);
/* Add the mail to b.  It is still a proto-article, and names one recipient. */
void inject_mail(struct buf *b, struct slice proto, const struct injection *how,
    struct slice moderator);

#endif
