/*
 * conf.c - inn.conf into news.conf and its like, and moderators into mailpaths.
 */
#include "convert.h"

/* Settings that are converted below, or by the converter of another file. */
#define CONVERTED_KEYS                                                         \
	"allownewnews artcutoff clienttimeout complaints docancels fromhost "  \
	"groupbaseexpiry localmaxartsize maxartsize moderatormailer mta "      \
	"organization pathalias pathdb pathetc pathfilter pathhost pgpverify " \
	"tlscafile tlscertfile tlskeyfile wanttrash"

/* Tuning, storage, paths and logs, which change nothing for a client or peer.
 */
static const char harmless[] =
    "addinjectiondate addinjectionpostingaccount addinjectionpostinghost "
    "addnntppostingdate addnntppostinghost articlemmap backoffauth backoffk "
    "backoffpostfast backoffpostslow backofftrigger badiocount blockbackoff "
    "chaninacttime chanretrytime cnfscheckfudgesize datamovethreshold "
    "docnfsstat doinnwatch extraoverviewhidden hiscachesize hismethod "
    "htmlstatus icdsynccount immediatecancel incominglogfrequency "
    "initialtimeout innwatchbatchspace innwatchhiload innwatchlibspace "
    "innwatchloload innwatchpauseload innwatchsleeptime innwatchspoolnodes "
    "innwatchspoolspace keepmmappedthreshold keyartlimit keylimit "
    "keymaxwords logartsize logcancelcomm logcycles logipaddr logsitename "
    "logstatus logtrash mailcmd maxcmdreadsize maxconnections maxforks "
    "maxlisten msgidcachesize nfsreader nfsreaderdelay nfswriter nicekids "
    "nicenewnews nicennrpd nnrpdcheckart nnrpdloadlimit nnrpdoverstats "
    "nnrpdpostport nntplinklog overcachesize ovmethod patharchive "
    "patharticles pathbin pathcontrol pathhttp pathincoming pathlog "
    "pathnews pathoutgoing pathoverview pathrun pathspool pathtmp "
    "pauseretrytime peertimeout readerswhenstopped remembertrash "
    "rlimitnofile runasgroup runasuser spoolfirst stathist status "
    "storeonxref timer tlscapath tlscompression tlspreferserverciphers "
    "tradindexedmmap useoverchan wipcheck wipexpire wireformat ";

/* Settings that need only another name.  INN's default may differ from ours. */
static const struct {
	const char *inn, *ours, *usual;
} renamed[] = {
	{ "artcutoff", "control-days", "10" },
	{ "clienttimeout", "nntp-timeout", "" },
	{ "complaints", "complaints", "" },
	{ "pathalias", "path-alias", "" },
};

#define USUAL_SIZE "1000000"
#define BY_FILTER "a filter can refuse such articles; see news.conf(5)"
#define BY_OPENSSL "TLS 1.2 and later are offered, as OpenSSL is set up"

/* Settings that we lack, and that matter unless they have the usual value. */
static const struct {
	const char *key, *usual, *advice;
} lacking[] = {
	{ "pathcluster", "",
	    "whoami comes first in Path; write this name there, and pathhost's as path-alias in news.conf" },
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
	{ "noreader", "false", "one nntpd serves both peers and readers" },
	{ "mergetogroups", "false", "make each to.* group that you need" },
	{ "backoffdb", "", "nntp-posts in news.conf limits posts by the hour" },
	{ "checkincludedtext", "false", BY_FILTER },
	{ "linecountfuzz", "0", BY_FILTER },
	{ "syntaxchecks", "[ no-laxmid ", "see rnews(8) for what is refused" },
	{ "dontrejectfiltered", "false", "what a filter refuses is not filed" },
	{ "domain", "", "posts are named after whoami and mailname" },
	{ "server", "", "inews posts to this site" },
	{ "sourceaddress", "", "the system chooses the address to call from" },
	{ "sourceaddress6", "", "the system chooses the address to call from" },
	{ "innflags", "", "news.conf(5) has what can be set" },
	{ "nnrpdflags", "", "nntpd(8) has its own options" },
	{ "enableoverview", "true", "nntp.access alone says who may read" },
	{ "ovgrouppat", "", "nntp.access alone says which groups are read" },
	{ "extraoverviewadvertised", "[ ", "HDR gives any other header" },
	{ "keywords", "false", "no Keywords are made up" },
	{ "nnrpdauthsender", "false", "no article shows its poster's login" },
	{ "readertrack", "false", "newslog(5) says what is logged" },
	{ "strippostcc", "false", "inews(1) says what is done to a post" },
	{ "tlsciphers", "", BY_OPENSSL },
	{ "tlsciphers13", "", BY_OPENSSL },
	{ "tlseccurve", "", BY_OPENSSL },
	{ "tlsprotocols", "[ TLSv1.2 TLSv1.3 ", BY_OPENSSL },
};

