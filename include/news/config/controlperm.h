/* controlperm.h - whose group messages are obeyed.  See controlperm(5). */
#ifndef NEWS_CONTROLPERM_H
#define NEWS_CONTROLPERM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/format/groupmsg.h"
#include "news/site/site.h"

#define CONTROLPERM_FILE "controlperm"

struct permit {
	struct slice patterns;
	struct slice author; /* an address, wildmats or "any", in lower case */
	struct slice verbs;  /* values of enum group_verb */
	struct slice key;    /* as for signer_is(); empty if none is needed */
	bool by_sender;	     /* Sender stands for From, if it is there */
	bool fits_nobody; /* the author is neither an address nor a pattern */
	bool obey, quiet, verbose;
	unsigned line;
};

struct controlperm {
	struct permit *permits;
	size_t count, room;
	uint64_t most_changes; /* that one checkgroups may make */
	struct arena strings;
};

/* Free perm even after a failure. */
int controlperm_parse(struct controlperm *perm, const char *name,
    struct slice text, struct error *err);
/* With no file, there are no permits. */
int controlperm_load(struct controlperm *perm, const struct site *site,
    struct error *err);
void controlperm_free(struct controlperm *perm);

/* The first permit that applies to what m asks for this group, or NULL. */
const struct permit *controlperm_find(const struct controlperm *perm,
    const struct groupmsg *m, struct slice group);

/* Is the file sound, and the keyring too if a key is needed? */
int controlperm_check(const struct site *site, struct error *err);

#endif
