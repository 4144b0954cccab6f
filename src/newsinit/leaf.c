/* leaf.c - calling a provider, and adding it to a site's settings. */
#include "leaf.h"

#include <unistd.h>

#include "news/base/draft.h"
#include "news/cli/prompt.h"
#include "news/config/sys.h"
#include "news/format/names.h"
#include "news/format/settings.h"
#include "news/site/lock.h"

#define LOGIN_WANTED 1

int
leaf_choose(struct leaf *l, const char *url, struct error *err)
{
	struct remote *r = &l->provider.remote;

	if (l->chosen)
		return error_set(err, ERROR_DATA,
		    "give one provider at a time; run newsinit -p again for the next");
	l->chosen = true;
	if (remote_parse(r, slice_of(url), err) == -1) {
		err->kind = ERROR_DATA;
		return -1;
	}
	/* Each side would wait for the other to speak first. */
	if (!r->tls && r->port == NNTPS_PORT)
		return error_set(err, ERROR_DATA,
		    "that port is for TLS; write nntps://%s", r->name);
	return 0;
}

/* Some servers list their groups to anyone, and want a login for the rest. */
static int
try_reading(const struct leaf *l, struct client *c, struct error *err)
{
	int code;

	if (l->groups.count == 0)
		return error_set(err, ERROR_SYSTEM,
		    "%s lists no groups; it may want a login in " LOGINS_FILE,
		    c->remote->name);
	code = client_ask(c, err, "GROUP %s", l->groups.v[0]->name.p);
	if (code == 480 || code == 483)
		return client_unexpected(c, "GROUP", err);
	return code == -1 ? -1 : 0;
}

/* login may be NULL.  May return LOGIN_WANTED. */
static int
call(struct leaf *l, const struct site *site, const struct login *login,
    struct error *err)
{
	struct client c = { .site = site,
		.remote = &l->provider.remote,
		.reader = true,
		.login = login };
	int result;

	catalogue_free(&l->groups);
	l->groups = (struct catalogue){ 0 };
	if ((result = catalogue_fetch(&l->groups, &c, slice_of("all"), err)) ==
	    0)
		result = try_reading(l, &c, err);
	if (result == -1 && login == NULL && c.reply.code == 480)
		result = LOGIN_WANTED;
	client_hang_up(&c);
	return result;
}

static int
ask_login(struct leaf *l, struct login *login, struct error *err)
{
	const struct remote *r = &l->provider.remote;
	struct buf user = { 0 }, password = { 0 };
	int result = -1;

	if (!isatty(STDIN_FILENO))
		return settings_refuse(err,
		    "%s wants a login; write the line `%s USER PASSWORD' in %s/" LOGINS_FILE
		    ", with mode 600, and try again",
		    r->name, r->name, site_ctl_path());
	if (prompt_line("Your login at the provider: ", &user, err) == 0 &&
	    prompt_secret("Password: ", &password, err) == 0) {
		buf_printf(&l->login, "%s %s \"%s\"\n", r->name,
		    buf_string(&user), buf_string(&password));
		result = login_parse(login, "the login", buf_slice(&l->login),
		    r, err);
	}
	buf_free(&user);
	buf_free(&password);
	return result;
}

/* There need be no site yet, but a login or a certificate may be waiting. */
int
leaf_call(struct leaf *l, struct error *err)
{
	struct site site = { 0 };
	struct login login = { 0 };
	int result;

	(void)site_peek_conf(&site.ctl, &site.conf);
	if ((result = call(l, &site, NULL, err)) == LOGIN_WANTED &&
	    (result = ask_login(l, &login, err)) == 0)
		result = call(l, &site, &login, err);
	login_free(&login);
	site_close(&site);
	return result;
}

/* Load a file that is to get another line.  May return FILE_ABSENT. */
static int
load(const struct site *site, const char *name, struct buf *text,
    struct error *err)
{
	const int result = file_load(&site->ctl, name, text, err);

	if (text->len > 0 && !slice_ends(buf_slice(text), "\n"))
		buf_add_char(text, '\n');
	return result;
}

/* Frees text.  result is the outcome of loading it. */
static int
save(const struct site *site, const char *name, struct buf *text, int result,
    struct error *err)
{
	if (result != -1)
		result = file_replace(&site->ctl, name, buf_slice(text), err);
	buf_free(text);
	return result;
}

