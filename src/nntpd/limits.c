/* limits.c - a connection's class, and the limits of its line. */
#include <limits.h>
#include <time.h>
#include <unistd.h>

#include "news/base/table.h"
#include "news/cli/program.h"
#include "session.h"

/* For a command, from a client that waits. */
#define WAITING_SECONDS 30

unsigned
limit_of(const struct session *s, enum limit limit, unsigned otherwise)
{
	const struct access_rule *rule = login_rule(s);

	return rule != NULL && rule->has_limit[limit] ? rule->limits[limit] :
							otherwise;
}

static enum client_class
class_of(const struct session *s)
{
	if (s->waiting)
		return CLASS_WAITING;
	if (right_of(s, RIGHT_PEER).len > 0)
		return CLASS_PEER;
	return s->login.user.len > 0 ? CLASS_LOGIN : CLASS_READER;
}

/* Clients on pipes all look like one address, and are not. */
static struct roster_limits
limits_of(const struct session *s)
{
	const struct conf *conf = &s->site->conf;
	const unsigned each =
	    s->connection->local ? UINT_MAX : conf->nntp_address_connections;

	if (s->waiting)
		return (struct roster_limits){ MOST_WAITING, UINT_MAX,
			MOST_WAITING / 8 };
	return (struct roster_limits){ conf->nntp_connections,
		limit_of(s, LIMIT_CONNECTIONS, UINT_MAX),
		limit_of(s, LIMIT_ADDRESS_CONNECTIONS, each) };
}

/*
 * By what it says, since its number changes with the lines above it.  All the
 * lines of one peer count as one.
 */
static uint64_t
name_line(const struct access_rule *rule)
{
	const struct hash_key key = { 0 };

	if (rule == NULL)
		return 0;
	if (rule->rights[RIGHT_PEER].len > 0)
		return hash_slice(key, rule->rights[RIGHT_PEER]);
	return hash_slice(key, rule->who) + hash_slice(key, rule->password);
}

/* A full disk must not shut readers out, so on failure there is room. */
static int
enter(struct session *s)
{
	struct roster_entry e = { .since = s->since,
		.line = name_line(login_rule(s)),
		.pid = getpid(),
		.class = class_of(s),
		.by_listener = s->connection->by_listener,
		.address = s->connection->address };
	struct error err;
	int result = 0;

	(void)slice_put(e.user,
	    slice_head(buf_slice(&s->login.user), sizeof e.user - 1));
	(void)slice_put(e.peer,
	    slice_head(right_of(s, RIGHT_PEER), sizeof e.peer - 1));
	if (s->site->ours)
		result = roster_enter(&s->roster, &s->site->ctl, &e,
		    limits_of(s), &err);
	if (result == -1)
		(void)program_report(s->site, &err);
	return result;
}

const char *
limits_apply(struct session *s)
{
	const int result = enter(s);

	s->wire.timeout = s->waiting ?
	    WAITING_SECONDS :
	    limit_of(s, LIMIT_TIMEOUT, s->site->conf.nntp_timeout);
	if (result == ROSTER_ADDRESS_FULL)
		return "Too many connections from your address";
	return result == ROSTER_FULL ? "Too many connections" : NULL;
}

/* Until it has logged in, a member looks like any other reader. */
const char *
limits_admit(struct session *s)
{
	const char *why;
	struct error ignored;
	uint64_t size;

	s->since = time(NULL);
	if ((why = limits_apply(s)) == NULL || class_of(s) != CLASS_READER ||
	    dir_size(&s->site->ctl, PASSWD_FILE, &size, &ignored) == -1 ||
	    size == 0)
		return why;
	s->waiting = true;
	return limits_apply(s);
}
