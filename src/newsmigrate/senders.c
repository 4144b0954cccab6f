/*
 * senders.c - innfeed.conf, nntpsend.ctl, send-uucp.cf and passwd.nntp into
 * batchparms and nntp.logins.
 */
#include <stdlib.h>

#include "convert.h"
#include "news/base/table.h"

#define BATCH_SIZE "500000"

/* The keys of innfeed.conf that are converted, or that only tune it. */
#define INNFEED_KEYS                                                            \
	"ip-name port-number username password article-timeout "                \
	"backlog-ckpt-period backlog-directory backlog-factor "                 \
	"backlog-feed-first backlog-newfile-period backlog-rotate-period "      \
	"close-period connection-stats debug-level debug-shrinking dns-expire " \
	"dns-retry dynamic-backlog-filter dynamic-backlog-high "                \
	"dynamic-backlog-low dynamic-method fast-exit gen-html "                \
	"host-queue-highwater initial-connections initial-reconnect-time "      \
	"initial-sleep input-file log-file log-time-format max-connections "    \
	"max-queue-size max-reconnect-time min-queue-connection news-spool "    \
	"no-check-filter no-check-high no-check-low pid-file response-timeout " \
	"stats-period stats-reset status-file stdio-fdmax streaming use-mmap"

struct senders {
	struct folder *folder;
	struct output *batchparms, *logins;
	struct table innfeed;	     /* of struct block, by site */
	struct table nntpsend, uucp; /* of struct line, by site */
	struct table done;	     /* sites that have their line */
};

/* An IPv6 address needs brackets before a port. */
static void
add_server(struct buf *b, struct slice host, struct slice port)
{
	buf_printf(b, slice_has(host, ':') ? "[%.*s]" : "%.*s",
	    SLICE_ARGS(host));
	if (port.len > 0 && !slice_is(port, "119"))
		buf_printf(b, ":%.*s", SLICE_ARGS(port));
}

/* INN has no TLS for feeds, so the far end may have none: hence "clear". */
static void
add_login(struct senders *s, const struct line *from, struct slice server,
    struct slice user, struct slice password)
{
	if (user.len == 0 || password.len == 0 || slice_has(user, ' ') ||
	    slice_has(user, '\t'))
		output_note(s->logins, from,
		    "left out: a login needs a user of one word, and a password; see nntp.logins(5)");
	else
		(void)output_line(s->logins, from,
		    "%.*s\t%.*s\t\"%.*s\"\tclear", SLICE_ARGS(server),
		    SLICE_ARGS(user), SLICE_ARGS(password));
}

static void
add_nntp(struct senders *s, const struct line *from, struct slice site,
    struct slice server)
{
	(void)output_line(s->batchparms, from,
	    "%.*s\t" BATCH_SIZE "\t-\tbatcher\tnocomp\tvianntp nntp://%.*s",
	    SLICE_ARGS(site), SLICE_ARGS(server));
}

static void
send_as_innfeed(struct senders *s, const struct block *peer)
{
	const struct slice site = peer->line.text;
	const struct slice user = block_text(peer, "username", "");
	struct buf server = { 0 };

	add_server(&server, block_text(peer, "ip-name", site.p),
	    block_text(peer, "port-number", ""));
	add_nntp(s, &peer->line, site, buf_slice(&server));
	if (user.len > 0)
		add_login(s, &peer->line, buf_slice(&server), user,
		    block_text(peer, "password", ""));
	buf_free(&server);
}

/* "site:host:size:flags", where the flags are innxmit's. */
static void
send_as_nntpsend(struct senders *s, const struct line *line)
{
	struct slice field[4], word, port = { 0 };
	struct buf server = { 0 };

	(void)line_fields(line->text, field, 4);
	while ((word = slice_word(&field[3])).len > 0)
		if (slice_starts(word, "-P"))
			port = word.len > 2 ? slice_from(word, 2) :
					      slice_word(&field[3]);
	add_server(&server, field[1], port);
	add_nntp(s, line, field[0], buf_slice(&server));
	if (field[2].len > 0)
		output_note(s->batchparms, line,
		    "a long queue is never cut short here; spare-days in news.conf bounds it");
	buf_free(&server);
}

