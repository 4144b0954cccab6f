/* login.c - who the client is, and what it may do. */
#include <errno.h>

#include "news/base/os.h"
#include "news/cli/program.h"
#include "news/format/pattern.h"
#include "quota.h"
#include "session.h"

#define MOST_FAILURES 3
/* A pipeline need not look at the files for every command. */
#define CHECK_MILLIS 20

/* A name that fails shuts a peer out, so the admin must hear of it. */
static int
is_host(void *context, struct address a, const char *host)
{
	struct session *s = context;
	const int answer = address_of_host(a, host);
	struct error err;

	if (answer == -1) {
		s->login.in_doubt |= errno == EAGAIN;
		error_set(&err, ERROR_SYSTEM, "cannot look up the host %s",
		    host);
		(void)program_report(s->site, &err);
	}
	return answer;
}

static struct caller
client_of(struct session *s)
{
	return (struct caller){ .address = s->connection->address,
		.user = buf_slice(&s->login.user),
		.is_host = is_host,
		.context = s };
}

void
login_find_rule(struct session *s)
{
	const struct caller c = client_of(s);

	s->login.in_doubt = false;
	s->login.rule = access_find(&s->login.access, &c);
	s->login.wanting = c.user.len > 0 ?
	    NULL :
	    access_wants_password(&s->login.access, s->login.rule, &c);
	if (!may(s, RIGHT_READ, buf_slice(&s->group)))
		s->group.len = 0;
}

/* If the file is bad, the rules stay as they were. */
static int
load_rules(struct session *s, struct error *err)
{
	struct access fresh;

	if (access_load(&fresh, &s->site->ctl, err) == -1) {
		access_free(&fresh);
		return -1;
	}
	access_free(&s->login.access);
	s->login.access = fresh;
	login_find_rule(s);
	return 0;
}

int
login_open(struct session *s, struct error *err)
{
	(void)watch_changed(&s->login.access_file, &s->site->ctl, ACCESS_FILE);
	return load_rules(s, err);
}

/* A login ends when its user is removed, or is given another password. */
static int
confirm_user(struct session *s, struct error *err)
{
	struct identity *l = &s->login;
	struct passwords p;
	const int result = passwd_load(&p, &s->site->ctl, err);

	if (result == 0 &&
	    !slice_equal(passwd_find(&p, buf_slice(&l->user)),
		buf_slice(&l->hash))) {
		l->user.len = 0;
		login_find_rule(s);
	}
	passwd_free(&p);
	return result;
}

void
login_refresh(struct session *s)
{
	const struct dir *ctl = &s->site->ctl;
	const uint64_t now = os_millis();
	struct identity *l = &s->login;
	const bool had_user = l->user.len > 0;
	struct error err;
	bool changed;

	if (now - l->checked < CHECK_MILLIS)
		return;
	l->checked = now;
	changed = watch_changed(&l->access_file, ctl, ACCESS_FILE);
	if (changed && load_rules(s, &err) == -1)
		(void)program_report(s->site, &err);
	if (l->user.len > 0 &&
	    watch_changed(&l->passwd_file, ctl, PASSWD_FILE) &&
	    confirm_user(s, &err) == -1)
		(void)program_report(s->site, &err);
	if (changed || (had_user && l->user.len == 0))
		(void)limits_apply(s);
}

void
login_close(struct identity *l)
{
	access_free(&l->access);
	buf_free(&l->claimed);
	buf_free(&l->user);
	buf_free(&l->hash);
}

/* Run by another than the site's owner, we can only read.  A replica has no
 * peers. */
static bool
is_possible(const struct session *s, enum right right)
{
	return right == RIGHT_READ ||
	    (s->site->ours &&
		(right != RIGHT_PEER || !conf_is_replica(&s->site->conf)));
}

const struct access_rule *
login_rule(const struct session *s)
{
	const struct identity *l = &s->login;

	return l->rule < l->access.count ? &l->access.rules[l->rule] : NULL;
}

struct slice
right_of(const struct session *s, enum right right)
{
	const struct access_rule *rule = login_rule(s);

	if (rule == NULL || s->waiting || !is_possible(s, right))
		return slice_of("");
	return rule->rights[right];
}

bool
may_use_newnews(const struct session *s)
{
	return login_rule(s) == NULL || !login_rule(s)->no_newnews;
}

bool
may(const struct session *s, enum right right, struct slice group)
{
	return pattern_match(right_of(s, right), group);
}

static bool
gives(const struct access_rule *rule, enum right right, struct slice group)
{
	return rule != NULL && rule->rights[right].len > 0 &&
	    (group.len == 0 || pattern_match(rule->rights[right], group));
}

