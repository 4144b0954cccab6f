/*
 * install.h - putting the new settings into the site.  Each function says what
 * it did; with `pretend', it only says what it would do.
 */
#ifndef NEWSMIGRATE_INSTALL_H
#define NEWSMIGRATE_INSTALL_H

#include "convert.h"
#include "news/site/site.h"

int install_all(const struct site *site, const struct output out[OUT_COUNT],
    bool pretend, struct error *err);
/* text is INN's active.times, from path.  Its lines replace the site's. */
int install_times(const struct site *site, const char *path, struct slice text,
    bool pretend, struct error *err);

#endif
