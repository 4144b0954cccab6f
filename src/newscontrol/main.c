/* newscontrol - act on the group messages that wait.  See newscontrol(8). */
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/feed/queue.h"
#include "news/site/lock.h"
#include "news/store/store.h"
#include "newscontrol.h"

static const char help[] =
    "usage: newscontrol [-n time]\n"
    "\n"
    "Act on the newgroup, rmgroup and checkgroups messages that rnews has filed,\n"
    "as controlperm allows.  For what is not obeyed, print the commands that\n"
    "would do it.\n"
    "  -n time  judge their age as if they came then, in seconds since 1970\n";

/* Far past any date, and safe to add to. */
#define LATEST_TIME (UINT64_C(1) << 48)

/* May return FILE_ABSENT. */
static int
load(const struct control *c, struct slice name, struct buf *text,
    int64_t *arrival, struct error *err)
{
	struct link_name room;
	struct link link;
	struct stored stored = { 0 };
	struct store *store;
	int result;

	if (!link_name_parse(c->site.arts.path, name, &room, &link))
		return FILE_ABSENT;
	if ((store = store_open(&c->site, STORE_ANY_ORDER, err)) == NULL)
		return -1;
	result = store_examine(store, link, SIZE_MAX, text, &stored, err);
	store_close(store);
	/*
	 * A message does not grow old while our own trouble keeps it waiting.
	 */
	*arrival = c->pretending ? c->now : stored.arrival;
	return result;
}

static int
consider(struct control *c, struct message *m, struct slice text,
    struct error *err)
{
	struct error fault;

	if (article_parse(&m->article, text, SIZE_MAX, &fault) == -1)
		return report_fault(c, m, fault.text, err);
	if (!msgid_equal(m->article.value[HEADER_MESSAGE_ID], m->id))
		return report_fault(c, m, "another article is in its place",
		    err);
	if (groupmsg_parse(&m->asks, &m->article, &fault) == -1)
		return report_fault(c, m, fault.text, err);
	return obey(c, m, err) == -1 ? -1 : report_steps(c, m, err);
}

/* line is "name <id>". */
static int
handle(struct control *c, struct slice line, struct error *err)
{
	const struct slice name = slice_word(&line);
	struct message m = { .id = slice_word(&line) };
	struct buf text = { 0 };
	int result;

	if (name.len == 0)
		return 0;
	if ((result = load(c, name, &text, &m.arrival, err)) == FILE_ABSENT)
		result = report_fault(c, &m, "the article is gone", err);
	else if (result == 0)
		result = consider(c, &m, buf_slice(&text), err);
	if (result == -1)
		error_wrap(err, "%.*s stays queued", SLICE_ARGS(m.id));
	groupmsg_free(&m.asks);
	buf_free(&m.proof.status);
	free(m.steps);
	arena_free(&m.names);
	buf_free(&text);
	return result;
}

/*
 * Handle the oldest message.  Returns 1, 0 if there is none for us, or -1.
 * Closing the queue after each makes it durably done before the next begins, so
 * a crash can never make us repeat one on top of a later one.
 */
static int
handle_next(struct control *c, struct error *err)
{
	struct queue q;
	struct slice line;
	int result = queue_open(&q, &c->site, QUEUE_CONTROL, false, err);

	if (result == LOCK_BUSY)
		return queue_close(&q, 0, err);
	if (result == 0)
		result = queue_claim(&q, err);
	if (result == 1)
		result = stream_line(&q.lines, &line, err);
	if (result != 1)
		return queue_close(&q, result, err);
	if ((result = handle(c, line, err)) == 0)
		result = queue_advance(&q, q.lines.offset, err);
	return queue_close(&q, result, err) == -1 ? -1 : 1;
}

static int
run(struct control *c, struct error *err)
{
	int result;

	if (site_open_as_owner(&c->site, err) == -1 ||
	    controlperm_load(&c->perm, &c->site, err) == -1 ||
	    sys_load(&c->sys, &c->site, err) == -1)
		return -1;
	result = queue_has_work(&c->site, QUEUE_CONTROL, err);
	while (result == 1)
		result = stop_check(err) == -1 ? -1 : handle_next(c, err);
	return result;
}

int
main(int argc, char **argv)
{
	struct control c = { 0 };
	struct error err;
	uint64_t now;
	int option, status = EX_OK;

	program_start("newscontrol", help, argc, argv);
	while ((option = getopt(argc, argv, "n:")) != -1) {
		if (option != 'n' ||
		    !slice_number(slice_of(optarg), LATEST_TIME, &now))
			program_usage();
		c.pretending = true;
		c.now = (int64_t)now;
	}
	if (optind < argc)
		program_usage();
	if (run(&c, &err) == -1)
		status = program_report(&c.site, &err);
	sys_free(&c.sys);
	controlperm_free(&c.perm);
	site_close(&c.site);
	return program_finish(status);
}
