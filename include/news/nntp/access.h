/* access.h - nntp.access: who may do what.  See nntp.access(5). */
#ifndef NEWS_ACCESS_H
#define NEWS_ACCESS_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/nntp/address.h"

#define ACCESS_FILE "nntp.access"
#define NO_NEWNEWS "no-newnews"
#define REPLICA "replica"

enum right {
	RIGHT_READ,
	RIGHT_POST,
	RIGHT_PEER,
	RIGHT_APPROVE,
	RIGHT_COUNT
};

/* What a line may set for itself, as NAME=NUMBER. */
enum limit {
	LIMIT_CONNECTIONS,
	LIMIT_ADDRESS_CONNECTIONS,
	LIMIT_POSTS,
	LIMIT_MAX_POST,
	LIMIT_TIMEOUT,
	LIMIT_COUNT
};

struct access_rule {
	struct slice who;
	/* Patterns, or for RIGHT_PEER a name; empty for none.  NULs follow. */
	struct slice rights[RIGHT_COUNT];
	struct slice person;   /* who alone is behind it; empty if not said */
	struct slice password; /* the login that a client must also have */
	struct slice groups;   /* that a peer may feed; empty for all */
	unsigned limits[LIMIT_COUNT];
	bool has_limit[LIMIT_COUNT];
	bool in_clear; /* that password needs no TLS */
	bool no_newnews;
	bool replica; /* it may post in anybody's name */
	unsigned line;
};

struct access {
	struct access_rule *rules;
	size_t count, room;
	struct arena strings;
};

/* Free a even after a failure. */
int access_parse(struct access *a, const char *name, struct slice text,
    struct error *err);
/* With no file, loopback may read and post. */
int access_load(struct access *a, const struct dir *ctl, struct error *err);
void access_free(struct access *a);

struct caller {
	struct address address;
	struct slice user; /* empty before a login */
	/* Answers as address_of_host() does. */
	int (*is_host)(void *context, struct address a, const char *host);
	void *context;
};

/* An is_host whose context is a bool, which it sets if DNS cannot say now. */
int who_ask_dns(void *in_doubt, struct address a, const char *host);

/* Check a list of clients, as in the first field. */
int who_check(struct slice who, struct error *err);
/*
 * Is the client in such a list?  A host that cannot be looked up admits nobody
 * and, after a `!', bars everybody.
 */
bool who_includes(struct slice who, const struct caller *c);
/*
 * Take the next login that a list admits, or "all".  False when none is left.
 */
bool who_next_user(struct slice *rest, struct slice *user);

/*
 * The index of the first rule that fits, or a->count.  A login that is some
 * rule's password counts for no other rule.
 */
size_t access_find(const struct access *a, const struct caller *c);
/* Is this login some rule's password? */
bool access_is_password(const struct access *a, struct slice user);
/* The first rule before that one that would fit but for its password, or NULL.
 */
const struct access_rule *access_wants_password(const struct access *a,
    size_t rule, const struct caller *c);
/*
 * Does a rule before that one give some login the right?  If group is not
 * empty, the right must cover it.
 */
bool access_login_helps(const struct access *a, size_t rule, enum right right,
    struct slice group);

#endif
