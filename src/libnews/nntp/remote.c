/* remote.c - URLs, and nntp.logins: "server user password [clear]". */
#include "news/nntp/remote.h"

#include <stdio.h>

#include "news/format/settings.h"
#include "news/nntp/syntax.h"
#include "news/site/settingsfile.h"

#define NNTP_PORT 119
#define CREDENTIAL_MAX (NNTP_LINE_MAX - (sizeof "AUTHINFO PASS " - 1))

/* Take a prefix off *text, whatever its case. */
static bool
take_prefix(struct slice *text, const char *prefix)
{
	if (!slice_is_nocase(slice_head(*text, strlen(prefix)), prefix))
		return false;
	*text = slice_from(*text, strlen(prefix));
	return true;
}

/* A URL, or "host[:port]", for which the port is left 0 if none is named. */
static bool
read_server(struct remote *r, struct slice text)
{
	struct slice host;

	r->tls = take_prefix(&text, "nntps://");
	r->port = r->tls		  ? NNTPS_PORT :
	    take_prefix(&text, "nntp://") ? NNTP_PORT :
					    0;
	if (slice_ends(text, "/"))
		text.len--;
	if (!nntp_endpoint(text, &host, &r->port) ||
	    host.len > REMOTE_HOST_MAX || !slice_made_of(host, ".-_:%") ||
	    host.p[0] == '.')
		return false;
	for (size_t i = 0; i < host.len; i++)
		r->host[i] = to_lower(host.p[i]);
	r->host[host.len] = '\0';
	(void)snprintf(r->name, sizeof r->name,
	    slice_has(host, ':') ? "[%s]:%u" : "%s:%u", r->host,
	    (unsigned)r->port);
	return true;
}

int
remote_parse(struct remote *r, struct slice url, struct error *err)
{
	if (slice_has(url, '@'))
		return settings_refuse(err,
		    "a login does not go in a URL; put it in " LOGINS_FILE);
	if (slice_count(url, '/') < 2 || !read_server(r, url) || r->port == 0)
		return settings_refuse(err,
		    "bad URL `%.*s'; write nntp://host[:port] or nntps://host[:port]",
		    SLICE_ARGS(url));
	return 0;
}

/* Take a word, or all from a quote to the last quote of the line. */
static struct slice
take_password(struct slice *rest)
{
	const struct slice text = slice_trim(*rest);
	size_t end = text.len;

	while (end > 1 && text.p[end - 1] != '"')
		end--;
	if (!slice_starts(text, "\"") || end == 1)
		return slice_word(rest);
	*rest = slice_from(text, end);
	return slice_from(slice_head(text, end - 1), 1);
}

struct search {
	const struct remote *wanted;
	struct login *login;
};

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	const struct search *s = context;
	const struct slice server = slice_word(&line), user = slice_word(&line);
	const struct slice password = take_password(&line);
	const struct slice option = slice_trim(settings_uncomment(line));
	struct remote r;

	(void)number;
	if (!read_server(&r, server) || password.len == 0 ||
	    (option.len > 0 && !slice_is_nocase(option, "clear")))
		return settings_refuse(err,
		    "write host[:port], user and password, with the password in \"quotes\" if it has blanks; only `clear' may follow");
	if (user.len > CREDENTIAL_MAX || password.len > CREDENTIAL_MAX)
		return settings_refuse(err,
		    "NNTP allows a user or a password %zu bytes",
		    CREDENTIAL_MAX);
	if (s->wanted == NULL || s->login->user != NULL ||
	    strcmp(r.host, s->wanted->host) != 0 ||
	    (r.port != 0 && r.port != s->wanted->port))
		return 0;
	s->login->user = arena_copy(&s->login->strings, user).p;
	s->login->password = arena_copy(&s->login->strings, password).p;
	s->login->clear = option.len > 0;
	return 0;
}

int
login_parse(struct login *login, const char *name, struct slice text,
    const struct remote *r, struct error *err)
{
	struct search s = { r, login };

	*login = (struct login){ 0 };
	return settings_parse(name, text, read_line, &s, err);
}

int
login_load(struct login *login, const struct site *site, const struct remote *r,
    struct error *err)
{
	struct settings_file f;
	struct stat st;
	int result = settings_file_load(&f, &site->ctl, LOGINS_FILE, err);

	*login = (struct login){ 0 };
	if (result == 0)
		result = dir_stat(&site->ctl, LOGINS_FILE, &st, err);
	if (result == 0 && (st.st_mode & (S_IRWXG | S_IRWXO)) != 0)
		result = settings_refuse(err,
		    "%s holds passwords and is open to others; chmod 600 it",
		    f.path);
	if (result == 0)
		result = login_parse(login, f.path, buf_slice(&f.text), r, err);
	settings_file_free(&f);
	return result == -1 ? -1 : 0;
}

void
login_free(struct login *login)
{
	arena_free(&login->strings);
	*login = (struct login){ 0 };
}
