/* secrets.c - inn-secrets.conf into secret.inn. */
#include "convert.h"
#include "news/post/innsecret.h"

#define SECRETS_FILE "inn-secrets.conf"
/* Each makes an item of Cancel-Key, and sites read only so many. */
#define MOST_SECRETS 6

/* Take the next string of a list; false at its end, or if it is unclear. */
static bool
next_secret(struct slice *rest, struct slice *secret)
{
	struct slice after = slice_trim(*rest);

	*secret = slice_take(&after, "\"") ? slice_cut(&after, '"') :
					     slice_word(&after);
	if (secret->len == 0 || slice_trim(*secret).len < secret->len ||
	    slice_has(*secret, '\n') || slice_has(*secret, '\\') ||
	    secret->p[0] == '#' || (after.len > 0 && !is_blank(after.p[0])))
		return false;
	*rest = after;
	return true;
}

/* Returns how many it has written. */
static size_t
convert_list(const struct value *v, const char *kind, struct output *o,
    struct output *conf)
{
	struct slice rest, secret;
	size_t count = 0;

	if (v == NULL)
		return 0;
	rest = slice_trim(v->line.text);
	if (slice_take(&rest, "[") && slice_ends(rest, "]"))
		rest.len--;
	for (; count < MOST_SECRETS && next_secret(&rest, &secret); count++) {
		if (o->text.len == 0)
			buf_printf(&o->text, INNSECRET_NAME " %d\n",
			    INNSECRET_VERSION);
		buf_printf(&o->text, "%s %.*s\n", kind, SLICE_ARGS(secret));
	}
	if (slice_trim(rest).len > 0)
		output_note_key(conf, v,
		    "not all of it could be read; newsmigrate(8) says how to write " INNSECRET_FILE);
	return count;
}

bool
convert_secrets(const struct inn *inn, struct output *secrets,
    struct output *conf)
{
	struct error unshown; /* it may quote a secret */
	const struct block *b;
	size_t users = 0;

	if (blocks_read(inn->folder, SECRETS_FILE, &b, &unshown) == -1) {
		output_note(conf, &b->line,
		    "this file is not carried over: it cannot be read; newsmigrate(8) says how to write " INNSECRET_FILE);
		return false;
	}
	for (; b != NULL; b = b->next) {
		if (!slice_is(b->type, "cancels"))
			continue;
		(void)convert_list(block_find(b, "canlockadmin"), "admin",
		    secrets, conf);
		users += convert_list(block_find(b, "canlockuser"), "user",
		    secrets, conf);
	}
	return users > 0;
}