bool
login_helps(const struct session *s, enum right right, struct slice group)
{
	const struct identity *l = &s->login;

	return l->user.len == 0 && is_possible(s, right) &&
	    (access_login_helps(&l->access, l->rule, right, group) ||
		gives(l->wanting, right, group) ||
		(s->waiting && gives(login_rule(s), right, group)));
}

static bool
is_private(struct session *s)
{
	const struct caller c = client_of(s);

	return s->wire.tls != NULL || s->connection->local ||
	    who_includes(slice_of(s->site->conf.nntp_clear_logins), &c);
}

bool
login_may_begin(struct session *s)
{
	return is_private(s) ||
	    (s->login.wanting != NULL && s->login.wanting->in_clear);
}

int
refuse_in_doubt(struct session *s)
{
	s->end = "a host could not be looked up";
	return refuse(s, "400 Your rights cannot be checked; try again later");
}

int
deny(struct session *s, enum right right)
{
	if (login_helps(s, right, slice_of("")))
		return reply(s,
		    s->waiting ?
			"480 Too many connections; log in, or try again later" :
			"480 Log in first");
	if (s->login.in_doubt)
		return refuse_in_doubt(s);
	if (right == RIGHT_POST)
		return reply(s, "440 You may not post");
	return reply(s, "502 You may not %s",
	    right == RIGHT_PEER ? "feed this server" : "read");
}

/* A line's password is good only for the clients of that line. */
static bool
log_in(struct session *s, const struct passwords *p, struct slice name,
    struct slice password)
{
	struct identity *l = &s->login;

	if (!passwd_verify(p, name, password))
		return false;
	l->hash.len = 0;
	buf_add(&l->hash, passwd_find(p, name));
	buf_add(&l->user, name);
	login_find_rule(s);
	if (!access_is_password(&l->access, name) ||
	    (login_rule(s) != NULL && login_rule(s)->password.len > 0))
		return true;
	l->user.len = 0;
	login_find_rule(s);
	return false;
}

/*
 * Returns 1 if the password is right, 0 if not, or -1.  A peer that is used to
 * INN may give any name.
 */
static int
verify(struct session *s, struct slice password, struct error *err)
{
	struct identity *l = &s->login;
	struct passwords p;
	int result;

	(void)watch_changed(&l->passwd_file, &s->site->ctl, PASSWD_FILE);
	if ((result = passwd_load(&p, &s->site->ctl, err)) == 0)
		result = (is_private(s) &&
			     log_in(s, &p, buf_slice(&l->claimed), password)) ||
		    (l->wanting != NULL &&
			log_in(s, &p, l->wanting->password, password));
	passwd_free(&p);
	return result;
}

static int
admit_login(struct session *s)
{
	s->waiting = false;
	if ((s->end = limits_apply(s)) != NULL)
		return reply(s, "400 %s; try again later", s->end);
	return reply(s, "281 Logged in");
}

/* The try is counted first, so that guesses made side by side count too. */
static int
try_password(struct session *s, struct slice password, struct error *err)
{
	const struct quota tries = { .name = "logins",
		.address = s->connection->address,
		.most = s->site->conf.nntp_login_failures };
	int result;

	if (!quota_take(s->site, &tries)) {
		s->end = "too many failed logins";
		return reply(s, "400 Too many failed logins; try again later");
	}
	result = verify(s, password, err);
	s->login.claimed.len = 0;
	if (result != 0) {
		quota_give_back(s->site, &tries);
		return result == 1 ? admit_login(s) : -1;
	}
	if (++s->counts[NNTPLOG_BAD_LOGINS] >= MOST_FAILURES)
		s->end = "too many failed logins";
	return reply(s, "481 Wrong name or password");
}

int
do_authinfo(struct session *s, const struct request *r, struct error *err)
{
	const bool naming = slice_is_nocase(r->v[0], "USER");
	struct identity *l = &s->login;

	if (slice_is_nocase(r->v[0], "SASL"))
		return reply(s, "503 Only USER and PASS are supported");
	if (r->count < 2 || (!naming && !slice_is_nocase(r->v[0], "PASS")))
		return reply(s, "501 Usage: AUTHINFO USER name|PASS password");
	if (l->user.len > 0)
		return reply(s, "502 You are logged in already");
	if (s->wire.deflation != NULL)
		return reply(s, "502 Log in before compressing");
	if (!login_may_begin(s))
		return l->in_doubt ? refuse_in_doubt(s) :
				     reply(s, "483 A login needs TLS");
	if (naming) {
		l->claimed.len = 0;
		buf_add(&l->claimed, slice_trim(request_from(r, 1)));
		return reply(s, "381 Send the password");
	}
	if (l->claimed.len == 0)
		return reply(s, "482 Send AUTHINFO USER first");
	return try_password(s, slice_trim(request_from(r, 1)), err);
}
