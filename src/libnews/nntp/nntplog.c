/* nntplog.c - a line for each connection to nntpd. */
#include "news/nntp/nntplog.h"

#include <errno.h>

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

static int
make_private(void *context, const char *entry, struct error *err)
{
	const struct dir *ctl = context;

	/* One that is another's, or has just been rotated, is out of our hands.
	 */
	if (slice_starts(slice_of(entry), LOG_NNTP) &&
	    fchmodat(ctl->fd, entry, 0600, 0) == -1 && errno != EPERM &&
	    errno != ENOENT)
		return dir_error(err, "set the mode of", ctl, entry);
	return 0;
}

/* If the log is new or open to others, its rotated copies may be open too. */
static int
keep_private(const struct site *site, struct error *err)
{
	struct dir ctl = site->ctl;
	struct stat st;

	if (dir_stat(&ctl, LOG_NNTP, &st, err) == -1)
		return -1;
	if (st.st_size > 0 && (st.st_mode & S_IRWXO) == 0)
		return 0;
	return dir_each(&ctl, ".", make_private, &ctl, err) == -1 ? -1 : 0;
}

int
nntplog_write(const struct site *site, const struct nntplog_entry *e,
    struct error *err)
{
	char address[ADDRESS_TEXT_SIZE];
	struct buf b = { 0 };
	mode_t mask;
	int result;

	if (keep_private(site, err) == -1)
		return -1;
	address_format(e->address, address);
	buf_printf(&b, "%s %.*s %.*s", address, SLICE_ARGS(or_dash(e->user)),
	    SLICE_ARGS(or_dash(e->peer)));
	for (size_t i = 0; i < NNTPLOG_COUNTS; i++)
		if (e->counts[i] > 0) {
			buf_printf(&b, " %s=", nntplog_names[i]);
			buf_add_number(&b, e->counts[i]);
		}
	buf_printf(&b, " : %.*s", SLICE_ARGS(e->end));
	mask = umask(077);
	result = log_line(site, LOG_NNTP, buf_slice(&b), err);
	(void)umask(mask);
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
