/* commands.c - the entries of sys that run a command for each article. */
#include "news/feed/commands.h"

#include "news/base/child.h"
#include "news/feed/queue.h"
#include "news/store/store.h"

/* A name with anything unusual in it is passed by a variable, never as text. */
static void
add_shell_word(struct buf *b, struct slice name)
{
	bool plain = true;

	for (size_t i = 0; i < name.len; i++)
		plain = plain &&
		    (is_letter(name.p[i]) || is_digit(name.p[i]) ||
			slice_has(slice_of("/+-_."), name.p[i]));
	if (plain) {
		buf_add(b, name);
		return;
	}
	buf_add_string(b, "${NEWSARTICLE}");
}

/* Put the article's name for %s, and % for %%. */
static void
expand(struct buf *b, const char *command, struct slice name)
{
	for (const char *p = command; *p != '\0'; p++)
		if (p[0] == '%' && p[1] == 's') {
			add_shell_word(b, name);
			p++;
		} else {
			buf_add_char(b, *p);
			p += p[0] == '%' && p[1] == '%';
		}
}

static int
run_one(const struct site *site, const struct feed *feed,
    const struct article_file *f, struct error *err)
{
	const struct slice name = slice_of(f->name);
	struct buf shell = { 0 }, to = { 0 }, article = { 0 };
	int result;

	expand(&shell, feed->command, name);
	buf_printf(&to, "NEWSSITE=%s", feed->site.p);
	buf_printf(&article, "NEWSARTICLE=%.*s", SLICE_ARGS(name));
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
run_lines(struct queue *q, const struct feed *feed, struct error *err)
{
	struct store *store = store_open(q->site, STORE_ANY_ORDER, err);
	struct buf spare = { 0 };
	struct slice line;
	int result = store != NULL ? 0 : -1;

	buf_printf(&spare, "%s.article", q->name);
	while (result == 0 &&
	    (result = stream_line(&q->lines, &line, err)) == 1) {
		struct article_file f;

		/* One that has gone is passed over, as the batcher does. */
		result = store_open_file(store, slice_word(&line),
		    buf_string(&spare), &f, err);
		if (result == 0)
			result = run_one(q->site, feed, &f, err);
		if ((result = article_file_close(&f, result, err)) != -1)
			result = queue_advance(q, q->lines.offset, err);
	}
	buf_free(&spare);
	store_close(store);
	return result;
}

int
commands_run(const struct site *site, const struct feed *feed,
    struct error *err)
{
	int result = 0;

	/*
	 * Look again after letting go: others will have left their lines to us.
	 */
	while (result == 0 &&
	    (result = queue_has_work(site, feed->queue, err)) == 1) {
		struct queue q;

		result = queue_open(&q, site, feed->queue, false, err);
		while (result == 0 && (result = queue_claim(&q, err)) == 1)
			result = run_lines(&q, feed, err);
		result = queue_close(&q, result, err);
	}
	if (result != -1)
		return 0;
	return error_wrap(err, "feed %s (sys:%u), to be tried again",
	    feed->site.p, feed->line);
}
