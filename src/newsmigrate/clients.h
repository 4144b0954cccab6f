/*
 * clients.h - what the converters of readers, logins and peers share.
 *
 * A client whose line we cannot write falls through to later lines.  So those
 * are held under a ceiling: the rights that it would have had.
 */
#ifndef NEWSMIGRATE_CLIENTS_H
#define NEWSMIGRATE_CLIENTS_H

#include "convert.h"
#include "rights.h"

/* A line for clients that have not logged in. */
struct reader {
	const struct block *auth;
	struct slice who;
	struct rights rights;
};

struct clients {
	struct folder *folder;
	const struct block *top; /* of readers.conf */
	const struct grant *grants;
	struct output *access, *passwords, *conf;
	struct output *secrets; /* NULL unless INN gave its users locks */
	const struct passwords *own;
	struct reader *readers;
	size_t count, room;
	struct buf bars; /* ",!host" for each that INN may have hung up on */
	bool bars_known; /* if not, no login is written */
	bool has_tls;
};

/* access.c */

bool is_auth(const struct block *b);
/* Add a line to nntp.access.  peer is a name, or "-".  False if it is refused.
 */
bool write_rights(struct clients *c, const struct line *from, struct slice who,
    struct rights r, struct slice peer);

/* hosts.c */

/*
 * Add to b, with a blank after each, lists of clients that admit no host but
 * these.  Returns whether between them they admit them all.
 */
bool add_hosts(struct buf *b, struct slice hosts);

enum admission {
	NOT_ADMITTED,
	PERHAPS_ADMITTED, /* it is up to DNS */
	ADMITTED
};

/* What a list of clients makes of this name or address. */
enum admission admission(struct slice who, struct slice host);

/* logins.c and peers.c: call them once c has its readers and bars. */

int convert_logins(struct clients *c, struct error *err);
/* top is the whole of incoming.conf. */
void convert_peers(struct clients *c, const struct block *top);

#endif
