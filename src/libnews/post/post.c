/* post.c - the injecting agent. */
#include "news/post/post.h"

#include <errno.h>
#include <pwd.h>
#include <time.h>
#include <unistd.h>

#include "news/base/os.h"
#include "news/config/distribpats.h"
#include "news/config/mailpaths.h"
#include "news/format/names.h"
#include "news/post/bans.h"
#include "news/post/inject.h"
#include "news/post/innsecret.h"
#include "news/post/mend.h"
#include "news/post/postcheck.h"
#include "news/post/submissions.h"
#include "news/site/clock.h"
#include "news/site/settingsfile.h"
#include "policy.h"

#define SECRET_LEAST 32
/* Of a Message-ID's random part: five bits each. */
#define ID_LETTERS 24
#define DOMAIN_MOST (MSGID_MAX - ID_LETTERS - 3)

/* A post on its way through post_prepare(). */
struct preparing {
	const struct site *site;
	const struct post *post;
	struct active *active;
	struct buf text; /* mended */
	struct poster who;
	struct access rules; /* that a user's rights point into */
	const struct group *moderated;
};

int
post_domain(struct buf *domain, const struct site *site, struct error *err)
{
	const int result = site_read_word(site, "mailname", domain, err);

	if (result == -1)
		return -1;
	if (result == FILE_ABSENT)
		buf_printf(domain, "%s%s", site->name,
		    slice_has(slice_of(site->name), '.') ? "" : ".uucp");
	if (!site_name_valid(buf_slice(domain)) || domain->len > DOMAIN_MOST)
		return error_set(err, ERROR_SETTINGS,
		    "%s/mailname must hold a domain name of at most %d bytes",
		    site->ctl.path, DOMAIN_MOST);
	return 0;
}

void
post_make_id(struct buf *id, struct slice domain)
{
	static const char letters[] = "0123456789abcdefghijklmnopqrstuv";
	unsigned char random[ID_LETTERS];

	os_random(random, sizeof random);
	buf_add_char(id, '<');
	for (size_t i = 0; i < sizeof random; i++)
		buf_add_char(id, letters[random[i] % 32]);
	buf_add_char(id, '@');
	for (size_t i = 0; i < domain.len; i++)
		buf_add_char(id, to_lower(domain.p[i]));
	buf_add_char(id, '>');
}

void
post_account(struct buf *b, uid_t uid)
{
	const struct passwd *user = getpwuid(uid);
	const struct slice name = slice_of(user != NULL ? user->pw_name : "");

	if (slice_made_of(name, "._-$") && !is_digit(name.p[0]))
		buf_add(b, name);
	else
		buf_add_number(b, uid);
}

/* Whoever can read or guess it can cancel all that was ever posted here. */
int
post_load_secret(struct buf *secret, const struct site *site, struct error *err)
{
	struct stat st;
	int result;

	if (!site->ours)
		return 0;
	if ((result = dir_stat(&site->ctl, SECRET_FILE, &st, err)) == 0)
		result = file_load(&site->ctl, SECRET_FILE, secret, err);
	if (result != 0)
		return result == -1 ? -1 : 0;
	if ((st.st_mode & (S_IRWXG | S_IRWXO)) != 0)
		return error_set(err, ERROR_SETTINGS,
		    "%s/%s is open to others; chmod it to 600", site->ctl.path,
		    SECRET_FILE);
	if (slice_trim(buf_slice(secret)).len < SECRET_LEAST)
		return error_set(err, ERROR_SETTINGS,
		    "%s/%s must hold at least %d random characters",
		    site->ctl.path, SECRET_FILE, SECRET_LEAST);
	return 0;
}

/* What a file that is closed to a user decides, the owner's check will. */
static bool
is_left_to_owner(const struct site *site, int result, const struct error *err)
{
	return result == -1 && !site->ours && err->cause == EACCES;
}

static int
default_distribution(struct buf *distribution, const struct preparing *w,
    struct slice text, struct error *err)
{
	struct slice rest = header_find(text, "Newsgroups"), name;
	struct buf groups = { 0 };
	struct settings_file f;
	int result =
	    settings_file_load(&f, &w->site->ctl, DISTRIBPATS_FILE, err);

	buf_add(&groups, rest);
	while (result == 0 && group_list_next(&rest, &name)) {
		const struct group *g = active_resolve(w->active, name);

		if (g != NULL && !slice_equal(g->name, name))
			buf_printf(&groups, ",%.*s", SLICE_ARGS(g->name));
	}
	if (result == 0)
		result = distribpats_find(f.path, buf_slice(&f.text),
		    buf_slice(&groups), distribution, err);
	settings_file_free(&f);
	buf_free(&groups);
	return result == -1 && !is_left_to_owner(w->site, result, err) ? -1 : 0;
}

