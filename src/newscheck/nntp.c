/* nntp.c - checking the settings of nntpd. */
#include <errno.h>

#include "news/nntp/access.h"
#include "news/nntp/nntpconf.h"
#include "news/nntp/passwd.h"
#include "news/nntp/remote.h"
#include "newscheck.h"

/* passwords is NULL if they could not be read. */
static void
check_logins(struct check *c, const struct access_rule *rule,
    const struct passwords *passwords)
{
	const struct conf *conf = &c->site.conf;
	struct slice rest = rule->who, user;
	bool named = false;

	for (; who_next_user(&rest, &user); named = true)
		if (passwords != NULL && !slice_is(user, "all") &&
		    passwd_find(passwords, user).len == 0)
			found_warning(c,
			    "%s/%s:%u: %.*s has no password; set one with newspasswd",
			    c->site.ctl.path, ACCESS_FILE, rule->line,
			    SLICE_ARGS(user));
	if (named && conf->tls_certificate[0] == '\0' &&
	    conf->nntp_clear_logins[0] == '\0')
		found_warning(c,
		    "%s/%s:%u: nobody can log in over the network; set tls-certificate or nntp-clear-logins in news.conf",
		    c->site.ctl.path, ACCESS_FILE, rule->line);
}

static void
check_rules(struct check *c, const struct access *a,
    const struct passwords *passwords, const struct active *active)
{
	unsigned takes_all = 0;

	for (size_t i = 0; i < a->count; i++) {
		const struct access_rule *rule = &a->rules[i];

		for (enum right r = 0; r < RIGHT_COUNT; r++)
			if (r != RIGHT_PEER)
				check_spelling(c, ACCESS_FILE, rule->line,
				    rule->rights[r], active);
		check_logins(c, rule, passwords);
		if (takes_all != 0)
			found_warning(c,
			    "%s/%s:%u: it is never reached, since the first line that fits counts; move it above line %u",
			    c->site.ctl.path, ACCESS_FILE, rule->line,
			    takes_all);
		else if (slice_is_nocase(rule->who, "any"))
			takes_all = rule->line;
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
	if (result == -1 && err->cause == EACCES)
		return 0;
	if ((context = nntpconf_tls(conf, &c->site.ctl, err)) == NULL) {
		found_warning(c,
		    "%s; until that is mended, nntpd will not start",
		    err->text);
		return 0;
	}
	tls_context_free(context);
	return check_private(c, nntpconf_key(conf), err);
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

int
check_nntpd(struct check *c, const struct active *active, struct error *err)
{
	if (check_access(c, active, err) == -1 ||
	    check_private(c, PASSWD_FILE, err) == -1 ||
	    settings_sound(c, nntpconf_check(&c->site.conf, &c->site.ctl, err),
		err) == -1 ||
	    check_certificate(c, err) == -1 || check_own_logins(c, err) == -1)
		return -1;
	return 0;
}
