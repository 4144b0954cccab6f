/* workers.h - the site, and the few catalogs that all connections share. */
#ifndef NEWSWEB_WORKERS_H
#define NEWSWEB_WORKERS_H

#include "newsweb.h"

struct workers;

/* Opens the site, and so gives up root.  groups must last. */
struct workers *workers_open(const char *groups, struct error *err);
void workers_close(struct workers *all);
/* The site's name, as it was at first. */
const char *workers_site_name(const struct workers *all);

/*
 * Make a page, or one that says why not; from any thread.  Costly pages get no
 * more than half of the catalogs, so that the rest stay quick.
 */
void workers_make(struct workers *all, struct request *r, page_fn *page,
    bool costly);
/* For the main thread to call, several times a second. */
void workers_tend(struct workers *all);

#endif
