/*
 * remote.h - another server: its URL, and our login there from nntp.logins.
 */
#ifndef NEWS_REMOTE_H
#define NEWS_REMOTE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/site/site.h"

#define LOGINS_FILE "nntp.logins"
#define REMOTE_HOST_MAX 253

#define NNTPS_PORT 563

struct remote {
	char host[REMOTE_HOST_MAX + 1]; /* in lower case, with no brackets */
	uint16_t port;
	/* "host:port", for messages.  It is safe as a file's name too. */
	char name[REMOTE_HOST_MAX + sizeof "[]:65535"];
	bool tls;      /* from the first byte */
	bool starttls; /* insist on it, if tls is not set */
	bool no_deflate;
};

/* Set the first four from "nntp[s]://host[:port]".  Fails as a setting does. */
int remote_parse(struct remote *r, struct slice url, struct error *err);

struct login {
	const char *user; /* NULL if there is no login */
	const char *password;
	bool clear; /* it may be sent without TLS */
	struct arena strings;
};

/*
 * Check every line, and find the first for r, which may be NULL.  No error
 * quotes the text.  Free login even after a failure.
 */
int login_parse(struct login *login, const char *name, struct slice text,
    const struct remote *r, struct error *err);
/* The same from the site's file, which no one else may be able to read. */
int login_load(struct login *login, const struct site *site,
    const struct remote *r, struct error *err);
void login_free(struct login *login);

#endif
