/*
 * batchparms.c - how each site's batches are made and sent.  Two forms:
 *
 *	site size queue builder compressor sender...
 *	site class size[-max] queue batcher | [compressor |] sender...
 */
#include "news/config/batchparms.h"

#include <stdlib.h>
#include <string.h>

#include "news/format/names.h"
#include "news/format/settings.h"
#include "news/site/settingsfile.h"

#define DEFAULT_SITE "/default/"

static const struct {
	const char *name;
	enum compression compression;
	const char *label;
} compressors[] = {
	{ "nocomp", COMPRESSION_NONE, "" },
	{ "gzip", COMPRESSION_GZIP, "#! gunbatch\n" },
	{ "compcun", COMPRESSION_COMPRESS, "#! cunbatch\n" },
	{ "bzip2", COMPRESSION_BZIP2, "#! bunbatch\n" },
	{ "xz", COMPRESSION_XZ, "" },
	{ "zstd", COMPRESSION_ZSTD, "" },
	{ "comp", COMPRESSION_COMPRESS, "" },
	{ "compress", COMPRESSION_COMPRESS, "" },
};

static int
read_limits(struct batchparm *p, struct slice size, struct slice queue,
    struct error *err)
{
	/* C News drops an article above the maximum.  We send it alone. */
	struct slice most = size, usual = slice_cut(&most, '-');
	uint64_t unused;

	if (!settings_size(usual, &p->size) || p->size == 0 ||
	    (most.len > 0 && !settings_size(most, &unused)))
		return settings_refuse(err,
		    "bad size `%.*s'; write bytes, such as 500000 or 2M",
		    SLICE_ARGS(size));
	p->queue_limit = NO_QUEUE_LIMIT;
	if (!slice_is(queue, "-") &&
	    !slice_number(queue, UINT32_MAX, &p->queue_limit))
		return settings_refuse(err,
		    "bad queue limit `%.*s'; write a number of batches, or - for none",
		    SLICE_ARGS(queue));
	return 0;
}

static int
read_builder(struct batchparm *p, struct slice name, struct error *err)
{
	p->builder = slice_is(name, "post") ? BUILDER_POST : BUILDER_BATCH;
	if (p->builder == BUILDER_POST || slice_is(name, "batcher"))
		return 0;
	return settings_refuse(err,
	    "unknown builder `%.*s'; it must be batcher or post",
	    SLICE_ARGS(name));
}

static int
read_compressor(struct batchparm *p, struct slice name, struct error *err)
{
	for (size_t i = 0; i < COUNT_OF(compressors); i++)
		if (slice_is(name, compressors[i].name)) {
			p->compression = compressors[i].compression;
			p->label = compressors[i].label;
			return 0;
		}
	return settings_refuse(err,
	    "unknown compressor `%.*s'; it must be nocomp, gzip, compcun, bzip2, xz or zstd",
	    SLICE_ARGS(name));
}

static int
read_uux_options(struct batchparms *list, struct batchparm *p,
    struct slice rest, struct error *err)
{
	struct slice option;

	p->sender = SENDER_UUX;
	while ((option = slice_word(&rest)).len > 0) {
		struct slice value =
		    option.len > 2 ? slice_from(option, 2) : slice_word(&rest);

		if (slice_starts(option, "-g") && value.len == 1 &&
		    site_name_valid(value)) {
			p->grade = value.p[0];
		} else if (slice_starts(option, "-d") &&
		    site_name_valid(value)) {
			/* C News, told how to unpack, wants no label. */
			p->argument = arena_copy(&list->strings, value).p;
			p->label = "";
		} else {
			return settings_refuse(err,
			    "viauux takes only -g grade and -d program; write out a uux command for more");
		}
	}
	return 0;
}

/* The options are those of nntpsend. */
static int
read_nntp_options(struct batchparms *list, struct batchparm *p,
    struct slice rest, struct error *err)
{
	struct slice word;
	bool known = true;

