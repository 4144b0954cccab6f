/* controlperm.h - whose group messages are obeyed.  See controlperm(5). */
#ifndef NEWS_CONTROLPERM_H
#define NEWS_CONTROLPERM_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/format/groupmsg.h"
#include "news/site/site.h"

#define CONTROLPERM_FILE "controlperm"

struct permit {
	struct slice patterns;
	struct slice author; /* an address, or "any" */
	struct slice verbs;  /* values of enum group_verb */
	struct slice key;    /* whose signature is needed; empty for none */
	bool obey, quiet, verbose;
	unsigned line;
};

struct controlperm {
	struct permit *permits;
	size_t count, room;
	struct arena strings;
};

/* Free perm even after a failure. */
int controlperm_parse(struct controlperm *perm, const char *name,
    struct slice text, struct error *err);
/* With no file, there are no permits. */
int controlperm_load(struct controlperm *perm, const struct site *site,
    struct error *err);
void controlperm_free(struct controlperm *perm);

/* The first permit that applies, or NULL.  author is a bare address. */
const struct permit *controlperm_find(const struct controlperm *perm,
    enum group_verb verb, struct slice group, struct slice author);

/* The keyring's path, if gpgv can use the file.  The caller frees it. */
char *controlperm_keyring(const struct site *site, struct error *err);
/* Is the file sound, and the keyring too if a key is needed? */
int controlperm_check(const struct site *site, struct error *err);

#endif
