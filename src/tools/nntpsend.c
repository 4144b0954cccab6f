/* nntpsend - offer the batch on stdin to a server.  See nntpsend(8). */
#include <inttypes.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/format/names.h"
#include "news/incoming/framing.h"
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

/* Read the next article into text.  Returns 1, 0 at the end, or -1. */
static int
read_article(struct framing *f, struct buf *text, struct error *err)
{
	const bool first = !f->begun;
	const enum frame frame = framing_look(f, err);
	struct envelope envelope;

	if (frame == FRAME_FAILED || frame == FRAME_END)
		return frame == FRAME_END ? 0 : -1;
	if (first && batch_envelope(stream_view(f->text), &envelope))
		return error_set(err, ERROR_DATA,
		    "the batch is compressed; unpack it, or use nocomp");
	switch (frame) {
	case FRAME_ARTICLE:
		buf_add(text, f->article);
		stream_skip(f->text, f->count.line_len + f->article.len);
		/* It cannot be called back, so look past any number of blanks.
		 */
		if (framing_pass_gap(f->text, err) == -1)
			return -1;
		if (batch_ends_article(stream_view(f->text)))
			return 1;
		break;
	case FRAME_OVERSIZE:
		return error_set(err, ERROR_DATA,
		    "an article is larger than max-article, %" PRIu64 " bytes",
		    f->most);
	case FRAME_CUT_SHORT:
		return error_set(err, ERROR_DATA,
		    "the batch ends within an article");
	case FRAME_NO_COUNT:
		return error_set(err, ERROR_DATA,
		    "no `#! rnews' line at byte %" PRIu64, f->text->offset);
	default:
		break;
	}
	return error_set(err, ERROR_DATA,
	    "the count of the article near byte %" PRIu64 " is wrong",
	    f->text->offset);
}

/* What came before any damage is still sent.  Returns the exit code. */
static int
send_batch(struct sender_options options, bool verbose)
{
	struct sender *sender = sender_new(options);
	struct buf text = { 0 };
	struct error err, damage;
	struct stream in;
	struct framing framing = { .text = &in,
		.most = options.site->conf.max_article };
	struct peer run;
	int more, result = 0, status = EX_OK;

	stream_from_pipe(&in, &file_stdin);
	do {
		more = read_article(&framing, &text, &damage);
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
