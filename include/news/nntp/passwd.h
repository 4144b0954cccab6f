/* passwd.h - nntp.passwd: "name:hash" for each login.  See newspasswd(8). */
#ifndef NEWS_PASSWD_H
#define NEWS_PASSWD_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/base/table.h"

#define PASSWD_FILE "nntp.passwd"
/* In NEWSCTL.  Held while the file is changed. */
#define LOCK_PASSWD "LOCKpasswd"

#define PASSWD_NAME_RULE \
	"a login is up to 64 letters, digits and . _ - + @, and is not `all'"
/* What fits in AUTHINFO PASS, and more than anyone needs. */
#define PASSWORD_MAX 256

struct passwd_entry {
	struct slice name, hash; /* each with a NUL after it */
};

/* Zeroed, it is empty. */
struct passwords {
	struct passwd_entry **v; /* in the file's order */
	size_t count, room;
	struct table by_name;
	struct table
	    shapes; /* of the hashes that passwd_objection() has tried */
	struct arena arena;
};

bool passwd_name_valid(struct slice name);

/* Free p even after a failure. */
int passwd_parse(struct passwords *p, const char *name, struct slice text,
    struct error *err);
/* With no file there are no logins. */
int passwd_load(struct passwords *p, const struct dir *ctl, struct error *err);
void passwd_free(struct passwords *p);

/* A login's hash; empty if there is no such login. */
struct slice passwd_find(const struct passwords *p, struct slice name);
/* It takes as long for a name that is unknown. */
bool passwd_verify(const struct passwords *p, struct slice name,
    struct slice password);
/* What is wrong with one of p's hashes, or NULL. */
const char *passwd_objection(struct passwords *p, struct slice hash);

/* Add a new hash of password to b, by the system's best method. */
int passwd_hash(struct buf *b, const char *password, struct error *err);
/* Add a login or change it.  An empty hash removes it. */
void passwd_set(struct passwords *p, struct slice name, struct slice hash);
/* Replace the file, which only its owner may read. */
int passwd_save(const struct passwords *p, const struct dir *ctl,
    struct error *err);

#endif
