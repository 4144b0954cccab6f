/*
 * conf.c - inn.conf into news.conf and its like, and moderators into mailpaths.
 */
#include "convert.h"

/* Settings that need only another name. */
static const struct {
	const char *inn, *ours;
} renamed[] = {
	{ "artcutoff", "control-days" },
	{ "tlscertfile", "tls-certificate" },
	{ "tlskeyfile", "tls-key" },
};

/* Settings that we lack, and that matter unless they have the usual value. */
static const struct {
	const char *key, *usual, *advice;
} lacking[] = {
	{ "pathalias", "",
	    "only the name in whoami goes into Path; tell the peers that know this one" },
	{ "pathcluster", "",
	    "only the name in whoami goes into Path; tell the peers that know this one" },
	{ "xrefslave", "false",
	    "articles are numbered here, whatever their Xref says; only `rnews -i -k' keeps numbers" },
	{ "verifygroups", "false",
	    "an article is filed in those of its groups that exist; a filter can refuse it" },
	{ "ignorenewsgroups", "false",
	    "a control message is fed by its Newsgroups header, like any article" },
	{ "nnrpdposthost", "",
	    "posts are filed here; to pass them on, give that host a feed with the flag L in sys" },
	{ "bindaddress", "", "give the address to `nntpd -l'" },
	{ "bindaddress6", "", "give the address to `nntpd -l'" },
	{ "port", "119", "give the port to `nntpd -l'" },
	{ "allownewnews", "true", "whoever may read may also use NEWNEWS" },
	{ "noreader", "false", "one nntpd serves both peers and readers" },
	{ "localmaxartsize", "1000000", "max-article bounds posts too" },
	{ "mergetogroups", "false", "make each to.* group that you need" },
};

/* Files that we have no use for, and that matter if they say anything. */
static const struct {
	const char *name, *advice;
} unread[] = {
	{ "distrib.pats",
	    "posts are given no Distribution; keep those groups from the feeds in sys" },
	{ "inn-secrets.conf",
	    "what was posted through INN cannot be cancelled with this site's secret" },
	{ "filter/filter_innd.pl",
	    "set filter in news.conf if it refused anything" },
	{ "filter/filter_innd.py",
	    "set filter in news.conf if it refused anything" },
	{ "filter/filter_nnrpd.pl",
	    "set filter in news.conf if it refused anything" },
};

static void
note_unread_files(struct folder *f, struct output *o)
{
	for (size_t i = 0; i < COUNT_OF(unread); i++) {
		struct error ignored; /* one that we cannot read is noted too */
		struct line rest, line;

		if (folder_read(f, unread[i].name, &rest, &ignored) == -1)
			line = rest;
		else if (!line_next(&rest, &line))
			continue;
		/* It may be a secret. */
		line.text.len = 0;
		output_note(o, &line, "this file is not carried over: %s",
		    unread[i].advice);
	}
}

static void
note_value(struct output *o, const struct value *v, const char *advice)
{
	output_note(o, &v->line, "%.*s is not carried over: %s",
	    SLICE_ARGS(v->key), advice);
}

static void
convert_cancels(const struct block *b, struct output *o)
{
	const struct value *v = block_find(b, "docancels");
	const char *ours = "none";

	if (v == NULL)
		return;
	if (slice_is(v->line.text, "all"))
		ours = "all";
	else if (slice_is(v->line.text, "require-auth") ||
	    slice_is(v->line.text, "auth"))
		ours = "key";
	if (slice_is(v->line.text, "auth"))
		output_note(o, &v->line,
		    "an article with no Cancel-Lock can no longer be cancelled; `cancels all' in news.conf obeys every cancel");
	else if (strcmp(ours, "none") == 0 && !slice_is(v->line.text, ours))
		note_value(o, v, "set cancels in news.conf");
	(void)output_line(o, &v->line, "cancels\t%s", ours);
}

/* We add the address to the command ourselves. */
static void
convert_mailer(const struct block *b, struct output *o)
{
	const struct value *v = block_find(b, "mta");
	struct slice command;

	if (v == NULL)
		return;
	command = slice_head(v->line.text, slice_find(v->line.text, '%'));
	if (slice_is(slice_from(v->line.text, command.len), "%s"))
		(void)output_line(o, &v->line, "sendmail\t%.*s",
		    SLICE_ARGS(slice_trim(command)));
	else
		note_value(o, v,
		    "it does not end in %s; set sendmail in news.conf");
}

static void
convert_size(const struct block *b, struct output *o)
{
	const struct value *v = block_find(b, "maxartsize");

	if (v != NULL && slice_is(v->line.text, "0"))
		note_value(o, v,
		    "there is always a limit; see max-article in news.conf(5)");
	else if (v != NULL)
		(void)output_line(o, &v->line, "max-article\t%.*s",
		    SLICE_ARGS(v->line.text));
}

static void
copy_value(const struct value *v, struct output *o)
{
	if (v != NULL && v->line.text.len > 0)
		(void)output_line(o, &v->line, "%.*s",
		    SLICE_ARGS(v->line.text));
}

void
convert_conf(const struct inn *inn, struct output *conf,
    struct output *organization, struct output *mailname)
{
	const struct block *b = inn->conf;
	const struct value *v;

	for (size_t i = 0; i < COUNT_OF(renamed); i++)
		if ((v = block_find(b, renamed[i].inn)) != NULL)
			(void)output_line(conf, &v->line, "%s\t%.*s",
			    renamed[i].ours, SLICE_ARGS(v->line.text));
	convert_size(b, conf);
	convert_cancels(b, conf);
	convert_mailer(b, conf);
	for (size_t i = 0; i < COUNT_OF(lacking); i++)
		if ((v = block_find(b, lacking[i].key)) != NULL &&
		    !slice_is_nocase(v->line.text, lacking[i].usual))
			note_value(conf, v, lacking[i].advice);
	if ((v = block_find(b, "wanttrash")) != NULL &&
	    !block_truth(b, "wanttrash", false, false))
		note_value(conf, v,
		    "to refuse articles that are in no group of ours, run `newsgroup set junk x'");
	if ((v = block_find(b, "pathhost")) != NULL &&
	    !slice_equal_nocase(v->line.text, inn->whoami))
		note_value(conf, v,
		    "this site has another name; write INN's in whoami, or peers will send our own articles back");
	note_unread_files(inn->folder, conf);
	copy_value(block_find(b, "organization"), organization);
	copy_value(block_find(b, "fromhost"), mailname);
}

/* In both files the first match decides. */
int
convert_moderators(const struct inn *inn, struct output *mailpaths,
    struct error *err)
{
	const struct value *last = block_find(inn->conf, "moderatormailer");
	struct buf patterns = { 0 };
	struct line rest, line;
	struct slice field[2];

	if (folder_read(inn->folder, "moderators", &rest, err) == -1)
		return -1;
	while (line_next(&rest, &line)) {
		(void)line_fields(line.text, field, 2);
		patterns.len = 0;
		add_patterns(&patterns, field[0]);
		(void)output_line(mailpaths, &line, "%s\t%.*s",
		    buf_string(&patterns), SLICE_ARGS(field[1]));
	}
	if (last != NULL)
		(void)output_line(mailpaths, &last->line, "all\t%s%.*s",
		    slice_has(last->line.text, '%') ? "" : "%s@",
		    SLICE_ARGS(last->line.text));
	buf_free(&patterns);
	return 0;
}
