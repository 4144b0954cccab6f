/*
 * post.h - the injecting agent of RFC 5537 section 3.5, for inews, rnews -U
 * and nntpd alike.
 *
 * Anyone may prepare a post, to learn whether it would be refused.  Only the
 * site's owner gets its Cancel-Lock, learns whose article it cancels, and can
 * deliver it.
 */
#ifndef NEWS_POST_H
#define NEWS_POST_H

#include <sys/types.h>

#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/format/article.h"
#include "news/relay/intake.h"
#include "news/site/site.h"

/* In NEWSCTL: what our Cancel-Locks and pseudonyms are made from. */
#define SECRET_FILE "secret"

/* Returned in place of 0, with the reason in err.  -1 is local trouble. */
#define POST_REFUSED 1

/* Who posts, and what they may do. */
struct poster {
	/* A name for Cancel-Lock; empty unless we know the one person. */
	struct slice person;
	struct slice address;		  /* empty for a user of this machine */
	struct slice read, post, approve; /* patterns */
	bool owner; /* root or the site's owner, whom nothing binds */
};

/*
 * A proto-article, and what we know of it that its text cannot be trusted for.
 */
struct post {
	struct slice text;
	uid_t poster;
	const struct poster *client; /* if not NULL, in place of poster */
	int64_t taken;		     /* when it was handed in */
	struct slice id;	     /* its Message-ID, if it has none */
};

struct prepared_post {
	struct buf text; /* as injected */
	struct article article;
	struct buf person, address; /* for the private log */
	/* For a moderator, it has either these two or a provider. */
	struct buf moderator, mail;
	struct buf provider;
	/* Or, if the rules hold it for our own, it has the moderated groups. */
	struct buf moderated;
	bool held; /* set by post_deliver() */
	/* It cancels a post of the poster's that is here, and is no cancel. */
	bool withdraws;
	/* At a replica: the post for the primary to inject; and why it must not
	 * go in the replica's own name, if so. */
	struct buf proto, objection;
};

static inline bool
post_is_for_moderator(const struct prepared_post *p)
{
	return p->mail.len > 0 || p->provider.len > 0;
}

/*
 * Mend, check and inject, in core.  A refusal for want of a right has the cause
 * EPERM.  Free p even after a failure.
 */
int post_prepare(struct prepared_post *p, const struct site *site,
    const struct post *post, struct error *err);
/*
 * Ask the rules and the filter; then start it towards its moderator, hold it,
 * or file it. A replica hands it to its primary instead. A refusal is logged,
 * but the text is not kept; that of a duplicate has the cause EEXIST.
 * intake_follow_up() does the rest.
 */
int post_deliver(struct prepared_post *p, struct intake *in, struct error *err);
/* The same, at a site that is no replica. */
int post_deliver_here(struct prepared_post *p, struct intake *in,
    struct error *err);
typedef int post_delivery(struct prepared_post *p, struct intake *in,
    struct error *err);
/* Note its poster in the private log, as post_deliver() does. */
int post_record(const struct prepared_post *p, const struct site *site,
    bool filed, struct error *err);
void prepared_post_free(struct prepared_post *p);

/* Set domain to the right side of our Message-IDs and of a default From. */
int post_domain(struct buf *domain, const struct site *site, struct error *err);
/* Add the address for complaints to b. */
int post_complaints(struct buf *b, const struct site *site, struct error *err);
/* Add a new Message-ID to id. */
void post_make_id(struct buf *id, struct slice domain);
/* Add a user's login name to b, or the number if there is no fit name. */
void post_account(struct buf *b, uid_t uid);
/* Fails if it is unfit for use.  Adds nothing if there is none for us. */
int post_load_secret(struct buf *secret, const struct site *site,
    struct error *err);

#endif
