/* nntp.c - checking the settings of nntpd. */
#include <errno.h>
#include <stdlib.h>

#include "news/base/table.h"
#include "news/format/pattern.h"
#include "news/nntp/access.h"
#include "news/nntp/client.h"
#include "news/nntp/nntpconf.h"
#include "news/nntp/nntplog.h"
#include "news/nntp/passwd.h"
#include "news/nntp/providers.h"
#include "news/nntp/remote.h"
#include "news/post/bans.h"
#include "news/post/innsecret.h"
#include "newscheck.h"

/* passwords is NULL if they could not be read. */
static void
check_logins(struct check *c, const struct access_rule *rule,
    const struct passwords *passwords)
{
	const struct conf *conf = &c->site.conf;
	struct slice rest = rule->who, user = rule->password;
	bool named = false;

	for (; (!named && user.len > 0) || who_next_user(&rest, &user);
	     named = true)
		if (passwords != NULL && !slice_is(user, "all") &&
		    passwd_find(passwords, user).len == 0)
			found_warning(c,
			    "%s/%s:%u: %.*s has no password; set one with newspasswd",
			    c->site.ctl.path, ACCESS_FILE, rule->line,
			    SLICE_ARGS(user));
	if (named && !rule->in_clear && conf->tls_certificate[0] == '\0' &&
	    conf->nntp_clear_logins[0] == '\0')
		found_warning(c,
		    "%s/%s:%u: nobody can log in over the network; set tls-certificate or nntp-clear-logins in news.conf",
		    c->site.ctl.path, ACCESS_FILE, rule->line);
}

/* The entries of the lines so far that make no exceptions. */
struct earlier {
	struct table entries; /* each leads to its rule */
	struct access blocks; /* copies of the rules that have one */
};

static int
is_no_host(void *context, struct address a, const char *host)
{
	(void)context, (void)a, (void)host;
	return 0;
}

/* An earlier rule that takes every client of an entry, or NULL. */
static const struct access_rule *
find_taker(const struct earlier *e, struct slice entry)
{
	const struct access_rule *rule =
	    table_get(&e->entries, slice_of("any"));
	struct caller c = { .is_host = is_no_host };
	size_t i;

	if (rule == NULL)
		rule = table_get(&e->entries, entry);
	if (rule == NULL && slice_is_nocase(slice_head(entry, 5), "user:"))
		rule = table_get(&e->entries, slice_of("user:all"));
	if (rule == NULL && address_parse(entry, &c.address) &&
	    (i = access_find(&e->blocks, &c)) < e->blocks.count)
		rule = &e->blocks.rules[i];
	return rule;
}

static void
check_reached(struct check *c, struct earlier *e, struct access_rule *rule)
{
	static const char *const wide[] = { "any", "user:all" };
	struct access *b = &e->blocks;
	struct slice rest = rule->who, entry;
	const struct access_rule *taker;

	while (slice_item(&rest, ',', &entry))
		if (entry.p[0] != '!' && (taker = find_taker(e, entry)) != NULL)
			found_warning(c,
			    "%s/%s:%u: it is never reached for %.*s, since the first line that fits counts; move it above line %u",
			    c->site.ctl.path, ACCESS_FILE, rule->line,
			    SLICE_ARGS(entry), taker->line);
	if (rule->password.len > 0)
		return;
	if (slice_has(rule->who, '/')) {
		b->rules = mem_grow(b->rules, b->count, &b->room, sizeof *rule);
		b->rules[b->count++] = *rule;
	}
	rest = slice_has(rule->who, '!') ? slice_of("") : rule->who;
	while (slice_item(&rest, ',', &entry)) {
		for (size_t i = 0; i < COUNT_OF(wide); i++)
			if (slice_is_nocase(entry, wide[i]))
				entry = slice_of(wide[i]);
		(void)table_add(&e->entries, entry, rule);
	}
}

static void
check_rights(struct check *c, const struct access_rule *rule,
    const struct active *active)
{
	for (enum right r = 0; r < RIGHT_COUNT; r++) {
		const struct slice patterns = rule->rights[r];

		if (r == RIGHT_PEER || patterns.len == 0)
			continue;
		check_spelling(c, ACCESS_FILE, rule->line, patterns, active);
		if (!pattern_can_match(patterns))
			found_warning(c,
			    "%s/%s:%u: `%.*s' excludes every group; put `all,' in front, or write -",
			    c->site.ctl.path, ACCESS_FILE, rule->line,
			    SLICE_ARGS(patterns));
	}
}

static void
check_rules(struct check *c, const struct access *a,
    const struct passwords *passwords, const struct active *active)
{
	struct earlier earlier = { 0 };

	for (size_t i = 0; i < a->count; i++) {
		struct access_rule *rule = &a->rules[i];

		check_rights(c, rule, active);
		if (rule->groups.len > 0)
			check_spelling(c, ACCESS_FILE, rule->line, rule->groups,
			    active);
		check_logins(c, rule, passwords);
		check_reached(c, &earlier, rule);
		if (rule->rights[RIGHT_APPROVE].len > 0 &&
		    rule->rights[RIGHT_POST].len == 0)
			found_warning(c,
			    "%s/%s:%u: they may approve but not post, so they can do neither",
			    c->site.ctl.path, ACCESS_FILE, rule->line);
	}
	table_free(&earlier.entries);
	access_free(&earlier.blocks);
}

