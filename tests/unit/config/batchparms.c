/* Both forms of batchparms. */
#include "news/config/batchparms.h"

#include <inttypes.h>

#include "../../lib/unit.h"

static const struct good {
	const char *name, *text;
	const char *oak; /* what the site oak gets, as describe() puts it */
} good[] = {
	{ "empty", "", "no line" },
	{ "another site", "elm 1 1 batcher gzip viauux", "no line" },
	{ "names have case", "Oak 1 1 batcher gzip viauux", "no line" },
	{ "default", "/default/ 500000 20 batcher gzip viauux",
	    "500000 20 batch gzip [#! gunbatch\n] uux d" },
	{ "its own line beats a later default",
	    "oak 1 2 batcher nocomp vianncp\n/default/ 3 4 batcher xz viauux",
	    "1 2 batch none [] nncp" },
	{ "the last line wins",
	    "oak 1 2 batcher nocomp vianncp\noak 3 4 batcher xz vianncp",
	    "3 4 batch xz [] nncp" },
	{ "units, and no limit", "oak 2M - batcher zstd vianncp",
	    "2097152 - batch zstd [] nncp" },
	{ "a limit of none", "oak 1k 0 batcher bzip2 vianncp",
	    "1024 0 batch bzip2 [#! bunbatch\n] nncp" },
	{ "as typed",
	    "\357\273\277 oak\t1  2\tbatcher \\\r\n compcun viauuxz # old\r\n",
	    "1 2 batch compress [#! cunbatch\n] uux d" },
	{ "uux options", "oak 1 2 batcher gzip viauux -gA -d gunzip",
	    "1 2 batch gzip [] uux A <gunzip>" },
	{ "a directory", "oak 1 2 batcher comp viadir /my stick/oak # red",
	    "1 2 batch compress [] dir </my stick/oak>" },
	{ "a command is left as it is",
	    "oak 1 2 batcher nocomp tee 'a # b' | ssh  oak || x",
	    "1 2 batch none [] shell <tee 'a # b' | ssh  oak || x>" },
	{ "post", "oak 1 - post nocomp rpost up",
	    "1 - post none [] shell <rpost up>" },
	{ "NNTP", "oak 1 - batcher gzip vianntp -s -Z nntp://oak # x",
	    "1 - batch gzip [#! gunbatch\n] nntp <nntp://oak>" },
	{ "NNTP, posting", "oak 1 - batcher nocomp vianntp -sp nntp://oak",
	    "1 - post none [] nntp <nntp://oak>" },
	{ "mail", "oak 1 - batcher gzip viamail -f n@x a+b@x # y",
	    "1 - batch none [] mail <a+b@x>" },
	{ "C News, with its own viamail", "oak u 1 - batcher | viamail oak",
	    "1 - batch none [] shell <viamail oak>" },
	{ "C News", "/default/ u 200000 20 batcher | compcun | viauux",
	    "200000 20 batch compress [#! cunbatch\n] uux d" },
	{ "C News, with a maximum",
	    "oak u 100000-400000 - batcher | gzip -9 | viauux -d gunzip",
	    "100000 - batch gzip [] uux d <gunzip>" },
	{ "C News, with no maximum or compressor",
	    "oak u 100000- 5 batcher|viauux", "100000 5 batch none [] uux d" },
	{ "C News, with a command", "oak u 1 - batcher | compress | rsh oak x",
	    "1 - batch compress [] shell <rsh oak x>" },
	{ "C News, with a bar in a remark",
	    "oak u 1 - batcher | viauux # was | compcun | viamail",
	    "1 - batch none [] uux d" },
	{ "C News, disabled", "oak n! 1 - usenntp", "disabled" },
};

