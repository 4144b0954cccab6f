/* innsecret.c - the keys to INN's Cancel-Locks. */
#include "news/post/innsecret.h"

#include "news/format/canlock.h"
#include "news/site/statefile.h"

static const struct state_format format = { INNSECRET_NAME, INNSECRET_VERSION,
	STATE_EDITED, NULL };

struct reading {
	struct slice login;
	struct buf identity; /* under which INN knew the login */
	struct buf secrets;  /* of the kind that we want, one to a line */
};

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct reading *r = context;
	const struct slice kind = slice_word(&line);

	(void)number;
	if (!slice_is_one_of(kind, "admin user login") || line.len == 0)
		return settings_refuse(err,
		    "write admin SECRET, user SECRET or login NAME IDENTITY");
	if (slice_is_nocase(kind, r->login.len > 0 ? "user" : "admin"))
		buf_printf(&r->secrets, "%.*s\n", SLICE_ARGS(slice_trim(line)));
	else if (slice_is_nocase(kind, "login") && r->identity.len == 0 &&
	    slice_equal(slice_word(&line), r->login))
		buf_add(&r->identity, slice_word(&line));
	return 0;
}

int
innsecret_add_keys(struct buf *keys, const struct site *site,
    struct slice login, struct slice id, struct error *err)
{
	struct reading r = { .login = login };
	const int result = state_each_line(&format, &site->ctl, INNSECRET_FILE,
	    read_line, &r, err);
	struct slice rest = buf_slice(&r.secrets), secret;

	while ((login.len == 0 || r.identity.len > 0) &&
	    slice_item(&rest, '\n', &secret)) {
		buf_add_char(keys, ' ');
		(void)canlock_make_key(keys, secret, buf_slice(&r.identity),
		    id);
	}
	buf_free(&r.identity);
	buf_free(&r.secrets);
	return result == -1 ? -1 : 0;
}
