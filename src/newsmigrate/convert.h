/*
 * convert.h - from INN's settings to ours.  Nothing here touches the site.
 *
 * Where we cannot do just as INN did, we grant less, obey less or keep longer,
 * and say so in a note.  A converter fails only if a whole file is unreadable.
 */
#ifndef NEWSMIGRATE_CONVERT_H
#define NEWSMIGRATE_CONVERT_H

#include <stdbool.h>

#include "blocks.h"
#include "folder.h"
#include "news/base/file.h"
#include "news/nntp/passwd.h"
#include "output.h"

/* Where INN keeps the keys of NoCeM issuers, within its folder. */
#define NOCEM_KEYS "pgp/ncmring.gpg"

/* In the order of writing, so that what limits a file comes before it. */
enum output_file {
	OUT_CHAIN,
	OUT_CONF,
	OUT_MOTD,
	OUT_SUBSCRIPTIONS,
	OUT_DISTRIBUTIONS,
	OUT_DISTRIB_PATS,
	OUT_ORGANIZATION,
	OUT_MAILNAME,
	OUT_MAILPATHS,
	OUT_BATCHPARMS,
	OUT_LOGINS,
	OUT_SYS,
	OUT_EXPLIST,
	OUT_CONTROLPERM,
	OUT_NOCEM,
	OUT_ACCESS,
	OUT_PASSWORDS,
	OUT_SECRETS,
	OUT_COUNT
};

/* What is known before any file is converted. */
struct inn {
	struct folder *folder;
	const char *path;	 /* of the folder, from the root */
	struct names names;	 /* of the files in it */
	struct slice whoami;	 /* of our own site */
	struct slice nocem_keys; /* as keyfile_list() gives them */
	struct slice junked;  /* our groups with the flag j, blanks between */
	struct passwords own; /* the site's, if they can be read */
	const struct block *conf; /* inn.conf */
	bool has_conf, has_tls, has_user_locks;
};

/* convert.c: fill in the rest of inn, and every output.  Free those always. */
int convert_all(struct inn *inn, struct output out[OUT_COUNT],
    struct error *err);

/* conf.c */

void convert_conf(const struct inn *inn, struct output *conf,
    struct output *organization, struct output *mailname);
int convert_moderators(const struct inn *inn, struct output *mailpaths,
    struct error *err);

/* tls.c: returns whether INN had a certificate. */

bool convert_tls(const struct inn *inn, struct output *conf,
    struct output *chain);

/* secrets.c: returns whether INN gave its users Cancel-Locks. */

bool convert_secrets(const struct inn *inn, struct output *secrets,
    struct output *conf);

/* files.c */

/* The files that are the same here. */
int copy_files(const struct inn *inn, struct output out[OUT_COUNT],
    struct error *err);
/* Call it last: it names those that nothing has read. */
void note_other_files(const struct inn *inn, struct output *o);

/* feeds.c */

/* Which programs newsfeeds starts.  With no such file, we assume all. */
struct channels {
	struct slice control; /* the groups that controlchan is fed, or none */
	bool nocem;
};

struct senders;

int convert_feeds(const struct inn *inn, struct senders *senders,
    struct output *sys, struct channels *channels, struct error *err);

/* senders.c */

/* NULL on failure. */
struct senders *senders_open(const struct inn *inn, struct output *batchparms,
    struct output *logins, struct error *err);
/* Say how a feed is sent.  False if INN's files do not tell. */
bool senders_add(struct senders *s, struct slice site, bool by_innfeed);
/* Call it after the last feed. */
int senders_finish(struct senders *s, struct error *err);
void senders_free(struct senders *s);

/* expiry.c */

int convert_expiry(const struct inn *inn, struct output *explist,
    struct error *err);

/* control.c */

int convert_control(const struct inn *inn, struct slice fed,
    struct output *controlperm, struct error *err);
int convert_nocem(const struct inn *inn, bool in_use, struct output *nocem,
    struct error *err);

/* access.c */

int convert_access(const struct inn *inn, struct output out[OUT_COUNT],
    struct error *err);

#endif