static const struct bad {
	const char *name, *text, *why;
} bad[] = {
	{ "site", "../oak 1 1 batcher gzip viauux", "parms:1: bad site name" },
	{ "no URL", "oak 1 1 batcher gzip vianntp -s", "write vianntp [" },
	{ "an option", "oak 1 1 batcher gzip vianntp -x u", "write vianntp [" },
	{ "a late option", "oak 1 1 post gzip vianntp u -s",
	    "write vianntp [" },
	{ "no address", "oak 1 1 batcher gzip viamail", "bare addresses" },
	{ "no list", "oak 1 1 batcher gzip viamail -f a@x", "bare addresses" },
	{ "two lists", "oak 1 1 batcher gzip viamail a b", "bare addresses" },
	{ "a mail option", "oak 1 1 batcher gzip viamail -t",
	    "bare addresses" },
	{ "shell words", "oak 1 1 batcher gzip viamail a;b", "bare addresses" },
	{ "mailed posts", "oak 1 1 post nocomp viamail a@x", "write batcher" },
	{ "two sites", "oak,elm 1 1 batcher gzip viauux", "bad site name" },
	{ "a site alone", "# x\n\noak", "parms:3: bad size `'" },
	{ "size 0", "oak 0 1 batcher gzip viauux", "bad size `0'" },
	{ "size with a comma", "oak 500,000 1 batcher gzip viauux",
	    "bad size `500,000'" },
	{ "size too large", "oak 99999999999999999999 1 batcher gzip viauux",
	    "bad size" },
	{ "negative size", "oak -5 1 batcher gzip viauux", "bad size `-5'" },
	{ "no size", "oak - 20 batcher gzip viauux", "bad size `-'" },
	{ "maximum", "oak u 1-x 1 batcher | viauux", "bad size `1-x'" },
	{ "no queue limit", "oak 1 batcher gzip viauux",
	    "bad queue limit `batcher'" },
	{ "builder", "oak 1 1 batchih gzip viauux",
	    "unknown builder `batchih'" },
	{ "compressor", "oak 1 1 batcher compc7 viauux",
	    "unknown compressor `compc7'" },
	{ "no sender", "oak 1 1 batcher gzip", "no sender" },
	{ "a remark for a sender", "oak 1 1 batcher gzip # later",
	    "no sender" },
	{ "uux option", "oak 1 1 batcher gzip viauux -x", "viauux takes only" },
	{ "uux grade", "oak 1 1 batcher gzip viauux -g", "viauux takes only" },
	{ "uux program", "oak 1 1 batcher gzip viauux -d a;b",
	    "viauux takes only" },
	{ "nncp argument", "oak 1 1 batcher gzip vianncp elm", "no arguments" },
	{ "no directory", "oak 1 1 batcher gzip viadir", "full path" },
	{ "relative directory", "oak 1 1 batcher gzip viadir x", "full path" },
	{ "packed posts", "oak 1 1 post gzip rpost", "needs nocomp" },
	{ "no pipeline", "oak u 1 1 batcher gzip viauux", "or six fields" },
	{ "a long pipeline", "oak u 1 1 batcher | gzip | tee x | viauux",
	    "or six fields" },
	{ "a pipeline with no class", "oak 1 1 batcher | gzip | viauux",
	    "a pipeline needs a class" },
	{ "the same, with no blanks", "oak 1 1 batcher|viauux",
	    "a pipeline needs a class" },
	{ "an unknown stage", "oak u 1 1 batcher | rot13 | viauux",
	    "unknown compressor `rot13'" },
	{ "an option that matters",
	    "oak u 1 1 batcher | compress -b12 | viauux",
	    "`-b12' would not be run" },
	{ "an empty stage", "oak u 1 1 batcher | gzip |", "no sender" },
};

static void
describe(struct buf *b, const struct batchparm *p)
{
	static const char *const packings[] = { [COMPRESSION_NONE] = "none",
		[COMPRESSION_GZIP] = "gzip",
		[COMPRESSION_COMPRESS] = "compress",
		[COMPRESSION_BZIP2] = "bzip2",
		[COMPRESSION_XZ] = "xz",
		[COMPRESSION_ZSTD] = "zstd" };
	static const char *const senders[] = { [SENDER_UUX] = "uux",
		[SENDER_NNCP] = "nncp",
		[SENDER_DIR] = "dir",
		"nntp",
		[SENDER_MAIL] = "mail",
		[SENDER_SHELL] = "shell" };

	buf_printf(b, "%" PRIu64 " ", p->size);
	if (p->queue_limit == NO_QUEUE_LIMIT)
		buf_add_char(b, '-');
	else
		buf_add_number(b, p->queue_limit);
	buf_printf(b, " %s %s [%s] %s",
	    p->builder == BUILDER_POST ? "post" : "batch",
	    packings[p->compression], p->label, senders[p->sender]);
	if (p->sender == SENDER_UUX)
		buf_printf(b, " %c", p->grade);
	if (p->argument != NULL)
		buf_printf(b, " <%s>", p->argument);
}

static void
is_read(void **state)
{
	const struct good *r = *state;
	const struct batchparm *p;
	struct batchparms list;
	struct buf b = { 0 };
	struct error err;

	assert_ok(batchparms_parse(&list, "parms", slice_of(r->text), &err),
	    &err);
	if ((p = batchparms_for(&list, "oak")) == NULL || p->disabled)
		buf_add_string(&b, p == NULL ? "no line" : "disabled");
	else
		describe(&b, p);
	assert_buf(&b, r->oak);
	buf_free(&b);
	batchparms_free(&list);
}

static void
is_refused(void **state)
{
	const struct bad *r = *state;
	struct batchparms list;
	struct error err;

	assert_fails(batchparms_parse(&list, "parms", slice_of(r->text), &err),
	    &err, ERROR_SETTINGS, r->why);
	batchparms_free(&list);
}

static void
only_a_missing_file_has_a_default(void **state)
{
	const struct site site = { .ctl = *(const struct dir *)*state };
	struct batchparms list;
	struct buf b = { 0 };
	struct error err;

	assert_ok(batchparms_load(&list, &site, &err), &err);
	describe(&b, batchparms_for(&list, "oak"));
	assert_buf(&b, "500000 20 batch gzip [#! gunbatch\n] uux d");
	buf_free(&b);
	batchparms_free(&list);

	put_file("batchparms", "");
	assert_ok(batchparms_load(&list, &site, &err), &err);
	assert_null(batchparms_for(&list, "oak"));
	batchparms_free(&list);
}

int
main(void)
{
	ADD_ROWS(is_read, good);
	ADD_ROWS(is_refused, bad);
	ADD_FILE_TEST(only_a_missing_file_has_a_default);
	return run_added_tests();
}
