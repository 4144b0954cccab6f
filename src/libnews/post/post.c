/* post.c - the injecting agent. */
#include "news/post/post.h"

#include <errno.h>
#include <pwd.h>
#include <time.h>
#include <unistd.h>

#include "news/base/child.h"
#include "news/base/os.h"
#include "news/config/mailpaths.h"
#include "news/format/canlock.h"
#include "news/format/names.h"
#include "news/format/pattern.h"
#include "news/groups/active.h"
#include "news/post/inject.h"
#include "news/post/postcheck.h"
#include "news/site/clock.h"
#include "news/site/log.h"
#include "news/site/settingsfile.h"

#define SECRET_LEAST 32
/* Of a Message-ID's random part: five bits each. */
#define ID_LETTERS 24
#define DOMAIN_MOST (MSGID_MAX - ID_LETTERS - 3)

#define refuse(err, ...) \
	((void)error_from_text(err, ERROR_DATA, __VA_ARGS__), POST_REFUSED)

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

/* RFC 5536 section 3.1.4.  A site may carry example.* and to.* on purpose. */
static bool
is_reserved(struct slice name, bool carried)
{
	struct slice rest = name, word;

	while (slice_item(&rest, '.', &word))
		if (slice_is(word, "all") || slice_is(word, "ctl"))
			return true;
	return slice_is(name, "poster") || slice_is(name, "junk") ||
	    pattern_match(slice_of(carried ? "control" : "control,example,to"),
		name);
}

static int
find_moderator(struct buf *address, const struct site *site, struct slice group,
    struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &site->ctl, MAILPATHS_FILE, err);

	if (result != -1)
		result = mailpaths_find(f.path, buf_slice(&f.text), group,
		    address, err);
	if (result == 0 && address->len == 0)
		result = refuse(err,
		    "%.*s is moderated, and %s gives no address for it",
		    SLICE_ARGS(group), f.path);
	settings_file_free(&f);
	return result;
}

/* Steps 4 and 7.  A newgroup names a group that is not there yet. */
static int
check_groups(struct prepared_post *p, const struct site *site,
    const struct active *active, struct slice text, bool need_known,
    struct error *err)
{
	const struct slice groups = header_find(text, "Newsgroups");
	const struct group *moderated = NULL;
	struct slice rest = groups, name;
	bool known = false;

	while (group_list_next(&rest, &name)) {
		const struct group *g = active_resolve(active, name);

		if (is_reserved(name, g != NULL))
			return refuse(err, "the group name %.*s is reserved",
			    SLICE_ARGS(name));
		if (g == NULL)
			continue;
		if (g->flag == GROUP_NO_POSTING || g->flag == GROUP_EXCLUDED)
			return refuse(err,
			    "this site allows no posting to %.*s",
			    SLICE_ARGS(name));
		if (g->flag == GROUP_MODERATED && moderated == NULL)
			moderated = g;
		known = true;
	}
	if (need_known && !known)
		return refuse(err, "this site has none of the groups `%.*s'",
		    SLICE_ARGS(slice_head(groups, 200)));
	if (moderated == NULL || header_find(text, "Approved").len > 0)
		return 0;
	return find_moderator(&p->moderator, site, moderated->name, err);
}

static int
check_policy(struct prepared_post *p, const struct site *site,
    const struct post *post, struct error *err)
{
	const bool administrative =
	    header_find(post->text, "Control").len > 0 &&
	    postcheck_target(post->text).len == 0;
	struct active *active;
	struct stat ctl;
	int result;

	if (dir_stat(&site->ctl, ".", &ctl, err) == -1)
		return -1;
	if (administrative &&
	    (post->account.len > 0 ||
		(post->poster != 0 && post->poster != ctl.st_uid)))
		return refuse(err,
		    "only the site's owner may post a control message other than cancel");
	if ((active = active_load(&site->ctl, err)) == NULL)
		return -1;
	result =
	    check_groups(p, site, active, post->text, !administrative, err);
	active_free(active);
	return result;
}