	p->sender = SENDER_NNTP;
	while (slice_starts(word = slice_word(&rest), "-")) {
		for (size_t i = 1; i < word.len; i++)
			known &= slice_has(slice_of("psZ"), word.p[i]);
		if (slice_has(word, 'p'))
			p->builder = BUILDER_POST;
		p->starttls |= slice_has(word, 's');
		p->no_deflate |= slice_has(word, 'Z');
	}
	p->argument = arena_copy(&list->strings, word).p;
	if (known && word.len > 0 && slice_word(&rest).len == 0)
		return 0;
	return settings_refuse(err,
	    "write vianntp [-psZ] nntp://host[:port], or nntps://host[:port]");
}

/* It will be a word of a shell command, and must not pass for an option. */
static bool
is_plain_address(struct slice word)
{
	return slice_made_of(word, "@.+-_=%") && word.p[0] != '-';
}

static int
read_mail_options(struct batchparms *list, struct batchparm *p,
    struct slice rest, struct error *err)
{
	struct slice word = slice_word(&rest);
	bool sound = p->builder == BUILDER_BATCH;

	if (slice_is(word, "-f")) {
		word = slice_word(&rest);
		sound &= is_plain_address(word);
		p->envelope_sender = arena_copy(&list->strings, word).p;
		word = slice_word(&rest);
	}
	p->sender = SENDER_MAIL;
	p->builder = BUILDER_MAIL;
	p->compression = COMPRESSION_NONE;
	p->label = "";
	p->argument = arena_copy(&list->strings, word).p;
	if (sound && is_plain_address(word) && slice_word(&rest).len == 0)
		return 0;
	return settings_refuse(err,
	    "write batcher nocomp viamail [-f sender] list@example.org, with bare addresses");
}

static int
read_sender(struct batchparms *list, struct batchparm *p, struct slice text,
    struct error *err)
{
	struct slice rest = settings_uncomment(text), name = slice_word(&rest);

	rest = slice_trim(rest);
	if (name.len == 0 || name.p[0] == '#')
		return settings_refuse(err,
		    "no sender; write viauux, vianncp, vianntp URL, viadir DIRECTORY or a command");
	if (slice_is(name, "viauux") || slice_is(name, "viauuxz"))
		return read_uux_options(list, p, rest, err);
	if (slice_is(name, "vianntp"))
		return read_nntp_options(list, p, rest, err);
	if (slice_is(name, "vianncp")) {
		p->sender = SENDER_NNCP;
		return rest.len == 0 ?
		    0 :
		    settings_refuse(err,
			"vianncp takes no arguments; write out an nncp-exec command for more");
	}
	p->sender = slice_is(name, "viadir") ? SENDER_DIR : SENDER_SHELL;
	if (p->sender == SENDER_DIR && !slice_starts(rest, "/"))
		return settings_refuse(err,
		    "viadir needs a directory, by its full path");
	p->argument = arena_copy(&list->strings,
	    p->sender == SENDER_DIR ? rest : slice_trim(text))
			  .p;
	return 0;
}

/* We do each stage's job ourselves, so we must know what it is. */
static int
read_pipeline(struct batchparms *list, struct batchparm *p, struct slice text,
    struct error *err)
{
	const size_t bars = slice_count(settings_uncomment(text), '|');

	if (bars < 1 || bars > 2)
		return settings_refuse(err,
		    "write `batcher | compressor | sender', or six fields: site size queue builder compressor sender");
	if (read_builder(p, slice_trim(slice_cut(&text, '|')), err) == -1)
		return -1;
	if (bars == 2) {
		struct slice rest = slice_cut(&text, '|');
		struct slice name = slice_word(&rest);

		/* Options such as -9 change nothing that the far end sees. */
		for (struct slice w; (w = slice_word(&rest)).len > 0;)
			if (w.len != 2 || w.p[0] != '-' ||
			    !slice_has(slice_of("123456789cfq"), w.p[1]))
				return settings_refuse(err,
				    "`%.*s' would not be run; name the compressor alone",
				    SLICE_ARGS(w));
		if (read_compressor(p, name, err) == -1)
			return -1;
	}
	return read_sender(list, p, text, err);
}