/* Every key is converted, harmless or named. */
static void
note_key(const struct value *v, struct output *o)
{
	for (size_t i = 0; i < COUNT_OF(lacking); i++)
		if (slice_is_nocase(v->key, lacking[i].key)) {
			if (!slice_is_nocase(v->line.text, lacking[i].usual))
				output_note_key(o, v, lacking[i].advice);
			return;
		}
	if (!slice_is_one_of(v->key, CONVERTED_KEYS) &&
	    !slice_is_one_of(v->key, harmless))
		output_note_key(o, v,
		    "it is unknown; news.conf(5) has what can be set");
}

/* A key's value, or INN's default for it.  Empty with no inn.conf. */
static struct value
value_of(const struct inn *inn, const char *key, const char *usual)
{
	const struct value *v = block_find(inn->conf, key);
	struct value otherwise = { inn->conf->line, slice_of(key), NULL };

	otherwise.line.text = slice_of(inn->has_conf ? usual : "");
	return v != NULL ? *v : otherwise;
}

static bool
has_flag(struct slice flags, const char *flag)
{
	struct slice word;

	while ((word = slice_word(&flags)).len > 0 && !slice_is(word, flag))
		continue;
	return word.len > 0;
}

static void
convert_cancels(const struct block *b, struct output *o)
{
	const struct value *v = block_find(b, "docancels");
	const char *ours = "none";

	/* Before INN 2.7, this was how cancels were turned off. */
	if (v == NULL && has_flag(block_text(b, "innflags", ""), "-C"))
		(void)output_line(o, &b->line, "cancels\tnone");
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
		output_note_key(o, v, "set cancels in news.conf");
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
		output_note_key(o, v,
		    "it does not end in %s; set sendmail in news.conf");
}

static void
convert_sizes(const struct inn *inn, struct output *o)
{
	const struct value any = value_of(inn, "maxartsize", USUAL_SIZE);
	const struct value post = value_of(inn, "localmaxartsize", USUAL_SIZE);

	if (slice_is(any.line.text, "0"))
		output_note_key(o, &any,
		    "there is always a limit; see max-article in news.conf(5)");
	else if (any.line.text.len > 0)
		(void)output_line(o, &any.line, "max-article\t%.*s",
		    SLICE_ARGS(any.line.text));
	if (!slice_equal(post.line.text, any.line.text) &&
	    !slice_is(post.line.text, "0"))
		(void)output_line(o, &post.line, "max-post\t%.*s",
		    SLICE_ARGS(post.line.text));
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
	const struct value trash = value_of(inn, "wanttrash", "false");
	const struct value *v;

	for (size_t i = 0; i < COUNT_OF(renamed); i++) {
		const struct line line =
		    value_of(inn, renamed[i].inn, renamed[i].usual).line;

		if (line.text.len > 0)
			(void)output_line(conf, &line, "%s\t%.*s",
			    renamed[i].ours, SLICE_ARGS(line.text));
	}
	convert_sizes(inn, conf);
	convert_cancels(b, conf);
	convert_mailer(b, conf);
	for (v = b->last; v != NULL; v = v->earlier)
		note_key(v, conf);
	if (b->next != NULL)
		output_note(conf, &b->next->line,
		    "left out: inn.conf has no blocks");
	if (inn->has_conf && !block_truth(b, "wanttrash", false, false))
		output_note_key(conf, &trash,
		    "to refuse articles that are in no group of ours, run `newsgroup set junk x'");
	if ((v = block_find(b, "pathhost")) != NULL &&
	    !slice_equal_nocase(v->line.text, inn->whoami))
		output_note_key(conf, v,
		    "this site has another name; write INN's in whoami, or peers will send our own articles back");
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