static int
mend(struct preparing *w, struct error *err)
{
	struct buf plain = { 0 }, distribution = { 0 };
	struct slice text;
	int result;

	buf_add(&plain, w->post->text);
	mend_line_ends(&plain);
	text = mend_from_header(buf_slice(&plain));
	if ((result = default_distribution(&distribution, w, text, err)) == 0)
		mend_header(&w->text, text, w->active,
		    buf_slice(&distribution));
	buf_free(&plain);
	buf_free(&distribution);
	return result;
}

static int
check_poster(struct prepared_post *p, struct preparing *w, struct error *err)
{
	int result = 0;

	if (w->post->client != NULL) {
		w->who = *w->post->client;
		buf_add(&p->person, w->who.person);
		buf_add(&p->address, w->who.address);
	} else {
		post_account(&p->person, w->post->poster);
		w->who.person = buf_slice(&p->person);
		result = policy_user_rights(&w->who, w->post->poster, &w->rules,
		    w->site, err);
	}
	if (result == 0 && w->site->ours &&
	    (result = bans_include(w->site, w->who.person, w->who.address,
		 err)) == 1)
		return refuse_post(err, "you are banned from posting here");
	if (result == -1)
		return is_left_to_owner(w->site, result, err) ? 0 : -1;
	return policy_check_rights(&w->who, w->active, buf_slice(&w->text),
	    err);
}

/*
 * Set p->moderated if the rules would hold the post.  Returns 1 if they do so
 * just because it is unapproved, 0 or -1.
 */
static int
find_hold(struct prepared_post *p, const struct preparing *w, struct error *err)
{
	struct slice rest = p->article.value[HEADER_NEWSGROUPS], name;
	struct finding f = { 0 };
	struct ruleset rules;
	int result = ruleset_load(&rules, w->site, err);

	while (group_list_next(&rest, &name)) {
		const struct group *g = active_resolve(w->active, name);

		if (g != NULL && g->flag == GROUP_MODERATED)
			buf_printf(&p->moderated, "%.*s,", SLICE_ARGS(g->name));
	}
	if (result == 0)
		f = ruleset_examine(&rules, &p->article,
		    buf_slice(&p->moderated));
	if (f.awaits_approval)
		result = f.line->test == TEST_UNAPPROVED;
	else
		p->moderated.len = 0;
	ruleset_free(&rules);
	return result;
}

/* Step 7: by mail if we know the address, or else by way of a provider. */
static int
find_moderator(struct prepared_post *p, const struct preparing *w,
    struct error *err)
{
	const struct slice group = w->moderated->name;
	struct settings_file f;
	int result;

	if (conf_is_replica(&w->site->conf)) {
		buf_add_string(&p->provider, w->site->conf.primary);
		return 0;
	}
	if ((result = find_hold(p, w, err)) != 0)
		return result == 1 || is_left_to_owner(w->site, result, err) ?
		    0 :
		    -1;
	result = settings_file_load(&f, &w->site->ctl, MAILPATHS_FILE, err);
	if (result != -1)
		result = mailpaths_find(f.path, buf_slice(&f.text), group,
		    &p->moderator, err);
	if (result == 0 && p->moderator.len == 0)
		result = submissions_provider(&p->provider, w->site, w->active,
		    &p->article, group, err);
	/* Only its own moderator may approve it, if there is one to ask. */
	if (p->moderator.len + p->provider.len > 0)
		p->moderated.len = 0;
	else if (result == 0 && p->moderated.len == 0)
		result = refuse_post(err,
		    "%.*s is moderated, and this site's " MAILPATHS_FILE
		    " gives no address for it",
		    SLICE_ARGS(group));
	settings_file_free(&f);
	return is_left_to_owner(w->site, result, err) ? 0 : result;
}