static int
read_fields(struct batchparms *list, struct batchparm *p, struct slice rest,
    struct error *err)
{
	struct slice size = slice_word(&rest);
	const bool has_class =
	    size.len > 0 && (is_letter(size.p[0]) || size.p[0] == '!');
	struct slice builder, compressor, options;

	if (has_class) {
		p->disabled = slice_has(size, '!');
		size = slice_word(&rest);
	}
	if (read_limits(p, size, slice_word(&rest), err) == -1)
		return -1;
	if (has_class)
		return p->disabled ? 0 : read_pipeline(list, p, rest, err);
	builder = slice_word(&rest);
	compressor = slice_word(&rest);
	if (slice_has(builder, '|') || slice_has(compressor, '|'))
		return settings_refuse(err,
		    "a pipeline needs a class, such as u, before the size; or leave out the bars");
	if (read_builder(p, builder, err) == -1 ||
	    read_compressor(p, compressor, err) == -1)
		return -1;
	/* In C News's form it is C News's program, which mails whole batches.
	 */
	options = settings_uncomment(rest);
	if (slice_is(slice_word(&options), "viamail"))
		return read_mail_options(list, p, options, err);
	return read_sender(list, p, slice_trim(rest), err);
}

static int
check_builder(const struct batchparm *p, struct error *err)
{
	if (p->builder == BUILDER_POST && p->compression != COMPRESSION_NONE &&
	    p->sender != SENDER_NNTP)
		return settings_refuse(err, "the builder post needs nocomp");
	return 0;
}

struct parse {
	struct batchparms *list;
	const char *name;
};

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	const struct parse *parse = context;
	struct batchparms *list = parse->list;
	const struct slice site = slice_word(&line);
	struct batchparm p = { .site = arena_copy(&list->strings, site).p,
		.label = "",
		.grade = 'd',
		.line = number };

	if (!slice_is(site, DEFAULT_SITE) && !site_name_valid(site))
		return settings_refuse(err,
		    "bad site name `%s'; write one site, or " DEFAULT_SITE,
		    p.site);
	if (read_fields(list, &p, line, err) == -1 ||
	    check_builder(&p, err) == -1) {
		error_wrap(err, "%s:%u", parse->name, number);
		p.fault = arena_copy(&list->strings, slice_of(err->text)).p;
	}
	list->v = mem_grow(list->v, list->count, &list->room, sizeof *list->v);
	list->v[list->count++] = p;
	return 0;
}

int
batchparms_parse(struct batchparms *list, const char *name, struct slice text,
    struct error *err)
{
	*list = (struct batchparms){ 0 };
	if (settings_parse(name, text, read_line, &(struct parse){ list, name },
		err) == -1)
		return -1;
	list->usable = true;
	for (size_t i = 0; i < list->count; i++)
		if (list->v[i].fault != NULL)
			return settings_refuse(err, "%s", list->v[i].fault);
	return 0;
}

int
batchparms_load(struct batchparms *list, const struct site *site,
    struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &site->ctl, "batchparms", err);

	*list = (struct batchparms){ 0 };
	if (result == FILE_ABSENT)
		buf_add_string(&f.text, BATCHPARMS_BUILT_IN);
	if (result != -1)
		result =
		    batchparms_parse(list, f.path, buf_slice(&f.text), err);
	settings_file_free(&f);
	return result;
}

void
batchparms_free(struct batchparms *list)
{
	free(list->v);
	arena_free(&list->strings);
	*list = (struct batchparms){ 0 };
}

static const struct batchparm *
last_line_for(const struct batchparms *list, const char *site)
{
	for (size_t i = list->count; i-- > 0;)
		if (strcmp(list->v[i].site, site) == 0)
			return &list->v[i];
	return NULL;
}

const struct batchparm *
batchparms_for(const struct batchparms *list, const char *site)
{
	const struct batchparm *own = last_line_for(list, site);

	return own != NULL ? own : last_line_for(list, DEFAULT_SITE);
}
