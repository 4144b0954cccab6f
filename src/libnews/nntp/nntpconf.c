/* nntpconf.c - the settings of news.conf that only this layer can judge. */
#include "news/nntp/nntpconf.h"

#include <stdlib.h>

#include "news/nntp/access.h"
#include "news/nntp/remote.h"

int
nntpconf_check(const struct conf *conf, const struct dir *ctl,
    struct error *err)
{
	if (conf->tls_key[0] != '\0' && conf->tls_certificate[0] == '\0')
		return error_set(err, ERROR_SETTINGS,
		    "%s/news.conf sets tls-key, but not tls-certificate",
		    ctl->path);
	if (conf->nntp_clear_logins[0] != '\0' &&
	    who_check(slice_of(conf->nntp_clear_logins), err) == -1)
		return error_wrap(err, "%s/news.conf: nntp-clear-logins",
		    ctl->path);
	if (conf->nntp_proxies[0] != '\0' &&
	    who_check(slice_of(conf->nntp_proxies), err) == -1)
		return error_wrap(err, "%s/news.conf: nntp-proxies", ctl->path);
	if (conf_is_replica(conf) &&
	    remote_parse(&(struct remote){ 0 }, slice_of(conf->primary), err) ==
		-1)
		return error_wrap(err, "%s/news.conf: primary", ctl->path);
	return 0;
}

const char *
nntpconf_key(const struct conf *conf)
{
	return conf->tls_key[0] != '\0' ? conf->tls_key : conf->tls_certificate;
}

struct tls_context *
nntpconf_tls(const struct conf *conf, const struct dir *ctl, struct error *err)
{
	char *certificate = dir_path(ctl, conf->tls_certificate);
	char *key = dir_path(ctl, nntpconf_key(conf));
	struct tls_context *c = tls_server(certificate, key, err);

	free(certificate);
	free(key);
	return c;
}

int
nntpconf_check_dates(const struct conf *conf, const struct dir *ctl,
    struct error *err)
{
	char *path = dir_path(ctl, conf->tls_certificate);
	const int result =
	    conf->tls_certificate[0] != '\0' ? tls_check_dates(path, err) : 0;

	free(path);
	return result;
}
