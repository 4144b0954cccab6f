/* server.c - the settings and the certificate that connections start with. */
#include "server.h"

#include <stdlib.h>
#include <unistd.h>

#include "news/cli/program.h"
#include "news/commit/journal.h"
#include "news/nntp/nntpconf.h"

/* A certificate that is out of date is used only for want of another. */
static struct tls_context *
read_pair(const struct server *s, const struct dir *ctl,
    const struct conf *conf, struct error *err)
{
	if (s->tls != NULL && nntpconf_check_dates(conf, ctl, err) == -1)
		return NULL;
	return nntpconf_tls(conf, ctl, err);
}

/*
 * If the new pair is bad, the old stays: a renewal may be half done.  Not every
 * cure shows in the files, so it is tried for each connection, but fails aloud
 * only once.
 */
static int
load_certificate(struct server *s, const struct dir *ctl,
    const struct conf *conf, struct error *err)
{
	const bool renewed =
	    watch_changed(&s->certificate_file, ctl, conf->tls_certificate);
	const bool changed =
	    watch_changed(&s->key_file, ctl, nntpconf_key(conf)) || renewed;
	struct tls_context *fresh = NULL;

	if (conf->tls_certificate[0] != '\0') {
		if (s->tls != NULL && !changed && !s->tls_outdated)
			return 0;
		if ((fresh = read_pair(s, ctl, conf, err)) == NULL) {
			s->tls_outdated = true;
			return changed || s->tls == NULL ? -1 : 0;
		}
	}
	tls_context_free(s->tls);
	s->tls = fresh;
	s->tls_outdated = false;
	return 0;
}

int
server_open(struct server *s, bool needs_tls, struct error *err)
{
	struct conf conf = { 0 };
	struct dir ctl = { 0 };
	struct error trouble;
	int loaded = 0;

	if (site_peek_conf(&ctl, &conf))
		loaded = load_certificate(s, &ctl, &conf, &trouble);
	conf_free(&conf);
	dir_close(&ctl);
	if (site_open(&s->site, err) == -1 ||
	    nntpconf_check(&s->site.conf, &s->site.ctl, err) == -1)
		return -1;
	/* A user who reads through a pipe has no need of the key. */
	if (loaded == -1 && (needs_tls || s->site.ours)) {
		*err = trouble;
		return -1;
	}
	if (needs_tls && s->tls == NULL)
		return error_set(err, ERROR_SETTINGS,
		    "for TLS, set tls-certificate and tls-key in %s/news.conf",
		    s->site.ctl.path);
	return 0;
}

int
server_refresh(struct server *s, struct error *err)
{
	struct site fresh;

	if (site_open(&fresh, err) == -1 ||
	    nntpconf_check(&fresh.conf, &fresh.ctl, err) == -1) {
		site_close(&fresh);
		return -1;
	}
	journal_inherit_trust(&fresh, &s->site);
	site_close(&s->site);
	s->site = fresh;
	if (load_certificate(s, &s->site.ctl, &s->site.conf, err) == -1)
		(void)program_report(&s->site, err);
	return 0;
}

void
server_close_ports(struct server *s)
{
	while (s->port_count > 0)
		(void)close(s->ports[--s->port_count].fd);
	roster_leave(&s->roster);
}

void
server_close(struct server *s)
{
	server_close_ports(s);
	free(s->ports);
	tls_context_free(s->tls);
	site_close(&s->site);
}