static int
inject_as(struct prepared_post *p, const struct preparing *w,
    const struct injection *how, struct error *err)
{
	const struct conf *conf = &w->site->conf;
	int result;

	inject_article(&p->text, buf_slice(&w->text), how);
	if (p->text.len > conf->max_article)
		return refuse_post(err,
		    "article too large `max-article is %zu bytes'",
		    (size_t)conf->max_article);
	if (w->text.len > conf->max_post)
		return refuse_post(err,
		    "article too large `max-post is %zu bytes'",
		    (size_t)conf->max_post);
	if (article_parse(&p->article, buf_slice(&p->text),
		(size_t)conf->max_header, err) == -1)
		return POST_REFUSED;
	if (w->moderated == NULL)
		return 0;
	if ((result = find_moderator(p, w, err)) == 0 && p->moderator.len > 0)
		inject_mail(&p->mail, buf_slice(&w->text), how,
		    buf_slice(&p->moderator));
	return result;
}

/* RFC 2142 names the default. */
int
post_complaints(struct buf *b, const struct site *site, struct error *err)
{
	struct buf domain = { 0 };
	int result = 0;

	buf_add_string(b, site->conf.complaints);
	if (b->len == 0 && (result = post_domain(&domain, site, err)) == 0)
		buf_printf(b, "usenet@%s", buf_string(&domain));
	buf_free(&domain);
	return result;
}

/* The target may have been posted while the site ran INN. */
static int
add_old_keys(struct buf *keys, const struct preparing *w, struct error *err)
{
	const struct slice target = postcheck_target(buf_slice(&w->text));
	struct slice login = w->who.person;

	if (target.len == 0 || !slice_take(&login, "user:"))
		return 0;
	return innsecret_add_keys(keys, w->site, login, target, err);
}

static int
inject(struct prepared_post *p, const struct preparing *w, struct error *err)
{
	struct buf complaints = { 0 }, secret = { 0 }, keys = { 0 };
	int result = -1;

	if (post_load_secret(&secret, w->site, err) == 0 &&
	    post_complaints(&complaints, w->site, err) == 0 &&
	    add_old_keys(&keys, w, err) == 0)
		result = inject_as(p, w,
		    &(struct injection){ .site = slice_of(w->site->name),
			.complaints = buf_slice(&complaints),
			.person = w->who.person,
			.address = w->who.address,
			.secret = slice_trim(buf_slice(&secret)),
			.keys = buf_slice(&keys),
			.id = w->post->id,
			.written = w->post->taken,
			.now = time(NULL) },
		    err);
	buf_free(&complaints);
	buf_free(&secret);
	buf_free(&keys);
	return result;
}

/* Whose article it cancels is for a primary to say, if it knows our posters. */
static int
prepare_for_primary(struct prepared_post *p, const struct preparing *w,
    struct error *err)
{
	const int result = policy_check_target(&w->who, w->site, p, err);

	if (result == POST_REFUSED)
		buf_add_string(&p->objection, err->text);
	if (header_find(buf_slice(&w->text), "Message-ID").len == 0)
		buf_printf(&p->proto, "Message-ID: %.*s\n",
		    SLICE_ARGS(w->post->id));
	buf_add(&p->proto, buf_slice(&w->text));
	return result == -1 ? -1 : 0;
}

static int
prepare(struct prepared_post *p, struct preparing *w, struct error *err)
{
	int64_t doubt;
	int result;

	if (clock_check(w->site, err) == -1 ||
	    clock_doubt(w->site, &doubt, err) == -1 ||
	    (w->active = active_load(&w->site->ctl, err)) == NULL ||
	    mend(w, err) == -1)
		return -1;
	if (postcheck(buf_slice(&w->text), w->post->taken, doubt, err) == -1)
		return POST_REFUSED;
	/* Rights come first, so that a closed group looks like any other. */
	if ((result = check_poster(p, w, err)) != 0 ||
	    (result = policy_check_groups(w->active, buf_slice(&w->text),
		 &w->moderated, err)) != 0 ||
	    (result = inject(p, w, err)) != 0)
		return result;
	if (conf_is_replica(&w->site->conf))
		return prepare_for_primary(p, w, err);
	return policy_check_target(&w->who, w->site, p, err);
}

int
post_prepare(struct prepared_post *p, const struct site *site,
    const struct post *post, struct error *err)
{
	struct preparing w = { .site = site, .post = post };
	int result;

	*p = (struct prepared_post){ 0 };
	result = prepare(p, &w, err);
	access_free(&w.rules);
	active_free(w.active);
	buf_free(&w.text);
	return result;
}

void
prepared_post_free(struct prepared_post *p)
{
	buf_free(&p->text);
	buf_free(&p->moderator);
	buf_free(&p->mail);
	buf_free(&p->proto);
	buf_free(&p->objection);
	buf_free(&p->provider);
	buf_free(&p->moderated);
	buf_free(&p->person);
	buf_free(&p->address);
}
