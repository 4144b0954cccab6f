/* conf.h - news.conf: the settings that C News lacked.  See news.conf(5). */
#ifndef NEWS_CONF_H
#define NEWS_CONF_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/slice.h"

enum barrier_choice {
	BARRIER_AUTO,
	BARRIER_FSYNC
};

enum cancel_policy {
	CANCELS_KEY,
	CANCELS_ALL,
	CANCELS_NONE
};

enum store_choice {
	STORE_FILES,
	STORE_PACKS
};

/* What the admin gives in days. */
struct period {
	int64_t seconds;
};

/* Each field has the name of its setting. */
struct conf {
	const char *path;	   /* where helpers are sought */
	const char *filter;	   /* a shell command, or "" */
	const char *filter_socket; /* relative to NEWSCTL, or "" */
	const char *sendmail;	   /* a shell command */
	const char *keyring;	   /* for gpgv, relative to NEWSCTL */
	const char *complaints;	   /* a mail address, or "" */
	const char *path_alias;	   /* a site's name, or "" */
	uint64_t max_article, max_post, max_header, max_batch, max_bad;
	struct period post_log_days, bad_days, spare_days, control_days;
	struct period idle_days, compress_days;
	uint64_t max_spool; /* 0 for no limit */
	struct period demand_days, offline_days;
	unsigned demand_groups, pull_first, pull_most;
	unsigned min_free; /* percent; below it the spool is nearly full */
	unsigned compact;  /* percent of history dead before it is compacted */
	unsigned timeout;  /* seconds for a sender, command or helper */
	unsigned filter_timeout;
	unsigned umask;
	const char *tls_certificate, *tls_key; /* relative to NEWSCTL, or "" */
	const char *nntp_clear_logins; /* clients, as in nntp.access; or "" */
	const char *nntp_proxies;      /* the same */
	const char *primary;	       /* a URL, or "" */
	unsigned nntp_connections, nntp_address_connections;
	unsigned nntp_login_failures, nntp_posts; /* in an hour; 0 for any */
	unsigned nntp_timeout;
	enum store_choice store;
	enum barrier_choice barrier;
	enum cancel_policy cancels;
	bool pgp2; /* signatures by PGP 2 keys count */
	struct arena strings;
};

static inline bool
conf_is_replica(const struct conf *c)
{
	return c->primary != NULL && c->primary[0] != '\0';
}

/* Set the defaults, then whatever text says.  Free c even after a failure. */
int conf_parse(struct conf *c, const char *name, struct slice text,
    struct error *err);
int conf_load(struct conf *c, const struct dir *ctl, struct error *err);
void conf_free(struct conf *c);

/* The name of the setting that a line of the file has. */
struct slice conf_setting_name(struct slice line);

const char *conf_store_name(enum store_choice store);
bool conf_store_parse(struct slice name, enum store_choice *store);
/*
 * Durably give a setting a value, or with "" take it out, leaving the other
 * lines of news.conf as they are.
 */
int conf_set(const struct dir *ctl, const char *name, const char *value,
    struct error *err);
int conf_set_store(const struct dir *ctl, enum store_choice store,
    struct error *err);

#endif
