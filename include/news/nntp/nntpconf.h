/* nntpconf.h - the settings of news.conf that only this layer can judge. */
#ifndef NEWS_NNTPCONF_H
#define NEWS_NNTPCONF_H

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/nntp/tls.h"
#include "news/site/conf.h"

/* Check nntp-clear-logins, and that a key has its certificate. */
int nntpconf_check(const struct conf *conf, const struct dir *ctl,
    struct error *err);

/* The key's file, which may be the certificate's own. */
const char *nntpconf_key(const struct conf *conf);
/* Read tls-certificate, which must be set, and its key. */
struct tls_context *nntpconf_tls(const struct conf *conf, const struct dir *ctl,
    struct error *err);
/* As tls_check_dates(), for tls-certificate; 0 if that is not set. */
int nntpconf_check_dates(const struct conf *conf, const struct dir *ctl,
    struct error *err);

#endif