/* It goes first, since the first line for a server counts. */
static int
add_login(const struct leaf *l, const struct site *site, struct error *err)
{
	const mode_t mask = umask(077);
	struct buf text = { 0 }, old = { 0 };
	int result = load(site, LOGINS_FILE, &old, err);
	struct slice rest = buf_slice(&old);

	(void)slice_take(&rest, BYTE_ORDER_MARK);
	buf_add(&text, buf_slice(&l->login));
	buf_add(&text, rest);
	result = save(site, LOGINS_FILE, &text, result, err);
	(void)umask(mask);
	buf_free(&old);
	return result;
}

static bool
has_feed(const struct sys *sys, const char *name)
{
	for (size_t i = 0; i < sys->count; i++)
		if (slice_is_nocase(sys->feeds[i].site, name))
			return true;
	return false;
}

/* The host's name; with its port too, if another feed or we have that. */
static const char *
make_name(struct leaf *l, const struct site *site, const struct sys *sys)
{
	const struct remote *r = &l->provider.remote;

	for (const char *c = r->host; *c != '\0'; c++)
		buf_add_char(&l->name,
		    (char)(*c == ':' || *c == '%' ? 'x' : *c));
	if (has_feed(sys, buf_string(&l->name)) ||
	    slice_is_nocase(buf_slice(&l->name), site->name))
		buf_printf(&l->name, "-%u", (unsigned)r->port);
	return buf_string(&l->name);
}

static int
add_batchparm(const struct provider *p, const struct site *site,
    const struct sys *sys, struct error *err)
{
	struct buf text = { 0 };
	const int result = load(site, "batchparms", &text, err);

	if (result == FILE_ABSENT && sys->count > 0)
		buf_add_string(&text, BATCHPARMS_BUILT_IN "\n");
	buf_printf(&text, "%s 1M - post nocomp vianntp nntp%s://%s\n", p->name,
	    p->remote.tls ? "s" : "", p->remote.name);
	return save(site, "batchparms", &text, result, err);
}

static int
add_feed(const struct provider *p, const struct site *site, struct error *err)
{
	struct buf text = { 0 };
	const int result = load(site, "sys", &text, err);

	buf_printf(&text, "%s:all/all:Lf:\n", p->name);
	return save(site, "sys", &text, result, err);
}

static int
add_provider(const struct provider *p, const struct site *site,
    struct error *err)
{
	struct buf text = { 0 };
	const int result = load(site, PROVIDERS_FILE, &text, err);

	provider_format(&text, p);
	return save(site, PROVIDERS_FILE, &text, result, err);
}

/* A feed that goes to that server already is kept as it is. */
static int
add_settings(struct leaf *l, const struct site *site, struct error *err)
{
	struct provider *p = &l->provider;
	struct providers providers = { 0 };
	struct batchparms parms = { 0 };
	struct sys sys;
	int result = -1;

	if (sys_load(&sys, site, err) != -1 &&
	    batchparms_load(&parms, site, err) != -1 &&
	    providers_load(&providers, site, err) != -1) {
		const char *name = provider_site_at(&parms, &p->remote);

		if (name != NULL)
			buf_add_string(&l->name, name);
		p->name = name != NULL ? buf_string(&l->name) :
					 make_name(l, site, &sys);
		if ((name != NULL || add_batchparm(p, site, &sys, err) == 0) &&
		    (has_feed(&sys, p->name) || add_feed(p, site, err) == 0))
			result = providers_find(&providers, p->name) != NULL ?
			    site_sync_names(site, err) :
			    add_provider(p, site, err);
	}
	providers_free(&providers);
	batchparms_free(&parms);
	sys_free(&sys);
	return result;
}

int
leaf_install(struct leaf *l, const struct site *site, bool create,
    struct error *err)
{
	struct dir marks = { 0 };
	struct file lock = { 0 };
	int result = -1;

	if (provider_lock(&marks, &lock, site, l->provider.remote.name, true,
		err) == 0 &&
	    (l->login.len == 0 || add_login(l, site, err) == 0) &&
	    catalogue_record(&l->groups, &l->provider, site, &marks, create,
		err) == 0)
		result = add_settings(l, site, err);
	lock_release(&lock);
	dir_close(&marks);
	return result;
}

void
leaf_free(struct leaf *l)
{
	catalogue_free(&l->groups);
	buf_free(&l->name);
	buf_free(&l->login);
}
