/*
 * innsecret.h - NEWSCTL/secret.inn: what INN made its Cancel-Locks from, so
 * that posts from before a move can still be cancelled.  See newsmigrate(8).
 */
#ifndef NEWS_INNSECRET_H
#define NEWS_INNSECRET_H

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/site/site.h"

#define INNSECRET_FILE "secret.inn"
#define INNSECRET_NAME "#tidings-inn-secret"
#define INNSECRET_VERSION 1

/*
 * Add to keys, each after a blank, those for a Message-ID that INN would have
 * given to a login; or, if that is empty, to its admin.
 */
int innsecret_add_keys(struct buf *keys, const struct site *site,
    struct slice login, struct slice id, struct error *err);

#endif
