/* newshist - say what became of articles.  See newshist(1). */
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/cli/program.h"
#include "newshist.h"

static const char help[] =
    "usage: newshist [-a | -t] [message-id ...]\n"
    "\n"
    "Say what became of articles; exit 1 if one is unknown.  The brackets of an\n"
    "ID may be left out.  With no ID, they are read from stdin.\n"
    "  -a  print the article instead\n"
    "  -t  print a line of five fields: ID, state, arrival, files, feeds\n";

static void
ask_words(struct inquiry *in, struct slice words)
{
	(void)slice_take(&words, BYTE_ORDER_MARK);
	for (struct slice word; (word = slice_word(&words)).len > 0;)
		ask(in, word);
}

static int
ask_stdin(struct inquiry *in, struct error *err)
{
	struct stream s;
	struct slice line;
	int result;

	stream_from_pipe(&s, &file_stdin);
	while ((result = stream_line(&s, &line, err)) == 1)
		ask_words(in, line);
	stream_free(&s);
	return result;
}

static int
inquire(struct inquiry *in, char **ids, printer *print, struct error *err)
{
	if (site_open(&in->site, err) == -1 ||
	    (*ids == NULL && ask_stdin(in, err) == -1))
		return -1;
	for (; *ids != NULL; ids++)
		ask(in, slice_trim(slice_of(*ids)));
	if (read_history(in, err) == -1)
		return -1;
	if (print != print_article)
		read_what_waits(in);
	if (print == print_words)
		read_notices(in);
	for (size_t i = 0; i < in->count && !ferror(stdout); i++) {
		if (stop_check(err) == -1)
			return -1;
		print(in, in->asked[i]);
		if (!in->asked[i]->known && in->status == EX_OK)
			in->status = EX_UNKNOWN;
	}
	return 0;
}

int
main(int argc, char **argv)
{
	struct inquiry in = { 0 };
	printer *print = print_words;
	struct error err;

	program_start("newshist", help, argc, argv);
	for (int c; (c = getopt(argc, argv, "at")) != -1;)
		if (c != '?' && print == print_words)
			print = c == 'a' ? print_article : print_terse;
		else
			program_usage();
	if (inquire(&in, argv + optind, print, &err) == -1)
		in.status = program_report(NULL, &err);
	inquiry_free(&in);
	return program_finish(in.status);
}
