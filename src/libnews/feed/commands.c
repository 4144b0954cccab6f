/* commands.c - the entries of sys that run a command for each article. */
#include "news/feed/commands.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "news/base/child.h"
#include "news/feed/queue.h"
#include "news/store/store.h"

/* After a time-out, a feed rests for so many more. */
#define REST_TIMEOUTS 10

/*
 * Put the article's name for %s, and % for %%.  A name with anything unusual in
 * it is passed by a quoted variable, never as text; between single quotes that
 * is left for an inner shell.
 */
static void
expand(struct buf *b, const char *command, struct slice name)
{
	const bool plain = slice_made_of(name, "/+-_.");
	char quote = '\0';

	for (const char *p = command; *p != '\0'; p++) {
		if (!plain && quote == '\0' &&
		    slice_starts(slice_of(p), "'%s'")) {
			buf_add_string(b, "\"$NEWSARTICLE\"");
			p += 3;
		} else if (p[0] == '%' && p[1] == 's') {
			if (plain)
				buf_add(b, name);
			else
				buf_add_string(b,
				    quote == '"' ? "${NEWSARTICLE}" :
						   "\"$NEWSARTICLE\"");
			p++;
		} else {
			if (*p == '\\' && quote != '\'' && p[1] != '\0' &&
			    p[1] != '%')
				buf_add_char(b, *p++);
			else if (*p == quote)
				quote = '\0';
			else if (quote == '\0' && (*p == '"' || *p == '\''))
				quote = *p;
			buf_add_char(b, *p);
			p += p[0] == '%' && p[1] == '%';
		}
	}
}

static int
run_one(const struct site *site, const struct feed *feed,
    const struct article_file *f, struct error *err)
{
	static const char variable[] = "NEWSARTICLE=";
	struct buf shell = { 0 }, to = { 0 }, article = { 0 };
	int result;

	/* No command must take the name for an option. */
	buf_printf(&article, "%s%s%s", variable,
	    f->name[0] == '-' || f->name[0] == '+' ? "./" : "", f->name);
	expand(&shell, feed->command,
	    slice_from(buf_slice(&article), sizeof variable - 1));
	buf_printf(&to, "NEWSSITE=%s", feed->site.p);
	result = child_run(&(struct command){ .shell = buf_string(&shell),
			       .cwd = site->arts.path,
			       .path = site->conf.path,
			       .env = (const char *[]){ buf_string(&to),
				   buf_string(&article), NULL },
			       .timeout = site->conf.timeout,
			       .in = &f->file },
	    NULL, err);
	buf_free(&shell);
	buf_free(&to);
	buf_free(&article);
	return result;
}

static int
run_lines(struct queue *q, const struct feed *feed, bool *hung,
    struct error *err)
{
	struct store *store = store_open(q->site, STORE_ANY_ORDER, err);
	struct buf spare = { 0 };
	struct slice line;
	int result = store != NULL ? 1 : -1;

	buf_printf(&spare, "%s" COMMAND_COPY, q->name);
	while (result == 1 &&
	    (result = stream_line(&q->lines, &line, err)) == 1) {
		struct article_file f;

		/* One that has gone is passed over, as the batcher does. */
		result = store_open_file(store, slice_word(&line),
		    buf_string(&spare), &f, err);
		if (result == 0)
			result = run_one(q->site, feed, &f, err);
		*hung |= result == -1 && err->cause == ETIMEDOUT;
		if (article_file_close(&f, result, err) == -1)
			result = queue_fail(q, q->lines.offset, err);
		else
			result = queue_advance(q, q->lines.offset, err) == -1 ?
			    -1 :
			    1;
	}
	buf_free(&spare);
	store_close(store);
	return result;
}

/* Returns 0, LOCK_BUSY or -1.  The file `hung_file' tells when it last hung. */
static int
run_queue(const struct site *site, const struct feed *feed,
    const char *hung_file, struct error *err)
{
	struct error ignored; /* without the file, we only try sooner */
	struct file f = { 0 };
	struct queue q;
	struct stat st;
	bool hung = false;
	int result = queue_open(&q, site, feed->queue, false, err);

	if (result == 0 && dir_stat(&site->arts, hung_file, &st, &ignored) == 0)
		(void)dir_remove(&site->arts, hung_file, &ignored);
	while (result == 0 && (result = queue_claim(&q, err)) == 1)
		result = run_lines(&q, feed, &hung, err);
	if (hung)
		(void)file_open(&f, &site->arts, hung_file, O_WRONLY | O_CREAT,
		    &ignored);
	file_drop(&f);
	return queue_close(&q, result, err);
}

static bool
is_resting(const struct site *site, const char *hung_file)
{
	struct error ignored; /* running the queue will say what is wrong */
	struct stat st;

	return dir_stat(&site->arts, hung_file, &st, &ignored) == 0 &&
	    llabs((long long)time(NULL) - st.st_mtime) <
	    (long long)site->conf.timeout * REST_TIMEOUTS;
}

int
commands_run(const struct site *site, const struct feed *feed, bool unattended,
    struct error *err)
{
	struct buf hung_file = { 0 };
	int result = 0;

	buf_printf(&hung_file, "%s.hung", feed->queue);
	/* Look again after letting go: others have left their lines to us. */
	while (result == 0 &&
	    (result = queue_has_work(site, feed->queue, err)) == 1 &&
	    (unattended || !is_resting(site, buf_string(&hung_file))))
		result = run_queue(site, feed, buf_string(&hung_file), err);
	buf_free(&hung_file);
	if (result != -1)
		return 0;
	return error_wrap(err, "feed %s (sys:%u), to be tried again",
	    feed->site.p, feed->line);
}
