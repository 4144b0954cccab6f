/*
 * roster.h - nntp.connections: who is connected to nntpd now, and whether it
 * listens.  Only the site's owner can read it.
 *
 * Each connection's process keeps a record there, under a lock of fcntl(2)'s
 * that dies with it.  So the counts hold across listeners and under inetd, and
 * the file is never synced.  Closing any descriptor of the file drops all such
 * locks, so a process opens it only once at a time.
 */
#ifndef NEWS_ROSTER_H
#define NEWS_ROSTER_H

#include <sys/types.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/nntp/address.h"

#define ROSTER_FILE "nntp.connections"

/* Each class is counted apart, so that none can use up another's room. */
enum client_class {
	CLASS_READER, /* without a login */
	CLASS_LOGIN,
	CLASS_PEER,
	CLASS_WAITING, /* there is no room for it, unless it logs in */
	CLASS_COUNT
};

extern const char *const client_class_names[CLASS_COUNT];

struct roster_entry {
	int64_t since; /* 0 in a record that is free */
	uint64_t line; /* stands for its line of nntp.access */
	pid_t pid;
	enum client_class class;
	bool by_listener;
	struct address address;
	char user[72], peer[128]; /* may be empty; a long name is cut */
};

enum listener_state {
	LISTENER_NONE, /* none has run since the file was made */
	LISTENER_UP,
	LISTENER_DOWN
};

struct roster_list {
	enum listener_state listener;
	int64_t renewal;	/* as the last listener gave it */
	struct roster_entry *v; /* the oldest first; the caller frees it */
	size_t count;
};

/* The connections of other processes.  With no file there are none. */
int roster_list(struct roster_list *list, const struct dir *ctl,
    struct error *err);

/* A process's own place in the file.  Zeroed, it has none. */
struct roster {
	struct file file;
	size_t record;	 /* from 1; 0 for none */
	int64_t renewal; /* as roster_listen() last wrote it */
};

/* How many of its class there may be: in all, on its line, at its address. */
struct roster_limits {
	unsigned total, line, address;
};

/* Returned in place of 0.  The record, if there was one, stays as it was. */
#define ROSTER_FULL 1
#define ROSTER_ADDRESS_FULL 2

/*
 * Make or change our record.  Where CLASS_WAITING is full, its oldest is told
 * to stop instead: otherwise idle clients could keep everyone from logging in.
 */
int roster_enter(struct roster *r, const struct dir *ctl,
    const struct roster_entry *e, struct roster_limits most, struct error *err);
/*
 * Say that we listen, and when our certificate will need renewal, or 0.  Call
 * it now and then, in case the file is replaced.
 */
int roster_listen(struct roster *r, const struct dir *ctl, int64_t renewal,
    struct error *err);
void roster_leave(struct roster *r);

#endif