/* Whoever can read or guess it can cancel all that was ever posted here. */
static int
load_secret(struct buf *secret, const struct site *site, struct error *err)
{
	struct stat st;
	int result;

	if (!site->ours || !canlock_available())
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

static int
inject(struct prepared_post *p, const struct site *site,
    const struct post *post, struct error *err)
{
	struct buf account = { 0 }, secret = { 0 };
	int result = load_secret(&secret, site, err);

	buf_add(&account, post->account);
	if (account.len == 0)
		post_account(&account, post->poster);
	if (result == 0) {
		const struct injection how = { .site = slice_of(site->name),
			.account = buf_slice(&account),
			.secret = slice_trim(buf_slice(&secret)),
			.id = post->id,
			.written = post->taken,
			.now = time(NULL) };

		inject_article(&p->text, post->text, &how);
		if (p->moderator.len > 0)
			inject_mail(&p->mail, post->text, &how,
			    buf_slice(&p->moderator));
	}
	buf_free(&account);
	buf_free(&secret);
	return result;
}

int
post_prepare(struct prepared_post *p, const struct site *site,
    const struct post *post, struct error *err)
{
	int result;

	*p = (struct prepared_post){ 0 };
	if (clock_check(site, err) == -1)
		return -1;
	if (postcheck(post->text, post->taken, err) == -1)
		return POST_REFUSED;
	if ((result = check_policy(p, site, post, err)) != 0 ||
	    (result = inject(p, site, post, err)) != 0)
		return result;
	if (p->text.len > site->conf.max_article)
		return refuse(err,
		    "article too large `max-article is %zu bytes'",
		    (size_t)site->conf.max_article);
	if (article_parse(&p->article, buf_slice(&p->text),
		(size_t)site->conf.max_header, err) == -1)
		return POST_REFUSED;
	return 0;
}

/*
 * The address goes by the environment, so the shell never parses it.  The mail
 * goes by a file: if we died while feeding a pipe, half of it would be sent.
 */
static int
send_mail(const struct prepared_post *p, const struct site *site,
    struct error *err)
{
	struct buf script = { 0 }, variable = { 0 };
	struct file mail = { 0 };
	int result = 0;

	buf_printf(&script, "%s \"$NEWSMODERATOR\"", site->conf.sendmail);
	buf_printf(&variable, "NEWSMODERATOR=%.*s",
	    SLICE_ARGS(buf_slice(&p->moderator)));
	if (file_scratch(&mail, &site->ctl, true, err) == -1 ||
	    file_write(&mail, buf_slice(&p->mail), err) == -1 ||
	    file_seek(&mail, 0, err) == -1 ||
	    child_run(&(struct command){ .shell = buf_string(&script),
			  .cwd = site->ctl.path,
			  .path = site->conf.path,
			  .env =
			      (const char *[]){ buf_string(&variable), NULL },
			  .timeout = site->conf.timeout,
			  .in = &mail },
		NULL, err) == -1)
		result = error_wrap(err, "mail to %.*s",
		    SLICE_ARGS(buf_slice(&p->moderator)));
	file_drop(&mail);
	buf_free(&script);
	buf_free(&variable);
	return result;
}

static void
log_mailed(const struct prepared_post *p, const struct site *site)
{
	struct buf text = { 0 };
	struct log log = { 0 };
	struct error ignored; /* to fail now would have it mailed twice */

	buf_printf(&text, "mailed to the moderator `%.*s'",
	    SLICE_ARGS(buf_slice(&p->moderator)));
	log_add(&log, slice_of("(local)"), LOG_REFUSED,
	    p->article.value[HEADER_MESSAGE_ID], buf_slice(&text));
	(void)log_flush(&log, site, &ignored);
	log_free(&log);
	buf_free(&text);
}

int
post_deliver(struct prepared_post *p, struct intake *in, struct error *err)
{
	const struct site *site = in->site;
	struct relay *relay = in->relay;
	const struct origin origin = { NULL, time(NULL) };
	enum verdict verdict = VERDICT_UNWANTED;
	struct error refusal;
	const int judged = filter_judge(&in->filter, p->article.text, err);

	if (judged == -1)
		return -1;
	if (judged == 0 && p->mail.len > 0) {
		if (send_mail(p, site, err) == -1)
			return -1;
		log_mailed(p, site);
		return 0;
	}
	if (judged == FILTER_REFUSED)
		relay_refuse(relay, &p->article, &origin, err->text);
	else if (relay_offer(relay, &p->article, &origin, &verdict, err) == -1)
		return -1;
	refusal = *err;
	if (relay_commit(relay, err) == -1) {
		if (!relay_committed(relay))
			return -1;
		/* To fail now would have its author post it again. */
		(void)in->report(site, err);
	}
	if (verdict == VERDICT_FILED || verdict == VERDICT_JUNKED)
		return 0;
	if (verdict != VERDICT_DUPLICATE)
		return refuse(err, "%s", refusal.text);
	error_set(err, ERROR_DATA, "duplicate: this site already has %.*s",
	    SLICE_ARGS(p->article.value[HEADER_MESSAGE_ID]));
	err->cause = EEXIST;
	return POST_REFUSED;
}

void
prepared_post_free(struct prepared_post *p)
{
	buf_free(&p->text);
	buf_free(&p->moderator);
	buf_free(&p->mail);
}
