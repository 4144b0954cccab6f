/* newscontrol - act on group messages and notices.  See newscontrol(8). */
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "keys.h"
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/feed/queue.h"
#include "news/format/notice.h"
#include "news/removal/cancel.h"
#include "news/site/clock.h"
#include "news/site/lock.h"
#include "news/store/store.h"
#include "newscontrol.h"
#include "notices.h"

static const char help[] =
    "usage: newscontrol [-n time]\n"
    "       newscontrol -k [file ...]\n"
    "       newscontrol -l\n"
    "\n"
    "Act on the newgroup, rmgroup and checkgroups messages that rnews has filed,\n"
    "as controlperm allows, and on NoCeM notices, as nocem allows.  For a group\n"
    "message that is not obeyed, print the commands that would do it.\n"
    "  -n time  judge their age as if they came then, in seconds since 1970\n"
    "  -k       add the keys in the files to the keyring; say which are usable\n"
    "  -l       list the keys in the keyring\n";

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
	if (article_is_notice(&m->article))
		return notice_handle(&c->site, &c->issuers, &m->article,
		    &c->lock, err);
	if (groupmsg_parse(&m->asks, &m->article, &fault) == -1)
		return report_fault(c, m, fault.text, err);
	return obey(c, m, err) == -1 ? -1 : report_steps(c, m, err);
}

/* line is "name <id>".  May return NEEDS_EXPIRE_LOCK. */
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
	if (queue_close(&q, result == -1 ? -1 : 0, err) == -1)
		return -1;
	return result == NEEDS_EXPIRE_LOCK ? result : 1;
}

/*
 * LOCKexpire is held for one notice at most, so that expire can have its turn.
 */
static int
handle_all(struct control *c, struct error *err)
{
	struct error later; /* the first error is the one to tell */
	int result = queue_has_work(&c->site, QUEUE_CONTROL, err);

	while (result > 0) {
		if (result == NEEDS_EXPIRE_LOCK &&
		    (c->lock = expire_lock_take(&c->site, true, err)) == NULL)
			return -1;
		result = stop_check(err) == -1 ? -1 : handle_next(c, err);
		if (c->lock != NULL &&
		    cancel_settle(c->lock, result == -1 ? &later : err) == -1)
			result = -1;
		c->lock = NULL;
	}
	return result;
}

/* mode is the letter of an option, or 0. */
static int
run(struct control *c, int mode, char *const *paths, struct error *err)
{
	int64_t doubt;

	if (site_open_as_owner(&c->site, err) == -1)
		return -1;
	if (mode == 'k')
		return keys_load(&c->site, paths, err);
	if (mode == 'l')
		return keys_list(&c->site, err);
	if (clock_accept(&c->site, err) == -1 ||
	    clock_doubt(&c->site, &doubt, err) == -1 ||
	    controlperm_load(&c->perm, &c->site, err) == -1 ||
	    nocem_load(&c->issuers, &c->site, err) == -1 ||
	    sys_load(&c->sys, &c->site, err) == -1)
		return -1;
	/* A clock that has leapt must not make every message too old. */
	if (c->site.conf.control_days.seconds != 0)
		c->site.conf.control_days.seconds += doubt;
	return handle_all(c, err);
}

int
main(int argc, char **argv)
{
	struct control c = { 0 };
	struct error err;
	uint64_t now = 0;
	int option, mode = 0, status = EX_OK;

	program_start("newscontrol", help, argc, argv);
	while ((option = getopt(argc, argv, "kln:")) != -1) {
		if (option == '?' || (mode != 0 && mode != option) ||
		    (option == 'n' &&
			!slice_number(slice_of(optarg), LATEST_TIME, &now)))
			program_usage();
		mode = option;
	}
	if (optind < argc && mode != 'k')
		program_usage();
	c.pretending = mode == 'n';
	c.now = (int64_t)now;
	if (run(&c, mode, argv + optind, &err) == -1)
		status = program_report(&c.site, &err);
	sys_free(&c.sys);
	nocem_free(&c.issuers);
	controlperm_free(&c.perm);
	site_close(&c.site);
	return program_finish(status);
}
