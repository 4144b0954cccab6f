/* files.c - INN's files that need no converting, or that have no use here. */
#include "convert.h"

/* Storage, tuning and reports; and what is read in other ways. */
#define HARMLESS_FILES                                                     \
	"buffindexed.conf cycbuff.conf innreport.conf innreport.css "      \
	"innshellvars.local innshellvars.pl.local innshellvars.tcl.local " \
	"innwatch.ctl ovdb.conf overview.fmt ovsqlite.conf actsync.ign "   \
	"storage.conf localgroups motd.news filter pgp active.times"
#define BY_FILTER "set filter in news.conf if it refused anything"

/* Files that we have no use for, and that matter if they say anything. */
static const struct {
	const char *name, *advice;
} unused[] = {
	{ "actsync.cfg",
	    "if cron ran actsyncd, keep the groups in step with newscontrol or newsgroup" },
	{ "inn-radius.conf", "add those users with newspasswd" },
	{ "motd.innd", "peers are shown no message" },
	{ "news2mail.cf", "sys(5) says how to run a command for each article" },
	{ "nnrpd.track", "newslog(5) says what is logged" },
};

static const char *const filters[] = { "filter_innd.pl", "filter_innd.py",
	"filter_nnrpd.pl" };

static int
copy_lines(struct folder *f, const char *name, struct output *o,
    struct error *err)
{
	struct line rest, line;

	if (folder_read(f, name, &rest, err) == -1)
		return -1;
	/* Without a line of distrib.pats that INN obeyed, posts could get out.
	 */
	while (line_next(&rest, &line))
		if (!output_line(o, &line, "%.*s", SLICE_ARGS(line.text)) &&
		    slice_count(line.text, ':') >= 2)
			return line_refuse(err, &line,
			    "write weight:wildmat:distribution, with only letters, digits, +, - and _ in the last");
	return 0;
}

/* Before INN 2.6, it had another name. */
static void
copy_motd(struct folder *f, struct output *o, struct output *conf)
{
	struct error err;
	struct line all;
	int result = folder_read(f, "motd.nnrpd", &all, &err);

	if (result == FILE_ABSENT)
		result = folder_read(f, "motd.news", &all, &err);
	if (result == -1)
		output_note(conf, &all, "not carried over to motd: %s",
		    err.text);
	buf_add(&o->text, all.text);
	if (all.text.len > 0 && !slice_ends(all.text, "\n"))
		buf_add_char(&o->text, '\n');
}

int
copy_files(const struct inn *inn, struct output out[OUT_COUNT],
    struct error *err)
{
	static const enum output_file same[] = { OUT_SUBSCRIPTIONS,
		OUT_DISTRIBUTIONS, OUT_DISTRIB_PATS };

	copy_motd(inn->folder, &out[OUT_MOTD], &out[OUT_CONF]);
	for (size_t i = 0; i < COUNT_OF(same); i++)
		if (copy_lines(inn->folder, out[same[i]].name, &out[same[i]],
			err) == -1)
			return -1;
	return 0;
}

static void
note_file(struct output *o, struct line place, const char *advice)
{
	/* The text may be a secret. */
	place.text.len = 0;
	output_note(o, &place, "this file is not carried over: %s", advice);
}

static void
note_unless_empty(struct folder *f, struct output *o, const char *name,
    const char *advice)
{
	struct error ignored; /* one that we cannot read is noted too */
	struct line rest, line;

	if (folder_read(f, name, &rest, &ignored) == -1)
		note_file(o, rest, advice);
	else if (line_next(&rest, &line))
		note_file(o, line, advice);
}

void
note_other_files(const struct inn *inn, struct output *o)
{
	const char *key = folder_name(inn->folder,
	    block_text(inn->conf, "tlskeyfile", "key.pem").p);
	struct buf path = { 0 };

	for (size_t i = 0; i < COUNT_OF(unused); i++)
		note_unless_empty(inn->folder, o, unused[i].name,
		    unused[i].advice);
	for (size_t i = 0; i < COUNT_OF(filters); i++) {
		path.len = 0;
		buf_printf(&path, "%s/%s",
		    block_text(inn->conf, "pathfilter", "filter").p,
		    filters[i]);
		note_unless_empty(inn->folder, o, buf_string(&path), BY_FILTER);
	}
	for (size_t i = 0; i < inn->names.count; i++) {
		const char *name = inn->names.v[i];

		if (!folder_has_read(inn->folder, name) &&
		    !slice_is_one_of(slice_of(name), HARMLESS_FILES) &&
		    !(inn->has_tls && strcmp(name, key) == 0))
			note_file(o, (struct line){ name, 1, { 0 } },
			    "it is unknown, or nothing that was converted uses it");
	}
	buf_free(&path);
}
