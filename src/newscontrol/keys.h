/*
 * keys.h - loading keys into the site's keyring, and saying which are usable.
 */
#ifndef NEWSCONTROL_KEYS_H
#define NEWSCONTROL_KEYS_H

#include "news/base/error.h"
#include "news/site/site.h"

/* paths ends with NULL; none, or "-", means stdin.  One bad file stops all. */
int keys_load(const struct site *site, char *const *paths, struct error *err);
int keys_list(const struct site *site, struct error *err);

#endif
