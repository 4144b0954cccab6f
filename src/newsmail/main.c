/*
 * newsmail - file a mail from a list in its group.  See newsmail(8).
 *
 * Functions here return -1 for local trouble, 0, or the exit code of a bounce.
 */
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/incoming/incoming.h"
#include "news/relay/intake.h"
#include "news/site/clock.h"
#include "news/site/log.h"
#include "newsmail.h"

static const char help[] =
    "usage: newsmail [-a address] group\n"
    "\n"
    "File the mail on stdin in the group, and exit as a mailer expects.\n"
    "  -a address  approve it in this moderator's name\n";

/* Read to the end, since a mailer may take a closed pipe for local trouble. */
static int
read_mail(struct found *found, uint64_t max_size, struct error *err)
{
	uint64_t most = STREAM_NO_END;
	struct stream input;
	struct slice piece;
	int result;

	stream_from_pipe(&input, &file_stdin);
	while ((result = stream_piece(&input, &most, &piece, err)) == 1)
		/* Taking out CRs can halve it. */
		if (found->text.len <= 2 * max_size)
			buf_add(&found->text, piece);
		else
			found->notes = NOTE_BIT(NOTE_TOO_LARGE);
	stream_free(&input);
	return result;
}

/* To bounce it would start the next automatic mail. */
static int
pass_over(const struct site *site, const struct mail *m, const char *kind,
    struct error *err)
{
	struct log log = { 0 };
	int result;

	log_add(&log, slice_of("(mail)"), LOG_REFUSED,
	    m->article.value[HEADER_MESSAGE_ID], slice_of(kind));
	result = site->ours ? log_flush(&log, site, err) : 0;
	log_free(&log);
	return result;
}

/*
 * What the site declines, as spam or a duplicate, does not bounce: the list
 * would end our subscription for it.
 */
static int
file_now(struct site *site, struct slice text, int64_t now, struct error *err)
{
	struct arrivals list = { 0 };
	struct intake in;
	int result = -1;

	if (intake_open(&in, site, (struct relay_options){ 0 }, program_report,
		err) == 0 &&
	    intake_add(&in, &list, text, err) == 0)
		result = intake_file(&in, &list,
		    &(struct origin){ .taken = now }, err);
	if (result == 0)
		intake_follow_up(&in);
	if (result == 0 && arrival_is_unfit(&list.v[0])) {
		error_set(err, ERROR_DATA, "%s", list.v[0].reason);
		result = EX_DATAERR;
	}
	intake_close(&in);
	arrivals_free(&list);
	return result;
}

/* As rnews does, leave it in in.coming if we may not file it, or not now. */
static int
file_or_queue(struct site *site, const struct buf *text, int64_t now,
    struct error *err)
{
	struct stream input = { .data = *text, .ended = true };
	struct dir incoming = { 0 };
	int waits = -1, result = -1;

	if (!site->ours) {
		if (clock_check(site, err) != -1 &&
		    dir_open(&incoming, &site->arts, INCOMING_DIR, err) == 0)
			waits = 1;
	} else if (clock_accept(site, err) != -1 &&
	    incoming_open(&incoming, &site->arts, err) == 0) {
		waits = incoming_stopped(&incoming, err);
	}
	if (waits == 1)
		result = incoming_queue(&incoming, &input, NULL, err);
	else if (waits == 0)
		result = file_now(site, buf_slice(text), now, err);
	dir_close(&incoming);
	return result;
}

/* Now, so that it bounces even if it would only be queued. */
static int
check_limits(const struct conf *conf, struct slice text, struct error *err)
{
	struct article a;

	if (text.len > conf->max_article)
		return error_set(err, ERROR_DATA,
		    "as an article, the mail is larger than this site takes");
	return article_parse(&a, text, (size_t)conf->max_header, err);
}

static int
gate(struct site *site, const struct mail *m, const struct gating *g,
    struct error *err)
{
	struct buf text = { 0 };
	int result;

	mail_convert(&text, m, g);
	result = check_limits(&site->conf, buf_slice(&text), err) == -1 ?
	    EX_DATAERR :
	    file_or_queue(site, &text, g->now, err);
	buf_free(&text);
	return result;
}

static int
take(struct site *site, struct mail *m, struct slice group, struct gating *g,
    struct error *err)
{
	const char *automatic;
	struct lists *lists;
	int result;

	if (read_mail(&m->found, site->conf.max_article, err) == -1)
		return -1;
	g->site = site->name;
	g->now = time(NULL);
	if (mail_mend(m, (size_t)site->conf.max_article, g->now, err) == -1)
		return EX_DATAERR;
	if ((automatic = mail_automatic(m)) != NULL)
		return pass_over(site, m, automatic, err);
	if ((lists = lists_load(site, err)) == NULL)
		return -1;
	/* History is asked last, since two copies may come at once. */
	if ((result = lists_place(g, lists, group, m->article.head, err)) ==
		0 &&
	    (result = gate(site, m, g, err)) == 0 &&
	    (result = lists_place_again(g, lists, site, mail_id(m), err)) == 1)
		result = gate(site, m, g, err);
	lists_free(lists);
	return result;
}

int
main(int argc, char **argv)
{
	struct gating g = { 0 };
	struct mail m = { 0 };
	struct site site = { 0 };
	struct error err;
	int c, result;

	program_start("newsmail", help, argc, argv);
	while ((c = getopt(argc, argv, "a:")) != -1) {
		if (c != 'a' || !slice_has(slice_of(optarg), '@') ||
		    !slice_is_plain(slice_of(optarg)))
			program_usage();
		g.approver = optarg;
	}
	if (optind != argc - 1)
		program_usage();

	if ((result = site_open(&site, &err)) != -1)
		result = take(&site, &m, slice_of(argv[optind]), &g, &err);
	if (result != 0)
		(void)program_report(&site, &err);
	buf_free(&m.found.text);
	buf_free(&g.groups);
	buf_free(&g.path);
	site_close(&site);
	(void)program_finish(EX_OK);
	return result == -1 ? EX_TEMPFAIL : result;
}
