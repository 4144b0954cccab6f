/*
 * client.h - our end of a connection to another server.
 *
 * Whatever the server or the network does wrong is ERROR_SYSTEM, since it may
 * pass.  Such an error names the server, and sets `lost'.
 */
#ifndef NEWS_CLIENT_H
#define NEWS_CLIENT_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/nntp/remote.h"
#include "news/nntp/syntax.h"
#include "news/nntp/wire.h"
#include "news/site/site.h"

/* In NEWSCTL.  HOST.pem there is all that is trusted for that host. */
#define TRUST_DIR "nntp.trust"

/* Zeroed but for the first four, it is ready to dial. */
struct client {
	const struct site *site; /* a zeroed one has no logins */
	const struct remote *remote;
	bool reader; /* we come to read or post, and not to feed */
	const struct login *login; /* if not NULL, in place of nntp.logins */

	struct wire wire;   /* to pipeline, add commands to it */
	struct reply reply; /* the latest */
	bool connected, lost;

	/* These belong to client.c. */
	int socket;
	struct buf status;
	uint64_t list_lines, list_bytes; /* of the latest reply, so far */
	bool no_capabilities;
};

/*
 * Connect, and see to TLS, the login and compression.  A password goes only
 * under TLS, unless nntp.logins says otherwise.  Hang up even after a failure.
 */
int client_dial(struct client *c, struct error *err);
/* After a failure to dial: was the server out of reach, or too busy to talk? */
bool client_is_unreachable(const struct client *c, const struct error *err);
/* It may then dial again. */
void client_hang_up(struct client *c);

/* Read the next status line.  Returns its code, or -1; 400 is a failure. */
int client_reply(struct client *c, struct error *err);
/* Send a command, and do the same. */
int client_ask(struct client *c, struct error *err, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* What would cure the latest reply, as "; do this"; or "". */
const char *client_advice(const struct client *c);
/* Fail, because the latest reply is no answer that this command may have. */
int client_unexpected(struct client *c, const char *command, struct error *err);

/*
 * Take the next line of a block that may have `most' lines, and 256 MB.
 * Returns 1, 0 at its end, or -1.
 */
int client_line(struct client *c, uint64_t most, struct slice *line,
    struct error *err);
/* As wire_block(), but never WIRE_ENDED. */
enum wire_result client_block(struct client *c, uint64_t most, struct buf *text,
    struct error *err);

#endif