/* "site[:host[:funnel]] [compressor [size [hours]]]" */
static void
send_as_uucp(struct senders *s, const struct line *line)
{
	struct slice rest = line->text, name[3], packer, size;

	(void)line_fields(slice_word(&rest), name, 3);
	packer = slice_word(&rest);
	packer = slice_cut(&packer, '_');
	size = slice_word(&rest);
	if (name[1].len > 0 && !slice_equal(name[0], name[1])) {
		output_note(s->batchparms, line,
		    "left out: the UUCP host has another name; in batchparms, send by `uux - -r HOST!rnews'");
		return;
	}
	if (slice_is(packer, "none"))
		packer = slice_of("nocomp");
	else if (slice_is(packer, "compress"))
		packer = slice_of("compcun");
	else if (packer.len == 0)
		packer = slice_of("gzip");
	(void)output_line(s->batchparms, line,
	    "%.*s\t%.*s\t-\tbatcher\t%.*s\tviauux", SLICE_ARGS(name[0]),
	    SLICE_ARGS(size.len > 0 ? size : slice_of(BATCH_SIZE)),
	    SLICE_ARGS(packer));
	if (slice_word(&rest).len > 0)
		output_note(s->batchparms, line,
		    "batcher keeps no hours; run it for this site from cron at those times");
}

bool
senders_add(struct senders *s, struct slice site, bool by_innfeed)
{
	const struct block *peer = table_get(&s->innfeed, site);
	const struct line *line;

	if (table_add(&s->done, site, s) != NULL)
		return true;
	if (by_innfeed && peer != NULL)
		send_as_innfeed(s, peer);
	else if (!by_innfeed && (line = table_get(&s->nntpsend, site)) != NULL)
		send_as_nntpsend(s, line);
	else if (!by_innfeed && (line = table_get(&s->uucp, site)) != NULL)
		send_as_uucp(s, line);
	else
		return false;
	return true;
}

/* File each line under the site that starts it. */
static int
read_sites(struct folder *f, const char *name, struct table *sites,
    struct error *err)
{
	struct line rest, line;

	if (folder_read(f, name, &rest, err) == -1)
		return -1;
	while (line_next(&rest, &line)) {
		struct line *kept = arena_alloc(&f->arena, sizeof line);
		struct slice site;

		line.text = slice_cut(&line.text, '#');
		*kept = line;
		site = slice_word(&line.text);
		(void)table_add(sites, slice_cut(&site, ':'), kept);
	}
	return 0;
}

static int
read_innfeed(struct senders *s, struct error *err)
{
	const struct block *b;

	if (blocks_read(s->folder, "innfeed.conf", &b, err) == -1)
		return -1;
	for (struct block *peer = b->next; peer != NULL; peer = peer->next)
		if (slice_is_nocase(peer->type, "peer"))
			(void)table_add(&s->innfeed, peer->line.text, peer);
	for (; b != NULL; b = b->next)
		for (const struct value *v = b->last; v != NULL; v = v->earlier)
			if (!slice_is_one_of(v->key, INNFEED_KEYS))
				output_note_key(s->batchparms, v,
				    "batchparms(5) and nntpsend(8) have what can be set");
	return 0;
}

struct senders *
senders_open(const struct inn *inn, struct output *batchparms,
    struct output *logins, struct error *err)
{
	struct senders *s = mem_alloc(1, sizeof *s);

	*s = (struct senders){ .folder = inn->folder,
		.batchparms = batchparms,
		.logins = logins };
	if (read_innfeed(s, err) == 0 &&
	    read_sites(s->folder, "nntpsend.ctl", &s->nntpsend, err) == 0 &&
	    read_sites(s->folder, "send-uucp.cf", &s->uucp, err) == 0)
		return s;
	senders_free(s);
	return NULL;
}

int
senders_finish(struct senders *s, struct error *err)
{
	struct line rest, line;
	struct slice field[4];

	/* With no file at all, every queue would be sent by UUCP. */
	if (s->done.count > 0 && s->batchparms->text.len == 0)
		output_comment(s->batchparms,
		    slice_of("No site has a line yet."));
	if (folder_read(s->folder, "passwd.nntp", &rest, err) == -1)
		return -1;
	while (line_next(&rest, &line)) {
		(void)line_fields(line.text, field, 4);
		if (field[3].len == 0 || slice_is_nocase(field[3], "authinfo"))
			add_login(s, &line, field[0], field[1], field[2]);
		else
			output_note(s->logins, &line,
			    "left out: the style is not authinfo; see nntp.logins(5)");
	}
	return 0;
}

void
senders_free(struct senders *s)
{
	if (s == NULL)
		return;
	table_free(&s->innfeed);
	table_free(&s->nntpsend);
	table_free(&s->uucp);
	table_free(&s->done);
	free(s);
}
