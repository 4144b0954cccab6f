/* nntpsend - offer the batch on stdin to a server.  See nntpsend(8). */
#include <inttypes.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/format/batch.h"
#include "news/format/copy.h"
#include "news/format/names.h"
#include "news/nntp/sender.h"

static const char help[] =
    "usage: nntpsend [-psvZ] URL\n"
    "\n"
    "Offer the batch, or the one article, on stdin to the server at\n"
    "nntp://host[:port] or nntps://host[:port].\n"
    "  -p  post the articles, as a newsreader would\n"
    "  -s  insist on STARTTLS\n"
    "  -v  say what the server took\n"
    "  -Z  do not compress\n";

/* Take the next `size' bytes; or, of an article with no count, the rest. */
static int
take_text(struct stream *in, uint64_t size, bool counted, struct buf *text,
    struct error *err)
{
	struct slice piece;
	int result;

	while ((result = stream_piece(in, &size, &piece, err)) == 1)
		buf_add(text, piece);
	if (result == 0 && size > 0 &&
	    (counted || copy_is_cut_short(buf_slice(text))))
		return error_set(err, ERROR_DATA,
		    "the batch ends within an article");
	return result;
}

/* Is this how an article starts, with a header's name and its colon? */
static bool
starts_article(struct slice text)
{
	return slice_has(text, ':') &&
	    slice_made_of(slice_cut(&text, ':'), "-_.");
}

/* Pass blank lines, and have the next line in view. */
static int
pass_gap(struct stream *in, struct error *err)
{
	size_t gap;

	do {
		if (stream_fill(in, BATCH_LINE_MAX, err) == -1)
			return -1;
		stream_skip(in, gap = batch_gap(stream_view(in)));
	} while (gap > 0);
	return 0;
}

/* Read the next article into text.  Returns 1, 0 at the end, or -1. */
static int
read_article(struct stream *in, uint64_t most, struct buf *text,
    struct error *err)
{
	const bool first = in->offset == 0;
	struct count count = { .bytes = most + 1 };
	struct envelope envelope;
	bool counted;

	if (pass_gap(in, err) == -1)
		return -1;
	if (stream_view(in).len == 0)
		return 0;
	if (first && batch_envelope(stream_view(in), &envelope))
		return error_set(err, ERROR_DATA,
		    "the batch is compressed; unpack it, or use nocomp");
	counted = batch_count(stream_view(in), &count);
	if (!counted && !(first && starts_article(stream_view(in))))
		return error_set(err, ERROR_DATA,
		    "no `#! rnews' line at byte %" PRIu64, in->offset);
	stream_skip(in, count.line_len);
	if ((!counted || count.bytes <= most) &&
	    take_text(in, count.bytes, counted, text, err) == -1)
		return -1;
	if ((counted ? count.bytes : text->len) > most)
		return error_set(err, ERROR_DATA,
		    "an article is larger than max-article, %" PRIu64 " bytes",
		    most);
	if (pass_gap(in, err) == -1)
		return -1;
	if (batch_ends_article(stream_view(in)))
		return 1;
	return error_set(err, ERROR_DATA,
	    "the count of the article before byte %" PRIu64 " is wrong",
	    in->offset);
}

/* What came before any damage is still sent.  Returns the exit code. */
static int
send_batch(struct sender_options options, bool verbose)
{
	struct sender *sender = sender_new(options);
	struct buf text = { 0 };
	struct error err, damage;
	struct stream in;
	struct peer run;
	int more, result = 0, status = EX_OK;

	stream_from_pipe(&in, &file_stdin);
	do {
		more = read_article(&in, options.site->conf.max_article, &text,
		    &damage);
		result = more == 1 ?
		    sender_offer(sender, &text, slice_of(""), 0, &err) :
		    sender_settle(sender, &err);
	} while (more == 1 && result == 0);
	if (more == -1)
		status = program_report(options.site, &damage);
	if (sender_finish(sender, result, &run, &err) == -1)
		status = program_report(options.site, &err);
	text.len = 0;
	peer_describe(&text, &run);
	if (verbose)
		program_print("%s: %s", run.name, buf_string(&text));
	buf_free(&text);
	stream_free(&in);
	return status;
}

int
main(int argc, char **argv)
{
	const char *feed = getenv("NEWSSITE");
	struct remote remote = { 0 };
	struct site site;
	struct sender_options options = { .site = &site,
		.remote = &remote,
		.name = remote.name,
		.report = program_report };
	struct error err;
	bool verbose;
	int c, status;

	program_start("nntpsend", help, argc, argv);
	verbose = isatty(STDOUT_FILENO);
	while ((c = getopt(argc, argv, "psvZ")) != -1)
		if (c == 'p')
			options.post = true;
		else if (c == 's')
			remote.starttls = true;
		else if (c == 'v')
			verbose = true;
		else if (c == 'Z')
			remote.no_deflate = true;
		else
			program_usage();
	if (optind != argc - 1)
		program_usage();
	if (remote_parse(&remote, slice_of(argv[optind]), &err) == -1) {
		program_warn("%s", err.text);
		program_usage();
	}
	if (feed != NULL && site_name_valid(slice_of(feed)))
		options.name = feed;
	status = site_open_as_owner(&site, &err) == -1 ?
	    program_report(&site, &err) :
	    send_batch(options, verbose);
	site_close(&site);
	return program_finish(status);
}
