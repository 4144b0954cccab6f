/* nntplog.c - a line for each connection to nntpd. */
#include "news/nntp/nntplog.h"

#include "news/site/log.h"

const char *const nntplog_names[NNTPLOG_COUNTS] = {
	[NNTPLOG_SECONDS] = "seconds",
	[NNTPLOG_TLS] = "tls",
	[NNTPLOG_BYTES_IN] = "bytes-in",
	[NNTPLOG_BYTES_OUT] = "bytes-out",
	[NNTPLOG_BAD_LOGINS] = "bad-logins",
	[NNTPLOG_GROUPS] = "groups",
	[NNTPLOG_ARTICLES] = "articles",
	[NNTPLOG_OVERVIEWS] = "overviews",
	[NNTPLOG_POSTS] = "posts",
	[NNTPLOG_POSTS_REFUSED] = "posts-refused",
	[NNTPLOG_ACCEPTED] = "accepted",
	[NNTPLOG_REFUSED] = "refused",
	[NNTPLOG_REJECTED] = "rejected",
};

static struct slice
or_dash(struct slice word)
{
	return word.len > 0 ? word : slice_of("-");
}

int
nntplog_write(const struct site *site, const struct nntplog_entry *e,
    struct error *err)
{
	char address[ADDRESS_TEXT_SIZE];
	struct buf b = { 0 };
	int result;

	address_format(e->address, address);
	buf_printf(&b, "%s %.*s %.*s", address, SLICE_ARGS(or_dash(e->user)),
	    SLICE_ARGS(or_dash(e->peer)));
	for (size_t i = 0; i < NNTPLOG_COUNTS; i++)
		if (e->counts[i] > 0) {
			buf_printf(&b, " %s=", nntplog_names[i]);
			buf_add_number(&b, e->counts[i]);
		}
	buf_printf(&b, " : %.*s", SLICE_ARGS(e->end));
	result = log_line(site, LOG_NNTP, buf_slice(&b), err);
	buf_free(&b);
	return result;
}

static struct slice
take_name(struct slice *rest)
{
	const struct slice word = slice_word(rest);

	return slice_is(word, "-") ? slice_of("") : word;
}

bool
nntplog_parse(struct slice text, struct nntplog_entry *e)
{
	struct slice word;

	*e = (struct nntplog_entry){ 0 };
	if (!address_parse(slice_word(&text), &e->address))
		return false;
	e->user = take_name(&text);
	e->peer = take_name(&text);
	while (!slice_is(word = slice_word(&text), ":")) {
		const struct slice name = slice_cut(&word, '=');
		uint64_t count;

		if (!slice_number(word, INT64_MAX, &count))
			return false;
		for (size_t i = 0; i < NNTPLOG_COUNTS; i++)
			if (slice_is(name, nntplog_names[i]))
				e->counts[i] = count;
	}
	e->end = slice_trim(text);
	return true;
}
