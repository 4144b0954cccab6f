/* nocem.h - whose NoCeM notices are obeyed.  See nocem(5). */
#ifndef NEWS_NOCEM_H
#define NEWS_NOCEM_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/site/site.h"

#define NOCEM_FILE "nocem"

struct issuer {
	struct slice name, types, fingerprint;
};

struct nocem {
	struct issuer *issuers;
	size_t count, room;
	struct slice spared; /* patterns; empty for none */
	struct arena strings;
};

/* Free list even after a failure. */
int nocem_parse(struct nocem *list, const char *name, struct slice text,
    struct error *err);
/* With no file, there are no issuers. */
int nocem_load(struct nocem *list, const struct site *site, struct error *err);
void nocem_free(struct nocem *list);
/* Is the file sound, and the keyring too if it names a key? */
int nocem_check(const struct site *site, struct error *err);

/* Does the line cover a notice that has these Issuer and Type fields? */
bool issuer_covers(const struct issuer *i, struct slice name,
    struct slice type);

#endif