static void
check_hashes(struct check *c, struct passwords *p)
{
	for (size_t i = 0; i < p->count; i++) {
		const char *objection = passwd_objection(p, p->v[i]->hash);

		if (objection != NULL)
			found_warning(c,
			    "%s/%s: what stands for the password of %s %s; set it with newspasswd",
			    c->site.ctl.path, PASSWD_FILE, p->v[i]->name.p,
			    objection);
	}
}

static int
check_access(struct check *c, const struct active *active, struct error *err)
{
	const struct dir *ctl = &c->site.ctl;
	struct access rules = { 0 };
	struct passwords passwords;
	const int known =
	    settings_sound(c, passwd_load(&passwords, ctl, err), err);
	int result = known;

	if (known == 1)
		check_hashes(c, &passwords);
	if (result != -1 &&
	    (result = settings_sound(c, access_load(&rules, ctl, err), err)) ==
		1)
		check_rules(c, &rules, known ? &passwords : NULL, active);
	access_free(&rules);
	passwd_free(&passwords);
	return result;
}

static int
check_private(struct check *c, const char *name, struct error *err)
{
	struct stat st;
	const int result = dir_stat(&c->site.ctl, name, &st, err);

	if (result == 0 && st.st_mode & S_IROTH)
		found_warning(c, "%s/%s: anyone can read it; chmod it to 600",
		    c->site.ctl.path, name);
	return result;
}

static void
check_dates(struct check *c, const char *name)
{
	char *path = dir_path(&c->site.ctl, name);
	struct error err;

	if (tls_check_dates(path, &err) != 0 && err.cause != EACCES)
		found_warning(c, "%s", err.text);
	free(path);
}

static int
check_certificate(struct check *c, struct error *err)
{
	const struct conf *conf = &c->site.conf;
	struct tls_context *context;
	struct file key;
	int result;

	if (conf->tls_certificate[0] == '\0')
		return 0;
	result =
	    file_open(&key, &c->site.ctl, nntpconf_key(conf), O_RDONLY, err);
	file_drop(&key);
	/* The key may be root's alone, since nntpd reads it as root. */
	if (result == -1 && err->cause == EACCES) {
		check_dates(c, conf->tls_certificate);
		return 0;
	}
	if ((context = nntpconf_tls(conf, &c->site.ctl, err)) == NULL) {
		found_warning(c,
		    "%s; until that is mended, nntpd will not start",
		    err->text);
		return 0;
	}
	tls_context_free(context);
	check_dates(c, conf->tls_certificate);
	return check_private(c, nntpconf_key(conf), err);
}

static int
check_trusted(void *context, const char *entry, struct error *err)
{
	struct check *c = context;
	struct buf name = { 0 };

	(void)err;
	buf_printf(&name, TRUST_DIR "/%s", entry);
	if (slice_ends(buf_slice(&name), ".pem"))
		check_dates(c, buf_string(&name));
	else
		found_warning(c, "%s/%s: it is not used; name it HOST.pem",
		    c->site.ctl.path, buf_string(&name));
	buf_free(&name);
	return 0;
}

/* Either file, if it is bad, stops posts. */
static int
check_posters(struct check *c, struct error *err)
{
	const struct slice none = { 0 };
	struct buf keys = { 0 };
	int result = 0;

	if (c->site.ours &&
	    (result = settings_sound(c,
		 bans_include(&c->site, none, none, err) == -1 ? -1 : 0,
		 err)) != -1)
		result = settings_sound(c,
		    innsecret_add_keys(&keys, &c->site, none, none, err), err);
	buf_free(&keys);
	return result;
}

/* Only the owner can read it. */
static int
check_own_logins(struct check *c, struct error *err)
{
	struct login login = { 0 };
	const int result =
	    c->site.ours ? login_load(&login, &c->site, NULL, err) : 0;

	login_free(&login);
	return settings_sound(c, result, err);
}

static int
check_providers(struct check *c, struct error *err)
{
	struct providers all;
	const int result = providers_load(&all, &c->site, err);

	providers_free(&all);
	return settings_sound(c, result, err);
}

int
check_nntpd(struct check *c, const struct active *active, struct error *err)
{
	struct slice clear = slice_of(c->site.conf.nntp_clear_logins), user;

	if (who_next_user(&clear, &user))
		found_warning(c,
		    "%s/news.conf: nntp-clear-logins is asked before a login, so user:%.*s fits nobody; name addresses",
		    c->site.ctl.path, SLICE_ARGS(user));
	if (check_access(c, active, err) == -1 ||
	    check_private(c, PASSWD_FILE, err) == -1 ||
	    check_private(c, LOG_NNTP, err) == -1 ||
	    dir_each(&c->site.ctl, TRUST_DIR, check_trusted, c, err) == -1 ||
	    settings_sound(c, nntpconf_check(&c->site.conf, &c->site.ctl, err),
		err) == -1 ||
	    check_certificate(c, err) == -1 || check_own_logins(c, err) == -1 ||
	    check_providers(c, err) == -1 || check_posters(c, err) == -1)
		return -1;
	return 0;
}
