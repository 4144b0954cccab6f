/*
 * rights.h - what readers.conf lets a client do, in the terms of nntp.access.
 */
#ifndef NEWSMIGRATE_RIGHTS_H
#define NEWSMIGRATE_RIGHTS_H

#include <stdbool.h>

#include "convert.h"

/* The keys of each kind of block, as slice_is_one_of() takes them. */
#define AUTH_KEYS                                                           \
	"hosts localaddress default default-domain auth res key "           \
	"require_encryption require_ssl perl_auth python_auth perl_access " \
	"python_access python_dynamic "
#define LIMIT_KEYS "clienttimeout localmaxartsize "
#define RIGHTS_KEYS \
	"users newsgroups read post access key reject_with " LIMIT_KEYS
#define HARMLESS_KEYS                                                        \
	"addcanlockuser addinjectiondate addinjectionpostingaccount "        \
	"addinjectionpostinghost addnntppostingdate addnntppostinghost "     \
	"groupexactcount localtime newsmaster nnrpdcheckart nnrpdoverstats " \
	"perlfilter pythonfilter spoolfirst "
#define LACKING_KEYS                                                           \
	"backoff_auth backoff_db backoff_k backoff_postfast backoff_postslow " \
	"backoff_trigger checkincludedtext complaints domain "                 \
	"fromhost max_rate moderatormailer nnrpdauthsender "                   \
	"nnrpdposthost nnrpdpostport organization pathhost readertrack "       \
	"strippath strippostcc virtualhost "
/* A group passes the keys of both kinds to all its blocks. */
#define READERS_KEYS AUTH_KEYS RIGHTS_KEYS HARMLESS_KEYS LACKING_KEYS

struct rights {
	struct slice read, post, approve; /* patterns, or "-" */
	bool newnews;
	bool rejected; /* INN hangs up, so that no login is possible */
	uint64_t timeout, max_post; /* 0 for the site's own */
	struct slice options;	    /* for a peer's line, each after a tab */
};

extern const struct rights no_rights, all_rights;

/* The access blocks of readers.conf, the last first. */
struct grant {
	struct slice key, users;
	struct rights rights;
	const struct grant *earlier;
};

const struct grant *grants_read(const struct inn *inn, const struct block *top);
/* A list of readers.conf, in which blanks part the items too, with commas. */
struct slice readers_list(struct folder *f, struct slice text);

/* Is it more than we can tell who this block's clients are, or their rights? */
bool is_programmed(const struct block *auth);
/* Add the identity that an auth block makes of a name. */
void add_identity(struct buf *b, const struct block *auth, struct slice name);
/* What an auth block gives to a name. */
struct rights rights_of(const struct grant *grants, const struct block *auth,
    struct slice name);
/* The least that it gives to any login that no block lists by name. */
struct rights rights_of_others(const struct grant *grants,
    const struct block *auth);
/* Rights that are surely within both. */
struct rights rights_within(struct rights a, struct rights b);
bool rights_equal(struct rights a, struct rights b);

#endif
