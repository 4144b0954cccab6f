/* filter.c - the admin's own judge of articles. */
#include "news/relay/filter.h"

#include <errno.h>

#include "news/format/batch.h"

#define ANSWER_MAX 1024

static int
start(struct filter *f, struct error *err)
{
	const struct conf *conf = &f->site->conf;
	const struct command command = { .shell = conf->filter,
		.cwd = f->site->ctl.path,
		.path = conf->path,
		.env = (const char *[]){ "NEWSFILTER=1", NULL },
		.timeout = conf->filter_timeout,
		.pipe_in = true,
		.pipe_out = true };

	return child_start(&f->child, &command, err);
}

/* It has closed a pipe on us.  How it ended says more than that. */
static int
died(struct filter *f, struct error *err)
{
	if (child_wait(&f->child, err) == -1)
		return -1;
	return error_set(err, ERROR_SYSTEM, "it ended without an answer");
}

/* Leaves the answer in f->line. */
static int
ask(struct filter *f, struct slice article, struct error *err)
{
	if (f->child.pid == 0 && start(f, err) == -1)
		return -1;
	child_renew(&f->child);
	f->line.len = 0;
	batch_add_count(&f->line, article.len);
	if (child_write(&f->child, buf_slice(&f->line), err) == -1 ||
	    child_write(&f->child, article, err) == -1)
		return err->cause == EPIPE ? died(f, err) : -1;

	f->line.len = 0;
	while (f->line.len < ANSWER_MAX &&
	    !slice_has(buf_slice(&f->line), '\n')) {
		ssize_t n = child_read(&f->child,
		    buf_reserve(&f->line, ANSWER_MAX), ANSWER_MAX, err);

		if (n <= 0)
			return n == 0 ? died(f, err) : -1;
		f->line.len += (size_t)n;
	}
	return 0;
}

static int
interpret(struct slice answer, struct error *err)
{
	struct slice rest = answer, word = slice_word(&rest);
	/* With a second line, it has lost step with us. */
	const bool one_line = slice_find(answer, '\n') + 1 == answer.len;

	if (one_line && slice_is(word, "accept"))
		return 0;
	if (!one_line || !slice_is(word, "refuse"))
		return error_set(err, ERROR_SYSTEM,
		    "it answered `%.*s', not one line `accept' or `refuse REASON'",
		    SLICE_ARGS(slice_head(slice_trim(answer), 80)));
	error_set(err, ERROR_DATA, "refused by the filter `%.*s'",
	    SLICE_ARGS(slice_trim(rest)));
	return FILTER_REFUSED;
}

int
filter_judge(struct filter *f, struct slice article, struct error *err)
{
	int result;

	if (f->site->conf.filter[0] == '\0')
		return 0;
	if ((result = ask(f, article, err)) == 0)
		result = interpret(buf_slice(&f->line), err);
	if (result != -1)
		return result;
	child_kill(&f->child);
	return error_wrap(err, "the filter in news.conf");
}

void
filter_close(struct filter *f)
{
	struct error ignored; /* it has given all its answers */

	child_renew(&f->child);
	if (f->child.pid != 0)
		(void)child_wait(&f->child, &ignored);
	buf_free(&f->line);
}
